/* comparison.h: the report of `compare`: two profiles, or two runs step by step. */
#pragma once

#include "out/report.h"
#include "regress/difference.h"

struct pair {
    const char *step;                     /* null outside a scenario */
    const struct profile *before, *after; /* one is null for a step that only one side has */
    struct difference difference;
};

struct comparison {
    const char *paths[2];
    LIST(struct pair) pairs; /* those that have both sides come first */
    LIST(const char *) notes;
};

/* Its data is a comparison, and its parts are the pairs that have both sides. */
extern const struct report_kind comparison_report;
