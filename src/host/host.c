/* host.c: the life of a transaction: decoding, the call, and encoding what came of it.
 *
 * What each function mirrors in the real host:
 *   host_run, decode, encode = e2e_invoke.rs: invoke_host_function, build_auth_entries_from_xdr
 *   run_function = host/frame.rs: invoke_function_and_return_val
 *   convert_result = host/frame.rs: invoke_function */
#include "host/auth/auth.h"
#include "host/call.h"
#include "host/convert.h"
#include "host/events.h"
#include "host/footprint.h"
#include "host/journal.h"
#include "host/lifecycle.h"
#include "host/prng.h"
#include "host/serialize.h"
#include "host/symbol.h"
#include "host/wasm/wasm.h"

#include <stdlib.h>

/* The real host is handed the transaction as bytes, in parts, and pays to decode each. Ours is decoded already. The
 * order matters, as a small budget may run out between any two. */
static void decode(struct host *h) {
    const struct host_input *input = h->input;
    const struct invoke_host_function_op *operation = input->operation;
    footprint_load(h);
    if (!input->record_footprint) {
        charge_decoding(h, &xdr_soroban_resources, &input->data->resources);
        footprint_build(h);
    }
    size_t entries = input->record_auth ? 0 : operation->auth.len;
    charge_fallible_list(h, entries, SIZE_AUTHORIZATION_ENTRY);
    for (size_t i = 0; i < entries; i++)
        charge_decoding(h, &xdr_soroban_authorization_entry, &operation->auth.items[i]);
    charge_decoding(h, &xdr_host_function, &operation->host_function);
    charge_decoding(h, &xdr_account_id, &input->source);
    auth_start(h);
    prng_start(h);
}

static val invoke_contract(struct host *h, const struct invoke_contract_args *call) {
    if (call->contract_address.type != SC_ADDRESS_TYPE_CONTRACT)
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "the address that the transaction calls is not a contract's");
    val function = symbol_new(h, call->function_name);
    struct vals args = convert_to_vals(h, call->args);
    trace_resume(h->trace, h->trace->root);
    return call_contract(h, &call->contract_address.contract_id, function, args, CALL_PLAIN);
}

static val create_contract(struct host *h, const struct host_function *function) {
    bool has_args = function->type == HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2;
    const struct create_contract_args *old_form = &function->create_contract;
    struct create_contract_args_v2 args =
        has_args ? function->create_contract_v2
                 : (struct create_contract_args_v2){old_form->contract_id_preimage, old_form->executable, {0}};
    val deployer = VAL_VOID;
    if (args.contract_id_preimage.type == CONTRACT_ID_PREIMAGE_FROM_ADDRESS) {
        charge_copy(h, SIZE_ADDRESS);
        deployer = object_new_address(h, &args.contract_id_preimage.from_address.address);
    }
    struct vals constructor_args = has_args ? convert_to_vals(h, args.constructor_args) : (struct vals){0};
    return lifecycle_create(h, deployer, &args, constructor_args);
}

static val run_function(struct host *h, void *unused) {
    (void)unused;
    const struct host_function *function = &h->input->operation->host_function;
    if (function->type == HOST_FUNCTION_TYPE_INVOKE_CONTRACT)
        return invoke_contract(h, &function->invoke_contract);
    bool is_upload = function->type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM;
    trace_resume(h->trace, h->trace->root);
    trace_enter(h->trace, is_upload ? "upload code" : "create contract");
    return is_upload ? lifecycle_upload(h, function->wasm) : create_contract(h, function);
}

/* The outermost frame, and the arguments, count as decoding. */
static void run(struct host *h, void *value) {
    trace_enter(h->trace, "decode transaction");
    decode(h);
    *(val *)value = frame_run(h, &(struct frame){0}, run_function, NULL);
}

static void convert_result(struct host *h, void *value) {
    h->result->value = convert_to_xdr(h, *(val *)value);
}

/* The events are converted even if the call has failed, and that can fail in its turn. */
static void encode(struct host *h, void *succeeded) {
    events_convert(h);
    if (!*(bool *)succeeded)
        return;
    h->result->value_xdr = serialize(h, &xdr_sc_val, &h->result->value);
    if (!h->input->record_footprint) /* a discovery run wants only the keys */
        storage_encode_changes(h);
    events_encode(h);
}

/* It must not raise, and so charges nothing: there is no catch around it. */
static void finish(struct host *h) {
    struct host_result *result = h->result;
    if (!result->ok) {
        storage_roll_back(h, 0);
        result->events.len = 0;
        result->error = h->error;
        result->cause = arena_text(h->arena, span_of_text(h->cause));
    }
    footprint_finish(h);
    JOURNAL(h, finish);
    if (h->auth)
        auth_finish(h);
    budget_finish(h);
    trace_finish(h->trace);
    wasm_release(h, 0);
    buf_free(&h->scratch);
}

struct host_result *host_run(const struct host_input *input) {
    struct host_result *result = heap_calloc(1, sizeof *result);
    struct trace *untraced = input->trace ? NULL : trace_new(TRACE_OFF);
    struct host host = {
        .trace = input->trace ? input->trace : untraced, .arena = &result->arena, .input = input, .result = result};
    budget_start(&host);
    if (input->journal)
        journal_start(&host);
    host.trace->fuel_cpu = input->settings->cpu[COST_WASM_INSN_EXEC].constant;
    host.trace->fuel_mem = input->settings->memory[COST_WASM_INSN_EXEC].constant;

    val value;
    bool succeeded = host_try(&host, run, &value);
    result->guess_held =
        input->is_guess && (succeeded || host_can_recover(&host)) && footprint_is_exact(&host) && auth_is_exact(&host);
    trace_resume(host.trace, host.trace->root);
    if (succeeded || host.events.len)
        trace_enter(host.trace, "encode result");
    succeeded = succeeded && host_try(&host, convert_result, &value);
    result->ok = host_try(&host, encode, &succeeded) && succeeded;
    trace_resume(host.trace, host.trace->root);

    finish(&host);
    trace_free(untraced);
    return result;
}

void host_result_free(struct host_result *result) {
    if (result)
        arena_free(&result->arena);
    free(result);
}
