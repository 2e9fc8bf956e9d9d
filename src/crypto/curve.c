/* curve.c: the group law. One addition is affine; a multiplication works in Jacobian coordinates, to invert once. */
#include "crypto/curve.h"

struct scalar scalar_of_element(const struct field *f, struct element a) {
    struct scalar k;
    field_to_limbs(f, a, k.limbs);
    return k;
}

struct element curve_y_squared(const struct curve *curve, struct element x) {
    const struct field *f = &curve->field;
    return field_add(f, field_mul(f, field_add(f, field_square(f, x), curve->a), x), curve->b);
}

bool curve_contains(const struct curve *curve, struct point p) {
    return p.infinite || field_equal(field_square(&curve->field, p.y), curve_y_squared(curve, p.x));
}

bool curve_equal(struct point p, struct point q) {
    return p.infinite == q.infinite && field_equal(p.x, q.x) && field_equal(p.y, q.y);
}

struct point curve_negate(const struct curve *curve, struct point p) {
    p.y = field_negate(&curve->field, p.y);
    return p;
}

static struct element triple(const struct field *f, struct element a) {
    return field_add(f, field_double(f, a), a);
}

struct element curve_add_along_line(const struct curve *curve, struct point *p, struct point q) {
    const struct field *f = &curve->field;
    struct element slope =
        field_equal(p->x, q.x)
            ? field_divide(f, field_add(f, triple(f, field_square(f, q.x)), curve->a), field_double(f, q.y))
            : field_divide(f, field_sub(f, q.y, p->y), field_sub(f, q.x, p->x));
    p->x = field_sub(f, field_square(f, slope), field_add(f, p->x, q.x));
    p->y = field_sub(f, field_mul(f, slope, field_sub(f, q.x, p->x)), q.y);
    return slope;
}

struct point curve_add(const struct curve *curve, struct point p, struct point q) {
    if (p.infinite || q.infinite)
        return p.infinite ? q : p;
    if (curve_equal(p, curve_negate(curve, q)))
        return (struct point){.infinite = true};
    curve_add_along_line(curve, &p, q);
    return p;
}

/* The point (x / z^2, y / z^3), which is at infinity when z is 0. */
struct jacobian {
    struct element x, y, z;
};

static void jacobian_double(const struct curve *curve, struct jacobian *p) {
    const struct field *f = &curve->field;
    if (field_is_zero(p->z))
        return;
    struct element m = triple(f, field_square(f, p->x));
    if (!field_is_zero(curve->a))
        m = field_add(f, m, field_mul(f, curve->a, field_square(f, field_square(f, p->z))));
    struct element two_yy = field_double(f, field_square(f, p->y));
    struct element s = field_double(f, field_mul(f, p->x, two_yy));
    p->z = field_double(f, field_mul(f, p->y, p->z));
    p->x = field_sub(f, field_square(f, m), field_double(f, s));
    p->y = field_sub(f, field_mul(f, m, field_sub(f, s, p->x)), field_double(f, field_square(f, two_yy)));
}

static void jacobian_add(const struct curve *curve, struct jacobian *p, const struct point *q) {
    const struct field *f = &curve->field;
    if (field_is_zero(p->z)) {
        *p = (struct jacobian){q->x, q->y, f->one};
        return;
    }
    struct element zz = field_square(f, p->z);
    struct element run = field_sub(f, field_mul(f, q->x, zz), p->x);
    struct element rise = field_sub(f, field_mul(f, q->y, field_mul(f, zz, p->z)), p->y);
    if (field_is_zero(run) && field_is_zero(rise)) {
        jacobian_double(curve, p);
        return;
    }
    struct element run2 = field_square(f, run), run3 = field_mul(f, run2, run), v = field_mul(f, p->x, run2);
    p->x = field_sub(f, field_square(f, rise), field_add(f, run3, field_double(f, v)));
    p->y = field_sub(f, field_mul(f, rise, field_sub(f, v, p->x)), field_mul(f, p->y, run3));
    p->z = field_mul(f, p->z, run);
}

/* All the products share one run of doublings. */
struct point curve_sum_of_products(const struct curve *curve, const struct point *points, const struct scalar *scalars,
                                   size_t count) {
    const struct field *f = &curve->field;
    struct jacobian sum = {0};
    for (unsigned bit = SCALAR_LIMBS * 64; bit-- > 0;) {
        jacobian_double(curve, &sum);
        for (size_t i = 0; i < count; i++)
            if ((scalars[i].limbs[bit / 64] >> bit % 64 & 1) && !points[i].infinite)
                jacobian_add(curve, &sum, &points[i]);
    }
    struct element scale = field_invert(f, sum.z), scale2 = field_square(f, scale);
    return (struct point){field_mul(f, sum.x, scale2), field_mul(f, sum.y, field_mul(f, scale2, scale)),
                          field_is_zero(sum.z)};
}

struct point curve_multiply(const struct curve *curve, struct point p, struct scalar k) {
    return curve_sum_of_products(curve, &p, &k, 1);
}
