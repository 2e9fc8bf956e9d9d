/* suite.h: the report of `test`: what a suite's calls cost, function by function. It is plain data, and every string is
 * safe on a terminal. */
#pragma once

#include "out/report.h"
#include "profile/merged_finding.h"

/* What every row about one call has. */
struct call_site {
    const char *id, *package, *test, *contract, *function;
    const char *file; /* in the test; a deployment has none */
    uint32_t line;
};

struct suite_call {
    struct call_site site;
    bool ok, complete;
    struct cost totals;
    const char *const *assumptions; /* equal texts are one pointer */
    size_t assumption_count;
};

/* A call that has no trustworthy price, or that would fail on the network though it passed in its test. */
struct suite_remark {
    struct call_site site;
    const char *reason;
};

struct suite_function {
    const char *contract, *name;
    bool is_own;            /* of the workspace, and not an asset's or somebody else's */
    uint64_t calls, failed; /* that were priced */

    /* Of the calls that succeeded. */
    struct cost min, median, max;
    bool is_bound[METRIC_COUNT]; /* some of them have only a lower bound */
    enum resource nearest;       /* the limit that one came nearest to, or RESOURCE_COUNT */
    struct profile_resource nearest_use;

    /* The dearest by the report's metric that succeeded, or else that failed. */
    const char *dearest;
    const char *dearest_file; /* with its dearest line; or null */
    uint32_t dearest_line;
    const struct profile *profile; /* only for a page */
};

struct suite_deployment {
    const char *contract;
    uint64_t bytes, upload_fee, rent_per_year;
};

struct uncalled_function {
    const char *contract, *name;
};

/* A line of the user's that some call reached. */
struct suite_line {
    const char *file;
    uint32_t line;
    uint64_t calls;
    struct cost max;     /* in each metric, the line's greatest total in one call */
    const char *dearest; /* the id of the call with that, in the report's metric */
};

struct suite_summary {
    const char *title;
    const char *command; /* that made it, to which " --only ID" can be added */
    enum metric metric;
    bool tests_passed;
    const char *settings_name;
    uint64_t limits[RESOURCE_COUNT];

    LIST(struct suite_function) functions; /* the workspace's own first, then by contract and name */
    LIST(struct suite_call) calls;         /* by test */
    LIST(struct suite_remark) unpriced, bugs;
    LIST(struct suite_deployment) deployments;
    merged_findings findings;
    LIST(struct uncalled_function) uncalled;
    LIST(struct suite_line) lines;     /* by file and line */
    LIST(struct profile_file) sources; /* of those lines, with their text if an output needs it */
    LIST(const char *) notes;

    /* The verdict of a baseline, as a report of its own with the same outputs; or null. */
    const struct report *gate;
    void (*put_steps)(struct json_writer *json, const struct report *gate);
};

/* Its data is a suite_summary. Its one part, which only the formats of a profile need, is all the calls merged. */
extern const struct report_kind suite_report;

/* suite_json.c */
void suite_put_json(struct json_writer *json, const struct report *report, const struct output *output);
