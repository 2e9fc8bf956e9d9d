/* inlining.c: plays wasm-opt's passes over whole functions on the call graph alone. Merging takes callers away, which
 * lets more be inlined, which makes more functions alike, so the order of those passes decides the outcome. */
#include "align/inlining.h"

#include "align/program.h"
#include "base/intern.h"

/* At -Oz, a function is inlined if it has one reference or is tiny. Sizes are in instructions. */
enum { TINY = 2, WORTH_MERGING = 12 };
enum { ROUNDS = 3, MAX_PASSES = 10, TRACKED_PARAMETERS = 64 };

struct body {
    uint32_t shape, constants; /* hashes of its code, which leave out whom it calls */
    uint32_t size;
    uint32_t parameters; /* those that it reads; wasm-opt takes the others away */
    bool only_forwards;
    LIST(uint32_t) callees;
    uint32_t merged_into; /* itself, if it was not */
    uint32_t references;
    bool is_root, is_inlined;
    bool gave, took; /* in this pass of inlining */
};

struct graph {
    struct arena *arena;
    struct body *bodies;
    uint32_t first, count; /* the imports come before `first` */
};

static struct body *body_of(const struct graph *graph, uint32_t function) {
    while (graph->bodies[function].merged_into != function)
        function = graph->bodies[function].merged_into;
    return &graph->bodies[function];
}

static bool is_live(const struct graph *graph, uint32_t function) {
    return graph->bodies[function].merged_into == function && !graph->bodies[function].is_inlined;
}

static void read_body(struct graph *graph, const struct vm_module *module, uint32_t index) {
    const struct vm_function *function = &module->functions[index];
    struct body *body = &graph->bodies[index];
    *body = (struct body){.merged_into = index, .parameters = function->import ? function->type->params.len : 0};
    bool is_read[TRACKED_PARAMETERS] = {0};
    size_t operations = 0;
    struct vm_reader reader = vm_reader_of(module->bytes, function->code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
        bool is_constant = opcode_is_constant(in.opcode);
        if (in.opcode == VM_CALL)
            LIST_PUSH(graph->arena, &body->callees, in.index);
        if (in.opcode == VM_LOCAL_GET && in.index < MIN(function->type->params.len, TRACKED_PARAMETERS)) {
            body->parameters += !is_read[in.index];
            is_read[in.index] = true;
        }
        body->size += in.opcode != VM_END;
        operations += !is_constant && in.opcode != VM_LOCAL_GET && in.opcode != VM_END;
        body->shape = key_mix(body->shape, in.opcode + (in.opcode == VM_CALL ? 0 : (uint64_t)in.index << 9) +
                                               (is_constant ? 0 : in.value << 32));
        body->constants = key_mix(body->constants, in.value);
    }
    body->only_forwards = operations == 1 && body->callees.len == 1;
}

/* A wrapper shrinks when its callee loses parameters, as one that takes a `self` of no size does. */
static void drop_dead_arguments(struct graph *graph) {
    for (int pass = 0; pass < ROUNDS; pass++)
        for (struct body *body = graph->bodies + graph->first; body < graph->bodies + graph->count; body++)
            if (body->only_forwards) {
                uint32_t passed = graph->bodies[body->callees.items[0]].parameters;
                body->size = MIN(body->size, 1 + passed);
                body->parameters = MIN(body->parameters, passed);
            }
}

static void mark_roots(struct graph *graph, const struct vm_module *module) {
    for (uint32_t i = 0; i < module->export_count; i++)
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            graph->bodies[module->exports[i].index].is_root = true;
    for (uint32_t i = 0; i < module->element_count; i++) {
        const uint32_t *slots = (const void *)module->elements[i].content.data;
        for (size_t slot = 0; slot < module->elements[i].content.len / sizeof *slots; slot++)
            if (slots[slot] < module->function_count)
                graph->bodies[slots[slot]].is_root = true;
    }
}

/* Makes one of equal functions and, if asked, of larger ones that differ only in constants. */
static bool merge(struct graph *graph, bool similar_too) {
    struct intern seen = {0};
    LIST(uint32_t) firsts = {0};
    bool merged = false;
    for (uint32_t i = graph->first; i < graph->count; i++) {
        struct body *body = &graph->bodies[i];
        if (!is_live(graph, i))
            continue;
        uint32_t shape = body->shape, constants = body->constants;
        for (size_t call = 0; call < body->callees.len; call++) {
            uint32_t callee = body->callees.items[call];
            shape = key_mix(shape, body_of(graph, callee)->merged_into);
            constants = key_mix(constants, graph->bodies[callee].constants); /* its callers pass what set it apart */
        }
        uint32_t key[] = {shape, similar_too && body->size >= WORTH_MERGING ? 0 : constants};
        uint32_t number = intern_add(&seen, graph->arena, SPAN_OF(key));
        if (number == firsts.len)
            LIST_PUSH(graph->arena, &firsts, i);
        body->merged_into = firsts.items[number];
        graph->bodies[body->merged_into].is_root |= body->is_root;
        merged |= body->merged_into != i;
    }
    return merged;
}

static void count_references(struct graph *graph) {
    for (struct body *body = graph->bodies; body < graph->bodies + graph->count; body++) {
        body->references = body->is_root;
        body->gave = body->took = false;
    }
    for (uint32_t i = graph->first; i < graph->count; i++)
        for (size_t call = 0; is_live(graph, i) && call < graph->bodies[i].callees.len; call++)
            body_of(graph, graph->bodies[i].callees.items[call])->references++;
}

/* In one pass, a function is either put into others or has others put into it. */
static bool inline_callees(struct graph *graph, struct body *body) {
    const uint32_t *callees = body->callees.items;
    size_t count = body->callees.len;
    memset(&body->callees, 0, sizeof body->callees);
    for (size_t call = 0; call < count; call++) {
        struct body *callee = body_of(graph, callees[call]);
        bool is_worth_it = callee->size <= TINY || (callee->references == 1 && !callee->gave);
        if (callee->merged_into < graph->first || callee == body || callee->took || !is_worth_it) {
            LIST_PUSH(graph->arena, &body->callees, callees[call]);
            continue;
        }
        for (size_t i = 0; i < callee->callees.len; i++)
            LIST_PUSH(graph->arena, &body->callees, callee->callees.items[i]);
        body->shape = key_mix(body->shape, callee->shape);
        body->constants = key_mix(body->constants, callee->constants);
        body->size += callee->size - MIN(callee->size, 1 + callee->parameters);
        callee->is_inlined = --callee->references == 0;
        callee->gave = body->took = true;
    }
    return body->took;
}

static bool inline_once(struct graph *graph) {
    count_references(graph);
    bool inlined = false;
    for (uint32_t i = graph->first; i < graph->count; i++)
        if (is_live(graph, i) && !graph->bodies[i].gave)
            inlined |= inline_callees(graph, &graph->bodies[i]);
    return inlined;
}

/* As after a wasm-opt that only rewrote the file. Any that optimises takes some function's parameter away. */
static bool has_same_functions(const struct vm_module *a, const struct vm_module *b) {
    bool same = a->function_count == b->function_count;
    for (uint32_t i = 0; same && i < a->function_count; i++)
        same = span_equal(a->functions[i].type->params, b->functions[i].type->params);
    return same;
}

bool *inlining_foretell(struct arena *arena, const struct vm_module *deployed, const struct vm_module *twin) {
    bool *inlined = ARENA_ARRAY(arena, bool, twin->function_count);
    if (has_same_functions(deployed, twin))
        return inlined;
    struct arena scratch = {0};
    struct graph graph = {&scratch, ARENA_ARRAY(&scratch, struct body, twin->function_count), twin->imported_functions,
                          twin->function_count};
    for (uint32_t i = 0; i < graph.count; i++)
        read_body(&graph, twin, i);
    mark_roots(&graph, twin);
    drop_dead_arguments(&graph);
    for (int round = 0; round < ROUNDS; round++) {
        for (int pass = 0; pass < MAX_PASSES && merge(&graph, false);)
            pass++;
        for (int pass = 0; pass < MAX_PASSES && inline_once(&graph);)
            pass++;
        merge(&graph, true);
    }
    for (uint32_t i = graph.first; i < graph.count; i++)
        inlined[i] = body_of(&graph, i)->is_inlined;
    arena_free(&scratch);
    return inlined;
}
