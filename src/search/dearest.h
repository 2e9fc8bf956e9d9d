/* dearest.h: the first question of a search: which arguments make the call dearest? */
#pragma once

#include "search/examples.h"
#include "search/feedback.h"

struct dearest {
    struct sc_val args; /* in the bench's arena; the start's if none are dearer */
    struct reach reach;
};

/* `world` is a fork, which gets the accounts that the arguments name. `start` is the searched call's own run. */
struct dearest find_dearest(struct bench *bench, struct world *world, struct pool *pool,
                            const struct examples *examples, const struct run *start, const struct reading *reading);
