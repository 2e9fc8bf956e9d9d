/* advice.h: says what to change in a contract, and what that would save. */
#pragma once

#include "profile/profile.h"

/* As profile_build, with findings. */
struct profile *advice_build_profile(const struct profile_input *input, struct arena *arena);
