/* breakdown.h: a profile without its stacks: the totals, and a row for each function, line and host call.
 * It is what a baseline stores, and what two runs are compared by. Its strings are as safe as a profile's. */
#pragma once

#include "profile/profile.h"

/* The totals are those of the metrics, and one that no line has a share of. */
enum { TOTAL_PEAK_MEMORY = METRIC_COUNT, TOTAL_COUNT };

/* A set of totals is an unsigned with a bit for each. */
enum { ALL_TOTALS = (1 << TOTAL_COUNT) - 1 };

const struct metric_info *total_info(int total);
int total_named(struct span name); /* or TOTAL_COUNT */

/* The metric that shows where a total comes from. */
static inline enum metric total_metric(int total) {
    return total == TOTAL_PEAK_MEMORY ? METRIC_MEMORY : (enum metric)total;
}

enum row_kind { ROW_LINE, ROW_FUNCTION, ROW_HOST_CALL, ROW_KIND_COUNT };

struct row_kind_info {
    const char *name, *key, *title; /* "host call", its list's key in JSON, and its column's title */
    const char *count;              /* what `count` counts */
};

extern const struct row_kind_info row_kind_table[ROW_KIND_COUNT];

/* A line costs all that it runs, short of another line of the user's. A function costs what its lines do, and what it
 * spends outside any line. So the SDK has rows only where there are no lines, and a host call counts on its line too.
 */
struct row {
    enum row_kind kind;
    const char *name; /* the function's, also for a line */
    const char *file; /* of a line; else "" */
    uint32_t line;    /* 0 in a baseline, which must not change when code moves */
    int64_t offset;   /* of a line from the start of its function */
    const char *text; /* a line's source, or "" */
    bool is_stale;    /* the file is newer than the build, so the text is only a hint for matching */
    uint64_t count;
    struct cost cost;
    struct cost unplaced; /* the part of a function's or host call's cost that is on no line; not in a baseline */
};

struct breakdown {
    const char *name;
    uint64_t totals[TOTAL_COUNT];
    unsigned bounds;  /* the totals that are lower bounds */
    unsigned unknown; /* those that a baseline does not have, as they are newer than it */
    LIST(struct row) rows;
};

static inline const char *breakdown_bound(const struct breakdown *breakdown, int total) {
    return breakdown->bounds >> total & 1 ? "at least " : "";
}

/* Baselines of version 1 left the work of entering another contract off the line that calls it. */
enum entering { ENTERING_ON_LINES, ENTERING_APART };

/* It lives in the arena, and points to nothing of the profile. */
struct breakdown *breakdown_with(const struct profile *profile, const char *name, enum entering entering,
                                 struct arena *arena);

static inline struct breakdown *breakdown_of(const struct profile *profile, const char *name, struct arena *arena) {
    return breakdown_with(profile, name, ENTERING_ON_LINES, arena);
}

/* Puts functions in order of name, each followed by its lines, and then the host calls. breakdown_of has done so. */
void breakdown_sort(struct breakdown *breakdown);

bool breakdown_has_lines(const struct breakdown *breakdown);

/* Makes it the row of a function, or of a host call with its cost. */
void row_name_function(struct row *row, const struct profile_function *function, struct arena *arena);

/* The source that a report may quote, or "". */
static inline const char *row_source(const struct row *row) {
    return row->is_stale ? "" : row->text;
}

/* "FILE:LINE" for a line, or "FILE" if its number is not known; else the row's name. */
const char *row_label(const struct row *row, struct arena *arena);
