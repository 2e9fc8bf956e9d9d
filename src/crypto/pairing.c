/* pairing.c: the optimal ate pairing, for the BLS12 and BN families. Each curve of a family comes from one seed x. */
#include "crypto/pairing.h"

#include "base/arena.h"

#include <stdlib.h>

enum { TOWER_DEGREE = 6, P_POWERS = 4, X_POWERS = 6 };

struct pairing_recipe {
    const char *p, *r;
    int b;
    int xi_re, xi_im, xi_denominator; /* chosen so that the twist is y^2 = x^3 + b / xi */
    bool is_bn;                       /* x is positive in our BN curve, and negative in our BLS curve */
    mp_limb_t x_magnitude;
    /* A multiple of (p^4 - p^2 + 1) / r that r does not divide, as the coefficients of p^i x^j. They are from
     * Hayashida, Hayasaka and Teruya for BLS12, and from Fuentes-Castañeda, Knapp and Rodríguez-Henríquez for BN. */
    int hard_exponent[P_POWERS][X_POWERS];
};

static const struct pairing_recipe recipes[] = {
    [PAIRING_BLS12_381] =
        {
            .p = "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab",
            .r = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
            .b = 4,
            .xi_re = 1,
            .xi_im = -1,
            .xi_denominator = 2,
            .x_magnitude = 0xd201000000010000,
            .hard_exponent = {{3, -1, 2, 0, -2, 1}, {-1, 2, 0, -2, 1}, {0, 1, -2, 1}, {1, -2, 1}},
        },
    [PAIRING_BN254] =
        {
            .p = "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47",
            .r = "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
            .b = 3,
            .xi_re = 9,
            .xi_im = 1,
            .xi_denominator = 1,
            .is_bn = true,
            .x_magnitude = 0x44e992b44a6909f1,
            .hard_exponent = {{1, 6, 12, 12}, {0, 4, 6, 12}, {0, 6, 6, 12}, {-1, 4, 6, 12}},
        },
};

static void pairing_init(struct pairing *pairing, const struct pairing_recipe *recipe) {
    const struct field *f = &pairing->g2.field;
    pairing->recipe = recipe;
    pairing->scalars = field_make(recipe->r, 1);
    pairing->g1.field = field_make(recipe->p, 1);
    pairing->g2.field = field_make(recipe->p, 2);
    pairing->xi =
        field_divide(f, field_integer(f, recipe->xi_re, recipe->xi_im), field_integer(f, recipe->xi_denominator, 0));
    pairing->g1.b = field_integer(f, recipe->b, 0);
    pairing->g2.b = field_divide(f, pairing->g1.b, pairing->xi);

    mp_limb_t exponent[FIELD_MAX_LIMBS];
    mpn_divrem_1(exponent, 0, f->p, f->limbs, TOWER_DEGREE); /* (p - 1) / 6 */
    struct element step = field_pow(f, pairing->xi, exponent, f->limbs);
    pairing->frobenius[0] = f->one;
    for (int k = 1; k < TOWER_DEGREE; k++)
        pairing->frobenius[k] = field_mul(f, pairing->frobenius[k - 1], step);
}

const struct pairing *pairing_get(enum pairing_name name) {
    static struct pairing pairings[COUNT_OF(recipes)];
    if (!pairings[name].recipe)
        pairing_init(&pairings[name], &recipes[name]);
    return &pairings[name];
}

/* The groups */

/* The Frobenius map of the curve over Fp12, as seen on the twist. On G2, it multiplies by p. */
static struct point psi(const struct pairing *pairing, struct point q) {
    const struct field *f = &pairing->g2.field;
    q.x = field_mul(f, field_conjugate(f, q.x), pairing->frobenius[2]);
    q.y = field_mul(f, field_conjugate(f, q.y), pairing->frobenius[3]);
    return q;
}

static struct point times_x(const struct pairing *pairing, const struct curve *curve, struct point p) {
    p = curve_multiply(curve, p, (struct scalar){{pairing->recipe->x_magnitude}});
    return pairing->recipe->is_bn ? p : curve_negate(curve, p);
}

static struct point subtract(const struct curve *curve, struct point p, struct point q) {
    return curve_add(curve, p, curve_negate(curve, q));
}

bool pairing_in_subgroup(const struct pairing *pairing, const struct curve *curve, struct point p) {
    bool is_bn = pairing->recipe->is_bn;
    if (curve == &pairing->g1 && is_bn)
        return true; /* the whole curve has order r */
    struct point xp = times_x(pairing, curve, p);
    if (curve == &pairing->g1) { /* r = x^4 - x^2 + 1 */
        struct point xxp = times_x(pairing, curve, xp);
        return curve_equal(times_x(pairing, curve, times_x(pairing, curve, xxp)), subtract(curve, xxp, p));
    }
    /* Modulo r, p is x or 6 x^2, and on these twists psi multiplies by that on G2 alone (Scott, "A note on group
     * membership tests for G1, G2 and GT on BLS pairing-friendly curves"; El Housni, Guillevic and Piellard for BN). */
    if (is_bn)
        xp = curve_multiply(curve, times_x(pairing, curve, xp), (struct scalar){{6}});
    return curve_equal(psi(pairing, p), xp);
}

struct point pairing_clear_cofactor(const struct pairing *pairing, const struct curve *curve, struct point p) {
    struct point xp = times_x(pairing, curve, p);
    if (curve == &pairing->g1)
        return subtract(curve, p, xp);
    /* (x - 1) (x P + psi(P)) - P + psi(psi(2 P)) */
    struct point sum = curve_add(curve, xp, psi(pairing, p));
    sum = subtract(curve, times_x(pairing, curve, sum), curve_add(curve, sum, p));
    return curve_add(curve, sum, psi(pairing, psi(pairing, curve_add(curve, p, p))));
}

/* Fp12. The final exponentiation sends all of Fp6 to 1, so values matter only up to a factor from there. */

struct fp12 {
    struct element c[TOWER_DEGREE]; /* of each power of w; in Fp6 the odd ones are zero */
};

static struct fp12 fp12_one(const struct pairing *pairing) {
    return (struct fp12){{pairing->g2.field.one}};
}

/* Multiplies `a` by `b`. It takes about half the time when the two are one object, or when `b` is a line. */
static void fp12_mul(const struct pairing *pairing, struct fp12 *a, const struct fp12 *b) {
    const struct field *f = &pairing->g2.field;
    struct element wide[2 * TOWER_DEGREE - 1] = {0};
    for (int i = 0; i < TOWER_DEGREE; i++) {
        if (field_is_zero(b->c[i]))
            continue;
        struct element factor = b->c[i];
        if (a == b) {
            wide[2 * i] = field_add(f, wide[2 * i], field_square(f, factor));
            factor = field_double(f, factor);
        }
        for (int j = a == b ? i + 1 : 0; j < TOWER_DEGREE; j++)
            wide[i + j] = field_add(f, wide[i + j], field_mul(f, factor, a->c[j]));
    }
    for (int i = 0; i < TOWER_DEGREE - 1; i++)
        wide[i] = field_add(f, wide[i], field_mul(f, wide[i + TOWER_DEGREE], pairing->xi));
    memcpy(a->c, wide, sizeof a->c);
}

/* The p-th power. */
static struct fp12 fp12_frobenius(const struct pairing *pairing, struct fp12 a) {
    const struct field *f = &pairing->g2.field;
    for (int k = 0; k < TOWER_DEGREE; k++)
        a.c[k] = field_mul(f, field_conjugate(f, a.c[k]), pairing->frobenius[k]);
    return a;
}

/* The exponent is not zero. The conjugate over Fp6 stands for the inverse, as the product of the two lies in Fp6. */
static struct fp12 fp12_pow(const struct pairing *pairing, struct fp12 a, uint64_t magnitude, bool negative) {
    for (int k = 1; negative && k < TOWER_DEGREE; k += 2)
        a.c[k] = field_negate(&pairing->g2.field, a.c[k]);
    struct fp12 power = a;
    for (int bit = 62 - __builtin_clzll(magnitude); bit >= 0; bit--) {
        fp12_mul(pairing, &power, &power);
        if (magnitude >> bit & 1)
            fp12_mul(pairing, &power, &a);
    }
    return power;
}

/* The pairing */

struct miller_pair {
    struct point p, q, t; /* t is the running multiple of q */
};

/* Adds `addend` to t, and multiplies `value` by the line through the two, at p. */
static void miller_step(const struct pairing *pairing, struct fp12 *value, struct miller_pair *pair,
                        struct point addend) {
    const struct field *f = &pairing->g2.field;
    struct element slope = curve_add_along_line(&pairing->g2, &pair->t, addend);
    struct fp12 line = {{
        [0] = pair->p.y,
        [1] = field_negate(f, field_mul(f, slope, pair->p.x)),
        [3] = field_sub(f, field_mul(f, slope, addend.x), addend.y),
    }};
    fp12_mul(pairing, value, &line);
}

/* Ignores the sign of x, which only inverts the result. */
static struct fp12 miller_loop(const struct pairing *pairing, struct miller_pair *pairs, size_t count) {
    const struct pairing_recipe *recipe = pairing->recipe;
    unsigned __int128 x = recipe->x_magnitude, length = recipe->is_bn ? 6 * x + 2 : x;
    struct fp12 value = fp12_one(pairing);
    for (int bit = recipe->is_bn ? 63 : 62; bit >= 0; bit--) { /* from below the leading 1 */
        fp12_mul(pairing, &value, &value);
        for (size_t i = 0; i < count; i++) {
            miller_step(pairing, &value, &pairs[i], pairs[i].t);
            if (length >> bit & 1)
                miller_step(pairing, &value, &pairs[i], pairs[i].q);
        }
    }
    for (size_t i = 0; recipe->is_bn && i < count; i++) {
        struct point image = psi(pairing, pairs[i].q);
        miller_step(pairing, &value, &pairs[i], image);
        miller_step(pairing, &value, &pairs[i], curve_negate(&pairing->g2, psi(pairing, image)));
    }
    return value;
}

/* The final exponent is (p^6 - 1) (p^2 + 1) times the hard part. The first factor sends exactly Fp6 to 1, so it is
 * enough to apply the others and see whether the result is in Fp6. */
static bool final_power_is_one(const struct pairing *pairing, struct fp12 value) {
    const struct pairing_recipe *recipe = pairing->recipe;
    struct fp12 powers[X_POWERS] = {fp12_frobenius(pairing, fp12_frobenius(pairing, value))}; /* to each x^j */
    fp12_mul(pairing, &powers[0], &value);
    for (int j = 1; j < (recipe->is_bn ? 4 : X_POWERS); j++)
        powers[j] = fp12_pow(pairing, powers[j - 1], recipe->x_magnitude, !recipe->is_bn);

    struct fp12 result = fp12_one(pairing);
    for (int i = P_POWERS - 1; i >= 0; i--) {
        result = fp12_frobenius(pairing, result);
        for (int j = 0; j < X_POWERS; j++) {
            int coefficient = recipe->hard_exponent[i][j];
            if (coefficient == 0)
                continue;
            struct fp12 term = fp12_pow(pairing, powers[j], abs(coefficient), coefficient < 0);
            fp12_mul(pairing, &result, &term);
        }
    }
    return field_is_zero(result.c[1]) && field_is_zero(result.c[3]) && field_is_zero(result.c[5]);
}

bool pairing_product_is_one(const struct pairing *pairing, const struct point *p, const struct point *q, size_t count) {
    struct miller_pair *pairs = heap_calloc(count, sizeof *pairs);
    size_t finite = 0;
    for (size_t i = 0; i < count; i++)
        if (!p[i].infinite && !q[i].infinite)
            pairs[finite++] = (struct miller_pair){p[i], q[i], q[i]};
    struct fp12 value = miller_loop(pairing, pairs, finite);
    free(pairs);
    return final_power_is_one(pairing, value);
}
