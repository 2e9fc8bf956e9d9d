/* saved.h: reads profiles back: folded stacks, a JSON profile, or the JSON of a scenario's steps.
 * Only what a comparison needs is filled in: the title, the ending, the tables, the limits and the peak of memory. */
#pragma once

#include "base/error.h"
#include "profile/set.h"

enum { SAVED_SIZE_LIMIT = 256 << 20 };

struct saved {
    struct profile_set profiles;
    bool is_folded;
};

/* `metric` is what the counts of folded stacks are in. */
bool saved_load(struct saved *saved, const char *path, enum metric metric, struct arena *arena, struct error *error);

/* What would be read back from the profile's folded stacks. */
const struct profile *saved_as_folded(const struct profile *profile, enum metric metric, struct arena *arena);
