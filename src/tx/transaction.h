/* transaction.h: a transaction with all that is learnt of it on its way, and the parts of its envelope. */
#pragma once

#include "profile/profile.h"
#include "tx/ending.h"
#include "world/world.h"

struct run {
    struct arena arena;
    struct transaction_envelope envelope;
    bool prepared;            /* by discovery, so that what it declares is ours and not the user's */
    bool is_guess;            /* at what discovery would find, for as long as it is metered */
    uint64_t ceiling;         /* on CPU instructions */
    bool ceiling_is_declared; /* by the user's envelope */
    host_cache_facts cache_facts;
    bool time_is_made_up; /* so its bounds cannot be checked */
    bool is_past;         /* the network has had it, and gave it this ending: */
    enum ending past_ending;

    struct host_result *result;
    struct trace *trace;
    word_list assumptions; /* of this run alone */
    LIST(struct gap) gaps;
    word_list notes; /* on why it failed */

    /* From validator_judge. */
    enum ending ending;
    const char *refusal; /* null, or a line on the first rule of a validator's that it breaks */
};

/* Makes the run's figures, or its fee alone, lower bounds. The text says what is left out, and how to add it. */
static inline void run_leave_out(struct run *run, bool is_only_fee, const char *text) {
    LIST_PUSH(&run->arena, &run->gaps, (struct gap){text, is_only_fee});
}

/* The transaction, inside any fee bump, and its one operation. */
struct transaction *run_transaction(struct run *run);
enum operation_type run_type(struct run *run);
struct invoke_host_function_op *run_operation(struct run *run); /* empty if it is of another type */

/* Each is null if the transaction has none. */
struct time_bounds *run_time_bounds(struct run *run);
struct ledger_bounds *run_ledger_bounds(struct run *run);

/* The account that the operation runs as. */
const struct hash *run_source(struct run *run);

/* The call, or null if the operation does something else. */
const struct invoke_contract_args *run_call(struct run *run);

/* What a report calls an operation that is not a call: "The upload". */
const char *run_title(struct run *run);

/* The size of the envelope that the resource fee is charged on, which leaves out a fee bump. */
uint32_t run_size(struct run *run);

/* The envelope's own signature is never checked, but its size is paid for. This gives a blank one if it has none. */
void run_reserve_signature(struct run *run);

/* The keys of the footprint, the read-only ones first. */
struct ledger_keys run_footprint(struct run *run);

/* Whether the envelope says that a key of its footprint is archived. */
bool run_asks_to_restore(struct run *run, const struct ledger_key *key);
