/* number.h: the eight integer types from 64 to 256 bits, each of which is a small val or an object.
 * A type is named by its object's tag, from TAG_U64 to TAG_I256. */
#pragma once

#include "host/object.h"

struct number_type {
    uint8_t words;
    bool is_signed;
};

static inline struct number_type number_type(enum tag tag) {
    static const struct number_type types[] = {{1, false}, {1, true}, {1, false}, {1, false},
                                               {2, false}, {2, true}, {4, false}, {4, true}};
    return types[tag - TAG_U64];
}

/* The two tags of a type are this far apart. */
enum { SMALL_TO_OBJECT_TAG = TAG_U64 - TAG_U64_SMALL };

static inline bool tag_is_small_number(enum tag tag) {
    return tag >= TAG_U64_SMALL && tag <= TAG_I256_SMALL;
}

/* The number whose words, highest first, are those given. */
struct number number_of_words(enum tag tag, const uint64_t *words);

struct number number_of_small(val v);

/* The small val for a number, if it fits. */
bool number_to_small(enum tag tag, const struct number *number, val *small);

int number_compare(enum tag tag, const struct number *a, const struct number *b);

/* The two conversions that the real host makes through its own functions, and so with their checks. */

/* A small val if it fits; otherwise a new object and a visit. */
val number_to_val(struct host *h, enum tag tag, struct number number);
val number_u64_to_val(struct host *h, uint64_t number);

/* Free for a small val, and two visits for each word of an object. Raises Value/UnexpectedType for another type. */
struct number number_of_val(struct host *h, enum tag tag, val v);
