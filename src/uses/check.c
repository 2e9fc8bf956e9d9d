/* check.c: `check`, which holds a scenario's measured steps to a baseline and to their limits. */
#include "base/file.h"
#include "base/notice.h"
#include "base/text.h"
#include "uses/gate.h"

static bool judge_step(void *gate, const struct measurement *measurement, struct error *error) {
    (void)error;
    gate_note_settings(gate, measurement->world->ledger);
    gate_add(gate, gate_step(gate, measurement, measurement->step->name, &measurement->run->arena));
    return true;
}

static bool judge(struct gate *gate, struct session *session, struct error *error) {
    struct verdict *verdict = &gate->verdict;
    struct job *job = &session->job;
    job->context = gate;
    job->on_measure = judge_step;
    if (job_run(&session->engine, job, error))
        return (verdict->steps.len ||
                error_set(error, "%s has no `measure` step, so there is nothing to check", job->scenario->path)) &&
               gate_close(gate, error);
    /* A step that fails the check may be why, and then the report is still wanted. */
    if (!job->stopped_by_call || !(verdict->counts[STATUS_FAILED] || (verdict->any_breached && !verdict->updating)))
        return false;
    notice(NOTICE_ERROR, "the later steps did not run: %s", error->message);
    LIST_PUSH(session->arena, &verdict->notes,
              arena_printf(session->arena, "The later steps did not run: %s",
                           text_safe(session->arena, span_of_text(error->message))));
    return true;
}

static bool run(struct session *session, struct error *error) {
    const char *scenario = session->options->operands.items[0];
    const char *baseline = strcmp(scenario, "-") == 0 ? "-" : arena_printf(session->arena, "%s.baseline", scenario);
    struct gate *gate = ARENA_NEW(session->arena, struct gate);
    session->report.data = &gate->verdict;
    session->engine.view.needs = 0; /* a verdict shows no profile */
    session->engine.view.only_costs = true;
    if (!gate_open(gate, session, file_name(scenario), baseline, error) || !judge(gate, session, error))
        return false;
    gate_conclude(gate);
    return true;
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_CHECK;
}

const struct use use_check = {applies, &verdict_report, run};
