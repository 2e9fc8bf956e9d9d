/* field.c: Montgomery arithmetic over GMP's limb functions. */
#include "crypto/field.h"

#include <stdlib.h>

/* Residues modulo p. A result may overlap the operands. */

static void residue_trim(const struct field *f, mp_limb_t *a, mp_limb_t carry) {
    if (carry || mpn_cmp(a, f->p, f->limbs) >= 0)
        mpn_sub_n(a, a, f->p, f->limbs);
}

static void residue_add(const struct field *f, mp_limb_t *sum, const mp_limb_t *a, const mp_limb_t *b) {
    residue_trim(f, sum, mpn_add_n(sum, a, b, f->limbs));
}

static void residue_sub(const struct field *f, mp_limb_t *difference, const mp_limb_t *a, const mp_limb_t *b) {
    if (mpn_sub_n(difference, a, b, f->limbs))
        mpn_add_n(difference, difference, f->p, f->limbs);
}

/* a b / R. One operand may be anything below R. */
static void residue_mul(const struct field *f, mp_limb_t *product, const mp_limb_t *a, const mp_limb_t *b) {
    mp_limb_t wide[2 * FIELD_MAX_LIMBS];
    mpn_mul_n(wide, a, b, f->limbs);
    for (unsigned i = 0; i < f->limbs; i++) /* each step clears a limb, which then keeps the step's carry */
        wide[i] = mpn_addmul_1(wide + i, f->p, f->limbs, wide[i] * f->minus_p_inverse);
    residue_trim(f, product, mpn_add_n(product, wide + f->limbs, wide, f->limbs));
}

static void residue_to_plain(const struct field *f, mp_limb_t *plain, const mp_limb_t *a) {
    static const mp_limb_t unit[FIELD_MAX_LIMBS] = {1};
    residue_mul(f, plain, a, unit);
}

static void limbs_of_mpz(mp_limb_t *limbs, const mpz_t number) {
    for (unsigned i = 0; i < FIELD_MAX_LIMBS; i++)
        limbs[i] = mpz_getlimbn(number, i);
}

static void residue_invert(const struct field *f, mp_limb_t *a) {
    mpz_t inverse, plain, p;
    residue_to_plain(f, a, a);
    mpz_init(inverse);
    if (mpz_invert(inverse, mpz_roinit_n(plain, a, f->limbs), mpz_roinit_n(p, f->p, f->limbs)))
        limbs_of_mpz(a, inverse);
    mpz_clear(inverse);
    residue_mul(f, a, a, f->r_squared);
}

/* Making and encoding */

static void limbs_of_hex(mp_limb_t *limbs, const char *hex) {
    mpz_t number;
    mpz_init_set_str(number, hex, 16);
    limbs_of_mpz(limbs, number);
    mpz_clear(number);
}

/* Adds to limbs that are zero. */
static void limbs_of_bytes(mp_limb_t *limbs, struct span bytes) {
    for (size_t i = 0; i < bytes.len; i++)
        limbs[i / 8] |= (mp_limb_t)bytes.data[bytes.len - 1 - i] << i % 8 * 8;
}

struct field field_make(const char *prime_in_hex, unsigned degree) {
    struct field f = {.degree = degree, .limbs = (strlen(prime_in_hex) + 15) / 16, .minus_p_inverse = 1};
    limbs_of_hex(f.p, prime_in_hex);
    for (int correct_bits = 1; correct_bits < 64; correct_bits *= 2)
        f.minus_p_inverse *= 2 + f.p[0] * f.minus_p_inverse; /* Newton's step */
    mp_limb_t power[2 * FIELD_MAX_LIMBS + 1] = {0}, quotient[FIELD_MAX_LIMBS + 2];
    power[2 * f.limbs] = 1;
    mpn_tdiv_qr(quotient, f.r_squared, 0, power, 2 * f.limbs + 1, f.p, f.limbs);
    residue_to_plain(&f, f.one.re, f.r_squared);
    return f;
}

static void residue_of_integer(const struct field *f, mp_limb_t *a, int value) {
    a[0] = abs(value);
    if (value < 0)
        mpn_sub_n(a, f->p, a, f->limbs);
    residue_mul(f, a, a, f->r_squared);
}

struct element field_integer(const struct field *f, int re, int im) {
    struct element a = {0};
    residue_of_integer(f, a.re, re);
    residue_of_integer(f, a.im, im);
    return a;
}

struct element field_hex(const struct field *f, const char *hex) {
    mp_limb_t limbs[FIELD_MAX_LIMBS];
    limbs_of_hex(limbs, hex);
    return field_of_limbs(f, limbs);
}

size_t field_size(const struct field *f) {
    return f->degree * f->limbs * 8;
}

static bool residue_decode(const struct field *f, const uint8_t *bytes, mp_limb_t *a) {
    limbs_of_bytes(a, span_make(bytes, f->limbs * 8));
    if (mpn_cmp(a, f->p, f->limbs) >= 0)
        return false;
    residue_mul(f, a, a, f->r_squared);
    return true;
}

bool field_decode(const struct field *f, const uint8_t *bytes, struct element *a) {
    *a = (struct element){0};
    return (f->degree == 1 || residue_decode(f, bytes, a->im)) &&
           residue_decode(f, bytes + field_size(f) - f->limbs * 8, a->re);
}

void field_encode(const struct field *f, struct element a, uint8_t *bytes) {
    mp_limb_t plain[2 * FIELD_MAX_LIMBS];
    residue_to_plain(f, plain, a.re);
    if (f->degree == 2)
        residue_to_plain(f, plain + f->limbs, a.im);
    for (size_t size = field_size(f), i = 0; i < size; i++)
        bytes[size - 1 - i] = (uint8_t)(plain[i / 8] >> i % 8 * 8);
}

struct element field_reduce(const struct field *f, struct span bytes) {
    mp_limb_t wide[FIELD_MAX_SIZE / 8] = {0}, quotient[FIELD_MAX_SIZE / 8];
    limbs_of_bytes(wide, bytes);
    mpn_tdiv_qr(quotient, wide, 0, wide, MAX(f->limbs, (bytes.len + 7) / 8), f->p, f->limbs);
    return field_of_limbs(f, wide);
}

struct element field_of_limbs(const struct field *f, const mp_limb_t *limbs) {
    struct element a = {0};
    residue_mul(f, a.re, limbs, f->r_squared);
    return a;
}

void field_to_limbs(const struct field *f, struct element a, mp_limb_t *limbs) {
    residue_to_plain(f, limbs, a.re);
}

/* Arithmetic */

bool field_equal(struct element a, struct element b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

bool field_is_zero(struct element a) {
    return mpn_zero_p(a.re, FIELD_MAX_LIMBS) && mpn_zero_p(a.im, FIELD_MAX_LIMBS);
}

bool field_sign(const struct field *f, struct element a) {
    residue_to_plain(f, a.re, mpn_zero_p(a.re, f->limbs) ? a.im : a.re);
    return a.re[0] & 1;
}

struct element field_add(const struct field *f, struct element a, struct element b) {
    residue_add(f, a.re, a.re, b.re);
    if (f->degree == 2)
        residue_add(f, a.im, a.im, b.im);
    return a;
}

struct element field_sub(const struct field *f, struct element a, struct element b) {
    residue_sub(f, a.re, a.re, b.re);
    if (f->degree == 2)
        residue_sub(f, a.im, a.im, b.im);
    return a;
}

struct element field_mul(const struct field *f, struct element a, struct element b) {
    if (f->degree == 1) {
        residue_mul(f, a.re, a.re, b.re);
        return a;
    }
    mp_limb_t reals[FIELD_MAX_LIMBS], imaginaries[FIELD_MAX_LIMBS]; /* Karatsuba's three products */
    residue_mul(f, reals, a.re, b.re);
    residue_mul(f, imaginaries, a.im, b.im);
    residue_add(f, a.im, a.re, a.im);
    residue_add(f, b.im, b.re, b.im);
    residue_mul(f, a.im, a.im, b.im);
    residue_sub(f, a.im, a.im, reals);
    residue_sub(f, a.im, a.im, imaginaries);
    residue_sub(f, a.re, reals, imaginaries);
    return a;
}

struct element field_double(const struct field *f, struct element a) {
    return field_add(f, a, a);
}

struct element field_square(const struct field *f, struct element a) {
    if (f->degree == 1)
        return field_mul(f, a, a);
    mp_limb_t sum[FIELD_MAX_LIMBS], difference[FIELD_MAX_LIMBS];
    residue_add(f, sum, a.re, a.im);
    residue_sub(f, difference, a.re, a.im);
    residue_mul(f, a.im, a.re, a.im);
    residue_add(f, a.im, a.im, a.im);
    residue_mul(f, a.re, sum, difference);
    return a;
}

struct element field_negate(const struct field *f, struct element a) {
    return field_sub(f, (struct element){0}, a);
}

struct element field_conjugate(const struct field *f, struct element a) {
    residue_sub(f, a.im, (struct element){0}.im, a.im);
    return a;
}

struct element field_invert(const struct field *f, struct element a) {
    if (f->degree == 1) {
        residue_invert(f, a.re);
        return a;
    }
    struct element conjugate = field_conjugate(f, a), norm = field_mul(f, a, conjugate);
    residue_invert(f, norm.re);
    return field_mul(f, conjugate, norm);
}

struct element field_divide(const struct field *f, struct element a, struct element b) {
    return field_mul(f, a, field_invert(f, b));
}

struct element field_pow(const struct field *f, struct element a, const mp_limb_t *exponent, size_t limbs) {
    mpz_t view;
    mpz_srcptr e = mpz_roinit_n(view, exponent, (mp_size_t)limbs);
    if (mpz_sgn(e) == 0)
        return f->one;
    struct element power = a;
    for (size_t bit = mpz_sizeinbase(e, 2) - 1; bit-- > 0;) {
        power = field_square(f, power);
        if (mpz_tstbit(e, bit))
            power = field_mul(f, power, a);
    }
    return power;
}

/* In the extension, this is algorithm 9 of Adj and Rodríguez-Henríquez, "Square root computation over even extension
 * fields". */
bool field_sqrt(const struct field *f, struct element a, struct element *root) {
    mp_limb_t exponent[FIELD_MAX_LIMBS];
    mpn_rshift(exponent, f->p, f->limbs, 2);
    struct element power = field_pow(f, a, exponent, f->limbs); /* to (p - 3) / 4 */
    *root = field_mul(f, power, a);
    if (f->degree == 2) {
        struct element factor = field_add(f, f->one, field_mul(f, power, *root));
        mpn_rshift(exponent, f->p, f->limbs, 1);
        factor = field_is_zero(factor) ? field_integer(f, 0, 1) : field_pow(f, factor, exponent, f->limbs);
        *root = field_mul(f, *root, factor);
    }
    return field_equal(field_square(f, *root), a);
}
