/* verdict.h: what `check` finds: how each step stands to its baseline and its limits. */
#pragma once

#include "base/error.h"
#include "out/report.h"
#include "regress/baseline.h"
#include "regress/difference.h"

/* The growth that is allowed: one of the two is 0. */
struct tolerance {
    uint64_t units, millionths;
};

/* "2%", "0.5%" or "1000". */
bool tolerance_parse(const char *text, struct tolerance *tolerance, struct error *error);

/* The gravest first. Those before STATUS_NEW fail the check. */
enum step_status {
    STATUS_FAILED,
    STATUS_OVER_LIMIT,
    STATUS_REGRESSED,
    STATUS_NEW,
    STATUS_MISSING,
    STATUS_TOLERATED,
    STATUS_IMPROVED,
    STATUS_UNCHANGED,
    STATUS_COUNT
};

struct step_verdict {
    const char *name;
    uint32_t line;       /* in the scenario; 0 for a missing step */
    const char *failure; /* null, or how the call failed */
    struct difference difference;
    struct tolerance tolerance;
    unsigned limited; /* a bit for each total that has a limit */
    uint64_t limits[TOTAL_COUNT];

    /* verdict_add fills these in, and the difference's changes and metric. */
    unsigned regressed, breached; /* a bit for each total */
    enum step_status status;
};

struct verdict {
    const char *scenario, *baseline; /* their paths */
    const char *update_command;      /* that would accept the changes */
    bool has_baseline;
    bool updating, updated;
    enum metric metric; /* to rank by, or METRIC_COUNT for whichever went wrong */
    LIST(struct step_verdict) steps;
    LIST(const char *) notes;
    size_t counts[STATUS_COUNT];
    bool any_regressed, any_breached;
};

/* Judges a step, and adds it. */
void verdict_add(struct verdict *verdict, struct step_verdict step, struct arena *arena);

/* Notes each setting that is not what it was. */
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

/* Its data is a verdict. */
extern const struct report_kind verdict_report;
