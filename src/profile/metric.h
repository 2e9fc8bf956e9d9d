/* metric.h: the metrics that a stack is measured in, and the resources that the network limits. */
#pragma once

#include "base/span.h"

enum resource {
#define RESOURCE(id, ...) RESOURCE_##id,
#include "profile/resources.def"
#undef RESOURCE
    RESOURCE_COUNT
};

struct resource_info {
    const char *key, *label;
};

extern const struct resource_info resource_table[RESOURCE_COUNT];

enum metric {
#define METRIC(id, ...) METRIC_##id,
#include "profile/metrics.def"
#undef METRIC
    METRIC_COUNT
};

struct metric_info {
    const char *name, *unit, *label;
    enum resource resource; /* whose limit applies, or RESOURCE_COUNT */
};

extern const struct metric_info metric_table[METRIC_COUNT];

/* The metric with this name, or METRIC_COUNT. */
enum metric metric_named(struct span name);

/* A value in every metric. */
struct cost {
    uint64_t of[METRIC_COUNT];
};

static inline void cost_add(struct cost *restrict sum, const struct cost *restrict part) {
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        sum->of[metric] += part->of[metric];
}

static inline bool cost_is_zero(const struct cost *cost) {
    return memcmp(cost, &(struct cost){{0}}, sizeof *cost) == 0;
}
