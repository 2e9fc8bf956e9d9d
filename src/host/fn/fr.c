/* fr.c: the host functions for the scalars of BLS12-381 and BN254.
 *
 * What each function mirrors in the real host:
 *   fr_of_val, fr_to_val = crypto/metered_scalar.rs: from_u256val, into_u256val
 *   fr_add, fr_mul, fr_pow, inverse = crypto/bls12_381.rs: fr_add_internal, fr_mul_internal, fr_pow_internal,
 *       fr_inv_internal; crypto/bn254.rs: bn254_fr_add_internal, bn254_fr_mul_internal, bn254_fr_pow_internal,
 *       bn254_fr_inv_internal */
#include "host/fn/fr.h"

#include "host/number.h"

const struct fr fr_bls12_381 = {
    .pairing = PAIRING_BLS12_381,
    .symbol = "BLS12_381",
    .from_u256 = COST_BLS12_381_FR_FROM_U256,
    .to_u256 = COST_BLS12_381_FR_TO_U256,
    .add_sub = COST_BLS12_381_FR_ADD_SUB,
    .mul = COST_BLS12_381_FR_MUL,
    .pow = COST_BLS12_381_FR_POW,
    .invert = COST_BLS12_381_FR_INV,
};

const struct fr fr_bn254 = {
    .pairing = PAIRING_BN254,
    .symbol = "BN254",
    .from_u256 = COST_BN254_FR_FROM_U256,
    .to_u256 = COST_BN254_FR_TO_U256,
    .add_sub = COST_BN254_FR_ADD_SUB,
    .mul = COST_BN254_FR_MUL,
    .pow = COST_BN254_FR_POW,
    .invert = COST_BN254_FR_INV,
};

const struct field *fr_field(const struct fr *fr) {
    return &pairing_get(fr->pairing)->scalars;
}

struct element fr_of_val(struct host *h, const struct fr *fr, val u256) {
    budget_charge(h, fr->from_u256, 0);
    struct number n = val_is_object(u256) ? object_visit(h, u256)->number : number_of_small(u256);
    return field_of_limbs(fr_field(fr), (mp_limb_t[]){n.words[0], n.words[1], n.words[2], n.words[3]});
}

val fr_to_val(struct host *h, const struct fr *fr, struct element a) {
    budget_charge(h, fr->to_u256, 0);
    struct scalar k = scalar_of_element(fr_field(fr), a);
    return number_to_val(h, TAG_U256, (struct number){{k.limbs[0], k.limbs[1], k.limbs[2], k.limbs[3]}});
}

struct element fr_add(struct host *h, const struct fr *fr, struct element a, struct element b) {
    budget_charge(h, fr->add_sub, 0);
    return field_add(fr_field(fr), a, b);
}

static struct element fr_sub(struct host *h, const struct fr *fr, struct element a, struct element b) {
    return fr_add(h, fr, a, field_negate(fr_field(fr), b));
}

struct element fr_mul(struct host *h, const struct fr *fr, struct element a, struct element b) {
    budget_charge(h, fr->mul, 0);
    return field_mul(fr_field(fr), a, b);
}

/* It is priced by the exponent's length in bits. */
struct element fr_pow(struct host *h, const struct fr *fr, struct element a, uint64_t exponent) {
    budget_charge(h, fr->pow, exponent ? 64 - __builtin_clzll(exponent) : 0);
    return field_pow(fr_field(fr), a, &(mp_limb_t){exponent}, 1);
}

typedef struct element operation(struct host *h, const struct fr *fr, struct element a, struct element b);

static val binary(struct host *h, const struct fr *fr, operation *apply, const val *arg) {
    struct element a = fr_of_val(h, fr, arg[0]);
    return fr_to_val(h, fr, apply(h, fr, a, fr_of_val(h, fr, arg[1])));
}

static val power(struct host *h, const struct fr *fr, const val *arg) {
    struct element a = fr_of_val(h, fr, arg[0]);
    return fr_to_val(h, fr, fr_pow(h, fr, a, number_of_val(h, TAG_U64, arg[1]).words[0]));
}

static val inverse(struct host *h, const struct fr *fr, const val *arg) {
    struct element a = fr_of_val(h, fr, arg[0]);
    if (field_is_zero(a))
        CRYPTO_REFUSE(h, "the scalar zero has no inverse");
    budget_charge(h, fr->invert, 0);
    return fr_to_val(h, fr, field_invert(fr_field(fr), a));
}

HOST_FN_IS(bls12_381_fr_add, binary(h, &fr_bls12_381, fr_add, arg))
HOST_FN_IS(bls12_381_fr_sub, binary(h, &fr_bls12_381, fr_sub, arg))
HOST_FN_IS(bls12_381_fr_mul, binary(h, &fr_bls12_381, fr_mul, arg))
HOST_FN_IS(bls12_381_fr_pow, power(h, &fr_bls12_381, arg))
HOST_FN_IS(bls12_381_fr_inv, inverse(h, &fr_bls12_381, arg))

HOST_FN_IS(bn254_fr_add, binary(h, &fr_bn254, fr_add, arg))
HOST_FN_IS(bn254_fr_sub, binary(h, &fr_bn254, fr_sub, arg))
HOST_FN_IS(bn254_fr_mul, binary(h, &fr_bn254, fr_mul, arg))
HOST_FN_IS(bn254_fr_pow, power(h, &fr_bn254, arg))
HOST_FN_IS(bn254_fr_inv, inverse(h, &fr_bn254, arg))
