/* envelope.c: reads and checks an envelope, and writes a case. */
#include "tx/envelope.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "ledger/snapshot.h"

#include <ctype.h>

/* An envelope starts with three bytes of zeros. */
static struct span hex_digits_of(struct span text) {
    text = span_slice(text, span_starts_with(text, "0x") || span_starts_with(text, "0X") ? 2 : 0, text.len);
    return span_starts_with(text, "000000") || span_starts_with(text, "00 00 00") ? text : (struct span){0};
}

static struct span unquoted(struct span text) {
    text = text_trim(text);
    return text.len > 2 && text.data[0] == '"' && text.data[text.len - 1] == '"' ? span_slice(text, 1, text.len - 1)
                                                                                 : text;
}

bool envelope_resembles(struct span text) {
    text = unquoted(text);
    return span_starts_with(text, "AAAAA") || span_starts_with(text, "{") || hex_digits_of(text).len;
}

static bool decode_hex(struct run *run, struct span text, struct error *error) {
    uint8_t *digits = arena_alloc(&run->arena, text.len);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!isspace(text.data[i]))
            digits[len++] = text.data[i];
    struct span bytes;
    return hex_decode(&run->arena, span_make(digits, len), &bytes)
               ? xdr_read(&xdr_transaction_envelope, &run->arena, bytes, &run->envelope, error)
               : error_set(error, "it starts as hex does, and is not pairs of hex digits");
}

static bool decode(struct run *run, struct span bytes, struct error *error) {
    const struct xdr_type *type = &xdr_transaction_envelope;
    if (bytes.len && bytes.data[0] == 0) /* the high byte of the envelope's type, which no text starts with */
        return xdr_read(type, &run->arena, bytes, &run->envelope, error);
    struct span text = unquoted(bytes);
    if (!text.len)
        return error_set(error, "it is empty");
    if (text.data[0] == '{') {
        const struct json *json = json_parse(&run->arena, text, error);
        return json && xdr_from_json(type, &run->arena, json, &run->envelope, NULL, error);
    }
    if (hex_digits_of(text).len)
        return decode_hex(run, hex_digits_of(text), error);
    return xdr_read_base64(type, &run->arena, text, &run->envelope, error);
}

bool envelope_parse(struct run *run, struct span bytes, struct error *error) {
    if (!decode(run, bytes, error))
        return error_prefix(error, "not the envelope of a Soroban transaction");
    const struct transaction *transaction = run_transaction(run);
    if (transaction->operations.len != 1)
        return error_set(error, "it has %zu operations, and a Soroban transaction has one",
                         transaction->operations.len);
    return transaction->ext.v || run_type(run) == INVOKE_HOST_FUNCTION ||
           error_set(error, "it extends or restores entries, and has no Soroban data to say which");
}

bool envelope_save_case(struct world *world, struct run *run, const char *folder, struct error *error) {
    struct arena *arena = &run->arena;
    const char *state_path = arena_printf(arena, "%s/state.json.gz", folder);
    const char *envelope_path = arena_printf(arena, "%s/tx.b64", folder);
    struct buf state = {0}, packed = {0}, envelope = {0};
    bool ok = file_is_free(state_path, error) && file_is_free(envelope_path, error) &&
              snapshot_write_case(world->ledger, run_footprint(run), &state, error) && file_make_folder(folder, error);
    gzip_put(&packed, buf_finish(&state, arena));
    xdr_write_base64(&xdr_transaction_envelope, &run->envelope, &envelope);
    buf_put_byte(&envelope, '\n');
    ok =
        ok && file_write(state_path, buf_span(&packed), error) && file_write(envelope_path, buf_span(&envelope), error);
    buf_free(&packed);
    buf_free(&envelope);
    return ok;
}
