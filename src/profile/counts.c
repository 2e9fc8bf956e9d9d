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
    struct loop *outer;
    const struct location *owner; /* of its last branch back or, if that has no line, of its start */
    uint32_t start, end;          /* its label's step, and that branch's */
    uint64_t hits_before;         /* of the instruction before it, in the profile at hand */
};

/* A line of the user's, in one instance of its function. */
struct copy {
    uint64_t turn; /* of the last profile that has it, for which the rest holds */
    uint32_t function, line;
    uint64_t hits;
    bool is_stray; /* its instance is not known, so another copy may have counted the same runs */
};

/* One place where a function was inlined. */
struct instance {
    uint64_t turn; /* likewise */
    uint32_t function;
    struct copy *copy; /* of the user's line that calls it, or null */
    uint64_t calls;    /* 0 while all its instructions are in its own loops */
    uint64_t guessed;  /* for that case: what ran before the loop */
};

/* What an instruction's hits say of the calls of an instance that it is in. */
enum evidence {
    NO_EVIDENCE, /* it is in a loop of the instance's own */
    AS_MANY,
    NO_MORE_THAN_ROUTINE, /* an export's wrapper has no loop around the user's function */
};

/* An instruction's part in one count: of the instance at `level` or, with none, of the copy that it is on. */
struct witness {
    const struct location *location;
    uint32_t level;
    enum evidence evidence;
    bool is_iterator_step;
    struct instance *instance;
    struct copy *copy; /* with an instance, of the line that calls it */
};

/* The distinct witnesses of one stretch. */
struct testimony {
    const struct witness *witnesses; /* null until the stretch has run */
    uint32_t count;
    bool forwards;
};

/* What is kept with a routine. */
struct census {
    LIST(struct loop *) loops;     /* in the order of their starts */
    struct testimony *testimonies; /* by step of the plan */
    struct numbering chains, copy_keys;
    LIST(struct instance *) instances; /* by chain */
    LIST(struct copy *) copies;
};

/* The counts of one profile. */
struct tally {
    struct routines *routines;
    struct arena *kept, *scratch;
    struct routine *routine;
    uint64_t calls; /* of the routine */
    bool is_stub;   /* it only calls a body that wasm-opt made several functions share, which counts their lines */
    LIST(struct witness) witnesses;    /* of the stretch at hand */
    LIST(struct instance *) instances; /* of the routine */
    LIST(struct copy *) copies;        /* of all the routines so far */
};

/* What is kept. */

/* The copy that a frame is at, or null. `chain` is that of the frame's instance. */
static struct copy *copy_at(struct tally *tally, uint32_t chain, const struct source_frame *frame) {
    struct census *census = tally->routine->census;
    if (frame->origin != ORIGIN_OWN || !frame->line)
        return NULL;
    uint32_t number = routine_chain(&census->copy_keys, tally->kept, chain, frame->file, frame->line);
    if (number == census->copies.len)
        LIST_PUSH(tally->kept, &census->copies, ARENA_NEW(tally->kept, struct copy));
    return census->copies.items[number];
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

/* Only the latest few are searched, since one that comes twice does no harm. */
static void add_witness(struct tally *tally, struct witness witness) {
    enum { SEARCHED = 16 };
    for (size_t i = tally->witnesses.len; i && i + SEARCHED > tally->witnesses.len; i--) {
        const struct witness *other = &tally->witnesses.items[i - 1];
        if (other->instance == witness.instance && other->copy == witness.copy && other->evidence == witness.evidence &&
            other->is_iterator_step == witness.is_iterator_step)
            return;
    }
    LIST_PUSH(tally->scratch, &tally->witnesses, witness);
}

static void add_witnesses(struct tally *tally, const struct location *location, const struct loop *loop) {
    struct census *census = tally->routine->census;
    uint32_t chain = INTERN_ABSENT;
    bool in_wrapper = true;
    for (uint32_t level = 1; level + location->forwards < location->depth; level++) {
        const struct source_frame *frame = &location->frames[level], *caller = frame - 1;
        struct witness witness = {location, level, .is_iterator_step = is_iterator_step(frame),
                                  .copy = copy_at(tally, chain, caller)};
        chain = routine_chain(&census->chains, tally->kept, chain, frame->name, caller->line);
        if (chain == census->instances.len)
            LIST_PUSH(tally->kept, &census->instances, ARENA_NEW(tally->kept, struct instance));
        witness.instance = census->instances.items[chain];
        in_wrapper = in_wrapper && caller->origin == ORIGIN_MACRO;
        if (in_wrapper && frame->origin == ORIGIN_OWN)
            witness.evidence = NO_MORE_THAN_ROUTINE;
        else if (!loop || !is_inside(loop->owner, location, level))
            witness.evidence = AS_MANY;
        add_witness(tally, witness);
    }
    struct copy *copy = location->forwards ? NULL : copy_at(tally, chain, &location->frames[location->depth - 1]);
    if (copy)
        add_witness(tally, (struct witness){location, location->depth - 1, .copy = copy});
}

static struct testimony testimony_of(struct tally *tally, uint32_t step, const struct loop *loop) {
    const struct routine *routine = tally->routine;
    struct testimony testimony = {0};
    const struct location *previous = NULL;
    tally->witnesses.len = 0;
    for (uint32_t i = routine->plan.starts[step]; i < routine->plan.starts[step + 1]; i++) {
        const struct trace_step *part = &routine->code->steps[i];
        const struct location *location = part->fuel ? routine_locate(routine, part->offset) : previous;
        if (location == previous)
            continue;
        add_witnesses(tally, previous = location, loop);
        testimony.forwards |= location->forwards;
    }
    testimony.count = (uint32_t)tally->witnesses.len;
    testimony.witnesses = arena_copy(tally->kept, tally->witnesses.items, testimony.count * sizeof(struct witness));
    return testimony;
}

/* By label: the last step that branches back to it, or 0. */
static uint32_t *find_loop_ends(const struct routine *routine, struct arena *scratch) {
    uint32_t *ends = ARENA_ARRAY(scratch, uint32_t, routine->code->label_count);
    bool *passed = ARENA_ARRAY(scratch, bool, routine->code->label_count);
    for (uint32_t i = 0; i < routine->plan.step_count; i++) {
        const struct trace_step *step = &routine->plan.steps[i];
        if (step->action == TRACE_STEP_LABEL)
            passed[step->label] = true;
        else if (step->action == TRACE_STEP_BRANCH && passed[step->label])
            ends[step->label] = i;
    }
    return ends;
}

static struct census *new_census(struct tally *tally) {
    const struct routine *routine = tally->routine;
    const struct trace_step *steps = routine->plan.steps;
    const uint32_t *ends = find_loop_ends(routine, tally->scratch);
    struct census *census = ARENA_NEW(tally->kept, struct census);
    census->testimonies = ARENA_ARRAY(tally->kept, struct testimony, routine->plan.step_count);
    for (uint32_t i = 0; i < routine->plan.step_count; i++) {
        if (steps[i].action != TRACE_STEP_LABEL || !ends[steps[i].label])
            continue;
        struct loop loop = {.start = i, .end = ends[steps[i].label]};
        loop.owner = routine_locate(routine, steps[loop.end].offset);
        if (!loop.owner->frames[loop.owner->depth - 1].line)
            loop.owner = routine_locate(routine, steps[i].offset);
        LIST_PUSH(tally->kept, &census->loops, arena_copy(tally->kept, &loop, sizeof loop));
    }
    return census;
}

/* The profile at hand. */

static void meet_copy(struct tally *tally, struct copy *copy, const struct location *location, uint32_t level) {
    struct routines *routines = tally->routines;
    const struct source_frame *frame = &location->frames[level];
    if (!copy || copy->turn == routines->cache->turn)
        return;
    *copy =
        (struct copy){routines->cache->turn, .function = routines_function(routines, tally->routine->module, frame)};
    copy->line = tables_line(routines->tables, copy->function, routines_place(routines, frame, frame->line));
    for (uint32_t i = 0; i < level; i++)
        copy->is_stray |= !location->frames[i].line;
    if (copy->line != PROFILE_NONE)
        LIST_PUSH(tally->scratch, &tally->copies, copy);
}

static void meet_instance(struct tally *tally, const struct witness *witness, const struct loop *loop) {
    struct routines *routines = tally->routines;
    const struct source_frame *frame = &witness->location->frames[witness->level];
    bool shown = routines_show(routines, frame[-1].origin, frame->origin);
    *witness->instance = (struct instance){
        routines->cache->turn, shown ? routines_function(routines, tally->routine->module, frame) : PROFILE_NONE,
        witness->copy, 0, loop ? loop->hits_before : 0};
    meet_copy(tally, witness->copy, witness->location, witness->level - 1);
    LIST_PUSH(tally->scratch, &tally->instances, witness->instance);
}

static void hear(struct tally *tally, const struct witness *witness, const struct loop *loop, uint64_t hits) {
    struct instance *instance = witness->instance;
    if (!instance) {
        meet_copy(tally, witness->copy, witness->location, witness->level);
        witness->copy->hits = MAX(witness->copy->hits, hits);
        return;
    }
    if (instance->turn != tally->routines->cache->turn)
        meet_instance(tally, witness, loop);
    if (witness->evidence == AS_MANY || (!instance->calls && witness->is_iterator_step))
        instance->calls = MAX(instance->calls, hits);
    else if (witness->evidence == NO_MORE_THAN_ROUTINE)
        instance->calls = MAX(instance->calls, MIN(hits, tally->calls));
}

static void count_steps(struct tally *tally) {
    struct routine *routine = tally->routine;
    struct census *census = routine->census = routine->census ? routine->census : new_census(tally);
    struct loop *loop = NULL;
    uint64_t hits = 0;
    for (uint32_t i = 0, loops = 0; i < routine->plan.step_count; i++) {
        while (loop && loop->end < i)
            loop = loop->outer;
        if (loops < census->loops.len && census->loops.items[loops]->start == i) {
            census->loops.items[loops]->outer = loop;
            loop = census->loops.items[loops++];
            loop->hits_before = hits;
        }
        if (!routine->hits[i])
            continue;
        hits = routine->hits[i];
        tally->calls = tally->calls ? tally->calls : hits;
        struct testimony *testimony = &census->testimonies[i];
        if (!testimony->witnesses)
            *testimony = testimony_of(tally, i, loop);
        for (uint32_t n = 0; n < testimony->count; n++)
            hear(tally, &testimony->witnesses[n], loop, hits);
        tally->is_stub |= testimony->forwards;
    }
}

static void count_routine(struct tally *tally, struct routine *routine) {
    size_t earlier_copies = tally->copies.len;
    tally->routine = routine;
    tally->calls = tally->instances.len = 0;
    tally->is_stub = false;
    count_steps(tally);
    for (size_t i = 0; i < tally->instances.len; i++) {
        const struct instance *instance = tally->instances.items[i];
        uint64_t calls = instance->calls ? instance->calls : instance->guessed;
        if (instance->function != PROFILE_NONE)
            tally->routines->tables->profile->functions.items[instance->function].calls += calls;
        if (instance->copy)
            instance->copy->hits = MAX(instance->copy->hits, calls);
    }
    if (tally->is_stub)
        tally->copies.len = earlier_copies;
}

/* Sums by function, because a closure is a function of its own on the same line as the call that takes it. */
static void sum_copies(struct tally *tally) {
    struct numbering keys = {0};
    numbering_reserve(&keys, tally->scratch, tally->copies.len);
    uint64_t *sums = ARENA_ARRAY(tally->scratch, uint64_t, tally->copies.len);
    for (size_t i = 0; i < tally->copies.len; i++) {
        const struct copy *copy = tally->copies.items[i];
        uint64_t *sum = &sums[numbering_add(&keys, tally->scratch, copy->function, copy->line)];
        *sum += copy->is_stray ? 0 : copy->hits;
        struct profile_line *line = &tally->routines->tables->profile->lines.items[copy->line];
        line->hits = MAX(line->hits, MAX(*sum, copy->hits));
    }
}

void routines_count(struct routines *routines) {
    struct tally tally = {routines, routines->cache->arena, .scratch = &routines->tables->scratch};
    for (size_t i = 0; i < routines->routines.len; i++)
        if (!routines->routines.items[i]->only_site)
            count_routine(&tally, routines->routines.items[i]);
    sum_copies(&tally);
}
