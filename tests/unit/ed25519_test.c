/* ed25519_test.c: a memo of signatures changes no verdict. */
#include "crypto/ed25519.h"
#include "suite.h"

struct sample {
    uint8_t key[ED25519_PUBLIC_SIZE], signature[ED25519_SIG_SIZE], message[300];
};

static const uint8_t seed[ED25519_SEED_SIZE] = {7};

static bool verify(struct ed25519_memo *memo, const struct sample *sample, size_t len) {
    return ed25519_verify(memo, sample->key, span_make(sample->message, len), sample->signature);
}

/* Odd turns remember the signature when it is made, and even ones when it is checked. */
START_TEST(a_known_signature_vouches_for_no_other) {
    static const size_t lengths[] = {0, 32, 256, 257};
    size_t len = lengths[_i / 2];
    struct ed25519_memo memo = {0};
    struct sample sample = {0};
    ed25519_public_key(seed, sample.key);
    ed25519_sign(_i % 2 ? &memo : NULL, seed, span_make(sample.message, len), sample.signature);
    ck_assert_uint_eq(memo.known.keys.len, _i % 2 && len <= 256);
    ck_assert(verify(&memo, &sample, len) && verify(&memo, &sample, len) && verify(NULL, &sample, len));
    ck_assert(!verify(&memo, &sample, len + 1) && (!len || !verify(&memo, &sample, len - 1)));
    for (size_t i = 0; i < offsetof(struct sample, message) + len; i++) {
        struct sample damaged = sample;
        ((uint8_t *)&damaged)[i] ^= 1;
        ck_assert(!verify(&memo, &damaged, len) && !verify(&memo, &damaged, len));
    }
    ck_assert_uint_eq(memo.known.keys.len, len <= 256);
    ed25519_forget(&memo);
}
END_TEST

START_TEST(a_full_memo_starts_again) {
    struct ed25519_memo memo = {0};
    struct sample sample = {0};
    ed25519_public_key(seed, sample.key);
    for (uint32_t i = 0; i < 3000; i++) {
        memcpy(sample.message, &i, sizeof i);
        ed25519_sign(&memo, seed, span_make(sample.message, 256), sample.signature);
        ck_assert(memo.arena.size < 1 << 20 && verify(&memo, &sample, 256));
    }
    ck_assert_uint_lt(memo.known.keys.len, 3000);
    ed25519_forget(&memo);
}
END_TEST

SUITE(ed25519) {
    tcase_add_loop_test(tests, a_known_signature_vouches_for_no_other, 0, 8);
    tcase_add_test(tests, a_full_memo_starts_again);
}
