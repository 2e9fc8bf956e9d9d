/* follow.c: the count doubles, but never past where the last rate would meet a limit. So steady growth is followed in
 * one pass, and only a surprise needs a bisection. */
#include "search/follow.h"

#include "world/names.h"

#include <stdlib.h>

enum {
    TURN_LIMIT = 20000,
    TURNS_TO_FIND_A_CAP = 256, /* that are made even if no limit is within reach */
    TURNS_TO_LEVEL = 8,
    GARBAGE_LIMIT = 16 << 20,
};

struct follower {
    struct bench *bench;
    const struct recipe *recipe;
    const uint64_t *limits;
    struct found_growth *growth;
    struct arena *arena;
    LIST(struct growth_point) own; /* of the repeated call, at the growth's counts but for 0 */
};

/* What the calls did at one count. `end` is GROWTH_OPEN if both fit. */
struct verdict {
    enum growth_end end;
    struct reading searched, repeated;
    bool is_known; /* false if the runs were spent first */
};

static struct progress *progress_copy(const struct progress *from) {
    struct progress *copy = heap_calloc(1, sizeof *copy);
    copy->world = world_fork(&copy->arena, from->world, ledger_copy_overlay(&copy->arena, from->world->ledger));
    copy->turns = from->turns;
    return copy;
}

void progress_free(struct progress *progress) {
    if (progress)
        arena_free(&progress->arena);
    free(progress);
}

static void note_signer(struct follower *follower, struct world *world, struct run *run) {
    const struct sc_address *insider = recipe_insider(follower->recipe, world, run);
    follower->growth->anyone = !insider;
    if (insider)
        follower->growth->signer = arena_printf(follower->arena, "%s", names_label(world, &run->arena, insider));
}

/* Only the last turn is held to the network's limits, as a call that grows does not come back under one. After a
 * refusal, `turns` counts the turn that was refused. */
static struct verdict advance(struct follower *follower, struct progress **at, uint32_t turns) {
    struct bench *bench = follower->bench;
    struct verdict verdict = {.end = GROWTH_OPEN};
    struct run run = {0}, searched = {0};
    bool ok = true;
    for (size_t live = (*at)->arena.size; ok && (*at)->turns < turns;) {
        if ((*at)->arena.size > live + GARBAGE_LIMIT) { /* a ledger keeps each version of an entry */
            struct progress *old = *at;
            *at = progress_copy(old);
            live = (*at)->arena.size;
            progress_free(old);
        }
        uint32_t turn = (*at)->turns++;
        ok = recipe_turn(bench, follower->recipe, (*at)->world, turn, turn + 1 == turns, &run);
    }
    struct world *world = (*at)->world;
    if (bench_left(bench) && run.result && (run.trace || run_meter(world, &run, TRACE_COUNTS, &(struct error){0}))) {
        verdict.repeated = bench_read(world, &run, follower->arena);
        verdict.is_known = !reading_fits(&verdict.repeated);
        verdict.end = verdict.is_known ? GROWTH_REFUSED : GROWTH_OPEN;
        if (ok && turns == 1)
            note_signer(follower, world, &run);
        world_commit(world, run.result);
    }
    if (ok && verdict.repeated.ok && !verdict.is_known &&
        bench_run(bench, world, &bench->callee, &bench->args, &searched)) {
        verdict.searched = bench_read(world, &searched, follower->arena);
        verdict.is_known = true;
        verdict.end = verdict.searched.excesses.len ? GROWTH_BREAKS : verdict.searched.ok ? GROWTH_OPEN : GROWTH_FAILS;
    }
    run_free(&run);
    run_free(&searched);
    return verdict;
}

/* How many more turns fit at the rate between the last two of the points. */
static uint64_t room_after(const struct follower *follower, const struct growth_point *points, size_t count) {
    uint64_t room = UINT32_MAX;
    for (enum resource id = 0; count > 1 && id < RESOURCE_COUNT; id++) {
        const struct growth_point *before = &points[count - 2], *last = &points[count - 1];
        uint64_t used = last->reading.used[id], limit = follower->limits[id];
        if (limit >= used && used > before->reading.used[id])
            room = MIN(room, (limit - used) * (last->calls - before->calls) / (used - before->reading.used[id]));
    }
    return room;
}

static uint64_t searched_room(const struct follower *follower) {
    return room_after(follower, follower->growth->points.items, follower->growth->points.len);
}

static uint64_t repeated_room(const struct follower *follower) {
    return room_after(follower, follower->own.items, follower->own.len);
}

static bool has_levelled(const struct found_growth *growth) {
    const struct growth_point *last = LIST_END(growth->points) - 1;
    return last->calls >= TURNS_TO_LEVEL && last[-1].calls <= last->calls / 2 &&
           last->reading.total.of[METRIC_CPU] <= last[-1].reading.total.of[METRIC_CPU];
}

/* The next count while none is known to end it; 0 to stop. `price` is what the latest turns cost the bench, each. */
static uint32_t next_count(const struct follower *follower, uint32_t turns, uint64_t price) {
    uint64_t room = MIN(searched_room(follower), repeated_room(follower));
    bool is_in_reach = turns + room < TURN_LIMIT && room * price < bench_left(follower->bench);
    if (has_levelled(follower->growth) || (turns >= TURNS_TO_FIND_A_CAP && !is_in_reach))
        return 0;
    return turns + (uint32_t)MAX(MIN(room, turns), 1);
}

/* The fee of each call between two points is taken to lie on the line between theirs. */
static uint64_t fee_of_turns(const struct follower *follower) {
    uint64_t fee = 0, calls = 0, last = 0;
    for (const struct growth_point *at = follower->own.items; at < LIST_END(follower->own); at++) {
        uint64_t each = at->reading.total.of[METRIC_FEE];
        fee += each + (at->calls - calls - 1) * (last + each) / 2;
        calls = at->calls;
        last = each;
    }
    return fee;
}

static void add_point(struct follower *follower, uint32_t turns, const struct verdict *verdict) {
    LIST_PUSH(follower->arena, &follower->growth->points, (struct growth_point){turns, verdict->searched});
    LIST_PUSH(follower->arena, &follower->own, (struct growth_point){turns, verdict->repeated});
}

/* Up to the first point that is as dear as any, so that a level stretch does not thin it. */
static struct cost rate_of(const struct found_growth *growth) {
    const struct growth_point *first = growth->points.items, *top = first;
    for (const struct growth_point *at = first; at < LIST_END(growth->points); at++)
        if (at->reading.total.of[METRIC_CPU] > top->reading.total.of[METRIC_CPU] && (at->reading.ok || top == first))
            top = at;
    struct cost rate = {0};
    for (enum metric metric = 0; top->calls && metric < METRIC_COUNT; metric++) {
        uint64_t from = first->reading.total.of[metric], to = top->reading.total.of[metric];
        rate.of[metric] = (to - MIN(from, to) + top->calls / 2) / top->calls;
    }
    return rate;
}

static const char *refusal_of(const struct reading *repeated, struct arena *arena) {
    const struct excess *excess = repeated->excesses.items;
    if (repeated->failure)
        return repeated->failure;
    return arena_printf(arena, "it passes the limit on %s itself%s", resource_table[excess->resource].label,
                        excess->file ? arena_printf(arena, ", at %s:%u", excess->file, excess->line) : "");
}

static void conclude(struct follower *follower, uint32_t fitting, uint32_t ending, const struct verdict *end) {
    struct found_growth *growth = follower->growth;
    growth->calls = fitting;
    growth->end = ending == fitting + 1 ? end->end : has_levelled(growth) ? GROWTH_LEVELS : GROWTH_OPEN;
    if (growth->end == GROWTH_OPEN && searched_room(follower) < UINT32_MAX &&
        searched_room(follower) <= repeated_room(follower))
        growth->estimate = MIN(fitting + searched_room(follower) + 1, ending ? ending : UINT32_MAX);
    if (growth->end == GROWTH_BREAKS)
        add_point(follower, ending, end);
    if (growth->end == GROWTH_BREAKS || growth->end == GROWTH_FAILS)
        growth->calls = ending;
    growth->reason = growth->end == GROWTH_REFUSED ? refusal_of(&end->repeated, follower->arena)
                     : growth->end == GROWTH_FAILS ? end->searched.failure
                                                   : NULL;
    /* A function that refuses its own repetition has a cap. */
    const struct callee *repeated = follower->recipe->call.callee, *searched = &follower->bench->callee;
    if (growth->end == GROWTH_FAILS && hash_equal(&repeated->contract, &searched->contract) &&
        span_equal(repeated->function->name, searched->function->name))
        growth->end = GROWTH_REFUSED;
    growth->fee = fee_of_turns(follower);
    growth->per_call = rate_of(growth);
}

struct progress *follow_recipe(struct bench *bench, const struct recipe *recipe, const struct reading *start,
                               const uint64_t limits[RESOURCE_COUNT], struct found_growth *growth,
                               struct arena *arena) {
    struct follower follower = {bench, recipe, limits, growth, .arena = arena};
    struct progress *low = heap_calloc(1, sizeof *low), *high = NULL;
    struct verdict end = {0};
    low->world = bench_fork(bench, &low->arena);
    LIST_PUSH(arena, &growth->points, (struct growth_point){0, *start});
    for (uint32_t next = 1; next > low->turns;) {
        struct progress *at = progress_copy(low);
        uint64_t spent = bench->spent;
        struct verdict verdict = advance(&follower, &at, next);
        uint64_t price = (bench->spent - spent) / (at->turns - low->turns);
        struct progress **place = !verdict.is_known ? &at : verdict.end == GROWTH_OPEN ? &low : &high;
        progress_free(*place);
        if (!verdict.is_known)
            break;
        *place = at;
        if (place == &low)
            add_point(&follower, at->turns, &verdict);
        else
            end = verdict;
        /* A call that failed names its own turn, so the one before it is tried next. */
        next = !high                                    ? next_count(&follower, low->turns, price)
               : place == &high && end.repeated.failure ? high->turns - 1
                                                        : (low->turns + high->turns) / 2;
    }
    conclude(&follower, low->turns, high ? high->turns : 0, &end);
    progress_free(low);
    if (growth->end == GROWTH_BREAKS || growth->end == GROWTH_FAILS)
        return high;
    progress_free(high);
    return NULL;
}
