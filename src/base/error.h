/* error.h: why something failed, as one line for the user.
 * A function that can fail returns false or null and fills in its last argument. Each caller on the way out may put
 * its own part of the place in front: "state.json: line 3: ...". */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>

struct error {
    char message[2048];
};

/* Both return false, so that a failure is one statement: `return error_set(error, ...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2); /* adds ": " after it */

/* Fails if there is a secret among the words: see secret.h. */
bool error_refuse_secrets(const char *const *words, size_t count, struct error *error);
