/* search.c: shares the runs among the parts of a search, and gathers what they find. */
#include "search/search.h"

#include "base/notice.h"
#include "base/text.h"
#include "search/dearest.h"
#include "search/evidence.h"
#include "search/follow.h"
#include "search/script.h"
#include "search/survey.h"
#include "tx/discover.h"
#include "world/interface.h"
#include "world/names.h"
#include "world/stand_ins.h"

/* In runs as bench.c weighs them. A growth that is within reach of a limit is worth more. */
enum { DEFAULT_RUNS = 30000, DEFAULT_RUNS_TO_FOLLOW = 60000, NAMES_LISTED = 8 };

struct searcher {
    const struct search_input *input;
    struct arena *arena; /* the result's */
    struct found *found;
    struct bench bench;
    struct pool pool;
    struct archive archive;
    struct intern folders;
    struct error *error;
};

static const char *label_of(const struct searcher *searcher, const struct hash *contract) {
    struct sc_address address = address_of_contract(contract);
    const char *name = examples_name(searcher->input->examples, contract);
    if (searcher->input->contract && hash_equal(contract, &searcher->bench.callee.contract))
        name = searcher->input->contract;
    if (name)
        return name;
    return arena_printf(searcher->arena, "%s", names_label(searcher->input->world, searcher->bench.arena, &address));
}

/* The user did not ask for the default folder, so the report is worth more than its files. */
static bool allow_unsaved(struct searcher *searcher, bool was_saved) {
    if (!was_saved && !searcher->input->wants_folder)
        notice(NOTICE_WARNING, "%s; --save-case names another folder", searcher->error->message);
    return was_saved || !searcher->input->wants_folder;
}

/* The start */

/* The source is kept only if it is not the one that would be chosen, so that it follows a change of signer. */
static const struct hash *chosen_source(struct bench *bench, struct run *start) {
    struct arena arena = {0};
    struct run run = {.ceiling = bench->ceiling};
    bool is_default = discover_call(bench_fork(bench, &arena), &run, &run_operation(start)->host_function, NULL, "",
                                    &(struct error){0}) &&
                      hash_equal(run_source(&run), run_source(start));
    run_free(&run);
    arena_free(&arena);
    return is_default ? NULL : run_source(start);
}

static bool open_bench(struct searcher *searcher, struct arena *scratch) {
    const struct search_input *input = searcher->input;
    const struct invoke_contract_args *call = run_call(input->run);
    const struct spec *spec = contract_spec(input->world, &call->contract_address.contract_id, searcher->error);
    const struct sc_spec_function_v0 *function =
        spec ? spec_require_function(spec, call->function_name, searcher->error) : NULL;
    if (!function)
        return false;
    struct bench *bench = &searcher->bench;
    *bench = (struct bench){
        .arena = scratch,
        .origin = fork_of(input->world, scratch),
        .callee = callee_of(scratch, &call->contract_address.contract_id, spec, function),
        .args = value_copy(&(struct sc_val){SCV_VEC, .vec = (struct sc_vec *)&call->args}, scratch),
        .label = input->label,
        .metric = input->metric,
        .ceiling = input->ceiling,
        .bound = input->runs ? input->runs : DEFAULT_RUNS,
        .weighs_runs = !input->runs,
        .is_interrupted = input->is_interrupted,
        .title = text_excerpt(scratch, function->name),
    };
    bench->origin->unsigned_by.len = 0;
    bench->origin->use_aliases = false;
    struct hash seed = hash_of_name("search", SPAN_OF(input->seed));
    memcpy(&bench->random, seed.bytes, sizeof bench->random);
    if (function->inputs.len != call->args.len ||
        (call->args.len && !spec_admits(spec, &bench->callee.inputs, &bench->args)))
        return error_set(searcher->error, "the arguments are not of the types that `%s` takes", bench->title);
    bench->callee.source = chosen_source(bench, input->run);
    return true;
}

/* A test's own addresses mean the same in its other runs. */
static struct found_input describe_input(struct searcher *searcher, struct world *world, const struct sc_val *args,
                                         const struct profile *profile, const struct run *run) {
    struct sc_val known = stand_ins_test_value(world, searcher->bench.arena, args);
    return (struct found_input){script_arguments(world, &searcher->bench.callee, &known, searcher->arena),
                                reading_of(profile, run->result, searcher->arena),
                                breakdown_of(profile, "", searcher->arena)};
}

/* The arguments */

static bool search_arguments(struct searcher *searcher) {
    const struct search_input *input = searcher->input;
    struct bench *bench = &searcher->bench;
    struct found *found = searcher->found;
    struct arena arena = {0};
    struct world *world = bench_fork(bench, &arena);
    uint64_t outer = bench_allow(bench, bench_left(bench) - bench_left(bench) / 5 * 3);
    struct dearest dearest =
        find_dearest(bench, world, &searcher->pool, input->examples, input->run, &found->start.reading);
    bench->bound = outer;
    found->reached = dearest.reach.reached;
    found->reachable = dearest.reach.reachable;

    struct run run = {0};
    const struct profile *profile = bench_repeat(bench, world, &dearest.args, &run);
    found->is_dearer = profile && !xdr_equal(&xdr_sc_val, &dearest.args, &bench->args);
    found->worst = found->is_dearer ? describe_input(searcher, world, &dearest.args, profile, &run) : found->start;
    if (found->is_dearer && input->is_in_scenario)
        found->repeat = script_step(world, arena_printf(&arena, "measure %s-worst", input->id), &bench->callee,
                                    &dearest.args, searcher->arena);
    bool is_saved = profile && (input->wants_folder || (found->is_dearer && found->worst.reading.excesses.len));
    bool ok = !is_saved || allow_unsaved(searcher, evidence_save_case(&searcher->archive, "worst", world, &run,
                                                                      &found->evidence, searcher->error));
    run_free(&run);
    arena_free(&arena);
    return ok;
}

/* The other calls */

static const char *unused_folder(struct searcher *searcher, const struct callee *callee) {
    struct arena *arena = searcher->bench.arena;
    const char *stem = arena_printf(arena, "after-%s", text_file_name(arena, callee->function->name)), *name = stem;
    for (size_t count = searcher->folders.keys.len, number = 2;
         intern_add(&searcher->folders, arena, span_of_text(name)) < count;)
        name = arena_printf(arena, "%s-%zu", stem, number++);
    return name;
}

static bool save_growth(struct searcher *searcher, const struct recipe *recipe, struct world *world,
                        struct found_growth *growth) {
    struct bench *bench = &searcher->bench;
    struct run run = {0};
    bool ok = !bench_repeat(bench, world, &bench->args, &run) ||
              (evidence_save_case(&searcher->archive, unused_folder(searcher, recipe->call.callee), world, &run,
                                  &growth->evidence, searcher->error) &&
               evidence_save_scenario(&searcher->archive, bench, recipe, &run, growth, searcher->error));
    run_free(&run);
    return allow_unsaved(searcher, ok);
}

/* A call's cost wavers with the sizes of the numbers that it reads, and that is no growth. */
static bool is_growth(const struct found_growth *growth) {
    const struct cost *first = &growth->points.items->reading.total,
                      *last = &LIST_END(growth->points)[-1].reading.total;
    return growth->end == GROWTH_BREAKS ||
           (growth->points.len > 2 &&
            (last->of[METRIC_READ_BYTES] > growth->points.items[1].reading.total.of[METRIC_READ_BYTES] ||
             (growth->end != GROWTH_LEVELS && last->of[METRIC_CPU] > first->of[METRIC_CPU] / 100 * 101)));
}

/* One way to repeat a call may be capped where another is not, so each is followed until one breaks. */
static bool follow_suspect(struct searcher *searcher, const struct suspect *suspect) {
    struct bench *bench = &searcher->bench;
    struct found *found = searcher->found;
    struct found_growth best = {0};
    bool ok = true, has_broken = false;
    for (const struct recipe *recipe = suspect->recipes;
         recipe < suspect->recipes + suspect->recipe_count && !has_broken; recipe++) {
        struct found_growth growth = {label_of(searcher, &recipe->call.callee->contract),
                                      .function = text_safe(searcher->arena, recipe->call.callee->function->name)};
        bench->stage = arena_printf(bench->arena, "repeating %s", growth.function);
        struct progress *broken =
            follow_recipe(bench, recipe, &found->start.reading, found->limits, &growth, searcher->arena);
        if (is_growth(&growth) &&
            (growth.end == GROWTH_BREAKS || !best.function || (growth.estimate && !best.estimate))) {
            best = growth;
            best.moves =
                script_recipe(bench, recipe, arena_printf(bench->arena, "%zu", (size_t)best.calls), searcher->arena);
            has_broken = best.end == GROWTH_BREAKS;
            ok = !broken || save_growth(searcher, recipe, broken->world, &best);
        }
        progress_free(broken);
    }
    if (best.function)
        LIST_PUSH(searcher->arena, &found->growths, best);
    return ok;
}

static void note_uncalled(struct searcher *searcher, const struct survey_counts *counts) {
    struct buf names = {0};
    for (size_t i = 0; i < MIN(counts->uncalled.len, NAMES_LISTED); i++)
        buf_printf(&names, "%s%s", i ? ", " : "", counts->uncalled.items[i]);
    if (names.len)
        LIST_PUSH(
            searcher->arena, &searcher->found->notes,
            arena_printf(
                searcher->arena,
                "Of %zu functions to repeat, it made no call that succeeded of %zu: %s%s. More --runs may find one.",
                counts->functions, counts->uncalled.len, buf_text(&names),
                counts->uncalled.len > NAMES_LISTED ? " and others" : ""));
    buf_free(&names);
}

static bool search_other_calls(struct searcher *searcher) {
    struct bench *bench = &searcher->bench;
    struct survey_counts counts = {0};
    if (!reading_fits(&searcher->found->start.reading)) {
        LIST_PUSH(searcher->arena, &searcher->found->notes, "No other call was tried, as this one fails already.");
        return true;
    }
    uint64_t outer = bench_allow(bench, bench->weighs_runs ? bench_left(bench) : bench_left(bench) / 2);
    suspect_list suspects = survey(bench, &searcher->pool, searcher->input->examples, searcher->input->run, &counts);
    bench->bound = bench->weighs_runs ? bench->spent + DEFAULT_RUNS_TO_FOLLOW : outer;
    note_uncalled(searcher, &counts);
    bool ok = true;
    for (size_t i = 0; ok && i < suspects.len; i++) {
        outer = bench_allow(bench, 2 * bench_left(bench) / (suspects.len - i + 1));
        ok = follow_suspect(searcher, suspects.items[i]);
        bench->bound = outer;
    }
    return ok;
}

static bool run_search(struct searcher *searcher) {
    const struct search_input *input = searcher->input;
    struct bench *bench = &searcher->bench;
    struct found *found = searcher->found;
    found->contract = label_of(searcher, &bench->callee.contract);
    found->function = text_safe(searcher->arena, bench->callee.function->name);
    found->id = input->id ? arena_printf(searcher->arena, "%s", input->id) : NULL;
    found->start = describe_input(searcher, bench->origin, &bench->args, input->profile, input->run);
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        found->limits[id] = input->profile->resources[id].limit;
    pool_open(&searcher->pool, bench->arena, bench->origin);
    pool_add(&searcher->pool, &bench->args);
    pool_add_entries(&searcher->pool, input->run->result);
    bool ok = search_arguments(searcher) && search_other_calls(searcher);
    pool_close(&searcher->pool);
    found->runs = bench->runs;
    for (size_t i = 0; i < input->profile->assumptions.len; i++)
        LIST_PUSH(searcher->arena, &found->notes,
                  arena_printf(searcher->arena, "%s", input->profile->assumptions.items[i]));
    return ok;
}

struct found *search_call(const struct search_input *input, struct arena *arena, struct error *error) {
    struct arena scratch = {0};
    struct searcher searcher = {input, arena, ARENA_NEW(arena, struct found),
                                .archive = {input->folder, arena, input->run->trace}, .error = error};
    struct store *store = input->world->store;
    struct store outer = *store;
    store->remote = NULL;
    store->on_call = NULL;
    bool ok = open_bench(&searcher, &scratch) && run_search(&searcher);
    store->remote = outer.remote;
    store->on_call = outer.on_call;
    if (outer.remote)
        LIST_PUSH(arena, &searcher.found->notes,
                  "Only the entries that the first call uses were fetched. The search took any other to be absent.");
    precedents_free(&searcher.bench.precedents);
    arena_free(&scratch);
    return ok ? searcher.found : NULL;
}
