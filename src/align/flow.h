/* flow.h: a function as alignment compares it: its instructions in order, with the bodies of chosen callees put in
 * after their calls, and each linked to the instructions that gave it its operands. */
#pragma once

#include "align/program.h"

#define NO_NODE UINT32_MAX

enum { FLOW_HASHES = 4 };

struct node {
    uint32_t hash[FLOW_HASHES]; /* its key, then with its operands' keys, and so on down */
    uint64_t immediate;         /* a constant's value, a local's index, or the function that a call names */
    uint32_t offset;
    uint32_t first_operand, operand_count; /* in the flow's `operands` */
    uint32_t consumer;                     /* the node that pops its result */
    uint32_t value;    /* the node that computed its result, seen through locals, blocks and negations, if known */
    uint32_t inlining; /* the call whose body it is part of */
    uint32_t run;      /* equal for nodes that no label or jump parts */
    uint32_t partner;  /* its counterpart in the other flow */
    uint16_t opcode;
    bool is_landmark;
    bool is_expanded; /* a call that its callee's body follows */
};

struct flow {
    const struct program *program;
    uint32_t function;
    LIST(struct node) nodes;
    LIST(uint32_t) operands;
};

/* `expand` says, by function index, whose bodies to put in, and may be null. That stops at `limit` nodes. */
struct flow flow_of(struct arena *arena, const struct program *program, uint32_t function, const bool *expand,
                    size_t limit);

static inline uint32_t flow_operand(const struct flow *flow, const struct node *node, size_t index) {
    return flow->operands.items[node->first_operand + index];
}

/* The node that computed an operand, or null. */
static inline struct node *flow_value(const struct flow *flow, const struct node *node, size_t index) {
    uint32_t value = flow->nodes.items[flow_operand(flow, node, index)].value;
    return value == NO_NODE ? NULL : &flow->nodes.items[value];
}

/* The constant that is an operand, or null. One that came through a local does not count: that may be wrong. */
static inline const struct node *flow_constant(const struct flow *flow, const struct node *node, size_t index) {
    const struct node *operand = &flow->nodes.items[flow_operand(flow, node, index)];
    return opcode_is_constant(operand->opcode) ? operand : NULL;
}

/* A call of one of the module's own functions. */
static inline bool node_is_inner_call(const struct node *node) {
    return node->opcode == VM_CALL && node->hash[0] == KEY_CALL;
}

/* A landmark with no partner. An expanded call needs none, since its body stands for it. */
static inline bool node_is_alone(const struct node *node) {
    return node->is_landmark && node->partner == NO_NODE && !node->is_expanded;
}
