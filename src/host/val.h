/* val.h: the 64-bit values that contracts and the host pass to each other.
 * The low byte is a tag. The rest is a small value's body, or a 24-bit minor part and a 32-bit major part, which holds
 * a 32-bit number, an error's code or an object's handle. Nothing here charges. */
#pragma once

#include "xdr/values.h"

typedef uint64_t val;

enum tag {
    TAG_FALSE,
    TAG_TRUE,
    TAG_VOID,
    TAG_ERROR,
    TAG_U32,
    TAG_I32,
    TAG_U64_SMALL,
    TAG_I64_SMALL,
    TAG_TIMEPOINT_SMALL,
    TAG_DURATION_SMALL,
    TAG_U128_SMALL,
    TAG_I128_SMALL,
    TAG_U256_SMALL,
    TAG_I256_SMALL,
    TAG_SYMBOL_SMALL,

    TAG_U64 = 64,
    TAG_I64,
    TAG_TIMEPOINT,
    TAG_DURATION,
    TAG_U128,
    TAG_I128,
    TAG_U256,
    TAG_I256,
    TAG_BYTES,
    TAG_STRING,
    TAG_SYMBOL,
    TAG_VEC,
    TAG_MAP,
    TAG_ADDRESS,
    TAG_MUXED_ADDRESS,
    TAG_EXECUTABLE_TAG,
};

#define VAL_VOID ((val)TAG_VOID)

static inline enum tag val_tag(val v) {
    return (enum tag)(v & 0xff);
}

static inline uint64_t val_body(val v) {
    return v >> 8;
}

static inline int64_t val_signed_body(val v) {
    return (int64_t)v >> 8;
}

static inline uint32_t val_major(val v) {
    return (uint32_t)(v >> 32);
}

static inline uint32_t val_minor(val v) {
    return (uint32_t)v >> 8;
}

static inline uint32_t val_u32(val v) {
    return val_major(v);
}

static inline bool val_is_object(val v) {
    return val_tag(v) >= TAG_U64 && val_tag(v) <= TAG_EXECUTABLE_TAG;
}

static inline bool val_is_symbol(val v) {
    return val_tag(v) == TAG_SYMBOL_SMALL || val_tag(v) == TAG_SYMBOL;
}

static inline val val_of_body(enum tag tag, uint64_t body) {
    return body << 8 | tag;
}

static inline val val_of_parts(enum tag tag, uint32_t major, uint32_t minor) {
    return (val)major << 32 | minor << 8 | tag;
}

static inline val val_of_u32(uint32_t number) {
    return val_of_parts(TAG_U32, number, 0);
}

static inline val val_of_bool(bool truth) {
    return truth ? TAG_TRUE : TAG_FALSE;
}

/* An error's type is its minor part, and its code the major one. */
static inline val val_of_error(uint32_t type, uint32_t code) {
    return val_of_parts(TAG_ERROR, code, type);
}

/* Whether the bits are a value at all. An object's handle is not looked at. */
bool val_is_well_formed(val v);

/* The type that it has as an XDR value. */
enum sc_val_type val_xdr_type(val v);
