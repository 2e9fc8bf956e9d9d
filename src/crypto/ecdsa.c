/* ecdsa.c: secp256k1 comes from libsecp256k1. secp256r1 uses curve.h, because before version 3.9 nettle refuses a valid
 * signature whose last addition is a doubling. */
#include "crypto/ecdsa.h"

#include "crypto/curve.h"

#include <secp256k1_recovery.h>

static const char *const orders[] = {
    [ECDSA_SECP256K1] = "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141",
    [ECDSA_SECP256R1] = "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",
};

bool ecdsa_signature_is_normal(enum ecdsa_curve curve, const uint8_t signature[ECDSA_SIG_SIZE]) {
    struct field n = field_make(orders[curve], 1);
    struct element r, s;
    /* As n is odd, so is 2 s modulo n just when s is high. */
    return field_decode(&n, signature, &r) && field_decode(&n, signature + SCALAR_SIZE, &s) && !field_is_zero(r) &&
           !field_is_zero(s) && !field_sign(&n, field_double(&n, s));
}

bool ecdsa_secp256k1_recover(const uint8_t digest[HASH_SIZE], const uint8_t signature[ECDSA_SIG_SIZE],
                             unsigned recovery_id, uint8_t key[ECDSA_KEY_SIZE]) {
    const secp256k1_context *context = secp256k1_context_static;
    secp256k1_ecdsa_recoverable_signature parsed;
    secp256k1_pubkey recovered;
    size_t len = ECDSA_KEY_SIZE;
    return secp256k1_ecdsa_recoverable_signature_parse_compact(context, &parsed, signature, (int)recovery_id) &&
           secp256k1_ecdsa_recover(context, &recovered, &parsed, digest) &&
           secp256k1_ec_pubkey_serialize(context, key, &len, &recovered, SECP256K1_EC_UNCOMPRESSED);
}

static struct curve secp256r1(void) {
    struct field f = field_make("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff", 1);
    return (struct curve){f, field_integer(&f, -3, 0),
                          field_hex(&f, "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b")};
}

static bool decode_key(const struct curve *curve, const uint8_t key[ECDSA_KEY_SIZE], struct point *point) {
    point->infinite = false;
    return key[0] == 0x04 && field_decode(&curve->field, key + 1, &point->x) &&
           field_decode(&curve->field, key + 1 + SCALAR_SIZE, &point->y) && curve_contains(curve, *point);
}

bool ecdsa_secp256r1_key_is_valid(const uint8_t key[ECDSA_KEY_SIZE]) {
    struct curve curve = secp256r1();
    struct point point;
    return decode_key(&curve, key, &point);
}

bool ecdsa_secp256r1_verify(const uint8_t key[ECDSA_KEY_SIZE], const uint8_t digest[HASH_SIZE],
                            const uint8_t signature[ECDSA_SIG_SIZE]) {
    struct curve curve = secp256r1();
    struct point generator_and_key[2] = {{
        .x = field_hex(&curve.field, "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"),
        .y = field_hex(&curve.field, "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"),
    }};
    if (!decode_key(&curve, key, &generator_and_key[1]))
        return false;
    struct field n = field_make(orders[ECDSA_SECP256R1], 1);
    struct element r = field_reduce(&n, span_make(signature, SCALAR_SIZE));
    struct element s_inverse = field_invert(&n, field_reduce(&n, span_make(signature + SCALAR_SIZE, SCALAR_SIZE)));
    struct scalar scalars[2] = {
        scalar_of_element(&n, field_mul(&n, field_reduce(&n, span_make(digest, HASH_SIZE)), s_inverse)),
        scalar_of_element(&n, field_mul(&n, r, s_inverse)),
    };
    uint8_t x[SCALAR_SIZE]; /* 0 at infinity, which r is not */
    field_encode(&curve.field, curve_sum_of_products(&curve, generator_and_key, scalars, 2).x, x);
    return field_equal(field_reduce(&n, SPAN_OF(x)), r);
}
