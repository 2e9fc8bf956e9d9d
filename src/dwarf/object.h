/* object.h: presents a module's debug sections to libdwarf as an object file, and hides the differences between
 * libdwarf's API of 2021 and that of 0.3 and later. */
#pragma once

#include "dwarf/reader.h"

#ifdef LIBDWARF_IN_FOLDER
#include <libdwarf/dwarf.h>
#include <libdwarf/libdwarf.h>
#else
#include <dwarf.h>
#include <libdwarf.h>
#endif

#ifndef DW_LIBDWARF_VERSION_MAJOR
#define dwarf_dealloc_ranges dwarf_ranges_dealloc
#endif

/* Null if libdwarf refuses the sections. The arena and the sections must outlive the result. */
Dwarf_Debug object_open(struct arena *arena, const struct debug_section *sections, size_t count);
void object_close(Dwarf_Debug debug);
