/* guess.h: the type of a stored value, which a spec does not declare, told from the names that the value carries. */
#pragma once

#include "spec/spec.h"

/* The only struct that has a map's keys for fields, or the only union that has a vector's case. Else null. `spec` may
 * be null. */
const struct sc_spec_entry *spec_guess(const struct spec *spec, const struct sc_val *value);

/* The same as a type, in `*type`. */
const struct sc_spec_type_def *spec_guess_type(const struct spec *spec, const struct sc_val *value,
                                               struct sc_spec_type_def *type);
