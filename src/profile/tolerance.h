/* tolerance.h: how much a cost may grow. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* One of the two is 0. */
struct tolerance {
    uint64_t units, millionths;
};

/* "2%", "0.5%" or "1000". */
bool tolerance_parse(const char *text, struct tolerance *tolerance, struct error *error);

bool tolerates(struct tolerance tolerance, uint64_t before, uint64_t after);
