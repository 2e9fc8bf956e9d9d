/* ecdsa.h: ECDSA on secp256k1 and secp256r1. A signature is r and then s, and a key is 0x04, x and y (SEC 1). */
#pragma once

#include "crypto/hash.h"

enum ecdsa_curve { ECDSA_SECP256K1, ECDSA_SECP256R1 };

enum { ECDSA_KEY_SIZE = 65, ECDSA_SIG_SIZE = 64, ECDSA_MAX_RECOVERY_ID = 3 };

/* Whether 0 < r < n and 0 < s <= n / 2. The functions below need a signature that passes. */
bool ecdsa_signature_is_normal(enum ecdsa_curve curve, const uint8_t signature[ECDSA_SIG_SIZE]);

bool ecdsa_secp256k1_recover(const uint8_t digest[HASH_SIZE], const uint8_t signature[ECDSA_SIG_SIZE],
                             unsigned recovery_id, uint8_t key[ECDSA_KEY_SIZE]);

bool ecdsa_secp256r1_key_is_valid(const uint8_t key[ECDSA_KEY_SIZE]);
bool ecdsa_secp256r1_verify(const uint8_t key[ECDSA_KEY_SIZE], const uint8_t digest[HASH_SIZE],
                            const uint8_t signature[ECDSA_SIG_SIZE]);
