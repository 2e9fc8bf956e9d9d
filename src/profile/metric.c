/* metric.c: the tables of metrics and resources. */
#include "profile/metric.h"

const struct resource_info resource_table[RESOURCE_COUNT] = {
#define RESOURCE(id, ...) {__VA_ARGS__},
#include "profile/resources.def"
#undef RESOURCE
};

const struct metric_info metric_table[METRIC_COUNT] = {
#define METRIC(id, ...) {__VA_ARGS__},
#include "profile/metrics.def"
#undef METRIC
};

enum metric metric_named(struct span name) {
    enum metric metric = 0;
    while (metric < METRIC_COUNT && !span_is(name, metric_table[metric].name))
        metric++;
    return metric;
}
