/* explanation.h: the report of `explain`: another tool's failed figures beside the exact ones, and where they go. */
#pragma once

#include "out/report.h"
#include "regress/budget_report.h"

struct explanation {
    const struct budget_failure *failure;
    const char *name; /* "vault::deposit", or the test's with its saved call */
    const char *wasm; /* the path of the code, or null where the saved call has its own */
    uint64_t wasm_size;
    const struct profile *profile; /* its summary; null if it could not be profiled */
    size_t part;                   /* of the report */
    const char *problem;           /* null, or why not */
    enum metric metric;            /* to rank by */
};

typedef LIST(struct explanation) explanations;

/* Its data is explanations. */
extern const struct report_kind explanation_report;
