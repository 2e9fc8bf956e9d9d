/* code.c: works out what each instruction did from a WASM node's counters and its function's plan. */
#include "trace/code.h"

#include <stdlib.h>

struct trace_stop {
    uint32_t offset;
    uint64_t count;
    struct trace_stop *next; /* at a higher offset */
};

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

size_t trace_read(struct trace_reader *reader, const struct trace_node *node) {
    const struct trace_wasm *wasm = (const struct trace_wasm *)node;
    const struct trace_code *code = node->code;
    reserve(reader, code);

    /* Counted branches come first, because a loop needs its back edges before the pass gets to them. */
    uint64_t *arrivals = memset(reader->counts, 0, code->label_count * sizeof *arrivals);
    for (uint32_t i = 0; i < code->step_count; i++)
        if (code->steps[i].action == TRACE_STEP_BRANCH)
            arrivals[code->steps[i].label] += wasm->slots[code->steps[i].slot].count;

    uint64_t *entries = arrivals + code->label_count; /* of the innermost region; the top of a stack */
    *entries = 0;
    uint64_t flow = node->calls;
    const struct trace_stop *stop = wasm->stops;
    struct trace_instruction *out = reader->instructions;
    for (uint32_t i = 0; i < code->step_count; i++) {
        const struct trace_step *step = &code->steps[i];
        uint64_t hits = flow, run_time = 0;
        if (UNLIKELY(stop && stop->offset == step->offset)) {
            flow -= stop->count;
            stop = stop->next;
        }
        switch ((enum trace_action)step->action) {
        case TRACE_STEP_PLAIN: break;
        case TRACE_STEP_RUN_TIME: run_time = wasm->slots[step->slot].count; break;
        case TRACE_STEP_OPEN: *++entries = flow; break;
        case TRACE_STEP_CLOSE: entries--; break;
        case TRACE_STEP_BRANCH: flow -= wasm->slots[step->slot].count; break;
        case TRACE_STEP_JUMP:
            arrivals[step->label] += flow;
            flow = 0;
            break;
        case TRACE_STEP_LABEL: flow += arrivals[step->label]; break;
        }
        if (!step->fuel || !*entries)
            continue;
        uint64_t paid = *entries * step->fuel + run_time, skipped = (*entries - hits) * step->fuel;
        if (step->action == TRACE_STEP_OPEN && out > reader->instructions && out[-1].offset == step->offset)
            out[-1].paid += paid;
        else
            *out++ = (struct trace_instruction){step->offset, i, paid, skipped, hits};
    }
    return (size_t)(out - reader->instructions);
}

void trace_reader_free(struct trace_reader *reader) {
    free(reader->instructions);
    free(reader->counts);
    *reader = (struct trace_reader){0};
}
