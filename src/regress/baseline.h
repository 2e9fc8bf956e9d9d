/* baseline.h: the stored costs of some steps, with the settings that they were taken under. It is two files: one of
 * totals, which people review, and beside it one of detail, which only serves to name lines.
 * The formats are in docs/regression-tests.md. Every version that was ever released must stay readable. */
#pragma once

#include "base/error.h"
#include "regress/detail.h"

#define BASELINE_SIGNATURE "soroban-cost-profiler baseline"
#define DETAIL_SIGNATURE "soroban-cost-profiler detail"
#define DETAIL_SUFFIX ".detail"

enum { BASELINE_VERSION = 2, BASELINE_SIZE_LIMIT = 256 << 20 };

struct setting {
    const char *name, *value;
};

struct baseline_step {
    struct breakdown totals; /* with no rows */
    const char *rows;        /* packed; null if the file of detail does not have them */
};

/* A zeroed one is empty and ready. */
struct baseline {
    uint64_t version; /* of the file that it was read from, even if that is too new to read */
    LIST(struct setting) settings;
    LIST(struct baseline_step) steps;
    struct intern step_names; /* numbered like the steps */
    struct detail detail;
};

/* Adds a step, in place of any that has its name. Nothing of it is pointed to afterwards. */
struct baseline_step *baseline_put_step(struct baseline *baseline, const struct breakdown *step, struct arena *arena);
void baseline_copy_step(struct baseline *to, const struct baseline *from, const struct baseline_step *step,
                        struct arena *arena);

/* These give null where there is none. */
const struct baseline_step *baseline_step(const struct baseline *baseline, const char *name);
const char *baseline_setting(const struct baseline *baseline, const char *name);

/* Gives the step's totals and its rows. False, with no rows, if the detail lacks them. */
bool baseline_unpack(const struct baseline *baseline, const struct baseline_step *step, struct breakdown *breakdown,
                     struct arena *arena);

/* baseline_read.c. An error starts with `path` and the line. */
bool baseline_parse(struct baseline *baseline, const char *path, struct span text, struct arena *arena,
                    struct error *error);

/* Gives each step its rows, if the text has them for the same totals. A text that is damaged gives none. */
void baseline_parse_detail(struct baseline *baseline, struct span text, struct arena *arena);

/* baseline_write.c */
void baseline_write(const struct baseline *baseline, struct buf *totals, struct buf *detail);

/* The word that opens each kind of row. */
extern const char *const baseline_keywords[ROW_KIND_COUNT];
