/* quote.h: writes words so that a shell, or a scenario, reads them back. */
#pragma once

#include "base/buf.h"

/* Adds a space and the word, in quotes if it needs them. A scenario takes a `$` in it for a variable. */
void put_shell_word(struct buf *out, const char *word);
