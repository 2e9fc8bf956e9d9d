/* demangle.h: turns Rust's symbol names, in the legacy and the v0 scheme, into paths as a programmer writes them. */
#pragma once

#include "base/buf.h"

/* Appends the symbol's path, without hashes. A name that is not mangled, or is damaged, is appended as it is. */
void demangle(const char *symbol, struct buf *out);

/* The two schemes. Each takes what follows its prefix, and may leave part of a name in `out` when it fails. */
bool demangle_legacy(const char *symbol, struct buf *out);
bool demangle_v0(const char *symbol, struct buf *out);

/* Appends a character as UTF-8. Fails for a number that is no character. */
bool demangle_put_character(struct buf *out, uint64_t code);
