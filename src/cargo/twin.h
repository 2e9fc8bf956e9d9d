/* twin.h: compiles a contract as `stellar contract build` does, but with DWARF and in a target folder of its own. */
#pragma once

#include "cargo/workspace.h"

/* How a build departs from the workspace's own. A zeroed one does not. */
struct build_settings {
    const char *folder;    /* for the twins and Cargo's files, in place of target/debug-twins */
    word_list variables;   /* such as CARGO_PROFILE_RELEASE_LTO=thin */
    word_list rustc_flags; /* for the contract's own crate, such as -Clink-arg=-zstack-size=16384 */
};

struct twin_builder {
    const struct workspace *workspace;
    struct build_settings settings; /* with a folder */
    word_list variables;
    bool is_terse; /* of the compiler's messages, only the first errors are shown */
};

struct twin {
    const char *path;    /* FOLDER/CRATE.debug.wasm */
    const char *product; /* Cargo's own file, beside which it lists the sources */
    struct span wasm;
};

bool twin_builder_open(struct twin_builder *builder, const struct workspace *workspace, struct build_settings settings,
                       struct error *error);

/* The compiler's messages go to stderr. */
bool twin_build(const struct twin_builder *builder, const struct package *package, struct twin *twin,
                struct error *error);
