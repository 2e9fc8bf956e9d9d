/* job.h: the calls that a command was asked about, from any source, on their way to a use of them. */
#pragma once

#include "engine/measure.h"
#include "tx/target.h"

struct job {
    const struct source *source;

    /* What the sources read. */
    const struct scenario *scenario;
    struct span envelope;
    const char *envelope_name;
    bool resimulate;
    struct target target;
    const char *function, *account; /* either may be null; the second is the transaction's source */
    word_list words;
    void *input; /* of any other source */

    const char *only;        /* null, or the one call to measure */
    const char *state;       /* null, or a snapshot; it takes the place of a scenario's own */
    override_list overrides; /* of a scenario's `let` values, or of a call's arguments */
    amendment_list amendments;
    const char *state_out, *save_case; /* null, or where to write them */

    /* What the use sets. */
    const char *progress; /* what the line of progress starts with */
    void *context;
    bool (*on_measure)(void *context, const struct measurement *measurement, struct error *error);

    bool stopped_by_call; /* job_run's error is that a call did not end as the later ones need */
};

/* Fills in a job from the engine's options, and lets the source that they name, if any, read its input. */
bool job_from_options(struct engine *engine, struct job *job, struct error *error);

/* Hands each measured call to `on_measure`. A call that fails is a measurement, not an error. A job may be run again.
 */
bool job_run(struct engine *engine, struct job *job, struct error *error);
