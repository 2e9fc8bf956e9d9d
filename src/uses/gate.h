/* gate.h: holds steps to a baseline, or records them in it, as --update, --baseline, --tolerance and --hold say.
 *
 *     gate_open(...)
 *     gate_note_settings(...) at the first call, and gate_add(...) for each step
 *     gate_close(...)
 *     gate_conclude(...) */
#pragma once

#include "regress/verdict.h"
#include "uses/use.h"

struct gate {
    struct session *session;
    struct verdict verdict;
    bool is_partial; /* the run is meant to leave steps out, so the baseline's others are kept, and are not missing */
    bool (*expects_step)(void *context, const char *name); /* null, or tells such steps from those that are missing */
    void *context;
    struct tolerance tolerance;
    struct baseline before; /* as it was when the gate opened */

    /* Private. */
    struct baseline after;
    bool has_limits, has_lines;
};

/* The subcommand again, with the options that decide its figures. */
const char *command_again(const struct options *options, struct arena *arena);

/* `name` is the report's for what is checked, and `baseline` the path where the options give none. */
bool gate_open(struct gate *gate, struct session *session, const char *name, const char *baseline, struct error *error);

/* Records something that the figures depend on. The name is one word. */
void gate_add_setting(struct gate *gate, const char *name, const char *value);

/* Records the network's settings and the job's, once. */
void gate_note_settings(struct gate *gate, const struct ledger *ledger);

/* A measurement as a step, which lives in the arena. */
struct step_verdict gate_step(const struct gate *gate, const struct measurement *measurement, const char *name,
                              struct arena *arena);

/* Nothing of the step is pointed to afterwards. */
void gate_add(struct gate *gate, struct step_verdict step);

/* For a run that reached its end. Refuses code that is older than its source, and writes an update. */
bool gate_close(struct gate *gate, struct error *error);

/* Gives the session's report the verdict's complaints, and its outcome unless that is graver already. */
void gate_conclude(const struct gate *gate);
