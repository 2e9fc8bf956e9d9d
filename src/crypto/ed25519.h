/* ed25519.h: Ed25519 signatures (RFC 8032), accepting exactly those that the network accepts. */
#pragma once

#include "base/intern.h"

enum { ED25519_SEED_SIZE = 32, ED25519_PUBLIC_SIZE = 32, ED25519_SIG_SIZE = 64 };

/* Signatures that are known to be right, each with its whole key and message, so that they need no second check. It
 * forgets them all when it is full. A zeroed one is empty and ready. Where one is taken, null will do. */
struct ed25519_memo {
    struct arena arena;
    struct intern known;
};

void ed25519_forget(struct ed25519_memo *memo);

void ed25519_public_key(const uint8_t seed[ED25519_SEED_SIZE], uint8_t key[ED25519_PUBLIC_SIZE]);
void ed25519_sign(struct ed25519_memo *memo, const uint8_t seed[ED25519_SEED_SIZE], struct span message,
                  uint8_t signature[ED25519_SIG_SIZE]);

/* Whether the key names a point of the curve. Any order will do, and so will an encoding that is not canonical. */
bool ed25519_key_is_valid(const uint8_t key[ED25519_PUBLIC_SIZE]);

/* Strict verification: R and S are canonical, neither R nor the key has a small order, and the equation holds without
 * the cofactor. */
bool ed25519_verify(struct ed25519_memo *memo, const uint8_t key[ED25519_PUBLIC_SIZE], struct span message,
                    const uint8_t signature[ED25519_SIG_SIZE]);
