/* command.c: joins the options' source of calls to their use, writes the report, and gives the exit status. */
#include "cli/command.h"

#include "base/file.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "uses/use.h"

static const struct use *const uses[] = {
#define USE(name) &use_##name,
#include "uses/uses.def"
#undef USE
};

static const enum exit_status statuses[] = {
    [OUTCOME_DONE] = EXIT_DONE,
    [OUTCOME_CALL_FAILED] = EXIT_CALL_FAILED,
    [OUTCOME_BAD_INPUT] = EXIT_BAD_INPUT,
    [OUTCOME_REGRESSION] = EXIT_REGRESSION,
};

static bool write_pending(const struct engine *engine, struct error *error) {
    progress_clear();
    for (const struct pending_file *file = engine->pending.items; file < LIST_END(engine->pending); file++)
        if (!file_write(file->path, file->content, error))
            return false;
    return true;
}

static bool carry_out(struct session *session, const struct use *use, struct error *error) {
    const struct options *options = session->options;
    struct report *report = &session->report;
    *report = (struct report){.kind = use->report, .arena = session->arena};
    if (!outputs_metric(options, &session->metric, error) || !outputs_choose(report, options, error))
        return false;
    session->engine.view.needs = report_needs(report);
    if (!job_from_options(&session->engine, &session->job, error) || !use->run(session, error) ||
        !outputs_write(report, option_value(options, OPTION_QUIET), error) || !write_pending(&session->engine, error))
        return false;
    for (size_t i = 0; !outputs_show_text(report) && i < report->complaints.len; i++) {
        const struct complaint *complaint = &report->complaints.items[i];
        (complaint->is_hint ? console_note : console_error)("%s%s", complaint->is_hint ? "  " : "", complaint->text);
    }
    return true;
}

int command_run(const struct options *options) {
    notice_listen(console_show_notice);
    if (options->command == COMMAND_BUILD)
        return command_build(options);
    const struct use *const *use = uses;
    while (!(*use)->applies(options))
        use++;
    struct session session = {.options = options, .arena = &session.engine.arena};
    struct error error;
    bool ok = engine_open(&session.engine, options, &error) && carry_out(&session, *use, &error);
    report_free(&session.report);
    engine_close(&session.engine);
    return ok ? (int)statuses[session.report.outcome] : console_fail(&error);
}
