/* routine.h: the source of the WASM functions that ran. What does not depend on the run is worked out when a profile
 * first needs it, and kept for all the profiles of a command. Nothing that is kept depends on which profile that was.
 */
#pragma once

#include "profile/tables.h"
#include "symbols/symbols.h"
#include "trace/code.h"

struct module {
    struct module_symbols *symbols;
    const char *label;  /* "CAS3..OWMA::", from the address of a contract that runs it */
    const char *prefix; /* for names that have no source: the label, but nothing for the first module */
};

/* The instructions of a routine that show as the same chain of frames. */
struct site {
    uint64_t turn;                   /* of the last profile that paid here, for which the rest holds */
    const struct location *location; /* of the first instruction that it paid for */
    uint32_t node;                   /* the last node that paid here; the root never does */
    uint64_t paid, skipped;          /* by that node, in fuel */
};

/* The instructions of a stretch that are at one site. */
struct parcel {
    struct site *site;
    const struct location *location; /* of the first */
    uint32_t fuel;
};

/* What is known of one step of a routine's plan. */
struct stretch {
    const struct parcel *parcels; /* null until it is paid for; in the order of their first instructions */
    uint32_t parcel_count;
    struct site *dearest, *last; /* of its first dearest instruction, and of its last */
};

/* A WASM function, as the source of some of its callers sees it. */
struct routine {
    const struct location *caller;
    struct site *only_site; /* if it has no lines; then it has no stretches and no hits */
    struct trace_plan plan;
    struct stretch *stretches; /* by step of the plan */
    struct numbering chains;   /* the chains of its sites, and the starts of those */
    LIST(struct site *) site_of_chain;
    struct numbering call_offsets;
    LIST(const struct location *) calls; /* numbered alike */
    struct census *census;               /* counts.c */

    /* The outermost frames of the user's in its first `searched` instructions. */
    LIST(const struct source_frame *) outermost;
    uint32_t searched;

    uint64_t turn; /* of the last profile that it is in, for which the rest holds */
    const struct module *module;
    const struct trace_code *code;
    uint64_t *hits;                     /* by step of the plan, over all its nodes */
    const struct trace_node *last_read; /* with `only_site`, which has what that node paid; or null */
    uint64_t worst_skip;                /* of that node */
};

struct routine_cache {
    struct arena *arena;
    uint64_t turn; /* counts the profiles */
    struct numbering keys;
    LIST(struct routine *) routines;
    LIST(struct parcel) parcels; /* of the stretch at hand */

    /* source_text.c */
    struct intern paths;
    LIST(const char *) texts; /* numbered alike */
};

/* The routines of one profile. */
struct routines {
    struct tables *tables;
    struct symbols *symbols;
    struct routine_cache *cache;
    bool all_frames;
    bool has_stops; /* its trace has, so its plans join no steps */
    struct intern module_keys, names;
    struct numbering function_keys, file_keys;
    LIST(struct module *) modules;
    LIST(struct routine *) routines;
    LIST(uint32_t) function_rows;
    LIST(uint32_t) file_rows;
    LIST(const struct module *) name_owners;
};

/* A cache serves one profile at a time, and this starts the next. */
struct routines routines_begin(struct tables *tables, const struct profile_input *input);

/* `contract` is one that runs the module. */
const struct module *routines_module(struct routines *routines, const struct trace_module *module,
                                     const uint8_t contract[TRACE_ID_SIZE]);
struct routine *routines_get(struct routines *routines, const struct module *module, const struct trace_code *code,
                             const struct location *caller);

const struct location *routine_locate(const struct routine *routine, uint32_t offset);

/* The same, but quicker for an instruction that is asked for again and again, as a call is. */
const struct location *routine_locate_call(struct routines *routines, struct routine *routine, uint32_t offset);

/* Fills in the stretch of a step that has fuel. */
void routine_divide(struct routines *routines, struct routine *routine, uint32_t step);

/* A function of the user's that has the export's name, with none of theirs around it; or null. */
const struct source_frame *routine_find_export(struct routines *routines, struct routine *routine, struct span export);

/* The number of a chain of frames: a shorter one, and a function at a line on top of it. */
static inline uint32_t routine_chain(struct numbering *chains, struct arena *arena, uint32_t below, const char *name,
                                     uint32_t line) {
    return numbering_add(chains, arena, (uintptr_t)name, word_of_pair(below, line));
}

/* Code with no debug info counts as the user's. */
static inline bool origin_is_own(enum origin origin) {
    return origin == ORIGIN_OWN || origin == ORIGIN_UNKNOWN;
}

/* Whether a frame gets a place in stacks. Of a run of other people's frames only the first does, which is the call
 * that the user wrote. A library that a macro calls starts a new run, since it may be all that an export does. */
static inline bool routines_show(const struct routines *routines, enum origin caller, enum origin callee) {
    return routines->all_frames || origin_is_own(caller) || origin_is_own(callee) ||
           (caller == ORIGIN_MACRO && callee == ORIGIN_DEPENDENCY);
}

/* The row of one of a module's own functions. If another module has a function of that name already, this one's name
 * gets the module's label. So a name alone tells functions apart in any format, and it pairs them across builds, since
 * a contract keeps its address when its code changes. */
uint32_t routines_named(struct routines *routines, const struct module *module, const char *name, enum work_kind kind,
                        struct place place);

/* A frame's rows in the profile. A library's function has one row, whichever modules it was compiled into. */
uint32_t routines_function(struct routines *routines, const struct module *module, const struct source_frame *frame);
struct place routines_place(struct routines *routines, const struct source_frame *frame, uint32_t line);

/* counts.c: from the routines' hits, counts the calls of inlined functions and the hits of lines. */
void routines_count(struct routines *routines);
