/* budget_report.h: what failed, according to soroban-budget-assert. It reads `cargo budget-report` with --check or
 * --check-baseline in JSON, its lines of text, and the panics of its macros in the output of `cargo test`. */
#pragma once

#include "base/error.h"
#include "profile/profile.h"

enum { BUDGET_REPORT_SIZE_LIMIT = 64 << 20 };

struct budget_metric {
    const char *label, *key, *panic; /* its names in a report, in a baseline, and in a macro's message */
    enum resource resource;          /* RESOURCE_COUNT for the size of the WASM */
    enum metric metric;              /* that shows where it goes */
};

struct budget_row {
    const struct budget_metric *metric;
    bool has_value, has_limit; /* a simulation that failed has no value */
    uint64_t value, limit;
};

/* A function of a package, or else a test. Its names are as the report has them, and not safe to print. */
struct budget_failure {
    const char *package, *function, *test;
    uint64_t wasm_size; /* 0 if the report does not say */
    LIST(struct budget_row) rows;
};

typedef LIST(struct budget_failure) budget_failures;

bool budget_report_read(struct span text, budget_failures *failures, struct arena *arena, struct error *error);

/* What budget.toml says of a call. */
struct budget_call {
    const char *source; /* or null */
    LIST(const char *) words;
};

struct json;
bool budget_call_read(const struct json *config, const char *function, struct budget_call *call, struct arena *arena,
                      struct error *error);
