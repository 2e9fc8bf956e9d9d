/* secret.h: tells a secret key or a seed phrase from other text. No command needs one, and what is typed ends up in
 * errors, reports and CI's logs, so input that has one is refused without being repeated. */
#pragma once

#include "base/span.h"

/* Whether the text has a secret key in it, or is or quotes a seed phrase. Either may be mistyped. */
bool secret_is_in(const char *text);

/* Whether a word is secret, or several in a row are a phrase that was not quoted. */
bool secret_is_among(const char *const *words, size_t count);

/* Overwrites all but the first letter of what may be a secret key, or a part of one. */
void secret_blot(char *text);
