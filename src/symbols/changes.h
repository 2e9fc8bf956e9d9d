/* changes.h: which source files have changed since a module, or its twin, was built. */
#pragma once

#include "symbols/state.h"

/* Worked out on the first call. */
const struct changes *module_changes(struct module_symbols *module);

/* A changed file, by its real path, as a report names it. */
const char *changed_name(struct symbols *symbols, struct span path);
