/* code.c: waste that the stacks show: dear functions, recursion, code that is paid for and does not run, and loops of
 * host calls. */
#include "advice/rules.h"
#include "host/wasm/policy.h"
#include "profile/share.h"

enum {
    WASM_CPU = 100000, /* less than it takes to instantiate a small contract is not worth a change to its code */
    PLATEAU_PERCENT = 25,
    HOST_PLATEAU_CPU = 1000000,
    FEWEST_TEETH = 50,
    TOWER_DEPTH = 20,
    WIDE_TOWER_DEPTH = 8, /* will do with this many calls: */
    WIDE_TOWER_CALLS = 1000,
};

/* The pattern of many calls of a host function, by a part of its name, and how many calls it takes. The last row fits
 * any. Calls of contracts, events and extensions have rules of their own. */
static const struct {
    const char *part;
    enum pattern pattern;
    uint64_t least;
} toothcombs[] = {
    {"call", PATTERN_COUNT, 0},
    {"contract_event", PATTERN_COUNT, 0},
    {"_ttl", PATTERN_COUNT, 0},
    {"contract_data", PATTERN_TOOTHCOMB_STORAGE, FEWEST_TEETH},
    {"require_auth", PATTERN_TOOTHCOMB_AUTH, FEWEST_TEETH},
    {"256_", PATTERN_TOOTHCOMB_WIDE, FEWEST_TEETH},
    {"_push", PATTERN_TOOTHCOMB_CHANGES, FEWEST_TEETH},
    {"_put", PATTERN_TOOTHCOMB_CHANGES, FEWEST_TEETH},
    {"_insert", PATTERN_TOOTHCOMB_CHANGES, FEWEST_TEETH},
    {"_append", PATTERN_TOOTHCOMB_CHANGES, FEWEST_TEETH},
    {"_pop", PATTERN_TOOTHCOMB_CHANGES, FEWEST_TEETH},
    {"_del", PATTERN_TOOTHCOMB_CHANGES, FEWEST_TEETH},
    {"bytes_get", PATTERN_TOOTHCOMB_BYTES, FEWEST_TEETH},
    {"bytes_slice", PATTERN_TOOTHCOMB_BYTES, FEWEST_TEETH}, /* as the SDK's iterator does for each byte */
    {"vec_get", PATTERN_TOOTHCOMB_ITEMS, 200},
    {"", PATTERN_TOOTHCOMB, 200},
};

/* A line of the user's, or a function of theirs that has no lines, with the work of others that it is innermost for. */
struct spot {
    uint32_t function, stack; /* the first that is there */
    struct place place;
    uint64_t wasm_cpu, skipped, avoidable, host_calls, host_cpu;
    uint64_t glue_cpu;    /* of the SDK's code that makes those calls, which is not in `wasm_cpu` */
    uint64_t most_calls;  /* of one host function */
    uint64_t dearest_cpu; /* of one of its host calls */
    uint32_t dearest_stack;
    bool is_wide; /* it works on 256-bit numbers, which the SDK converts byte by byte */
};

/* A function of the user's, summed over its spots. */
struct body {
    uint64_t wasm_cpu, skipped, avoidable;
    const struct spot *most_cpu, *most_avoidable;
    uint32_t depth;     /* the most times that it is on one stack */
    uint32_t outermost; /* the frame where that stack first has it */
};

struct survey {
    struct scene *scene;
    const struct builder *builder;
    const struct profile *profile;
    LIST(struct spot) spots;
    struct body *bodies; /* by function */
};

static const char *name_of(const struct survey *survey, uint32_t function) {
    return survey->profile->functions.items[function].name;
}

/* A finding has a place too, so the last two parts of a plain path are enough. */
static struct fact function_fact(const char *name) {
    const char *last = name, *before = name;
    for (const char *at = name; *name != '<' && (at = strstr(at, "::")) && !strchr("<{", at[2]); last = at += 2)
        before = last;
    return (struct fact){"function", before, 0};
}

/* The sums. */

static void add_to_spot(struct survey *survey, struct spot *spot, uint32_t index, bool is_glue) {
    const struct profile_stack *stack = &survey->profile->stacks.items[index];
    enum work_kind kind = survey->profile->functions.items[stack->function].kind;
    if (is_glue) {
        spot->glue_cpu += stack->self.of[METRIC_CPU];
    } else if (kind == WORK_OWN || kind == WORK_SDK) {
        spot->wasm_cpu += stack->self.of[METRIC_CPU];
        spot->skipped += stack->self.of[METRIC_SKIPPED];
        spot->avoidable += index < survey->builder->avoidable.len ? survey->builder->avoidable.items[index] : 0;
    } else if (kind == WORK_HOST) {
        uint64_t calls = stack->self.of[METRIC_HOSTCALLS], cpu = stack->self.of[METRIC_CPU];
        const char *digits = strchr(name_of(survey, stack->function), '2');
        spot->is_wide |= digits && (strstr(digits - 1, "u256") || strstr(digits - 1, "i256"));
        spot->host_calls += calls;
        spot->most_calls = MAX(spot->most_calls, calls);
        spot->host_cpu += cpu;
        if (cpu > spot->dearest_cpu) {
            spot->dearest_cpu = cpu;
            spot->dearest_stack = index;
        }
    }
}

static void sum_spots(struct survey *survey) {
    const struct profile *profile = survey->profile;
    struct arena *scratch = survey->builder->scratch;
    bool *is_glue = ARENA_ARRAY(scratch, bool, profile->stacks.len); /* at first: whether it leads to the host */
    for (size_t i = profile->stacks.len; --i;) {
        enum work_kind kind = profile->functions.items[profile->stacks.items[i].function].kind;
        is_glue[profile->stacks.items[i].parent] |= kind == WORK_HOST || (kind == WORK_SDK && is_glue[i]);
    }
    is_glue[PROFILE_ROOT] = false;
    struct numbering keys = {0};
    uint32_t *spot_of = ARENA_ARRAY(scratch, uint32_t, profile->stacks.len);
    spot_of[PROFILE_ROOT] = PROFILE_NONE;
    for (uint32_t i = 1; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        const struct profile_function *function = &profile->functions.items[stack->function];
        is_glue[i] = function->kind == WORK_SDK && (is_glue[i] || is_glue[stack->parent]);
        spot_of[i] = spot_of[stack->parent];
        if (function->kind == WORK_OWN) {
            struct profile_level key = {stack->function, stack->place.line ? stack->place : function->place};
            spot_of[i] = numbering_add(&keys, scratch, key.function, word_of_pair(key.place.file, key.place.line));
            if (spot_of[i] == survey->spots.len)
                LIST_PUSH(scratch, &survey->spots,
                          (struct spot){.function = key.function, .stack = i, .place = key.place});
        }
        if (spot_of[i] != PROFILE_NONE)
            add_to_spot(survey, &survey->spots.items[spot_of[i]], i, is_glue[i]);
    }
}

static void sum_bodies(struct survey *survey) {
    for (size_t i = 0; i < survey->spots.len; i++) {
        const struct spot *spot = &survey->spots.items[i];
        struct body *body = &survey->bodies[spot->function];
        body->wasm_cpu += spot->wasm_cpu;
        body->skipped += spot->skipped;
        if (!body->most_cpu || spot->wasm_cpu > body->most_cpu->wasm_cpu)
            body->most_cpu = spot;
        body->avoidable += spot->avoidable;
        if (!body->most_avoidable || spot->avoidable > body->most_avoidable->avoidable)
            body->most_avoidable = spot;
    }
}

static void measure_recursion(struct survey *survey) {
    const struct profile *profile = survey->profile;
    struct nesting {
        uint32_t outer, outermost, depth; /* frames of the same function further out; the root stands for none */
    } *nestings = ARENA_ARRAY(survey->builder->scratch, struct nesting, profile->frames.len);
    uint32_t *latest = ARENA_ARRAY(survey->builder->scratch, uint32_t, profile->functions.len);
    for (uint32_t i = 1; i < profile->frames.len; i++) {
        uint32_t function = profile->frames.items[i].function, outer = latest[function];
        while (profile->frames.items[outer].end <= i)
            outer = nestings[outer].outer;
        nestings[i] = (struct nesting){outer, outer ? nestings[outer].outermost : i, nestings[outer].depth + 1};
        latest[function] = i;
        struct body *body = &survey->bodies[function];
        if (nestings[i].depth > body->depth) {
            body->depth = nestings[i].depth;
            body->outermost = nestings[i].outermost;
        }
    }
}

/* The patterns. */

static bool is_tower(const struct survey *survey, uint32_t function) {
    bool is_wide = survey->profile->functions.items[function].calls >= WIDE_TOWER_CALLS;
    return survey->bodies[function].depth >= (is_wide ? WIDE_TOWER_DEPTH : TOWER_DEPTH);
}

static bool is_plateau(const struct survey *survey, uint32_t function) {
    const struct body *body = &survey->bodies[function];
    return body->wasm_cpu >= WASM_CPU && !is_tower(survey, function) &&
           body->wasm_cpu - body->skipped >= share_of(survey->profile->answer.cpu, PLATEAU_PERCENT, 100);
}

/* A loop and the function that it calls are one finding, about the outer one. */
static void examine_plateau(const struct survey *survey, uint32_t function) {
    const struct body *body = &survey->bodies[function];
    const struct profile_frame *frames = survey->profile->frames.items;
    uint32_t outer = function;
    for (uint32_t frame = body->outermost; frame != PROFILE_ROOT; frame = frames[frame].parent)
        outer = is_plateau(survey, frames[frame].function) ? frames[frame].function : outer;
    scene_note(survey->scene,
               (struct finding){PATTERN_PLATEAU, name_of(survey, outer), body->most_cpu->place,
                                .saving.cpu = body->wasm_cpu, .facts = {function_fact(name_of(survey, outer))}});
}

/* The call that replaces a rare path is prepaid in its turn, as often as the busiest line of its WASM function runs. */
static uint64_t cpu_of_call_left(const struct survey *survey, const struct spot *spot) {
    const struct profile *profile = survey->profile;
    const struct profile_stack *stack = &profile->stacks.items[spot->stack];
    while (stack->inlined && stack->parent != PROFILE_ROOT)
        stack = &profile->stacks.items[stack->parent];
    uint64_t times = profile->functions.items[stack->function].calls;
    for (const struct profile_line *line = profile->lines.items; line < LIST_END(profile->lines); line++)
        times = line->function == stack->function ? MAX(times, line->hits) : times;
    return times * soroban_policy.fuel[VM_FUEL_CALL] * survey->builder->input->trace->fuel_cpu;
}

static void examine_function(struct survey *survey, uint32_t index) {
    const struct builder *builder = survey->builder;
    const struct profile_function *function = &survey->profile->functions.items[index];
    const struct body *body = &survey->bodies[index];
    if (is_tower(survey, index))
        finding_add(builder, (struct finding){
                                 PATTERN_TOWER, function->name, survey->profile->frames.items[body->outermost].place,
                                 .saving.cpu = function->total.of[METRIC_CPU],
                                 .facts = {function_fact(function->name),
                                           {"bound", .text = builder->input->trace->folded ? "at least " : ""},
                                           {"depth", .number = body->depth},
                                           {"calls", .number = function->calls}}});
    if (is_plateau(survey, index))
        examine_plateau(survey, index);
    if (body->avoidable >= WASM_CPU && !is_tower(survey, index))
        finding_add(builder,
                    (struct finding){PATTERN_SKIPPED, function->name, body->most_avoidable->place, body->avoidable,
                                     .saving.cpu = body->avoidable -
                                                   MIN(body->avoidable, cpu_of_call_left(survey, body->most_avoidable)),
                                     .facts = {function_fact(function->name)}});
}

/* Checking one signature is dear, and no waste. */
static bool is_needed(const char *host_function, uint64_t calls) {
    return calls == 1 && (strstr(host_function, "verify_sig") || strstr(host_function, "recover_key"));
}

/* Whether a finding on a key that is used again and again, in the same file, saves more than all of the spot's host
 * calls cost. */
static bool is_explained(const struct profile *profile, const struct spot *spot) {
    for (const struct profile_finding *other = profile->findings.items; other < LIST_END(profile->findings); other++)
        if (other->place.file == spot->place.file && strcmp(other->kind, "rewrite") == 0 &&
            other->saving.cpu >= spot->host_cpu)
            return true;
    return false;
}

static void examine_spot(struct survey *survey, const struct spot *spot) {
    if (!spot->host_cpu)
        return;
    const struct profile_stack *dearest = &survey->profile->stacks.items[spot->dearest_stack];
    const char *name = name_of(survey, spot->function),
               *callee = name_of(survey, dearest->function) + strlen("[host] ");
    uint64_t leaf_cpu = dearest->self.of[METRIC_CPU];
    /* Without lines a spot is a whole function, where only calls of one kind suggest a loop. */
    uint64_t calls = spot->place.line ? spot->host_calls : spot->most_calls;
    if (calls < FEWEST_TEETH && leaf_cpu < HOST_PLATEAU_CPU)
        return;
    size_t row = 0;
    while (!strstr(spot->is_wide && strstr(callee, "bytes_") ? "u256_" : callee, toothcombs[row].part))
        row++;
    if (calls >= toothcombs[row].least) {
        if (toothcombs[row].pattern == PATTERN_COUNT || is_explained(survey->profile, spot))
            return;
        finding_add(
            survey->builder,
            (struct finding){
                toothcombs[row].pattern, name, spot->place, .saving.cpu = spot->host_cpu + spot->glue_cpu,
                .facts = {function_fact(name), {"calls", .number = spot->host_calls}, {"callee", .text = callee}}});
    } else if (leaf_cpu >= HOST_PLATEAU_CPU && !is_needed(callee, dearest->self.of[METRIC_HOSTCALLS])) {
        finding_add(survey->builder, (struct finding){PATTERN_HOST_PLATEAU, name, spot->place, .saving.cpu = leaf_cpu,
                                                      .facts = {function_fact(name), {"callee", .text = callee}}});
    }
}

/* Where the user's own code has lines, code without them is somebody else's. */
static bool is_editable(const struct profile *profile, uint32_t function) {
    const struct profile_function *row = &profile->functions.items[function];
    return row->kind == WORK_OWN && (row->place.line || !profile->lines.len);
}

void advise_on_code(struct scene *scene) {
    const struct builder *builder = scene->builder;
    const struct profile *profile = builder->profile;
    struct survey survey = {.scene = scene,
                            .builder = builder,
                            .profile = profile,
                            .bodies = ARENA_ARRAY(builder->scratch, struct body, profile->functions.len)};
    sum_spots(&survey);
    sum_bodies(&survey);
    measure_recursion(&survey);
    for (uint32_t i = 0; i < profile->functions.len; i++)
        if (is_editable(profile, i))
            examine_function(&survey, i);
    for (size_t i = 0; i < survey.spots.len; i++)
        if (is_editable(profile, survey.spots.items[i].function))
            examine_spot(&survey, &survey.spots.items[i]);
}
