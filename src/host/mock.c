/* mock.c: plays back a mock's answer. */
#include "host/mock.h"

#include "host/call.h"
#include "host/convert.h"
#include "host/frame.h"
#include "host/symbol.h"

static void make_call(struct host *h, void *data) {
    const struct invoke_contract_args *call = data;
    val function = symbol_new(h, call->function_name);
    call_contract(h, &call->contract_address.contract_id, function, convert_to_vals(h, call->args), CALL_PLAIN);
}

val mock_invoke(struct host *h, bool if_exported) {
    struct symbol_text name = symbol_peek(h, h->frame->function);
    const struct host_mock_answer *answer =
        h->input->mock(h->input->mock_context, h->result->mock_calls, h->frame->contract, symbol_span(&name));
    if (!answer && if_exported)
        return VAL_VOID;
    if (!answer)
        host_raise(h, SCE_CONTEXT, SCEC_INTERNAL_ERROR, "the test did not call its mock's %.*s at this point",
                   SPAN_ARGS(symbol_span(&name)));
    h->result->mock_calls++;

    for (size_t i = 0; i < answer->call_count; i++) {
        struct invoke_contract_args call = answer->calls[i].call;
        if (host_try(h, make_call, &call))
            continue;
        if (!answer->calls[i].tried || !host_can_recover(h))
            host_raise_again(h);
        host_recover(h);
    }
    if (answer->value.type == SCV_ERROR)
        host_raise(h, answer->value.error.type, answer->value.error.code, "the test's mock failed");
    return convert_to_val(h, &answer->value);
}
