/* ml_dsa.h: verification of ML-DSA signatures (FIPS 204), in the pure form with a context. */
#pragma once

#include "base/span.h"

enum { ML_DSA_MAX_CONTEXT = 255 };

/* A parameter set, by the standard's names. */
struct ml_dsa {
    size_t key_size, signature_size;
    unsigned k, l, tau, lambda, omega, gamma1_bits;
    int32_t beta, gamma2;
};

extern const struct ml_dsa ml_dsa_44, ml_dsa_65, ml_dsa_87;

/* Whether the signature's hint is well formed, and its response short enough. Every key of the right size is valid. */
bool ml_dsa_signature_is_valid(const struct ml_dsa *set, const uint8_t *signature);

/* Needs a signature that passes the check above, and a context of at most ML_DSA_MAX_CONTEXT bytes. */
bool ml_dsa_verify(const struct ml_dsa *set, const uint8_t *key, struct span message, struct span context,
                   const uint8_t *signature);
