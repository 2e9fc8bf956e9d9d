/* code.c: works out what each instruction did from a WASM node's counters and its function's plan. */
#include "trace/code.h"

#include <stdlib.h>

struct trace_stop {
    uint32_t offset;
    uint64_t count;
    struct trace_cause *cause;
    struct trace_stop *next; /* at a higher offset */
};

/* The list is in order of offset, so that a pass over the plan meets the stops one after another. */
void trace_stop(struct trace *trace, struct trace_wasm *wasm, uint32_t offset) {
    struct trace_stop **place = &wasm->stops;
    while (*place && (*place)->offset < offset)
        place = &(*place)->next;
    if (!*place || (*place)->offset != offset) {
        struct trace_stop *stop = arena_alloc(&trace->arena, sizeof *stop);
        *stop = (struct trace_stop){.offset = offset, .next = *place};
        *place = stop;
    }
    (*place)->count++;
    trace->has_stops = true;
}

static struct trace_stop *stop_at(const struct trace_wasm *wasm, uint32_t offset) {
    struct trace_stop *stop = wasm->stops;
    while (stop && stop->offset != offset)
        stop = stop->next;
    return stop;
}

struct trace_cause *trace_add_cause(struct trace *trace, struct trace_wasm *wasm, uint32_t offset) {
    struct trace_stop *stop = stop_at(wasm, offset);
    if (stop->cause)
        return NULL;
    return stop->cause = ARENA_NEW(&trace->arena, struct trace_cause);
}

const struct trace_cause *trace_cause_at(const struct trace_node *node, uint32_t offset) {
    const struct trace_stop *stop = stop_at((const struct trace_wasm *)node, offset);
    return stop ? stop->cause : NULL;
}

/* A pass over a node's plan, from its first step to its last. */
struct pass {
    const struct trace_wasm *wasm;
    uint64_t flow;
    uint64_t *arrivals; /* by label */
    const struct trace_stop *stop;
};

/* Counted branches come first, because a loop needs its back edges before the pass gets to them. */
static struct pass begin_pass(const struct trace_wasm *wasm, const struct trace_plan *plan, uint64_t *arrivals) {
    memset(arrivals, 0, wasm->node.code->label_count * sizeof *arrivals);
    for (const struct trace_step *step = plan->steps, *end = step + plan->step_count; step < end; step++)
        if (step->action == TRACE_STEP_BRANCH)
            arrivals[step->label] += wasm->slots[step->slot].count;
    return (struct pass){wasm, wasm->node.calls, arrivals, wasm->stops};
}

/* Returns how often control got to the step. */
static inline uint64_t pass_step(struct pass *pass, const struct trace_step *step) {
    uint64_t hits = pass->flow;
    if (UNLIKELY(pass->stop && pass->stop->offset == step->offset)) {
        pass->flow -= pass->stop->count;
        pass->stop = pass->stop->next;
    }
    if (step->action == TRACE_STEP_BRANCH) {
        pass->flow -= pass->wasm->slots[step->slot].count;
    } else if (step->action == TRACE_STEP_JUMP) {
        pass->arrivals[step->label] += pass->flow;
        pass->flow = 0;
    } else if (step->action == TRACE_STEP_LABEL) {
        pass->flow += pass->arrivals[step->label];
    }
    return hits;
}

uint64_t *trace_flows(const struct trace_wasm *wasm) {
    const struct trace_code *code = wasm->node.code;
    uint64_t *flows = heap_calloc((size_t)code->step_count + code->label_count, sizeof *flows);
    struct pass pass =
        begin_pass(wasm, &(struct trace_plan){code->steps, .step_count = code->step_count}, flows + code->step_count);
    for (uint32_t i = 0; i < code->step_count; i++)
        flows[i] = pass_step(&pass, &code->steps[i]);
    return flows;
}

static void reserve(struct trace_reader *reader, const struct trace_code *code) {
    /* The counts are one for each label and one for each open region, of which there are fewer than steps. */
    size_t needed = (size_t)code->step_count + code->label_count + 1;
    if (needed <= reader->capacity)
        return;
    reader->capacity = 2 * needed;
    reader->instructions = heap_realloc(reader->instructions, reader->capacity * sizeof *reader->instructions);
    reader->counts = heap_realloc(reader->counts, reader->capacity * sizeof *reader->counts);
}

/* If the step at `start` is plain, adds to it the plain ones that follow. Returns the next that is left. */
static uint32_t end_of_run(const struct trace_code *code, uint32_t start, struct trace_step *joined,
                           uint16_t *dearest) {
    uint32_t end = start + 1;
    for (; joined->action == TRACE_STEP_PLAIN && end < code->step_count; end++) {
        const struct trace_step *step = &code->steps[end];
        if (step->action != TRACE_STEP_PLAIN || joined->fuel + step->fuel > UINT16_MAX)
            break;
        joined->offset = step->fuel ? step->offset : joined->offset;
        joined->fuel += step->fuel;
        *dearest = MAX(*dearest, step->fuel);
    }
    return end;
}

struct trace_plan trace_plan_of(const struct trace_code *code, bool joins, struct arena *arena) {
    struct trace_step *steps = heap_realloc(NULL, code->step_count * sizeof *steps);
    uint16_t *dearest = heap_realloc(NULL, code->step_count * sizeof *dearest);
    uint32_t *starts = heap_realloc(NULL, (code->step_count + 1) * sizeof *starts), count = 0;
    for (uint32_t i = 0; i < code->step_count;) {
        starts[count] = i;
        steps[count] = code->steps[i];
        dearest[count] = steps[count].fuel;
        i = joins ? end_of_run(code, i, &steps[count], &dearest[count]) : i + 1;
        count += !joins || steps[count].fuel || steps[count].action != TRACE_STEP_PLAIN;
    }
    starts[count] = code->step_count;
    uint32_t *counted = ARENA_ARRAY(arena, uint32_t, code->slot_count), counted_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (steps[i].action == TRACE_STEP_BRANCH || steps[i].action == TRACE_STEP_RUN_TIME)
            counted[counted_count++] = steps[i].slot;
    struct trace_plan plan = {arena_copy(arena, steps, count * sizeof *steps),
                              count,
                              arena_copy(arena, dearest, count * sizeof *dearest),
                              arena_copy(arena, starts, (count + 1) * sizeof *starts),
                              counted,
                              counted_count};
    free(steps);
    free(dearest);
    free(starts);
    return plan;
}

bool trace_reads_alike(const struct trace_plan *plan, const struct trace_node *a, const struct trace_node *b) {
    const struct trace_wasm *first = (const struct trace_wasm *)a, *second = (const struct trace_wasm *)b;
    bool alike = a->calls == b->calls && !first->stops && !second->stops;
    for (uint32_t i = 0; alike && i < plan->counted_count; i++)
        alike = first->slots[plan->counted[i]].count == second->slots[plan->counted[i]].count;
    return alike;
}

size_t trace_read(struct trace_reader *reader, const struct trace_node *node) {
    return trace_read_by(reader, node, &(struct trace_plan){node->code->steps, .step_count = node->code->step_count});
}

size_t trace_read_by(struct trace_reader *reader, const struct trace_node *node, const struct trace_plan *plan) {
    const struct trace_wasm *wasm = (const struct trace_wasm *)node;
    const struct trace_code *code = node->code;
    reserve(reader, code);
    struct pass pass = begin_pass(wasm, plan, reader->counts);
    uint64_t *entries = reader->counts + code->label_count; /* of the innermost region; the top of a stack */
    *entries = 0;
    struct trace_instruction *out = reader->instructions;
    const struct trace_step *step = plan->steps;
    for (uint32_t i = 0, count = plan->step_count; i < count; i++, step++) {
        uint64_t hits = pass_step(&pass, step);
        uint64_t run_time = step->action == TRACE_STEP_RUN_TIME ? wasm->slots[step->slot].count : 0;
        if (step->action == TRACE_STEP_OPEN)
            *++entries = pass.flow;
        else if (step->action == TRACE_STEP_CLOSE)
            entries--;
        if (!step->fuel || !*entries)
            continue;
        uint64_t paid = *entries * step->fuel + run_time, skipped = (*entries - hits) * step->fuel;
        /* An `if` and the region that it opens are two steps of one instruction. */
        if (step->action == TRACE_STEP_OPEN && out > reader->instructions && out[-1].offset == step->offset)
            out[-1].paid += paid;
        else
            *out++ = (struct trace_instruction){step->offset, i, paid, skipped, hits, *entries};
    }
    return (size_t)(out - reader->instructions);
}

/* The sums of the slots that hold no counts mean nothing, and no step reads them. */
trace_node_list trace_sum_by_function(const struct trace *trace, struct arena *arena) {
    trace_node_list nodes = {0};
    struct intern codes = {0};
    LIST(struct trace_wasm *) sums = {0};
    for (size_t i = 0; i < trace->nodes.len; i++) {
        const struct trace_wasm *wasm = (const struct trace_wasm *)trace->nodes.items[i];
        if (trace->nodes.items[i]->kind != TRACE_WASM)
            continue;
        const struct trace_code *code = wasm->node.code;
        uint32_t number = wasm->stops ? INTERN_ABSENT : intern_add(&codes, arena, SPAN_OF(code));
        if (number < sums.len) {
            sums.items[number]->node.calls += wasm->node.calls;
            for (uint32_t slot = 0; slot < code->slot_count; slot++)
                sums.items[number]->slots[slot].count += wasm->slots[slot].count;
            continue;
        }
        struct trace_wasm *copy = arena_copy(arena, wasm, sizeof *wasm + code->slot_count * sizeof *wasm->slots);
        if (!wasm->stops)
            LIST_PUSH(arena, &sums, copy);
        LIST_PUSH(arena, &nodes, &copy->node);
    }
    return nodes;
}

void trace_reader_free(struct trace_reader *reader) {
    free(reader->instructions);
    free(reader->counts);
    *reader = (struct trace_reader){0};
}
