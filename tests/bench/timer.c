/* timer.c: our side of `oracle bench`.
 *
 *     bench-timer CASE RUNS [MODE]   prints the least CPU time of a run, in microseconds
 *
 *     cold     only the envelope and the ledger are at hand. Each run decodes, validates and translates its modules,
 *              names what ran, and builds a full profile. This is the default.
 *     warm     the same, but with one store for all the runs, as a command has
 *     unseen   warm, but each run's signatures are new to the store
 *     totals   warm, with no trace and no profile
 *     search   as a search tries a call that needs the keys that the last ones did: it is metered with a trace
 *     stray    the same for a call with no precedent, which is first discovered and signed */
#include "base/file.h"
#include "ledger/snapshot.h"
#include "tx/describe.h"
#include "tx/envelope.h"
#include "tx/precedent.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum mode { COLD, WARM, UNSEEN, TOTALS, SEARCH, STRAY, MODE_COUNT };

static const char *const mode_names[MODE_COUNT] = {"cold", "warm", "unseen", "totals", "search", "stray"};

static bool run_once(enum mode mode, struct ledger *ledger, struct store *store, struct precedents *precedents,
                     struct run *given, struct error *error) {
    struct run run = {.envelope = given->envelope, .ceiling = given->ceiling};
    struct world world;
    world_init(&world, &run.arena, ledger, store);
    bool ok = mode >= SEARCH ? precedents_meter(precedents, &world, &run, &run_operation(given)->host_function,
                                                run_source(given), "bench", TRACE_COUNTS, error)
                             : run_meter(&world, &run, mode == TOTALS ? TRACE_OFF : TRACE_COUNTS, error);
    ok = ok && (run.result->ok || error_set(error, "the call failed: %s", run.result->cause));
    if (ok && mode < TOTALS)
        run_profile(&world, &run, (struct profile_view){0}, "bench", &run.arena);
    run_free(&run);
    return ok;
}

static bool time_case(struct run *run, const char *folder, long runs, enum mode mode, struct error *error) {
    struct arena *arena = &run->arena;
    struct ledger *ledger = ledger_new(arena);
    struct span envelope;
    if (!file_read(arena, arena_printf(arena, "%s/tx.b64", folder), ENVELOPE_SIZE_LIMIT, &envelope, error) ||
        !envelope_parse(run, envelope, error) ||
        !snapshot_load(ledger, arena_printf(arena, "%s/state.json.gz", folder), &(struct snapshot_warnings){0}, error))
        return false;
    run->ceiling = run_transaction(run)->ext.soroban_data.resources.instructions;

    struct store store;
    store_open(&store);
    struct precedents precedents = {0};
    clock_t least = 0;
    bool ok = true;
    for (long i = 0; ok && i < runs; i++) {
        clock_t start = clock();
        ok = run_once(mode, ledger, &store, &precedents, run, error);
        if (mode == UNSEEN)
            ed25519_forget(&store.signatures);
        if (mode == STRAY)
            precedents_free(&precedents);
        if (mode == COLD) {
            store_close(&store);
            store_open(&store);
        }
        clock_t taken = clock() - start;
        least = i ? MIN(least, taken) : taken;
    }
    precedents_free(&precedents);
    store_close(&store);
    printf("%ld\n", (long)least);
    return ok;
}

int main(int argc, char **argv) {
    heap_prepare();
    struct run run = {0};
    struct error error = {"usage: bench-timer CASE RUNS [cold|warm|unseen|totals|search|stray]"};
    enum mode mode = COLD;
    while (argc == 4 && mode < MODE_COUNT && strcmp(argv[3], mode_names[mode]) != 0)
        mode++;
    bool ok = argc >= 3 && mode < MODE_COUNT && time_case(&run, argv[1], strtol(argv[2], NULL, 10), mode, &error);
    run_free(&run);
    if (!ok)
        (void)fprintf(stderr, "bench-timer: %s\n", error.message);
    return ok ? 0 : 2;
}
