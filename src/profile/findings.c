/* findings.c: patterns of waste, each with its line, its cost and what to try. The thresholds are also in
 * docs/reading-profiles.md. */
#include "base/text.h"
#include "profile/builder.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "profile/share.h"
#include "spec/describe.h"

/* The least share of the transaction's CPU that is worth a finding, in percent. */
enum { PLATEAU_SHARE = 25, HOST_PLATEAU_SHARE = 50, REWRITE_SHARE = 5, USUAL_SHARE = 10 };

enum {
    WASM_CPU = 100000, /* less than it takes to instantiate a small contract is not worth a change to its code */
    HOST_PLATEAU_CPU = 1000000,
    TOWER_DEPTH = 20,
    WIDE_TOWER_DEPTH = 8, /* will do with this many calls: */
    WIDE_TOWER_CALLS = 1000,
    TOOTHCOMB_CALLS = 50,
    REWRITE_TIMES = 5,
    INSTANCE_BYTES = 2048,
};

/* What to try about many calls of a host function, by a part of its name. The last row fits any. */
static const struct {
    const char *part, *advice;
} toothcomb_advice[] = {
    {"call", "Each call of a contract instantiates it anew: ask for everything in one call."},
    {"contract_data", "Each converts its key and searches the footprint: keep what is used together in one entry."},
    {"contract_event", "Publish one event for the whole batch."},
    {"require_auth", "Ask once, before the loop."},
    {"",
     "Each has a fixed price, and a change to a Vec, Map or Bytes copies all of it: work in local memory, and go to "
     "the host once."},
};

/* A line of the user's, or a function of theirs that has no lines, with the work of others that it is innermost for. */
struct spot {
    uint32_t function;
    struct place place;
    uint64_t wasm_cpu, skipped, avoidable, host_calls, host_cpu;
    uint64_t most_calls;  /* of one host function */
    uint64_t dearest_cpu; /* of one of its host calls */
    uint32_t dearest_stack;
};

/* A function of the user's, summed over its spots. */
struct body {
    uint64_t wasm_cpu, skipped, avoidable;
    const struct spot *most_cpu, *most_avoidable;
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
    const char *message =
        text_safe(survey->builder->arena, span_of_text(arena_vprintf(survey->builder->scratch, format, args)));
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
        spot->avoidable += index < survey->builder->avoidable.len ? survey->builder->avoidable.items[index] : 0;
    } else if (kind == WORK_HOST) {
        /* The work of a contract that is called a few times is not a price of calling it. */
        uint64_t calls = stack->self.of[METRIC_HOSTCALLS];
        uint64_t cpu = calls >= TOOTHCOMB_CALLS ? total_cpu : stack->self.of[METRIC_CPU];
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

static void examine_function(struct survey *survey, uint32_t index) {
    const struct profile_function *function = &survey->profile->functions.items[index];
    const struct body *body = &survey->bodies[index];
    bool towers = body->depth >= (function->calls >= WIDE_TOWER_CALLS ? WIDE_TOWER_DEPTH : TOWER_DEPTH);
    if (towers && holds(survey, function->total.of[METRIC_CPU], USUAL_SHARE))
        report(survey, "tower", survey->profile->frames.items[body->outermost].place, function->total.of[METRIC_CPU],
               "%s recurses %s%s deep, in %s calls. Each call pays for itself and for all of its body: use a loop, or "
               "keep the results that it works out again.",
               function->name, survey->builder->input->trace->folded ? "at least " : "", figure_count(body->depth).text,
               figure_count(function->calls).text);
    else if (body->wasm_cpu >= WASM_CPU && holds(survey, body->wasm_cpu - body->skipped, PLATEAU_SHARE))
        report(survey, "plateau", body->most_cpu->place, body->wasm_cpu,
               "%s spends this on its own instructions. Look for a formula or a cheaper algorithm, for work that can "
               "leave a loop, or for a host function that does the job.",
               function->name);
    if (body->avoidable >= WASM_CPU && holds(survey, body->avoidable, USUAL_SHARE))
        report(survey, "skipped", body->most_avoidable->place, body->avoidable,
               "%s pays this for code that does not run, because a function or a loop prepays all of its body. Move "
               "the rare path into a function of its own, marked #[inline(never)].",
               function->name);
}

/* Checking one signature is dear, and no waste. */
static bool is_needed(const char *host_function, uint64_t calls) {
    return calls == 1 && (strstr(host_function, "verify_sig") || strstr(host_function, "recover_key"));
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
    if (calls >= TOOTHCOMB_CALLS && holds(survey, spot->host_cpu, USUAL_SHARE)) {
        size_t row = 0;
        while (!strstr(callee, toothcomb_advice[row].part))
            row++;
        report(survey, "toothcomb", spot->place, spot->host_cpu, "%s makes %s host calls here, and %s costs most. %s",
               name, figure_count(spot->host_calls).text, callee, toothcomb_advice[row].advice);
    } else if (leaf_cpu >= HOST_PLATEAU_CPU && holds(survey, leaf_cpu, HOST_PLATEAU_SHARE) &&
               !is_needed(callee, dearest->self.of[METRIC_HOSTCALLS])) {
        report(survey, "plateau", spot->place, leaf_cpu,
               "%s spends this in %s. Give it less input, call it less often, or store its result.", name, callee);
    }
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

/* A null key is one of instance storage. */
static void examine_accesses(struct survey *survey, const struct ledger_key *key, uint64_t reads, uint64_t writes,
                             const struct trace_node *node) {
    if (MAX(reads, writes) < REWRITE_TIMES || !node || node->kind != TRACE_HOST_FUNCTION)
        return;
    uint64_t cpu = cpu_of_accesses(survey, reads, writes);
    if (holds(survey, cpu, REWRITE_SHARE))
        report(survey, "rewrite", place_of(survey, node), cpu,
               "One key (%s) has %s read%s and %s write%s. Read it once into a variable%s.",
               key ? describe_key(survey->builder->scratch, key) : "in instance storage", figure_count(reads).text,
               reads == 1 ? "" : "s", figure_count(writes).text, writes == 1 ? "" : "s",
               writes > 1 ? ", and write it once at the end" : "");
}

static void examine_instance(struct survey *survey, const struct host_entry *entry) {
    const struct ledger_entry *stored = entry->before.entry;
    if (!stored || !entry->first_use || entry->first_use->kind != TRACE_WORK) /* not loaded for a call */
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
        if (entry->key->contract_data.key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE)
            examine_instance(&survey, entry);
        else
            examine_accesses(&survey, entry->key, entry->reads, entry->writes,
                             entry->writes >= REWRITE_TIMES ? entry->last_write : entry->first_use);
    }
    const struct host_instance_key *busiest = &result->busiest_instance_key;
    examine_accesses(&survey, NULL, busiest->reads, busiest->writes, busiest->node);

    ranking ranks = {0};
    for (size_t i = 0; i < survey.findings.len; i++)
        ranking_add_always(&ranks, builder->scratch, i, survey.findings.items[i].cpu);
    ranking_sort(&ranks);
    for (size_t i = 0; i < ranks.len; i++)
        LIST_PUSH(builder->arena, &profile->findings, survey.findings.items[ranks.items[i].row]);
}
