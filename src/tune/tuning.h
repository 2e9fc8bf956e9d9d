/* tuning.h: the report of `tune`: what each build costs, and which to take. */
#pragma once

#include "out/report.h"
#include "tune/build.h"

struct trial {
    const char *name;
    struct tune_settings settings;
    tuned_contracts contracts;
    const char *fault; /* null, or why it cannot be recommended */
    bool has_run, same_results;

    struct cost totals; /* of the calls */
    uint64_t bytes, deploy_fee;
    uint64_t *stack_used; /* by contract */
    bool is_stack_folded; /* recursion went deeper than the trace shows */
};

struct tuning {
    const struct tuner *tuner;
    enum metric metric;
    LIST(struct trial) trials; /* the first is the workspace's own */
    size_t calls;
    bool is_complete; /* no call left work out */
    word_list notes;
};

/* The cheapest build with no fault. With `spares_deployment`, only those count that are no dearer to deploy. */
const struct trial *tuning_best(const struct tuning *tuning, bool spares_deployment);

/* Its data is a tuning. */
extern const struct report_kind tuning_report;
