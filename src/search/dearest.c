/* dearest.c: explores the searched function, remembers its worst input, and then shrinks that. */
#include "search/dearest.h"

#include "search/explore.h"

/* An input must be dearer by one part in MARGIN to be worth its difference from the start. */
enum { MARGIN = 100, PATIENCE = 6000, SITES_SHRUNK = 32 };

struct score {
    bool is_over; /* a network limit */
    uint64_t cost;
};

struct hunt {
    struct bench *bench;
    struct explorer explorer;
    struct arena arena; /* of the worst input */
    struct sc_val worst;
    struct score score;
};

/* Any function that looks a text up can be given one that is too long for a key, and that is no fault of its own. */
static struct score score_of(const struct hunt *hunt, const struct reading *reading) {
    if (reading->excesses.len == 1 && reading->excesses.items->resource == RESOURCE_KEY_BYTES)
        return (struct score){0};
    return (struct score){reading->excesses.len, reading->failure ? 0 : reading->total.of[hunt->bench->metric]};
}

static void remember(struct hunt *hunt, const struct sc_val *args) {
    struct arena old = hunt->arena;
    hunt->arena = (struct arena){0};
    hunt->worst = value_copy(args, &hunt->arena);
    arena_free(&old);
}

/* Nothing is dearer than a run that the budget stopped. After any other limit, a little more is tried. */
static bool judge(void *context, const struct sc_val *args, struct run *run, enum news news) {
    struct hunt *hunt = context;
    if (run->result->ok && news == NEWS_NONE)
        return true;
    struct reading reading = bench_read(hunt->explorer.world, run, &run->arena);
    struct score score = score_of(hunt, &reading);
    if (score.is_over && !hunt->score.is_over)
        bench_allow(hunt->bench, bench_left(hunt->bench) / 2);
    if (score.is_over != hunt->score.is_over ? score.is_over : score.cost > hunt->score.cost) {
        hunt->score = score;
        remember(hunt, args);
    }
    hunt->explorer.is_done = score.is_over && !run->result->ok;
    return !reading.excesses.len;
}

/* Shrinking */

/* Takes the input if it still passes a limit or, where none was passed, if it costs at least `least`. */
static bool take_if_dear(struct hunt *hunt, struct sc_val *args, uint64_t least) {
    struct run run = {0};
    value_tidy(args);
    bool is_taken = !xdr_equal(&xdr_sc_val, args, &hunt->worst) &&
                    bench_run(hunt->bench, hunt->explorer.world, &hunt->bench->callee, args, &run);
    if (is_taken) {
        struct reading reading = bench_read(hunt->explorer.world, &run, &run.arena);
        struct score score = score_of(hunt, &reading);
        is_taken = hunt->score.is_over ? score.is_over : !score.is_over && score.cost >= least;
        if (is_taken) {
            hunt->score.cost = score.cost;
            remember(hunt, args);
        }
    }
    run_free(&run);
    return is_taken;
}

static site_list sites_in(const struct hunt *hunt, struct sc_val *args, struct arena *arena) {
    return sites_of(hunt->bench->callee.spec, &hunt->bench->callee.inputs, args, arena);
}

/* A vector may lose its end or its front, and other lists of its length may have to follow it. */
enum cut { CUT_WITH_OTHERS, CUT_END, CUT_FRONT, CUT_COUNT };

static bool cut_site(struct mutator *mutator, struct sc_val *args, struct site site, wide size, enum cut cut) {
    wide old_size = site_size(site);
    if (cut != CUT_FRONT) {
        site_resize(mutator, site, size);
        return cut == CUT_END || match_lengths(mutator, args, site, old_size);
    }
    if (site.value->type == SCV_VEC)
        *site.value->vec = (struct sc_vec){site.value->vec->items + (old_size - size), (size_t)size};
    return site.value->type == SCV_VEC;
}

static bool take_size(struct hunt *hunt, size_t index, wide size, enum cut cut) {
    struct arena arena = {0};
    struct mutator mutator = explorer_mutator(&hunt->explorer, &arena);
    struct sc_val args = value_copy(&hunt->worst, &arena);
    site_list sites = sites_in(hunt, &args, &arena);
    bool is_taken = index < sites.len && size < site_size(sites.items[index]) &&
                    cut_site(&mutator, &args, sites.items[index], size, cut) &&
                    take_if_dear(hunt, &args, hunt->score.cost);
    arena_free(&arena);
    return is_taken;
}

static unsigned bits_of(wide number) {
    return number ? 1 + bits_of(number >> 1) : 0;
}

/* Bisects the number of digits first. Most sizes cannot be less at all, which two runs show. */
static wide shrink_size(struct hunt *hunt, size_t index, wide high, enum cut cut) {
    if (high <= 0 || take_size(hunt, index, 0, cut))
        return 0;
    if (high == 1 || (!take_size(hunt, index, high / 2, cut) && !take_size(hunt, index, high - 1, cut)))
        return high;
    struct arena arena = {0};
    site_list sites = sites_in(hunt, &hunt->worst, &arena);
    high = index < sites.len ? site_size(sites.items[index]) : 0;
    arena_free(&arena);
    for (wide low = 0; high - low > 1 && bench_left(hunt->bench);) {
        wide middle = high / 4 > low ? (wide)1 << (bits_of(low) + bits_of(high)) / 2 : low + (high - low) / 2;
        *(take_size(hunt, index, middle, cut) ? &high : &low) = middle;
    }
    return high;
}

static void put_back_arguments(struct hunt *hunt) {
    uint64_t least = hunt->score.cost - hunt->score.cost / MARGIN;
    for (size_t i = 0; i < hunt->worst.vec->len; i++) {
        struct arena arena = {0};
        struct sc_val args = value_copy(&hunt->worst, &arena);
        args.vec->items[i] = value_copy(&hunt->bench->args.vec->items[i], &arena);
        take_if_dear(hunt, &args, least);
        arena_free(&arena);
    }
}

static bool is_as_at_start(const struct hunt *hunt, const struct sc_val *value) {
    const struct sc_vec *args = hunt->worst.vec;
    for (size_t i = 0; i < args->len; i++)
        if (value == &args->items[i])
            return xdr_equal(&xdr_sc_val, value, &hunt->bench->args.vec->items[i]);
    return false;
}

static void shrink(struct hunt *hunt) {
    put_back_arguments(hunt);
    for (size_t i = 0; i < SITES_SHRUNK && bench_left(hunt->bench); i++) {
        struct arena arena = {0};
        site_list sites = sites_in(hunt, &hunt->worst, &arena);
        bool is_left = i >= sites.len || sites.items[i].type->type == SC_SPEC_TYPE_BYTES_N ||
                       is_as_at_start(hunt, sites.items[i].value);
        wide size = is_left ? 0 : site_size(sites.items[i]);
        arena_free(&arena);
        for (enum cut cut = 0; cut < CUT_COUNT; cut++)
            size = shrink_size(hunt, i, size, cut);
    }
}

/* The whole */

static const struct trace_call *outermost_call(const struct trace *trace) {
    for (size_t i = 0; i < trace->nodes.len; i++)
        if (trace->nodes.items[i]->kind == TRACE_CONTRACT)
            return trace->nodes.items[i]->call;
    return NULL;
}

static void offer_seeds(struct hunt *hunt, const struct examples *examples) {
    struct bench *bench = hunt->bench;
    struct sc_val args = value_copy(&bench->args, bench->arena);
    explorer_offer(&hunt->explorer, &args);
    struct sc_vec others = examples_of(examples, hunt->explorer.world, &bench->callee, bench->arena);
    for (size_t i = 0; i < others.len; i++)
        explorer_offer(&hunt->explorer, &others.items[i]);
}

struct dearest find_dearest(struct bench *bench, struct world *world, struct pool *pool,
                            const struct examples *examples, const struct run *start, const struct reading *reading) {
    struct hunt hunt = {bench, .explorer = {bench, world, &bench->callee, pool, bench->weighs_runs ? PATIENCE : 0,
                                            judge, .context = &hunt}};
    struct score first = hunt.score = score_of(&hunt, reading);
    const struct trace_call *call = outermost_call(start->trace);
    remember(&hunt, &bench->args);
    feedback_reach(&hunt.explorer.feedback, call, pool);

    bench->stage = "varying its arguments";
    uint64_t outer = bench_allow(bench, first.is_over ? 1 : bench_left(bench) - bench_left(bench) / 4);
    offer_seeds(&hunt, examples);
    explorer_run(&hunt.explorer);
    bench->bound = outer;

    bench->stage = "shrinking the worst input";
    bool is_dearer = !first.is_over && (hunt.score.is_over || hunt.score.cost > first.cost + first.cost / MARGIN);
    if (is_dearer)
        shrink(&hunt);
    struct dearest dearest = {is_dearer ? value_copy(&hunt.worst, bench->arena) : bench->args,
                              feedback_reach(&hunt.explorer.feedback, call, pool)};
    explorer_free(&hunt.explorer);
    arena_free(&hunt.arena);
    return dearest;
}
