/* edwards.h: what verification needs of the curve edwards25519. Numbers and encoded points are four words, low first.
 */
#pragma once

#include "crypto/field25519.h"

/* The point (x / z, y / z), with t = x y / z. */
struct edwards_point {
    struct fe x, y, z, t;
};

bool edwards_is_on_curve(const mp_limb_t encoded[4]);
bool edwards_is_canonical(const mp_limb_t encoded[4]); /* y < p */

/* Decodes two points, which takes little longer than one. False if either is off the curve, or has a small order. */
bool edwards_decode_pair(const mp_limb_t *const encoded[2], struct edwards_point points[2]);

void edwards_negate(struct edwards_point *p);

/* Whether [s] B = [k0] P0 + [k1] P1, where B is the base point. The time follows the length of the longer k. */
bool edwards_equation_holds(const mp_limb_t s[4], const mp_limb_t *const k[2], const struct edwards_point p[2]);
