/* timer.c: our side of `oracle bench`.
 *
 *     bench-timer CASE RUNS   prints the least CPU time of a full profile, in microseconds
 *
 * Only the envelope and the ledger are at hand before the clock starts. Each run decodes, validates and translates its
 * modules anew, names what ran, and builds the profile's tables. */
#include "base/file.h"
#include "ledger/snapshot.h"
#include "tx/describe.h"
#include "tx/envelope.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static bool profile_once(struct ledger *ledger, struct run *run, struct error *error) {
    struct arena arena = {0};
    struct store store;
    store_open(&store);
    struct world world;
    world_init(&world, &arena, ledger, &store);
    bool ok = run_meter(&world, run, TRACE_COUNTS, error);
    if (ok) {
        const struct profile *profile = run_profile(&world, run, (struct profile_view){0}, "bench", &arena);
        ok = profile->answer.ok || error_set(error, "the call failed: %s", profile->cause);
    }
    store_close(&store);
    arena_free(&arena);
    return ok;
}

static bool time_case(struct run *run, const char *folder, long runs, struct error *error) {
    struct arena *arena = &run->arena;
    struct ledger *ledger = ledger_new(arena);
    struct span envelope;
    if (!file_read(arena, arena_printf(arena, "%s/tx.b64", folder), ENVELOPE_SIZE_LIMIT, &envelope, error) ||
        !envelope_parse(run, envelope, error) ||
        !snapshot_load(ledger, arena_printf(arena, "%s/state.json.gz", folder), &(struct snapshot_warnings){0}, error))
        return false;
    run->ceiling = run_transaction(run)->ext.soroban_data.resources.instructions;

    clock_t least = 0;
    for (long i = 0; i < runs; i++) {
        clock_t start = clock();
        if (!profile_once(ledger, run, error))
            return false;
        clock_t taken = clock() - start;
        least = i ? MIN(least, taken) : taken;
    }
    printf("%ld\n", (long)least);
    return true;
}

int main(int argc, char **argv) {
    heap_prepare();
    struct run run = {0};
    struct error error = {"usage: bench-timer CASE RUNS"};
    bool ok = argc == 3 && time_case(&run, argv[1], strtol(argv[2], NULL, 10), &error);
    run_free(&run);
    if (!ok)
        (void)fprintf(stderr, "bench-timer: %s\n", error.message);
    return ok ? 0 : 2;
}
