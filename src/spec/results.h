/* results.h: values as the JSON that stellar-cli prints, by the names in a contract's spec. */
#pragma once

#include "spec/spec.h"

/* `spec` and `type` may be null, and a value need not fit its type: it is then written by its own shape. */
void result_put_json(struct json_writer *out, const struct spec *spec, const struct sc_spec_type_def *type,
                     const struct sc_val *value);

/* Text that argument_read turns back into the same value: an address or a number is bare, a struct is JSON. */
const char *result_as_argument(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type,
                               const struct sc_val *value);
