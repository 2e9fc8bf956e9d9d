/* symbols.h: names the code that ran. It takes debug builds on offer, matches each module to one by content, and
 * turns a code offset into a chain of source frames.
 *
 * Nothing is read before a position is asked for, and nothing twice, so one `struct symbols` should serve a whole
 * scenario or sweep. Every answer lives until symbols_free. A module always gets names: without usable DWARF they
 * come from its name section, its exports, or its functions' indexes and host calls.
 *
 * Names and paths come from the contract. They are valid UTF-8 with no control characters, and otherwise untrusted. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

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

struct symbols;
struct module_symbols;

struct symbols *symbols_new(void);
void symbols_free(struct symbols *symbols);

/* Offers a debug build, or a folder that is searched for them, as --debug does. Fails if the path cannot be read, or
 * is a file that is not WASM. Make offers before asking about the code that they describe. */
bool symbols_offer(struct symbols *symbols, const char *path, struct error *error);

/* Takes a file of code to run, as --wasm does, and returns the bytes to deploy: `wasm` itself, or, if it has DWARF,
 * a copy that is stripped as a release build is. Offers its DWARF, and the twins that `build` made for its workspace.
 * A damaged file comes back as it is, for the host to refuse. `wasm` is copied if it is kept. */
struct span symbols_offer_code(struct symbols *symbols, const char *path, struct span wasm);

/* The symbols of a module that the VM accepted. `hash` is the SHA-256 of `wasm`, which is copied on first sight. */
struct module_symbols *symbols_of(struct symbols *symbols, struct span wasm, const uint8_t hash[32]);

/* The source of the instruction at `offset`, counted from the first byte of the module. Any offset in a function's
 * body will do, that of its locals too. The same question gives the same pointer.
 *
 * wasm-opt makes one function of several that are alike, so the answer can depend on who called. `caller` is the
 * location of the call that entered this function, or what symbols_export gave, or null if that is not known. */
const struct location *symbols_locate(struct module_symbols *module, const struct location *caller, uint32_t offset);

/* The `caller` for a function that the host entered under this name. It has no frames, and may be null. */
const struct location *symbols_export(struct module_symbols *module, struct span name);

/* What the report should say of a module, a sentence each: that it was stripped, which twin was used or refused, that
 * its DWARF is damaged, the command that would give lines. Ask after locating. Returns null past the last. */
const char *symbols_note(struct module_symbols *module, size_t index);

/* Those notes of all modules that say a debug build is stale, foreign or damaged. Null past the last. */
const char *symbols_warning(struct symbols *symbols, size_t index);

/* Where a frame's `file` is on this machine, or null. Only `.rs` files are found, since a contract chooses the paths.
 * Sets `*newer` if the file was changed after the debug build that names it. */
const char *symbols_find_source(struct symbols *symbols, const char *file, bool *newer);
