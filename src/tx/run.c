/* run.c: connects the host to a world's ledger. */
#include "tx/run.h"

#include "tx/upkeep.h"
#include "world/interface.h"

struct transaction *run_transaction(struct run *run) {
    struct transaction_envelope *envelope = &run->envelope;
    return envelope->type == ENVELOPE_TYPE_TX ? &envelope->v1.tx : &envelope->fee_bump.tx.inner_tx.tx;
}

enum operation_type run_type(struct run *run) {
    return run_transaction(run)->operations.items[0].body.type;
}

struct time_bounds *run_time_bounds(struct run *run) {
    struct preconditions *cond = &run_transaction(run)->cond;
    return cond->type == PRECOND_TIME ? &cond->time_bounds : cond->type == PRECOND_V2 ? cond->v2.time_bounds : NULL;
}

struct ledger_bounds *run_ledger_bounds(struct run *run) {
    struct preconditions *cond = &run_transaction(run)->cond;
    return cond->type == PRECOND_V2 ? cond->v2.ledger_bounds : NULL;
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

static struct host_result *execute(struct world *world, struct run *run, enum recording recording, uint64_t ceiling,
                                   struct trace *trace, struct error *error) {
    if (run_type(run) != INVOKE_HOST_FUNCTION)
        return upkeep_apply(world, run, trace, error);
    struct host_input input = {
        .operation = run_operation(run),
        .source = *run_source(run),
        .data = &run_transaction(run)->ext.soroban_data,
        .cpu_limit = ceiling,
        .cache_facts = run->cache_facts,
        .trace = trace,
        .journal = trace != NULL,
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
        if (at->after.entry && at->writable && !at->passed_over)
            resources->write_bytes += xdr_size(&xdr_ledger_entry, at->after.entry);
    }
}

/* A server gives the true TTL of expired code only for as long as it is not evicted. */
static void take_cache_facts(const struct remote *remote, struct run *run) {
    struct ledger_keys keys = run_footprint(run);
    run->cache_facts.len = 0;
    for (size_t i = 0; i < keys.len; i++)
        if (keys.items[i].type == CONTRACT_CODE && remote_is_unevicted(remote, &keys.items[i].contract_code.hash))
            LIST_PUSH(&run->arena, &run->cache_facts, (struct host_cache_fact){keys.items[i].contract_code.hash, true});
}

bool run_meter(struct world *world, struct run *run, enum trace_mode mode, struct error *error) {
    bool fetched;
    bool is_discovered = run->prepared && run_type(run) == INVOKE_HOST_FUNCTION;
    if (!is_discovered && !world_fetch(world, run_footprint(run), &fetched, error))
        return false;
    if (world->store->remote && !run->is_past && run_type(run) == INVOKE_HOST_FUNCTION)
        take_cache_facts(world->store->remote, run);
    host_result_free(run->result);
    trace_free(run->trace);
    run->trace = mode == TRACE_OFF ? NULL : trace_new(mode);
    run->result = execute(world, run, RECORD_NOTHING, run->ceiling, run->trace, error);
    if (!run->result)
        return false;
    struct soroban_resources *declared = &run_transaction(run)->ext.soroban_data.resources;
    uint64_t most = world->ledger->settings.limits.instructions;
    if (run->prepared)
        declare_bytes(declared, run->result);
    /* A ceiling above the network's limit is for seeing how far a call goes. One that fits need not declare it. */
    if (!run->ceiling_is_declared && !run->result->out_of_cpu && run->result->cpu <= most)
        declared->instructions = MIN(declared->instructions, most);
    return true;
}

const char *run_error_name(struct world *world, struct run *run) {
    const struct trace_node *node = run->trace->failure.node;
    const struct trace_call *call = node ? trace_call_of(node) : NULL;
    if (!call || run->result->error.type != SCE_CONTRACT)
        return NULL;
    struct hash id;
    memcpy(&id, call->contract, sizeof id);
    const struct spec *spec = contract_spec(world, &id, &(struct error){0});
    if (!spec)
        return NULL;
    bool was_returned = node->kind == TRACE_CONTRACT;
    return spec_error_name(&run->arena, spec, was_returned ? spec_function(spec, call->function) : NULL,
                           run->result->error.code);
}

void run_free(struct run *run) {
    host_result_free(run->result);
    trace_free(run->trace);
    arena_free(&run->arena);
}
