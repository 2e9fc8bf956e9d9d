/* changes.h: which rows of two breakdowns are the same code, and which of those cost something else now.
 * Functions and host calls go by their names. Lines never go by their numbers, so code that only moved has not changed.
 */
#pragma once

#include "regress/breakdown.h"

/* One of the two may be null, for a row that is new or gone. */
struct change {
    const struct row *before, *after;
};

typedef LIST(struct change) change_list;

/* Whether only one of the two has source lines. They then divide their costs in different ways, and agree only on host
 * calls. */
bool only_one_has_lines(const struct breakdown *before, const struct breakdown *after);

/* In the order of `after`, and then those that are gone. Without `before`, every row is new. */
change_list changes_between(const struct breakdown *before, const struct breakdown *after, struct arena *arena);

static inline const struct row *change_row(const struct change *change) {
    return change->after ? change->after : change->before;
}

static inline uint64_t row_cost(const struct row *row, enum metric metric) {
    return row ? row->cost.of[metric] : 0;
}

enum direction { GROWN, SHRUNK, EITHER_WAY };

/* By how much it went that way, or 0. */
uint64_t change_size(const struct change *change, enum metric metric, enum direction direction);
