/* flow.c: builds a flow by running the function's stack on nodes instead of values. A local holds whatever was last
 * put in it in the order of the text, which is not always so at run time, but errs alike in both builds. */
#include "align/flow.h"

enum { MAX_INLINE_DEPTH = 32, TRACKED_LOCALS = 256 };

struct label {
    size_t height;
    bool has_result, is_loop;
};

struct builder {
    struct arena *arena;
    struct flow flow;
    const bool *expand;
    size_t limit;
    LIST(uint32_t) stack;
    LIST(struct label) labels;
    uint32_t run;
    uint32_t callers[MAX_INLINE_DEPTH];
    unsigned depth;
};

static const struct label *label_at(const struct builder *b, uint32_t depth) {
    return &b->labels.items[b->labels.len - 1 - depth];
}

/* How many values an instruction pops, and whether it pushes one. */
static size_t arity(const struct builder *b, const struct vm_instruction *in, const struct vm_type *own, bool *pushes) {
    const struct vm_module *module = b->flow.program->module;
    const struct vm_type *type;
    *pushes = vm_opcodes[in->opcode].pushes;
    switch (in->opcode) {
    case VM_CALL:
    case VM_CALL_INDIRECT:
        type = in->opcode == VM_CALL ? module->functions[in->index].type : &module->types[in->index];
        *pushes = type->results.len;
        return type->params.len + (in->opcode == VM_CALL_INDIRECT);
    case VM_END: return *pushes = label_at(b, 0)->has_result;
    case VM_ELSE: return label_at(b, 0)->has_result;
    case VM_BR: return label_at(b, in->index)->has_result && !label_at(b, in->index)->is_loop;
    case VM_RETURN: return own->results.len;
    case VM_SELECT: *pushes = true; return 3;
    case VM_LOCAL_GET:
    case VM_GLOBAL_GET: *pushes = true; return 0;
    case VM_LOCAL_TEE: *pushes = true; return 1;
    case VM_DROP:
    case VM_LOCAL_SET:
    case VM_GLOBAL_SET: return 1;
    default: return vm_opcodes[in->opcode].pop_count;
    }
}

/* Dead code may pop more than there is. */
static void pop_operands(struct builder *b, struct node *node, uint32_t id, size_t count) {
    node->first_operand = b->flow.operands.len;
    node->operand_count = MIN(count, b->stack.len - label_at(b, 0)->height);
    b->stack.len -= node->operand_count;
    for (size_t i = 0; i < node->operand_count; i++) {
        uint32_t operand = b->stack.items[b->stack.len + i];
        LIST_PUSH(b->arena, &b->flow.operands, operand);
        b->flow.nodes.items[operand].consumer = id;
    }
}

static bool is_zero(const struct node *node) {
    return node && opcode_is_constant(node->opcode) && node->immediate == 0;
}

/* wasm-opt writes `x + -1` as `x - 1`, `x == 0` as `eqz x`, and `x <= 9` as `x < 10`. */
static uint32_t constant_hash(const struct node *node, const struct node *constant) {
    uint64_t value = constant->immediate;
    if (node->opcode == VM_I32_SUB)
        return key_mix(VM_I32_CONST, (uint32_t)-value);
    if (node->opcode == VM_I64_SUB)
        return key_mix(VM_I64_CONST, -value);
    return value == 0 && node->hash[0] == VM_I64_EQ ? 0 : constant->hash[0];
}

/* A sum, since wasm-opt swaps operands. It also drops and adds the arguments of inner calls, so those do not count. */
static void hash_operands(const struct flow *flow, struct node *node) {
    uint32_t sums[FLOW_HASHES] = {0};
    for (size_t i = 0; i < node->operand_count && !node_is_inner_call(node); i++) {
        const struct node *value = flow_value(flow, node, i);
        for (size_t level = 1; value && level < FLOW_HASHES; level++)
            if (opcode_is_constant(value->opcode))
                sums[level] += constant_hash(node, value);
            else if (level > 1)
                sums[level] += key_mix(value->hash[level - 1], 0);
    }
    for (size_t level = 1; level < FLOW_HASHES; level++)
        node->hash[level] = key_mix(node->hash[0], sums[level]);
}

/* wasm-opt moves the offset of a load or a store into its address, if that is a constant. This does the opposite. */
static void settle_address(const struct flow *flow, struct node *node) {
    if (vm_opcodes[node->opcode].immediate < VM_IMM_ACCESS1 || !node->operand_count || !flow_constant(flow, node, 0))
        return;
    struct node *address = flow_value(flow, node, 0);
    node->hash[0] = key_mix(node->opcode, node->immediate + address->immediate);
    address->hash[0] = key_mix(VM_I32_CONST, 0);
}

static uint32_t operand_value(const struct flow *flow, const struct node *node, size_t index) {
    return index < node->operand_count ? flow->nodes.items[flow_operand(flow, node, index)].value : NO_NODE;
}

static void follow_value(const struct flow *flow, struct node *node, uint32_t *local) {
    if (node->hash[0] == VM_I32_EQ && node->operand_count == 2 && is_zero(flow_value(flow, node, 1))) {
        node->hash[0] = VM_I32_EQZ;
        node->is_landmark = false;
    }
    if (node->opcode == VM_LOCAL_GET)
        node->value = *local;
    else if (node->hash[0] == VM_LOCAL_SET)
        node->value = *local = operand_value(flow, node, 0);
    else if (node->opcode == VM_END || node->hash[0] == VM_I32_EQZ)
        node->value = operand_value(flow, node, 0);
}

static void follow_control(struct builder *b, const struct vm_instruction *in) {
    switch (in->opcode) {
    case VM_BLOCK:
    case VM_LOOP:
    case VM_IF:
        LIST_PUSH(b->arena, &b->labels, (struct label){b->stack.len, in->index != VM_TYPE_NONE, in->opcode == VM_LOOP});
        b->run += in->opcode == VM_LOOP;
        break;
    case VM_END:
    case VM_ELSE:
    case VM_BR:
    case VM_BR_TABLE:
    case VM_RETURN:
    case VM_UNREACHABLE:
        b->stack.len = label_at(b, 0)->height;
        b->labels.len -= in->opcode == VM_END;
        b->run++;
        break;
    default: break;
    }
}

static bool should_expand(const struct builder *b, uint32_t callee) {
    if (!b->expand || !b->expand[callee] || b->depth == MAX_INLINE_DEPTH || b->flow.nodes.len >= b->limit)
        return false;
    for (unsigned i = 0; i < b->depth; i++)
        if (b->callers[i] == callee)
            return false;
    return true;
}

static void add_body(struct builder *b, uint32_t index, uint32_t call) {
    struct flow *flow = &b->flow;
    const struct vm_function *function = &flow->program->module->functions[index];
    uint32_t locals[TRACKED_LOCALS];
    for (size_t i = 0; i < MIN(function->local_count, TRACKED_LOCALS); i++)
        locals[i] = call == NO_NODE ? NO_NODE : operand_value(flow, &flow->nodes.items[call], i);
    b->callers[b->depth++] = index;
    LIST_PUSH(b->arena, &b->labels, (struct label){b->stack.len, function->type->results.len, false});
    struct vm_reader reader = vm_reader_of(flow->program->module->bytes, function->code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
        uint32_t id = flow->nodes.len;
        struct node node = {.hash = {program_key(flow->program, &in)},
                            .immediate = in.opcode == VM_CALL || opcode_is_local(in.opcode) ? in.index : in.value,
                            .offset = in.offset,
                            .consumer = NO_NODE,
                            .value = id,
                            .inlining = call,
                            .run = b->run,
                            .partner = NO_NODE,
                            .opcode = in.opcode,
                            .is_landmark = opcode_is_landmark(in.opcode),
                            .is_expanded = in.opcode == VM_CALL && should_expand(b, in.index)};
        bool pushes;
        pop_operands(b, &node, id, arity(b, &in, function->type, &pushes));
        follow_value(flow, &node, &locals[in.index % TRACKED_LOCALS]);
        settle_address(flow, &node);
        if (node.is_landmark)
            hash_operands(flow, &node);
        follow_control(b, &in);
        LIST_PUSH(b->arena, &flow->nodes, node);
        if (node.is_expanded)
            add_body(b, in.index, id);
        else if (pushes)
            LIST_PUSH(b->arena, &b->stack, id);
    }
    b->depth--;
}

struct flow flow_of(struct arena *arena, const struct program *program, uint32_t function, const bool *expand,
                    size_t limit) {
    struct builder b = {
        .arena = arena, .flow = {.program = program, .function = function}, .expand = expand, .limit = limit};
    b.flow.nodes.capacity = program->routines[function].size;
    b.flow.nodes.items = arena_alloc(arena, b.flow.nodes.capacity * sizeof(struct node));
    add_body(&b, function, NO_NODE);
    return b.flow;
}
