/* suggest.h: finds the name that a misspelt one was meant to be.
 *
 *     struct suggestion best = {.typed = word};
 *     for (...)
 *         suggest_offer(&best, name);
 *     error_set(error, "no such thing%s", suggest_text(&best));
 */
#pragma once

#include "base/span.h"

enum { SUGGEST_MAX_NAME = 64 }; /* longer names are never near each other */

struct suggestion {
    struct span typed;
    const char *prefix; /* printed before the name, such as "--"; may be null */
    size_t distance;
    char text[SUGGEST_MAX_NAME + 32];
};

/* Keeps `name` if it is near what was typed, and nearer than the earlier offers. */
void suggest_offer(struct suggestion *best, struct span name);

/* "; did you mean NAME?", or "" if no name was near. */
static inline const char *suggest_text(const struct suggestion *best) {
    return best->text;
}
