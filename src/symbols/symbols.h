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
#include "symbols/location.h"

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

/* Lets source be read from a folder. That needs no asking for a folder that was offered, or for the workspace of the
 * current folder or of a file that was offered. */
void symbols_trust(struct symbols *symbols, const char *folder);

/* The path of each file that is on offer, in the folders too, or "" for code from a ledger. Null past the last. */
const char *symbols_offered_path(struct symbols *symbols, size_t index);

/* The symbols of a module that the VM accepted. `hash` is the SHA-256 of `wasm`, which is copied on first sight. */
struct module_symbols *symbols_of(struct symbols *symbols, struct span wasm, const uint8_t hash[32]);

struct known_code {
    struct span wasm;
    uint8_t hash[32];
};

/* Lists what symbols_of was asked for. Returns false past the last. */
bool symbols_known_code(const struct symbols *symbols, size_t index, struct known_code *code);

/* The source of the instruction at `offset`, counted from the first byte of the module. Any offset in a function's
 * body will do, that of its locals too. The same question gives the same pointer.
 *
 * wasm-opt makes one function of several that are alike, so the answer can depend on who called. `caller` is the
 * location of the call that entered this function, or what symbols_export gave, or null if that is not known. */
const struct location *symbols_locate(struct module_symbols *module, const struct location *caller, uint32_t offset);

/* For a branch of optimised code that led to a panic, or for one test of its condition: the twin's own branch for that,
 * and the call to which it leads there. Either is null if the twin has none, or the code was not aligned. */
struct twin_panic {
    const struct location *branch, *call;
};
struct twin_panic symbols_ending(struct module_symbols *module, const struct location *caller, uint32_t offset);

/* The `caller` for a function that the host entered under this name. It has no frames, and may be null. */
const struct location *symbols_export(struct module_symbols *module, struct span name);

/* What the report should say of a module, a sentence each: that it was stripped, which twin was used or refused, that
 * its DWARF is damaged, the command that would give lines. Ask after locating. Returns null past the last. */
const char *symbols_note(struct module_symbols *module, size_t index);

/* Those notes of all modules that say a debug build is stale, foreign or damaged. Null past the last. */
const char *symbols_warning(struct symbols *symbols, size_t index);

/* A file of code whose source has changed since it was built, so that its figures are those of an older revision. */
struct stale_code {
    const char *path;   /* as symbols_offer_code was given it */
    const char *source; /* the file that changed, named as in a frame */
};

/* Lists the changed source files of every module that symbols_of was asked for. Content decides, so a new time or other
 * line ends are no change. Returns false past the last. */
bool symbols_stale_code(struct symbols *symbols, size_t index, struct stale_code *stale);

/* Where a frame's `file` is on this machine, or null. A contract chooses the paths, so only `.rs` files in trusted
 * folders are found. Sets `*changed` if the file is no longer what a module or its twin was built from. */
const char *symbols_find_source(struct symbols *symbols, const char *file, bool *changed);
