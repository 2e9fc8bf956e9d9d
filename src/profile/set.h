/* set.h: named profiles, in the order that they were added: a scenario's steps, a suite's calls, or a file's. */
#pragma once

#include "base/intern.h"
#include "profile/profile.h"

struct named_profile {
    const char *name; /* fit for a file's; null for a call that stands alone */
    const struct profile *profile;
    size_t namesakes;  /* private: the later ones that asked for its name */
    const char *fault; /* null, or why the call did not pass */
};

/* A zeroed one is empty and ready. */
struct profile_set {
    LIST(struct named_profile) all;
    struct intern names; /* numbered alike */
};

/* The name is made fit for a file's, and gets a number if it is taken. The profile is not copied. */
struct named_profile *set_add(struct profile_set *set, const char *name, const struct profile *profile,
                              struct arena *arena);

/* Null if there is none. */
const struct named_profile *set_find(const struct profile_set *set, const char *name);

/* A copy with only the title, the outcome and the totals, which is all that a table of many calls needs. */
struct profile *profile_summary(const struct profile *profile, struct arena *arena);
