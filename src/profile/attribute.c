/* attribute.c: turns the trace's tree of code offsets into the profile's tree of source stacks.
 *
 * An export is a wrapper that a macro wrote around the user's function. So that a contract call is one frame with the
 * user's name for it, that frame is held back until it is known at which line to put it: the line that the function is
 * at, its first line while the wrapper decodes its arguments, and no line for the host's work such as instantiation. */
#include "base/text.h"
#include "profile/attribution.h"

/* First pass: the source of each node. */

static void locate_wasm(struct attribution *a, const struct trace_node *node, struct context *context) {
    const uint8_t *contract = context->entry ? context->entry->node->call->contract : node->code->module->hash;
    const struct module *module = context->entry && context->entry->node->call->module == node->code->module
                                      ? context->entry->module
                                      : routines_module(&a->routines, node->code->module, contract);
    const struct location *caller = context->call;
    if (node->parent->kind == TRACE_CONTRACT)
        caller = symbols_export(module->symbols, node->parent->call->function);
    context->routine = routines_get(&a->routines, module, node->code, caller);
    struct entry *entry = context->entry;
    if (entry && !entry->source)
        entry->source = routine_find_export(&a->routines, context->routine, entry->node->call->function);
}

static void locate(struct attribution *a, const struct trace_node *node) {
    struct context *context = &a->contexts[node->id], *parent = &a->contexts[node->parent->id];
    context->entry = parent->entry;
    context->call = parent->routine ? routine_locate_call(&a->routines, parent->routine, node->offset) : NULL;
    context->placement = context->call ? context->call->placement : parent->placement;
    if (node->kind == TRACE_WASM) {
        locate_wasm(a, node, context);
    } else if (node->kind == TRACE_CONTRACT && node->call->module) {
        context->entry = ARENA_NEW(a->builder->scratch, struct entry);
        context->entry->node = node;
        context->entry->module = routines_module(&a->routines, node->call->module, node->call->contract);
    }
}

/* Second pass: the stacks. */

static struct profile_function *function_at(const struct attribution *a, uint32_t row) {
    return &a->builder->profile->functions.items[row];
}

/* This and its callers are inline so that a cursor stays in registers: reading one whole just after its fields were
 * written stalls the processor. */
ALWAYS_INLINE void push(struct attribution *a, struct cursor *cursor, uint32_t function, struct place place,
                        bool inlined) {
    cursor->stack = tables_stack(&a->builder->tables, cursor->stack, function, place, inlined);
    cursor->entry = NULL;
}

ALWAYS_INLINE void release_entry(struct attribution *a, struct cursor *cursor, bool in_wasm) {
    if (!cursor->entry)
        return;
    struct place place = function_at(a, cursor->entry->function)->place;
    push(a, cursor, cursor->entry->function, (struct place){place.file, in_wasm ? place.line : 0}, false);
}

void attribution_release_entry(struct attribution *a, struct cursor *cursor, bool in_wasm) {
    release_entry(a, cursor, in_wasm);
}

/* Offers a frame to a stack, which may fold it away. */
ALWAYS_INLINE void push_frame(struct attribution *a, struct cursor *cursor, const struct module *module,
                              const struct source_frame *frame, bool inlined) {
    bool shown = routines_show(&a->routines, cursor->last, frame->origin);
    cursor->last = frame->origin;
    if (!shown)
        return;
    uint32_t function = routines_function(&a->routines, module, frame);
    bool is_entry = cursor->entry && cursor->entry->function == function;
    if (!is_entry)
        release_entry(a, cursor, true);
    uint32_t line = is_entry && !frame->line ? frame->decl_line : frame->line;
    push(a, cursor, function, routines_place(&a->routines, frame, line), inlined && !is_entry);
}

/* An export's outermost frame gives way to the call's. It may have another export's name, if the two were merged. */
ALWAYS_INLINE void push_export(struct attribution *a, struct cursor *cursor, const struct source_frame *frame) {
    if (!origin_is_own(frame->origin))
        return;
    push(a, cursor, cursor->entry->function, routines_place(&a->routines, frame, frame->line), false);
    cursor->last = frame->origin;
}

static bool is_export(const struct attribution *a, const struct trace_node *node) {
    return node->parent->kind == TRACE_CONTRACT && a->contexts[node->id].cursor.entry;
}

struct cursor attribution_cursor_at(struct attribution *a, const struct trace_node *node,
                                    const struct location *location, uint32_t depth) {
    const struct context *context = &a->contexts[node->id];
    struct cursor cursor = context->cursor;
    for (uint32_t level = 0; level < depth; level++) {
        if (!level && is_export(a, node))
            push_export(a, &cursor, location->frames);
        else
            push_frame(a, &cursor, context->routine->module, &location->frames[level], level > 0);
    }
    return cursor;
}

/* The same for all of a location's frames. Without lines there is one location, for a node's fuel and all its calls. */
ALWAYS_INLINE struct cursor cursor_inside(struct attribution *a, const struct trace_node *node,
                                          const struct location *location) {
    struct context *context = &a->contexts[node->id];
    if (context->has_inner)
        return context->inner;
    struct cursor cursor = attribution_cursor_at(a, node, location, location->depth);
    context->has_inner = context->routine->only_site;
    return context->inner = cursor;
}

static uint32_t stack_at(struct attribution *a, const struct trace_node *node, const struct location *location) {
    struct cursor cursor = cursor_inside(a, node, location);
    release_entry(a, &cursor, true);
    return cursor.stack;
}

ALWAYS_INLINE struct cost *spend(struct attribution *a, struct portion portion, enum placement placement) {
    struct builder *builder = a->builder;
    struct cost *self = &builder->profile->stacks.items[portion.stack].self;
    self->of[METRIC_CPU] += portion.cpu;
    self->of[METRIC_MEMORY] += portion.mem;
    builder->profile->inferred_cpu += placement == PLACED_BY_INFERENCE ? portion.cpu : 0;
    builder->profile->unplaced_cpu += placement == PLACED_NOWHERE ? portion.cpu : 0;
    if (builder->input->trace->mode == TRACE_TIMELINE && (portion.cpu || portion.mem))
        LIST_PUSH(builder->scratch, &builder->portions, portion);
    return self;
}

/* The instruction of a node that skips most. */
struct worst_skip {
    const struct site *site;
    uint64_t fuel;
};

static void pay_parcel(struct attribution *a, const struct trace_node *node, const struct parcel *parcel,
                       const struct trace_instruction *at) {
    struct site *site = parcel->site;
    uint64_t turn = a->routines.cache->turn;
    if (site->node != node->id || site->turn != turn) {
        *site = (struct site){turn, site->turn == turn ? site->location : parcel->location, .node = node->id};
        LIST_PUSH(a->builder->scratch, &a->paid_sites, site);
    }
    site->paid += at->entries * parcel->fuel;
    site->skipped += (at->entries - at->hits) * parcel->fuel;
}

/* Most nodes of a small function took the same way through it. */
static struct worst_skip read_only_site(struct attribution *a, const struct trace_node *node, struct routine *routine) {
    struct site *site = routine->only_site;
    if (!routine->last_read || !trace_reads_alike(&routine->plan, node, routine->last_read)) {
        size_t count = trace_read_by(&a->reader, node, &routine->plan);
        uint64_t paid = 0, skipped = 0, worst = 0;
        for (const struct trace_instruction *at = a->reader.instructions; at < a->reader.instructions + count; at++) {
            paid += at->paid;
            skipped += at->skipped;
            worst = MAX(worst, (at->entries - at->hits) * routine->plan.dearest[at->step]);
        }
        site->paid = paid;
        site->skipped = skipped;
        routine->worst_skip = worst;
        routine->last_read = node;
    }
    if (site->paid)
        LIST_PUSH(a->builder->scratch, &a->paid_sites, site);
    return (struct worst_skip){site, routine->worst_skip};
}

/* Sums a node's fuel by site, and lists those sites. */
static struct worst_skip read_sites(struct attribution *a, const struct trace_node *node, struct routine *routine) {
    struct worst_skip worst = {0};
    a->paid_sites.len = 0;
    if (routine->only_site)
        return read_only_site(a, node, routine);
    size_t count = trace_read_by(&a->reader, node, &routine->plan);
    for (const struct trace_instruction *at = a->reader.instructions; count--; at++) {
        const struct stretch *stretch = &routine->stretches[at->step];
        if (!stretch->parcels)
            routine_divide(&a->routines, routine, at->step);
        routine->hits[at->step] += at->hits;
        for (uint32_t i = 0; i < stretch->parcel_count; i++)
            pay_parcel(a, node, &stretch->parcels[i], at);
        /* Fuel that was taken at run time, or for the region that an `if` opens. */
        stretch->last->paid += at->paid - at->entries * routine->plan.steps[at->step].fuel;
        uint64_t skipped = (at->entries - at->hits) * routine->plan.dearest[at->step];
        if (skipped > worst.fuel)
            worst = (struct worst_skip){stretch->dearest, skipped};
    }
    return worst;
}

/* What a library's function skips, its caller can do nothing about, unless it was inlined. */
static void count_avoidable(struct builder *builder, const struct location *location, uint32_t stack, uint64_t cpu) {
    uint32_t level = 0;
    while (cpu && level < location->depth && !origin_is_own(location->frames[level].origin))
        level++;
    if (!cpu || level == location->depth)
        return;
    while (builder->avoidable.len <= stack)
        LIST_PUSH(builder->scratch, &builder->avoidable, 0);
    builder->avoidable.items[stack] += cpu;
}

static void attribute_wasm(struct attribution *a, const struct trace_node *node, struct context *context) {
    const struct trace *trace = a->builder->input->trace;
    struct worst_skip worst = read_sites(a, node, context->routine);
    for (size_t i = 0; i < a->paid_sites.len; i++) {
        const struct site *site = a->paid_sites.items[i];
        struct portion portion = {node->id, stack_at(a, node, site->location), site->paid * trace->fuel_cpu,
                                  site->paid * trace->fuel_mem};
        spend(a, portion, site->location->placement)->of[METRIC_SKIPPED] += site->skipped * trace->fuel_cpu;
        /* A rare path that is moved away leaves a call behind, so the dearest instruction stays. */
        uint64_t avoidable = site->skipped - (site == worst.site ? worst.fuel : 0);
        count_avoidable(a->builder, site->location, portion.stack, avoidable * trace->fuel_cpu);
    }
    if (a->paid_sites.len && !is_export(a, node)) {
        const struct source_frame *frame = a->paid_sites.items[0]->location->frames;
        if (routines_show(&a->routines, context->cursor.last, frame->origin))
            function_at(a, routines_function(&a->routines, context->routine->module, frame))->calls += node->calls;
    }
}

static uint32_t builtin_row(struct attribution *a, const char *name) {
    return tables_function(&a->builder->tables, name, WORK_BUILTIN, NO_PLACE);
}

/* The row of a host function, or of other work that has a constant name. */
static uint32_t work_row(struct attribution *a, const struct trace_node *node) {
    struct tables *tables = &a->builder->tables;
    uint32_t number = numbering_add(&a->work_names, &tables->scratch, (uintptr_t)node->name, node->kind);
    if (number == a->work_rows.len)
        LIST_PUSH(&tables->scratch, &a->work_rows,
                  node->kind == TRACE_HOST_FUNCTION
                      ? tables_function(tables, tables_join(tables, "[host] ", node->name, ""), WORK_HOST, NO_PLACE)
                      : builtin_row(a, tables_join(tables, "[", node->name, "]")));
    return a->work_rows.items[number];
}

/* Adds a bracketed frame, and counts the node's calls of it. */
static void push_work(struct attribution *a, struct cursor *cursor, const struct trace_node *node, uint32_t function) {
    function_at(a, function)->calls += node->calls;
    attribution_release_entry(a, cursor, node->parent->kind == TRACE_WASM);
    push(a, cursor, function, NO_PLACE, false);
    cursor->last = ORIGIN_OWN;
}

static void name_entry(struct attribution *a, struct entry *entry) {
    const struct source_frame *source = entry->source;
    if (source && !a->routines.all_frames) {
        entry->function = routines_function(&a->routines, entry->module, source);
        return;
    }
    const char *name = tables_join(&a->builder->tables, source ? "" : entry->module->prefix,
                                   text_safe(a->builder->scratch, entry->node->call->function), "");
    struct place place = source ? routines_place(&a->routines, source, source->decl_line) : NO_PLACE;
    entry->function = routines_named(&a->routines, entry->module, name, WORK_OWN, place);
}

/* Sets the cursor for the children of a node that is not WASM, and returns the stack for its own charges. */
static uint32_t enter_work(struct attribution *a, const struct trace_node *node, struct context *context) {
    struct arena *scratch = a->builder->scratch;
    struct cursor *cursor = &context->cursor;
    if (node->kind != TRACE_CONTRACT) {
        push_work(a, cursor, node, work_row(a, node));
    } else if (!node->call->module) {
        const char *kind = node->call->is_asset ? "[asset contract] " : "[contract] ";
        const char *name = tables_join(&a->builder->tables, kind, text_safe(scratch, node->call->function), "");
        push_work(a, cursor, node, builtin_row(a, name));
    } else {
        attribution_release_entry(a, cursor, false);
        name_entry(a, context->entry);
        *cursor = (struct cursor){cursor->stack, ORIGIN_MACRO, context->entry};
        struct cursor own = *cursor;
        push_work(a, &own, node, builtin_row(a, "[contract call]"));
        return own.stack;
    }
    return cursor->stack;
}

static void attribute_work(struct attribution *a, const struct trace_node *node, uint32_t stack) {
    struct trace_tally total = trace_total_of(node);
    a->builder->stack_of[node->id] = stack;
    struct cost *self =
        spend(a, (struct portion){node->id, stack, total.cpu, total.mem}, a->contexts[node->id].placement);
    if (node->kind == TRACE_HOST_FUNCTION)
        self->of[METRIC_HOSTCALLS] += node->calls;
}

static void attribute(struct attribution *a, const struct trace_node *node) {
    struct context *context = &a->contexts[node->id];
    const struct location *call = context->call;
    if (call && call->forwards && node->kind == TRACE_WASM)
        context->cursor = attribution_cursor_at(a, node->parent, call, call->depth - 1);
    else if (call)
        context->cursor = cursor_inside(a, node->parent, call);
    else
        context->cursor = a->contexts[node->parent->id].cursor;
    if (node->kind == TRACE_WASM)
        attribute_wasm(a, node, context);
    else
        attribute_work(a, node, enter_work(a, node, context));
}

/* Afterwards. */

/* A function that is called as a contract has mostly been counted already, as a frame inside its wrapper. */
static void count_entries(struct attribution *a) {
    const struct trace *trace = a->builder->input->trace;
    struct profile *profile = a->builder->profile;
    uint64_t *calls = ARENA_ARRAY(a->builder->scratch, uint64_t, profile->functions.len);
    for (size_t i = 0; i < trace->nodes.len; i++) {
        const struct entry *entry = a->contexts[i].entry;
        if (!entry || entry->node->id != i)
            continue;
        struct profile_function *function = function_at(a, entry->function);
        calls[entry->function] += entry->node->calls;
        function->calls = MAX(function->calls, calls[entry->function]);
        uint32_t line = tables_line(&a->builder->tables, entry->function, function->place);
        if (line != PROFILE_NONE)
            profile->lines.items[line].hits = MAX(profile->lines.items[line].hits, calls[entry->function]);
    }
}

static void take_notes(struct attribution *a) {
    for (size_t i = 0; i < a->routines.modules.len; i++) {
        struct module_symbols *symbols = a->routines.modules.items[i]->symbols;
        for (size_t note = 0; symbols_note(symbols, note); note++)
            builder_assume(a->builder, symbols_note(symbols, note));
    }
}

void builder_attribute_trace(struct builder *builder) {
    const struct profile_input *input = builder->input;
    const struct trace *trace = input->trace;
    struct attribution a = {
        .builder = builder,
        .routines = routines_begin(&builder->tables, input),
        .contexts = ARENA_ARRAY(builder->scratch, struct context, trace->nodes.len),
    };
    builder->cache = a.routines.cache;
    builder->stack_of = ARENA_ARRAY(builder->scratch, uint32_t, trace->nodes.len);
    size_t with_lines = 0;
    for (size_t i = 1; i < trace->nodes.len; i++) {
        locate(&a, trace->nodes.items[i]);
        with_lines += a.contexts[i].routine && !a.contexts[i].routine->only_site;
    }
    tables_expect_stacks(&builder->tables, trace->nodes.len + with_lines);
    attribute_work(&a, trace->root, PROFILE_ROOT);
    for (size_t i = 1; i < trace->nodes.len; i++)
        attribute(&a, trace->nodes.items[i]);

    routines_count(&a.routines);
    count_entries(&a);
    if (!input->result->ok && trace->failure.node)
        attribution_list_failure(&a, trace->failure);
    take_notes(&a);
    trace_reader_free(&a.reader);
}
