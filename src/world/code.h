/* code.h: puts code into a world, and gives it to contracts. */
#pragma once

#include "world/world.h"

/* Writes a code entry as an upload would, unless the ledger has it. Fails if the network would refuse the code. */
bool deploy_code(struct world *world, struct span code, struct hash *hash, struct error *error);
bool deploy_file(struct world *world, const char *path, struct hash *hash, struct error *error);

/* Gives a contract other code and keeps its storage, or writes a new instance if it has none. */
bool deploy_executable(struct world *world, const struct hash *contract_id, const struct hash *code_hash,
                       struct error *error);

/* The same for a contract that must exist, with the code in a file. */
bool deploy_replacement(struct world *world, const struct hash *contract_id, const char *path, struct error *error);
