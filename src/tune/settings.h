/* settings.h: the settings of a build, and where the workspace has its own. */
#pragma once

#include "cargo/workspace.h"

/* All that a build may change. Whatever changes behaviour, such as overflow-checks, is not among it. */
struct tune_settings {
    const char *opt_level, *lto, *codegen_units; /* as Cargo.toml has them, without quotes */
    uint64_t stack_size;                         /* 0 for the workspace's own */
    const char *wasm_opt;                        /* null, or a level such as "-O3" */
};

struct settings_origin {
    const char *file;     /* where new values would hold: Cargo.toml, or a file of Cargo's that overrides it */
    const char *variable; /* null, or one of the environment that overrides every file */
};

bool settings_read(const struct workspace *workspace, struct tune_settings *own, struct settings_origin *origin,
                   struct error *error);

/* The name of the variable that sets a profile's key. */
const char *settings_variable(const char *profile, const char *key, struct arena *arena);
