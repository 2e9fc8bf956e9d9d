/* panic.h: the line at which a function panicked, where the compiler has given several panics one instruction. */
#pragma once

#include "profile/panic_text.h"
#include "profile/routine.h"

/* A place at which it may have panicked. */
struct panic_site {
    struct location location; /* it ends at the user's frame, or at the `unwrap` or the library that they called */
    struct span text;         /* the source of the macro or method, if it was found */
};

/* The likeliest comes first. There is always one. */
typedef LIST(struct panic_site) panic_sites;

/* For a routine that stopped at `offset`, in the way that `cause` says. */
panic_sites panic_locate(struct routines *routines, const struct routine *routine, uint32_t offset,
                         const struct trace_cause *cause, enum panic_kind kind);

/* The innermost frame of the user's, or null. */
const struct source_frame *panic_own_frame(const struct location *location);

/* Whether it is one of the standard library's functions that start a panic, such as `expect_failed`. They all compile
 * to the same code and only one is kept, so its name means nothing. */
bool panic_is_machinery(const struct source_frame *frame);
