/* hash_to_curve.c: a message becomes two field elements, each of those a point on a helper curve, and an isogeny
 * carries the points to BLS12-381. */
#include "crypto/hash_to_curve.h"

#include "crypto/hash.h"

enum { MAX_KERNEL = 5 };

/* The RFC writes each isogeny out as four polynomials. The same map follows from its kernel by Vélu's formulas. */
struct suite {
    struct curve helper;
    struct element z;
    struct element kernel[MAX_KERNEL]; /* the x of each pair of opposite points */
    size_t kernel_len;
    int scale; /* Vélu's image (x, y) is the point (x / scale^2, y / scale^3) of BLS12-381 */
};

static struct suite suite_of(const struct curve *curve) {
    static const char *const g1_a =
        "00144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d";
    static const char *const g1_b =
        "12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0";
    static const char *const g1_kernel[MAX_KERNEL] = {
        "010ef325dd1e98bdf0d97a4c6b7f968ed7f31f2fbff088acb39d5319cfc261ea18773405f325612742f0c5d90634bcf4",
        "0d7f2d0d03ae035321eed4c1479d13251abf0e9a96479623eb5380b575e319851fb5e5a8b43b9c1a46880f54bf2b2f7c",
        "105249b4cac630ce5aa18e6c1189a18c82019b4e12e491fbac012c259ca3a67f638560b8bb416af02a4724385ed0fc8e",
        "140d41735b10ce710727cd9356905701a2b866b803baa468948b7f423ddcc560c9a8f1cd5f8ed4297c37464fb8bfe4a7",
        "1665a9c648e78314490a94f654d9b1039ab85847223bfaed9aa54f0f07736d122d1ceca1ac0e9123e753fde16e97c3d7",
    };
    const struct field *f = &curve->field;
    if (f->degree == 2)
        return (struct suite){
            .helper = {*f, field_integer(f, 0, 240), field_integer(f, 1012, 1012)},
            .z = field_integer(f, -2, -1),
            .kernel = {field_integer(f, -6, 6)},
            .kernel_len = 1,
            .scale = -3,
        };
    struct suite suite = {
        .helper = {*f, field_hex(f, g1_a), field_hex(f, g1_b)},
        .z = field_integer(f, 11, 0),
        .kernel_len = MAX_KERNEL,
        .scale = 11,
    };
    for (size_t i = 0; i < MAX_KERNEL; i++)
        suite.kernel[i] = field_hex(f, g1_kernel[i]);
    return suite;
}

/* Section 6.6.2. */
static struct point simplified_swu(const struct suite *suite, struct element u) {
    const struct curve *helper = &suite->helper;
    const struct field *f = &helper->field;
    struct element zuu = field_mul(f, suite->z, field_square(f, u)), sum = field_add(f, field_square(f, zuu), zuu);
    struct element denominator = field_mul(f, helper->a, field_is_zero(sum) ? suite->z : field_negate(f, sum));
    struct point p = {.x = field_divide(f, field_mul(f, helper->b, field_add(f, sum, f->one)), denominator)};
    if (!field_sqrt(f, curve_y_squared(helper, p.x), &p.y)) {
        p.x = field_mul(f, zuu, p.x);
        field_sqrt(f, curve_y_squared(helper, p.x), &p.y);
    }
    return field_sign(f, p.y) == field_sign(f, u) ? p : curve_negate(helper, p);
}

/* Each x = k of the kernel adds v / (x - k) + u / (x - k)^2 to x. The new y is the old, times that sum's derivative. */
static struct point isogeny(const struct suite *suite, struct point p) {
    const struct field *f = &suite->helper.field;
    struct element x = p.x, derivative = f->one;
    for (size_t i = 0; i < suite->kernel_len; i++) {
        struct element k = suite->kernel[i], pole = field_invert(f, field_sub(f, p.x, k));
        if (field_is_zero(pole))
            return (struct point){0};
        struct element u = field_mul(f, field_integer(f, 4, 0), curve_y_squared(&suite->helper, k));
        struct element v =
            field_add(f, field_mul(f, field_integer(f, 6, 0), field_square(f, k)), field_double(f, suite->helper.a));
        struct element u_term = field_mul(f, u, field_square(f, pole));
        struct element terms = field_add(f, field_mul(f, v, pole), u_term);
        x = field_add(f, x, terms);
        derivative = field_sub(f, derivative, field_mul(f, field_add(f, terms, u_term), pole));
    }
    int scale = suite->scale;
    return (struct point){
        .x = field_divide(f, x, field_integer(f, scale * scale, 0)),
        .y = field_divide(f, field_mul(f, p.y, derivative), field_integer(f, scale * scale * scale, 0)),
    };
}

struct point map_to_curve(const struct curve *curve, struct element u) {
    struct suite suite = suite_of(curve);
    return isogeny(&suite, simplified_swu(&suite, u));
}

/* expand_message_xmd, of section 5.3.1. `len` is a multiple of HASH_SIZE. */
static void expand_message(struct span message, struct span tag, uint8_t *out, size_t len) {
    static const uint8_t zero_block[64];
    uint8_t tag_len = (uint8_t)tag.len, lengths[] = {(uint8_t)(len >> 8), (uint8_t)len, 0}, first[HASH_SIZE];
    struct span parts[] = {SPAN_OF(zero_block), message, SPAN_OF(lengths), tag, SPAN_OF(tag_len)};
    hash_sha256_parts(parts, COUNT_OF(parts), first);
    for (size_t done = 0; done < len; done += HASH_SIZE) {
        uint8_t mixed[HASH_SIZE], number = (uint8_t)(done / HASH_SIZE + 1);
        for (size_t i = 0; i < HASH_SIZE; i++)
            mixed[i] = first[i] ^ (done ? out[done - HASH_SIZE + i] : 0);
        struct span block[] = {SPAN_OF(mixed), SPAN_OF(number), tag, SPAN_OF(tag_len)};
        hash_sha256_parts(block, COUNT_OF(block), out + done);
    }
}

struct point hash_to_curve(const struct curve *curve, struct span message, struct span tag) {
    enum { PART_SIZE = 64 };
    const struct field *f = &curve->field;
    uint8_t uniform[2 * 2 * PART_SIZE];
    expand_message(message, tag, uniform, 2 * f->degree * PART_SIZE);
    struct point sum = {.infinite = true};
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *bytes = uniform + i * f->degree * PART_SIZE;
        struct element u = field_reduce(f, span_make(bytes, PART_SIZE));
        if (f->degree == 2)
            memcpy(u.im, field_reduce(f, span_make(bytes + PART_SIZE, PART_SIZE)).re, sizeof u.im);
        sum = curve_add(curve, sum, map_to_curve(curve, u));
    }
    return pairing_clear_cofactor(pairing_get(PAIRING_BLS12_381), curve, sum);
}
