/* intern.h: the hash map. It numbers distinct keys 0, 1, 2... in the order that they are first added, so values live
 * in a plain list beside it, and nothing depends on the order of hashes. A zeroed table is empty and ready. */
#pragma once

#include "base/arena.h"

struct intern {
    LIST(struct span) keys; /* by number; each is a copy, aligned and with a terminator after it */
    struct intern_slot *slots;
    size_t slot_count;
};

#define INTERN_ABSENT UINT32_MAX

/* The key's number, or INTERN_ABSENT. */
uint32_t intern_find(const struct intern *table, struct span key);

/* The key's number. A new key gets the count of keys before it. */
uint32_t intern_add(struct intern *table, struct arena *arena, struct span key);

/* The table's own copy of a text, which is the same pointer for equal texts. Null for null. */
const char *intern_text(struct intern *table, const char *text, struct arena *arena);
