/* outline.h: the little of a module that tells whether another can be the same build, and its debug sections. */
#pragma once

#include "base/intern.h"
#include "vm/module.h"

/* It points into nothing of the module's, which may be freed. */
struct outline {
    struct intern functions; /* the names of those that it exports */
    uint64_t data_digest;    /* the same after wasm-opt */
    size_t code_size;
    bool has_dwarf;
    bool exports_memory; /* as all that rustc builds does, however small */
};

struct outline outline_of(struct arena *arena, const struct vm_module *module);

bool section_is_dwarf(const struct vm_section *section);
bool module_has_dwarf(const struct vm_module *module);

/* A copy without the sections that a release build lacks. */
struct span module_strip(struct arena *arena, const struct vm_module *module);
