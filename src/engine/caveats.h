/* caveats.h: what a run's figures leave out, and what a wallet would stumble on though the network would not. */
#pragma once

#include "tx/run.h"

/* Adds to the gaps and assumptions of a metered run, before its profile is made. */
void caveats_of_run(struct world *world, struct run *run);

/* Adds to the hints of its profile, which lives in the arena. */
void caveats_of_simulation(struct world *world, struct run *run, struct profile *profile, struct arena *arena);
