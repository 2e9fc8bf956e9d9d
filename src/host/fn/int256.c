/* int256.c: the host functions of 256-bit arithmetic.
 *
 * What each function mirrors in the real host:
 *   result_or_* = host/num.rs: impl_bignum_host_fns */
#include "host/fn/functions.h"
#include "host/number.h"

#include <gmp.h>

enum { BITS = 256, LIMBS = 4, WIDE_LIMBS = 2 * LIMBS };

/* Two's complement in 512 bits, which is room for the exact result of any one step, signed or not. */
struct wide {
    mp_limb_t limbs[WIDE_LIMBS];
};

/* Keeps the low 256 bits, and extends them as the type does. */
static struct wide wrap(enum tag tag, struct wide a) {
    mp_limb_t extension = tag == TAG_I256 ? -(a.limbs[LIMBS - 1] >> 63) : 0;
    for (int i = LIMBS; i < WIDE_LIMBS; i++)
        a.limbs[i] = extension;
    return a;
}

static bool fits(enum tag tag, const struct wide *a) {
    return memcmp(wrap(tag, *a).limbs, a->limbs, sizeof a->limbs) == 0;
}

/* Returns whether it was negative. */
static bool drop_sign(struct wide *a) {
    return a->limbs[WIDE_LIMBS - 1] >> 63 && mpn_neg(a->limbs, a->limbs, WIDE_LIMBS);
}

/* Each operation leaves its result in `a`, and returns false if the type has none. */

static bool add(enum tag tag, struct wide *a, struct wide b) {
    mpn_add_n(a->limbs, a->limbs, b.limbs, WIDE_LIMBS);
    return fits(tag, a);
}

static bool subtract(enum tag tag, struct wide *a, struct wide b) {
    mpn_sub_n(a->limbs, a->limbs, b.limbs, WIDE_LIMBS);
    return fits(tag, a);
}

static bool multiply(enum tag tag, struct wide *a, struct wide b) {
    struct wide factor = *a;
    bool negative = drop_sign(&factor) != drop_sign(&b);
    mpn_mul_n(a->limbs, factor.limbs, b.limbs, LIMBS);
    if (negative)
        mpn_neg(a->limbs, a->limbs, WIDE_LIMBS);
    return fits(tag, a);
}

/* The quotient rounds towards zero, but the remainder is Euclid's, which is never negative. Neither exists unless the
 * quotient fits. */
static bool divide_into(enum tag tag, struct wide a, struct wide b, struct wide *quotient, struct wide *remainder) {
    bool a_negative = drop_sign(&a), b_negative = drop_sign(&b);
    mp_size_t len = LIMBS;
    while (len > 0 && b.limbs[len - 1] == 0)
        len--;
    if (len == 0)
        return false;
    *quotient = *remainder = (struct wide){0};
    mpn_tdiv_qr(quotient->limbs, remainder->limbs, 0, a.limbs, LIMBS, b.limbs, len);
    if (a_negative != b_negative)
        mpn_neg(quotient->limbs, quotient->limbs, WIDE_LIMBS);
    if (a_negative && !mpn_zero_p(remainder->limbs, LIMBS))
        mpn_sub_n(remainder->limbs, b.limbs, remainder->limbs, LIMBS);
    return fits(tag, quotient);
}

static bool divide(enum tag tag, struct wide *a, struct wide b) {
    return divide_into(tag, *a, b, a, &(struct wide){0});
}

static bool modulo(enum tag tag, struct wide *a, struct wide b) {
    return divide_into(tag, *a, b, &(struct wide){0}, a);
}

static bool power(enum tag tag, struct wide *a, struct wide b) {
    struct wide base = *a;
    mp_limb_t exponent = b.limbs[0];
    *a = (struct wide){{1}};
    for (int bit = 63 - __builtin_clzll(exponent | 1); bit >= 0; bit--)
        if (!multiply(tag, a, *a) || ((exponent >> bit & 1) && !multiply(tag, a, base)))
            return false;
    return true;
}

/* Bits that are shifted out are lost without an error. */
static bool shift_left(enum tag tag, struct wide *a, struct wide b) {
    mp_limb_t count = b.limbs[0];
    if (count >= BITS)
        return false;
    struct wide factor = {0};
    factor.limbs[count / 64] = (mp_limb_t)1 << count % 64;
    multiply(tag, a, factor);
    return true;
}

static bool shift_right(enum tag tag, struct wide *a, struct wide b) {
    (void)tag;
    mp_limb_t count = b.limbs[0];
    if (count >= BITS)
        return false;
    const mp_limb_t *from = a->limbs + count / 64;
    for (int i = 0; i < LIMBS; i++, from++)
        a->limbs[i] = (mp_limb_t)(((unsigned __int128)from[1] << 64 | from[0]) >> count % 64);
    return true;
}

struct arithmetic {
    bool (*apply)(enum tag tag, struct wide *a, struct wide b);
    enum cost_type cost;
    const char *failure;
};

static const struct arithmetic addition = {add, COST_INT256_ADD_SUB, "the sum overflows"};
static const struct arithmetic subtraction = {subtract, COST_INT256_ADD_SUB, "the difference overflows"};
static const struct arithmetic product = {multiply, COST_INT256_MUL, "the product overflows"};
static const struct arithmetic division = {divide, COST_INT256_DIV, "the divisor is zero, or the quotient overflows"};
static const struct arithmetic residue = {modulo, COST_INT256_DIV, "the divisor is zero, or the quotient overflows"};
static const struct arithmetic exponentiation = {power, COST_INT256_POW, "the power overflows"};
static const struct arithmetic left_shift = {shift_left, COST_INT256_SHIFT, "a shift must be below 256"};
static const struct arithmetic right_shift = {shift_right, COST_INT256_SHIFT, "a shift must be below 256"};

static struct wide operand(struct host *h, enum tag tag, val v) {
    if (val_tag(v) == TAG_U32)
        return (struct wide){{val_u32(v)}};
    struct number n = number_of_val(h, tag, v);
    return wrap(tag, (struct wide){{n.words[0], n.words[1], n.words[2], n.words[3]}});
}

/* The operation is charged before its operands are read. */
static val result_or_void(struct host *h, enum tag tag, const struct arithmetic *operation, const val *arg) {
    budget_charge(h, operation->cost, 0);
    struct wide a = operand(h, tag, arg[0]);
    if (!operation->apply(tag, &a, operand(h, tag, arg[1])))
        return VAL_VOID;
    return number_to_val(h, tag, (struct number){{a.limbs[0], a.limbs[1], a.limbs[2], a.limbs[3]}});
}

static val result_or_raise(struct host *h, enum tag tag, const struct arithmetic *operation, const val *arg) {
    val result = result_or_void(h, tag, operation, arg);
    if (result == VAL_VOID)
        host_raise(h, SCE_OBJECT, SCEC_ARITH_DOMAIN, "%s: %s", tag == TAG_U256 ? "u256" : "i256", operation->failure);
    return result;
}

HOST_FN_IS(u256_add, result_or_raise(h, TAG_U256, &addition, arg))
HOST_FN_IS(u256_sub, result_or_raise(h, TAG_U256, &subtraction, arg))
HOST_FN_IS(u256_mul, result_or_raise(h, TAG_U256, &product, arg))
HOST_FN_IS(u256_div, result_or_raise(h, TAG_U256, &division, arg))
HOST_FN_IS(u256_rem_euclid, result_or_raise(h, TAG_U256, &residue, arg))
HOST_FN_IS(u256_pow, result_or_raise(h, TAG_U256, &exponentiation, arg))
HOST_FN_IS(u256_shl, result_or_raise(h, TAG_U256, &left_shift, arg))
HOST_FN_IS(u256_shr, result_or_raise(h, TAG_U256, &right_shift, arg))
HOST_FN_IS(u256_checked_add, result_or_void(h, TAG_U256, &addition, arg))
HOST_FN_IS(u256_checked_sub, result_or_void(h, TAG_U256, &subtraction, arg))
HOST_FN_IS(u256_checked_mul, result_or_void(h, TAG_U256, &product, arg))
HOST_FN_IS(u256_checked_pow, result_or_void(h, TAG_U256, &exponentiation, arg))

HOST_FN_IS(i256_add, result_or_raise(h, TAG_I256, &addition, arg))
HOST_FN_IS(i256_sub, result_or_raise(h, TAG_I256, &subtraction, arg))
HOST_FN_IS(i256_mul, result_or_raise(h, TAG_I256, &product, arg))
HOST_FN_IS(i256_div, result_or_raise(h, TAG_I256, &division, arg))
HOST_FN_IS(i256_rem_euclid, result_or_raise(h, TAG_I256, &residue, arg))
HOST_FN_IS(i256_pow, result_or_raise(h, TAG_I256, &exponentiation, arg))
HOST_FN_IS(i256_shl, result_or_raise(h, TAG_I256, &left_shift, arg))
HOST_FN_IS(i256_shr, result_or_raise(h, TAG_I256, &right_shift, arg))
HOST_FN_IS(i256_checked_add, result_or_void(h, TAG_I256, &addition, arg))
HOST_FN_IS(i256_checked_sub, result_or_void(h, TAG_I256, &subtraction, arg))
HOST_FN_IS(i256_checked_mul, result_or_void(h, TAG_I256, &product, arg))
HOST_FN_IS(i256_checked_pow, result_or_void(h, TAG_I256, &exponentiation, arg))
