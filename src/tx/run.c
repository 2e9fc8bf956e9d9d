/* run.c: connects the host to a world's ledger. */
#include "tx/run.h"

#include "world/interface.h"

struct transaction *run_transaction(struct run *run) {
    struct transaction_envelope *envelope = &run->envelope;
    return envelope->type == ENVELOPE_TYPE_TX ? &envelope->v1.tx : &envelope->fee_bump.tx.inner_tx.tx;
}

struct invoke_host_function_op *run_operation(struct run *run) {
    return &run_transaction(run)->operations.items[0].body.invoke_host_function_op;
}

const struct hash *run_source(struct run *run) {
    const struct transaction *transaction = run_transaction(run);
    const struct muxed_account *own = transaction->operations.items[0].source_account;
    return muxed_account_id(own ? own : &transaction->source_account);
}

const struct invoke_contract_args *run_call(struct run *run) {
    const struct host_function *function = &run_operation(run)->host_function;
    return function->type == HOST_FUNCTION_TYPE_INVOKE_CONTRACT ? &function->invoke_contract : NULL;
}

uint32_t run_size(struct run *run) {
    struct transaction_envelope inner = run->envelope;
    if (inner.type == ENVELOPE_TYPE_TX_FEE_BUMP)
        inner = (struct transaction_envelope){ENVELOPE_TYPE_TX, .v1 = run->envelope.fee_bump.tx.inner_tx};
    return xdr_size(&xdr_transaction_envelope, &inner);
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

static struct host_result *execute(struct world *world, struct run *run, enum recording recording, uint64_t ceiling,
                                   struct trace *trace, struct error *error) {
    struct host_input input = {
        .operation = run_operation(run),
        .source = *run_source(run),
        .data = &run_transaction(run)->ext.soroban_data,
        .cpu_limit = ceiling,
        .trace = trace,
        .record_footprint = recording != RECORD_NOTHING,
        .record_auth = recording == RECORD_EVERYTHING,
    };
    return world_execute(world, input, error);
}

/* Nonces are left out: those that we choose are new. */
static bool fetch_missed(struct world *world, struct host_result *result, bool *fetched, struct error *error) {
    LIST(struct ledger_key) keys = {0};
    for (size_t i = 0; i < result->entries.len && world->store->remote; i++)
        if (!ledger_key_is_nonce(result->entries.items[i].key))
            LIST_PUSH(&result->arena, &keys, *result->entries.items[i].key);
    return world_fetch(world, (struct ledger_keys){keys.items, keys.len}, fetched, error);
}

struct host_result *run_try(struct world *world, struct run *run, enum recording recording, uint64_t ceiling,
                            struct error *error) {
    /* Each round learns at least one key that the call really touches, so one more than it may touch will do. */
    for (uint64_t round = 0; round <= host_key_limit(&world->ledger->settings) + 1; round++) {
        struct host_result *result = execute(world, run, recording, ceiling, NULL, error);
        bool fetched = false;
        bool ok = result && fetch_missed(world, result, &fetched, error);
        if (ok && !fetched)
            return result;
        host_result_free(result);
        if (!ok)
            return NULL;
    }
    error_set(error, "the call keeps asking for entries that were not fetched");
    return NULL;
}

/* What core counts against the two declared sizes. */
static void declare_bytes(struct soroban_resources *resources, const struct host_result *result) {
    resources->disk_read_bytes = resources->write_bytes = 0;
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        bool classic = !entry_has_ttl(at->key->type);
        if (at->before.entry && (classic || at->restored))
            resources->disk_read_bytes += xdr_size(&xdr_ledger_entry, at->before.entry);
        if (at->after.entry && at->writable)
            resources->write_bytes += xdr_size(&xdr_ledger_entry, at->after.entry);
    }
}

bool run_meter(struct world *world, struct run *run, enum trace_mode mode, struct error *error) {
    bool fetched;
    if (!run->prepared && !world_fetch(world, run_footprint(run), &fetched, error))
        return false;
    host_result_free(run->result);
    trace_free(run->trace);
    run->trace = mode == TRACE_OFF ? NULL : trace_new(mode);
    run->result = execute(world, run, RECORD_NOTHING, run->ceiling, run->trace, error);
    if (run->result && run->prepared)
        declare_bytes(&run_transaction(run)->ext.soroban_data.resources, run->result);
    return run->result;
}

const char *run_error_name(struct world *world, struct run *run) {
    const struct trace_node *node = run->trace->failure.node;
    const struct trace_call *call = node ? trace_call_of(node) : NULL;
    if (!call || run->result->error.type != SCE_CONTRACT)
        return NULL;
    struct hash id;
    memcpy(&id, call->contract, sizeof id);
    const struct spec *spec = contract_spec(world, &id, &(struct error){0});
    return spec ? spec_error_name(&run->arena, spec, spec_function(spec, call->function), run->result->error.code)
                : NULL;
}

void run_free(struct run *run) {
    host_result_free(run->result);
    trace_free(run->trace);
    arena_free(&run->arena);
}
