/* prng.h: random numbers. The transaction's generator seeds one for each frame, on the frame's first use. */
#pragma once

#include "crypto/chacha.h"
#include "host/budget.h"

enum { PRNG_SEED_SIZE = CHACHA_KEY_SIZE };

struct prng {
    struct chacha stream;
};

/* Sets h->prng from the transaction's seed, with its charge. */
void prng_start(struct host *h);

/* The running frame's generator. Making it is charged. */
struct prng *prng_of_frame(struct host *h);

/* Starts afresh from a seed that may be biased, and charges for hashing it. */
void prng_reseed(struct host *h, struct prng *prng, const uint8_t seed[PRNG_SEED_SIZE]);
