/* group.c: decodes, checks and encodes points.
 *
 * What each function mirrors in the real host:
 *   group_read = crypto/bls12_381.rs: affine_deserialize, validate_point_encoding; crypto/bn254.rs:
 *       bn254_g1_affine_deserialize, bn254_g2_affine_deserialize
 *   group_read_coordinate = crypto/bls12_381.rs: field_element_deserialize; crypto/bn254.rs:
 *       bn254_field_element_deserialize
 *   group_write = crypto/bls12_381.rs: serialize_uncompressed_into_slice; crypto/bn254.rs:
 *       bn254_g1_affine_serialize_uncompressed */
#include "host/fn/group.h"

#define BLS12_381_COSTS(G)                                                                                             \
    .decode = COST_BLS12_381_DECODE_FP, .encode = COST_BLS12_381_ENCODE_FP,                                            \
    .on_curve = COST_BLS12_381_##G##_CHECK_POINT_ON_CURVE,                                                             \
    .in_subgroup = COST_BLS12_381_##G##_CHECK_POINT_IN_SUBGROUP,                                                       \
    .to_affine = COST_BLS12_381_##G##_PROJECTIVE_TO_AFFINE, .add = COST_BLS12_381_##G##_ADD,                           \
    .mul = COST_BLS12_381_##G##_MUL, .msm = COST_BLS12_381_##G##_MSM, .hash = COST_BLS12_381_HASH_TO_##G

const struct group bls12_381_g1 = {
    .fr = &fr_bls12_381,
    .point_name = "a BLS12-381 G1 point",
    .map = COST_BLS12_381_MAP_FP_TO_G1,
    BLS12_381_COSTS(G1),
};

const struct group bls12_381_g2 = {
    .fr = &fr_bls12_381,
    .is_twist = true,
    .point_name = "a BLS12-381 G2 point",
    .map = COST_BLS12_381_MAP_FP2_TO_G2,
    BLS12_381_COSTS(G2),
};

const struct group bn254_g1 = {
    .fr = &fr_bn254,
    .point_name = "a BN254 G1 point",
    .decode = COST_BN254_DECODE_FP,
    .encode = COST_BN254_ENCODE_FP,
    .on_curve = COST_BN254_G1_CHECK_POINT_ON_CURVE,
    .to_affine = COST_BN254_G1_PROJECTIVE_TO_AFFINE,
    .add = COST_BN254_G1_ADD,
    .mul = COST_BN254_G1_MUL,
    .msm = COST_BN254_G1_MSM,
};

const struct group bn254_g2 = {
    .fr = &fr_bn254,
    .is_twist = true,
    .point_name = "a BN254 G2 point",
    .decode = COST_BN254_DECODE_FP,
    .on_curve = COST_BN254_G2_CHECK_POINT_ON_CURVE,
    .in_subgroup = COST_BN254_G2_CHECK_POINT_IN_SUBGROUP,
};

/* The top bits of the first byte. The only one that may be set is BLS12-381's for infinity. */
enum { BLS12_381_FLAGS = 0xe0, BLS12_381_INFINITY = 0x40, BN254_FLAGS = 0xc0 };

static bool is_bn254(const struct group *group) {
    return group->fr == &fr_bn254;
}

const struct curve *group_curve(const struct group *group) {
    const struct pairing *pairing = pairing_get(group->fr->pairing);
    return group->is_twist ? &pairing->g2 : &pairing->g1;
}

bool group_is_on_curve(struct host *h, const struct group *group, struct point p) {
    budget_charge(h, group->on_curve, 0);
    return curve_contains(group_curve(group), p);
}

bool group_is_in_subgroup(struct host *h, const struct group *group, struct point p) {
    budget_charge(h, group->in_subgroup, 0);
    return pairing_in_subgroup(pairing_get(group->fr->pairing), group_curve(group), p);
}

static struct element decode(struct host *h, const struct field *f, const uint8_t *bytes) {
    struct element a;
    if (!field_decode(f, bytes, &a))
        CRYPTO_REFUSE(h, "a coordinate is not below the field's modulus");
    return a;
}

struct element group_read_coordinate(struct host *h, const struct group *group, struct span bytes) {
    const struct field *f = &group_curve(group)->field;
    crypto_expect_size(h, bytes, field_size(f), "an element of this field");
    charge_copy(h, bytes.len);
    budget_charge_many(h, group->decode, f->degree, 0);
    return decode(h, f, bytes.data);
}

static bool is_infinity(struct span bytes, uint8_t first) {
    static const uint8_t zeros[2 * FIELD_MAX_SIZE];
    return bytes.data[0] == first && memcmp(bytes.data + 1, zeros, bytes.len - 1) == 0;
}

/* The real host decodes a BLS12-381 point in one charge, even at infinity. It copies and decodes BN254's coordinates
 * one by one, and at infinity not at all. */
static struct point decode_point(struct host *h, const struct group *group, struct span bytes) {
    const struct field *f = &group_curve(group)->field;
    size_t size = field_size(f);
    crypto_expect_size(h, bytes, 2 * size, group->point_name);
    struct point p = {.infinite = is_infinity(bytes, is_bn254(group) ? 0 : BLS12_381_INFINITY)};
    if (!p.infinite && bytes.data[0] & (is_bn254(group) ? BN254_FLAGS : BLS12_381_FLAGS))
        CRYPTO_REFUSE(h, "%s has a flag set, but only the uncompressed form is taken", group->point_name);
    if (!is_bn254(group)) {
        budget_charge_many(h, group->decode, 2 * f->degree, 0);
        if (!p.infinite)
            p = (struct point){decode(h, f, bytes.data), decode(h, f, bytes.data + size), false};
    } else if (!p.infinite) {
        charge_copy(h, size);
        charge_copy(h, size);
        p.x = group_read_coordinate(h, group, span_slice(bytes, 0, size));
        p.y = group_read_coordinate(h, group, span_slice(bytes, size, 2 * size));
    }
    return p;
}

struct point group_read(struct host *h, const struct group *group, val bytes, enum point_rule rule) {
    struct point p = decode_point(h, group, object_visit(h, bytes)->bytes);
    if (p.infinite && is_bn254(group))
        return p;
    if (rule >= POINT_ON_CURVE && !group_is_on_curve(h, group, p))
        CRYPTO_REFUSE(h, "%s is not on the curve", group->point_name);
    /* BN254's G1 is its whole curve. */
    if (rule >= POINT_IN_SUBGROUP && group != &bn254_g1 && !group_is_in_subgroup(h, group, p))
        CRYPTO_REFUSE(h, "%s is outside the subgroup", group->point_name);
    return p;
}

/* BN254's two charges cannot be made one: a budget may run out between them. */
val group_write(struct host *h, const struct group *group, struct point p) {
    const struct field *f = &group_curve(group)->field;
    uint8_t bytes[2 * FIELD_MAX_SIZE];
    field_encode(f, p.x, bytes);
    field_encode(f, p.y, bytes + field_size(f));
    if (is_bn254(group)) {
        budget_charge(h, group->encode, 0);
        budget_charge(h, group->encode, 0);
    } else {
        budget_charge_many(h, group->encode, 2 * f->degree, 0);
        bytes[0] |= p.infinite ? BLS12_381_INFINITY : 0;
    }
    return object_copy_bytes(h, TAG_BYTES, span_make(bytes, 2 * field_size(f)));
}
