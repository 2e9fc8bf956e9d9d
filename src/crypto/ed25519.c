/* ed25519.c: all from libsodium, whose verification is as strict as the network's. nettle's and OpenSSL's accept keys
 * and signatures of small order, which the network refuses. */
#include "crypto/ed25519.h"

#include <sodium.h>
#include <stdlib.h>

/* A memo holds about 3,000 signatures of a hash. One of a longer message is checked each time. */
enum { MEMO_LIMIT = 768 << 10, MEMO_MESSAGE_LIMIT = 256 };

struct signed_message {
    uint8_t key[ED25519_PUBLIC_SIZE], signature[ED25519_SIG_SIZE], message[MEMO_MESSAGE_LIMIT];
};

/* The three as one key of a memo, or nothing if the message is too long. */
static struct span join(struct signed_message *room, const uint8_t *key, const uint8_t *signature,
                        struct span message) {
    if (message.len > sizeof room->message)
        return (struct span){0};
    memcpy(room->key, key, sizeof room->key);
    memcpy(room->signature, signature, sizeof room->signature);
    span_copy_to(message, room->message);
    return span_make(room, offsetof(struct signed_message, message) + message.len);
}

void ed25519_forget(struct ed25519_memo *memo) {
    arena_free(&memo->arena);
    memo->known = (struct intern){0};
}

static void remember(struct ed25519_memo *memo, struct span joined) {
    if (!memo || !joined.len)
        return;
    if (memo->arena.size > MEMO_LIMIT)
        ed25519_forget(memo);
    intern_add(&memo->known, &memo->arena, joined);
}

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

void ed25519_sign(struct ed25519_memo *memo, const uint8_t seed[ED25519_SEED_SIZE], struct span message,
                  uint8_t signature[ED25519_SIG_SIZE]) {
    uint8_t key[ED25519_PUBLIC_SIZE], secret[crypto_sign_SECRETKEYBYTES];
    start_sodium();
    crypto_sign_seed_keypair(key, secret, seed);
    crypto_sign_detached(signature, NULL, message.data, message.len, secret);
    struct signed_message room;
    remember(memo, join(&room, key, signature, message));
}

/* libsodium's own test of a point also demands the prime-order subgroup. Its addition demands only the curve. */
bool ed25519_key_is_valid(const uint8_t key[ED25519_PUBLIC_SIZE]) {
    uint8_t sum[crypto_core_ed25519_BYTES];
    start_sodium();
    return crypto_core_ed25519_add(sum, key, key) == 0;
}

/* Unlike the network, libsodium refuses a key whose encoding is not canonical. There are only 19 such values of y, and
 * to sign for one that has no small order would take its discrete logarithm. */
bool ed25519_verify(struct ed25519_memo *memo, const uint8_t key[ED25519_PUBLIC_SIZE], struct span message,
                    const uint8_t signature[ED25519_SIG_SIZE]) {
    struct signed_message room;
    struct span joined = join(&room, key, signature, message);
    if (memo && intern_find(&memo->known, joined) != INTERN_ABSENT)
        return true;
    start_sodium();
    if (crypto_sign_verify_detached(signature, message.data, message.len, key) != 0)
        return false;
    remember(memo, joined);
    return true;
}
