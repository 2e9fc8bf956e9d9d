/* envelope.c: reads and checks an envelope, and writes a case. */
#include "tx/envelope.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "ledger/snapshot.h"
#include "spec/describe.h"

static bool decode(struct run *run, struct span bytes, struct error *error) {
    const struct xdr_type *type = &xdr_transaction_envelope;
    if (bytes.len && bytes.data[0] == 0) /* the high byte of the envelope's type, which no text starts with */
        return xdr_read(type, &run->arena, bytes, &run->envelope, error);
    struct span text = text_trim(bytes);
    if (!text.len)
        return error_set(error, "it is empty");
    if (text.data[0] == '{') {
        const struct json *json = json_parse(&run->arena, text, error);
        return json && xdr_from_json(type, &run->arena, json, &run->envelope, NULL, error);
    }
    if (text.len > 2 && text.data[0] == '"' && text.data[text.len - 1] == '"')
        text = span_slice(text, 1, text.len - 1);
    return xdr_read_base64(type, &run->arena, text, &run->envelope, error);
}

/* The network refuses these before the host runs. */
static bool check_footprint(struct run *run, struct error *error) {
    struct ledger_keys keys = run_footprint(run);
    struct intern seen = {0};
    for (size_t i = 0; i < keys.len; i++) {
        enum ledger_entry_type type = keys.items[i].type;
        if (type != ACCOUNT && type != TRUSTLINE && type != CONTRACT_DATA && type != CONTRACT_CODE)
            return error_set(error, "its footprint has a key that no contract may touch: %s",
                             describe_key(&run->arena, &keys.items[i]));
        if (intern_add(&seen, &run->arena, xdr_encode(&xdr_ledger_key, &run->arena, &keys.items[i])) != i)
            return error_set(error, "its footprint has a key twice: %s", describe_key(&run->arena, &keys.items[i]));
    }
    const struct soroban_transaction_data *data = &run_transaction(run)->ext.soroban_data;
    for (size_t i = 0; data->ext.v && i < data->ext.resource_ext.archived_soroban_entries.len; i++)
        if (data->ext.resource_ext.archived_soroban_entries.items[i] >= data->resources.footprint.read_write.len)
            return error_set(error, "it asks to restore a read-write key that its footprint does not have");
    return true;
}

bool envelope_parse(struct run *run, struct span bytes, struct error *error) {
    if (!decode(run, bytes, error))
        return error_prefix(error, "not the envelope of a Soroban transaction");
    const struct transaction *transaction = run_transaction(run);
    if (transaction->operations.len != 1)
        return error_set(error, "it has %zu operations, and a Soroban transaction has one",
                         transaction->operations.len);
    if (transaction->operations.items[0].body.type != INVOKE_HOST_FUNCTION)
        return error_set(error, "it only extends or restores entries, so it runs no code to profile");
    return !transaction->ext.v || check_footprint(run, error);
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
