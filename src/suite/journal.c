/* journal.c: a bounded cursor over each record. */
#include "suite/journal.h"

#include "base/text.h"

#include <errno.h>

enum { JOURNAL_VERSION = 1, RECORD_LIMIT = 256 << 20, CALL_OF_WASM_CONSTRUCTOR_AT = CALL_OF_WASM_CONSTRUCTOR + 1 };

struct cursor {
    struct span rest;
    struct arena *arena;
    bool failed;
};

static struct span take(struct cursor *cursor, size_t len) {
    cursor->failed |= len > cursor->rest.len;
    if (cursor->failed)
        return (struct span){0};
    struct span taken = span_slice(cursor->rest, 0, len);
    cursor->rest = span_slice(cursor->rest, len, cursor->rest.len);
    return taken;
}

static uint32_t take_word(struct cursor *cursor) {
    struct span bytes = take(cursor, 4);
    uint32_t word = 0;
    for (size_t i = 0; i < bytes.len; i++)
        word = word << 8 | bytes.data[i];
    return word;
}

static struct span take_opaque(struct cursor *cursor) {
    struct span bytes = take(cursor, take_word(cursor));
    take(cursor, -bytes.len % 4);
    return bytes;
}

/* False for a value that was left empty, or that is newer than our protocol. */
static bool take_value(struct cursor *cursor, const struct xdr_type *type, void *value) {
    return xdr_decode(type, cursor->arena, take_opaque(cursor), value) == XDR_OK;
}

static bool finish(struct test_journal *journal, const struct cursor *cursor) {
    journal->is_damaged |= cursor->failed;
    return !cursor->failed;
}

/* The stream. */

bool test_journal_next(struct test_journal *journal, struct record *record) {
    uint8_t head[12];
    if (!journal->file || journal->is_damaged || fread(head, sizeof head, 1, journal->file) != 1)
        return false;
    struct cursor cursor = {.rest = SPAN_OF(head)};
    uint32_t kind = take_word(&cursor), env = take_word(&cursor), len = take_word(&cursor);
    journal->is_damaged = kind > RECORD_CLOSE || len > RECORD_LIMIT || len % 4;
    journal->body.len = 0;
    if (journal->is_damaged || fread(buf_extend(&journal->body, len), 1, len, journal->file) != len)
        return false;
    *record = (struct record){kind, env, buf_span(&journal->body)};
    return true;
}

bool test_journal_open(struct test_journal *journal, const char *path, struct arena *arena, struct error *error) {
    *journal = (struct test_journal){path, "", "", "", .file = fopen(path, "rb")};
    if (!journal->file)
        return error_set(error, "%s: %s", path, strerror(errno));
    struct record record;
    if (!test_journal_next(journal, &record))
        return true;
    struct cursor cursor = {record.body, arena, record.kind != RECORD_TEST};
    if (take_word(&cursor) > JOURNAL_VERSION)
        return error_set(error, "%s was recorded by a later version of the profiler", path);
    journal->package = text_safe(arena, take_opaque(&cursor));
    journal->program = text_safe(arena, take_opaque(&cursor));
    journal->test = text_safe(arena, take_opaque(&cursor));
    finish(journal, &cursor);
    return true;
}

bool test_journal_close(struct test_journal *journal, struct error *error) {
    if (journal->file)
        fclose(journal->file);
    buf_free(&journal->body);
    return !journal->is_damaged || error_set(error, "%s is damaged; run the tests again", journal->path);
}

/* Records. */

bool record_read_entry(struct test_journal *journal, const struct record *record, struct arena *arena,
                       struct recorded_entry *entry) {
    struct cursor cursor = {record->body, arena, false};
    cursor.failed |= !take_value(&cursor, &xdr_ledger_key, &entry->key);
    struct span bytes = take_opaque(&cursor);
    entry->exists = bytes.len > 0;
    cursor.failed |= entry->exists && xdr_decode(&xdr_ledger_entry, arena, bytes, &entry->entry) != XDR_OK;
    entry->live_until = take_word(&cursor);
    entry->is_original = take_word(&cursor);
    return finish(journal, &cursor);
}

bool record_read_native(struct test_journal *journal, const struct record *record, struct arena *arena,
                        struct recorded_native *native) {
    struct cursor cursor = {record->body, arena, false};
    *native = (struct recorded_native){.type = take_opaque(&cursor)};
    if (record->kind == RECORD_REACHED)
        native->function = take_opaque(&cursor);
    else if (!take_value(&cursor, &xdr_sc_val, &native->what))
        native->what.type = SCV_VOID;
    return finish(journal, &cursor);
}

static bool take_address(struct cursor *cursor, struct sc_address *address) {
    struct sc_val value;
    bool ok = take_value(cursor, &xdr_sc_val, &value) && value.type == SCV_ADDRESS;
    *address = ok ? value.address : (struct sc_address){0};
    return ok;
}

static bool take_arguments(struct cursor *cursor, struct sc_vec *arguments) {
    struct sc_val value;
    bool ok = take_value(cursor, &xdr_sc_val, &value) && value.type == SCV_VEC && value.vec;
    *arguments = ok ? *value.vec : (struct sc_vec){0};
    return ok;
}

static bool take_invocation(struct cursor *cursor, struct invoke_contract_args *call, bool *tried) {
    *tried = take_word(cursor);
    bool has_address = take_address(cursor, &call->contract_address);
    struct sc_val name;
    bool has_name = take_value(cursor, &xdr_sc_val, &name) && name.type == SCV_SYMBOL;
    call->function_name = has_name ? name.sym : span_of_text("?");
    return take_arguments(cursor, &call->args) && has_address && has_name;
}

static void take_info(struct cursor *cursor, struct ledger_info *info) {
    info->protocol_version = take_word(cursor);
    info->sequence_number = take_word(cursor);
    info->timestamp = (uint64_t)take_word(cursor) << 32;
    info->timestamp |= take_word(cursor);
    span_copy_to(take(cursor, sizeof info->network_id), &info->network_id);
    info->base_reserve = take_word(cursor);
    info->min_persistent_entry_ttl = take_word(cursor);
    info->min_temp_entry_ttl = take_word(cursor);
    info->max_entry_ttl = take_word(cursor);
}

static void take_opening(struct cursor *cursor, struct recorded_call *call) {
    *call = (struct recorded_call){.number = take_word(cursor), .call.function_name = span_of_text("__constructor")};
    call->file = take_opaque(cursor);
    call->line = take_word(cursor);
    take_info(cursor, &call->info);
    struct soroban_authorization_entry entry;
    for (uint32_t count = take_word(cursor); count && !cursor->failed; count--)
        if (take_value(cursor, &xdr_soroban_authorization_entry, &entry))
            LIST_PUSH(cursor->arena, &call->auths, entry);
    uint32_t kind = take_word(cursor);
    cursor->failed |= kind > CALL_OF_WASM_CONSTRUCTOR_AT;
    call->kind = MIN(kind, CALL_OF_WASM_CONSTRUCTOR);
    if (kind == CALL_OF_FUNCTION) {
        call->is_readable = take_invocation(cursor, &call->call, &(bool){false});
        return;
    }
    bool has_address = kind == CALL_OF_WASM_CONSTRUCTOR || take_address(cursor, &call->call.contract_address);
    if (call->kind == CALL_OF_WASM_CONSTRUCTOR)
        span_copy_to(take(cursor, sizeof call->code), &call->code);
    call->is_readable = take_arguments(cursor, &call->call.args) && has_address;
}

static struct recorded_step take_step(struct cursor *cursor) {
    struct recorded_step step = {.kind = take_word(cursor)};
    if (step.kind == NATIVE_ENTER) {
        step.type = take_opaque(cursor);
        step.function = take_opaque(cursor);
    } else if (step.kind == NATIVE_CALL) {
        take_invocation(cursor, &step.call, &step.tried);
    } else if (!take_value(cursor, &xdr_sc_val, &step.value)) {
        step.value.type = SCV_VOID;
    }
    cursor->failed |= step.kind > NATIVE_LEAVE;
    return step;
}

bool record_read_call(struct test_journal *journal, const struct record *record, struct arena *arena,
                      struct recorded_call *call) {
    struct cursor cursor = {record->body, arena, false};
    take_opening(&cursor, call);
    call->has_ended = take_word(&cursor);
    call->knows_outcome = take_value(&cursor, &xdr_sc_val, &call->outcome);
    if (!call->knows_outcome)
        call->outcome.type = SCV_VOID;
    struct sc_address address;
    for (uint32_t count = take_word(&cursor); count && !cursor.failed; count--)
        if (take_address(&cursor, &address))
            LIST_PUSH(arena, &call->refused, address);
    while (cursor.rest.len && !cursor.failed)
        LIST_PUSH(arena, &call->steps, take_step(&cursor));
    return finish(journal, &cursor);
}

/* A call's place in the test moves with any edit above it. Code is no input. */
struct span record_input(const struct record *record) {
    struct cursor cursor = {.rest = record->body};
    if (record->kind == RECORD_ENTRY) {
        struct cursor key = {.rest = take_opaque(&cursor)};
        return take_word(&key) == CONTRACT_CODE ? (struct span){0} : record->body;
    }
    take_word(&cursor);
    take_opaque(&cursor);
    take_word(&cursor);
    return record->kind == RECORD_CALL ? cursor.rest : (struct span){0};
}
