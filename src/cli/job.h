/* job.h: runs a call, a transaction or a scenario, and hands over a profile of each measured call. It prints nothing
 * but warnings. */
#pragma once

#include "cli/workbench.h"
#include "prepare/play.h"
#include "prepare/target.h"

/* One measured call. Only the profile can outlive the callback. */
struct measurement {
    const struct measure *step; /* null outside a scenario */
    struct profile *profile;
    bool passed;                /* it ended as expected, within the network's limits and what its envelope declares */
    bool has_max[METRIC_COUNT]; /* the step's --max-METRIC */
    uint64_t max[METRIC_COUNT];
    struct world *world;
    struct run *run;
};

struct job {
    /* What to run: the scenario if there is one, else the envelope if there is one, else the call. */
    const struct scenario *scenario;
    const char *only;
    struct span envelope;
    const char *envelope_name;
    bool resimulate;
    struct target target;
    const char *function, *source; /* either may be null */
    word_list words;

    const char *state;       /* null, or a snapshot; it takes the place of a scenario's own */
    override_list overrides; /* of a scenario's `let` values, or of a call's arguments */
    amendment_list amendments;
    const char *state_out, *save_case; /* null, or where to write them */

    const char *progress;        /* null, or what the line of progress starts with */
    struct arena *profile_arena; /* null, or where profiles are to be kept */
    void *context;
    bool (*on_measure)(void *context, const struct measurement *measurement, struct error *error);
};

/* What a step's --max-METRIC holds to: the metric's total, or for memory the peak. */
static inline uint64_t measurement_figure(const struct measurement *measurement, enum metric metric) {
    return metric == METRIC_MEMORY ? measurement->profile->answer.mem : measurement->profile->total.of[metric];
}

/* Null if the call passed, else why it did not, as one line. */
const char *measurement_failure(const struct measurement *measurement, struct arena *arena);

/* Fills in a job from the options, with the scenario at that path unless it is null. Only `on_measure` is left. */
bool job_from_options(struct workbench *bench, const char *scenario, struct job *job, struct error *error);

/* A call that fails is a measurement, not an error. A job may be run again. */
bool job_run(struct workbench *bench, const struct job *job, struct error *error);

/* Does all of a subcommand whose operand is a scenario but `use`, which returns the exit status. With EXIT_BAD_INPUT,
 * the error is printed. */
int job_command(const struct options *options, int (*use)(struct workbench *, struct job *, struct error *));
