/* frame.h: the stack of calls. A frame that fails takes back what it did to storage, events and authorisations. */
#pragma once

#include "host/object.h"

struct frame {
    /* Set by whoever runs it. The outermost frame, the transaction's own, has none of these. */
    const struct hash *contract;
    val function;
    struct vals args;
    const struct sc_contract_instance *instance;
    size_t instance_entry;      /* its index among the result's entries */
    struct wasm_instance *wasm; /* null for a built-in contract or a mock */
    uint64_t linear_memory;     /* what has been charged for it, and is refunded when the frame ends */

    struct frame *caller;
    unsigned depth;
    struct prng *prng; /* null until its first use */

    /* The instance's storage as vals, from its first use. */
    struct val_map storage;
    bool storage_loaded;
    const struct trace_node *storage_written; /* where it was last changed, or null */
    uint32_t storage_turn;                    /* and when */
};

/* Pushes the frame, runs `body` and pops it. An error that `body` returns as a val is raised. */
val frame_run(struct host *h, struct frame *frame, val (*body)(struct host *, void *), void *data);

/* The running contract, charged as a clone. */
const struct hash *frame_contract(struct host *h);

/* The running contract's instance storage. Ask for it with `to_change` before a change. */
struct val_map *frame_storage(struct host *h, bool to_change);

/* Writes it to the ledger if it was changed, and says whether it was. */
bool frame_save_storage(struct host *h);
