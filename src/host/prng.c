/* prng.c: how each generator gets its seed.
 *
 * What each function mirrors in the real host:
 *   prng_reseed = host/prng.rs: new_from_seed; crypto/mod.rs: unbias_prng_seed
 *   prng_start = host.rs: set_base_prng_seed
 *   prng_of_frame = host/frame.rs: with_current_prng; host/prng.rs: sub_prng */
#include "host/prng.h"

#include "crypto/hash.h"
#include "host/frame.h"

void prng_reseed(struct host *h, struct prng *prng, const uint8_t seed[PRNG_SEED_SIZE]) {
    /* The main network's id, whichever network this is. */
    static const uint8_t salt[] = {0x7a, 0xc3, 0x39, 0x97, 0x54, 0x4e, 0x31, 0x75, 0xd2, 0x66, 0xbd,
                                   0x02, 0x24, 0x39, 0xb2, 0x2c, 0xdb, 0x16, 0x50, 0x8c, 0x01, 0x16,
                                   0x3f, 0x26, 0xe5, 0xcb, 0x2a, 0x3e, 0x10, 0x45, 0xa9, 0x79};
    uint8_t key[HASH_SIZE];
    budget_charge_many(h, COST_COMPUTE_SHA256_HASH, 2, 64);
    hash_hmac_sha256(SPAN_OF(salt), span_make(seed, PRNG_SEED_SIZE), key);
    chacha_seed(&prng->stream, key);
}

void prng_start(struct host *h) {
    h->prng = ARENA_NEW(h->arena, struct prng);
    prng_reseed(h, h->prng, h->input->seed.bytes);
    uint8_t unused[2 * PRNG_SEED_SIZE]; /* the real host sets two seeds aside, for simulation and for tests */
    chacha_draw(&h->prng->stream, unused, sizeof unused);
}

struct prng *prng_of_frame(struct host *h) {
    h->result->drew_random = true;
    if (!h->frame->prng) {
        uint8_t key[PRNG_SEED_SIZE];
        budget_charge(h, COST_CHACHA20_DRAW_BYTES, sizeof key);
        chacha_draw(&h->prng->stream, key, sizeof key);
        charge_copy(h, sizeof key);
        h->frame->prng = ARENA_NEW(h->arena, struct prng);
        chacha_seed(&h->frame->prng->stream, key);
    }
    return h->frame->prng;
}
