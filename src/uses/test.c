/* test.c: the subcommand `test`, which prices every call of a test suite. With --only, other uses take the one call. */
#include "base/text.h"
#include "profile/figures.h"
#include "shell/jobs.h"
#include "suite/merge.h"
#include "tx/describe.h"
#include "uses/suite_gate.h"
#include "uses/suite_tally.h"

struct pricing {
    struct session *session;
    struct suite *suite;
    struct tally tally;
    struct tables *merged;   /* null unless an output draws all the calls */
    struct suite_gate *gate; /* null without a baseline */
    bool is_tallied;         /* so the calls come again only for the gate */
};

static bool has_output(const struct report *report, bool (*is_such)(const struct report *, enum report_view)) {
    for (size_t i = 0; i < report->outputs.len; i++)
        if (is_such(report, report->outputs.items[i].format->view))
            return true;
    return false;
}

static bool is_a_page(const struct report *report, enum report_view view) {
    return view == VIEW_HTML && report->kind->html;
}

static bool is_a_profile(const struct report *report, enum report_view view) {
    return view == VIEW_NONE || view == VIEW_SVG || (view == VIEW_HTML && !report->kind->html);
}

/* Every call. A function `on_` may run in a job, and delivers to one `take_`. */

struct reach {
    const char *contract;
    struct span function;
    bool is_metered;
};

static void *carry_reach(struct packet *packet, void *data) {
    struct reach *reach = packet_bytes(packet, data, sizeof *reach);
    packet_text(packet, &reach->contract);
    reach->function.data = packet_bytes(packet, reach->function.data, reach->function.len);
    return reach;
}

static void take_reach(void *tally, void *data) {
    const struct reach *reach = data;
    tally_reached(tally, reach->contract, reach->function, reach->is_metered);
}

/* A job's own copy of the tally tells what it has delivered already. */
static void on_reached(void *context, const char *contract, struct span function, bool is_metered) {
    struct tally *tally = &((struct pricing *)context)->tally;
    if (tally_reached(tally, contract, function, is_metered))
        jobs_deliver(carry_reach, &(struct reach){contract, function, is_metered}, take_reach, tally);
}

static void take_obstacle(void *tally, void *priced) {
    tally_obstacle(tally, &((struct priced_call *)priced)->call);
}

static void on_obstacle(void *context, const struct test_call *call) {
    jobs_deliver(priced_call_carry, &(struct priced_call){.call = *call}, take_obstacle,
                 &((struct pricing *)context)->tally);
}

static void take_call(void *context, void *data) {
    struct pricing *pricing = context;
    const struct priced_call *priced = data;
    struct buf label = {0};
    if (!pricing->is_tallied && tally_call(&pricing->tally, priced) && pricing->merged) {
        buf_printf(&label, "[%s::%s]", priced->call.contract, priced->call.function);
        merge_add(pricing->merged, priced->profile, buf_text(&label));
    }
    buf_free(&label);
    if (pricing->gate)
        suite_gate_add(pricing->gate, priced);
}

/* The deployments come last, and are measured by no job. */
static bool on_measure(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct pricing *pricing = context;
    if (pricing->suite->call) {
        struct priced_call priced = priced_call_of(pricing->suite, measurement);
        priced.has_stacks = pricing->merged || pricing->gate;
        jobs_deliver(priced_call_carry, &priced, take_call, pricing);
        return true;
    }
    if (!pricing->is_tallied)
        tally_deployment(&pricing->tally, pricing->suite->deployed, measurement);
    if (pricing->gate && measurement->passed)
        suite_gate_add_deployment(pricing->gate, measurement);
    return true;
}

static bool price_all(struct pricing *pricing, struct error *error) {
    struct session *session = pricing->session;
    struct report *report = &session->report;
    if (has_output(report, is_a_profile))
        tables_begin(pricing->merged = ARENA_NEW(session->arena, struct tables), session->arena);
    session->engine.view.needs &= NEED_SOURCES;
    session->job.on_measure = on_measure;
    pricing->suite->on_obstacle = on_obstacle;
    pricing->suite->on_reached = on_reached;
    pricing->suite->may_share = true;
    pricing->suite->wants_deployments = true;
    bool ok = job_run(&session->engine, &session->job, error);
    if (pricing->merged) {
        const char *title = arena_printf(session->arena, "The tests of %s", pricing->suite->recording.title);
        report_add_profile(report, NULL, merge_finish(pricing->merged, title), METRIC_COUNT);
    }
    pricing->is_tallied = true;
    pricing->suite->on_obstacle = NULL;
    pricing->suite->on_reached = NULL;
    session->job.save_case = NULL;
    tally_finish(&pricing->tally, &pricing->suite->recording, &session->engine.store);
    return ok;
}

/* The baseline. */

static void put_steps(struct json_writer *json, const struct report *gate) {
    verdict_put_steps(json, gate->data);
}

static void note_names(struct pricing *pricing, const char *lead, const struct intern *names) {
    struct arena *arena = pricing->session->arena;
    struct buf text = {0};
    for (size_t i = 0; i < names->keys.len; i++)
        buf_printf(&text, "%s%s", i ? ", " : "", names->keys.items[i].data);
    if (text.len)
        LIST_PUSH(arena, &pricing->tally.summary.notes, arena_printf(arena, "%s: %s.", lead, buf_text(&text)));
    buf_free(&text);
}

static bool close_gate(struct pricing *pricing, struct error *error) {
    struct session *session = pricing->session;
    struct suite_summary *summary = &pricing->tally.summary;
    bool again;
    if (!suite_gate_close(pricing->gate, &again, error) ||
        (again &&
         (!job_run(&session->engine, &session->job, error) || !suite_gate_close(pricing->gate, &again, error))))
        return false;
    struct report verdict = {&verdict_report, session->arena, .data = &pricing->gate->gate.verdict};
    summary->gate = arena_copy(session->arena, &verdict, sizeof verdict);
    summary->put_steps = put_steps;
    note_names(pricing, "These tests draw random input, so they are held to no baseline", &pricing->gate->random);
    note_names(pricing,
               "Other tests may start threads of these names too, so only a run of all the tests checks or updates "
               "their steps",
               &pricing->gate->shared);
    gate_conclude(&pricing->gate->gate);
    return true;
}

/* The dearest calls again, for a page. */

static struct suite_function *function_led_by(struct pricing *pricing, const char *id) {
    struct suite_summary *summary = &pricing->tally.summary;
    for (struct suite_function *at = summary->functions.items; at < LIST_END(summary->functions); at++)
        if (strcmp(at->dearest, id) == 0)
            return at;
    return NULL;
}

static bool has_a_dearest(void *context, const char *full_test) {
    const struct suite_summary *summary = &((const struct pricing *)context)->tally.summary;
    for (const struct suite_function *at = summary->functions.items; at < LIST_END(summary->functions); at++)
        if (span_starts_with(span_of_text(at->dearest), full_test))
            return true;
    return false;
}

static bool is_dearest(void *context, const struct test_call *call) {
    return function_led_by(context, call->id);
}

static bool keep_profile(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct pricing *pricing = context;
    struct session *session = pricing->session;
    function_led_by(pricing, pricing->suite->call->id)->profile = run_profile(
        measurement->world, measurement->run, session->engine.view, measurement->profile->title, session->arena);
    return true;
}

static bool profile_dearest(struct pricing *pricing, struct error *error) {
    struct session *session = pricing->session;
    session->engine.view.needs = report_needs(&session->report);
    session->job.on_measure = keep_profile;
    pricing->suite->wants_deployments = pricing->suite->may_share = false;
    pricing->suite->wants_test = has_a_dearest;
    pricing->suite->wants_call = is_dearest;
    return job_run(&session->engine, &session->job, error);
}

/* The report. */

static void add_notes(struct pricing *pricing) {
    struct arena *arena = pricing->session->arena;
    struct suite_summary *summary = &pricing->tally.summary;
    const struct suite_recording *recording = &pricing->suite->recording;
    size_t bounds = 0;
    const struct suite_call *first = NULL;
    for (const struct suite_call *call = summary->calls.items; call < LIST_END(summary->calls); call++) {
        bounds += !call->complete;
        first = first || call->complete ? first : call;
    }
    if (first)
        LIST_PUSH(arena, &summary->notes,
                  arena_printf(arena,
                               "A figure with >= is at least that: %s of the calls leave some work out, such as a "
                               "mock's. --only %s shows what.",
                               figure_count(bounds).text, first->site.id));
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++)
        if (at->fault)
            LIST_PUSH(arena, &summary->notes, text_safe(arena, span_of_text(arena_printf(arena, "%s.", at->fault))));
    if (!summary->tests_passed && suite_gate_is_wanted(pricing->session))
        LIST_PUSH(arena, &summary->notes, "The baseline was left alone, as some tests failed.");
    if (!recording_is_optimised(recording))
        LIST_PUSH(arena, &summary->notes,
                  "wasm-opt was not run, so these are not quite the bytes that you deploy. Install stellar-cli, and "
                  "`stellar contract build` is used.");
    if (summary->settings_name)
        LIST_PUSH(arena, &summary->notes,
                  arena_printf(arena, "Fees are in stroops. Limits and prices are %s.", summary->settings_name));
}

static void judge(struct report *report, const struct suite_summary *summary) {
    if (!summary->tests_passed)
        report_complain(report, "some tests failed");
    for (const struct suite_remark *bug = summary->bugs.items; bug < LIST_END(summary->bugs); bug++)
        report_complain(report, "%s::%s in %s: %s", bug->site.contract, bug->site.function, bug->site.id, bug->reason);
    if (!summary->tests_passed || summary->bugs.len)
        report->outcome = OUTCOME_CALL_FAILED;
}

static bool run(struct session *session, struct error *error) {
    struct pricing *pricing = session->job.context = ARENA_NEW(session->arena, struct pricing);
    *pricing = (struct pricing){session, session->job.input, .tally.arena = session->arena};
    const struct suite_recording *recording = &pricing->suite->recording;
    struct suite_summary *summary = &pricing->tally.summary;
    *summary = (struct suite_summary){recording->title, command_again(session->options, session->arena),
                                      session->metric == METRIC_COUNT ? METRIC_CPU : session->metric,
                                      .tests_passed = recording->tests_passed};
    session->report.data = summary;
    if (summary->tests_passed && suite_gate_is_wanted(session) &&
        !suite_gate_open(pricing->gate = ARENA_NEW(session->arena, struct suite_gate), session, error))
        return false;
    if (!price_all(pricing, error))
        return false;
    if (!summary->calls.len && !summary->unpriced.len && summary->tests_passed)
        return error_set(error,
                         "no test called a contract. A call is recorded when it goes through a contract's client "
                         "or `invoke_contract`, outside `as_contract`");
    judge(&session->report, summary);
    if (pricing->gate && !close_gate(pricing, error))
        return false;
    add_notes(pricing);
    return !has_output(&session->report, is_a_page) || profile_dearest(pricing, error);
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_TEST && !option_value(options, OPTION_ONLY);
}

const struct use use_test = {applies, &suite_report, run};
