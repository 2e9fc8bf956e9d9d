/* hash.h: the hash functions. Like everything in this folder, they know nothing of costs. */
#pragma once

#include "base/span.h"

#include <nettle/sha3.h>

enum { HASH_SIZE = 32, HASH_SHA512_SIZE = 64 };

void hash_sha256(struct span message, uint8_t digest[HASH_SIZE]);
void hash_hmac_sha256(struct span key, struct span message, uint8_t digest[HASH_SIZE]);
void hash_hmac_sha512(struct span key, struct span message, uint8_t digest[HASH_SHA512_SIZE]);
void hash_pbkdf2_sha512(struct span password, struct span salt, unsigned rounds, uint8_t key[HASH_SHA512_SIZE]);
void hash_keccak256(struct span message, uint8_t digest[HASH_SIZE]);

/* Hashes `count` parts as one message. */
void hash_sha256_parts(const struct span *parts, size_t count, uint8_t digest[HASH_SIZE]);

/* A Keccak sponge (FIPS 202). Absorb the whole message, then squeeze as much as is wanted. */
struct sponge {
    struct sha3_state state;
    unsigned rate, position; /* in bytes */
    uint8_t padding;         /* its first byte; 0 once it has been added */
};

struct sponge sponge_shake128(void);
struct sponge sponge_shake256(void);
void sponge_absorb(struct sponge *sponge, struct span bytes);
void sponge_squeeze(struct sponge *sponge, uint8_t *out, size_t len);
