/* group.h: the four groups of the pairing curves, and how their points pass to and from a contract.
 * A point is bytes: x and then y, each as field.h encodes it. The curves mark infinity in different ways. */
#pragma once

#include "host/fn/fr.h"

struct group {
    const struct fr *fr;
    bool is_twist;
    const char *point_name;
    enum cost_type decode, encode, on_curve, in_subgroup, to_affine, add, mul, msm, map, hash; /* those that it has */
};

extern const struct group bls12_381_g1, bls12_381_g2, bn254_g1, bn254_g2;

/* What a point must be. Each includes the one before. */
enum point_rule { POINT_WELL_ENCODED, POINT_ON_CURVE, POINT_IN_SUBGROUP };

const struct curve *group_curve(const struct group *group);

struct point group_read(struct host *h, const struct group *group, val bytes, enum point_rule rule);
val group_write(struct host *h, const struct group *group, struct point p);

/* A coordinate that stands alone in its bytes. */
struct element group_read_coordinate(struct host *h, const struct group *group, struct span bytes);

/* The two checks, each with its charge. */
bool group_is_on_curve(struct host *h, const struct group *group, struct point p);
bool group_is_in_subgroup(struct host *h, const struct group *group, struct point p);
