/* follow.h: repeats a recipe until the searched call breaks, and finds the least count that does it. */
#pragma once

#include "search/recipe.h"

/* The world after some turns. */
struct progress {
    struct arena arena;
    struct world *world;
    uint32_t turns;
};

/* Fills in the growth's points, its end and who can cause it; they live in the arena. Returns null, or the world in
 * which the searched call breaks or fails, for the caller to free. */
struct progress *follow_recipe(struct bench *bench, const struct recipe *recipe, const struct reading *start,
                               const uint64_t limits[RESOURCE_COUNT], struct found_growth *growth, struct arena *arena);

void progress_free(struct progress *progress); /* takes null too */
