/* match.c: order pairs most landmarks. wasm-opt also moves a computation to where its result is used, so each pair
 * then passes its verdict down to its operands, which outweighs what their order said. */
#include "align/match.h"

#include "base/intern.h"

enum { MAX_ROUNDS = 6, MAX_OPERANDS = 64, REACH = 12 };

static int operand_score(const struct pairing *p, const struct node *a, const struct node *b) {
    if (!a || !b)
        return a == b;
    int score = 0;
    for (size_t level = 0; level < (a->is_landmark ? FLOW_HASHES : 1); level++)
        score += 2 * (a->hash[level] == b->hash[level]);
    return score + (a->partner != NO_NODE && b == &p->twin.nodes.items[a->partner]);
}

/* For each operand of `a`, the position of its counterpart among those of `b`, or NO_NODE. Two operands may have been
 * swapped, and an inner call may have lost arguments or gained some at the end. */
static size_t pair_operands(const struct pairing *p, const struct node *a, const struct node *b, uint32_t *positions) {
    size_t count = MIN(a->operand_count, MAX_OPERANDS), spare = b->operand_count - MIN(count, b->operand_count);
    for (size_t i = 0, next = 0; i < count; i++) {
        const struct node *value = flow_value(&p->deployed, a, i);
        size_t best = next;
        for (size_t j = next + 1; j <= i + spare && j < b->operand_count; j++)
            if (operand_score(p, value, flow_value(&p->twin, b, j)) >
                operand_score(p, value, flow_value(&p->twin, b, best)))
                best = j;
        positions[i] = best < b->operand_count ? best : NO_NODE;
        next = best + 1;
    }
    if (count == b->operand_count && count >= 2 &&
        (a->opcode == VM_SELECT || (count == 2 && a->opcode >= VM_I32_EQZ))) {
        const struct node *a0 = flow_value(&p->deployed, a, 0), *a1 = flow_value(&p->deployed, a, 1);
        const struct node *b0 = flow_value(&p->twin, b, 0), *b1 = flow_value(&p->twin, b, 1);
        positions[0] =
            operand_score(p, a0, b1) + operand_score(p, a1, b0) > operand_score(p, a0, b0) + operand_score(p, a1, b1);
        positions[1] = !positions[0];
    }
    return count;
}

static void part(struct pairing *p, uint32_t id) {
    uint32_t partner = p->deployed.nodes.items[id].partner;
    if (partner != NO_NODE && p->twin.nodes.items[partner].partner == id)
        p->twin.nodes.items[partner].partner = NO_NODE;
}

/* Consumers come after their operands, so going backwards carries a verdict down a whole expression. */
static void pass_down(struct pairing *p) {
    struct node *deployed = p->deployed.nodes.items, *twin = p->twin.nodes.items;
    for (size_t id = p->deployed.nodes.len; id-- > 0;) {
        const struct node *a = &deployed[id];
        if (a->partner == NO_NODE)
            continue;
        uint32_t positions[MAX_OPERANDS];
        for (size_t i = pair_operands(p, a, &twin[a->partner], positions); i-- > 0;) {
            const struct node *value = flow_value(&p->deployed, a, i);
            const struct node *other =
                positions[i] == NO_NODE ? NULL : flow_value(&p->twin, &twin[a->partner], positions[i]);
            if (!value || !other || !value->is_landmark || value->hash[0] != other->hash[0])
                continue;
            bool is_direct = value->consumer == id && value->opcode != VM_CALL;
            if (value->partner == NO_NODE || is_direct) {
                part(p, value - deployed);
                pairing_join(p, value - deployed, other - twin);
            }
        }
    }
}

void match_landmarks(struct pairing *pairing) {
    for (enum leniency leniency = PAIR_KEPT_CALLS; leniency < PAIR_ANY_CALLS; leniency++)
        for (int round = 0; round < MAX_ROUNDS && sequence_pair(pairing, leniency) > 0; round++)
            pass_down(pairing);
}

static bool is_leaf(const struct node *node) {
    return node->opcode == VM_LOCAL_GET || opcode_is_constant(node->opcode);
}

/* Locals and constants, as the operands of a pair. */
static void match_leaves(struct pairing *p) {
    struct node *deployed = p->deployed.nodes.items, *twin = p->twin.nodes.items;
    for (size_t id = p->deployed.nodes.len; id-- > 0;) {
        const struct node *a = &deployed[id];
        if (a->partner == NO_NODE)
            continue;
        uint32_t positions[MAX_OPERANDS];
        for (size_t i = pair_operands(p, a, &twin[a->partner], positions); i-- > 0;) {
            if (positions[i] == NO_NODE)
                continue;
            uint32_t operand = flow_operand(&p->deployed, a, i);
            uint32_t other = flow_operand(&p->twin, &twin[a->partner], positions[i]);
            const struct node *x = &deployed[operand], *y = &twin[other];
            if (x->partner == NO_NODE && !x->is_landmark && (is_leaf(x) ? is_leaf(y) : x->hash[0] == y->hash[0]))
                pairing_join(p, operand, other);
        }
    }
}

/* What stores, drops or negates the result of a pair. */
static void match_consumers(struct pairing *p) {
    struct node *deployed = p->deployed.nodes.items, *twin = p->twin.nodes.items;
    for (size_t id = 0; id < p->deployed.nodes.len; id++) {
        uint32_t consumer = deployed[id].consumer, partner = deployed[id].partner;
        uint32_t other = partner == NO_NODE ? NO_NODE : twin[partner].consumer;
        if (consumer != NO_NODE && other != NO_NODE && deployed[consumer].partner == NO_NODE &&
            deployed[consumer].hash[0] == twin[other].hash[0])
            pairing_join(p, consumer, other);
    }
}

/* Walks from each pair in one direction, and pairs what is left with the nearest free node of its kind. */
static void match_between(struct pairing *p, int step) {
    struct node *deployed = p->deployed.nodes.items, *twin = p->twin.nodes.items;
    size_t count = p->deployed.nodes.len, from = step > 0 ? SIZE_MAX : p->twin.nodes.len;
    for (size_t id = step > 0 ? 0 : count - 1; id < count; id += step) {
        const struct node *a = &deployed[id];
        bool wanted = a->partner == NO_NODE && !a->is_landmark && a->opcode != VM_LOCAL_GET && a->opcode != VM_BLOCK &&
                      a->opcode != VM_END;
        for (size_t at = from + step, left = REACH; wanted && at < p->twin.nodes.len && left > 0; at += step) {
            if (twin[at].partner == NO_NODE && twin[at].hash[0] == a->hash[0]) {
                pairing_join(p, id, at);
                break;
            }
            if (twin[at].partner != NO_NODE && twin[at].is_landmark)
                break;
            left--;
        }
        if (a->partner != NO_NODE)
            from = a->partner;
    }
}

/* A hash of a call that never returns, with its constants; 0 for any other node. */
static uint32_t failure_key(const struct flow *flow, size_t id) {
    const struct node *node = &flow->nodes.items[id];
    if (node->opcode != VM_CALL || node->is_expanded || node[1].opcode != VM_UNREACHABLE)
        return 0;
    uint32_t key = key_mix(1, node->immediate);
    for (size_t i = 0; key && i < node->operand_count; i++)
        key = flow_constant(flow, node, i) ? key_mix(key, flow_constant(flow, node, i)->immediate) : 0;
    return key;
}

/* Lines that fail in the same way come to share one call, which wasm-opt takes from the first of them. */
static void match_failures(struct pairing *p) {
    struct intern keys = {0};
    LIST(uint32_t) firsts = {0};
    for (size_t id = 0; id < p->twin.nodes.len; id++) {
        uint32_t key = failure_key(&p->twin, id), partner = p->twin.nodes.items[id].partner;
        if (!key)
            continue;
        uint32_t number = intern_add(&keys, p->arena, SPAN_OF(key));
        if (number == firsts.len)
            LIST_PUSH(p->arena, &firsts, id);
        if (partner != NO_NODE && p->twin.nodes.items[firsts.items[number]].partner == NO_NODE) {
            part(p, partner);
            pairing_join(p, partner, firsts.items[number]);
        }
    }
}

void match_details(struct pairing *pairing) {
    sequence_pair(pairing, PAIR_ANY_CALLS);
    match_failures(pairing);
    pairing_join(pairing, pairing->deployed.nodes.len - 1, pairing->twin.nodes.len - 1);
    match_consumers(pairing);
    match_leaves(pairing);
    match_between(pairing, 1);
    match_between(pairing, -1);
    match_consumers(pairing);
    match_leaves(pairing);
}

uint32_t *match_origins(const struct pairing *pairing) {
    const struct flow *flow = &pairing->deployed;
    const struct node *nodes = flow->nodes.items;
    uint32_t *origins = ARENA_ARRAY(pairing->arena, uint32_t, flow->nodes.len);
    for (size_t id = flow->nodes.len; id-- > 0;) {
        origins[id] = nodes[id].partner;
        if (origins[id] == NO_NODE && nodes[id].consumer != NO_NODE && nodes[nodes[id].consumer].opcode != VM_END)
            origins[id] = origins[nodes[id].consumer];
    }
    uint32_t previous = 0;
    for (size_t id = 0; id < flow->nodes.len; id++) {
        if (nodes[id].opcode == VM_CALL && nodes[id].partner == NO_NODE)
            origins[id] = NO_NODE;
        else if (origins[id] == NO_NODE)
            origins[id] = previous;
        else
            previous = origins[id];
    }
    return origins;
}
