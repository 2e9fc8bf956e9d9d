/* spelling.h: which words may be names. No message repeats what may be a secret key. */
#pragma once

#include "base/error.h"
#include "base/span.h"

enum { NAME_MAX_LENGTH = 64 };

/* For a word that is not a valid address. */
bool spelling_check(struct span name, struct error *error);

/* A stricter check, for a name that nothing has declared: a piece of an address must not become a new account. */
bool spelling_check_unknown(struct span name, struct error *error);
