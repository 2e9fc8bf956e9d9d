/* recipe.c: makes a recipe's turns. */
#include "search/recipe.h"

#include "profile/fee.h"
#include "world/names.h"

enum { LEAST_LEAP = 1000 };

static struct sc_address actor_of(const struct recipe *recipe, struct world *world, uint32_t turn,
                                  struct arena *arena) {
    if (recipe->actor == ACTOR_SAME)
        return recipe->same;
    return new_account(world,
                       recipe->actor == ACTOR_ONE_NEW ? recipe->stem : arena_printf(arena, "%s%u", recipe->stem, turn));
}

static wide step_on(wide number, bool leaps, uint32_t turn) {
    __uint128_t from = (__uint128_t)MAX(number, 0);
    return (wide)(from + (leaps ? from + LEAST_LEAP : 1) * (turn + 1));
}

struct sc_val move_args(const struct recipe *recipe, const struct move *move, struct world *world, uint32_t turn,
                        struct arena *arena) {
    struct sc_val args = value_copy(&move->args, arena);
    site_list sites = sites_of(move->callee->spec, &move->callee->inputs, &args, arena);
    for (size_t i = 0, addresses = 0; i < MIN(sites.len, ROLE_SITES); i++) {
        struct site site = sites.items[i];
        if (move->roles[i] == ROLE_ACTOR)
            site.value->address = actor_of(recipe, world, turn, arena);
        else if (move->roles[i] == ROLE_FRESH && site.kind == SITE_ADDRESS)
            site.value->address =
                new_account(world, arena_printf(arena, "%s_%c%u", recipe->stem, 'a' + (int)(addresses++ % 26), turn));
        else if (move->roles[i] == ROLE_FRESH)
            site_count(site, turn, arena);
        else if (move->roles[i] != ROLE_KEEP)
            number_set(site.value, step_on(number_get(site.value), move->roles[i] == ROLE_LEAP, turn));
    }
    value_tidy(&args);
    return args;
}

static bool make_move(struct bench *bench, const struct recipe *recipe, const struct move *move, struct world *world,
                      uint32_t turn, bool is_traced, struct run *run) {
    run_free(run);
    *run = (struct run){0};
    struct sc_val args = move_args(recipe, move, world, turn, &run->arena);
    if (!bench_set_up(bench, world, move->callee, &args, run))
        return false;
    if (is_traced)
        return run_meter(world, run, TRACE_COUNTS, &(struct error){0}) && run->result->ok;
    world_commit(world, run->result);
    return run->result->ok;
}

bool recipe_turn(struct bench *bench, const struct recipe *recipe, struct world *world, uint32_t turn, bool is_traced,
                 struct run *run) {
    for (size_t i = 0; i < recipe->opening_count && (!turn || recipe->actor == ACTOR_EACH_NEW); i++)
        if (!make_move(bench, recipe, &recipe->openings[i], world, turn, false, run))
            return false;
    if (!world_advance(world, recipe->wait / SECONDS_PER_LEDGER, recipe->wait, &(struct error){0}))
        return false;
    return !recipe->call.callee || make_move(bench, recipe, &recipe->call, world, turn, is_traced, run);
}

const struct sc_address *recipe_insider(const struct recipe *recipe, struct world *world, struct run *run) {
    address_list signers = signers_of(run, &run->arena);
    for (size_t i = 0; i < signers.len; i++) {
        const char *name = names_find(world, &signers.items[i]);
        if (!name || !span_starts_with(span_of_text(name), recipe->stem))
            return &signers.items[i];
    }
    return NULL;
}
