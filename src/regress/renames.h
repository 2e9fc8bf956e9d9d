/* renames.h: finds the functions of one run that another has under a new name, so that a comparison shows neither a
 * cost that is gone nor a new one. */
#pragma once

#include "profile/profile.h"

struct renaming {
    const struct profile *before; /* with the new names */
    LIST(const char *) notes;     /* one for each function of the user's */
};

/* The result lives in the arena, and shares most of `before`. */
struct renaming renames_apply(const struct profile *before, const struct profile *after, struct arena *arena);
