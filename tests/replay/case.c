/* case.c: see case.h. */
#include "case.h"

#include "base/encoding.h"
#include "base/file.h"
#include "ledger/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

/* The oracle writes every case, so a damaged entry is a fault of our reader. */
static const struct ledger_entry *find_entry(void *ledger, const struct ledger_key *key, uint32_t *live_until) {
    struct ledger_item item;
    struct error error;
    if (!ledger_get(ledger, key, &item, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        abort();
    }
    *live_until = item.live_until;
    return item.entry;
}

bool case_parse(struct test_case *test, struct arena *arena, struct span envelope, struct span state,
                struct error *error) {
    struct transaction_envelope *read = ARENA_NEW(arena, struct transaction_envelope);
    struct ledger *ledger = test->ledger = ledger_new(arena);
    if (!xdr_read(&xdr_transaction_envelope, arena, envelope, read, error) ||
        !snapshot_parse(ledger, "state", state, &(struct snapshot_warnings){0}, error))
        return false;
    const struct transaction *tx = read->type == ENVELOPE_TYPE_TX ? &read->v1.tx : &read->fee_bump.tx.inner_tx.tx;
    const struct operation *operation = tx->operations.items;
    if (tx->operations.len != 1 || operation->body.type != INVOKE_HOST_FUNCTION || tx->ext.v != 1)
        return error_set(error, "the transaction is not one call of a host function, with its resources");
    test->input = (struct host_input){
        .operation = &operation->body.invoke_host_function_op,
        .source = *muxed_account_id(operation->source_account ? operation->source_account : &tx->source_account),
        .data = &tx->ext.soroban_data,
        .cpu_limit = tx->ext.soroban_data.resources.instructions,
        .ledger = ledger->info,
        .find = find_entry,
        .find_context = ledger,
        .settings = &ledger->settings,
    };
    return true;
}

bool case_load(struct test_case *test, struct arena *arena, const char *folder, struct error *error) {
    struct span text, envelope, state;
    if (!file_read(arena, arena_printf(arena, "%s/tx.b64", folder), SNAPSHOT_SIZE_LIMIT, &text, error) ||
        !file_read(arena, arena_printf(arena, "%s/state.json.gz", folder), SNAPSHOT_SIZE_LIMIT, &state, error))
        return false;
    if (!base64_read(arena, text, &envelope))
        return error_set(error, "tx.b64 is not base64");
    return case_parse(test, arena, envelope, state, error);
}
