/* openings.c: gives an actor everything, and then takes away what it can do without. */
#include "search/openings.h"

#include "world/interface.h"

enum { TOKEN_LIMIT = 6, OTHERS_TRIED = 8, ALLOWANCE_LEDGERS = 1000 };

/* A hundred million of an asset, whose balances have 64 bits. Another token may have 18 decimals. */
#define ASSET_FUNDS ((wide)1000000000000000)
#define TOKEN_FUNDS (ASSET_FUNDS * 1000000000)

struct token {
    struct callee mint, approve; /* the second's function may be null */
    wide funds;
};

/* The function with that name, if its parameters are of those types. */
static const struct sc_spec_function_v0 *function_taking(const struct spec *spec, const char *name,
                                                         const enum sc_val_type *types, size_t count) {
    const struct sc_spec_function_v0 *function = spec_function(spec, span_of_text(name));
    for (size_t i = 0; function && i < count; i++) {
        enum sc_val_type type;
        if (function->inputs.len != count || !spec_value_type(&function->inputs.items[i].type, &type) ||
            type != types[i])
            return NULL;
    }
    return function;
}

struct tokens tokens_among(struct world *world, address_list addresses, struct arena *arena) {
    static const enum sc_val_type minting[] = {SCV_ADDRESS, SCV_I128},
                                  approving[] = {SCV_ADDRESS, SCV_ADDRESS, SCV_I128, SCV_U32};
    struct tokens tokens = {0};
    struct intern seen = {0};
    struct error ignored;
    for (size_t i = 0; i < addresses.len && tokens.all.len < TOKEN_LIMIT; i++) {
        const struct hash *id = &addresses.items[i].contract_id;
        const struct sc_contract_instance *instance = NULL;
        size_t count = seen.keys.len;
        if (addresses.items[i].type != SC_ADDRESS_TYPE_CONTRACT || intern_add(&seen, arena, SPAN_OF(*id)) < count ||
            !contract_find(world, id, &instance, &ignored) || !instance)
            continue;
        const struct spec *spec = contract_spec(world, id, &ignored);
        const struct sc_spec_function_v0 *mint = spec ? function_taking(spec, "mint", minting, 2) : NULL;
        if (!mint || !spec_function(spec, span_of_text("transfer")))
            continue;
        const struct sc_spec_function_v0 *approve = function_taking(spec, "approve", approving, 4);
        bool is_asset = instance->executable.type == CONTRACT_EXECUTABLE_STELLAR_ASSET;
        LIST_PUSH(arena, &tokens.all,
                  (struct token){callee_of(arena, id, spec, mint),
                                 approve ? callee_of(arena, id, spec, approve) : (struct callee){.function = NULL},
                                 is_asset ? ASSET_FUNDS : TOKEN_FUNDS});
    }
    return tokens;
}

static bool make_first_turn(struct bench *bench, const struct recipe *recipe, struct world *world) {
    struct run run = {0};
    bool ok = recipe_turn(bench, recipe, world, 0, false, &run);
    run_free(&run);
    return ok;
}

static bool would_succeed(struct bench *bench, const struct recipe *recipe, struct world *world) {
    struct arena arena = {0};
    bool ok = make_first_turn(bench, recipe, fork_of(world, &arena));
    arena_free(&arena);
    return ok;
}

/* Its first argument is the actor. It is left out if it fails, as minting lumens does. */
static void add_opening(struct bench *bench, struct recipe *recipe, struct world *world, const struct callee *callee,
                        struct sc_vec values) {
    struct recipe alone = {
        recipe->actor, recipe->same, recipe->stem,
        .call = {callee, value_copy(&(struct sc_val){SCV_VEC, .vec = &values}, bench->arena), {ROLE_ACTOR}}};
    if (make_first_turn(bench, &alone, world))
        recipe->openings[recipe->opening_count++] = alone.call;
}

void openings_fund(struct bench *bench, const struct tokens *tokens, struct recipe *recipe, struct world *world) {
    struct sc_val actor = {SCV_ADDRESS, .address = recipe->same}, funds = {.type = SCV_I128};
    struct sc_val spender = {SCV_ADDRESS, .address = address_of_contract(&recipe->call.callee->contract)};
    struct sc_val until = {SCV_U32, .u32 = world->ledger->info.sequence_number + ALLOWANCE_LEDGERS};
    recipe->opening_count = 0;
    for (const struct token *token = tokens->all.items; token < LIST_END(tokens->all); token++) {
        number_set(&funds, token->funds);
        add_opening(bench, recipe, world, &token->mint, (struct sc_vec){(struct sc_val[]){actor, funds}, 2});
        if (token->approve.function)
            add_opening(bench, recipe, world, &token->approve,
                        (struct sc_vec){(struct sc_val[]){actor, spender, funds, until}, 4});
    }
}

/* Most are needless, so runs of them go at once. */
static void drop_needless(struct bench *bench, struct recipe *recipe, size_t first, size_t count) {
    struct recipe less = *recipe;
    less.opening_count -= count;
    memmove(&less.openings[first], &less.openings[first + count], (less.opening_count - first) * sizeof *less.openings);
    if (less.opening_count && would_succeed(bench, &less, bench->origin)) {
        *recipe = less;
    } else if (count > 1) {
        drop_needless(bench, recipe, first + count / 2, count - count / 2);
        drop_needless(bench, recipe, first, count / 2);
    }
}

bool openings_find(struct bench *bench, const struct tokens *tokens, move_list others, struct recipe *recipe) {
    recipe->opening_count = 0;
    if (would_succeed(bench, recipe, bench->origin))
        return true;
    struct arena arena = {0};
    struct world *funded = bench_fork(bench, &arena);
    struct recipe rest = *recipe; /* what comes after the funding */
    openings_fund(bench, tokens, recipe, funded);
    bool ok = recipe->opening_count && would_succeed(bench, &rest, funded);
    for (size_t i = 0; !ok && i < MIN(others.len, OTHERS_TRIED); i++) {
        rest.openings[0] = others.items[i];
        rest.opening_count = 1;
        ok = others.items[i].callee != recipe->call.callee && would_succeed(bench, &rest, funded);
    }
    arena_free(&arena);
    if (ok && rest.opening_count)
        recipe->openings[recipe->opening_count++] = rest.openings[0];
    if (ok)
        drop_needless(bench, recipe, 0, recipe->opening_count);
    return ok;
}
