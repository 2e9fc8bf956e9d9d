/* imports.h: where a workspace's source reads a WASM file, as `contractimport!` does. */
#pragma once

#include "cargo/workspace.h"

struct import {
    const struct package *importer;
    const struct package *contract; /* the member whose build that is, which must come first; or null */
    const char *path;
    bool is_for_tests; /* by the name of the source file */
};

typedef LIST(struct import) import_list;

/* Those of the chosen packages, and of all the members that they need. */
import_list imports_find(const struct workspace *workspace);
