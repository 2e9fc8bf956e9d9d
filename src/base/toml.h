/* toml.h: reads TOML 1.0 into the tree of json.h.
 * A table is an object. An integer is a number in decimal, a float is a number without its underscores, and a date or
 * a time is a string. json_line works on the values. */
#pragma once

#include "base/json.h"

/* An error gives the line. */
const struct json *toml_parse(struct arena *arena, struct span text, struct error *error);
