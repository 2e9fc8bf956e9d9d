/* run.c: connects the host to a world's ledger. */
#include "tx/run.h"

#include "tx/upkeep.h"
#include "world/interface.h"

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
        .is_guess = run->is_guess,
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
            resources->disk_read_bytes += at->size_before;
        if (at->after.entry && at->writable && !at->passed_over)
            resources->write_bytes += at->size_after;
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
