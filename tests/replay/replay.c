/* replay.c: our host with nothing around it, for comparison with the oracle (docs/exactness.md).
 *
 *     replay CASE      prints each host call as `oracle trace` does, and then the answer
 *     replay --serve   does that for each request on stdin
 *
 * A request is a line "TRACED ENVELOPE_BYTES STATE_BYTES", a binary envelope and a snapshot's text. Host calls are
 * printed if TRACED is 1. */
#include "answer.h"
#include "base/encoding.h"
#include "base/file.h"
#include "prepare/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct finder {
    struct ledger *ledger;
    struct error *error;
    bool failed;
};

static const struct ledger_entry *find_entry(void *context, const struct ledger_key *key, uint32_t *live_until) {
    struct finder *finder = context;
    struct ledger_item item = {0};
    if (!ledger_get(finder->ledger, key, &item, finder->error))
        finder->failed = true;
    *live_until = item.live_until;
    return item.entry;
}

static void note_host_call(void *out, const char *host_function, uint64_t cpu, uint64_t memory) {
    buf_printf(out, "%s %" PRIu64 " %" PRIu64 "\n", host_function, cpu, memory);
}

static bool replay(struct arena *arena, struct span envelope_xdr, struct span state, bool traced, struct error *error) {
    struct transaction_envelope envelope;
    struct finder finder = {ledger_new(arena), error, false};
    if (!xdr_read(&xdr_transaction_envelope, arena, envelope_xdr, &envelope, error) ||
        !snapshot_parse(finder.ledger, "state", state, &(struct snapshot_warnings){0}, error))
        return false;
    const struct transaction *tx =
        envelope.type == ENVELOPE_TYPE_TX ? &envelope.v1.tx : &envelope.fee_bump.tx.inner_tx.tx;
    const struct operation *operation = tx->operations.items;
    if (tx->operations.len != 1 || operation->body.type != INVOKE_HOST_FUNCTION || tx->ext.v != 1)
        return error_set(error, "the transaction is not one call of a host function, with its resources");

    /* The interpreter has a path for each way of tracing. The case picks one, so that a fault can be repeated. */
    enum trace_mode mode = (enum trace_mode)(finder.ledger->info.sequence_number % (TRACE_TIMELINE + 1));
    struct buf out = {0};
    struct host_input input = {
        .operation = &operation->body.invoke_host_function_op,
        .source = *muxed_account_id(operation->source_account ? operation->source_account : &tx->source_account),
        .data = &tx->ext.soroban_data,
        .cpu_limit = tx->ext.soroban_data.resources.instructions,
        .ledger = finder.ledger->info,
        .find = find_entry,
        .find_context = &finder,
        .settings = &finder.ledger->settings,
        .modules = module_cache_new(),
        .trace = mode == TRACE_OFF ? NULL : trace_new(mode),
        .on_return = traced ? note_host_call : NULL,
        .on_return_context = &out,
    };
    struct host_result *result = host_run(&input);
    answer_write(result, input.trace, &out);
    bool printed = !finder.failed && fwrite(out.data, 1, out.len, stdout) == out.len && fflush(stdout) == 0;
    host_result_free(result);
    trace_free(input.trace);
    module_cache_free(input.modules);
    buf_free(&out);
    return printed || (!finder.failed && error_set(error, "cannot write the answer"));
}

static bool replay_folder(struct arena *arena, const char *folder, struct error *error) {
    struct span text, envelope, state;
    if (!file_read(arena, arena_printf(arena, "%s/tx.b64", folder), SNAPSHOT_SIZE_LIMIT, &text, error) ||
        !file_read(arena, arena_printf(arena, "%s/state.json.gz", folder), SNAPSHOT_SIZE_LIMIT, &state, error))
        return false;
    if (!base64_read(arena, text, &envelope))
        return error_set(error, "tx.b64 is not base64");
    return replay(arena, envelope, state, true, error);
}

static bool serve(struct arena *arena, struct error *error) {
    char header[64];
    while (fgets(header, sizeof header, stdin)) {
        char *at = header;
        bool traced = strtoul(at, &at, 10);
        size_t envelope_len = strtoul(at, &at, 10);
        size_t len = envelope_len + strtoul(at, &at, 10);
        uint8_t *bytes = arena_alloc(arena, len);
        if (fread(bytes, 1, len, stdin) != len)
            return error_set(error, "a request ends early");
        struct span request = span_make(bytes, len);
        if (!replay(arena, span_slice(request, 0, envelope_len), span_slice(request, envelope_len, len), traced, error))
            return false;
        arena_free(arena);
    }
    return true;
}

int main(int argc, char **argv) {
    struct arena arena = {0};
    struct error error = {"usage: replay CASE | --serve"};
    bool ok =
        argc == 2 && (strcmp(argv[1], "--serve") ? replay_folder(&arena, argv[1], &error) : serve(&arena, &error));
    arena_free(&arena);
    if (!ok)
        (void)fprintf(stderr, "replay: %s\n", error.message);
    return ok ? 0 : 2;
}
