/* timeline.c: lays the profile's frames along the trace's timeline.
 *
 * The trace says when each of its nodes spent, and the portions say on which frames. A WASM node has several, since
 * functions are inlined into it, and it prepays for them together. So each portion is cut in proportion to the segments
 * of its node. The timeline only orders costs: every sum comes from the frames. */
#include "profile/builder.h"
#include "profile/share.h"

#include <stdlib.h>

/* When cutting every portion at every segment would make more pieces than this, small ones are cut less often. */
enum { PIECE_LIMIT = 4 * TRACE_SEGMENT_LIMIT };

/* A segment of the trace, with the sums over the earlier ones of its node. */
struct mark {
    uint32_t segment;
    uint64_t cpu, mem;
};

struct schedule {
    LIST(struct mark) marks; /* ends with one for the whole, unless it is empty */
    uint64_t cpu, mem;       /* of its segments */
    uint64_t own_cpu;        /* of its portions */
    uint32_t shelter;        /* the nearest node on its path whose segments hold merged work of others */
};

/* A cost that is to be spread over the segments of a node, or that has been put at one segment. */
struct piece {
    uint32_t where, frame;
    uint32_t stack; /* the frame's dearest there, whose callers' lines are those of the node */
    uint64_t cpu, mem;
};

typedef LIST(struct piece) pieces;

static int by_where(const void *left, const void *right) {
    const struct piece *a = left, *b = right;
    if (a->where != b->where || a->frame != b->frame)
        return a->where != b->where ? ORDER(a->where, b->where) : ORDER(a->frame, b->frame);
    return a->cpu != b->cpu ? ORDER(b->cpu, a->cpu) : ORDER(a->stack, b->stack);
}

/* Sorts pieces, and joins those that have the same place and frame to the dearest of them. */
static void tidy(pieces *list) {
    if (list->len)
        qsort(list->items, list->len, sizeof *list->items, by_where);
    size_t kept = 0;
    for (size_t i = 0; i < list->len; i++) {
        if (kept && list->items[kept - 1].where == list->items[i].where &&
            list->items[kept - 1].frame == list->items[i].frame) {
            list->items[kept - 1].cpu += list->items[i].cpu;
            list->items[kept - 1].mem += list->items[i].mem;
        } else {
            list->items[kept++] = list->items[i];
        }
    }
    list->len = kept;
}

static struct schedule *make_schedules(struct builder *builder) {
    const struct trace *trace = builder->input->trace;
    struct schedule *schedules = ARENA_ARRAY(builder->scratch, struct schedule, trace->nodes.len);
    for (uint32_t i = 0; i < trace->segment_count; i++) {
        struct schedule *schedule = &schedules[trace->segments[i].node->id];
        LIST_PUSH(builder->scratch, &schedule->marks, (struct mark){i, schedule->cpu, schedule->mem});
        schedule->cpu += trace->segments[i].cpu;
        schedule->mem += trace->segments[i].mem;
    }
    for (size_t i = 0; i < builder->portions.len; i++)
        schedules[builder->portions.items[i].node].own_cpu += builder->portions.items[i].cpu;
    for (uint32_t i = 0; i < trace->nodes.len; i++) {
        struct schedule *schedule = &schedules[i];
        if (schedule->marks.len)
            LIST_PUSH(builder->scratch, &schedule->marks, (struct mark){0, schedule->cpu, schedule->mem});
        schedule->shelter =
            !i || schedule->cpu > schedule->own_cpu ? i : schedules[trace->nodes.items[i]->parent->id].shelter;
    }
    return schedules;
}

/* Gives each portion to its node, but for the part that was merged into the segments of an ancestor. */
static pieces assign_portions(struct builder *builder, const struct schedule *schedules) {
    pieces loads = {0};
    for (size_t i = 0; i < builder->portions.len; i++) {
        const struct portion *portion = &builder->portions.items[i];
        const struct schedule *schedule = &schedules[portion->node];
        struct piece kept = {portion->node, builder->profile->stacks.items[portion->stack].frame, portion->stack,
                             portion->cpu, portion->mem};
        if (schedule->cpu < schedule->own_cpu) {
            kept.cpu = share_of(portion->cpu, schedule->cpu, schedule->own_cpu);
            kept.mem = share_of(portion->mem, schedule->cpu, schedule->own_cpu);
            LIST_PUSH(builder->scratch, &loads,
                      (struct piece){schedule->shelter, kept.frame, kept.stack, portion->cpu - kept.cpu,
                                     portion->mem - kept.mem});
        }
        if (kept.cpu || kept.mem)
            LIST_PUSH(builder->scratch, &loads, kept);
    }
    tidy(&loads);
    return loads;
}

/* How much of a load comes before a mark. */
static struct piece load_before(const struct piece *load, const struct schedule *schedule, size_t mark) {
    const struct mark *at = &schedule->marks.items[mark];
    if (mark + 1 == schedule->marks.len)
        return *load;
    return (struct piece){.cpu = share_of(load->cpu, at->cpu, schedule->cpu),
                          .mem = share_of(load->mem, at->mem, schedule->mem)};
}

/* Cuts a load into pieces of at least `least` CPU. Each goes to the first of the segments that it stands for. */
static void cut_load(struct builder *builder, pieces *cut, const struct piece *load, const struct schedule *schedule,
                     uint64_t least) {
    for (size_t start = 0, end; start + 1 < schedule->marks.len; start = end) {
        struct piece from = load_before(load, schedule, start);
        end = start + 1;
        for (size_t last = schedule->marks.len - 1; least && end < last;) {
            size_t middle = end + (last - end) / 2;
            if (load_before(load, schedule, middle).cpu - from.cpu < least)
                end = middle + 1;
            else
                last = middle;
        }
        struct piece to = load_before(load, schedule, end);
        if (to.cpu > from.cpu || to.mem > from.mem)
            LIST_PUSH(builder->scratch, cut,
                      (struct piece){schedule->marks.items[start].segment, load->frame, load->stack, to.cpu - from.cpu,
                                     to.mem - from.mem});
    }
}

static pieces cut_portions(struct builder *builder) {
    const struct schedule *schedules = make_schedules(builder);
    pieces loads = assign_portions(builder, schedules), cut = {0};
    size_t most = 0;
    for (size_t i = 0; i < loads.len; i++)
        most += schedules[loads.items[i].where].marks.len;
    uint64_t least = most > PIECE_LIMIT ? 1 + builder->profile->total.of[METRIC_CPU] / TRACE_SEGMENT_LIMIT : 0;
    for (size_t i = 0; i < loads.len; i++) {
        const struct schedule *schedule = &schedules[loads.items[i].where];
        bool alone = loads.items[i].cpu == schedule->cpu;
        cut_load(builder, &cut, &loads.items[i], schedule, alone ? 0 : least);
    }
    tidy(&cut);
    return cut;
}

/* How far the timeline has got through a frame. */
struct progress {
    uint64_t cpu, mem;
    struct cost given;
    uint32_t stack; /* the last that ran */
};

/* Gives a frame its cost up to here. The metrics that the trace does not time follow its CPU. */
static void advance(struct builder *builder, uint32_t frame, struct progress *progress) {
    struct profile *profile = builder->profile;
    const struct cost *self = &profile->frames.items[frame].self;
    struct profile_segment segment = {.frame = frame, .stack = progress->stack};
    bool empty = true;
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        uint64_t due = self->of[metric];
        if (metric == METRIC_MEMORY)
            due = MIN(due, progress->mem);
        else if (due && progress->cpu < self->of[METRIC_CPU])
            due = share_of(due, progress->cpu, self->of[METRIC_CPU]);
        segment.cost.of[metric] = due - progress->given.of[metric];
        empty = empty && !segment.cost.of[metric];
    }
    if (empty)
        return;
    cost_add(&progress->given, &segment.cost);
    if (profile->timeline.len && profile->timeline.items[profile->timeline.len - 1].stack == segment.stack)
        cost_add(&profile->timeline.items[profile->timeline.len - 1].cost, &segment.cost);
    else
        LIST_PUSH(builder->arena, &profile->timeline, segment);
}

void builder_make_timeline(struct builder *builder) {
    size_t frame_count = builder->profile->frames.len;
    pieces cut = cut_portions(builder);
    struct progress *progress = ARENA_ARRAY(builder->scratch, struct progress, frame_count);
    for (uint32_t stack = (uint32_t)builder->profile->stacks.len; stack--;)
        progress[builder->profile->stacks.items[stack].frame].stack = stack;
    for (size_t i = 0; i < cut.len; i++) {
        const struct piece *piece = &cut.items[i];
        progress[piece->frame].stack = piece->stack;
        progress[piece->frame].cpu += piece->cpu;
        progress[piece->frame].mem += piece->mem;
        advance(builder, piece->frame, &progress[piece->frame]);
    }
    /* What took no time, such as the fee for the transaction's size, comes last. */
    for (uint32_t frame = 0; frame < frame_count; frame++) {
        progress[frame].cpu = progress[frame].mem = UINT64_MAX;
        advance(builder, frame, &progress[frame]);
    }
}
