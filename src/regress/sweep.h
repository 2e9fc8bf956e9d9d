/* sweep.h: the costs of a call or a scenario over the values of one variable, and how each line grows. */
#pragma once

#include "out/report.h"
#include "regress/breakdown.h"

enum growth { GROWTH_UNKNOWN, GROWTH_CONSTANT, GROWTH_UNEVEN, GROWTH_SLOWER, GROWTH_LINEAR, GROWTH_FASTER };

/* "linear", "faster than linear"... */
extern const char *const growth_names[];

/* `xs` rise. It takes three points to tell one kind of rise from another. */
enum growth growth_of(const double *xs, const uint64_t *ys, size_t count);

struct sweep_point {
    const char *value; /* in decimal */
    double distance;   /* from the first value of the sweep */
    const struct breakdown *costs;
    const char *failure; /* null, or why it failed or which limit it passed */
    bool is_over_limit;
};

/* A line, or work that is on no line, at each point. */
struct sweep_series {
    const struct row *row;
    struct cost *costs;
    enum growth growth[METRIC_COUNT];
};

/* The call, or one measured step. */
struct sweep_curve {
    const char *step; /* null outside a scenario */
    const char *title;
    struct cost limits;
    LIST(struct sweep_point) points; /* by rising value */

    /* sweep_analyse fills these in. Only the points that did not fail count for growth. */
    LIST(struct sweep_series) series;
    enum growth growth[METRIC_COUNT];
    size_t first, last; /* of those points; equal if there are fewer than two */
};

struct sweep_break {
    const char *value, *step;
    const char *fits; /* the value before it, or null if that was not seen to fit */
    enum resource resource;
    uint64_t used, limit;
    bool was_stopped; /* so it may need more than it used */
    const char *file; /* or null */
    uint32_t line;
};

struct sweep {
    const char *variable, *first, *last; /* the values that were asked for */
    LIST(struct sweep_curve) curves;
    const struct sweep_break *breaks_at; /* null, or the least value that passes a network limit */
    const char *fails_at, *failure;      /* null, or the least value that was seen to fail otherwise, and why */
    bool is_bound;                       /* some call's work was not all priced, so a limit may be passed sooner */
    LIST(const char *) notes;
};

void sweep_analyse(struct sweep_curve *curve, struct arena *arena);

/* Its data is a sweep, and its parts are the curves. */
extern const struct report_kind sweep_report;
