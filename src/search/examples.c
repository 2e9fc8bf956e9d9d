/* examples.c: keeps the first and the latest calls of each function. */
#include "search/examples.h"

#include "search/sites.h"
#include "world/stand_ins.h"

enum { KEPT = 4, KEPT_FIRST = 2, EXAMPLE_SIZE_LIMIT = 4096, MEMORY_LIMIT = 16 << 20 };

struct example_group {
    struct sc_address contract;
    const char *name;
    struct span function;
    struct sc_val args[KEPT];
    size_t seen;
};

void examples_add(struct examples *examples, const struct invoke_contract_args *call, const char *contract) {
    struct sc_vec row = call->args;
    struct sc_val args = {SCV_VEC, .vec = &row};
    if (examples->arena.size > MEMORY_LIMIT || xdr_size(&xdr_sc_val, &args) > EXAMPLE_SIZE_LIMIT)
        return;
    struct buf key = {0};
    buf_put(&key, SPAN_OF(call->contract_address.contract_id));
    buf_put(&key, call->function_name);
    uint32_t index = intern_add(&examples->callees, &examples->arena, buf_span(&key));
    buf_free(&key);
    if (index == examples->groups.len)
        LIST_PUSH(&examples->arena, &examples->groups,
                  (struct example_group){call->contract_address, contract,
                                         .function = arena_span(&examples->arena, call->function_name)});
    struct example_group *group = &examples->groups.items[index];
    for (size_t i = 0; i < MIN(group->seen, KEPT); i++)
        if (xdr_equal(&xdr_sc_val, &group->args[i], &args))
            return;
    size_t place = group->seen < KEPT ? group->seen : KEPT_FIRST + group->seen % (KEPT - KEPT_FIRST);
    group->args[place] = value_copy(&args, &examples->arena);
    group->seen++;
}

const char *examples_name(const struct examples *examples, const struct hash *contract) {
    for (const struct example_group *at = examples->groups.items; at < LIST_END(examples->groups); at++)
        if (hash_equal(&at->contract.contract_id, contract))
            return at->name;
    return NULL;
}

static bool admits(const struct callee *callee, const struct sc_val *args) {
    return callee->function->inputs.len == args->vec->len && spec_admits(callee->spec, &callee->inputs, args);
}

static void take_group(const struct example_group *group, struct world *world, const struct callee *callee,
                       struct arena *arena, struct sc_vec *found) {
    for (size_t i = 0; i < MIN(group->seen, KEPT) && found->len < KEPT; i++) {
        struct sc_val args = stand_ins_value(world, arena, &group->args[i]);
        bool is_new = admits(callee, &args);
        for (size_t j = 0; j < found->len; j++)
            is_new &= !xdr_equal(&xdr_sc_val, &found->items[j], &args);
        if (is_new)
            found->items[found->len++] = args;
    }
}

struct sc_vec examples_of(const struct examples *examples, struct world *world, const struct callee *callee,
                          struct arena *arena) {
    struct sc_vec found = {ARENA_ARRAY(arena, struct sc_val, KEPT), 0};
    for (; examples; examples = examples->wider)
        for (int is_own = 1; is_own >= 0; is_own--)
            for (const struct example_group *at = examples->groups.items; at < LIST_END(examples->groups); at++)
                if (span_equal(at->function, callee->function->name) &&
                    hash_equal(&at->contract.contract_id, &callee->contract) == is_own)
                    take_group(at, world, callee, arena, &found);
    return found;
}

address_list examples_contracts(const struct examples *examples, struct arena *arena) {
    address_list contracts = {0};
    for (; examples; examples = examples->wider)
        for (size_t i = 0; i < examples->groups.len; i++)
            LIST_PUSH(arena, &contracts, examples->groups.items[i].contract);
    return contracts;
}
