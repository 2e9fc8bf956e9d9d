/* edwards.c: -x^2 + y^2 = 1 + d x^2 y^2, in the extended coordinates of Hisil, Wong, Carter and Dawson. */
#include "crypto/edwards.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

static const struct fe one = {{1}};
static const struct fe curve_d = {
    {0x34dca135978a3, 0x1a8283b156ebd, 0x5e7a26001c029, 0x739c663a03cbb, 0x52036cee2b6ff}};
static const struct fe sqrt_minus_one = {
    {0x61b274a0ea0b0, 0xd5a5fc8f189d, 0x7ef5e9cbd0c60, 0x78595a6804c9e, 0x2b8324804fc1d}};

/* The x and y of B, and of [2^128] B. */
static const struct fe bases[2][2] = {
    {{{0x62d608f25d51a, 0x412a4b4f6592a, 0x75b7171a4b31d, 0x1ff60527118fe, 0x216936d3cd6e5}},
     {{0x6666666666658, 0x4cccccccccccc, 0x1999999999999, 0x3333333333333, 0x6666666666666}}},
    {{{0x47ae60b7e824, 0x1385ce47cbf90, 0x538a682639a17, 0x1964a969cc270, 0x4c27afff3c45f}},
     {{0x2bd114bf5a66b, 0x3ca349893cb77, 0x30a70ea4342f8, 0x43ecaf88f5b13, 0x5f2c99e6526dc}}},
};

/* For the work that is done a few times only, and is not worth its size inline. */
__attribute__((noinline)) static struct fe mul(struct fe a, struct fe b) {
    return fe_mul(a, b);
}

static struct edwards_point from_affine(struct fe x, struct fe y) {
    return (struct edwards_point){x, y, one, mul(x, y)};
}

void edwards_negate(struct edwards_point *p) {
    p->x = fe_negate(p->x);
    p->t = fe_negate(p->t);
}

/* Decoding */

/* x^2 = u / v */
static void x_squared(struct fe y, struct fe *u, struct fe *v) {
    struct fe yy = mul(y, y);
    *u = fe_carry(fe_sub(yy, one));
    *v = fe_add(mul(curve_d, yy), one);
}

bool edwards_is_on_curve(const mp_limb_t encoded[4]) {
    static const mp_limb_t prime[4] = {UINT64_MAX - 18, UINT64_MAX, UINT64_MAX, INT64_MAX};
    struct fe u, v;
    mp_limb_t w[4];
    x_squared(fe_of_words(encoded), &u, &v);
    fe_to_words(mul(u, v), w);
    mpz_t uv, p;
    return mpz_jacobi(mpz_roinit_n(uv, w, 4), mpz_roinit_n(p, prime, 4)) >= 0;
}

bool edwards_is_canonical(const mp_limb_t encoded[4]) {
    struct fe y = fe_of_words(encoded), least = fe_reduce(y);
    return memcmp(&y, &least, sizeof y) == 0;
}

/* Each squaring waits for the one before, so the processor has room for a second chain beside it. */
struct fe_pair {
    struct fe lane[2];
};

static struct fe_pair square_and_mul(struct fe_pair a, int squarings, struct fe_pair b) {
    for (int i = 0; i < squarings; i++)
        a = (struct fe_pair){{fe_square(a.lane[0]), fe_square(a.lane[1])}};
    return (struct fe_pair){{mul(a.lane[0], b.lane[0]), mul(a.lane[1], b.lane[1])}};
}

/* The power (p - 5) / 8, which in binary is 250 ones, a zero and a one. */
static struct fe_pair root_power(struct fe_pair a) {
    struct fe_pair power = a;
    for (int shift = 6, ones = 1; shift >= 0; shift--) {
        power = square_and_mul(power, ones, power);
        if (250 >> shift & 1)
            power = square_and_mul(power, 1, a);
        ones = 250 >> shift;
    }
    return square_and_mul(power, 2, a);
}

/* A root of u / v is u (u v)^((p - 5) / 8), or that times the root of -1. */
bool edwards_decode_pair(const mp_limb_t *const encoded[2], struct edwards_point points[2]) {
    struct fe y[2], u[2], v[2];
    struct fe_pair power;
    for (int i = 0; i < 2; i++) {
        y[i] = fe_of_words(encoded[i]);
        x_squared(y[i], &u[i], &v[i]);
        power.lane[i] = mul(u[i], v[i]);
    }
    power = root_power(power);
    for (int i = 0; i < 2; i++) {
        struct fe x = mul(u[i], power.lane[i]), vxx = mul(v[i], mul(x, x));
        if (fe_is_zero(fe_add(vxx, u[i])))
            x = mul(x, sqrt_minus_one);
        else if (!fe_is_zero(fe_sub(vxx, u[i])))
            return false;
        points[i] = from_affine((fe_reduce(x).limb[0] & 1) == encoded[i][3] >> 63 ? x : fe_negate(x), y[i]);
        /* The order divides 4 where x y is zero, and is 8 where x^2 + y^2 is. */
        if (fe_is_zero(mul(points[i].t, fe_add(mul(x, x), mul(y[i], y[i])))))
            return false;
    }
    return true;
}

/* The group law. Only an addition reads t, so a step leaves it out unless one follows. */

/* A point, as an addition wants its second operand. */
struct addend {
    struct fe y_plus_minus_x[2], two_z, two_d_t;
};

static struct addend addend_of(const struct edwards_point *p) {
    return (struct addend){
        {fe_add(p->y, p->x), fe_sub(p->y, p->x)}, fe_add(p->z, p->z), mul(p->t, fe_add(curve_d, curve_d))};
}

ALWAYS_INLINE void finish_step(struct edwards_point *p, struct fe e, struct fe f, struct fe g, struct fe h,
                               bool with_t) {
    p->x = fe_mul(e, f);
    p->z = fe_mul(g, f);
    p->y = fe_mul(g, h);
    if (with_t)
        p->t = fe_mul(e, h);
}

static void point_double(struct edwards_point *p, bool with_t) {
    struct fe xx = fe_square(p->x), yy = fe_square(p->y), zz = fe_square(p->z), h = fe_add(yy, xx);
    struct fe e = fe_sub(fe_square(fe_add(p->x, p->y)), h);
    finish_step(p, e, fe_sub(fe_add(fe_add(zz, zz), xx), yy), fe_sub(yy, xx), h, with_t);
}

static void point_add(struct edwards_point *p, const struct addend *q, bool subtract, bool with_t) {
    struct fe plus = fe_mul(fe_add(p->y, p->x), q->y_plus_minus_x[subtract]);
    struct fe minus = fe_mul(fe_sub(p->y, p->x), q->y_plus_minus_x[!subtract]);
    struct fe zz = fe_mul(p->z, q->two_z), tt = fe_mul(p->t, q->two_d_t);
    struct fe sides[2] = {fe_sub(zz, tt), fe_add(zz, tt)};
    finish_step(p, fe_sub(plus, minus), sides[subtract], sides[!subtract], fe_add(plus, minus), with_t);
}

/* Sums of products, by signed windows of w bits over one shared run of doublings. */

enum { WINDOW = 5, BASE_WINDOW = 6, MAX_DIGITS = 256 + BASE_WINDOW, TERMS = 4 };

#define TABLE_LEN(window) (1 << ((window)-2))

/* P, 3 P, 5 P... */
static void odd_multiples(struct edwards_point p, int window, struct addend *table) {
    table[0] = addend_of(&p);
    struct edwards_point twice = p;
    point_double(&twice, true);
    struct addend step = addend_of(&twice);
    for (int i = 1; i < TABLE_LEN(window); i++) {
        point_add(&p, &step, false, true);
        table[i] = addend_of(&p);
    }
}

static const struct addend *base_table(int half) {
    static struct addend tables[2][TABLE_LEN(BASE_WINDOW)];
    static bool ready[2];
    if (!ready[half])
        odd_multiples(from_affine(bases[half][0], bases[half][1]), BASE_WINDOW, tables[half]);
    ready[half] = true;
    return tables[half];
}

/* Writes k as odd digits between -2^(w-1) and 2^(w-1), at least w places apart. Returns the top digit's place. */
static int recode(const mp_limb_t *k, int words, int window, int digits[MAX_DIGITS][TERMS], int term) {
    mp_limb_t padded[6] = {0};
    memcpy(padded, k, words * sizeof *k);
    int top = 0;
    for (int place = 0, carry = 0; place < words * 64 || carry;) {
        unsigned __int128 pair = (unsigned __int128)padded[place / 64 + 1] << 64 | padded[place / 64];
        uint64_t bits = (uint64_t)(pair >> place % 64), differing = carry ? ~bits : bits;
        if (!(differing & 1)) {
            place += differing ? __builtin_ctzll(differing) : 64;
            continue;
        }
        int digit = (int)(bits & ((1U << window) - 1)) + carry;
        carry = digit >> (window - 1);
        digits[place][term] = digit - (carry << window);
        top = place;
        place += window;
    }
    return top;
}

bool edwards_equation_holds(const mp_limb_t s[4], const mp_limb_t *const k[2], const struct edwards_point p[2]) {
    struct addend multiples[2][TABLE_LEN(WINDOW)];
    const struct addend *tables[TERMS] = {multiples[0], multiples[1], base_table(0), base_table(1)};
    int digits[MAX_DIGITS][TERMS] = {0}, top = 0;
    for (int i = 0; i < 2; i++) {
        struct edwards_point opposite = p[i];
        edwards_negate(&opposite);
        odd_multiples(opposite, WINDOW, multiples[i]);
        int k_top = recode(k[i], 4, WINDOW, digits, i), s_top = recode(s + 2 * i, 2, BASE_WINDOW, digits, 2 + i);
        top = MAX(top, MAX(k_top, s_top));
    }
    struct edwards_point sum = {.y = one, .z = one};
    for (int place = top; place >= 0; place--) {
        const int *digit = digits[place];
        int additions = !!digit[0] + !!digit[1] + !!digit[2] + !!digit[3];
        point_double(&sum, additions > 0);
        for (int term = 0; additions > 0; term++)
            if (digit[term])
                point_add(&sum, &tables[term][abs(digit[term]) / 2], digit[term]<0, --additions> 0);
    }
    return fe_is_zero(fe_sub(sum.y, sum.z));
}
