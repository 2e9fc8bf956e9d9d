/* solve.c: turns one dial of an input a little, sees which comparisons' operands moved, and takes each such move to be
 * linear. That gives the setting at which the two operands meet, however the contract has shifted or scaled them. */
#include "search/explore.h"

enum { SITES_SOLVED = 24, BYTES_SOLVED = 16, SETTINGS_TRIED = 10, LONG_STEP = 1000003 };

/* A site's size, or one byte of a text. */
struct dial {
    size_t site;
    int byte; /* or -1 */
};

struct solver {
    struct explorer *explorer;
    const struct sc_val *args;
    struct arena arena;
    comparison_list base;
    struct intern base_sites; /* numbered alike, but for a site that the run has twice */
    LIST(size_t) base_rows;
};

static site_list sites_in(const struct solver *solver, struct sc_val *args, struct arena *arena) {
    const struct callee *callee = solver->explorer->callee;
    return sites_of(callee->spec, &callee->inputs, args, arena);
}

static comparison_list try_setting(struct solver *solver, struct dial dial, wide setting, bool is_needed,
                                   struct arena *arena) {
    struct mutator mutator = explorer_mutator(solver->explorer, arena);
    struct sc_val args = value_copy(solver->args, arena);
    struct site site = sites_in(solver, &args, arena).items[dial.site];
    if (dial.byte < 0) {
        site_resize(&mutator, site, setting);
    } else {
        struct span text = arena_span(arena, site.value->bytes);
        ((uint8_t *)text.data)[dial.byte] = (uint8_t)MIN(MAX(setting, 0), UINT8_MAX);
        text_fill(site, text, text.len, arena);
    }
    return explorer_watch(solver->explorer, &args, is_needed, arena);
}

/* The operands may be of 32 or 64 bits, with or without a sign, and the trace does not say which. */
enum { READINGS = 3 };

static wide gap_of(const struct comparison *comparison, int reading) {
    uint64_t gap = comparison->a - comparison->b;
    bool is_narrow = (comparison->a | comparison->b) <= UINT32_MAX;
    return reading == 0 ? (wide)comparison->a - comparison->b : reading == 1 && is_narrow ? (int32_t)gap : (int64_t)gap;
}

static wide sum(wide a, wide b) {
    return (wide)((__uint128_t)a + (__uint128_t)b);
}

/* The later comparisons come first, as the run has got past the earlier ones. */
static void turn(struct solver *solver, struct dial dial, wide now, wide step, struct intern *settings) {
    struct arena arena = {0};
    comparison_list moved = try_setting(solver, dial, sum(now, step), true, &arena);
    size_t most = settings->keys.len + SETTINGS_TRIED;
    for (size_t i = moved.len; i-- && settings->keys.len < most;) {
        uint32_t known = intern_find(&solver->base_sites, SPAN_OF(moved.items[i].site));
        for (int reading = 0; known != INTERN_ABSENT && reading < READINGS; reading++) {
            wide gap = gap_of(&solver->base.items[solver->base_rows.items[known]], reading), distance;
            wide closed = gap - gap_of(&moved.items[i], reading);
            if (!closed || __builtin_mul_overflow(gap, step, &distance) || distance == (wide)((__uint128_t)1 << 127))
                continue;
            wide setting = sum(now, distance / closed);
            size_t count = settings->keys.len;
            if (intern_add(settings, &solver->arena, SPAN_OF(setting)) < count)
                continue;
            for (int near = 0; near < 3; near++) {
                struct arena scratch = {0};
                try_setting(solver, dial, sum(setting, near == 2 ? -1 : near), false, &scratch);
                arena_free(&scratch);
            }
        }
    }
    arena_free(&arena);
}

/* A long step shows through a division, and one of 64 bits reaches a wide number's upper word. */
static void solve_site(struct solver *solver, size_t index, struct site site) {
    struct dial dial = {index, -1};
    struct intern settings = {0};
    if (site.kind == SITE_ADDRESS || site.kind == SITE_CHOICE)
        return;
    if (site.type->type != SC_SPEC_TYPE_BYTES_N)
        turn(solver, dial, site_size(site), 1, &settings);
    if (site.kind == SITE_NUMBER)
        turn(solver, dial, site_size(site), LONG_STEP, &settings);
    if (site.kind == SITE_NUMBER && site.value->type >= SCV_U128)
        turn(solver, dial, site_size(site), (wide)1 << 64, &settings);
    for (dial.byte = 0; site.kind == SITE_TEXT && dial.byte < MIN(site_size(site), BYTES_SOLVED); dial.byte++)
        turn(solver, dial, site.value->bytes.data[dial.byte], 1, &(struct intern){0});
}

void solve_comparisons(struct explorer *explorer, const struct sc_val *args) {
    struct solver solver = {.explorer = explorer};
    struct sc_val tidy = value_copy(args, &solver.arena);
    solver.args = &tidy;
    solver.base = explorer_watch(explorer, &tidy, true, &solver.arena);
    for (size_t i = 0; i < solver.base.len; i++)
        if (intern_add(&solver.base_sites, &solver.arena, SPAN_OF(solver.base.items[i].site)) == solver.base_rows.len)
            LIST_PUSH(&solver.arena, &solver.base_rows, i);
    site_list sites = sites_in(&solver, &tidy, &solver.arena);
    /* A loop leaves only its last comparison, so of many sites the first and the last are taken. */
    for (size_t i = 0; i < sites.len && bench_left(explorer->bench) && !explorer->is_done; i++)
        if (i < SITES_SOLVED * 3 / 4 || i + SITES_SOLVED / 4 >= sites.len)
            solve_site(&solver, i, sites.items[i]);
    arena_free(&solver.arena);
}
