/* doubt.c: alignment forgives what wasm-opt may change, and so it forgives a small edit too. This goes over its result
 * for what only an edit changes: a constant, a sign, the sense of a comparison, an operation or a call more or less.
 *
 * Pairs can be wrong, so a difference counts only if the function as a whole has more of the one and less of the
 * other than its twin. */
#include "align/doubt.h"

#include "base/intern.h"

/* In nodes, and in levels of an expression. */
enum { REPEAT_REACH = 256, FOLDING_DEPTH = 4 };

/* By key: how many more the deployed function has than its twin. */
struct balance {
    struct arena *arena;
    struct intern keys;
    LIST(int32_t) counts;
};

static int32_t *balance_of(struct balance *balance, uint64_t key) {
    uint32_t number = intern_add(&balance->keys, balance->arena, SPAN_OF(key));
    if (number == balance->counts.len)
        LIST_PUSH(balance->arena, &balance->counts, 0);
    return &balance->counts.items[number];
}

struct inquiry {
    const struct pairing *pairing;
    struct balance constants, operations;
    struct balance kept_calls; /* by callee_key: the twin's calls that have a partner */
    bool lacks_callee;         /* a call is gone, so wasm-opt may have inlined what alignment did not */
    bool has_dead_code;        /* a branch is gone whose condition wasm-opt could work out */
};

static const struct node *node_at(const struct flow *flow, uint32_t id) {
    return id == NO_NODE ? NULL : &flow->nodes.items[id];
}

static bool is_subtraction(const struct node *node) {
    return node->opcode == VM_I32_SUB || node->opcode == VM_I64_SUB;
}

static bool is_access(const struct node *node) {
    return vm_opcodes[node->opcode].immediate >= VM_IMM_ACCESS1;
}

static const struct node *right_constant(const struct flow *flow, const struct node *node) {
    return node->operand_count == 2 ? flow_constant(flow, node, 1) : NULL;
}

/* A comparison as `a < b` or `a == b`. */
static const struct sense {
    bool compares, negated, swapped;
} senses[VM_OPCODE_COUNT] = {
#define ORDERINGS(type, sign)                                                                                          \
    [VM_##type##_LT_##sign] = {true, false, false}, [VM_##type##_GE_##sign] = {true, true, false},                     \
    [VM_##type##_GT_##sign] = {true, false, true}, [VM_##type##_LE_##sign] = {true, true, true}
    ORDERINGS(I32, S),
    ORDERINGS(I32, U),
    ORDERINGS(I64, S),
    ORDERINGS(I64, U),
#undef ORDERINGS
    [VM_I32_EQ] = {true, false, false},
    [VM_I32_NE] = {true, true, false},
    [VM_I64_EQ] = {true, false, false},
    [VM_I64_NE] = {true, true, false},
    [VM_I64_EQZ] = {true, false, false},
};

/* Constants. */

/* As what is added, or as the bound `c` of `x < c`, or as the address that is accessed. */
static uint64_t plain_constant(const struct flow *flow, const struct node *constant) {
    const struct node *user = node_at(flow, constant->consumer);
    uint64_t value = constant->immediate;
    if (user && is_access(user) && flow_constant(flow, user, 0) == constant)
        value += user->immediate;
    else if (user && right_constant(flow, user) == constant)
        value = is_subtraction(user) ? -value : value + senses[user->opcode].swapped;
    else if (user && user->operand_count == 2 && senses[user->opcode].compares && user->hash[0] != VM_I32_EQ &&
             user->hash[0] != VM_I64_EQ)
        value += !senses[user->opcode].swapped;
    return constant->opcode == VM_I32_CONST ? (uint32_t)value : value;
}

/* wasm-opt makes one operation of `(x + 1) + 2`, and the like. */
static bool may_be_folded(const struct flow *twin, const struct node *constant) {
    const struct node *user = node_at(twin, constant->consumer);
    if (!user || user->opcode == VM_CALL || is_access(user) || right_constant(twin, user) != constant)
        return false;
    const struct node *inner = flow_value(twin, user, 0), *outer = node_at(twin, user->consumer);
    return (inner && (node_is_alone(inner) || inner->hash[0] == user->hash[0])) ||
           (outer && (node_is_alone(outer) || outer->hash[0] == user->hash[0]));
}

static bool constants_conflict(struct inquiry *q, const struct node *a, const struct node *b) {
    const struct node *user = node_at(&q->pairing->deployed, a->consumer);
    bool took_offset =
        b->immediate == 0 && user && is_access(user) && flow_constant(&q->pairing->deployed, user, 0) == a;
    return a->opcode == b->opcode && !took_offset && !may_be_folded(&q->pairing->twin, b) &&
           *balance_of(&q->constants, plain_constant(&q->pairing->deployed, a)) > 0 &&
           *balance_of(&q->constants, plain_constant(&q->pairing->twin, b)) < 0;
}

/* Comparisons. */

/* What runs next where a comparison decides a branch and control falls through, or null if that is not plain.
 * `*holds` is whether its `a < b` or `a == b` then holds. */
static const struct node *fall_through(const struct flow *flow, const struct node *node, bool *holds) {
    *holds = senses[node->opcode].negated ^ (senses[node->opcode].swapped && right_constant(flow, node));
    while ((node = node_at(flow, node->consumer)) && node->opcode == VM_I32_EQZ)
        *holds = !*holds;
    if (!node || node->hash[0] != VM_BR_IF)
        return NULL;
    *holds ^= node->opcode == VM_IF;
    const struct node *next = node + 1;
    while (!next->is_landmark && next->run == node->run && next + 1 < LIST_END(flow->nodes))
        next++;
    return next->run == node->run ? next : NULL;
}

/* wasm-opt turns a condition round only along with the branches that it chooses from. Where inlining made a constant of
 * an operand, the two senses are not reckoned alike. */
static bool senses_conflict(const struct pairing *p, const struct node *a, const struct node *b) {
    if (b->inlining != NO_NODE && right_constant(&p->deployed, a) && !right_constant(&p->twin, b))
        return false;
    bool holds, twin_holds;
    const struct node *next = fall_through(&p->deployed, a, &holds),
                      *twin_next = fall_through(&p->twin, b, &twin_holds);
    return next && twin_next && node_at(&p->twin, next->partner) == twin_next && holds != twin_holds &&
           a->hash[1] == b->hash[1] && next->hash[FLOW_HASHES - 1] == twin_next->hash[FLOW_HASHES - 1];
}

/* Whether a comparison's result is a value that a `select` may choose, as in each half of a comparison of 128 bits. */
static bool is_chosen(const struct flow *flow, const struct node *node) {
    const struct node *user = node_at(flow, node->consumer);
    if (user && user->opcode == VM_LOCAL_TEE)
        user = node_at(flow, (node = user)->consumer);
    return user && user->opcode == VM_SELECT &&
           node_at(flow, flow_operand(flow, user, user->operand_count - 1)) != node;
}

static uint32_t operand_hash(const struct flow *flow, const struct node *node, size_t index) {
    const struct node *value = index < node->operand_count ? flow_value(flow, node, index) : NULL;
    return value ? value->hash[0] : 0;
}

/* `a < b` against `a <= b` or `a > b`, where wasm-opt has no negation to fold into it. */
static bool orderings_conflict(const struct pairing *p, const struct node *a, const struct node *b) {
    if (!is_chosen(&p->deployed, a) || !is_chosen(&p->twin, b) || right_constant(&p->deployed, a) ||
        right_constant(&p->twin, b))
        return false;
    uint32_t left = operand_hash(&p->deployed, a, 0), right = operand_hash(&p->deployed, a, 1);
    bool same_order = left != right && left == operand_hash(&p->twin, b, 0) && right == operand_hash(&p->twin, b, 1);
    return senses[a->opcode].negated != senses[b->opcode].negated || (same_order && a->opcode != b->opcode);
}

/* Operations. */

/* wasm-opt writes these in place of branches, of tables of branches, and of longer ways to narrow a number. */
static bool may_be_made_up(const struct node *node) {
    switch (node->hash[0]) {
    case VM_I32_AND:
    case VM_I32_OR:
    case VM_I32_EQ:
    case VM_I32_ADD:
    case VM_BR_IF:
    case VM_SELECT: return true;
    default:
        return node->opcode >= VM_I32_EXTEND8_S || (node->opcode >= VM_I32_STORE8 && node->opcode <= VM_I64_STORE32);
    }
}

/* It makes one load of a load and the widening of its result. */
static bool is_narrow_load(const struct node *node) {
    return node->opcode >= VM_I32_LOAD8_S && node->opcode <= VM_I64_LOAD32_U;
}

/* It tests a 64-bit number itself in place of its low half, writes `a - b == 0` as `a == b`, and `a < 0 || b < 0` as
 * `(a | b) < 0`. */
static bool may_be_rewritten_test(const struct flow *flow, const struct node *node) {
    const struct node *user = node_at(flow, node->consumer);
    return node->hash[0] == VM_I64_EQ ||
           ((node->opcode == VM_I64_OR || node->opcode == VM_I64_AND) && user &&
            (senses[user->opcode].compares || (user->opcode == node->opcode && node_is_alone(user))));
}

/* Unlike a node's key, this tells `x - y` from `x + y`, and leaves out the offset of an access. */
static uint32_t operation_of(const struct flow *flow, const struct node *node) {
    return is_access(node) || (is_subtraction(node) && !right_constant(flow, node)) ? node->opcode : node->hash[0];
}

static bool is_lone_binary(const struct node *node) {
    return node && node_is_alone(node) && node->opcode >= VM_I32_EQZ && node->operand_count == 2;
}

/* The local that an operand is in. All constants count as one, since `x <= -1` is `x < 0`. Any other is like none. */
static uint64_t operand_source(const struct flow *flow, const struct node *node, size_t index) {
    const struct node *operand = node_at(flow, flow_operand(flow, node, index));
    if (opcode_is_constant(operand->opcode))
        return UINT64_MAX;
    return opcode_is_local(operand->opcode) ? operand->immediate : (uint64_t)operand->offset << 32;
}

/* wasm-opt computes once what the twin computes twice from the same locals, as the borrow of a wide subtraction. Either
 * of the two may be the one that got the partner. */
static bool is_repeated(const struct flow *flow, const struct node *node) {
    uint64_t left = operand_source(flow, node, 0), right = operand_source(flow, node, 1);
    size_t id = node - flow->nodes.items;
    for (size_t at = id - MIN(id, REPEAT_REACH); at < MIN(id + REPEAT_REACH, flow->nodes.len); at++) {
        const struct node *other = &flow->nodes.items[at];
        if (at == id || other->hash[0] != node->hash[0] || other->operand_count != 2)
            continue;
        uint64_t a = operand_source(flow, other, 0), b = operand_source(flow, other, 1);
        if ((a == left && b == right) || (a == right && b == left))
            return true;
    }
    return false;
}

/* Whether what uses an operation with no partner has, in the twin, another such operation in its place. */
static bool replaces_another(struct inquiry *q, const struct node *node) {
    const struct pairing *p = q->pairing;
    const struct node *user = node_at(&p->deployed, node->consumer);
    const struct node *twin_user = user ? node_at(&p->twin, user->partner) : NULL;
    for (size_t i = 0; twin_user && is_lone_binary(node) && i < twin_user->operand_count; i++) {
        const struct node *other = node_at(&p->twin, flow_operand(&p->twin, twin_user, i));
        if (is_lone_binary(other) && !may_be_made_up(other) && !is_repeated(&p->twin, other) &&
            *balance_of(&q->operations, operation_of(&p->twin, other)) < 0)
            return true;
    }
    return false;
}

static bool conflicts(struct inquiry *q, const struct node *node) {
    const struct pairing *p = q->pairing;
    const struct node *twin = node_at(&p->twin, node->partner);
    if (opcode_is_constant(node->opcode))
        return twin && constants_conflict(q, node, twin);
    if (!node->is_landmark)
        return false;
    uint32_t operation = operation_of(&p->deployed, node);
    bool is_surplus = *balance_of(&q->operations, operation) > 0;
    if (!twin)
        return is_surplus && ((!may_be_made_up(node) && !is_narrow_load(node) &&
                               !may_be_rewritten_test(&p->deployed, node) && !q->lacks_callee) ||
                              replaces_another(q, node));
    if (operation != operation_of(&p->twin, twin))
        return is_surplus && !right_constant(&p->deployed, node) &&
               *balance_of(&q->operations, operation_of(&p->twin, twin)) < 0;
    return senses[node->opcode].compares && (senses_conflict(p, node, twin) || orderings_conflict(p, node, twin));
}

/* The same for functions that are equal, which wasm-opt makes one of. */
static uint32_t callee_key(const struct flow *flow, const struct node *call) {
    const struct sketch *whole = &flow->program->routines[call->immediate].whole;
    uint32_t key = call->hash[0];
    for (size_t i = 0; i < SKETCH_SIZE; i += sizeof(uint64_t) / sizeof *whole->counts) {
        uint64_t several;
        memcpy(&several, &whole->counts[i], sizeof several);
        key = key_mix(key, several);
    }
    return key;
}

/* Whether nothing from a node to the end of its branch has a partner. */
static bool is_in_lost_tail(const struct flow *flow, const struct node *node) {
    for (const struct node *next = node; next < LIST_END(flow->nodes) && next->run == node->run; next++)
        if (next - node > REPEAT_REACH || (next->is_landmark && next->partner != NO_NODE))
            return false;
    return true;
}

/* wasm-opt keeps one of several calls that end branches alike, but drops no other that reaches the host. */
static bool is_lost_call(struct inquiry *q, const struct node *node) {
    const struct flow *twin = &q->pairing->twin;
    const struct node *user = node_at(twin, node->consumer);
    return node_is_alone(node) && node->opcode == VM_CALL && twin->program->routines[node->immediate].calls_host &&
           ((user && user->opcode == VM_DROP && !is_in_lost_tail(twin, node)) ||
            *balance_of(&q->kept_calls, callee_key(twin, node)) == 0);
}

static size_t parameter_count(const struct flow *flow) {
    return flow->program->module->functions[flow->function].type->params.len;
}

/* Whether wasm-opt could know a value: a parameter that every caller gives the same constant is dropped, and an inlined
 * function sees its constant arguments. A null value is a parameter. */
static bool may_be_known(const struct pairing *p, const struct node *value, int depth) {
    if (!value)
        return parameter_count(&p->twin) != parameter_count(&p->deployed);
    bool known =
        opcode_is_constant(value->opcode) || (depth > 0 && value->opcode >= VM_I32_EQZ && node_is_alone(value));
    for (size_t i = 0; known && i < value->operand_count; i++)
        known = may_be_known(p, flow_value(&p->twin, value, i), depth - 1);
    return known;
}

static bool is_decided_branch(const struct pairing *p, const struct node *node) {
    return (node->hash[0] == VM_BR_IF || node->opcode == VM_BR_TABLE) && node_is_alone(node) &&
           node->operand_count > 0 &&
           may_be_known(p, flow_value(&p->twin, node, node->operand_count - 1), FOLDING_DEPTH);
}

/* wasm-opt knows more of a value than LLVM did only where it has inlined a function or dropped a parameter. Elsewhere
 * it removes operations on constants, on addresses and on bits, but no other, nor half of a wide comparison. */
static bool is_lost_operation(struct inquiry *q, const struct node *node) {
    const struct flow *twin = &q->pairing->twin;
    if (!is_lone_binary(node) || node->inlining != NO_NODE ||
        parameter_count(twin) != parameter_count(&q->pairing->deployed))
        return false;
    const struct node *user = node_at(twin, node->consumer);
    if ((is_subtraction(node) && user && user->hash[0] == VM_I64_EQ) || is_repeated(twin, node))
        return false;
    bool compares = senses[node->opcode].compares;
    if (may_be_made_up(node) || !(compares || (node->opcode >= VM_I64_ADD && node->opcode <= VM_I64_REM_U)) ||
        *balance_of(&q->operations, operation_of(twin, node)) >= 0)
        return false;
    for (size_t i = 0; i < node->operand_count; i++)
        if (flow_value(twin, node, i) && opcode_is_constant(flow_value(twin, node, i)->opcode))
            return i == 1 && compares && is_chosen(twin, node);
    return true;
}

static void weigh(struct inquiry *q, const struct flow *flow, int32_t weight) {
    for (const struct node *node = flow->nodes.items; node < LIST_END(flow->nodes); node++)
        if (opcode_is_constant(node->opcode))
            *balance_of(&q->constants, plain_constant(flow, node)) += weight;
        else if (node->is_landmark && (!node->is_expanded || node->partner != NO_NODE))
            *balance_of(&q->operations, operation_of(flow, node)) += weight;
}

void doubts_add(struct doubts *doubts, struct arena *arena, const struct pairing *p, const uint32_t *origins) {
    const struct node *twin = p->twin.nodes.items, *end = twin + p->twin.nodes.len, *origin = twin;
    struct inquiry q = {p, .constants.arena = p->arena, .operations.arena = p->arena, .kept_calls.arena = p->arena};
    weigh(&q, &p->deployed, 1);
    weigh(&q, &p->twin, -1);
    for (const struct node *node = twin; node < end; node++)
        if (node->opcode == VM_CALL && !node_is_alone(node))
            ++*balance_of(&q.kept_calls, callee_key(&p->twin, node));
    for (const struct node *node = twin; node < end; node++) {
        q.lacks_callee |= node_is_inner_call(node) && node_is_alone(node) && node[1].opcode != VM_UNREACHABLE;
        q.has_dead_code |= is_decided_branch(p, node);
        if (!q.has_dead_code && (is_lost_call(&q, node) || is_lost_operation(&q, node)))
            LIST_PUSH(arena, &doubts->conflicts, node->offset);
    }
    for (size_t id = 0; id < p->deployed.nodes.len; id++) {
        const struct node *node = &p->deployed.nodes.items[id];
        origin = origins[id] == NO_NODE ? origin : &twin[origins[id]];
        doubts->landmarks += node->is_landmark;
        doubts->unmatched += node_is_alone(node);
        if (conflicts(&q, node))
            LIST_PUSH(arena, &doubts->conflicts, origin->offset);
    }
}
