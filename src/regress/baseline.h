/* baseline.h: the stored costs of a scenario's steps, with the settings that they were taken under.
 * The format is in docs/regression-tests.md. Every version that was ever released must stay readable. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/intern.h"
#include "regress/breakdown.h"

#define BASELINE_SIGNATURE "soroban-cost-profiler baseline"

enum { BASELINE_VERSION = 1, BASELINE_SIZE_LIMIT = 256 << 20 };

struct setting {
    const char *name, *value;
};

struct baseline {
    LIST(struct setting) settings;
    LIST(struct breakdown *) steps;
    struct intern step_names; /* numbered like the steps */
    bool is_too_new;          /* it could not be read, because a later release wrote it */
};

/* Adds a step, in place of any that has its name. */
void baseline_put_step(struct baseline *baseline, struct breakdown *step, struct arena *arena);

/* These give null where there is none. */
const struct breakdown *baseline_step(const struct baseline *baseline, const char *name);
const char *baseline_setting(const struct baseline *baseline, const char *name);

/* An error starts with `path` and the line. */
bool baseline_parse(struct baseline *baseline, const char *path, struct span text, struct arena *arena,
                    struct error *error);

void baseline_write(struct buf *out, const struct baseline *baseline);
