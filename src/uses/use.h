/* use.h: what is done with calls. A use runs the session's job, as often as it likes, and fills in its report. */
#pragma once

#include "out/report.h"
#include "sources/job.h"

struct session {
    const struct options *options;
    struct arena *arena; /* the engine's */
    struct engine engine;
    struct job job;
    enum metric metric;   /* of --metric, or METRIC_COUNT */
    struct report report; /* has its kind and its outputs */
};

struct use {
    bool (*applies)(const struct options *options);
    const struct report_kind *report;
    /* After an error nothing is written. A call that fails is no error, but the report's outcome. */
    bool (*run)(struct session *session, struct error *error);
};

#define USE(name) extern const struct use use_##name;
#include "uses/uses.def"
#undef USE
