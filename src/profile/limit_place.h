/* limit_place.h: the line to blame for a limit that a call passed. */
#pragma once

#include "profile/profile.h"

/* The line that passed a limit or, if the host's closing work did, the one that used most of it. */
struct place profile_place_of_limit(const struct profile *profile, enum resource id);
