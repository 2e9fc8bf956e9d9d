/* describe.h: turns a metered run into a profile. */
#pragma once

#include "profile/profile.h"
#include "tx/run.h"

/* The run must have a trace. */
struct profile *run_profile(struct world *world, struct run *run, struct profile_view view, const char *title,
                            struct arena *arena);

/* Whether the network would apply its changes. The run must have a trace. */
bool run_is_within_limits(struct world *world, struct run *run);
