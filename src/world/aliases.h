/* aliases.h: what stellar-cli has saved on this machine. Its identities hold secrets, and are never read. */
#pragma once

#include "world/world.h"

/* Sets `*found` and the address if `name`, which is safe in a path, is a contract's alias. */
bool alias_resolve(struct world *world, struct span name, struct sc_address *address, bool *found, struct error *error);
