/* chacha.c: buffers nettle's ChaCha20, which works in whole blocks. */
#include "crypto/chacha.h"

static const uint8_t zeros[CHACHA_BLOCK_SIZE];

void chacha_seed(struct chacha *stream, const uint8_t key[CHACHA_KEY_SIZE]) {
    chacha_set_key(&stream->cipher, key);
    chacha_set_nonce(&stream->cipher, zeros);
    stream->used = CHACHA_BLOCK_SIZE;
}

/* Rust's rand_chacha hands out whole 32-bit words, and drops what a draw leaves of its last one. */
void chacha_draw(struct chacha *stream, uint8_t *out, size_t len) {
    for (size_t done = 0; done < len;) {
        if (stream->used == CHACHA_BLOCK_SIZE) {
            chacha_crypt(&stream->cipher, CHACHA_BLOCK_SIZE, stream->block, zeros);
            stream->used = 0;
        }
        size_t part = MIN(len - done, CHACHA_BLOCK_SIZE - stream->used);
        memcpy(out + done, stream->block + stream->used, part);
        done += part;
        stream->used += (part + 3) / 4 * 4;
    }
}

uint64_t chacha_draw_number(struct chacha *stream, size_t size) {
    uint8_t bytes[8];
    uint64_t number = 0;
    chacha_draw(stream, bytes, size);
    while (size-- > 0)
        number = number << 8 | bytes[size];
    return number;
}
