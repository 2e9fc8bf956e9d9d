/* comparison.h: the report of `compare`: two profiles, or two runs step by step. */
#pragma once

#include "out/report.h"
#include "regress/difference.h"
#include "regress/saved.h"
#include "shell/words.h"

struct pair {
    const char *step;                     /* null outside a scenario */
    const struct named_profile *sides[2]; /* before and after; one is null for a step that only one side has */
    struct difference difference;
};

struct comparison {
    struct saved files[2];
    struct folding folding;
    LIST(struct pair) pairs; /* those that have both sides come first */
    word_list notes;
};

/* Gives the pair's profiles as they are compared: of one kind, and with the same names for the same functions. What the
 * reader should know of them is added to the notes. */
bool comparison_read(const struct comparison *comparison, const struct pair *pair, const struct profile *profiles[2],
                     word_list *notes, struct arena *arena, struct error *error);

/* Its data is a comparison, and its parts are the pairs that have both sides. */
extern const struct report_kind comparison_report;
