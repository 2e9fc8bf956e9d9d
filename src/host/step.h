/* step.h: what the journal of a run holds: each thing that a contract did, in order.
 *
 * Loading a contract's instance and code, and saving the instance when its call ends, are part of the call's step and
 * have none of their own. Nor have the reads that the asset contract makes of its own instance. */
#pragma once

#include "trace/trace.h"
#include "xdr/entries.h"

/* A longer journal keeps the first and the last half of this many steps. */
enum { HOST_STEP_LIMIT = 10000 };

/* An entry as it was at some time. */
struct host_version {
    const struct ledger_entry *entry; /* null if there was none */
    uint32_t live_until;              /* 0 for an entry with no TTL */
};

enum host_step_kind {
    HOST_STEP_CALL,
    HOST_STEP_READ,
    HOST_STEP_WRITE,
    HOST_STEP_DELETE,
    HOST_STEP_EXTEND,
    HOST_STEP_RESTORE,
    HOST_STEP_EVENT,
    HOST_STEP_AUTH,
    HOST_STEP_LOG,
};

struct host_work {
    uint64_t cpu, memory, host_calls; /* `memory` is all that was charged, without refunds */
};

struct host_step {
    enum host_step_kind kind;
    uint32_t depth;              /* how many calls and authorisations it is inside */
    const struct hash *contract; /* the one that is called, or else the one that is running; null if none is */
    const struct trace_node *node;
    bool rolled_back;
    bool failed; /* a call or an authorisation, with `error` */
    struct sc_error error;
    const struct trace_node *failed_at; /* where that was raised, which may be in a contract that it called */

    /* With the steps inside it. What has a turn above `turn_before`, and up to `last_turn`, happened in this step. */
    struct host_work work;
    uint32_t turn_before, last_turn;

    /* A step on storage. For a key of instance storage, the entry is the instance and the versions are not set. */
    size_t entry; /* an index into the result's entries */
    struct host_version before, after;
    bool found;      /* the key had a value */
    bool only_asked; /* a read that did not go on to get the value */
    uint32_t stride; /* of an extension: the ledgers that it adds if it is asked for as soon as it is due */

    /* Each is null where the step has none. A value that is too large to convert is the symbol "...". */
    const struct sc_val *subject;   /* a key of instance storage, the function called, or the authorising address */
    const struct sc_val *old_value; /* that a write or a deletion replaced */
    const struct sc_val *value;     /* read, written or returned, or an event's data */
    struct sc_vec values;           /* a call's arguments, an event's topics, or what follows a log's message */
    struct span message;            /* of a log: untrusted text */
};

struct host_journal {
    LIST(struct host_step) steps; /* in the order in which they began */
    uint64_t omitted;             /* how many are left out, after the first HOST_STEP_LIMIT / 2 */
    bool values_cut;              /* some value was too large */
};
