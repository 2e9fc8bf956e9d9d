/* trace.c: grows the tree of calling contexts, and bounds its size. */
#include "trace/code.h"

#include <stdlib.h>

/* Recursion can make a new path with every call. Once it has made this many nodes more than the path is long, a call
 * whose site is on the path already uses that node again. So one descent, however deep, is kept whole. */
enum { RECURSIVE_NODE_LIMIT = 256 };

/* Folding is no bound, since paths multiply without recursion too. A node weighs as much as the instructions that a
 * reader gets from it, and NODE_WEIGHT more. Once the tree is this heavy, each function has one node for all new paths.
 */
enum { WEIGHT_LIMIT = 4 << 20, NODE_WEIGHT = 64 };

enum { FIRST_TALLY_CAPACITY = 4 };

struct trace_link {
    struct trace_node *node;
    struct trace_link *next;
};

static void *add_node(struct trace *trace, size_t size, struct trace_node header) {
    struct trace_node *node = memset(arena_alloc(&trace->arena, size), 0, size);
    *node = header;
    node->id = (uint32_t)trace->nodes.len;
    node->depth = node->parent ? node->parent->depth + 1 : 0;
    LIST_PUSH(&trace->arena, &trace->nodes, node);
    trace->weight += NODE_WEIGHT;
    return node;
}

static struct trace_node *add_work(struct trace *trace, struct trace_node header) {
    return add_node(trace, sizeof(struct trace_work), header);
}

static struct trace_node *add_wasm(struct trace *trace, struct trace_node *parent, uint32_t offset,
                                   const struct trace_code *code) {
    trace->weight += code->step_count;
    return add_node(trace, sizeof(struct trace_wasm) + code->slot_count * sizeof(union trace_slot),
                    (struct trace_node){.parent = parent, .offset = offset, .kind = TRACE_WASM, .code = code});
}

static struct trace_node *remember(struct trace *trace, struct trace_link **site, struct trace_node *node) {
    if (site) {
        struct trace_link *link = arena_alloc(&trace->arena, sizeof *link);
        *link = (struct trace_link){node, *site};
        *site = link;
    }
    return node;
}

struct trace *trace_new(enum trace_mode mode) {
    struct trace *trace = heap_calloc(1, sizeof *trace);
    trace->mode = mode;
    trace->root = trace->current = add_work(trace, (struct trace_node){.kind = TRACE_ROOT, .calls = 1, .name = "root"});
    return trace;
}

void trace_free(struct trace *trace) {
    if (!trace)
        return;
    arena_free(&trace->arena);
    free(trace->segments);
    free(trace);
}

struct trace_node *trace_work_callee(struct trace *trace, struct trace_node *parent, uint32_t offset,
                                     struct trace_link **site, enum trace_kind kind, const char *name) {
    if (trace->mode == TRACE_OFF)
        return trace->root;
    for (struct trace_link *link = site ? *site : NULL; link; link = link->next)
        if (link->node->name == name) /* names are constants, so the pointers will do */
            return link->node;
    struct trace_node header = {.parent = parent, .offset = offset, .kind = kind, .name = name};
    return remember(trace, site, add_work(trace, header));
}

static struct trace_node *enter(struct trace *trace, struct trace_node *node) {
    node->calls++;
    return trace_resume(trace, node);
}

struct trace_node *trace_enter(struct trace *trace, const char *name) {
    return enter(
        trace, trace_work_callee(trace, trace->current, TRACE_NO_OFFSET, trace_current_site(trace), TRACE_WORK, name));
}

struct trace_node *trace_enter_contract(struct trace *trace, const uint8_t contract[TRACE_ID_SIZE],
                                        struct span function) {
    if (trace->mode == TRACE_OFF)
        return trace->root;
    for (struct trace_link *link = *trace_current_site(trace); link; link = link->next)
        if (link->node->kind == TRACE_CONTRACT && memcmp(link->node->call->contract, contract, TRACE_ID_SIZE) == 0 &&
            span_equal(link->node->call->function, function))
            return enter(trace, link->node);

    struct trace_call *call = ARENA_NEW(&trace->arena, struct trace_call);
    memcpy(call->contract, contract, TRACE_ID_SIZE);
    call->function = arena_span(&trace->arena, function);
    call->entry = TRACE_NO_FUNCTION;
    struct trace_node header = {.parent = trace->current, .kind = TRACE_CONTRACT, .call = call};
    return enter(trace, remember(trace, trace_current_site(trace), add_work(trace, header)));
}

/* Also serves a run with no trace: the interpreter always counts, so that its loop has no test for that. */
static struct trace_node *shared_node(struct trace *trace, const struct trace_code *code) {
    if (!trace->overflow)
        trace->overflow =
            add_work(trace, (struct trace_node){.parent = trace->root, .kind = TRACE_WORK, .name = "other call paths"});
    uint32_t index = intern_add(&trace->shared_codes, &trace->arena, SPAN_OF(code));
    if (index == trace->shared_nodes.len) {
        struct trace_node *node = add_wasm(trace, trace->overflow, TRACE_NO_OFFSET, code);
        LIST_PUSH(&trace->arena, &trace->shared_nodes, node);
    }
    return trace->shared_nodes.items[index];
}

/* The nearest node on the path, within this contract call, that the same instruction led to. */
static struct trace_node *earlier_call(struct trace_node *node, uint32_t offset, const struct trace_code *code) {
    for (; node->kind == TRACE_WASM; node = node->parent)
        if (node->offset == offset && node->code == code)
            return node;
    return NULL;
}

static struct trace_node *new_callee(struct trace *trace, struct trace_node *parent, uint32_t offset,
                                     const struct trace_code *code) {
    if (trace->mode == TRACE_OFF || trace->weight >= WEIGHT_LIMIT)
        return shared_node(trace, code);
    struct trace_node *earlier = earlier_call(parent, offset, code);
    if (earlier && trace->recursive_nodes >= RECURSIVE_NODE_LIMIT + parent->depth) {
        trace->folded = true;
        return earlier;
    }
    trace->recursive_nodes += earlier != NULL;
    return add_wasm(trace, parent, offset, code);
}

struct trace_wasm *trace_wasm_callee(struct trace *trace, struct trace_node *parent, uint32_t offset,
                                     struct trace_link **site, const struct trace_code *code) {
    for (struct trace_link *link = site ? *site : NULL; link; link = link->next)
        if (link->node->code == code)
            return (struct trace_wasm *)link->node;
    return (struct trace_wasm *)remember(trace, site, new_callee(trace, parent, offset, code));
}

/* Most nodes see a few of the cost types, so the list starts small. Its capacity is the next power of two. */
void trace_add_tally(struct trace *trace, unsigned cost_type) {
    struct trace_work *work = (struct trace_work *)trace->current;
    size_t count = work->tally_count;
    if (count == 0)
        work->tallies = arena_alloc(&trace->arena, FIRST_TALLY_CAPACITY * sizeof *work->tallies);
    else if (count >= FIRST_TALLY_CAPACITY && (count & (count - 1)) == 0)
        work->tallies = arena_grow(&trace->arena, work->tallies, &count, sizeof *work->tallies);
    work->tallies[work->tally_count] = (struct trace_tally){0};
    work->places[cost_type] = ++work->tally_count;
    work->types[cost_type / 64] |= (uint64_t)1 << cost_type % 64;
}

static uint64_t add(uint64_t a, uint64_t b) {
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

void trace_add_tallies(const struct trace_node *node, struct trace_tally *by_type) {
    const struct trace_work *work = (const struct trace_work *)node;
    for (unsigned word = 0; node->kind != TRACE_WASM && word < COUNT_OF(work->types); word++) {
        for (uint64_t left = work->types[word]; left; left &= left - 1) {
            unsigned type = 64 * word + (unsigned)__builtin_ctzll(left);
            const struct trace_tally *tally = &work->tallies[work->places[type] - 1];
            struct trace_tally *sum = &by_type[type];
            *sum = (struct trace_tally){add(sum->iterations, tally->iterations), add(sum->inputs, tally->inputs),
                                        add(sum->cpu, tally->cpu), add(sum->mem, tally->mem)};
        }
    }
}

struct trace_tally trace_total_of(const struct trace_node *node) {
    struct trace_tally total = {0};
    if (node->kind == TRACE_WASM)
        return total;
    const struct trace_work *work = (const struct trace_work *)node;
    for (size_t i = 0; i < work->tally_count; i++) {
        total.iterations += work->tallies[i].iterations;
        total.inputs += work->tallies[i].inputs;
        total.cpu += work->tallies[i].cpu;
        total.mem += work->tallies[i].mem;
    }
    return total;
}

struct trace_call *trace_call_of(const struct trace_node *node) {
    while (node && node->kind != TRACE_CONTRACT)
        node = node->parent;
    return node ? node->call : NULL;
}
