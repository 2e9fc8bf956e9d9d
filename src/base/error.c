/* error.c: messages are cut to fit, never allocated. They quote their input, which may be a secret key. */
#include "base/error.h"

#include "base/secret.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(struct error *error, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    secret_blot(error->message);
    return false;
}

bool error_prefix(struct error *error, const char *format, ...) {
    struct error place, cause = *error;
    va_list args;
    va_start(args, format);
    vsnprintf(place.message, sizeof place.message, format, args);
    va_end(args);
    return error_set(error, "%s: %s", place.message, cause.message);
}

bool error_refuse_secrets(const char *const *words, size_t count, struct error *error) {
    return !secret_is_among(words, count) ||
           error_set(error, "that looks like a secret key or a seed phrase, so it is not shown; give the account's "
                            "address, which needs no key");
}
