/* help.h: what a contract's functions take, for `-- --help` and for errors. The text is safe to print. */
#pragma once

#include "spec/spec.h"

/* Each function, with its arguments and the first line of its docs. */
void help_put_contract(struct buf *out, const struct spec *spec);

/* One function: all of its docs, and each argument with its type and an example. */
void help_put_function(struct buf *out, const struct spec *spec, const struct sc_spec_function_v0 *function);

/* " --to <Address> [--memo <Option<String>>]" */
const char *help_arguments(struct arena *arena, const struct sc_spec_function_v0 *function);

/* How a value of the type is written: "a whole number from 0 to 4294967295", or JSON such as {"x": 1}. */
const char *help_shape(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type);

/* A value of the type, as it is written inside JSON. A very large one is cut short. */
const char *help_example(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type);
