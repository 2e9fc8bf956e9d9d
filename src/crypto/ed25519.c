/* ed25519.c: Ed25519 over nettle, with the checks that make its verification strict. */
#include "crypto/ed25519.h"

#include <gmp.h>
#include <nettle/eddsa.h>

void ed25519_public_key(const uint8_t seed[ED25519_SEED_SIZE], uint8_t key[ED25519_PUBLIC_SIZE]) {
    ed25519_sha512_public_key(key, seed);
}

void ed25519_sign(const uint8_t seed[ED25519_SEED_SIZE], struct span message, uint8_t signature[ED25519_SIG_SIZE]) {
    uint8_t key[ED25519_PUBLIC_SIZE];
    ed25519_public_key(seed, key);
    ed25519_sha512_sign(key, seed, message.len, message.len ? message.data : key, signature);
}

enum point_kind { OFF_CURVE, SMALL_ORDER, LARGE_ORDER };

static enum point_kind classify(const uint8_t encoded[32]) {
    mpz_t p, y, u, v;
    mpz_inits(p, y, u, v, NULL);
    mpz_setbit(p, 255);
    mpz_sub_ui(p, p, 19);
    mpz_import(y, 32, -1, 1, 0, 0, encoded);
    mpz_clrbit(y, 255);
    /* x^2 = u / v, where u = 121666 (y^2 - 1) and v = 121666 - 121665 y^2. */
    mpz_mul(y, y, y);
    mpz_sub_ui(u, y, 1);
    mpz_mul_ui(u, u, 121666);
    mpz_set_ui(v, 121666);
    mpz_submul_ui(v, y, 121665);
    mpz_mul(u, u, v);
    enum point_kind kind = OFF_CURVE;
    if (mpz_jacobi(u, p) >= 0) {
        /* The order divides 8 just when x y (x^2 + y^2) is zero. */
        mpz_mul(v, v, v);
        mpz_mul(v, v, y);
        mpz_add(v, v, u);
        mpz_mul(v, v, u);
        mpz_mul(v, v, y);
        kind = mpz_divisible_p(v, p) ? SMALL_ORDER : LARGE_ORDER;
    }
    mpz_clears(p, y, u, v, NULL);
    return kind;
}

bool ed25519_key_is_valid(const uint8_t key[ED25519_PUBLIC_SIZE]) {
    return classify(key) != OFF_CURVE;
}

bool ed25519_verify(const uint8_t key[ED25519_PUBLIC_SIZE], struct span message,
                    const uint8_t signature[ED25519_SIG_SIZE]) {
    return classify(key) == LARGE_ORDER && classify(signature) == LARGE_ORDER &&
           ed25519_sha512_verify(key, message.len, message.len ? message.data : key, signature);
}
