/* help.h: a contract's functions and their arguments, for `-- --help`. The text is safe to print. */
#pragma once

#include "spec/spec.h"

/* Each function, with its arguments and the first line of its docs. */
void help_put_contract(struct buf *out, const struct spec *spec);

/* One function: all of its docs, and each argument with its type and an example. */
void help_put_function(struct buf *out, const struct spec *spec, const struct sc_spec_function_v0 *function);

/* A value of the type, as it is written inside JSON. */
const char *help_example(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type);
