/* routine.h: the source of the WASM functions that ran, looked up once however many nodes of the trace share it. */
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
    const struct location *location;
    uint32_t node;          /* the last node that paid here; the root never does */
    uint64_t paid, skipped; /* by that node, in fuel */
};

/* A WASM function, as the source of some of its callers sees it. */
struct routine {
    const struct module *module;
    const struct trace_code *code;
    const struct location *caller;
    struct site *only_site; /* if it has no lines; then there are no tables by step */
    struct site **site_of;  /* by step, filled in on demand */
    uint64_t *hits;         /* by step, over all its nodes */
    struct intern chains;   /* the chains of its sites, and the starts of those */
    LIST(struct site *) site_of_chain;
};

struct routines {
    struct tables *tables;
    struct symbols *symbols;
    bool all_frames;
    struct intern module_keys, routine_keys, function_keys, file_keys, names;
    LIST(struct module *) modules;
    LIST(struct routine *) routines;
    LIST(uint32_t) function_rows;
    LIST(uint32_t) file_rows;
    LIST(const struct module *) name_owners;
};

/* `contract` is one that runs the module. */
const struct module *routines_module(struct routines *routines, const struct trace_module *module,
                                     const uint8_t contract[TRACE_ID_SIZE]);
struct routine *routines_get(struct routines *routines, const struct module *module, const struct trace_code *code,
                             const struct location *caller);

const struct location *routine_locate(const struct routine *routine, uint32_t offset);
struct site *routine_site(struct routines *routines, struct routine *routine, uint32_t step);

/* The number of a chain of frames: a shorter one, and a function at a line on top of it. */
uint32_t routine_chain(struct intern *chains, struct arena *scratch, uint32_t below, const char *name, uint32_t line);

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
