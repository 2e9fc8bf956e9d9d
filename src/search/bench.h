/* bench.h: runs the calls of a search, counts them against its bound, and draws its random numbers. */
#pragma once

#include "search/found.h"
#include "spec/spec.h"
#include "tx/precedent.h"

#include <signal.h>

/* A function of a contract. Its arguments together are one value: a vector of the type `inputs`. */
struct callee {
    struct hash contract;
    const struct spec *spec;
    const struct sc_spec_function_v0 *function;
    struct sc_spec_type_def inputs;
    const struct hash *source; /* of the transaction; null for the first account that must authorise */
};

struct bench {
    struct arena *arena;  /* for what lasts as long as the search */
    struct world *origin; /* before the searched call. Only its forks are changed. */
    struct callee callee;
    struct sc_val args;
    const char *label; /* for its nonces */
    enum metric metric;
    uint64_t ceiling;
    struct precedents precedents;

    uint64_t runs;
    uint64_t spent, bound; /* in runs */
    bool weighs_runs;      /* so that a dear one counts as several */
    const volatile sig_atomic_t *is_interrupted;
    const char *title, *stage; /* for the line of progress */
    uint64_t random;
};

struct callee callee_of(struct arena *arena, const struct hash *contract, const struct spec *spec,
                        const struct sc_spec_function_v0 *function);

static inline uint64_t bench_left(const struct bench *bench) {
    return *bench->is_interrupted ? 0 : bench->bound - MIN(bench->spent, bench->bound);
}

/* Lowers the bound so that `runs` are left, and returns the old one for the caller to put back. */
uint64_t bench_allow(struct bench *bench, uint64_t runs);

/* A number below `count`, which is at least 1. */
uint64_t bench_roll(struct bench *bench, uint64_t count);

/* A world in the arena, whose changes the other does not see. */
static inline struct world *fork_of(struct world *world, struct arena *arena) {
    return world_fork(arena, world, ledger_overlay(arena, world->ledger));
}

static inline struct world *bench_fork(const struct bench *bench, struct arena *arena) {
    return fork_of(bench->origin, arena);
}

/* Each discovers, signs and meters a call. False if it could not be run at all, or if no run is left. The caller frees
 * the run either way. A set-up call is made as a scenario's `call` is, and has no trace. */
bool bench_run(struct bench *bench, struct world *world, const struct callee *callee, const struct sc_val *args,
               struct run *run);
bool bench_set_up(struct bench *bench, struct world *world, const struct callee *callee, const struct sc_val *args,
                  struct run *run);

/* Runs a call that the search has made before, whatever is left, and gives it the fees that a case needs. */
const struct profile *bench_repeat(struct bench *bench, struct world *world, const struct sc_val *args,
                                   struct run *run);

/* Of a traced run. */
struct reading bench_read(struct world *world, struct run *run, struct arena *arena);
struct reading reading_of(const struct profile *profile, const struct host_result *result, struct arena *arena);

/* Whether a run failed in a way that only a network limit explains. */
bool result_hit_limit(const struct host_result *result, const struct network_settings *settings);

typedef LIST(struct sc_address) address_list;

/* Those whose authorisation the run's transaction has. */
address_list signers_of(struct run *run, struct arena *arena);
