/* align.c: works through the pairs of functions, from the exports down, and keeps what each pairing found. */
#include "align/align.h"

#include "align/expansion.h"
#include "align/inlining.h"
#include "align/match.h"
#include "base/intern.h"

/* In multiples of the two modules' sizes. Real twins take less than a fifth of it. */
enum { WORK_LIMIT = 24 };

struct aligner {
    struct arena *arena;
    struct program deployed, twin;
    struct alignment result;
    struct intern pairs;
    uint32_t *known; /* see struct pairing */
    struct expander expander;
};

static struct view *view_of(struct aligner *al, uint32_t function, uint32_t twin_function) {
    if (function < al->deployed.module->imported_functions || function >= al->deployed.module->function_count ||
        twin_function < al->twin.module->imported_functions || twin_function >= al->twin.module->function_count)
        return NULL;
    uint32_t key[] = {function, twin_function};
    uint32_t number = intern_add(&al->pairs, al->arena, SPAN_OF(key));
    if (number == al->result.views.len) {
        struct view *view = ARENA_NEW(al->arena, struct view);
        *view = (struct view){.function = function, .twin_function = twin_function};
        LIST_PUSH(al->arena, &al->result.views, view);
        if (!al->result.functions[function])
            al->result.functions[function] = view;
        al->known[twin_function] = function;
    }
    return al->result.views.items[number];
}

static uint32_t twin_entry(const struct aligner *al, const struct view *view) {
    return vm_offset_of(al->twin.module, al->twin.module->functions[view->twin_function].body);
}

static void start_spots(struct aligner *al, struct view *view, size_t instructions) {
    const struct vm_module *module = al->deployed.module;
    view->spots = ARENA_ARRAY(al->arena, struct spot, view->spot_count = 1 + instructions);
    view->spots[0].offset = vm_offset_of(module, module->functions[view->function].body);
    view->spots[0].twin_offset = twin_entry(al, view);
}

static void fill_stub(struct aligner *al, struct arena *scratch, struct view *view) {
    struct flow flow = flow_of(scratch, &al->deployed, view->function, NULL, 0);
    start_spots(al, view, flow.nodes.len);
    for (size_t id = 0; id < flow.nodes.len; id++) {
        const struct node *node = &flow.nodes.items[id];
        view->spots[1 + id] = (struct spot){.offset = node->offset, .twin_offset = twin_entry(al, view)};
        if (node->opcode == VM_CALL)
            view->spots[1 + id].callee = view_of(al, node->immediate, view->twin_function);
    }
}

static void fill_view(struct aligner *al, struct arena *scratch, struct view *view) {
    struct pairing p = expansion_settle(&al->expander, scratch, view->function, view->twin_function);
    match_details(&p);
    const struct node *twin = p.twin.nodes.items;
    const struct inlining **inlinings = ARENA_ARRAY(scratch, const struct inlining *, p.twin.nodes.len);
    for (size_t id = 0; id < p.twin.nodes.len; id++)
        if (twin[id].is_expanded) {
            struct inlining call = {twin[id].offset,
                                    twin[id].inlining == NO_NODE ? NULL : inlinings[twin[id].inlining]};
            inlinings[id] = arena_copy(al->arena, &call, sizeof call);
        }
    const uint32_t *origins = match_origins(&p);
    doubts_add(&al->result.doubts, al->arena, &p, origins);
    start_spots(al, view, p.deployed.nodes.len);
    for (size_t id = 0; id < p.deployed.nodes.len; id++) {
        const struct node *node = &p.deployed.nodes.items[id];
        struct spot *spot = &view->spots[1 + id];
        spot->offset = node->offset;
        if (origins[id] == NO_NODE)
            continue;
        const struct node *origin = &twin[origins[id]];
        spot->twin_offset = origin->offset;
        spot->inlining = origin->inlining == NO_NODE ? NULL : inlinings[origin->inlining];
        if (node_is_inner_call(node))
            spot->callee = view_of(al, node->immediate, origin->immediate);
    }
    arena_free(p.arena);
}

/* The functions that can be reached by other means than a call. */
static void add_roots(struct aligner *al) {
    const struct vm_module *deployed = al->deployed.module, *twin = al->twin.module;
    struct intern names = {0};
    for (uint32_t i = 0; i < twin->export_count; i++)
        intern_add(&names, al->arena, twin->exports[i].name);
    for (uint32_t i = 0; i < deployed->export_count; i++) {
        uint32_t other = intern_find(&names, deployed->exports[i].name);
        if (deployed->exports[i].kind == VM_EXTERN_FUNCTION && other != INTERN_ABSENT)
            al->result.exports[i] = view_of(al, deployed->exports[i].index, twin->exports[other].index);
    }
    view_of(al, deployed->start, twin->start);
    for (uint32_t i = 0; i < MIN(deployed->element_count, twin->element_count); i++) {
        struct span a = deployed->elements[i].content, b = twin->elements[i].content;
        const uint32_t *slots = (const void *)a.data, *twin_slots = (const void *)b.data;
        for (size_t slot = 0; slot < MIN(a.len, b.len) / sizeof *slots; slot++)
            view_of(al, slots[slot], twin_slots[slot]);
    }
}

struct alignment align(struct arena *arena, const struct vm_module *deployed, const struct vm_module *twin) {
    struct arena scratch = {0};
    bool *inlined = inlining_foretell(&scratch, deployed, twin);
    struct aligner al = {
        .arena = arena,
        .deployed = program_of(&scratch, deployed, NULL),
        .twin = program_of(&scratch, twin, inlined),
        .result.functions = ARENA_ARRAY(arena, struct view *, deployed->function_count),
        .result.exports = ARENA_ARRAY(arena, struct view *, deployed->export_count),
        .known = ARENA_ARRAY(&scratch, uint32_t, twin->function_count),
    };
    for (uint32_t i = 0; i < twin->function_count; i++)
        al.known[i] = VM_NO_FUNCTION;
    al.expander = (struct expander){&al.deployed, &al.twin, al.known, .expand = inlined};
    add_roots(&al);
    for (size_t i = 0; i < al.result.views.len && !al.result.doubts.gave_up; i++) {
        struct view *view = al.result.views.items[i];
        struct arena pair_scratch = {0};
        functions_likeness(&al.deployed, view->function, &al.twin, view->twin_function, &view->is_stub);
        (view->is_stub ? fill_stub : fill_view)(&al, &pair_scratch, view);
        arena_free(&pair_scratch);
        al.result.doubts.gave_up = al.expander.work > WORK_LIMIT * (al.deployed.size + al.twin.size) + 100000;
    }
    arena_free(&scratch);
    return al.result;
}

struct spot *view_spot(const struct view *view, uint32_t offset) {
    size_t low = 0, high = view->spot_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (view->spots[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &view->spots[low];
}
