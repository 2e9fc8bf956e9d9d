/* stack.c: reads each function's frame from its first instructions, and finds the heaviest path of the call graph. */
#include "tune/stack.h"

#include "base/text.h"
#include "dwarf/demangle.h"
#include "trace/code.h"
#include "vm/instruction.h"

#include <stdlib.h>

enum { STACK_POINTER = 0, PROLOGUE_DEPTH = 8 };

#define UNKNOWN_FRAME UINT64_MAX

/* Frames */

struct value {
    enum { OTHER, CONSTANT, BELOW_POINTER } kind;
    int64_t number; /* for the last, how far below it may be */
};

static struct value combine(enum vm_opcode opcode, struct value left, struct value right) {
    if (left.kind != BELOW_POINTER || right.kind != CONSTANT)
        return (struct value){OTHER, 0};
    /* A mask aligns the pointer, which lowers it by less than the alignment. */
    int64_t fall = opcode == VM_I32_SUB ? right.number : opcode == VM_I32_ADD ? -right.number : ~right.number;
    return (struct value){BELOW_POINTER, left.number + fall};
}

struct prologue {
    struct value operands[PROLOGUE_DEPTH], *locals;
    size_t depth;
    uint64_t frame;
};

/* False for an instruction that is past the prologue. */
static bool follow(struct prologue *p, struct vm_instruction in) {
    struct value *top = p->operands + p->depth - (p->depth > 0);
    bool pushes = in.opcode == VM_I32_CONST || in.opcode == VM_LOCAL_GET || in.opcode == VM_GLOBAL_GET;
    if (pushes && p->depth == PROLOGUE_DEPTH)
        return false;
    switch (in.opcode) {
    case VM_I32_CONST: p->operands[p->depth++] = (struct value){CONSTANT, (int32_t)in.value}; return true;
    case VM_LOCAL_GET: p->operands[p->depth++] = p->locals[in.index]; return true;
    case VM_GLOBAL_GET:
        p->operands[p->depth++] = (struct value){in.index == STACK_POINTER ? BELOW_POINTER : OTHER, 0};
        return true;
    case VM_LOCAL_SET: p->depth--; /* fall through */
    case VM_LOCAL_TEE: p->locals[in.index] = *top; return true;
    case VM_GLOBAL_SET: p->depth--; return in.index != STACK_POINTER || top->kind == BELOW_POINTER;
    case VM_I32_ADD:
    case VM_I32_SUB:
    case VM_I32_AND:
        top[-1] = combine(in.opcode, top[-1], *top);
        p->depth--;
        if (top[-1].kind == BELOW_POINTER && top[-1].number > (int64_t)p->frame)
            p->frame = top[-1].number;
        return true;
    default: return false;
    }
}

/* After the prologue, the pointer may only be put back: from a local, or from a local and a constant. */
static bool moves_pointer(struct vm_instruction in, const enum vm_opcode before[2]) {
    if ((in.opcode != VM_GLOBAL_GET && in.opcode != VM_GLOBAL_SET) || in.index != STACK_POINTER)
        return false;
    bool is_sum = (before[0] == VM_I32_ADD || before[0] == VM_I32_SUB) && before[1] == VM_I32_CONST;
    return in.opcode == VM_GLOBAL_GET || (before[0] != VM_LOCAL_GET && !is_sum);
}

typedef LIST(uint32_t) function_list;

/* An indirect call may reach any function of the table that has its type. */
static void add_targets(const struct vm_module *module, uint32_t type, function_list *callees, struct arena *arena) {
    for (uint32_t i = 0; i < module->element_count; i++) {
        const uint32_t *targets = (const void *)module->elements[i].content.data;
        for (size_t j = 0; j < module->elements[i].content.len / sizeof *targets; j++)
            if (targets[j] < module->function_count &&
                module->functions[targets[j]].type->canonical == module->types[type].canonical)
                LIST_PUSH(arena, callees, targets[j]);
    }
}

static uint64_t read_function(const struct vm_module *module, const struct vm_function *function,
                              function_list *callees, struct arena *arena) {
    struct prologue prologue = {.locals = ARENA_ARRAY(arena, struct value, function->local_count)};
    struct vm_reader reader = vm_reader_of(module->bytes, function->code);
    enum vm_opcode before[2] = {VM_NOP, VM_NOP};
    bool is_in_prologue = true, is_known = true;
    for (struct vm_instruction in; vm_read_instruction(&reader, &in); before[1] = before[0], before[0] = in.opcode) {
        is_in_prologue = is_in_prologue && follow(&prologue, in);
        is_known &= is_in_prologue || !moves_pointer(in, before);
        if (in.opcode == VM_CALL)
            LIST_PUSH(arena, callees, in.index);
        else if (in.opcode == VM_CALL_INDIRECT)
            add_targets(module, in.index, callees, arena);
    }
    return is_known ? prologue.frame : UNKNOWN_FRAME;
}

/* The call graph */

struct graph {
    const struct vm_module *module;
    struct arena *arena;
    function_list reached, *callees;
    uint32_t *heaviest; /* by function: its callee on the heaviest path */
};

static const char *name_of(const struct graph *graph, uint32_t function) {
    struct span symbol = vm_function_names(graph->arena, graph->module)[function];
    struct buf name = {0};
    demangle(symbol.len ? arena_text(graph->arena, symbol) : arena_printf(graph->arena, "function %u", function),
             &name);
    return text_safe(graph->arena, buf_finish(&name, graph->arena));
}

static const char *describe_cycle(const struct graph *graph, uint32_t from) {
    for (size_t i = 0; i < graph->reached.len; i++)
        from = graph->heaviest[from];
    struct buf text = {0};
    buf_printf(&text, "it recurses: %s", name_of(graph, from));
    uint32_t at = from;
    do
        buf_printf(&text, " calls %s", name_of(graph, at = graph->heaviest[at]));
    while (at != from);
    return (const char *)buf_finish(&text, graph->arena).data;
}

/* As Bellman and Ford do: a path that still grows after a round for each function goes round a cycle that has a frame.
 * Recursion with no frame takes none of this stack. */
static void find_bound(struct stack_use *use, struct graph *graph) {
    uint64_t *depths = ARENA_ARRAY(graph->arena, uint64_t, graph->module->function_count);
    uint32_t grown = VM_NO_FUNCTION;
    for (size_t round = 0; round <= graph->reached.len && (!round || grown != VM_NO_FUNCTION); round++) {
        grown = VM_NO_FUNCTION;
        for (size_t i = graph->reached.len; i--;) {
            uint32_t caller = graph->reached.items[i];
            depths[caller] = MAX(depths[caller], use->frames[caller]);
            for (const uint32_t *callee = graph->callees[caller].items; callee < LIST_END(graph->callees[caller]);
                 callee++) {
                uint64_t depth = use->frames[caller] + MAX(depths[*callee], use->frames[*callee]);
                if (depth > depths[caller]) {
                    depths[caller] = depth;
                    graph->heaviest[grown = caller] = *callee;
                }
            }
            use->bound = MAX(use->bound, depths[caller]);
        }
    }
    if (grown != VM_NO_FUNCTION)
        use->unbounded = describe_cycle(graph, grown);
}

static void reach(struct graph *graph, bool *is_reached, uint32_t function) {
    if (!is_reached[function])
        LIST_PUSH(graph->arena, &graph->reached, function);
    is_reached[function] = true;
}

struct stack_use stack_analyse(const struct vm_module *module, struct arena *arena) {
    uint32_t count = module->function_count;
    struct stack_use use = {.frames = ARENA_ARRAY(arena, uint64_t, count)};
    if (!module->global_count || !module->globals[STACK_POINTER].is_mutable)
        return use;
    use.size = module->globals[STACK_POINTER].initial.value;
    struct graph graph = {module, arena, .callees = ARENA_ARRAY(arena, function_list, count),
                          .heaviest = ARENA_ARRAY(arena, uint32_t, count)};
    bool *is_reached = ARENA_ARRAY(arena, bool, count);
    for (uint32_t i = 0; i < module->export_count; i++)
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            reach(&graph, is_reached, module->exports[i].index);
    for (size_t i = 0; i < graph.reached.len; i++) {
        uint32_t function = graph.reached.items[i];
        if (module->functions[function].import)
            continue;
        uint64_t frame = read_function(module, &module->functions[function], &graph.callees[function], arena);
        if (frame == UNKNOWN_FRAME)
            use.unbounded = arena_printf(arena, "the frame of %s has no fixed size", name_of(&graph, function));
        else
            use.frames[function] = frame;
        for (size_t j = 0; j < graph.callees[function].len; j++)
            reach(&graph, is_reached, graph.callees[function].items[j]);
    }
    if (!use.unbounded)
        find_bound(&use, &graph);
    return use;
}

/* Each call of a contract has a memory of its own, so a sum starts again below any node that is not WASM. */
uint64_t stack_deepest(const struct stack_use *use, const uint8_t hash[TRACE_ID_SIZE], const struct trace *trace) {
    uint64_t *depths = heap_calloc(trace->nodes.len, sizeof *depths), deepest = 0;
    for (size_t i = 0; i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        if (node->kind == TRACE_WASM && node->calls && memcmp(node->code->module->hash, hash, TRACE_ID_SIZE) == 0)
            depths[i] = depths[node->parent->id] + use->frames[node->code->function];
        deepest = MAX(deepest, depths[i]);
    }
    free(depths);
    return deepest;
}
