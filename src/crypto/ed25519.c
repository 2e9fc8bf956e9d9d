/* ed25519.c: signing comes from nettle. Verification is our own, as it takes most of the time of a call that needs
 * signatures. It halves the number of doublings as in Pornin, "Optimized lattice basis reduction in dimension 2, and
 * fast Schnorr and EdDSA signature verification". */
#include "crypto/ed25519.h"

#include "crypto/edwards.h"
#include "crypto/hash.h"

#include <gmp.h>
#include <nettle/eddsa.h>

void ed25519_public_key(const uint8_t seed[ED25519_SEED_SIZE], uint8_t key[ED25519_PUBLIC_SIZE]) {
    ed25519_sha512_public_key(key, seed);
}

void ed25519_sign(const uint8_t seed[ED25519_SEED_SIZE], struct span message, uint8_t signature[ED25519_SIG_SIZE]) {
    uint8_t key[ED25519_PUBLIC_SIZE];
    ed25519_public_key(seed, key);
    ed25519_sha512_sign(key, seed, message.len, message.len ? message.data : key, signature);
}

static void read_words(const uint8_t *bytes, size_t count, mp_limb_t *words) {
    for (size_t i = 0; i < count; i++) {
        words[i] = 0;
        for (size_t j = 8; j-- > 0;)
            words[i] = words[i] << 8 | bytes[8 * i + j];
    }
}

bool ed25519_key_is_valid(const uint8_t key[ED25519_PUBLIC_SIZE]) {
    mp_limb_t words[4];
    read_words(key, 4, words);
    return edwards_is_on_curve(words);
}

/* L, the order of the base point. The whole curve has 8 L points. */
static const mp_limb_t order[4] = {0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, 0x1000000000000000};

/* Reduces up to eight limbs in place. */
static void reduce(mp_limb_t *number, mp_size_t limbs) {
    mp_limb_t quotient[5];
    mpn_tdiv_qr(quotient, number, 0, number, limbs, order, 4);
}

/* A row of the extended Euclidean algorithm on 8 L and k: modulo 8 L, the remainder is the factor times k or -k. */
struct row {
    mp_limb_t remainder[4];
    unsigned __int128 factor;
};

/* Subtracts as many times `by` as fit in `row`. The divisor is at least 2^128. */
static void divide_row(struct row *row, const struct row *by) {
    while (mpn_cmp(row->remainder, by->remainder, 4) >= 0) {
        /* Leading bits give a quotient that is never too large, and nearly always right. A quotient far beyond
         * 2^64 would take many turns, but k comes from a hash. */
        int top = row->remainder[3] ? 3 : 2, shift = __builtin_clzll(row->remainder[top]);
        const mp_limb_t *a = row->remainder + top, *b = by->remainder + top;
        mp_limb_t a_lead = a[0] << shift | a[-1] >> 1 >> (63 - shift),
                  b_lead = b[0] << shift | b[-1] >> 1 >> (63 - shift);
        mp_limb_t quotient = a_lead == b_lead ? 1 : a_lead / (b_lead + 1);
        mpn_submul_1(row->remainder, by->remainder, 4, quotient);
        row->factor += quotient * by->factor;
    }
}

/* Finds an odd factor below 2^128, whose remainder is seldom much longer. Of two rows in turn, one has an odd factor.
 */
static struct row shorten(const mp_limb_t k[4], bool *negative) {
    struct row rows[2] = {{{k[0], k[1], k[2], k[3]}, 1}};
    mpn_lshift(rows[1].remainder, order, 4, 3);
    bool last = 0; /* the signs alternate, so rows[1] is always the one with -k */
    for (; rows[last].remainder[2] || rows[last].remainder[3]; last = !last)
        divide_row(&rows[!last], &rows[last]);
    *negative = rows[last].factor & 1 ? last : !last;
    return rows[*negative];
}

/* The equation is [S] B = R + [k] A. A factor that is prime to 8 L does not change whether it holds, even for points of
 * mixed order. */
bool ed25519_verify(const uint8_t key[ED25519_PUBLIC_SIZE], struct span message,
                    const uint8_t signature[ED25519_SIG_SIZE]) {
    mp_limb_t a[4], r[4], s[4], k[8];
    read_words(key, 4, a);
    read_words(signature, 4, r);
    read_words(signature + 32, 4, s);
    struct edwards_point r_and_a[2];
    if (mpn_cmp(s, order, 4) >= 0 || !edwards_is_canonical(r) ||
        !edwards_decode_pair((const mp_limb_t *[]){r, a}, r_and_a))
        return false;

    uint8_t digest[HASH_SHA512_SIZE];
    hash_sha512_parts((struct span[]){{signature, 32}, {key, ED25519_PUBLIC_SIZE}, message}, 3, digest);
    read_words(digest, 8, k);
    reduce(k, 8);

    bool negative;
    struct row row = shorten(k, &negative);
    if (negative)
        edwards_negate(&r_and_a[1]);
    mp_limb_t factor[4] = {(mp_limb_t)row.factor, (mp_limb_t)(row.factor >> 64)}, scaled_s[6];
    mpn_mul(scaled_s, s, 4, factor, 2);
    reduce(scaled_s, 6);
    return edwards_equation_holds(scaled_s, (const mp_limb_t *[]){factor, row.remainder}, r_and_a);
}
