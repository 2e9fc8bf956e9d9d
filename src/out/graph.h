/* graph.h: what a flame graph shows: one profile, or two that have been given the same stacks and frames. */
#pragma once

#include "base/json.h"
#include "profile/profile.h"

struct graph {
    const char *title;
    const struct profile *profile;
    const struct profile *before; /* null unless it is a comparison */
};

/* Functions are matched by name. Each of the two has the stacks of both, at no cost where they are the other's. */
struct graph graph_of_comparison(const struct profile *before, const struct profile *after, struct arena *arena);

/* The network's limit for a metric, or 0. */
uint64_t graph_limit(const struct graph *graph, enum metric metric);

/* As web/data.js describes a Graph, in one metric or, for METRIC_COUNT, in all. */
void graph_put(struct json_writer *json, const struct graph *graph, enum metric only);

/* Parts of that, for other data of a page. */
void graph_put_metrics(struct json_writer *json, enum metric only);
void graph_put_cost(struct json_writer *json, const struct cost *cost, enum metric only);
