/* measure.h: takes a metered run on to its profile, and judges it as the network would. */
#pragma once

#include "engine/engine.h"

/* One measured call. Only the profile can outlive the callback. */
struct measurement {
    const struct measure *step; /* null outside a scenario */
    struct profile *profile;
    bool passed; /* it ended as expected, within the network's limits and what its envelope declares */
    struct world *world;
    struct run *run;
};

/* Fills in a measurement that has its step, its world and its traced run. The profile lives in the arena. */
bool engine_measure(struct engine *engine, struct measurement *measurement, struct arena *arena, struct error *error);

/* What a step's --max-METRIC holds to: the metric's total, or for memory the peak. */
static inline uint64_t measurement_figure(const struct measurement *measurement, enum metric metric) {
    return metric == METRIC_MEMORY ? measurement->profile->answer.mem : measurement->profile->total.of[metric];
}

/* Null if the call passed, else why it did not, as one line. */
const char *measurement_failure(const struct measurement *measurement, struct arena *arena);
