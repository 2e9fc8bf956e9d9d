/* chacha.h: the ChaCha20 key stream, with a zero nonce, as a source of random numbers. */
#pragma once

#include "base/span.h"

#include <nettle/chacha.h>

struct chacha {
    struct chacha_ctx cipher;
    uint8_t block[CHACHA_BLOCK_SIZE];
    size_t used; /* of the block */
};

void chacha_seed(struct chacha *stream, const uint8_t key[CHACHA_KEY_SIZE]);

/* The stream is spent in whole words of four bytes: what a draw leaves of its last word is dropped. */
void chacha_draw(struct chacha *stream, uint8_t *out, size_t len);

/* A little-endian number of `size` bytes, which is 4 or 8. */
uint64_t chacha_draw_number(struct chacha *stream, size_t size);
