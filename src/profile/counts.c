/* counts.c: how often lines ran and inlined functions were called, from how often each instruction ran.
 *
 * An inlined function is never really called. It counts as called as often as the busiest of its instructions ran,
 * leaving out those in loops of its own. So neither such a loop nor an instruction that the compiler moved out of the
 * caller's loop misleads the count. */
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
    uint32_t line;    /* the user's line that calls it, or PROFILE_NONE */
    uint64_t calls;   /* 0 while all its instructions are in its own loops */
    uint64_t guessed; /* for that case: what ran before the loop */
};

struct tally {
    struct routines *routines;
    const struct routine *routine;
    uint64_t calls; /* of the routine */
    struct intern chains;
    LIST(struct instance) instances; /* by chain */
};

/* The row of the user's line that a frame is at, or PROFILE_NONE. */
static uint32_t line_of(struct tally *tally, const struct source_frame *frame) {
    struct routines *routines = tally->routines;
    if (frame->origin != ORIGIN_OWN || !frame->line)
        return PROFILE_NONE;
    return tables_line(routines->tables, routines_function(routines, tally->routine->module, frame),
                       routines_place(routines, frame, frame->line));
}

static void raise_hits(struct tally *tally, uint32_t line, uint64_t hits) {
    struct profile_line *lines = tally->routines->tables->profile->lines.items;
    if (line != PROFILE_NONE)
        lines[line].hits = MAX(lines[line].hits, hits);
}

/* Whether `inner` is inside the instance that `location` has at `level`. */
static bool is_inside(const struct location *inner, const struct location *location, uint32_t level) {
    bool same = level < inner->depth;
    for (uint32_t i = 1; same && i <= level; i++)
        same = inner->frames[i].name == location->frames[i].name &&
               inner->frames[i - 1].line == location->frames[i - 1].line;
    return same;
}

static void count_instances(struct tally *tally, const struct location *location, const struct loop *loop,
                            uint64_t hits) {
    struct routines *routines = tally->routines;
    struct arena *scratch = &routines->tables->scratch;
    uint32_t chain = INTERN_ABSENT;
    bool in_wrapper = true;
    for (uint32_t level = 1; level + location->forwards < location->depth; level++) {
        const struct source_frame *frame = &location->frames[level], *caller = frame - 1;
        bool is_own = frame->origin == ORIGIN_OWN;
        in_wrapper = in_wrapper && caller->origin == ORIGIN_MACRO;
        chain = routine_chain(&tally->chains, scratch, chain, frame->name, caller->line);
        if (chain == tally->instances.len) {
            bool shown = routines_show(routines, caller->origin, frame->origin);
            LIST_PUSH(
                scratch, &tally->instances,
                (struct instance){shown ? routines_function(routines, tally->routine->module, frame) : PROFILE_NONE,
                                  line_of(tally, caller), 0, loop ? loop->hits_before : 0});
        }
        struct instance *instance = &tally->instances.items[chain];
        if (!is_own && !instance->calls) /* a library's first instruction counts anyway: `next` may end a `for` loop */
            instance->calls = hits;
        else if (in_wrapper && is_own) /* an export's wrapper has no loop around the user's function */
            instance->calls = MAX(instance->calls, MIN(hits, tally->calls));
        else if (!loop || !is_inside(loop->owner, location, level))
            instance->calls = MAX(instance->calls, hits);
    }
}

/* The SDK and macros loop to convert values, which says nothing of how often the user's line ran. */
static void count_line(struct tally *tally, const struct location *location, uint64_t hits) {
    for (uint32_t level = location->depth; level--;) {
        const struct source_frame *frame = &location->frames[level];
        uint32_t line = line_of(tally, frame);
        raise_hits(tally, line, hits);
        if (line != PROFILE_NONE || frame->origin == ORIGIN_SDK || frame->origin == ORIGIN_MACRO)
            return;
    }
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
        count_instances(tally, location, loop, hits);
        count_line(tally, location, hits);
    }
}

void routines_count(struct routines *routines) {
    for (size_t i = 0; i < routines->routines.len; i++) {
        struct tally tally = {.routines = routines, .routine = routines->routines.items[i]};
        if (!tally.routine->only_site)
            count_steps(&tally);
        for (size_t chain = 0; chain < tally.instances.len; chain++) {
            const struct instance *instance = &tally.instances.items[chain];
            uint64_t calls = instance->calls ? instance->calls : instance->guessed;
            if (instance->function != PROFILE_NONE)
                routines->tables->profile->functions.items[instance->function].calls += calls;
            raise_hits(&tally, instance->line, calls);
        }
    }
}
