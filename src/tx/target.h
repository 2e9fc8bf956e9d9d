/* target.h: decides which contract the code of --wasm belongs to. */
#pragma once

#include "world/world.h"

/* The name of a contract that is deployed from the command line. */
#define TARGET_NAME "contract"

struct target {
    const char *wasm;             /* the path of its code, or null */
    const char *id;               /* its address or name, or null */
    const char *constructor_args; /* or null */
};

/* For a call: the contract of `id`; else the ledger's one natively registered contract; else a new one. */
bool target_for_call(struct world *world, const struct target *target, struct hash *contract_id, struct error *error);

/* For a transaction, which calls `called`, or null: the contract of `id`; else the one that is called, if it is
 * registered natively; else the ledger's one such contract; else, unless the ledger has this code, the one called. */
bool target_for_transaction(struct world *world, const struct target *target, const struct hash *called,
                            struct error *error);
