/* found.h: what a search found. It is plain data, and its strings are safe on a terminal. */
#pragma once

#include "out/report.h"
#include "regress/changes.h"
#include "shell/packet.h"
#include "shell/words.h"

struct excess {
    enum resource resource;
    uint64_t used, limit;
    const char *file; /* or null */
    uint32_t line;
};

/* What one call cost. */
struct reading {
    bool ok;             /* the contract returned */
    const char *failure; /* null, or why it failed otherwise than by a network limit */
    struct cost total;
    uint64_t used[RESOURCE_COUNT];
    LIST(struct excess) excesses; /* the limits that it passed */
};

static inline bool reading_fits(const struct reading *reading) {
    return reading->ok && !reading->excesses.len;
}

/* As the command line takes it. */
struct argument_text {
    const char *name, *text;
};

typedef LIST(struct argument_text) argument_texts;

/* Where to see a finding again. Each is null if it was not written. */
struct evidence {
    const char *folder;   /* of a case */
    const char *replay;   /* the command that replays the case */
    const char *scenario; /* the command that plays a scenario which leads up to it */
};

struct found_input {
    argument_texts args;
    struct reading reading;
    const struct breakdown *lines;
};

struct growth_point {
    uint64_t calls;
    struct reading reading;
};

/* Why no more calls were made. */
enum growth_end {
    GROWTH_BREAKS,  /* the searched call passed a limit */
    GROWTH_FAILS,   /* it failed otherwise */
    GROWTH_REFUSED, /* the repeated call failed, or passed a limit */
    GROWTH_LEVELS,  /* the searched call got no dearer */
    GROWTH_OPEN,    /* the runs were spent, or would be */
};

/* A function whose repetition makes the searched call dearer. */
struct found_growth {
    const char *contract, *function;
    bool anyone;
    const char *signer; /* who must sign, unless anyone may */
    word_list moves;    /* the repeated calls, as lines of a scenario */
    struct cost per_call;
    LIST(struct growth_point) points; /* by rising count, from 0. One that breaks is the last. */

    enum growth_end end;
    uint64_t calls;     /* the least count that breaks or fails the searched call; else the most that were made */
    uint64_t fee;       /* of those calls together, interpolated between the points */
    uint64_t estimate;  /* for an open end: 0, or the count that would break it at the last rate */
    const char *reason; /* of a failure or a refusal */
    struct evidence evidence;
};

struct found {
    const char *contract, *function;
    const char *id; /* of the step or the test's call; or null */
    uint64_t runs;
    uint64_t limits[RESOURCE_COUNT];
    uint64_t reached, reachable; /* WASM instructions, of those that the function's direct calls lead to */
    struct found_input start, worst;
    bool is_dearer;     /* the worst is not the start */
    const char *repeat; /* null, or the command or the scenario's step that makes the worst call */
    struct evidence evidence;
    LIST(struct found_growth) growths; /* the gravest first */
    word_list notes;
};

static inline bool found_breaks_by_growth(const struct found *found) {
    return found->growths.len && found->growths.items->end == GROWTH_BREAKS;
}

struct search_results {
    enum metric metric;
    bool is_many; /* the source's calls were all searched, and not one that was chosen */
    bool was_interrupted;
    LIST(struct found *) all; /* the gravest first */
};

/* Packs it, or unpacks one. A new pointer in any of the types above needs a line there. */
void *found_carry(struct packet *packet, void *data);

/* Orders a search's growths, and the searches of a report. */
void found_rank(struct search_results *results);

/* Its data is the results. */
extern const struct report_kind search_report;
void found_put_json(struct json_writer *json, const struct report *report, const struct output *output);

/* From the start to the worst: the lines, or else the functions and host calls, which would say the same again. */
change_list found_changes(const struct found *found, struct arena *arena);

/* The row whose cost grew most from the start to the worst, or null. */
const struct row *found_grown_row(const struct found *found, enum metric metric, struct arena *arena);
