/* explore.c: the inputs that are kept, and the loop that draws on them. */
#include "search/explore.h"

#include "crypto/hash.h"

/* After this many changes in a row that give nothing untried, the function is taken to have no other inputs. */
enum { REPEAT_LIMIT = 500, KEPT_BYTES_LIMIT = 32 << 20, TRIED_LIMIT = 1 << 19, DIGEST_SIZE = 8 };

struct kept_input {
    struct buf xdr; /* empty once it is dropped */
    uint64_t cpu;
    bool is_first;    /* to take its path, so it is kept though others pass its counts */
    bool is_unsolved; /* its comparisons are still to be looked at */
    bool ok;
};

static bool is_untried(struct explorer *explorer, struct span xdr) {
    struct hash digest;
    hash_sha256(xdr, digest.bytes);
    size_t count = explorer->tried.keys.len;
    struct span key = span_make(digest.bytes, DIGEST_SIZE);
    return count < TRIED_LIMIT ? intern_add(&explorer->tried, &explorer->arena, key) == count
                               : intern_find(&explorer->tried, key) == INTERN_ABSENT;
}

static void drop_outdone(struct explorer *explorer) {
    for (size_t i = 0; i < explorer->inputs.len; i++) {
        struct kept_input *input = &explorer->inputs.items[i];
        if (input->xdr.len && !input->is_first && !explorer->feedback.holds.items[i]) {
            explorer->kept_bytes -= input->xdr.len;
            buf_free(&input->xdr);
        }
    }
}

static void take_run(struct explorer *explorer, const struct sc_val *args, struct span xdr, struct run *run,
                     comparison_list comparisons) {
    enum news news = feedback_take(&explorer->feedback, run, comparisons, run->result->ok);
    bool hit_limit = result_hit_limit(run->result, &explorer->world->ledger->settings);
    /* A profile is never made of watched code. The run has been made once, so it cannot fail to run. */
    if (comparisons.len && (hit_limit || (news != NEWS_NONE && run->result->ok)))
        run_meter(explorer->world, run, TRACE_COUNTS, &(struct error){0});
    const struct host_result *result = run->result;
    bool is_wanted =
        (!result->ok && !hit_limit) || (explorer->on_run(explorer->context, args, run, news) && !hit_limit);
    if (news == NEWS_NONE)
        return;
    if (news == NEWS_PATH)
        pool_add_entries(explorer->pool, result);
    struct kept_input input = {.cpu = result->cpu, .is_first = news == NEWS_PATH, .ok = result->ok};
    if (is_wanted && explorer->kept_bytes < KEPT_BYTES_LIMIT) {
        buf_put(&input.xdr, xdr);
        input.is_unsolved = input.is_first;
        explorer->kept_bytes += xdr.len;
    }
    LIST_PUSH(&explorer->arena, &explorer->inputs, input);
    explorer->last_news = explorer->bench->runs;
    drop_outdone(explorer);
}

/* An input that no transaction has room for says nothing about the contract. */
static comparison_list attempt(struct explorer *explorer, struct sc_val *args, struct module_cache *modules,
                               bool is_needed, struct arena *arena) {
    struct store *store = explorer->world->store;
    struct module_cache *usual = store->modules;
    size_t room = explorer->world->ledger->settings.limits.transaction_bytes;
    comparison_list comparisons = {0};
    struct run run = {0};
    value_tidy(args);
    struct span xdr = xdr_encode(&xdr_sc_val, &run.arena, args);
    store->modules = modules;
    bool was_run = !explorer->is_done && xdr.len < room && (is_untried(explorer, xdr) || is_needed) &&
                   bench_run(explorer->bench, explorer->world, explorer->callee, args, &run);
    store->modules = usual;
    if (was_run && modules != usual) {
        comparisons = comparisons_of(run.trace, arena);
        /* The network makes one more, and solving that takes a cost that rises with a dial straight to its limit. */
        LIST_PUSH(arena, &comparisons, (struct comparison){0, run.result->cpu, run.ceiling});
    }
    if (was_run && run_size(&run) <= room)
        take_run(explorer, args, xdr, &run, comparisons);
    run_free(&run);
    return comparisons;
}

void explorer_offer(struct explorer *explorer, struct sc_val *args) {
    attempt(explorer, args, explorer->world->store->modules, false, NULL);
}

comparison_list explorer_watch(struct explorer *explorer, struct sc_val *args, bool is_needed, struct arena *arena) {
    return attempt(explorer, args, explorer->pool->watched, is_needed, arena);
}

/* The input has bytes of its own, as the kept ones may be dropped while it is in use. */
static bool read_input(const struct kept_input *input, struct arena *arena, struct sc_val *args) {
    return input && xdr_decode(&xdr_sc_val, arena, arena_span(arena, buf_span(&input->xdr)), args) == XDR_OK;
}

/* The newest has got furthest. */
static struct kept_input *next_unsolved(struct explorer *explorer) {
    for (size_t i = explorer->inputs.len; i--;)
        if (explorer->inputs.items[i].is_unsolved)
            return &explorer->inputs.items[i];
    return NULL;
}

/* One draw in four is of the dearest input, two are among those that hold a record, and one is among all. */
static struct kept_input *draw_input(struct explorer *explorer) {
    uint64_t way = bench_roll(explorer->bench, 4), seen = 0;
    struct kept_input *drawn = NULL, *any = NULL;
    for (size_t i = 0; i < explorer->inputs.len; i++) {
        struct kept_input *input = &explorer->inputs.items[i];
        if (!input->xdr.len)
            continue;
        if (!any || !bench_roll(explorer->bench, i + 1))
            any = input;
        if (way == 0 ? input->ok && (!drawn || input->cpu > drawn->cpu)
                     : (way == 3 || explorer->feedback.holds.items[i]) && !bench_roll(explorer->bench, ++seen))
            drawn = input;
    }
    return drawn ? drawn : any;
}

static void try_a_change(struct explorer *explorer, struct arena *arena) {
    struct bench *bench = explorer->bench;
    struct mutator mutator = explorer_mutator(explorer, arena);
    struct sc_val args, other;
    if (!read_input(draw_input(explorer), arena, &args))
        args = value_make(&mutator, &explorer->callee->inputs);
    size_t index = bench_roll(bench, args.vec->len);
    if (args.vec->len > 1 && !bench_roll(bench, 8) && read_input(draw_input(explorer), arena, &other))
        args.vec->items[index] = other.vec->items[index];
    else
        do
            mutate(&mutator, &args);
        while (!bench_roll(bench, 3));
    explorer_offer(explorer, &args);
}

/* Solving gets at most half of the runs, so that code with many comparisons does not starve the random changes. */
void explorer_run(struct explorer *explorer) {
    struct bench *bench = explorer->bench;
    uint64_t began = bench->spent, solving = 0;
    for (unsigned repeats = 0; explorer->callee->function->inputs.len && bench_left(bench) && !explorer->is_done &&
                               repeats < REPEAT_LIMIT &&
                               (!explorer->patience || bench->runs - explorer->last_news < explorer->patience);) {
        struct arena arena = {0};
        struct sc_val args;
        uint64_t before = bench->spent;
        struct kept_input *unsolved = 2 * solving <= bench->spent - began ? next_unsolved(explorer) : NULL;
        if (unsolved)
            unsolved->is_unsolved = false;
        if (read_input(unsolved, &arena, &args)) {
            uint64_t outer = bench_allow(bench, bench_left(bench) / 2);
            solve_comparisons(explorer, &args);
            bench->bound = outer;
            solving += bench->spent - before;
        } else {
            try_a_change(explorer, &arena);
        }
        repeats = bench->spent == before ? repeats + 1 : 0;
        arena_free(&arena);
    }
}

void explorer_free(struct explorer *explorer) {
    for (size_t i = 0; i < explorer->inputs.len; i++)
        buf_free(&explorer->inputs.items[i].xdr);
    feedback_free(&explorer->feedback);
    arena_free(&explorer->arena);
}
