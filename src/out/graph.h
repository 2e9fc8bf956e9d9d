/* graph.h: what a flame graph shows: one profile, or two that have been given the same stacks and frames. */
#pragma once

#include "base/json.h"
#include "out/pages.h"

typedef LIST(const char *) graph_lines;

struct graph {
    const char *title;
    const struct profile *profile;
    const struct profile *before; /* null unless it is a comparison */
    graph_lines alerts;           /* what a reader must know before any figure, such as a failure */
    graph_lines assumptions;
};

struct graph graph_of_profile(const struct profile *profile, struct arena *arena);

/* Each of the two profiles gets the stacks of both, at no cost where they are the other's. */
struct graph graph_of_comparison(const struct page_comparison *comparison, struct arena *arena);

/* The network's limit for a metric, or 0. */
uint64_t graph_limit(const struct graph *graph, enum metric metric);

/* As web/data.js describes a Graph, in one metric or, for METRIC_COUNT, in all. */
void graph_put(struct json_writer *json, const struct graph *graph, enum metric only);

/* Parts of that, for other data of a page. */
void graph_put_metrics(struct json_writer *json, enum metric only);
void graph_put_cost(struct json_writer *json, const struct cost *cost, enum metric only);
void graph_put_lower_bounds(struct json_writer *json, const struct profile *profile); /* the metrics' names */

/* How a graph looks, be it the still one of svg.c or a script's. Lengths are in pixels. */
enum { GRAPH_ROW = 20, GRAPH_PADDING = 4, GRAPH_LETTER = 7 };

/* The tenths of its box at which a change is drawn one shade deeper. */
extern const unsigned graph_shades[2];

/* A legend, which ends with a null class. */
struct graph_key {
    const char *class_name, *label;
};

extern const struct graph_key graph_kind_keys[], graph_change_keys[];

/* All of that, as web/data.js describes a FlameStyle. */
void graph_put_style(struct json_writer *json);
