/* aliases.h: what stellar-cli has saved on this machine. Its identities hold secrets, and are never read. */
#pragma once

#include "prepare/world.h"

/* The path of a file in stellar-cli's configuration folder, or null if the environment names no such folder. */
const char *stellar_config_path(struct arena *arena, const char *file);

/* Sets `*found` and the address if `name`, which is safe in a path, is a contract's alias. */
bool alias_resolve(struct world *world, struct span name, struct sc_address *address, bool *found, struct error *error);
