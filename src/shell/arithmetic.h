/* arithmetic.h: the sums in a scenario's $(( )): +, -, * and parentheses over 128-bit integers and variables. */
#pragma once

#include "shell/words.h"

/* Works out the sum at `*text`, which is just after "$((", adds it to `out` in decimal, and passes the "))". */
bool arithmetic_expand(const char **text, const struct variables *variables, struct buf *out, struct error *error);
