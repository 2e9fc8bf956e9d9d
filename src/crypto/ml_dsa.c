/* ml_dsa.c: the algorithms of FIPS 204 that verification needs. Their names and numbers are the standard's. */
#include "crypto/ml_dsa.h"

#include "crypto/hash.h"

#include <stdlib.h>

enum { Q = 8380417, N = 256, ZETA = 1753, N_INVERSE = 8347681, DROPPED_BITS = 13, T1_BITS = 10 };
enum { RHO_SIZE = 32, DIGEST_SIZE = 64, MAX_L = 7 };

const struct ml_dsa ml_dsa_44 = {1312, 2420, 4, 4, 39, 128, 80, 17, 78, (Q - 1) / 88};
const struct ml_dsa ml_dsa_65 = {1952, 3309, 6, 5, 49, 192, 55, 19, 196, (Q - 1) / 32};
const struct ml_dsa ml_dsa_87 = {2592, 4627, 8, 7, 60, 256, 75, 19, 120, (Q - 1) / 32};

/* Polynomials. A coefficient is any small member of its class modulo Q: sums are not reduced. */

static int32_t multiply(int32_t a, int32_t b) {
    return (int32_t)((int64_t)a * b % Q);
}

static void make_zetas(int32_t zetas[N]) {
    for (int32_t power = 1, i = 0; i < N; i++, power = multiply(power, ZETA)) {
        unsigned reversed = 0;
        for (unsigned bit = 0; bit < 8; bit++)
            reversed |= (i >> bit & 1) << (7 - bit);
        zetas[reversed] = power;
    }
}

/* Algorithm 41. */
static void ntt(const int32_t zetas[N], int32_t w[N]) {
    for (unsigned m = 1, len = N / 2; len > 0; len /= 2)
        for (unsigned start = 0; start < N; start += 2 * len, m++)
            for (unsigned j = start; j < start + len; j++) {
                int32_t t = multiply(zetas[m], w[j + len]);
                w[j + len] = w[j] - t;
                w[j] += t;
            }
}

/* Algorithm 42. The coefficients come out in [0, Q). */
static void inverse_ntt(const int32_t zetas[N], int32_t w[N]) {
    for (unsigned m = N - 1, len = 1; len < N; len *= 2)
        for (unsigned start = 0; start < N; start += 2 * len, m--)
            for (unsigned j = start; j < start + len; j++) {
                int32_t t = w[j];
                w[j] = (t + w[j + len]) % Q;
                w[j + len] = multiply(zetas[m], w[j + len] - t);
            }
    for (unsigned j = 0; j < N; j++)
        w[j] = (multiply(w[j], N_INVERSE) + Q) % Q;
}

/* Reads polynomial number `index` of a packed list, whose coefficients have `bits` bits each. */
static void unpack(const uint8_t *list, unsigned index, unsigned bits, int32_t w[N]) {
    const uint8_t *next = list + index * bits * N / 8;
    for (uint32_t pending = 0, count = 0, j = 0; j < N; j++, pending >>= bits, count -= bits) {
        for (; count < bits; count += 8)
            pending |= (uint32_t)*next++ << count;
        w[j] = (int32_t)(pending & ((1U << bits) - 1));
    }
}

/* A signature is the commitment's hash, the response z, the positions of the hints, and where each row's hints end. */

static size_t commitment_size(const struct ml_dsa *set) {
    return set->lambda / 4;
}

static void read_response(const struct ml_dsa *set, const uint8_t *signature, unsigned index, int32_t z[N]) {
    unpack(signature + commitment_size(set), index, set->gamma1_bits + 1, z);
    for (unsigned j = 0; j < N; j++)
        z[j] = (1 << set->gamma1_bits) - z[j];
}

static const uint8_t *hint_positions(const struct ml_dsa *set, const uint8_t *signature) {
    return signature + set->signature_size - set->k - set->omega;
}

/* The checks of algorithm 21. */
static bool hint_is_valid(const struct ml_dsa *set, const uint8_t *positions) {
    const uint8_t *ends = positions + set->omega;
    unsigned start = 0;
    for (unsigned row = 0; row < set->k; start = ends[row++]) {
        if (ends[row] < start || ends[row] > set->omega)
            return false;
        for (unsigned i = start + 1; i < ends[row]; i++)
            if (positions[i - 1] >= positions[i])
                return false;
    }
    while (start < set->omega && positions[start] == 0)
        start++;
    return start == set->omega;
}

bool ml_dsa_signature_is_valid(const struct ml_dsa *set, const uint8_t *signature) {
    for (unsigned column = 0; column < set->l; column++) {
        int32_t z[N];
        read_response(set, signature, column, z);
        for (unsigned j = 0; j < N; j++)
            if (abs(z[j]) >= (1 << set->gamma1_bits) - set->beta)
                return false;
    }
    return hint_is_valid(set, hint_positions(set, signature));
}

/* Algorithm 29. */
static void sample_in_ball(const struct ml_dsa *set, const uint8_t *signature, int32_t c[N]) {
    struct sponge sponge = sponge_shake256();
    uint8_t signs[8], j;
    sponge_absorb(&sponge, span_make(signature, commitment_size(set)));
    sponge_squeeze(&sponge, signs, sizeof signs);
    memset(c, 0, N * sizeof *c);
    for (unsigned drawn = 0, i = N - set->tau; i < N; i++, drawn++) {
        do
            sponge_squeeze(&sponge, &j, 1);
        while (j > i);
        c[i] = c[j];
        c[j] = signs[drawn / 8] >> drawn % 8 & 1 ? -1 : 1;
    }
}

/* Draws one entry of the matrix A (algorithms 30 and 32), and adds its product with z to w. */
static void add_matrix_product(const uint8_t *rho, uint8_t row, uint8_t column, const int32_t z[N], int32_t w[N]) {
    struct sponge sponge = sponge_shake128();
    uint8_t place[] = {column, row}, bytes[3];
    sponge_absorb(&sponge, span_make(rho, RHO_SIZE));
    sponge_absorb(&sponge, SPAN_OF(place));
    for (unsigned j = 0; j < N;) {
        sponge_squeeze(&sponge, bytes, sizeof bytes);
        int32_t a = bytes[0] | bytes[1] << 8 | (bytes[2] & 0x7f) << 16;
        if (a < Q) {
            w[j] += multiply(a, z[j]);
            j++;
        }
    }
}

/* Algorithm 40. */
static uint32_t use_hint(const struct ml_dsa *set, bool hint, int32_t r) {
    int32_t step = 2 * set->gamma2, count = (Q - 1) / step;
    int32_t high = (r + set->gamma2 - 1) / step;
    if (hint)
        high += high < count && r > high * step ? 1 : count - 1;
    return high % count;
}

/* Absorbs one row of w1, packed as in algorithm 28. */
static void absorb_high_bits(const struct ml_dsa *set, const uint8_t *signature, unsigned row, const int32_t w[N],
                             struct sponge *sponge) {
    const uint8_t *positions = hint_positions(set, signature), *ends = positions + set->omega;
    bool hints[N] = {0};
    for (unsigned i = row ? ends[row - 1] : 0; i < ends[row]; i++)
        hints[positions[i]] = true;
    unsigned bits = set->gamma2 == (Q - 1) / 88 ? 6 : 4;
    for (uint32_t pending = 0, count = 0, j = 0; j < N; j++) {
        pending |= use_hint(set, hints[j], w[j]) << count;
        for (count += bits; count >= 8; count -= 8, pending >>= 8)
            sponge_absorb(sponge, SPAN_OF((uint8_t){pending & 0xff}));
    }
}

static void shake256(const struct span *parts, size_t count, uint8_t digest[DIGEST_SIZE]) {
    struct sponge sponge = sponge_shake256();
    for (size_t i = 0; i < count; i++)
        sponge_absorb(&sponge, parts[i]);
    sponge_squeeze(&sponge, digest, DIGEST_SIZE);
}

/* Algorithms 3 and 8. */
bool ml_dsa_verify(const struct ml_dsa *set, const uint8_t *key, struct span message, struct span context,
                   const uint8_t *signature) {
    uint8_t tr[DIGEST_SIZE], mu[DIGEST_SIZE], header[] = {0, (uint8_t)context.len};
    shake256(&(struct span){key, set->key_size}, 1, tr);
    shake256((struct span[]){SPAN_OF(tr), SPAN_OF(header), context, message}, 4, mu);

    int32_t zetas[N], c[N], z[MAX_L][N];
    make_zetas(zetas);
    sample_in_ball(set, signature, c);
    ntt(zetas, c);
    for (unsigned column = 0; column < set->l; column++) {
        read_response(set, signature, column, z[column]);
        ntt(zetas, z[column]);
    }

    struct sponge commitment = sponge_shake256();
    sponge_absorb(&commitment, SPAN_OF(mu));
    for (unsigned row = 0; row < set->k; row++) {
        int32_t w[N]; /* this row of A z - c t1 2^d */
        unpack(key + RHO_SIZE, row, T1_BITS, w);
        ntt(zetas, w);
        for (unsigned j = 0; j < N; j++)
            w[j] = multiply(multiply(w[j], c[j]), -(1 << DROPPED_BITS));
        for (unsigned column = 0; column < set->l; column++)
            add_matrix_product(key, row, column, z[column], w);
        inverse_ntt(zetas, w);
        absorb_high_bits(set, signature, row, w, &commitment);
    }
    uint8_t expected[DIGEST_SIZE];
    sponge_squeeze(&commitment, expected, commitment_size(set));
    return memcmp(expected, signature, commitment_size(set)) == 0;
}
