/* field.h: arithmetic modulo a prime p of up to 384 bits, and in its extension by i, a square root of -1.
 * One type serves both, so that a curve's code is the same over either. Nothing here takes constant time, since a
 * profiler has no secrets, and no memory stays allocated once a function has returned. */
#pragma once

#include "base/span.h"

#include <gmp.h>

_Static_assert(GMP_NUMB_BITS == 64, "the limb counts assume 64 bits");

enum { FIELD_MAX_LIMBS = 6, FIELD_MAX_SIZE = 2 * FIELD_MAX_LIMBS * 8 };

/* re + im i, reduced and in Montgomery form. What the field does not use is zero. So a zeroed element is 0, and an
 * element of a prime field is one of its extension too. */
struct element {
    mp_limb_t re[FIELD_MAX_LIMBS], im[FIELD_MAX_LIMBS];
};

struct field {
    unsigned degree; /* 1, or 2 for the extension */
    unsigned limbs;
    mp_limb_t p[FIELD_MAX_LIMBS];
    mp_limb_t minus_p_inverse;            /* modulo 2^64 */
    mp_limb_t r_squared[FIELD_MAX_LIMBS]; /* R = 2^(64 limbs) */
    struct element one;
};

struct field field_make(const char *prime_in_hex, unsigned degree);

/* Constants. `field_integer` wants |re| and |im| below p. */
struct element field_integer(const struct field *f, int re, int im);
struct element field_hex(const struct field *f, const char *hex);

/* An element is encoded in big-endian order, the imaginary part first. Decoding refuses a part that is not below p. */
size_t field_size(const struct field *f);
bool field_decode(const struct field *f, const uint8_t *bytes, struct element *a);
void field_encode(const struct field *f, struct element a, uint8_t *bytes);

/* A big-endian integer of up to FIELD_MAX_SIZE bytes, modulo p. */
struct element field_reduce(const struct field *f, struct span bytes);

/* A plain integer of `f->limbs` limbs, modulo p; and the real part as one. */
struct element field_of_limbs(const struct field *f, const mp_limb_t *limbs);
void field_to_limbs(const struct field *f, struct element a, mp_limb_t *limbs);

bool field_equal(struct element a, struct element b);
bool field_is_zero(struct element a);
bool field_sign(const struct field *f, struct element a); /* sgn0 of RFC 9380 */

struct element field_add(const struct field *f, struct element a, struct element b);
struct element field_sub(const struct field *f, struct element a, struct element b);
struct element field_mul(const struct field *f, struct element a, struct element b);
struct element field_double(const struct field *f, struct element a);
struct element field_square(const struct field *f, struct element a);
struct element field_negate(const struct field *f, struct element a);
struct element field_conjugate(const struct field *f, struct element a);
struct element field_invert(const struct field *f, struct element a); /* 0 for 0 */
struct element field_divide(const struct field *f, struct element a, struct element b);
struct element field_pow(const struct field *f, struct element a, const mp_limb_t *exponent, size_t limbs);

/* False if `a` is not a square. Needs p = 3 modulo 4, as the extension itself does. */
bool field_sqrt(const struct field *f, struct element a, struct element *root);
