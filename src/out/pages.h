/* pages.h: the pages that show more than one profile. Each is one offline file, and escapes all the text it is given.
 */
#pragma once

#include "out/format.h"

/* The page of a report that has a view in web/page.js, such as "search". `json` is the report as that view reads it. */
void html_write_json(struct buf *out, const char *view, const char *title, struct span json,
                     const struct format_options *options);

/* html_suite.c: for the report of suite.h. */
struct report;
struct output;
void html_write_suite(struct buf *out, const struct report *report, size_t part, const struct output *output);

/* A row in a comparison's table of changes. */
struct page_change {
    const char *kind; /* "line", "function" or "host call": each kind gets a table, in order of first use */
    const char *name; /* for a line: its source, or else its function's */
    const char *file; /* or null */
    uint32_t line;
    struct cost before, after;
};

/* Of the profiles, only what regress/saved.h reads back is used, so folded files will do. */
struct page_comparison {
    const struct profile *before, *after;
    const struct page_change *changes; /* for HTML: all that differ in any metric, in any order */
    size_t change_count;
    const char *const *notes;
    size_t note_count;
};

/* A differential flame graph. */
void svg_write_comparison(struct buf *out, const struct page_comparison *comparison,
                          const struct format_options *options);
void html_write_comparison(struct buf *out, const struct page_comparison *comparison,
                           const struct format_options *options);

struct page_point {
    const char *value; /* in decimal, of any size */
    struct cost total;
    const char *failure; /* null, or why the call failed or which limit it passed */
    uint64_t peak;       /* of memory */
    unsigned bounds;     /* a bit for each metric whose figure is a lower bound */
};

/* A line of source, or other work, across a sweep. */
struct page_series {
    const char *name;                 /* "vault.rs:88" */
    const char *source;               /* the line's, or "" */
    const char *growth[METRIC_COUNT]; /* "linear", "faster than linear"...; null where it is not known */
    const struct cost *costs;         /* one for each point */
};

struct page_sweep {
    const char *title, *variable;
    const char *verdict;             /* null, or "breaks at 412 depositors: write bytes, vault.rs:88" */
    const char *breaks_at;           /* null, or that value */
    struct cost limits;              /* 0 where a metric has none */
    const struct page_point *points; /* by rising value */
    size_t point_count;
    const struct page_series *series; /* in any order: the page plots those that grow most */
    size_t series_count;
    uint64_t peak_limit; /* on memory, if that is the limit that broke; else 0 */
    const char *const *notes;
    size_t note_count;
};

/* A plot of cost against the swept value. */
void html_write_sweep(struct buf *out, const struct page_sweep *sweep, const struct format_options *options);
