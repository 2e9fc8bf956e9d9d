/* sentences.h: a search's findings in words, for every format. None says that a call is safe. */
#pragma once

#include "search/found.h"

/* "1 call", "1,200 calls". */
const char *say_count(uint64_t count, const char *thing, struct arena *arena);

/* What a call that passed a limit needs of it. */
const char *say_need(const struct reading *reading, struct arena *arena);

/* Each is a headline. The first is null for a function that has no arguments and fits. */
const char *say_arguments(const struct found *found, enum metric metric, struct arena *arena);
const char *say_growth(const struct found *found, const struct found_growth *growth, struct arena *arena);

/* Why no more calls were made. */
const char *say_end(const struct found_growth *growth, struct arena *arena);

/* For a row among several searches: what was found, which may be nothing, and the step or the function of a test's
 * call. */
const char *say_summary(const struct found *found, struct arena *arena);
const char *say_name(const struct found *found, struct arena *arena);
