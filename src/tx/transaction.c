/* transaction.c: finds the parts of an envelope. */
#include "tx/transaction.h"

struct transaction *run_transaction(struct run *run) {
    struct transaction_envelope *envelope = &run->envelope;
    return envelope->type == ENVELOPE_TYPE_TX ? &envelope->v1.tx : &envelope->fee_bump.tx.inner_tx.tx;
}

enum operation_type run_type(struct run *run) {
    return run_transaction(run)->operations.items[0].body.type;
}

struct invoke_host_function_op *run_operation(struct run *run) {
    return &run_transaction(run)->operations.items[0].body.invoke_host_function_op;
}

struct time_bounds *run_time_bounds(struct run *run) {
    struct preconditions *cond = &run_transaction(run)->cond;
    return cond->type == PRECOND_TIME ? &cond->time_bounds : cond->type == PRECOND_V2 ? cond->v2.time_bounds : NULL;
}

struct ledger_bounds *run_ledger_bounds(struct run *run) {
    struct preconditions *cond = &run_transaction(run)->cond;
    return cond->type == PRECOND_V2 ? cond->v2.ledger_bounds : NULL;
}

const struct hash *run_source(struct run *run) {
    const struct transaction *transaction = run_transaction(run);
    const struct muxed_account *own = transaction->operations.items[0].source_account;
    return muxed_account_id(own ? own : &transaction->source_account);
}

const struct invoke_contract_args *run_call(struct run *run) {
    const struct host_function *function = &run_operation(run)->host_function;
    bool is_call = run_type(run) == INVOKE_HOST_FUNCTION && function->type == HOST_FUNCTION_TYPE_INVOKE_CONTRACT;
    return is_call ? &function->invoke_contract : NULL;
}

const char *run_title(struct run *run) {
    if (run_type(run) != INVOKE_HOST_FUNCTION)
        return run_type(run) == EXTEND_FOOTPRINT_TTL ? "The extension" : "The restoration";
    bool is_upload = run_operation(run)->host_function.type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM;
    return is_upload ? "The upload" : "The deployment";
}

uint32_t run_size(struct run *run) {
    struct transaction_envelope inner = run->envelope;
    if (inner.type == ENVELOPE_TYPE_TX_FEE_BUMP)
        inner = (struct transaction_envelope){ENVELOPE_TYPE_TX, .v1 = run->envelope.fee_bump.tx.inner_tx};
    return xdr_size(&xdr_transaction_envelope, &inner);
}

void run_reserve_signature(struct run *run) {
    static const uint8_t blank[64];
    struct transaction_v1_envelope *envelope = &run->envelope.v1;
    if (run->envelope.type != ENVELOPE_TYPE_TX || envelope->signatures.len)
        return;
    envelope->signatures.items = ARENA_NEW(&run->arena, struct decorated_signature);
    envelope->signatures.items[envelope->signatures.len++].signature = SPAN_OF(blank);
}

struct ledger_keys run_footprint(struct run *run) {
    const struct ledger_footprint *footprint = &run_transaction(run)->ext.soroban_data.resources.footprint;
    struct ledger_keys first = footprint->read_only, second = footprint->read_write;
    struct ledger_keys keys = {ARENA_ARRAY(&run->arena, struct ledger_key, first.len + second.len),
                               first.len + second.len};
    for (size_t i = 0; i < keys.len; i++)
        keys.items[i] = i < first.len ? first.items[i] : second.items[i - first.len];
    return keys;
}

bool run_asks_to_restore(struct run *run, const struct ledger_key *key) {
    const struct soroban_transaction_data *data = &run_transaction(run)->ext.soroban_data;
    struct ledger_keys writable = data->resources.footprint.read_write;
    for (size_t i = 0; data->ext.v && i < data->ext.resource_ext.archived_soroban_entries.len; i++) {
        uint32_t index = data->ext.resource_ext.archived_soroban_entries.items[i];
        if (index < writable.len && xdr_equal(&xdr_ledger_key, &writable.items[index], key))
            return true;
    }
    return run_type(run) == RESTORE_FOOTPRINT;
}
