/* poseidon.c: the permutations Poseidon and Poseidon2, with parameters that the contract supplies.
 * They live here and not in src/crypto, because each step in the field is charged, and a row of the parameters is
 * checked only when a round reaches it.
 *
 * What each function mirrors in the real host:
 *   read_row, read_matrix, finish = host/conversion.rs: metered_scalar_vec_from_vecobj,
 *       metered_scalar_vec_of_vec_from_vecobj, metered_scalar_vec_to_vecobj
 *   sbox*, add_constants = crypto/poseidon/utils.rs: sbox, sbox_p, add_rc
 *   host_poseidon_permutation, mix = crypto/poseidon/poseidon.rs: permutation, matmul
 *   host_poseidon2_permutation, mix_* = crypto/poseidon/poseidon2.rs: permutation, matmul_m4, matmul_external,
 *       matmul_internal */
#include "host/fn/fr.h"
#include "host/symbol.h"

enum { ARG_STATE, ARG_FIELD, ARG_WIDTH, ARG_DEGREE, ARG_FULL_ROUNDS, ARG_PARTIAL_ROUNDS, ARG_MATRIX, ARG_CONSTANTS };
enum { SBOX_DEGREE = 5, MAX_POSEIDON2_WIDTH = 24 };

struct row {
    struct element *items;
    size_t len;
};

struct matrix {
    struct row *rows;
    size_t len;
};

struct permutation {
    struct host *h;
    const struct fr *fr;
    struct element *state;
    size_t width;
    struct matrix constants;           /* a row to a round */
    size_t partial_start, partial_end; /* the rounds that are not full */
};

/* Arguments and the result */

static const struct fr *read_field(struct host *h, val symbol) {
    static const struct fr *const fields[] = {&fr_bls12_381, &fr_bn254};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (symbol_compare_text(h, symbol, span_of_text(fields[i]->symbol)) == 0)
            return fields[i];
    CRYPTO_REFUSE(h, "Poseidon's field is BLS12_381 or BN254");
}

static struct row read_row(struct host *h, const struct fr *fr, val vec) {
    struct vals vals = object_visit(h, vec)->vec;
    charge_list(h, vals.len, SIZE_FR);
    struct row row = {arena_alloc(h->arena, vals.len * sizeof *row.items), vals.len};
    for (size_t i = 0; i < row.len; i++) {
        if (val_tag(vals.items[i]) != TAG_U256 && val_tag(vals.items[i]) != TAG_U256_SMALL)
            CRYPTO_REFUSE(h, "item %zu of a vector for Poseidon is not a u256", i);
        row.items[i] = fr_of_val(h, fr, vals.items[i]);
    }
    return row;
}

static struct matrix read_matrix(struct host *h, const struct fr *fr, val vec) {
    struct vals vals = object_visit(h, vec)->vec;
    charge_list(h, vals.len, SIZE_LIST);
    struct matrix matrix = {arena_alloc(h->arena, vals.len * sizeof *matrix.rows), vals.len};
    for (size_t i = 0; i < matrix.len; i++) {
        if (val_tag(vals.items[i]) != TAG_VEC)
            CRYPTO_REFUSE(h, "row %zu of a matrix for Poseidon is not a vector", i);
        matrix.rows[i] = read_row(h, fr, vals.items[i]);
    }
    return matrix;
}

static void expect_len(struct host *h, size_t len, size_t expected, const char *what) {
    if (len != expected)
        CRYPTO_REFUSE(h, "Poseidon needs %zu items in %s, not %zu", expected, what, len);
}

/* Reads the rest of the arguments, and checks them against each other. */
static struct permutation start(struct host *h, const struct fr *fr, struct row state, size_t matrix_len,
                                const val *arg) {
    struct matrix constants = read_matrix(h, fr, arg[ARG_CONSTANTS]);
    size_t width = val_u32(arg[ARG_WIDTH]), full = val_u32(arg[ARG_FULL_ROUNDS]);
    size_t partial = val_u32(arg[ARG_PARTIAL_ROUNDS]);
    if (val_u32(arg[ARG_DEGREE]) != SBOX_DEGREE)
        CRYPTO_REFUSE(h, "Poseidon's degree is %d, not %u", SBOX_DEGREE, val_u32(arg[ARG_DEGREE]));
    expect_len(h, matrix_len, width, "the matrix");
    if (full % 2)
        CRYPTO_REFUSE(h, "Poseidon needs an even number of full rounds, not %zu", full);
    if (full + partial > UINT32_MAX)
        host_raise(h, SCE_VALUE, SCEC_ARITH_DOMAIN, "Poseidon's number of rounds overflows");
    expect_len(h, constants.len, full + partial, "the list of round constants");
    expect_len(h, state.len, width, "the input");
    charge_list(h, width, SIZE_FR);
    return (struct permutation){h, fr, state.items, width, constants, full / 2, full / 2 + partial};
}

static val finish(const struct permutation *p) {
    charge_fallible_list(p->h, p->width, SIZE_VAL);
    val *items = arena_alloc(p->h->arena, p->width * sizeof *items);
    for (size_t i = 0; i < p->width; i++)
        items[i] = fr_to_val(p->h, p->fr, p->state[i]);
    charge_list(p->h, p->width, SIZE_VAL);
    return object_new_vec(p->h, (struct vals){items, p->width});
}

/* Steps of both permutations */

static struct element add(const struct permutation *p, struct element a, struct element b) {
    return fr_add(p->h, p->fr, a, b);
}

static struct element twice(const struct permutation *p, struct element a) {
    charge_copy(p->h, SIZE_FR);
    return add(p, a, a);
}

static void sbox(const struct permutation *p, size_t index) {
    p->state[index] = fr_pow(p->h, p->fr, p->state[index], SBOX_DEGREE);
}

static void sbox_all(const struct permutation *p) {
    charge_fallible_list(p->h, p->width, SIZE_FR);
    for (size_t i = 0; i < p->width; i++)
        sbox(p, i);
}

static void add_constants(const struct permutation *p, size_t round) {
    struct row constants = p->constants.rows[round];
    expect_len(p->h, constants.len, p->width, "a round's constants");
    charge_fallible_list(p->h, p->width, SIZE_FR);
    for (size_t i = 0; i < p->width; i++) {
        charge_copy(p->h, SIZE_FR);
        p->state[i] = add(p, p->state[i], constants.items[i]);
    }
}

static bool is_partial(const struct permutation *p, size_t round) {
    return round >= p->partial_start && round < p->partial_end;
}

static void expect_first(struct host *h, size_t len, const char *what) {
    if (len == 0)
        host_raise(h, SCE_OBJECT, SCEC_INDEX_BOUNDS, "a partial round of Poseidon needs %s", what);
}

/* Poseidon */

static void mix(const struct permutation *p, struct matrix mds, struct element *scratch) {
    charge_list(p->h, p->width, SIZE_FR);
    for (size_t i = 0; i < p->width; i++) {
        expect_len(p->h, mds.rows[i].len, p->width, "a row of the matrix");
        scratch[i] = (struct element){0};
        for (size_t j = 0; j < p->width; j++)
            scratch[i] = add(p, scratch[i], fr_mul(p->h, p->fr, mds.rows[i].items[j], p->state[j]));
    }
    span_copy_to(span_make(scratch, p->width * sizeof *scratch), p->state);
}

val host_poseidon_permutation(struct host *h, const val *arg) {
    const struct fr *fr = read_field(h, arg[ARG_FIELD]);
    struct row state = read_row(h, fr, arg[ARG_STATE]);
    struct matrix mds = read_matrix(h, fr, arg[ARG_MATRIX]);
    struct permutation p = start(h, fr, state, mds.len, arg);
    struct element *scratch = arena_alloc(h->arena, p.width * sizeof *scratch);
    for (size_t round = 0; round < p.constants.len; round++) {
        add_constants(&p, round);
        if (is_partial(&p, round)) {
            expect_first(h, p.width, "a state");
            sbox(&p, 0);
        } else {
            sbox_all(&p);
        }
        mix(&p, mds, scratch);
    }
    return finish(&p);
}

/* Poseidon2. Its matrices are those of Grassi, Khovratovich and Schofnegger, section 5 and appendix B. */

/* Of every `stride`-th item, from `first`. */
static struct element sum_of(const struct permutation *p, size_t first, size_t stride) {
    struct element sum = p->state[first];
    for (size_t i = first + stride; i < p->width; i += stride)
        sum = add(p, sum, p->state[i]);
    return sum;
}

static void mix_four(const struct permutation *p, struct element x[4]) {
    struct element t0 = add(p, x[0], x[1]), t1 = add(p, x[2], x[3]);
    struct element t2 = add(p, twice(p, x[1]), t1), t3 = add(p, twice(p, x[3]), t0);
    x[3] = add(p, twice(p, twice(p, t1)), t3);
    x[1] = add(p, twice(p, twice(p, t0)), t2);
    x[0] = add(p, t3, x[1]);
    x[2] = add(p, t2, x[3]);
}

static void mix_external(const struct permutation *p) {
    size_t stride = p->width < 4 ? 1 : 4;
    if (stride == 4) {
        for (size_t i = 0; i < p->width; i += 4)
            mix_four(p, p->state + i);
        if (p->width == 4)
            return;
        charge_list(p->h, 4, SIZE_FR);
    }
    struct element sums[4];
    for (size_t i = 0; i < stride; i++)
        sums[i] = sum_of(p, i, stride);
    for (size_t i = 0; i < p->width; i++)
        p->state[i] = add(p, p->state[i], sums[i % stride]);
}

/* Below a width of 4 the diagonal is fixed, whatever the contract gave: all ones, and a last two. */
static void mix_internal(const struct permutation *p, struct row diagonal) {
    struct element sum = sum_of(p, 0, 1);
    for (size_t i = 0; i < p->width; i++) {
        if (p->width >= 4)
            p->state[i] = fr_mul(p->h, p->fr, p->state[i], diagonal.items[i]);
        else if (i == p->width - 1)
            p->state[i] = twice(p, p->state[i]);
        p->state[i] = add(p, p->state[i], sum);
    }
}

val host_poseidon2_permutation(struct host *h, const val *arg) {
    const struct fr *fr = read_field(h, arg[ARG_FIELD]);
    struct row state = read_row(h, fr, arg[ARG_STATE]), diagonal = read_row(h, fr, arg[ARG_MATRIX]);
    struct permutation p = start(h, fr, state, diagonal.len, arg);
    if (p.width < 2 || p.width > MAX_POSEIDON2_WIDTH || (p.width > 4 && p.width % 4))
        CRYPTO_REFUSE(h, "Poseidon2's width is 2, 3 or a multiple of 4 up to %d, not %zu", MAX_POSEIDON2_WIDTH,
                      p.width);
    mix_external(&p);
    for (size_t round = 0; round < p.constants.len; round++) {
        if (is_partial(&p, round)) {
            expect_first(h, p.constants.rows[round].len, "a constant");
            p.state[0] = add(&p, p.state[0], p.constants.rows[round].items[0]);
            sbox(&p, 0);
            mix_internal(&p, diagonal);
        } else {
            add_constants(&p, round);
            sbox_all(&p);
            mix_external(&p);
        }
    }
    return finish(&p);
}
