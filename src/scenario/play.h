/* play.h: runs a scenario's steps. Each call is a transaction of its own; only those of `measure` are traced. */
#pragma once

#include "profile/tolerance.h"
#include "scenario/scenario.h"
#include "tx/run.h"
#include "world/amend.h"

enum { PLAY_MAX_STEPS = 1000000, PLAY_MAX_MEMORY = 1 << 30 };

/* A value from outside, for a scenario's `let` or a call's argument. */
struct override {
    const char *name, *value;
};

typedef LIST(struct override) override_list;

/* What a `measure` step says, beside its call. */
struct measure {
    const char *name;
    uint32_t line;
    bool has_max[METRIC_COUNT]; /* --max-METRIC */
    uint64_t max[METRIC_COUNT];
    const struct tolerance *tolerance; /* or null */
    bool expects_error;
    bool as_expected;    /* it succeeded, or it failed as --expect-error says */
    bool goes_on;        /* this run is an upload, and the step's creation follows */
    const char *failure; /* null, or why the step does not pass, however its call ends */
};

struct play {
    const struct scenario *scenario;
    override_list overrides; /* each replaces the value of the first `let` of its name */
    amendment_list amendments;
    const char *only;         /* null, or the one step to measure, after which nothing runs */
    uint64_t ceiling;         /* of a measured call */
    uint64_t verdict_ceiling; /* of one that must fail, or has a limit */
    enum trace_mode trace_mode;
    bool saves_state;     /* so a measured call that the network would refuse must change nothing */
    const char *progress; /* null, or what the line of progress starts with */
    bool stopped_by_call; /* set if the error is that a call did not end as the scenario needs */

    void *context;
    /* Called once, with the path that `state` gives, or null. */
    struct world *(*open_world)(void *context, const char *state, struct error *error);
    /* The run is metered, and not yet committed. */
    bool (*on_measure)(void *context, struct run *run, const struct measure *measure, struct error *error);
};

/* An error starts with the file and the line. A set-up call that does not end as expected is one. */
bool scenario_play(struct play *play, struct error *error);
