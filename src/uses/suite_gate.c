/* suite_gate.c: gathers each test's steps, and says which of the baseline's a run should have had. */
#include "uses/suite_gate.h"

#include "base/file.h"
#include "suite/merge.h"
#include "suite/random.h"

#include <unistd.h>

#define SUITE_BASELINE "cost.baseline"

struct open_step {
    struct tables sum;
    const char *failure;
};

static const char *usual_baseline(const struct session *session) {
    const struct suite *suite = session->job.input;
    const char *root = suite->recorder ? suite->recorder->workspace.root : ".";
    return file_is_same(root, ".") ? SUITE_BASELINE : arena_printf(session->arena, "%s/" SUITE_BASELINE, root);
}

bool suite_gate_is_wanted(const struct session *session) {
    static const enum option_id its_own[] = {OPTION_UPDATE, OPTION_BASELINE, OPTION_TOLERANCE, OPTION_HOLD};
    for (size_t i = 0; i < COUNT_OF(its_own); i++)
        if (option_value(session->options, its_own[i]))
            return true;
    return access(usual_baseline(session), F_OK) == 0;
}

/* Which steps a run should have. */

static bool has(const struct intern *names, struct span name) {
    return intern_find(names, name) != INTERN_ABSENT;
}

static struct span test_of(const char *step) {
    return span_make(step, strcspn(step, "/"));
}

static bool lists(package_list packages, struct span name) {
    for (size_t i = 0; i < packages.len; i++)
        if (span_is(name, packages.items[i]->name))
            return true;
    return false;
}

static bool expects_step(void *context, const char *step) {
    const struct suite_gate *gate = context;
    const struct recorder *recorder = gate->suite->recorder;
    struct span package = span_make(step, strcspn(step, ":"));
    if (has(&gate->shared, test_of(step)))
        return false;
    if (has(&gate->random, test_of(step)))
        return gate->gate.verdict.updating;
    if (has(&gate->ran, test_of(step)) || !recorder)
        return true;
    return !gate->suite->is_partial &&
           (lists(recorder->workspace.chosen, package) || !lists(recorder->workspace.members, package));
}

static bool begin(struct suite_gate *gate, struct error *error) {
    const struct suite *suite = gate->suite;
    gate->gate =
        (struct gate){.is_partial = suite->recording.is_partial, .expects_step = expects_step, .context = gate};
    if (!gate_open(&gate->gate, gate->session, suite->recording.title, usual_baseline(gate->session), error))
        return false;
    gate_add_setting(&gate->gate, "build",
                     recording_is_optimised(&suite->recording) ? "stellar contract build" : "cargo, without wasm-opt");
    return true;
}

/* The contract of TEST/CONTRACT::FUNCTION, or of CONTRACT::(deploy). */
static struct span contract_of(const char *step) {
    const char *name = strchr(step, '/') ? strchr(step, '/') + 1 : step;
    return span_make(name, strcspn(name, ":"));
}

static bool is_unbuilt(const struct suite *suite, struct span name) {
    const struct suite_recording *recording = &suite->recording;
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++)
        if (at->fault && span_is(name, at->name))
            return true;
    package_list chosen = suite->recorder ? suite->recorder->workspace.chosen : (package_list){0};
    for (size_t i = 0; i < chosen.len; i++)
        if (chosen.items[i]->is_for_tests && span_is(name, chosen.items[i]->name))
            return true;
    return false;
}

/* An update without a contract would drop its steps, and lower those of its callers. */
static bool refuse_unbuilt(const struct suite_gate *gate, struct error *error) {
    const struct baseline *before = &gate->gate.before;
    for (const struct baseline_step *step = before->steps.items; step < LIST_END(before->steps); step++) {
        struct span contract = contract_of(step->totals.name);
        if (is_unbuilt(gate->suite, contract))
            return error_set(error,
                             "%s was left alone: it has steps of %.*s, which did not build as WASM. Make that build, "
                             "or delete its steps from the file",
                             gate->gate.verdict.baseline, SPAN_ARGS(contract));
    }
    return true;
}

bool suite_gate_open(struct suite_gate *gate, struct session *session, struct error *error) {
    *gate = (struct suite_gate){.session = session, .suite = session->job.input};
    struct suite *suite = gate->suite;
    if (!begin(gate, error) || (suite->is_partial && !tests_list(&suite->recorder->tests, &gate->listed, error)))
        return false;
    if (gate->gate.verdict.updating && !suite->recorder && suite->recording.is_partial)
        return error_set(error,
                         "%s is of only some tests, so it cannot update %s; run `test --update` in the workspace",
                         suite->recording.folder, gate->gate.verdict.baseline);
    return !gate->gate.verdict.updating ||
           (refuse_unbuilt(gate, error) &&
            (!suite->recorder ||
             find_random_tests(suite->recorder, &suite->recording, (word_list){0}, &gate->random, error)));
}

/* Steps. */

static void end_test(struct suite_gate *gate) {
    for (size_t i = 0; i < gate->steps.len; i++) {
        const char *name = (const char *)gate->step_names.keys.items[i].data;
        struct open_step *open = gate->steps.items[i];
        struct measurement sum = {.profile = merge_finish(&open->sum, name), .passed = true};
        struct step_verdict step = gate_step(&gate->gate, &sum, name, &gate->arena);
        step.failure = open->failure;
        gate_add(&gate->gate, step);
    }
    arena_free(&gate->arena);
    gate->step_names = (struct intern){0};
    gate->steps.len = gate->steps.capacity = 0;
    gate->test = NULL;
}

void suite_gate_add(struct suite_gate *gate, const struct priced_call *priced) {
    const struct test_call *call = &priced->call;
    struct arena *arena = gate->session->arena;
    gate_note_settings(&gate->gate, gate->session->engine.ledger);
    if (gate->suite->is_partial && !has(&gate->listed, span_of_text(call->test))) {
        intern_add(&gate->shared, arena, span_of_text(call->full_test));
        return;
    }
    if (!gate->test || strcmp(call->full_test, gate->test) != 0) {
        end_test(gate);
        gate->test = intern_text(&gate->ran, call->full_test, arena);
        if (gate->plain_names.len < gate->ran.keys.len)
            LIST_PUSH(arena, &gate->plain_names, arena_text(arena, span_of_text(call->test)));
    }
    if (call->kind != CALLEE_OWN || has(&gate->random, span_of_text(gate->test)) || priced->is_excused)
        return;
    const char *name = arena_printf(&gate->arena, "%s/%s::%s", gate->test, call->contract, call->function);
    uint32_t number = intern_add(&gate->step_names, &gate->arena, span_of_text(name));
    if (number == gate->steps.len) {
        LIST_PUSH(&gate->arena, &gate->steps, ARENA_NEW(&gate->arena, struct open_step));
        tables_begin(&gate->steps.items[number]->sum, &gate->arena);
    }
    struct open_step *step = gate->steps.items[number];
    merge_add(&step->sum, priced->profile, NULL);
    if (priced->bug && !step->failure)
        step->failure = arena_text(&gate->arena, span_of_text(priced->bug));
}

void suite_gate_add_deployment(struct suite_gate *gate, const struct measurement *measurement) {
    end_test(gate);
    gate_note_settings(&gate->gate, measurement->world->ledger);
    struct step_verdict step = gate_step(&gate->gate, measurement, measurement->step->name, &measurement->run->arena);
    step.assumptions.len = 0; /* the report says once how the contracts were built, and whose prices these are */
    gate_add(&gate->gate, step);
}

/* The tests whose steps grew or went missing. A thread that a test started has no name to run it by, so then all run.
 */
static bool find_suspects(const struct suite_gate *gate, word_list *suspects) {
    const struct verdict *verdict = &gate->gate.verdict;
    bool any = false, all_named = true;
    for (const struct step_verdict *step = verdict->steps.items; step < LIST_END(verdict->steps); step++) {
        uint32_t number = intern_find(&gate->ran, test_of(step->name));
        if (step->status == STATUS_FAILED || !verdict_fails_with(verdict, step->status) || number == INTERN_ABSENT)
            continue;
        any = true;
        all_named &= strcmp(gate->plain_names.items[number], "unnamed") != 0;
        if (!words_have(*suspects, gate->plain_names.items[number]))
            LIST_PUSH(gate->session->arena, suspects, gate->plain_names.items[number]);
    }
    suspects->len = all_named ? suspects->len : 0;
    return any;
}

/* An update left out the tests that it saw vary, but one may have drawn the same each time by chance. */
bool suite_gate_close(struct suite_gate *gate, bool *again, struct error *error) {
    struct suite *suite = gate->suite;
    bool is_first = !gate->random.keys.len && !gate->gate.verdict.updating;
    word_list suspects = {0};
    end_test(gate);
    *again = false;
    if (!gate_close(&gate->gate, error))
        return false;
    if (!is_first || !suite->recorder || !find_suspects(gate, &suspects))
        return true;
    if (!find_random_tests(suite->recorder, &suite->recording, suspects, &gate->random, error))
        return false;
    *again = gate->random.keys.len;
    return !*again || begin(gate, error);
}
