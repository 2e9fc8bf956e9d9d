/* number.h: the integers of contract values, from 32 to 256 bits, as text. */
#pragma once

#include "xdr/values.h"

/* Room for 78 digits, a sign and a terminator. */
struct number_text {
    char text[80];
};

/* Whether the type is one of the integers, a timepoint or a duration. */
static inline bool number_has_type(enum sc_val_type type) {
    return type >= SCV_U32 && type <= SCV_I256;
}

/* In decimal. */
struct number_text number_format(const struct sc_val *value);

/* Takes decimal, or hex after "0x", with a sign before either. False if it is malformed or out of the type's range. */
bool number_parse(struct span text, enum sc_val_type type, struct sc_val *value);
