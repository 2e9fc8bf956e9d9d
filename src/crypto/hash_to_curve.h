/* hash_to_curve.h: the suites BLS12381G1_XMD:SHA-256_SSWU_RO_ and BLS12381G2_XMD:SHA-256_SSWU_RO_ of RFC 9380.
 * `curve` is the g1 or the g2 of BLS12-381. */
#pragma once

#include "crypto/pairing.h"

enum { HASH_TO_CURVE_MAX_TAG = 255 };

/* A point on the curve, which is seldom in the subgroup. Where the RFC has the point at infinity (for the few `u` that
 * reach the isogeny's kernel), this gives the finite pair (0, 0), as the network does. */
struct point map_to_curve(const struct curve *curve, struct element u);

/* A point in the subgroup. The domain separation tag has 1 to HASH_TO_CURVE_MAX_TAG bytes. */
struct point hash_to_curve(const struct curve *curve, struct span message, struct span tag);
