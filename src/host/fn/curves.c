/* curves.c: the host functions for the points of BLS12-381 and BN254.
 *
 * What each function mirrors in the real host:
 *   add, multiply = crypto/bls12_381.rs: g1_add_internal, g1_mul_internal, g2_add_internal, g2_mul_internal;
 *       crypto/bn254.rs: bn254_g1_add_internal, bn254_g1_mul_internal
 *   read_points = crypto/bls12_381.rs: affine_vec_from_vecobj; crypto/bn254.rs: bn254_checked_g1_vec_from_vecobj,
 *       bn254_checked_g2_vec_from_vecobj
 *   sum_of_products, map, hash = crypto/bls12_381.rs: msm_internal, map_to_curve, hash_to_curve
 *   pairing_check = crypto/bls12_381.rs: pairing_internal, check_pairing_output; crypto/bn254.rs:
 *       bn254_pairing_internal, bn254_check_pairing_output */
#include "crypto/hash_to_curve.h"
#include "host/fn/group.h"

static val on_curve(struct host *h, const struct group *group, const val *arg) {
    return val_of_bool(group_is_on_curve(h, group, group_read(h, group, arg[0], POINT_WELL_ENCODED)));
}

static val in_subgroup(struct host *h, const struct group *group, const val *arg) {
    return val_of_bool(group_is_in_subgroup(h, group, group_read(h, group, arg[0], POINT_ON_CURVE)));
}

static val write_sum(struct host *h, const struct group *group, struct point sum) {
    budget_charge(h, group->to_affine, 0);
    return group_write(h, group, sum);
}

static val add(struct host *h, const struct group *group, const val *arg) {
    struct point p = group_read(h, group, arg[0], POINT_ON_CURVE), q = group_read(h, group, arg[1], POINT_ON_CURVE);
    budget_charge(h, group->add, 0);
    return write_sum(h, group, curve_add(group_curve(group), p, q));
}

static struct scalar read_scalar(struct host *h, const struct fr *fr, val v) {
    if (val_tag(v) != TAG_U256_SMALL)
        object_expect(h, v, TAG_U256);
    return scalar_of_element(fr_field(fr), fr_of_val(h, fr, v));
}

static val multiply(struct host *h, const struct group *group, const val *arg) {
    struct point p = group_read(h, group, arg[0], POINT_IN_SUBGROUP);
    struct scalar k = read_scalar(h, group->fr, arg[1]);
    budget_charge(h, group->mul, 0);
    return write_sum(h, group, curve_multiply(group_curve(group), p, k));
}

/* A vector that is about to be decoded into items of `item_size` bytes. */
static struct vals open_vec(struct host *h, val vec, size_t item_size) {
    charge_alloc(h, val_u32(HOST_CALL(h, vec_len, vec)) * item_size);
    return object_visit(h, vec)->vec;
}

static const struct point *read_points(struct host *h, const struct group *group, val vec) {
    struct vals vals = open_vec(h, vec, 2 * field_size(&group_curve(group)->field));
    struct point *points = arena_alloc(h->arena, vals.len * sizeof *points);
    for (size_t i = 0; i < vals.len; i++)
        points[i] = group_read(h, group, object_expect(h, vals.items[i], TAG_BYTES), POINT_IN_SUBGROUP);
    return points;
}

static void expect_pairs(struct host *h, size_t first_len, size_t second_len) {
    if (first_len != second_len || first_len == 0)
        CRYPTO_REFUSE(h, "the vectors must be equally long and not empty, but have %zu and %zu items", first_len,
                      second_len);
}

static val sum_of_products(struct host *h, const struct group *group, const val *arg) {
    const struct point *points = read_points(h, group, arg[0]);
    struct vals vals = open_vec(h, arg[1], SIZE_FR);
    struct scalar *scalars = arena_alloc(h->arena, vals.len * sizeof *scalars);
    for (size_t i = 0; i < vals.len; i++)
        scalars[i] = read_scalar(h, group->fr, vals.items[i]);
    size_t count = object_at(h, arg[0])->vec.len;
    budget_charge(h, group->msm, count);
    expect_pairs(h, count, vals.len);
    return write_sum(h, group, curve_sum_of_products(group_curve(group), points, scalars, count));
}

static val map(struct host *h, const struct group *group, const val *arg) {
    struct element u = group_read_coordinate(h, group, object_visit(h, arg[0])->bytes);
    budget_charge(h, group->map, 0);
    return group_write(h, group, map_to_curve(group_curve(group), u));
}

static val hash(struct host *h, const struct group *group, const val *arg) {
    struct span message = object_visit(h, arg[0])->bytes, tag = object_visit(h, arg[1])->bytes;
    budget_charge(h, group->hash, message.len);
    if (tag.len == 0 || tag.len > HASH_TO_CURVE_MAX_TAG)
        CRYPTO_REFUSE(h, "a domain separation tag has 1 to %d bytes, not %zu", HASH_TO_CURVE_MAX_TAG, tag.len);
    return group_write(h, group, hash_to_curve(group_curve(group), message, tag));
}

static val pairing_check(struct host *h, const struct group *g1, const struct group *g2, enum cost_type cost,
                         const val *arg) {
    size_t count = object_visit(h, arg[0])->vec.len;
    expect_pairs(h, count, object_visit(h, arg[1])->vec.len);
    const struct point *p = read_points(h, g1, arg[0]), *q = read_points(h, g2, arg[1]);
    budget_charge(h, cost, count);
    charge_compare(h, 12 * field_size(&group_curve(g1)->field)); /* of the product with 1, in Fp12 */
    return val_of_bool(pairing_product_is_one(pairing_get(g1->fr->pairing), p, q, count));
}

HOST_FN_IS(bls12_381_g1_is_on_curve, on_curve(h, &bls12_381_g1, arg))
HOST_FN_IS(bls12_381_check_g1_is_in_subgroup, in_subgroup(h, &bls12_381_g1, arg))
HOST_FN_IS(bls12_381_g1_add, add(h, &bls12_381_g1, arg))
HOST_FN_IS(bls12_381_g1_mul, multiply(h, &bls12_381_g1, arg))
HOST_FN_IS(bls12_381_g1_msm, sum_of_products(h, &bls12_381_g1, arg))
HOST_FN_IS(bls12_381_map_fp_to_g1, map(h, &bls12_381_g1, arg))
HOST_FN_IS(bls12_381_hash_to_g1, hash(h, &bls12_381_g1, arg))

HOST_FN_IS(bls12_381_g2_is_on_curve, on_curve(h, &bls12_381_g2, arg))
HOST_FN_IS(bls12_381_check_g2_is_in_subgroup, in_subgroup(h, &bls12_381_g2, arg))
HOST_FN_IS(bls12_381_g2_add, add(h, &bls12_381_g2, arg))
HOST_FN_IS(bls12_381_g2_mul, multiply(h, &bls12_381_g2, arg))
HOST_FN_IS(bls12_381_g2_msm, sum_of_products(h, &bls12_381_g2, arg))
HOST_FN_IS(bls12_381_map_fp2_to_g2, map(h, &bls12_381_g2, arg))
HOST_FN_IS(bls12_381_hash_to_g2, hash(h, &bls12_381_g2, arg))

HOST_FN_IS(bn254_g1_is_on_curve, on_curve(h, &bn254_g1, arg))
HOST_FN_IS(bn254_g1_add, add(h, &bn254_g1, arg))
HOST_FN_IS(bn254_g1_mul, multiply(h, &bn254_g1, arg))
HOST_FN_IS(bn254_g1_msm, sum_of_products(h, &bn254_g1, arg))

HOST_FN_IS(bls12_381_multi_pairing_check, pairing_check(h, &bls12_381_g1, &bls12_381_g2, COST_BLS12_381_PAIRING, arg))
HOST_FN_IS(bn254_multi_pairing_check, pairing_check(h, &bn254_g1, &bn254_g2, COST_BN254_PAIRING, arg))
