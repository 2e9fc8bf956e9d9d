/* scenario.h: a scenario as a list of steps, with those of the files that it includes in their places. */
#pragma once

#include "scenario/step.h"

/* The size is that of all the files, each as often as it is included. The nesting is of loops, and of files. */
enum { SCENARIO_MAX_SIZE = 16 << 20, SCENARIO_MAX_NESTING = 16, SCENARIO_MAX_INCLUDES = 1000 };

struct scenario {
    const char *path;
    LIST(struct step) steps;
};

bool scenario_load(struct scenario *scenario, const char *path, struct arena *arena, struct error *error);
