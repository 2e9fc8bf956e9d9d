/* survey.h: the second question of a search: which other calls, made again and again, make this one dearer? */
#pragma once

#include "search/examples.h"
#include "search/recipe.h"

/* A function, and the ways to repeat it under which the searched call was seen to get dearer. */
struct suspect {
    struct recipe recipes[ACTOR_COUNT]; /* those that anyone can follow come first */
    size_t recipe_count;
};

typedef LIST(struct suspect *) suspect_list;

struct survey_counts {
    size_t functions;   /* that were looked at */
    word_list uncalled; /* the names of those of which no call succeeded */
};

/* Looks at the functions of the contracts that the searched call runs, and of those that the examples call. */
suspect_list survey(struct bench *bench, struct pool *pool, const struct examples *examples, const struct run *start,
                    struct survey_counts *counts);
