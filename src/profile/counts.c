/* counts.c: how often lines ran and inlined functions were called, from how often each instruction ran.
 *
 * An inlined function is never really called. It counts as called as often as the busiest of its instructions ran,
 * leaving out those in loops of its own. So neither such a loop nor an instruction that the compiler moved out of the
 * caller's loop misleads the count.
 *
 * A line has a copy wherever its function was inlined. A copy ran as often as the busiest of its own instructions and
 * of the functions that it calls, and the line's hits are the sum over its copies. */
#include "profile/routine.h"

struct loop {
    const struct loop *outer;
    const struct location *owner; /* of its last branch back or, if that has no line, of its start */
    uint32_t end;                 /* that branch's step */
    uint64_t hits_before;         /* of the instruction before it */
};

/* One place where a function was inlined. */
struct instance {
    uint32_t function;
    uint32_t copy;    /* of the user's line that calls it, or PROFILE_NONE */
    uint64_t calls;   /* 0 while all its instructions are in its own loops */
    uint64_t guessed; /* for that case: what ran before the loop */
};

/* A line of the user's, in one instance of its function. */
struct copy {
    uint32_t function, line;
    uint64_t hits;
    bool is_stray; /* its instance is not known, so another copy may have counted the same runs */
};

typedef LIST(struct copy) copy_list;

struct tally {
    struct routines *routines;
    const struct routine *routine;
    uint64_t calls; /* of the routine */
    bool is_stub;   /* it only calls a body that wasm-opt made several functions share, which counts their lines */
    struct intern chains, copy_keys;
    LIST(struct instance) instances; /* by chain */
    copy_list copies;
};

/* The copy that a frame of a location is at, or PROFILE_NONE. `chain` is that of the frame's instance. */
static uint32_t copy_at(struct tally *tally, uint32_t chain, const struct location *location, uint32_t level) {
    struct routines *routines = tally->routines;
    struct arena *scratch = &routines->tables->scratch;
    const struct source_frame *frame = &location->frames[level];
    if (frame->origin != ORIGIN_OWN || !frame->line)
        return PROFILE_NONE;
    uint32_t number = routine_chain(&tally->copy_keys, scratch, chain, frame->file, frame->line);
    if (number == tally->copies.len) {
        struct copy copy = {.function = routines_function(routines, tally->routine->module, frame)};
        copy.line = tables_line(routines->tables, copy.function, routines_place(routines, frame, frame->line));
        for (uint32_t i = 0; i < level; i++)
            copy.is_stray |= !location->frames[i].line;
        LIST_PUSH(scratch, &tally->copies, copy);
    }
    return number;
}

static void raise_hits(struct tally *tally, uint32_t copy, uint64_t hits) {
    if (copy != PROFILE_NONE)
        tally->copies.items[copy].hits = MAX(tally->copies.items[copy].hits, hits);
}

/* Whether `inner` is inside the instance that `location` has at `level`. */
static bool is_inside(const struct location *inner, const struct location *location, uint32_t level) {
    bool same = level < inner->depth;
    for (uint32_t i = 1; same && i <= level; i++)
        same = inner->frames[i].name == location->frames[i].name &&
               inner->frames[i - 1].line == location->frames[i - 1].line;
    return same;
}

/* It may be all that a `for` loop's line has, and the compiler may take the loop's branch from it. */
static bool is_iterator_step(const struct source_frame *frame) {
    const char *name = strrchr(frame->name, ':');
    return frame->origin != ORIGIN_OWN && name && (!strcmp(name, ":next") || !strcmp(name, ":next_back"));
}

static void count_instruction(struct tally *tally, const struct location *location, const struct loop *loop,
                              uint64_t hits) {
    struct routines *routines = tally->routines;
    struct arena *scratch = &routines->tables->scratch;
    uint32_t chain = INTERN_ABSENT;
    bool in_wrapper = true;
    for (uint32_t level = 1; level + location->forwards < location->depth; level++) {
        const struct source_frame *frame = &location->frames[level], *caller = frame - 1;
        bool is_own = frame->origin == ORIGIN_OWN;
        in_wrapper = in_wrapper && caller->origin == ORIGIN_MACRO;
        uint32_t outer = chain;
        chain = routine_chain(&tally->chains, scratch, chain, frame->name, caller->line);
        if (chain == tally->instances.len) {
            bool shown = routines_show(routines, caller->origin, frame->origin);
            LIST_PUSH(
                scratch, &tally->instances,
                (struct instance){shown ? routines_function(routines, tally->routine->module, frame) : PROFILE_NONE,
                                  copy_at(tally, outer, location, level - 1), 0, loop ? loop->hits_before : 0});
        }
        struct instance *instance = &tally->instances.items[chain];
        if (!instance->calls && is_iterator_step(frame))
            instance->calls = hits;
        else if (in_wrapper && is_own) /* an export's wrapper has no loop around the user's function */
            instance->calls = MAX(instance->calls, MIN(hits, tally->calls));
        else if (!loop || !is_inside(loop->owner, location, level))
            instance->calls = MAX(instance->calls, hits);
    }
    tally->is_stub |= location->forwards;
    if (!location->forwards)
        raise_hits(tally, copy_at(tally, chain, location, location->depth - 1), hits);
}

/* By label: the last step that branches back to it, or 0. */
static uint32_t *find_loop_ends(const struct trace_code *code, struct arena *scratch) {
    uint32_t *ends = ARENA_ARRAY(scratch, uint32_t, code->label_count);
    bool *passed = ARENA_ARRAY(scratch, bool, code->label_count);
    for (uint32_t i = 0; i < code->step_count; i++) {
        const struct trace_step *step = &code->steps[i];
        if (step->action == TRACE_STEP_LABEL)
            passed[step->label] = true;
        else if (step->action == TRACE_STEP_BRANCH && passed[step->label])
            ends[step->label] = i;
    }
    return ends;
}

static void count_steps(struct tally *tally) {
    const struct routine *routine = tally->routine;
    const struct trace_step *steps = routine->code->steps;
    struct arena *scratch = &tally->routines->tables->scratch;
    const uint32_t *ends = find_loop_ends(routine->code, scratch);
    const struct loop *loop = NULL;
    uint64_t hits = 0;
    for (uint32_t i = 0; i < routine->code->step_count; i++) {
        while (loop && loop->end < i)
            loop = loop->outer;
        if (steps[i].action == TRACE_STEP_LABEL && ends[steps[i].label]) {
            uint32_t end = ends[steps[i].label];
            const struct location *owner = routine_locate(routine, steps[end].offset);
            if (!owner->frames[owner->depth - 1].line)
                owner = routine_locate(routine, steps[i].offset);
            loop = arena_copy(scratch, &(struct loop){loop, owner, end, hits}, sizeof *loop);
        }
        if (!routine->hits[i])
            continue;
        hits = routine->hits[i];
        tally->calls = tally->calls ? tally->calls : hits;
        const struct location *location = routine_locate(routine, steps[i].offset);
        count_instruction(tally, location, loop, hits);
    }
}

/* Sums by function, because a closure is a function of its own on the same line as the call that takes it. */
static void sum_copies(struct tables *tables, copy_list copies) {
    struct intern keys = {0};
    uint64_t *sums = ARENA_ARRAY(&tables->scratch, uint64_t, copies.len);
    for (const struct copy *copy = copies.items; copy != LIST_END(copies); copy++) {
        uint32_t key[] = {copy->function, copy->line};
        uint64_t *sum = &sums[intern_add(&keys, &tables->scratch, SPAN_OF(key))];
        *sum += copy->is_stray ? 0 : copy->hits;
        struct profile_line *line = &tables->profile->lines.items[copy->line];
        line->hits = MAX(line->hits, MAX(*sum, copy->hits));
    }
}

void routines_count(struct routines *routines) {
    copy_list copies = {0};
    for (size_t i = 0; i < routines->routines.len; i++) {
        struct tally tally = {.routines = routines, .routine = routines->routines.items[i]};
        if (!tally.routine->only_site)
            count_steps(&tally);
        for (size_t chain = 0; chain < tally.instances.len; chain++) {
            const struct instance *instance = &tally.instances.items[chain];
            uint64_t calls = instance->calls ? instance->calls : instance->guessed;
            if (instance->function != PROFILE_NONE)
                routines->tables->profile->functions.items[instance->function].calls += calls;
            raise_hits(&tally, instance->copy, calls);
        }
        for (size_t n = 0; n < tally.copies.len && !tally.is_stub; n++)
            if (tally.copies.items[n].line != PROFILE_NONE)
                LIST_PUSH(&routines->tables->scratch, &copies, tally.copies.items[n]);
    }
    sum_copies(routines->tables, copies);
}
