/* past.h: a transaction that the network ran. What it changed is taken as it was before, from the server's record.
 * What it only read is in no record, so it is taken as it is now. */
#pragma once

#include "rpc/remote.h"
#include "tx/run.h"
#include "xdr/history.h"

typedef LIST(struct ledger_key) key_list;

struct past {
    struct span envelope;
    enum operation_type type;
    uint32_t sequence; /* of its ledger */
    uint64_t timestamp;
    uint32_t application_order; /* from 1 */

    /* What the network did. */
    enum ending ending;
    struct ledger_entry_changes earlier_changes, changes; /* before the operation, and by it */
    const struct sc_val *return_value;                    /* or null */
    struct contract_events events;
    bool has_fees; /* only where the node is set to record them */
    struct soroban_fees_charged fees;
    bool has_error; /* this, and the figures, only where the node keeps diagnostic events */
    struct sc_error error;
    uint64_t cpu, memory; /* or 0 */

    /* From past_rewind. */
    bool has_seed;
    struct hash seed;
    uint32_t protocol;
    key_list changed, absent; /* those that were taken from the present, and may have been otherwise then */
};

bool past_fetch(struct past *past, struct http *http, const struct hash *hash, struct arena *arena,
                struct error *error);

/* Makes the remote's ledger the one that the transaction ran in. What the ledger has already stands for the entries
 * that were only read. */
bool past_rewind(struct past *past, struct remote *remote, struct error *error);

/* Gives the run, which has its envelope and its ceiling, the facts of the module cache. */
bool past_find_cache(const struct past *past, struct world *world, struct run *run, struct error *error);

/* "reproduced: ..." or "not reproduced: ...", and why. `fee` is the run's declared fee, and `option` is null, or one
 * that altered the run. */
const char *past_verdict(const struct past *past, const struct run *run, const struct profile_fee *fee,
                         const char *option, struct arena *arena);
