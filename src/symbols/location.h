/* location.h: where in the source an instruction came from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Who wrote a function. */
enum origin {
    ORIGIN_OWN,        /* the user, in a file of their own */
    ORIGIN_MACRO,      /* a macro, such as the wrappers of an export: the file is the user's, the line the macro's */
    ORIGIN_SDK,        /* soroban-sdk and the crates under it */
    ORIGIN_DEPENDENCY, /* any other crate from a registry or from git */
    ORIGIN_STANDARD,   /* Rust's standard library and the compiler's built-ins */
    ORIGIN_UNKNOWN,    /* there is nothing to tell by */
};

/* Equal names, and equal files, are the same pointer throughout one `struct symbols`. */
struct source_frame {
    const char *name;   /* qualified and demangled; never null */
    const char *file;   /* of `line`; null if unknown. The user's files are named from their workspace's top */
    uint32_t line;      /* of the instruction, or of the call that the next frame was inlined into; 0 if unknown */
    uint32_t decl_line; /* where the function starts in `file`; 0 if unknown */
    enum origin origin;
};

/* How far a location can be trusted. */
enum placement {
    PLACED_EXACTLY,      /* the DWARF describes this very code */
    PLACED_BY_INFERENCE, /* the code was aligned with its debug twin */
    PLACED_NOWHERE,      /* there is a twin, but nothing in it matches: only the function is named */
    PLACED_BY_NAME,      /* there is no DWARF for this code: only the function is named */
};

struct location {
    const struct source_frame *frames; /* outermost first: the WASM function, then what was inlined into it */
    uint32_t depth;                    /* at least 1 */
    enum placement placement;
    bool forwards; /* a call to code that wasm-opt merged: the callee's first frame takes the place of the last here */
    struct view *callee; /* private. If it is null, this location as a `caller` is the same as none */
};
