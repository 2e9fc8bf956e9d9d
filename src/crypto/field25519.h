/* field25519.h: arithmetic modulo p = 2^255 - 19, inline and in five limbs of 51 bits, for speed.
 * A product's limbs are barely above 2^51. Sums and differences do not carry, so mind two bounds: a factor's limbs must
 * be below 2^54, and a difference adds 4 p, so that it can subtract the sum of three products at most. */
#pragma once

#include "base/macros.h"

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

#define FE_MASK ((UINT64_C(1) << 51) - 1)

struct fe {
    uint64_t limb[5];
};

ALWAYS_INLINE struct fe fe_add(struct fe x, struct fe y) {
    const uint64_t *a = x.limb, *b = y.limb;
    return (struct fe){{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4]}};
}

ALWAYS_INLINE struct fe fe_sub(struct fe x, struct fe y) {
    const uint64_t *b = y.limb, low = 4 * (FE_MASK - 18), rest = 4 * FE_MASK;
    return fe_add(x, (struct fe){{low - b[0], rest - b[1], rest - b[2], rest - b[3], rest - b[4]}});
}

/* Moves each limb's excess to the next, all at once. */
ALWAYS_INLINE struct fe fe_carry(struct fe x) {
    const uint64_t *a = x.limb;
    return (struct fe){{(a[0] & FE_MASK) + (a[4] >> 51) * 19, (a[1] & FE_MASK) + (a[0] >> 51),
                        (a[2] & FE_MASK) + (a[1] >> 51), (a[3] & FE_MASK) + (a[2] >> 51),
                        (a[4] & FE_MASK) + (a[3] >> 51)}};
}

ALWAYS_INLINE struct fe fe_negate(struct fe x) {
    return fe_carry(fe_sub((struct fe){0}, x));
}

ALWAYS_INLINE unsigned __int128 fe_wide(uint64_t a, uint64_t b) {
    return (unsigned __int128)a * b;
}

/* Leaves a column's low 51 bits in a limb, and returns the rest. */
ALWAYS_INLINE uint64_t fe_column(uint64_t *limb, unsigned __int128 sum) {
    *limb = (uint64_t)sum & FE_MASK;
    return (uint64_t)(sum >> 51);
}

/* Adds the last column's excess to the first. */
ALWAYS_INLINE struct fe fe_wrap(struct fe x, uint64_t carry) {
    x.limb[1] += fe_column(&x.limb[0], x.limb[0] + carry * 19);
    return x;
}

ALWAYS_INLINE struct fe fe_mul(struct fe x, struct fe y) {
    const uint64_t *a = x.limb, *b = y.limb, b1 = b[1] * 19, b2 = b[2] * 19, b3 = b[3] * 19, b4 = b[4] * 19;
    struct fe r;
#define ROW(v0, v1, v2, v3, v4)                                                                                        \
    (fe_wide(a[0], v0) + fe_wide(a[1], v1) + fe_wide(a[2], v2) + fe_wide(a[3], v3) + fe_wide(a[4], v4))
    uint64_t carry = fe_column(&r.limb[0], ROW(b[0], b4, b3, b2, b1));
    carry = fe_column(&r.limb[1], ROW(b[1], b[0], b4, b3, b2) + carry);
    carry = fe_column(&r.limb[2], ROW(b[2], b[1], b[0], b4, b3) + carry);
    carry = fe_column(&r.limb[3], ROW(b[3], b[2], b[1], b[0], b4) + carry);
    carry = fe_column(&r.limb[4], ROW(b[4], b[3], b[2], b[1], b[0]) + carry);
#undef ROW
    return fe_wrap(r, carry);
}

ALWAYS_INLINE struct fe fe_square(struct fe x) {
    const uint64_t *a = x.limb, d0 = a[0] * 2, d1 = a[1] * 2, d2 = a[2] * 2, a3 = a[3] * 19, a4 = a[4] * 19;
    struct fe r;
    uint64_t carry = fe_column(&r.limb[0], fe_wide(a[0], a[0]) + fe_wide(d1, a4) + fe_wide(d2, a3));
    carry = fe_column(&r.limb[1], fe_wide(d0, a[1]) + fe_wide(d2, a4) + fe_wide(a[3], a3) + carry);
    carry = fe_column(&r.limb[2], fe_wide(d0, a[2]) + fe_wide(a[1], a[1]) + fe_wide(a[3] * 2, a4) + carry);
    carry = fe_column(&r.limb[3], fe_wide(d0, a[3]) + fe_wide(d1, a[2]) + fe_wide(a[4], a4) + carry);
    carry = fe_column(&r.limb[4], fe_wide(d0, a[4]) + fe_wide(d1, a[3]) + fe_wide(a[2], a[2]) + carry);
    return fe_wrap(r, carry);
}

/* The least member of the class. */
static inline struct fe fe_reduce(struct fe x) {
    x = fe_carry(x);
    uint64_t carry = 19;
    for (int i = 0; i < 5; i++)
        carry = (x.limb[i] + carry) >> 51;
    carry *= 19; /* it was 1 if x is at least p */
    for (int i = 0; i < 5; i++)
        carry = fe_column(&x.limb[i], x.limb[i] + carry);
    return x;
}

static inline bool fe_is_zero(struct fe x) {
    x = fe_reduce(x);
    return !(x.limb[0] | x.limb[1] | x.limb[2] | x.limb[3] | x.limb[4]);
}

/* The low 255 bits of four words, low word first. */
static inline struct fe fe_of_words(const mp_limb_t w[4]) {
    return (struct fe){{w[0] & FE_MASK, (w[0] >> 51 | w[1] << 13) & FE_MASK, (w[1] >> 38 | w[2] << 26) & FE_MASK,
                        (w[2] >> 25 | w[3] << 39) & FE_MASK, w[3] >> 12 & FE_MASK}};
}

static inline void fe_to_words(struct fe x, mp_limb_t w[4]) {
    x = fe_reduce(x);
    for (int i = 0; i < 4; i++)
        w[i] = x.limb[i] >> 13 * i | x.limb[i + 1] << (51 - 13 * i);
}
