/* outputs.h: where a report goes and in which formats, as --output, --format, --metric and --quiet say. */
#pragma once

#include "options/options.h"
#include "out/report.h"

/* The metric of --metric, or METRIC_COUNT. */
bool outputs_metric(const struct options *options, enum metric *metric, struct error *error);

/* Gives a report, which has its kind and its arena, its outputs. */
bool outputs_choose(struct report *report, const struct options *options, struct error *error);

bool outputs_write(const struct report *report, bool quiet, struct error *error);

/* Whether stdout gets the text report. */
bool outputs_show_text(const struct report *report);
