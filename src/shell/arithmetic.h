/* arithmetic.h: the sums in a scenario's $(( )): +, -, * and parentheses over 128-bit integers and variables. */
#pragma once

#include "shell/variables.h"

enum { WORD_MAX_PARENTHESES = 64 };

/* Works out the sum at `*text`, which is just after "$((", adds it to `out` in decimal, and passes the "))". */
bool arithmetic_expand(const char **text, const struct variables *variables, struct buf *out, struct error *error);
