/* saved.h: reads profiles back: folded stacks, a JSON profile, or the JSON of a scenario's steps.
 * A file stays as text, and a profile is made of it when one is asked for, so that only one need be in memory.
 * Only what a comparison needs is filled in: the title, the ending, the tables, the limits and the peak of memory. */
#pragma once

#include "base/error.h"
#include "profile/set.h"
#include "regress/breakdown.h"

enum { SAVED_SIZE_LIMIT = 256 << 20 };

struct saved {
    const char *name; /* of the file */
    bool is_folded;
    struct profile_set steps; /* with no profiles. A lone one has no name. */
    LIST(struct span) texts;  /* numbered like the steps */
};

bool saved_open(struct saved *saved, const char *path, struct arena *arena, struct error *error);

/* How folded stacks are read. */
struct folding {
    enum metric metric; /* that the counts are in */
    bool only_leaves;   /* a profile gets only its total, and saved_leaves has the rest in far less memory */
};

const struct profile *saved_read(const struct saved *saved, const struct named_profile *step, struct folding folding,
                                 struct arena *arena, struct error *error);

/* For `only_leaves`: the self cost of each function, in the folded stacks of a step that saved_read has read. */
const struct breakdown *saved_leaves(const struct saved *saved, const struct named_profile *step,
                                     struct folding folding, struct arena *arena);

/* What would be read back from the profile's folded stacks. */
const struct profile *saved_as_folded(const struct profile *profile, struct folding folding, struct arena *arena);
