/* evidence.h: writes what a search found as a case that replays, and as a scenario that leads up to it. */
#pragma once

#include "search/recipe.h"

struct archive {
    const char *folder;
    struct arena *arena;       /* for the commands */
    const struct trace *trace; /* of the searched call, for the code that it runs */
};

/* The run is the searched call's, from bench_repeat. The case goes into the folder `name`. */
bool evidence_save_case(const struct archive *archive, const char *name, struct world *world, struct run *run,
                        struct evidence *evidence, struct error *error);

/* Puts the scenario, and the state that it starts from, beside the growth's case. It writes nothing where the searched
 * call needs what a scenario cannot say: a mock, or a custom account's signer. */
bool evidence_save_scenario(const struct archive *archive, struct bench *bench, const struct recipe *recipe,
                            const struct run *broken, struct found_growth *growth, struct error *error);
