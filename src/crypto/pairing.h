/* pairing.h: BLS12-381 and BN254. Each is a pair of groups of one prime order r, and a pairing between them. */
#pragma once

#include "crypto/curve.h"

enum pairing_name { PAIRING_BLS12_381, PAIRING_BN254 };

struct pairing {
    const struct pairing_recipe *recipe;
    struct field scalars;        /* modulo r */
    struct curve g1, g2;         /* the curve over Fp, and its twist over Fp2; the groups are subgroups of these */
    struct element xi;           /* Fp12 is Fp2 with a sixth root w of this */
    struct element frobenius[6]; /* w^(k p) / w^k */
};

/* Works out the constants on first use. */
const struct pairing *pairing_get(enum pairing_name name);

/* Whether a point on `curve`, which is the pairing's g1 or g2, has an order that divides r. */
bool pairing_in_subgroup(const struct pairing *pairing, const struct curve *curve, struct point p);

/* Maps any point on BLS12-381's g1 or g2 into the subgroup, by the effective cofactor of RFC 9380. */
struct point pairing_clear_cofactor(const struct pairing *pairing, const struct curve *curve, struct point p);

/* Whether the product of e(p[i], q[i]) is 1. The points must be in their subgroups. */
bool pairing_product_is_one(const struct pairing *pairing, const struct point *p, const struct point *q, size_t count);
