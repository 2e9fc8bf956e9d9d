/* align.h: maps code that wasm-opt optimised back to the debug build that it was made from, its twin.
 *
 * Exports pair the first functions, and each pair of calls inside a pair gives the next. wasm-opt makes one function
 * of several that are alike, so a deployed function may have several twins, and the call that reached it says which. */
#pragma once

#include "align/doubt.h"

/* A twin's call whose callee wasm-opt put in its place. */
struct inlining {
    uint32_t offset;
    const struct inlining *outer; /* the call that this one is in turn part of */
};

/* Where one deployed instruction came from. */
struct spot {
    uint32_t offset, twin_offset; /* the second is 0 if nothing in the twin matches */
    const struct inlining *inlining;
    struct view *callee; /* of a call to one of the module's functions */
    const void *memo;    /* null, for the caller to use */
};

/* A deployed function, seen as one function of the twin. */
struct view {
    uint32_t function, twin_function;
    bool is_stub;       /* it only calls the body that it shares with others */
    struct spot *spots; /* by offset: the declaration of locals, then each instruction */
    size_t spot_count;
};

struct alignment {
    LIST(struct view *) views;
    struct view **functions; /* by deployed function: the first view of it, or null */
    struct view **exports;   /* by deployed export; null if it is not a function */
    struct doubts doubts;
};

/* Both modules must be valid, and export the same functions. */
struct alignment align(struct arena *arena, const struct vm_module *deployed, const struct vm_module *twin);

/* The spot of the instruction at or before an offset in the view's function. */
struct spot *view_spot(const struct view *view, uint32_t offset);
