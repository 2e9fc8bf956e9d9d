/* findings.c: patterns of waste, each with its line, its cost and what to try. The thresholds are also in
 * docs/reading-profiles.md. */
#include "profile/builder.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "profile/share.h"
#include "spec/describe.h"

/* The least share of the transaction's CPU that is worth a finding, in percent. */
enum { PLATEAU_SHARE = 25, HOST_PLATEAU_SHARE = 50, REWRITE_SHARE = 5, USUAL_SHARE = 10 };

enum {
    HOST_PLATEAU_CPU = 1000000, /* one signature check is less, and is no waste */
    TOWER_DEPTH = 20,
    TOOTHCOMB_CALLS = 50,
    REWRITE_TIMES = 5,
    INSTANCE_BYTES = 2048,
};

/* A line of the user's, or a function of theirs that has no lines, with the work of others that it is innermost for. */
struct spot {
    uint32_t function;
    struct place place;
    uint64_t wasm_cpu, skipped, host_calls, host_cpu;
    uint64_t dearest_cpu; /* of one of its host calls */
    uint32_t dearest_stack;
};

/* A function of the user's, summed over its spots. */
struct body {
    uint64_t wasm_cpu, skipped;
    const struct spot *most_cpu, *most_skipped;
    uint32_t depth;     /* the most times that it is on one stack */
    uint32_t outermost; /* the frame where that stack first has it */
};

struct survey {
    struct builder *builder;
    const struct profile *profile;
    LIST(struct spot) spots;
    struct body *bodies; /* by function */
    LIST(struct profile_finding) findings;
};

static bool holds(const struct survey *survey, uint64_t cpu, unsigned percent) {
    return cpu && cpu >= share_of(survey->profile->answer.cpu, percent, 100);
}

static const char *name_of(const struct survey *survey, uint32_t function) {
    return survey->profile->functions.items[function].name;
}

__attribute__((format(printf, 5, 6))) static void report(struct survey *survey, const char *kind, struct place place,
                                                         uint64_t cpu, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(survey->builder->arena, format, args);
    va_end(args);
    LIST_PUSH(survey->builder->scratch, &survey->findings,
              (struct profile_finding){kind, place, MIN(cpu, survey->profile->answer.cpu), message});
}

/* The sums. */

static void add_to_spot(struct survey *survey, struct spot *spot, uint32_t index, uint64_t total_cpu) {
    const struct profile_stack *stack = &survey->profile->stacks.items[index];
    enum work_kind kind = survey->profile->functions.items[stack->function].kind;
    if (kind == WORK_OWN || kind == WORK_SDK) {
        spot->wasm_cpu += stack->self.of[METRIC_CPU];
        spot->skipped += stack->self.of[METRIC_SKIPPED];
    } else if (kind == WORK_HOST) {
        spot->host_calls += stack->self.of[METRIC_HOSTCALLS];
        spot->host_cpu += total_cpu;
        if (total_cpu > spot->dearest_cpu) {
            spot->dearest_cpu = total_cpu;
            spot->dearest_stack = index;
        }
    }
}

static void sum_spots(struct survey *survey) {
    const struct profile *profile = survey->profile;
    struct arena *scratch = survey->builder->scratch;
    uint64_t *total_cpu = ARENA_ARRAY(scratch, uint64_t, profile->stacks.len);
    for (size_t i = profile->stacks.len; --i;) {
        total_cpu[i] += profile->stacks.items[i].self.of[METRIC_CPU];
        total_cpu[profile->stacks.items[i].parent] += total_cpu[i];
    }
    struct intern keys = {0};
    uint32_t *spot_of = ARENA_ARRAY(scratch, uint32_t, profile->stacks.len);
    spot_of[PROFILE_ROOT] = PROFILE_NONE;
    for (uint32_t i = 1; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        const struct profile_function *function = &profile->functions.items[stack->function];
        spot_of[i] = spot_of[stack->parent];
        if (function->kind == WORK_OWN) {
            struct profile_level key = {stack->function, stack->place.line ? stack->place : function->place};
            spot_of[i] = intern_add(&keys, scratch, SPAN_OF(key));
            if (spot_of[i] == survey->spots.len)
                LIST_PUSH(scratch, &survey->spots, (struct spot){.function = key.function, .place = key.place});
        }
        if (spot_of[i] != PROFILE_NONE)
            add_to_spot(survey, &survey->spots.items[spot_of[i]], i, total_cpu[i]);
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
        if (!body->most_skipped || spot->skipped > body->most_skipped->skipped)
            body->most_skipped = spot;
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

static void examine_function(struct survey *survey, uint32_t index) {
    const struct profile_function *function = &survey->profile->functions.items[index];
    const struct body *body = &survey->bodies[index];
    if (body->depth >= TOWER_DEPTH && holds(survey, function->total.of[METRIC_CPU], USUAL_SHARE))
        report(survey, "tower", survey->profile->frames.items[body->outermost].place, function->total.of[METRIC_CPU],
               "%s recurses %s deep, in %s calls. Each call pays for itself and for all of its body: use a loop, or "
               "keep the results that it works out again.",
               function->name, figure_count(body->depth).text, figure_count(function->calls).text);
    else if (holds(survey, body->wasm_cpu - body->skipped, PLATEAU_SHARE))
        report(survey, "plateau", body->most_cpu->place, body->wasm_cpu,
               "%s spends this on its own instructions. Look for a formula or a cheaper algorithm, for work that can "
               "leave a loop, or for a host function that does the job.",
               function->name);
    if (holds(survey, body->skipped, USUAL_SHARE))
        report(survey, "skipped", body->most_skipped->place, body->skipped,
               "%s pays this for code that does not run, because a function or a loop prepays all of its body. Move "
               "the rare path into a function of its own, marked #[inline(never)].",
               function->name);
}

static void examine_spot(struct survey *survey, const struct spot *spot) {
    const struct profile_stack *dearest = &survey->profile->stacks.items[spot->dearest_stack];
    uint64_t leaf_cpu = dearest->self.of[METRIC_CPU];
    if (spot->host_calls >= TOOTHCOMB_CALLS && holds(survey, spot->host_cpu, USUAL_SHARE))
        report(survey, "toothcomb", spot->place, spot->host_cpu,
               "%s makes %s host calls here, and %s costs most. Each has a fixed price, and a change to a Vec, Map or "
               "Bytes copies all of it: work in local memory, and go to the host once.",
               name_of(survey, spot->function), figure_count(spot->host_calls).text,
               name_of(survey, dearest->function) + strlen("[host] "));
    else if (spot->host_calls && leaf_cpu >= HOST_PLATEAU_CPU && holds(survey, leaf_cpu, HOST_PLATEAU_SHARE))
        report(survey, "plateau", spot->place, leaf_cpu,
               "%s spends this in %s. Give it less input, call it less often, or store its result.",
               name_of(survey, spot->function), name_of(survey, dearest->function) + strlen("[host] "));
}

static const struct profile_host_function *host_function(const struct survey *survey, const char *name) {
    static const struct profile_host_function unused;
    for (size_t i = 0; i < survey->profile->host_functions.len; i++)
        if (strcmp(survey->profile->host_functions.items[i].name, name) == 0)
            return &survey->profile->host_functions.items[i];
    return &unused;
}

/* Costs are not kept by key, so each access counts as an average one. The SDK asks `has` before each `get`. */
static uint64_t cpu_of_accesses(const struct survey *survey, uint64_t reads, uint64_t writes) {
    const struct profile_host_function *has = host_function(survey, "has_contract_data"),
                                       *get = host_function(survey, "get_contract_data"),
                                       *put = host_function(survey, "put_contract_data");
    return share_of(has->cpu, MIN(reads, has->calls), has->calls) +
           share_of(get->cpu, MIN(reads, get->calls), get->calls) +
           share_of(put->cpu, MIN(writes, put->calls), put->calls);
}

static struct place place_of(const struct survey *survey, const struct trace_node *node) {
    return builder_own_place(survey->builder, survey->builder->stack_of[node->id]);
}

static void examine_accesses(struct survey *survey, const struct host_entry *entry) {
    const struct trace_node *node = entry->writes >= REWRITE_TIMES ? entry->last_write : entry->first_use;
    if (MAX(entry->reads, entry->writes) < REWRITE_TIMES || !node || node->kind != TRACE_HOST_FUNCTION)
        return;
    uint64_t cpu = cpu_of_accesses(survey, entry->reads, entry->writes);
    if (holds(survey, cpu, REWRITE_SHARE))
        report(survey, "rewrite", place_of(survey, node), cpu,
               "One key has %s reads and %s writes: %s. Read it once into a variable, and write it once at the end.",
               figure_count(entry->reads).text, figure_count(entry->writes).text,
               describe_key(survey->builder->scratch, entry->key));
}

static void examine_instance(struct survey *survey, const struct host_entry *entry) {
    const struct ledger_entry *stored = entry->before.entry;
    if (!stored || !entry->first_use || entry->first_use->kind != TRACE_CONTRACT)
        return;
    size_t size = xdr_size(&xdr_ledger_entry, stored);
    if (size < INSTANCE_BYTES)
        return;
    report(survey, "instance", place_of(survey, entry->last_write ? entry->last_write : entry->first_use),
           trace_total_of(entry->first_use).cpu,
           "The %s has %s bytes. Every call loads all of them, and every change writes them all back: move what most "
           "calls do not need to persistent entries.",
           describe_key(survey->builder->scratch, entry->key), figure_count(size).text);
}

void builder_make_findings(struct builder *builder) {
    struct profile *profile = builder->profile;
    const struct host_result *result = builder->input->result;
    struct survey survey = {.builder = builder,
                            .profile = profile,
                            .bodies = ARENA_ARRAY(builder->scratch, struct body, profile->functions.len)};
    sum_spots(&survey);
    sum_bodies(&survey);
    measure_recursion(&survey);

    for (uint32_t i = 0; i < profile->functions.len; i++)
        if (profile->functions.items[i].kind == WORK_OWN)
            examine_function(&survey, i);
    for (size_t i = 0; i < survey.spots.len; i++)
        examine_spot(&survey, &survey.spots.items[i]);
    for (size_t i = 0; i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        if (entry->key->type != CONTRACT_DATA)
            continue;
        examine_accesses(&survey, entry);
        if (entry->key->contract_data.key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE)
            examine_instance(&survey, entry);
    }

    ranking ranks = {0};
    for (size_t i = 0; i < survey.findings.len; i++)
        ranking_add_always(&ranks, builder->scratch, i, survey.findings.items[i].cpu);
    ranking_sort(&ranks);
    for (size_t i = 0; i < ranks.len; i++)
        LIST_PUSH(builder->arena, &profile->findings, survey.findings.items[ranks.items[i].row]);
}
