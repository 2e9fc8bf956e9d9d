/* curve.h: the group of points on y^2 = x^3 + a x + b, over any field of field.h. */
#pragma once

#include "crypto/field.h"

struct curve {
    struct field field;
    struct element a, b;
};

struct point {
    struct element x, y; /* both zero at infinity */
    bool infinite;
};

/* A plain integer, low limb first. */
enum { SCALAR_LIMBS = 4, SCALAR_SIZE = 32 };
struct scalar {
    mp_limb_t limbs[SCALAR_LIMBS];
};

/* The integer that an element of a 256-bit prime field stands for. */
struct scalar scalar_of_element(const struct field *f, struct element a);

struct element curve_y_squared(const struct curve *curve, struct element x);
bool curve_contains(const struct curve *curve, struct point p);

/* The rest take points that are on the curve. */

bool curve_equal(struct point p, struct point q);
struct point curve_negate(const struct curve *curve, struct point p);
struct point curve_add(const struct curve *curve, struct point p, struct point q);
struct point curve_multiply(const struct curve *curve, struct point p, struct scalar k);
struct point curve_sum_of_products(const struct curve *curve, const struct point *points, const struct scalar *scalars,
                                   size_t count);

/* Adds q to p, and returns the slope of the line through them. Both must be finite, and so must their sum. */
struct element curve_add_along_line(const struct curve *curve, struct point *p, struct point q);
