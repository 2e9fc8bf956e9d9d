/* floats.h: says where a contract uses floating point, for which the network refuses it. */
#pragma once

#include "world/store.h"

/* For a file of code that was refused. If it has floating point, this replaces the error with one that names the
 * function, and the line if the file or a debug build that is on offer has DWARF. */
void floats_explain(const struct store *store, const char *path, struct error *error);
