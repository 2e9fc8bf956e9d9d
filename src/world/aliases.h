/* aliases.h: the names that stellar-cli has saved on this machine. */
#pragma once

#include "world/world.h"

/* Sets `*found` and the address if `name` is a contract's alias or, on a network, an identity. As in stellar-cli, the
 * alias comes first. One that is only for other networks is an error. */
bool alias_resolve(struct world *world, struct span name, struct sc_address *address, bool *found, struct error *error);

/* For a message about what the ledger lacks: offline, a clause on stellar-cli's default network, if it has one. */
const char *alias_network_hint(const struct world *world);
