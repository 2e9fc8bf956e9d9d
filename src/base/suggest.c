/* suggest.c: the distance between two names. */
#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>

static bool alike(uint8_t a, uint8_t b) {
    return tolower(a == '-' ? '_' : a) == tolower(b == '-' ? '_' : b);
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn one name into the other. */
static size_t edit_distance(struct span a, struct span b) {
    uint8_t edits[SUGGEST_MAX_NAME + 1][SUGGEST_MAX_NAME + 1];
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            size_t least = i + j;
            if (i && j) {
                least = MIN(edits[i - 1][j], edits[i][j - 1]) + 1U;
                least = MIN(least, edits[i - 1][j - 1] + (size_t)!alike(a.data[i - 1], b.data[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) && alike(a.data[i - 2], b.data[j - 1]))
                least = MIN(least, edits[i - 2][j - 2] + 1U);
            edits[i][j] = least;
        }
    }
    return edits[a.len][b.len];
}

void suggest_offer(struct suggestion *best, struct span name) {
    struct span typed = best->typed;
    if (typed.len > SUGGEST_MAX_NAME || name.len > SUGGEST_MAX_NAME)
        return;
    size_t distance = edit_distance(typed, name);
    bool cut_short =
        typed.len >= 3 && typed.len < name.len && edit_distance(typed, span_slice(name, 0, typed.len)) == 0;
    bool near = cut_short || distance <= MAX(typed.len, name.len) / 3;
    if (!near || (best->text[0] && distance >= best->distance))
        return;
    best->distance = distance;
    snprintf(best->text, sizeof best->text, "; did you mean %s%.*s?", best->prefix ? best->prefix : "",
             SPAN_ARGS(name));
}
