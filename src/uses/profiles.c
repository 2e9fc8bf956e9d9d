/* profiles.c: the plain use, which reports the profile of each call. */
#include "out/profiles.h"
#include "base/notice.h"
#include "profile/figures.h"
#include "uses/use.h"

static void warn_of_maxima(const struct measurement *measurement) {
    for (enum metric metric = 0; measurement->step && metric < METRIC_COUNT; metric++)
        if (measurement->step->has_max[metric] &&
            measurement_figure(measurement, metric) > measurement->step->max[metric])
            notice(NOTICE_WARNING, "%s is over its --max-%s, with %s of %s; `check` fails on that",
                   measurement->step->name, metric_table[metric].name,
                   figure_count(measurement_figure(measurement, metric)).text,
                   figure_count(measurement->step->max[metric]).text);
}

static bool add_call(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct session *session = context;
    struct report *report = &session->report;
    const char *name = measurement->step && !session->job.only ? measurement->step->name : NULL;
    struct named_profile *part = report_add_profile(report, name, measurement->profile, METRIC_COUNT);
    part->fault = measurement_failure(measurement, session->arena);
    report->data = report->data ? report->data : part->profile->title;
    warn_of_maxima(measurement);
    if (part->fault) {
        report->outcome = OUTCOME_CALL_FAILED;
        report_complain_of(report, measurement->profile);
    }
    return true;
}

static bool run(struct session *session, struct error *error) {
    struct job *job = &session->job;
    struct report *report = &session->report;
    report->data = job->scenario ? job->scenario->path : NULL;
    job->context = session;
    job->on_measure = add_call;
    if (!job_run(&session->engine, job, error)) {
        if (!job->stopped_by_call || report->outcome == OUTCOME_DONE)
            return false;
        /* The measured step that failed may be why, and then its report is wanted. */
        notice(NOTICE_ERROR, "the later steps did not run: %s", error->message);
    }
    if (job->scenario && !report->parts.all.len && !job->state_out)
        notice(NOTICE_WARNING, "%s has no `measure` step, so nothing was profiled", job->scenario->path);
    return true;
}

static bool applies(const struct options *options) {
    (void)options;
    return true;
}

const struct use use_profiles = {applies, &profiles_report, run};
