/* tune.c: `tune`, which chooses the builds to try. Each starts from the changes that can hardly do harm, a smaller
 * stack and whole-program optimisation, and varies one thing more. */
#include "base/notice.h"
#include "cargo/claim.h"
#include "profile/figures.h"
#include "sources/suite.h"
#include "symbols/symbols.h"
#include "uses/tune_trial.h"

#include <inttypes.h>

/* Memory is charged by the page of 64 KiB, so a stack under half of one saves nothing more. */
enum { LEAST_STACK = 32 << 10, USUAL_STACK = 1 << 20 };

struct plan {
    struct session *session;
    struct workspace workspace;
    struct tuner tuner;
    struct tuning tuning;
    ending_list endings;
};

static void add_note(struct plan *plan, const char *note) {
    LIST_PUSH(plan->session->arena, &plan->tuning.notes, note);
}

static uint64_t safe_size(const struct stack_use *stack) {
    uint64_t size = LEAST_STACK;
    while (size <= stack->bound)
        size *= 2;
    return size;
}

/* A size that the user has set comes later on the linker's command line than ours would, so it cannot be varied. */
static void note_own_stack(struct plan *plan, const struct tuned_contract *contract) {
    struct arena *arena = plan->session->arena;
    const struct stack_use *stack = &contract->stack;
    const char *name = contract->package->name;
    if (stack->unbounded && stack->size < USUAL_STACK)
        add_note(plan, arena_printf(arena, "%s has a small stack and no bound, so some input may overflow it.", name));
    else if (!stack->unbounded && !stack_fits(stack))
        add_note(plan, arena_printf(arena, "%s may overflow its stack of %s bytes. Set -zstack-size=%" PRIu64 ".", name,
                                    figure_count(stack->size).text, safe_size(stack)));
    else if (!stack->unbounded && stack->size != USUAL_STACK && safe_size(stack) < stack->size)
        add_note(plan, arena_printf(arena,
                                    "%s sets its own stack, which was left alone. -zstack-size=%" PRIu64
                                    " would do for your own build.",
                                    name, safe_size(stack)));
}

/* One size serves all the contracts that can do with less than they have. 0 if none can. */
static uint64_t choose_stack(tuned_contracts own, tuned_contracts *next, struct arena *arena) {
    uint64_t common = 0;
    *next = (tuned_contracts){0};
    for (const struct tuned_contract *contract = own.items; contract < LIST_END(own); contract++) {
        uint64_t size = safe_size(&contract->stack);
        bool keeps_stack = contract->stack.unbounded || contract->stack.size != USUAL_STACK || size >= USUAL_STACK;
        common = keeps_stack ? common : MAX(common, size);
        LIST_PUSH(arena, next, (struct tuned_contract){.package = contract->package, .keeps_stack = keeps_stack});
    }
    return common;
}

static const char *name_of(const struct plan *plan, struct tune_settings settings) {
    const struct tune_settings *own = &plan->tuner.own;
    struct buf name = {0};
    if (settings.stack_size)
        buf_printf(&name, ", stack %" PRIu64 " KiB", settings.stack_size >> 10);
    if (strcmp(settings.lto, own->lto) != 0)
        buf_printf(&name, ", lto %s", settings.lto);
    else if (strcmp(settings.codegen_units, own->codegen_units) != 0)
        buf_printf(&name, ", codegen-units %s", settings.codegen_units);
    if (strcmp(settings.opt_level, own->opt_level) != 0)
        buf_printf(&name, ", opt-level %s", settings.opt_level);
    if (settings.wasm_opt)
        buf_printf(&name, ", wasm-opt %s", settings.wasm_opt);
    const char *text = (const char *)buf_finish(&name, plan->session->arena).data;
    return *text ? text + 2 : "your own";
}

static bool build(struct plan *plan, const struct trial *trial, struct tuned_contract *contract, struct error *error) {
    size_t number = plan->tuning.trials.len;
    notice(NOTICE_PROGRESS, "build %zu, %s: %s", number, trial->name, contract->package->name);
    return tuner_build(&plan->tuner, trial->settings, arena_printf(plan->session->arena, "%zu", number), contract,
                       error);
}

/* Other settings give other frames, so each build has to show that it fits its stack, even one that the user set. */
static bool check_stack(const struct trial *own, const struct trial *trial, size_t index, struct error *error) {
    const struct tuned_contract *contract = &trial->contracts.items[index];
    const char *name = contract->package->name;
    if (trial->settings.stack_size && !contract->keeps_stack && contract->stack.size != trial->settings.stack_size)
        return error_set(error, "%s sets its own stack: take out its -zstack-size", name);
    bool recurses_in_usual_stack = contract->stack.unbounded && contract->stack.size >= USUAL_STACK;
    return stack_fits(&contract->stack) || recurses_in_usual_stack || !stack_fits(&own->contracts.items[index].stack) ||
           error_set(error, "%s may need more stack than it has", name);
}

static struct trial *add_trial(struct plan *plan, struct tune_settings settings) {
    LIST_PUSH(plan->session->arena, &plan->tuning.trials,
              (struct trial){.name = name_of(plan, settings), .settings = settings});
    return LIST_END(plan->tuning.trials) - 1;
}

/* A build that fails is a row of the report. */
static void try_settings(struct plan *plan, struct tune_settings settings, tuned_contracts contracts) {
    struct arena *arena = plan->session->arena;
    struct trial *trial = add_trial(plan, settings);
    struct error error;
    bool ok = true;
    for (size_t i = 0; ok && i < contracts.len; i++) {
        LIST_PUSH(arena, &trial->contracts, contracts.items[i]);
        ok = build(plan, trial, &trial->contracts.items[i], &error) &&
             check_stack(plan->tuning.trials.items, trial, i, &error);
    }
    if (!ok || !trial_run(plan->session, &plan->tuning, trial, &plan->endings, &error))
        trial->fault = arena_text(arena, span_of_text(error.message));
}

static bool is_wanted(const struct plan *plan, const struct package *package) {
    const struct job *job = &plan->session->job;
    const struct suite_recording *recording = job->scenario ? NULL : &((struct suite *)job->input)->recording;
    for (size_t i = 0; recording && i < recording->contracts.len; i++)
        if (strcmp(recording->contracts.items[i].name, package->name) == 0)
            return recording->contracts.items[i].code;
    for (size_t i = 0; !recording && i < plan->workspace.chosen.len; i++)
        if (plan->workspace.chosen.items[i] == package)
            return package->is_contract;
    return false;
}

static bool try_own(struct plan *plan, struct error *error) {
    struct arena *arena = plan->session->arena;
    struct trial *own = add_trial(plan, plan->tuner.own);
    for (size_t i = 0; i < plan->workspace.members.len; i++) {
        struct tuned_contract contract = {.package = plan->workspace.members.items[i]};
        if (!is_wanted(plan, contract.package))
            continue;
        if (build(plan, own, &contract, error)) {
            LIST_PUSH(arena, &own->contracts, contract);
            note_own_stack(plan, &contract);
        } else {
            add_note(plan, arena_printf(arena, "%s is left out: %s", contract.package->name, error->message));
        }
    }
    if (!own->contracts.len)
        return (plan->tuning.notes.len ? error_prefix : error_set)(error, "no contract of %s could be built",
                                                                   plan->workspace.root);
    return trial_run(plan->session, &plan->tuning, own, &plan->endings, error) &&
           (plan->endings.len || error_set(error, "no call was made, so there is nothing to rank the builds by"));
}

static void try_others(struct plan *plan) {
    static const char *const levels[] = {"z", "s", "2", "3"}, *const wasm_opt_levels[] = {"-Oz", "-O3"};
    struct tune_settings base = plan->tuner.own;
    tuned_contracts contracts;
    base.stack_size = choose_stack(plan->tuning.trials.items[0].contracts, &contracts, plan->session->arena);
    if (base.stack_size)
        try_settings(plan, base, contracts);
    bool has_lto = strcmp(base.lto, "true") == 0 || strcmp(base.lto, "fat") == 0;
    if (!has_lto || strcmp(base.codegen_units, "1") != 0) {
        base.lto = has_lto ? base.lto : "true";
        base.codegen_units = "1";
        try_settings(plan, base, contracts);
    }
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        struct tune_settings settings = base;
        settings.opt_level = levels[i];
        if (strcmp(levels[i], base.opt_level) != 0)
            try_settings(plan, settings, contracts);
    }
    struct tune_settings best = tuning_best(&plan->tuning, false)->settings;
    for (size_t i = 0; plan->tuner.has_wasm_opt && i < COUNT_OF(wasm_opt_levels); i++) {
        best.wasm_opt = wasm_opt_levels[i];
        try_settings(plan, best, contracts);
    }
}

static void note_limits(struct plan *plan) {
    const struct tuner *tuner = &plan->tuner;
    const struct job *job = &plan->session->job;
    if (!job->scenario && !((struct suite *)job->input)->recording.tests_passed)
        add_note(plan, "Some tests failed, so the builds were compared only on the calls that were made.");
    if (tuner->origin.variable)
        add_note(plan, arena_printf(plan->session->arena, "%s is set, and overrides any line that you paste.",
                                    tuner->origin.variable));
    if (!tuner->has_stellar)
        add_note(plan,
                 "stellar-cli is not installed, so the builds lack the wasm-opt pass of `stellar contract build`.");
    if (!tuner->has_wasm_opt)
        add_note(plan, "wasm-opt is not installed, so its levels were not tried.");
}

static bool run(struct session *session, struct error *error) {
    struct plan *plan = ARENA_NEW(session->arena, struct plan);
    struct cargo_request request;
    plan->session = session;
    plan->tuning = (struct tuning){&plan->tuner, session->metric == METRIC_COUNT ? METRIC_CPU : session->metric,
                                   .is_complete = true};
    session->report.data = &plan->tuning;
    session->engine.ceiling_is_networks = true;
    session->engine.view.needs = 0;
    suite_requests(session->options, session->arena, &request, &(struct test_request){0});
    bool ok = workspace_open(&plan->workspace, session->arena, &request, "tune", error) &&
              workspace_claim(&plan->workspace, error) && tuner_open(&plan->tuner, &plan->workspace, error) &&
              try_own(plan, error);
    if (ok) {
        plan->tuning.calls = plan->endings.len;
        try_others(plan);
        note_limits(plan);
    }
    /* No line is reported, so it is no news that the workspace's twins are of another build. */
    symbols_free(session->engine.store.symbols);
    session->engine.store.symbols = symbols_new();
    return ok;
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_TUNE;
}

const struct use use_tune = {applies, &tuning_report, run};
