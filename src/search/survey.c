/* survey.c: finds calls of each function that write what the searched call reads, and tries a few turns of each way to
 * repeat them. */
#include "search/survey.h"

#include "base/text.h"
#include "profile/fee.h"
#include "search/explore.h"
#include "search/openings.h"
#include "world/interface.h"
#include "world/names.h"

enum {
    STRIDE = 2, /* turns between two looks at the searched call */
    LOOKS = 3,
    AIMS_TRIED = 6,
    SITES_VARIED = 8,
    FOUND_CALLS = 6,
    PATIENCE = 150,
    OWN_WEIGHT = 8,
    MISS_LIMIT = 8,
};

struct surveyor {
    struct bench *bench;
    struct pool *pool;
    const struct examples *examples;
    struct world *world; /* for specs, and for the accounts of made-up arguments */
    struct intern read;  /* the keys of the contracts' data that the searched call uses */
    struct tokens tokens;
    move_list openers;
    const char *stem;
    LIST(struct callee) callees;
};

/* One function that is being looked at. */
struct inquiry {
    struct surveyor *surveyor;
    const struct callee *callee;
    struct suspect suspect;
    bool has_recipe[ACTOR_COUNT];
    size_t open_count; /* of its recipes that anyone can follow */
    unsigned misses;   /* searches for openings that found none */
    bool has_succeeded, has_written;
    struct sc_val found[FOUND_CALLS];
    size_t found_count;
};

static site_list sites_in(const struct callee *callee, struct sc_val *args, struct arena *arena) {
    site_list sites = sites_of(callee->spec, &callee->inputs, args, arena);
    sites.len = MIN(sites.len, ROLE_SITES);
    return sites;
}

static bool changes_what_is_read(struct inquiry *inquiry, const struct host_result *result) {
    inquiry->has_succeeded |= result->ok;
    for (const struct host_entry *at = result->entries.items; result->ok && at < LIST_END(result->entries); at++) {
        inquiry->has_written |= at->writable && !ledger_key_is_nonce(at->key);
        if (at->writable && intern_find(&inquiry->surveyor->read, at->key_xdr) != INTERN_ABSENT &&
            (!at->before.entry || !at->after.entry ||
             !xdr_equal(&xdr_ledger_entry_data, &at->before.entry->data, &at->after.entry->data)))
            return true;
    }
    return false;
}

/* Recipes */

enum outlook { OUTLOOK_FLAT, OUTLOOK_GROWS, OUTLOOK_BREAKS };

static enum outlook look(struct bench *bench, struct world *world, uint64_t *cpu) {
    struct run run = {0};
    enum outlook outlook = OUTLOOK_FLAT;
    if (bench_run(bench, world, &bench->callee, &bench->args, &run)) {
        if (result_hit_limit(run.result, &world->ledger->settings))
            outlook = OUTLOOK_BREAKS;
        else if (run.result->ok && run.result->cpu > *cpu)
            outlook = OUTLOOK_GROWS;
        *cpu = run.result->cpu;
    }
    run_free(&run);
    return outlook;
}

/* The first turns may make entries, which is dearer once. So it must get dearer again, and again. */
static bool makes_dearer(struct inquiry *inquiry, const struct recipe *recipe, bool *anyone) {
    struct bench *bench = inquiry->surveyor->bench;
    struct arena arena = {0};
    struct world *world = bench_fork(bench, &arena);
    struct run run = {0};
    enum outlook outlook = OUTLOOK_GROWS;
    uint64_t cpu = 0;
    for (uint32_t turn = 0; turn < STRIDE * LOOKS && outlook == OUTLOOK_GROWS; turn++) {
        if (!recipe_turn(bench, recipe, world, turn, false, &run) ||
            (recipe->call.callee && turn < STRIDE && !changes_what_is_read(inquiry, run.result)))
            outlook = OUTLOOK_FLAT;
        else if (turn % STRIDE == STRIDE - 1)
            outlook = look(bench, world, &cpu);
    }
    *anyone = outlook != OUTLOOK_FLAT && run.result && !recipe_insider(recipe, world, &run);
    run_free(&run);
    arena_free(&arena);
    return outlook != OUTLOOK_FLAT;
}

/* The growth may come of the openings, or of the wait, alone. */
static bool adopt(struct inquiry *inquiry, const struct recipe *recipe) {
    struct suspect *suspect = &inquiry->suspect;
    struct recipe openings = *recipe;
    openings.call.callee = NULL;
    bool anyone, ignored;
    if (!makes_dearer(inquiry, recipe, &anyone) ||
        ((recipe->wait || (recipe->actor == ACTOR_EACH_NEW && recipe->opening_count)) &&
         makes_dearer(inquiry, &openings, &ignored)))
        return false;
    size_t place = anyone ? inquiry->open_count++ : suspect->recipe_count;
    memmove(&suspect->recipes[place + 1], &suspect->recipes[place], (suspect->recipe_count++ - place) * sizeof *recipe);
    suspect->recipes[place] = *recipe;
    return inquiry->has_recipe[recipe->actor] = true;
}

static bool can_vary(const struct move *move, site_list sites, size_t index) {
    enum site_kind kind = sites.items[index].kind;
    return move->roles[index] != ROLE_ACTOR && (kind == SITE_NUMBER || kind == SITE_TEXT || kind == SITE_ADDRESS);
}

static bool adopt_with_openings(struct inquiry *inquiry, struct recipe *recipe, bool *has_openings, bool may_seek) {
    struct surveyor *surveyor = inquiry->surveyor;
    struct recipe opened = *recipe;
    if (may_seek && !*has_openings && (recipe->actor == ACTOR_SAME || inquiry->misses < MISS_LIMIT)) {
        move_list others = recipe->actor == ACTOR_SAME ? (move_list){0} : surveyor->openers;
        *has_openings = openings_find(surveyor->bench, &surveyor->tokens, others, &opened);
        inquiry->misses += !*has_openings && recipe->actor != ACTOR_SAME;
        *recipe = *has_openings ? opened : *recipe;
    }
    return adopt(inquiry, recipe);
}

/* If the longest wait does nothing, no shorter one is tried. */
static void try_waits(struct inquiry *inquiry, struct recipe recipe) {
    static const uint32_t waits[] = {SECONDS_PER_LEDGER, 60, 3600, 86400};
    bool anyone;
    recipe.wait = waits[COUNT_OF(waits) - 1];
    bool may_grow = makes_dearer(inquiry, &recipe, &anyone);
    for (size_t i = 0; may_grow && i < COUNT_OF(waits); i++) {
        recipe.wait = waits[i];
        may_grow = !adopt(inquiry, &recipe);
    }
}

/* Nothing changes from turn to turn, or one site does, or all but the addresses, or all, or only the time. */
static void try_variations(struct inquiry *inquiry, struct recipe recipe, site_list sites, bool has_actor) {
    const struct move plain = recipe.call;
    bool has_openings = !has_actor;
    size_t varied = 0;
    if (adopt_with_openings(inquiry, &recipe, &has_openings, true))
        return;
    for (size_t i = 0; i < sites.len && varied < SITES_VARIED; i++) {
        if (!can_vary(&plain, sites, i))
            continue;
        recipe.call = plain;
        recipe.call.roles[i] = ROLE_FRESH;
        if (adopt_with_openings(inquiry, &recipe, &has_openings, varied++ < 2))
            return;
        for (enum role role = ROLE_NEXT; role <= ROLE_LEAP && sites.items[i].kind == SITE_NUMBER; role++) {
            recipe.call.roles[i] = role;
            if (adopt_with_openings(inquiry, &recipe, &has_openings, varied == 1))
                return;
        }
    }
    for (int with_addresses = 0; with_addresses < 2 && varied > 1; with_addresses++) {
        for (size_t i = 0; i < sites.len; i++)
            if (can_vary(&plain, sites, i))
                recipe.call.roles[i] = with_addresses || sites.items[i].kind != SITE_ADDRESS ? ROLE_FRESH : ROLE_KEEP;
        if (adopt_with_openings(inquiry, &recipe, &has_openings, !with_addresses))
            return;
    }
    recipe.call = plain;
    try_waits(inquiry, recipe);
}

/* The actor is the first signer that the arguments name. A call that fails has most often asked for its signers. */
static bool cast_actor(struct inquiry *inquiry, struct recipe *recipe, site_list sites) {
    struct bench *bench = inquiry->surveyor->bench;
    struct arena arena = {0};
    struct run run = {0};
    struct world *world = fork_of(inquiry->surveyor->world, &arena);
    bool has_actor = false;
    if (bench_set_up(bench, world, inquiry->callee, &recipe->call.args, &run)) {
        changes_what_is_read(inquiry, run.result);
        address_list signers = signers_of(&run, &arena);
        for (size_t i = 0; i < signers.len && !has_actor; i++) {
            for (size_t j = 0; j < sites.len; j++) {
                if (sites.items[j].kind != SITE_ADDRESS ||
                    !xdr_equal(&xdr_sc_address, &sites.items[j].value->address, &signers.items[i]))
                    continue;
                recipe->same = signers.items[i];
                recipe->call.roles[j] = ROLE_ACTOR;
                has_actor = true;
            }
        }
    }
    run_free(&run);
    arena_free(&arena);
    return has_actor;
}

static struct recipe recipe_of(const struct inquiry *inquiry, const struct sc_val *args, site_list *sites) {
    struct arena *arena = inquiry->surveyor->bench->arena;
    struct recipe recipe = {.stem = inquiry->surveyor->stem,
                            .call = {inquiry->callee, .args = value_copy(args, arena)}};
    *sites = sites_in(inquiry->callee, &recipe.call.args, arena);
    return recipe;
}

/* The account that it was seen with is the cheapest to try. */
static void try_actors(struct inquiry *inquiry, struct recipe recipe, site_list sites, bool has_actor) {
    static const enum actor order[] = {ACTOR_SAME, ACTOR_EACH_NEW, ACTOR_ONE_NEW};
    for (size_t i = 0; i < (has_actor ? COUNT_OF(order) : 1); i++) {
        recipe.actor = order[i];
        if (!inquiry->has_recipe[recipe.actor])
            try_variations(inquiry, recipe, sites, has_actor);
    }
}

/* The call as it is, and then with each of the searched call's own values in it: to fill the inbox that that one reads,
 * or to be its own account. */
static void try_call(struct inquiry *inquiry, const struct sc_val *args, bool aims) {
    struct bench *bench = inquiry->surveyor->bench;
    site_list sites, aimed_sites, own = sites_in(&bench->callee, &bench->args, bench->arena);
    struct recipe recipe = recipe_of(inquiry, args, &sites);
    bool has_actor = cast_actor(inquiry, &recipe, sites);
    if (inquiry->has_succeeded && !inquiry->has_written)
        return;
    try_actors(inquiry, recipe, sites, has_actor);
    size_t tried = 0;
    for (size_t i = 0; aims && i < own.len; i++) {
        for (size_t j = 0; j < sites.len && tried < AIMS_TRIED && !inquiry->open_count; j++) {
            struct site from = own.items[i], to = sites.items[j];
            if (from.kind > SITE_ADDRESS || from.kind != to.kind ||
                !spec_admits(inquiry->callee->spec, to.type, from.value) ||
                xdr_equal(&xdr_sc_val, from.value, to.value))
                continue;
            tried++;
            inquiry->misses = MIN(inquiry->misses, MISS_LIMIT - 1);
            struct recipe aimed = recipe_of(inquiry, args, &aimed_sites);
            memcpy(aimed.call.roles, recipe.call.roles, sizeof aimed.call.roles);
            *aimed_sites.items[j].value = *from.value;
            aimed.actor = ACTOR_SAME;
            aimed.same = recipe.call.roles[j] == ROLE_ACTOR ? from.value->address : recipe.same;
            if (recipe.call.roles[j] != ROLE_ACTOR)
                try_actors(inquiry, aimed, aimed_sites, has_actor);
            else if (!inquiry->has_recipe[ACTOR_SAME])
                try_variations(inquiry, aimed, aimed_sites, true);
        }
    }
}

/* Calls to repeat */

static struct sc_vec seeds_of(struct surveyor *surveyor, const struct callee *callee) {
    struct arena *arena = surveyor->bench->arena;
    struct sc_vec seeds = examples_of(surveyor->examples, surveyor->world, callee, arena);
    struct arena scratch = {0};
    struct mutator plain = {surveyor->bench, surveyor->world, callee, surveyor->pool, &scratch, .is_plain = true};
    if (!seeds.len) {
        struct sc_val args = value_make(&plain, &callee->inputs);
        value_tidy(&args);
        if (scratch.size < MUTATION_MEMORY_LIMIT / 32)
            seeds.items[seeds.len++] = value_copy(&args, arena);
    }
    arena_free(&scratch);
    return seeds;
}

static bool note_writer(void *context, const struct sc_val *args, struct run *run, enum news news) {
    struct inquiry *inquiry = context;
    /* The latest paths are the deepest, so they take the last place. */
    if (changes_what_is_read(inquiry, run->result) && (news == NEWS_PATH || !inquiry->found_count))
        inquiry->found[inquiry->found_count < FOUND_CALLS ? inquiry->found_count++ : FOUND_CALLS - 1] =
            value_copy(args, inquiry->surveyor->bench->arena);
    return true;
}

/* Where the calls at hand do not make it dearer, others may: those above some amount, or by some signer. */
static void explore_for_calls(struct inquiry *inquiry, struct sc_vec seeds) {
    struct surveyor *surveyor = inquiry->surveyor;
    struct bench *bench = surveyor->bench;
    struct arena arena = {0};
    struct world *world = fork_of(surveyor->world, &arena);
    struct explorer explorer = {bench,    world,       inquiry->callee,   surveyor->pool,
                                PATIENCE, note_writer, .context = inquiry};
    site_list sites;
    struct recipe funding = recipe_of(inquiry, &seeds.items[0], &sites);
    funding.actor = ACTOR_SAME;
    if (cast_actor(inquiry, &funding, sites))
        openings_fund(bench, &surveyor->tokens, &funding, world);
    uint64_t outer = bench_allow(bench, bench_left(bench) / 2);
    for (size_t i = 0; i < seeds.len; i++)
        explorer_offer(&explorer, &seeds.items[i]);
    if (inquiry->has_succeeded && !inquiry->has_written)
        explorer.patience /= 8;
    explorer_run(&explorer);
    bench->bound = outer;
    explorer_free(&explorer);
    arena_free(&arena);
}

/* An account that can pay a large amount once may pay the least amount many times. */
static void try_least_amounts(struct inquiry *inquiry, const struct sc_val *seed) {
    site_list sites;
    struct recipe recipe = recipe_of(inquiry, seed, &sites);
    for (size_t i = 0; i < sites.len; i++)
        if (sites.items[i].value->type == SCV_I128 && number_get(sites.items[i].value) > 1)
            number_set(sites.items[i].value, 1);
    value_tidy(&recipe.call.args);
    if (!xdr_equal(&xdr_sc_val, seed, &recipe.call.args))
        try_call(inquiry, &recipe.call.args, true);
}

static void inquire(struct inquiry *inquiry) {
    struct bench *bench = inquiry->surveyor->bench;
    struct sc_vec seeds = seeds_of(inquiry->surveyor, inquiry->callee);
    uint64_t outer = bench_allow(bench, bench_left(bench) - bench_left(bench) / 3);
    for (size_t i = 0; i < seeds.len && !inquiry->open_count; i++) {
        try_call(inquiry, &seeds.items[i], i == 0);
        if (i == 0 && !inquiry->suspect.recipe_count)
            try_least_amounts(inquiry, &seeds.items[i]);
    }
    bench->bound = outer;
    if (inquiry->suspect.recipe_count || !seeds.len || !inquiry->callee->function->inputs.len)
        return;
    explore_for_calls(inquiry, seeds);
    inquiry->misses = 0;
    for (size_t i = inquiry->found_count; i-- && !inquiry->suspect.recipe_count;)
        try_call(inquiry, &inquiry->found[i], false);
}

/* The functions */

/* `seen` has contracts and their code. Of those that the searched call does not use, one with each code stands for all.
 */
static void add_callees(struct surveyor *surveyor, const struct hash *contract, bool is_used, struct intern *seen) {
    struct arena *arena = surveyor->bench->arena;
    const struct sc_contract_instance *instance = NULL;
    struct error ignored;
    size_t count = seen->keys.len;
    if (intern_add(seen, arena, SPAN_OF(*contract)) < count ||
        !contract_find(surveyor->world, contract, &instance, &ignored) || !instance ||
        instance->executable.type == CONTRACT_EXECUTABLE_STELLAR_ASSET)
        return;
    count = seen->keys.len;
    if (intern_add(seen, arena, xdr_encode(&xdr_contract_executable, arena, &instance->executable)) < count && !is_used)
        return;
    const struct spec *spec = contract_spec(surveyor->world, contract, &ignored);
    for (size_t i = 0; spec && i < spec->entries.len; i++) {
        const struct sc_spec_entry *entry = &spec->entries.items[i];
        if (entry->kind == SC_SPEC_ENTRY_FUNCTION_V0 && !span_starts_with(entry->function_v0.name, "__"))
            LIST_PUSH(arena, &surveyor->callees, callee_of(arena, contract, spec, &entry->function_v0));
    }
}

static void gather(struct surveyor *surveyor, const struct run *start) {
    struct arena *arena = surveyor->bench->arena;
    const struct host_result *result = start->result;
    address_list addresses = {0}, called = examples_contracts(surveyor->examples, arena);
    struct intern seen = {0};
    add_callees(surveyor, &surveyor->bench->callee.contract, true, &seen);
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        if (at->key->type != CONTRACT_DATA || ledger_key_is_nonce(at->key))
            continue;
        intern_add(&surveyor->read, arena, xdr_encode(&xdr_ledger_key, arena, at->key));
        add_callees(surveyor, &at->key->contract_data.contract.contract_id, true, &seen);
        LIST_PUSH(arena, &addresses, at->key->contract_data.contract);
    }
    for (size_t i = 0; i < surveyor->pool->address_values.len; i++)
        LIST_PUSH(arena, &addresses, surveyor->pool->address_values.items[i]);
    for (size_t i = 0; i < called.len; i++) {
        add_callees(surveyor, &called.items[i].contract_id, false, &seen);
        LIST_PUSH(arena, &addresses, called.items[i]);
    }
    surveyor->tokens = tokens_among(surveyor->world, addresses, arena);
}

/* A state that an earlier search wrote has that search's new accounts. */
static const char *unused_stem(struct bench *bench) {
    for (const char *stem = "newcomer";; stem = arena_printf(bench->arena, "%s_", stem)) {
        struct arena arena = {0};
        struct world *world = bench_fork(bench, &arena);
        bool is_used = false;
        for (const char *const *end = (const char *const[]){"", "0", "_a0", NULL}; *end; end++) {
            struct sc_address address = new_account(world, arena_printf(&arena, "%s%s", stem, *end));
            struct ledger_key key = ledger_key_of_account(&address.account_id);
            is_used |= ledger_knows(bench->origin->ledger, &key);
        }
        arena_free(&arena);
        if (!is_used || strlen(stem) > NAME_MAX_LENGTH / 2)
            return stem;
    }
}

/* A new account's first call, such as a registration, may be what lets it make another. */
static void find_openers(struct surveyor *surveyor) {
    struct bench *bench = surveyor->bench;
    uint64_t outer = bench_allow(bench, bench_left(bench) / 5);
    for (const struct callee *callee = surveyor->callees.items; callee < LIST_END(surveyor->callees); callee++) {
        struct inquiry inquiry = {.surveyor = surveyor, .callee = callee};
        struct sc_vec seeds = seeds_of(surveyor, callee);
        site_list sites;
        if (!seeds.len || !hash_equal(&callee->contract, &bench->callee.contract))
            continue;
        struct recipe recipe = recipe_of(&inquiry, &seeds.items[0], &sites);
        if (!cast_actor(&inquiry, &recipe, sites) || !openings_find(bench, &surveyor->tokens, (move_list){0}, &recipe))
            continue;
        struct arena arena = {0};
        struct run run = {0};
        struct world *world = bench_fork(bench, &arena);
        if (recipe_turn(bench, &recipe, world, 0, false, &run) && !recipe_insider(&recipe, world, &run))
            LIST_PUSH(bench->arena, &surveyor->openers, recipe.call);
        run_free(&run);
        arena_free(&arena);
    }
    bench->bound = outer;
}

/* The searched contract's own functions count for more. Most need far less than their share, so each may take twice it.
 */
static uint64_t share_of_callee(const struct surveyor *surveyor, size_t index) {
    uint64_t own = 0, all = 0;
    for (size_t i = surveyor->callees.len; i-- > index; all += own)
        own = hash_equal(&surveyor->callees.items[i].contract, &surveyor->bench->callee.contract) ? OWN_WEIGHT : 1;
    return 2 * own * bench_left(surveyor->bench) / (all + own);
}

suspect_list survey(struct bench *bench, struct pool *pool, const struct examples *examples, const struct run *start,
                    struct survey_counts *counts) {
    struct surveyor surveyor = {bench, pool, examples, bench_fork(bench, bench->arena), .stem = unused_stem(bench)};
    suspect_list suspects = {0};
    bench->stage = "finding what a new account can do";
    gather(&surveyor, start);
    find_openers(&surveyor);
    counts->functions = surveyor.callees.len;
    for (size_t i = 0; i < surveyor.callees.len; i++) {
        struct inquiry inquiry = {.surveyor = &surveyor, .callee = &surveyor.callees.items[i]};
        const char *name = text_excerpt(bench->arena, inquiry.callee->function->name);
        bench->stage = arena_printf(bench->arena, "trying %s", name);
        uint64_t outer = bench_allow(bench, share_of_callee(&surveyor, i));
        inquire(&inquiry);
        bench->bound = outer;
        if (inquiry.suspect.recipe_count)
            LIST_PUSH(bench->arena, &suspects, arena_copy(bench->arena, &inquiry.suspect, sizeof inquiry.suspect));
        if (!inquiry.has_succeeded)
            LIST_PUSH(bench->arena, &counts->uncalled, name);
    }
    return suspects;
}
