/* target.h: decides which contract the code of --wasm belongs to. */
#pragma once

#include "tx/run.h"

/* The name of a contract that is deployed from the command line. */
#define TARGET_NAME "contract"

struct target {
    const char *wasm;             /* the path of its code, or null */
    const char *id;               /* its address or name, or null */
    const char *constructor_args; /* or null */
};

/* For a call: the contract of `id`; else the ledger's one natively registered contract; else a new one. */
bool target_for_call(struct world *world, const struct target *target, struct hash *contract_id, struct error *error);

/* For a transaction: the contract of `id`; else, if it uploads code or creates a contract, that code; else the contract
 * that it calls, if that is registered natively; else the ledger's one such contract; else, unless the ledger has this
 * code, the one called. Only a transaction that is `to_be_prepared` can be given other code to upload or create. */
bool target_for_transaction(struct world *world, const struct target *target, struct run *run, bool to_be_prepared,
                            struct error *error);
