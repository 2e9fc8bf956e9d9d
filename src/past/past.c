/* past.c: reads the result of getTransaction. */
#include "past/past.h"

#include "base/encoding.h"
#include "tx/envelope.h"

enum { TX_FAILED = -1, TX_FEE_BUMP_INNER_FAILED = -13, OP_INNER = 0 };
enum { UPKEEP_RESOURCE_LIMIT_EXCEEDED = -2, UPKEEP_INSUFFICIENT_REFUNDABLE_FEE = -3 };

static bool skip(struct span *bytes, size_t len) {
    bool fits = len <= bytes->len;
    *bytes = span_slice(*bytes, fits ? len : bytes->len, bytes->len);
    return fits;
}

/* Passes `before` bytes, and reads a code. */
static int32_t next_code(struct span *bytes, size_t before) {
    int32_t code;
    struct error ends_early;
    return skip(bytes, before) && xdr_read_next(&xdr_i32, NULL, bytes, &code, &ends_early) ? code : INT32_MIN;
}

/* From the TransactionResult of a failure. Between its codes are fees, a hash, a count and the operation's type. */
static enum ending ending_of(struct span result, enum operation_type type) {
    int32_t code = next_code(&result, sizeof(int64_t));
    if (code == TX_FEE_BUMP_INNER_FAILED)
        code = next_code(&result, sizeof(struct hash) + sizeof(int64_t));
    if (code != TX_FAILED || next_code(&result, sizeof(uint32_t)) != OP_INNER)
        return ENDING_NOT_RUN;
    code = next_code(&result, sizeof(int32_t));
    if (type != INVOKE_HOST_FUNCTION &&
        code < -ENDING_MALFORMED) /* these can neither trap nor need an archived entry */
        return code == UPKEEP_RESOURCE_LIMIT_EXCEEDED       ? ENDING_RESOURCE_LIMIT_EXCEEDED
               : code == UPKEEP_INSUFFICIENT_REFUNDABLE_FEE ? ENDING_INSUFFICIENT_REFUNDABLE_FEE
                                                            : ENDING_NOT_RUN;
    return code < 0 && code > -ENDING_NOT_RUN ? (enum ending)(-code) : ENDING_NOT_RUN;
}

static bool is_symbol(const struct sc_val *value, const char *text) {
    return value->type == SCV_SYMBOL && span_is(value->sym, text);
}

/* A contract's own events are among these, and could pose as the node's but for their type. */
static void note_diagnostic(struct past *past, const struct contract_event *event) {
    const struct sc_val *topics = event->body.topics.items, *data = &event->body.data;
    if (event->type != DIAGNOSTIC || event->body.topics.len != 2)
        return;
    if (is_symbol(topics, "host_fn_failed") && topics[1].type == SCV_ERROR) {
        past->has_error = true;
        past->error = topics[1].error;
    } else if (is_symbol(topics, "core_metrics") && data->type == SCV_U64) {
        if (is_symbol(&topics[1], "cpu_insn"))
            past->cpu = data->u64;
        if (is_symbol(&topics[1], "mem_byte"))
            past->memory = data->u64;
    }
}

static bool read_diagnostics(struct past *past, const struct json *result, struct arena *arena, struct error *error) {
    JSON_EACH(text, json_get(result, "diagnosticEventsXdr")) {
        struct diagnostic_event diagnostic;
        if (!xdr_read_base64(&xdr_diagnostic_event, arena, text->text, &diagnostic, error))
            return error_prefix(error, "the reply's \"diagnosticEventsXdr\"");
        note_diagnostic(past, &diagnostic.event);
    }
    return true;
}

static bool read_meta(struct past *past, const struct json *result, struct arena *arena, struct error *error) {
    struct transaction_meta meta;
    if (!rpc_xdr(result, "resultMetaXdr", &xdr_transaction_meta, arena, &meta, error))
        return false;
    const struct soroban_transaction_meta *soroban = meta.body.soroban_meta;
    past->earlier_changes = meta.body.tx_changes_before;
    past->has_fees = soroban && soroban->ext.v;
    if (past->has_fees)
        past->fees = soroban->ext.v1;
    if (past->ending != ENDING_SUCCESS)
        return true;
    bool returns = past->type == INVOKE_HOST_FUNCTION;
    if (meta.body.operations.len != 1 || (returns && (!soroban || !soroban->return_value)))
        return error_set(error, "the reply's \"resultMetaXdr\" lacks the operation or its return value");
    past->changes = meta.body.operations.items->changes;
    if (!returns)
        return true;
    past->events = meta.v == 3 ? soroban->events : meta.body.operations.items->events;
    past->return_value = soroban->return_value;
    return true;
}

static bool read_type(struct past *past, struct error *error) {
    struct run run = {0};
    bool ok = envelope_parse(&run, past->envelope, error);
    if (ok)
        past->type = run_type(&run);
    run_free(&run);
    return ok;
}

static bool read_result(struct past *past, const struct json *result, struct arena *arena, struct error *error) {
    struct span status = json_text(json_get(result, "status")), failure = {0};
    if (span_is(status, "NOT_FOUND")) {
        uint32_t oldest, latest;
        return rpc_u32(result, "oldestLedger", &oldest, error) && rpc_u32(result, "latestLedger", &latest, error) &&
               error_set(error,
                         "the transaction is not in ledgers %u to %u, which are all that the server keeps; it is "
                         "older, or on another network",
                         oldest, latest);
    }
    bool failed = span_is(status, "FAILED") && rpc_bytes(result, "resultXdr", arena, &failure, error);
    if (!failed && !span_is(status, "SUCCESS"))
        return error_set(error, "the reply tells of neither a success nor a failure with its \"resultXdr\"");
    if (!rpc_bytes(result, "envelopeXdr", arena, &past->envelope, error) || !read_type(past, error))
        return false;
    past->ending = failed ? ending_of(failure, past->type) : ENDING_SUCCESS;
    return rpc_u32(result, "ledger", &past->sequence, error) && rpc_u64(result, "createdAt", &past->timestamp, error) &&
           rpc_u32(result, "applicationOrder", &past->application_order, error) &&
           read_meta(past, result, arena, error) && read_diagnostics(past, result, arena, error);
}

bool past_fetch(struct past *past, struct http *http, const struct hash *hash, struct arena *arena,
                struct error *error) {
    *past = (struct past){0};
    const char *params = arena_printf(arena, "{\"hash\":\"%s\"}", hex_text(arena, SPAN_OF(hash->bytes)));
    const struct json *result = rpc_call(http, "getTransaction", params, arena, error);
    return result && (read_result(past, result, arena, error) || rpc_blame(http, "getTransaction", error));
}
