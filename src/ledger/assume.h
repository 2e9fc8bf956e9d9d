/* assume.h: what had to be assumed about a ledger or a call, as sentences for the report. */
#pragma once

#include "shell/words.h"

/* Adds a line to a list of assumptions, unless it is there. */
void assume(struct arena *arena, word_list *assumptions, const char *format, ...) PRINTF_LIKE(3);
