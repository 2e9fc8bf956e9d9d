/* build.h: builds a workspace's contracts in other ways than its own. None of the user's files changes. */
#pragma once

#include "cargo/twin.h"
#include "tune/settings.h"
#include "tune/stack.h"
#include "xdr/xdr.h"

/* A file of code, and its hash. */
struct tuned_code {
    const char *path;
    struct hash hash;
    uint64_t bytes;
};

struct tuned_contract {
    const struct package *package;
    struct tuned_code linked, deployed; /* before and after wasm-opt; the same if that is not run */
    struct stack_use stack;
    bool keeps_stack; /* it has no bound, or sets a size itself */
};

typedef LIST(struct tuned_contract) tuned_contracts;

struct tuner {
    const struct workspace *workspace;
    struct tune_settings own;
    struct settings_origin origin;
    bool has_stellar, has_wasm_opt;
};

/* Reads the workspace's own settings. */
bool tuner_open(struct tuner *tuner, const struct workspace *workspace, struct error *error);

/* Fills in a contract that has its package and `keeps_stack`. `label` is the build's, for its folder. */
bool tuner_build(const struct tuner *tuner, struct tune_settings settings, const char *label,
                 struct tuned_contract *contract, struct error *error);

/* The command that runs wasm-opt at a level, up to its files. */
const char *wasm_opt_command(const char *level, struct arena *arena);
