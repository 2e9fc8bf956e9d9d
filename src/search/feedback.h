/* feedback.h: what the runs of one function have reached, and the most that any of them did of each thing. */
#pragma once

#include "search/pool.h"
#include "trace/code.h"

/* The last operands of one comparison, in one calling context. */
struct comparison {
    uint64_t site;
    uint64_t a, b;
};

typedef LIST(struct comparison) comparison_list;

enum { FEEDBACK_TOTALS = 6 };

struct record_holder {
    uint64_t most;
    uint32_t holder;
};

/* A zeroed one is ready. */
struct feedback {
    LIST(uint32_t) holds; /* by input: how many of the records are its own */

    /* Private. */
    struct arena arena;
    struct trace_reader reader;
    LIST(struct module_marks) modules;
    LIST(struct mark *) touched;
    struct intern outcomes;
    struct record_holder totals[FEEDBACK_TOTALS];
};

enum news {
    NEWS_NONE,
    NEWS_COUNT, /* it succeeded, and ran an instruction more often than any other, or used more of a resource */
    NEWS_PATH,  /* it reached new code, or a comparison came out in a new way */
};

/* Takes in a traced run, as the input that is numbered `holds.len`. Unless there is no news, that number is then used.
 * A run that may not hold records only adds to what was reached. */
enum news feedback_take(struct feedback *feedback, const struct run *run, comparison_list comparisons, bool may_hold);

/* Those of a run on watched code, in the order of their functions' first calls. */
comparison_list comparisons_of(const struct trace *trace, struct arena *arena);

/* The instructions that a call's export leads to by direct calls, and how many of them some run reached. The symbols
 * among their constants go to the pool. */
struct reach {
    uint64_t reached, reachable;
};

struct reach feedback_reach(struct feedback *feedback, const struct trace_call *call, struct pool *pool);

void feedback_free(struct feedback *feedback);
