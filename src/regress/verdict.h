/* verdict.h: what `check` finds: how each step stands to its baseline and its limits. */
#pragma once

#include "base/error.h"
#include "out/report.h"
#include "profile/tolerance.h"
#include "regress/baseline.h"
#include "regress/difference.h"
#include "shell/words.h"

/* The totals that are paid for or limited. The others only explain. */
enum {
    HELD_BY_DEFAULT = 1 << METRIC_CPU | 1 << METRIC_READS | 1 << METRIC_WRITES | 1 << METRIC_WRITE_BYTES |
                      1 << METRIC_EVENT_BYTES | 1 << METRIC_FEE | 1 << TOTAL_PEAK_MEMORY
};

/* "cpu,fee", or "all". */
bool held_parse(const char *text, unsigned *held, struct error *error);

/* The gravest first. Those before STATUS_NEW fail the check. */
enum step_status {
    STATUS_FAILED,
    STATUS_OVER_LIMIT,
    STATUS_UNPROVEN, /* a lower bound is under its limit */
    STATUS_REGRESSED,
    STATUS_INCOMPLETE, /* a total fell by becoming a lower bound */
    STATUS_MISSING,
    STATUS_NEW,
    STATUS_TOLERATED,
    STATUS_IMPROVED,
    STATUS_UNCHANGED,
    STATUS_COUNT
};

struct step_verdict {
    const char *name;
    uint32_t line;       /* in the scenario; 0 for a missing step */
    const char *failure; /* null, or how the call failed */
    const char *gap;     /* null, or why some totals are lower bounds */
    word_list assumptions;
    struct difference difference;
    const struct breakdown *as_version_1; /* null, or `after` as such a baseline counts it */
    struct tolerance tolerance;
    unsigned limited; /* a bit for each total that has a limit */
    uint64_t limits[TOTAL_COUNT];

    /* verdict_add fills these in, and the difference's changes and metric. */
    unsigned regressed, breached; /* a bit for each total */
    bool lacks_detail;            /* the baseline has only its totals */
    enum step_status status;
};

#define HELD_NOTHING "The baseline has none of these steps, so nothing was checked against it."

struct verdict {
    const char *scenario, *baseline; /* their paths */
    const char *update_command;      /* that would accept the changes */
    bool has_baseline;
    bool updating, updated;
    unsigned held;      /* the totals that may not grow */
    unsigned moved;     /* those that other settings have changed, so that no line is to blame */
    enum metric metric; /* to rank by, or METRIC_COUNT for whichever went wrong */
    LIST(struct step_verdict) steps;
    word_list settings; /* a sentence for each that differs from the baseline's */
    word_list notes;
    size_t counts[STATUS_COUNT];
    bool any_regressed, any_breached;
    bool held_nothing;   /* no step was in the baseline, and no limit makes up for that */
    struct intern texts; /* private */
};

/* Judges a step against the baseline, and adds it, with copies of what the report needs. It has only `after`, or is
 * missing. */
void verdict_add(struct verdict *verdict, struct step_verdict step, const struct baseline *baseline,
                 struct arena *arena);

/* Notes each setting that is not what it was. Call it before adding a step. */
void verdict_compare_settings(struct verdict *verdict, const struct baseline *before, const struct baseline *after,
                              struct arena *arena);

/* A regression that an update accepts fails nothing. */
static inline bool verdict_fails_with(const struct verdict *verdict, enum step_status status) {
    return status < (verdict->updated ? STATUS_REGRESSED : STATUS_NEW);
}

bool verdict_passed(const struct verdict *verdict);

/* verdict_write.c */

/* One line on what is wrong with a step that fails the check. */
const char *step_fault(const struct step_verdict *step, struct arena *arena);

/* The parts of its report, for one that has more: all of the document, the JSON's `steps`, and the test cases. */
void verdict_put_document(struct document *document, const struct verdict *verdict);
void verdict_put_steps(struct json_writer *json, const struct verdict *verdict);
void verdict_put_cases(struct junit *junit, const struct verdict *verdict);

/* Its data is a verdict. */
extern const struct report_kind verdict_report;
