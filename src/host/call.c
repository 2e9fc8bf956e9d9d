/* call.c: finds a contract's code, instantiates it and runs it in a frame.
 *
 * What each function mirrors in the real host:
 *   make_call = host/frame.rs: call_n_internal, call_contract_fn
 *   instantiate = host/frame.rs: instantiate_vm; host/data_helper.rs: retrieve_wasm_from_storage
 *   call_protocol_of = host/frame.rs: get_contract_protocol_version */
#include "host/call.h"

#include "host/asset/asset.h"
#include "host/contract.h"
#include "host/journal.h"
#include "host/mock.h"
#include "host/symbol.h"
#include "host/wasm/wasm.h"

struct call {
    struct frame frame;
    unsigned flags;
    val result;
    bool is_asset;
};

/* A validator's cache has the code that its state had when the ledger began: not what was uploaded since, or evicted.
 */
static const struct ledger_entry *find_cached(struct host *h, const struct storage_key *key) {
    const struct host_entry *record = storage_record(key);
    const struct ledger_entry *code = record->before.entry;
    for (size_t i = 0; code && i < h->input->cache_facts.len; i++)
        if (hash_equal(&h->input->cache_facts.items[i].code, &code->data.contract_code.hash))
            return h->input->cache_facts.items[i].is_cached ? code : NULL;
    return record->restored ? NULL : code;
}

/* Null for a mock. */
static struct wasm_instance *instantiate(struct host *h, const struct hash *wasm_hash) {
    charge_copy(h, SIZE_HASH);
    struct storage_key key = contract_code_key(h, wasm_hash);
    bool exists = storage_has(h, &key);
    if (exists && h->input->mock && !storage_peek(&key).entry->data.contract_code.code.len)
        return NULL;
    const struct ledger_entry *cached = exists ? find_cached(h, &key) : NULL;
    struct wasm_instance *instance = cached ? wasm_instantiate_cached(h, &cached->data.contract_code) : NULL;
    if (instance)
        return instance;

    key = contract_code_key(h, wasm_hash);
    const struct contract_code_entry *code = &storage_get(h, &key)->data.contract_code;
    charge_list(h, code->code.len, 1);
    if (code->ext.v == 1)
        charge_copy(h, SIZE_COST_INPUTS);
    return wasm_instantiate_stored(h, code);
}

static void check_name(struct host *h, val function) {
    struct symbol_text name = symbol_read(h, function);
    if (span_starts_with(symbol_span(&name), "__"))
        host_raise(h, SCE_CONTEXT, SCEC_INVALID_ACTION, "only the host may call '%.*s'", SPAN_ARGS(symbol_span(&name)));
}

/* Only an account's check may enter the running contract. It has to see the instance storage as it is now, so that is
 * saved first. */
static void check_reentry(struct host *h, const struct hash *contract, unsigned flags) {
    const struct frame *frame = h->frame;
    while (frame && !(frame->contract && hash_equal(frame->contract, contract)))
        frame = frame->caller;
    if (frame == h->frame && flags & CALL_SELF)
        frame_save_storage(h);
    else if (frame)
        host_raise(h, SCE_CONTEXT, SCEC_INVALID_ACTION, "a contract that is running may not be called again");
}

static val run_code(struct host *h, void *data) {
    const struct call *call = data;
    bool if_exported = call->flags & CALL_IF_EXPORTED;
    if (call->is_asset)
        return asset_invoke(h);
    return call->frame.wasm ? wasm_invoke(h, if_exported) : mock_invoke(h, if_exported);
}

static void make_call(struct host *h, void *data) {
    struct call *call = data;
    struct frame *frame = &call->frame;
    if (!(call->flags & CALL_RESERVED))
        check_name(h, frame->function);
    check_reentry(h, frame->contract, call->flags);

    struct trace_node *outer = trace_enter(h->trace, "load instance");
    struct storage_key key = contract_instance_key(h, frame->contract);
    frame->instance = contract_instance(h, &key);
    frame->instance_entry = storage_index(&key);
    charge_list(h, frame->args.len, SIZE_VAL); /* the frame's own copy */
    struct hash wasm_hash;
    bool is_wasm = contract_wasm_hash(h, &frame->instance->executable, &wasm_hash);
    trace_resume(h->trace, outer);

    if (is_wasm) {
        /* Its memory is charged while the caller is the innermost frame, and refunded when its own ends. */
        uint64_t callers = h->frame->linear_memory;
        frame->wasm = instantiate(h, &wasm_hash);
        frame->linear_memory = h->frame->linear_memory - callers;
        h->frame->linear_memory = callers;
    } else {
        call->is_asset = true;
        if (h->trace->current->kind == TRACE_CONTRACT)
            h->trace->current->call->is_asset = true;
        charge_copy(h, SIZE_HASH); /* the frame's copy of the contract's id */
    }
    call->result = frame_run(h, frame, run_code, call);
}

/* The instance is made before the frame, and outside the frame's catch, so it is freed here. */
val call_contract(struct host *h, const struct hash *contract, val function, struct vals args, unsigned flags) {
    struct call call = {{.contract = contract, .function = function, .args = args}, flags, VAL_VOID, false};
    struct symbol_text name = symbol_peek(h, function);
    JOURNAL(h, begin);
    struct trace_node *outer = trace_enter_contract(h->trace, contract->bytes, symbol_span(&name));
    JOURNAL(h, call, contract, function, args);
    size_t instances = wasm_mark(h);
    bool ok = host_try(h, make_call, &call);
    JOURNAL(h, return, ok ? &call.result : NULL);
    wasm_release(h, instances);
    trace_resume(h->trace, outer);
    if (!ok)
        host_raise_again(h);
    return call.result;
}

uint32_t call_protocol_of(struct host *h, const struct hash *contract) {
    struct storage_key key = contract_instance_key(h, contract);
    struct hash wasm_hash;
    if (!contract_wasm_hash(h, &contract_instance(h, &key)->executable, &wasm_hash))
        return HOST_PROTOCOL;
    size_t instances = wasm_mark(h);
    const struct wasm_instance *instance = instantiate(h, &wasm_hash);
    uint32_t protocol = instance ? wasm_protocol(instance) : HOST_PROTOCOL;
    wasm_release(h, instances);
    return protocol;
}
