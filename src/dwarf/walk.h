/* walk.h: finds the functions inside an entry of .debug_info, in one pass over its bytes.
 * libdwarf can only go from an entry to its sibling, by reading all that is inside the entry. Rust's namespaces nest
 * deep, so that read most entries five times, and took a fifth of a run with source lines. */
#pragma once

#include "base/intern.h"

/* One unit. It starts zeroed, but for these. */
struct walk {
    struct span info;          /* the section, up to the unit's end */
    struct span abbreviations; /* from the unit's first; what has been read is taken off */
    uint8_t address_size, offset_size;
    bool has_wide_references; /* as in DWARF 2, where one into another unit has the size of an address */

    /* Private. */
    struct intern codes;
    LIST(struct abbreviation) read; /* numbered alike */
};

/* Visits each function or inlined call that has addresses, and that only namespaces and blocks part from the entry at
 * `offset`. False if it met damage, and stopped there. */
bool walk_functions(struct walk *walk, struct arena *arena, size_t offset, void (*visit)(void *context, size_t offset),
                    void *context);
