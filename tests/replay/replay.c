/* replay.c: our host with nothing around it, for comparison with the oracle (docs/exactness.md).
 *
 *     replay CASE      prints each host call as `oracle trace` does, and then the answer
 *     replay --serve   does that for each request on stdin
 *
 * A request is a line "TRACED CPU_LIMIT MEMORY_LIMIT ENVELOPE_BYTES STATE_BYTES", a binary envelope and a snapshot's
 * text. With no bytes, it is for the last case again. Host calls are printed if TRACED is 1. */
#include "answer.h"
#include "audit.h"
#include "case.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void note_host_call(void *out, const char *host_function, uint64_t cpu, uint64_t memory) {
    buf_printf(out, "%s %" PRIu64 " %" PRIu64 "\n", host_function, cpu, memory);
}

static const char *audit(const struct host_input *input, const struct host_result *result) {
    struct symbols *symbols = symbols_new();
    const char *fault = audit_rollback(result);
    if (!fault && input->journal)
        fault = audit_journal(result);
    if (!fault && input->trace)
        fault = audit_profile(input, result, symbols);
    if (!fault && input->trace)
        fault = audit_sums(input->trace);
    symbols_free(symbols);
    fault = fault ? fault : audit_guess(input, result);
    return fault ? fault : audit_discovery(input, result);
}

static bool replay(struct host_input input, bool traced, struct error *error) {
    /* The interpreter has a path for each way of tracing. The case picks one, so that a fault can be repeated. */
    enum trace_mode mode = (enum trace_mode)(input.ledger.sequence_number % (TRACE_TIMELINE + 1));
    struct buf out = {0};
    input.modules = module_cache_new();
    input.trace = mode == TRACE_OFF ? NULL : trace_new(mode);
    input.journal = input.trace != NULL;
    input.on_return = traced ? note_host_call : NULL;
    input.on_return_context = &out;
    struct host_result *result = host_run(&input);
    answer_write(result, audit(&input, result), &out);
    bool printed = fwrite(out.data, 1, out.len, stdout) == out.len && fflush(stdout) == 0;
    host_result_free(result);
    trace_free(input.trace);
    module_cache_free(input.modules);
    buf_free(&out);
    return printed || error_set(error, "cannot write the answer");
}

static bool replay_folder(struct arena *arena, const char *folder, struct error *error) {
    struct test_case test;
    return case_load(&test, arena, folder, error) && replay(test.input, true, error);
}

static bool read_case(struct test_case *test, struct arena *arena, size_t envelope_len, size_t state_len,
                      struct error *error) {
    arena_free(arena);
    uint8_t *bytes = arena_alloc(arena, envelope_len + state_len);
    if (fread(bytes, 1, envelope_len + state_len, stdin) != envelope_len + state_len)
        return error_set(error, "a request ends early");
    return case_parse(test, arena, span_make(bytes, envelope_len), span_make(bytes + envelope_len, state_len), error);
}

static bool serve(struct arena *arena, struct error *error) {
    enum { TRACED, CPU_LIMIT, MEMORY_LIMIT, ENVELOPE_BYTES, STATE_BYTES, FIELDS };
    struct test_case test = {0};
    char header[128];
    while (fgets(header, sizeof header, stdin)) {
        uint64_t field[FIELDS];
        char *at = header;
        for (size_t i = 0; i < FIELDS; i++)
            field[i] = strtoull(at, &at, 10);
        if ((field[ENVELOPE_BYTES] || !test.ledger) &&
            !read_case(&test, arena, field[ENVELOPE_BYTES], field[STATE_BYTES], error))
            return false;
        test.input.cpu_limit = field[CPU_LIMIT];
        test.ledger->settings.limits.memory_bytes = field[MEMORY_LIMIT];
        if (!replay(test.input, field[TRACED], error))
            return false;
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
