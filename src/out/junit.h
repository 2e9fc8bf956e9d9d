/* junit.h: test results, as CI systems read them. */
#pragma once

#include "base/buf.h"

/* A zeroed one is empty and ready. */
struct junit {
    const char *name; /* of the suite */
    struct buf cases;
    size_t count, failures;
};

/* `failure` is null for a case that passed, and otherwise one line; `type` then says what kind it is. */
void junit_add(struct junit *junit, const char *name, const char *type, const char *failure, struct span details);

/* Writes the document, and frees the cases. */
void junit_finish(struct junit *junit, struct buf *out);
