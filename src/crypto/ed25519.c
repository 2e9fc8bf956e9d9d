/* ed25519.c: all from libsodium, whose verification is as strict as the network's. nettle's and OpenSSL's accept keys
 * and signatures of small order, which the network refuses. */
#include "crypto/ed25519.h"

#include <sodium.h>
#include <stdlib.h>

/* Only the first call does anything. */
static void start_sodium(void) {
    if (sodium_init() < 0)
        abort();
}

void ed25519_public_key(const uint8_t seed[ED25519_SEED_SIZE], uint8_t key[ED25519_PUBLIC_SIZE]) {
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
    start_sodium();
    crypto_sign_seed_keypair(key, secret, seed);
}

void ed25519_sign(const uint8_t seed[ED25519_SEED_SIZE], struct span message, uint8_t signature[ED25519_SIG_SIZE]) {
    uint8_t key[ED25519_PUBLIC_SIZE], secret[crypto_sign_SECRETKEYBYTES];
    start_sodium();
    crypto_sign_seed_keypair(key, secret, seed);
    crypto_sign_detached(signature, NULL, message.data, message.len, secret);
}

/* libsodium's own test of a point also demands the prime-order subgroup. Its addition demands only the curve. */
bool ed25519_key_is_valid(const uint8_t key[ED25519_PUBLIC_SIZE]) {
    uint8_t sum[crypto_core_ed25519_BYTES];
    start_sodium();
    return crypto_core_ed25519_add(sum, key, key) == 0;
}

/* Unlike the network, libsodium refuses a key whose encoding is not canonical. There are only 19 such values of y, and
 * to sign for one that has no small order would take its discrete logarithm. */
bool ed25519_verify(const uint8_t key[ED25519_PUBLIC_SIZE], struct span message,
                    const uint8_t signature[ED25519_SIG_SIZE]) {
    start_sodium();
    return crypto_sign_verify_detached(signature, message.data, message.len, key) == 0;
}
