/* imports.h: where a workspace's source reads a WASM file, as `contractimport!` does. */
#pragma once

#include "cargo/workspace.h"

struct import {
    const struct package *importer;
    const struct package *contract; /* the member whose build that is, which must come first; or null */
    const char *path;
    bool seems_for_tests; /* a guess, from the source file's name or a `#[cfg(test)] mod` that opens before it */
};

typedef LIST(struct import) import_list;

/* Those of the chosen packages, and of all the members that they need. */
import_list imports_find(const struct workspace *workspace);
