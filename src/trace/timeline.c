/* timeline.c: the order in which the nodes of a trace spent, in bounded memory. */
#include "trace/code.h"

/* A run that makes this many segments merges them as it goes. */
enum { RECORDED_SEGMENT_LIMIT = 1 << 20, FIRST_SEGMENT_CAPACITY = 256 };

/* A parent's id is lower than its children's, so the higher of the two cannot be the ancestor. */
static const struct trace_node *common_ancestor(const struct trace_node *a, const struct trace_node *b) {
    while (a != b) {
        if (a->id > b->id)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

/* Joins each run of segments shorter than `least` CPU into pieces of about that length. Returns how many segments
 * that leaves; unless `apply` is set, it changes nothing. */
static size_t merge_shorter(struct trace *trace, uint64_t least, bool apply) {
    size_t kept = 0;
    uint64_t last_cpu = least;
    for (size_t i = 0; i < trace->segment_count; i++) {
        struct trace_segment segment = trace->segments[i];
        if (last_cpu < least && segment.cpu < least) {
            last_cpu += segment.cpu;
            struct trace_segment *last = &trace->segments[kept - 1];
            if (apply)
                *last = (struct trace_segment){common_ancestor(last->node, segment.node), last_cpu,
                                               last->mem + segment.mem};
        } else {
            last_cpu = segment.cpu;
            if (apply)
                trace->segments[kept] = segment;
            kept++;
        }
    }
    return kept;
}

static void merge_down_to(struct trace *trace, size_t limit) {
    if (trace->segment_count <= limit)
        return;
    uint64_t least = 2;
    while (merge_shorter(trace, least, false) > limit)
        least += least / 2;
    trace->segment_count = merge_shorter(trace, least, true);
    trace->segments_merged = true;
}

static void add_segment(struct trace *trace, struct trace_segment segment) {
    if (!segment.cpu && !segment.mem)
        return;
    struct trace_segment *last = trace->segment_count ? &trace->segments[trace->segment_count - 1] : NULL;
    if (last && last->node == segment.node) {
        last->cpu += segment.cpu;
        last->mem += segment.mem;
        return;
    }
    if (trace->segment_count == RECORDED_SEGMENT_LIMIT) /* far below it, so that merging stays rare */
        merge_down_to(trace, RECORDED_SEGMENT_LIMIT / 8);
    if (trace->segment_count == trace->segment_capacity) {
        trace->segment_capacity = MAX(FIRST_SEGMENT_CAPACITY, 2 * trace->segment_capacity);
        trace->segments = heap_realloc(trace->segments, trace->segment_capacity * sizeof segment);
    }
    trace->segments[trace->segment_count++] = segment;
}

void trace_cut(struct trace *trace) {
    struct trace_work *work = (struct trace_work *)trace->current;
    struct trace_tally total = trace_total_of(&work->node);
    add_segment(trace, (struct trace_segment){&work->node, total.cpu - work->timed_cpu, total.mem - work->timed_mem});
    work->timed_cpu = total.cpu;
    work->timed_mem = total.mem;
}

void trace_cut_fuel(struct trace *trace, const struct trace_wasm *wasm, uint64_t fuel) {
    add_segment(trace, (struct trace_segment){&wasm->node, fuel * trace->fuel_cpu, fuel * trace->fuel_mem});
}

void trace_finish(struct trace *trace) {
    trace_resume(trace, trace->root);
    merge_down_to(trace, TRACE_SEGMENT_LIMIT);
}
