/* hash.c: SHA-2 from nettle, and a sponge over its Keccak permutation. */
#include "crypto/hash.h"

#include <nettle/hmac.h>
#include <nettle/pbkdf2.h>
#include <nettle/sha2.h>
#include <nettle/version.h>

/* From version 4, nettle's digests take no size. */
#if NETTLE_VERSION_MAJOR >= 4
#define DIGEST(function, context, size, digest) function(context, digest)
#else
#define DIGEST(function, context, size, digest) function(context, size, digest)
#endif

void hash_sha256(struct span message, uint8_t digest[HASH_SIZE]) {
    hash_sha256_parts(&message, 1, digest);
}

void hash_sha256_parts(const struct span *parts, size_t count, uint8_t digest[HASH_SIZE]) {
    struct sha256_ctx context;
    sha256_init(&context);
    for (size_t i = 0; i < count; i++)
        if (parts[i].len)
            sha256_update(&context, parts[i].len, parts[i].data);
    DIGEST(sha256_digest, &context, HASH_SIZE, digest);
}

void hash_hmac_sha256(struct span key, struct span message, uint8_t digest[HASH_SIZE]) {
    struct hmac_sha256_ctx context;
    hmac_sha256_set_key(&context, key.len, key.data);
    if (message.len)
        hmac_sha256_update(&context, message.len, message.data);
    DIGEST(hmac_sha256_digest, &context, HASH_SIZE, digest);
}

void hash_hmac_sha512(struct span key, struct span message, uint8_t digest[HASH_SHA512_SIZE]) {
    struct hmac_sha512_ctx context;
    hmac_sha512_set_key(&context, key.len, key.data);
    if (message.len)
        hmac_sha512_update(&context, message.len, message.data);
    DIGEST(hmac_sha512_digest, &context, HASH_SHA512_SIZE, digest);
}

void hash_pbkdf2_sha512(struct span password, struct span salt, unsigned rounds, uint8_t key[HASH_SHA512_SIZE]) {
    pbkdf2_hmac_sha512(password.len, password.data, rounds, salt.len, salt.data, HASH_SHA512_SIZE, key);
}

enum { RATE_128 = 168, RATE_256 = 136, PADDING_KECCAK = 0x01, PADDING_SHAKE = 0x1f };

/* Keccak as it was before SHA-3 changed its padding, which nettle does not offer. */
void hash_keccak256(struct span message, uint8_t digest[HASH_SIZE]) {
    struct sponge sponge = {.rate = RATE_256, .padding = PADDING_KECCAK};
    sponge_absorb(&sponge, message);
    sponge_squeeze(&sponge, digest, HASH_SIZE);
}

struct sponge sponge_shake128(void) {
    return (struct sponge){.rate = RATE_128, .padding = PADDING_SHAKE};
}

struct sponge sponge_shake256(void) {
    return (struct sponge){.rate = RATE_256, .padding = PADDING_SHAKE};
}

static void xor_byte(struct sponge *sponge, unsigned position, uint8_t byte) {
    sponge->state.a[position / 8] ^= (uint64_t)byte << position % 8 * 8;
}

static void next_block(struct sponge *sponge) {
    sha3_permute(&sponge->state);
    sponge->position = 0;
}

void sponge_absorb(struct sponge *sponge, struct span bytes) {
    for (size_t i = 0; i < bytes.len; i++) {
        xor_byte(sponge, sponge->position++, bytes.data[i]);
        if (sponge->position == sponge->rate)
            next_block(sponge);
    }
}

void sponge_squeeze(struct sponge *sponge, uint8_t *out, size_t len) {
    if (sponge->padding) {
        xor_byte(sponge, sponge->position, sponge->padding);
        xor_byte(sponge, sponge->rate - 1, 0x80);
        sponge->padding = 0;
        next_block(sponge);
    }
    for (size_t i = 0; i < len; i++, sponge->position++) {
        if (sponge->position == sponge->rate)
            next_block(sponge);
        out[i] = (uint8_t)(sponge->state.a[sponge->position / 8] >> sponge->position % 8 * 8);
    }
}
