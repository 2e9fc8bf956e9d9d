/* xdr_test.c: random values of the schemas survive both encodings, and damaged bytes are refused or read faithfully. */
#include "suite.h"
#include "xdr/number.h"
#include "xdr/schema.h"

enum { ROUNDS = 300, DEPTH = 7 };

static const struct xdr_type *const roots[] = {
    &xdr_sc_val,        &xdr_ledger_key,       &xdr_ledger_entry,       &xdr_transaction_envelope,
    &xdr_sc_spec_entry, &xdr_diagnostic_event, &xdr_config_upgrade_set, &xdr_hash_id_preimage,
};

static void put_word(struct buf *out, uint32_t word) {
    for (int shift = 24; shift >= 0; shift -= 8)
        buf_put_byte(out, (uint8_t)(word >> shift));
}

/* Extremes are as likely as the rest. */
static void put_noise(struct buf *out, size_t len, uint64_t *seed) {
    uint64_t style = random_next(seed) % 4;
    for (size_t i = 0; i < len; i++)
        buf_put_byte(out, style == 0 ? 0 : style == 1 ? 0xff : (uint8_t)random_next(seed));
    while (out->len % 4)
        buf_put_byte(out, 0);
}

/* Writes the bytes of a random value. Past DEPTH it takes each union's first case, and no items. */
static void invent(const struct xdr_type *type, unsigned depth, uint64_t *seed, struct buf *out) {
    uint32_t roll = depth > DEPTH ? 0 : (uint32_t)random_next(seed), len = MIN(roll % 6, type->max);
    switch (type->kind) {
    case XDR_VOID: break;
    case XDR_BOOL: put_word(out, roll % 2); break;
    case XDR_OPAQUE:
    case XDR_STRING:
        len = MIN(len + 1, type->max);
        put_word(out, len);
        put_noise(out, len, seed);
        break;
    case XDR_OPTION: len = roll % 2; /* fall through */
    case XDR_LIST:
        put_word(out, len);
        for (uint32_t i = 0; i < len; i++)
            invent(type->inner, depth + 1, seed, out);
        break;
    case XDR_BOX: invent(type->inner, depth, seed, out); break;
    case XDR_STRUCT:
        for (uint32_t i = 0; i < type->field_count; i++)
            invent(type->fields[i].type, depth, seed, out);
        break;
    case XDR_ENUM:
    case XDR_UNION:
    case XDR_ONE_CASE: {
        const struct xdr_field *field = &type->fields[roll % type->field_count];
        put_word(out, (uint32_t)field->tag);
        if (type->kind != XDR_ENUM)
            invent(field->type, depth + (type->kind == XDR_UNION), seed, out);
        break;
    }
    default: put_noise(out, type->size, seed); break;
    }
}

static struct span invented(const struct xdr_type *type, struct arena *arena, uint64_t *seed) {
    struct buf bytes = {0};
    invent(type, 0, seed, &bytes);
    return buf_finish(&bytes, arena);
}

static void *through_json(const struct xdr_type *type, struct arena *arena, const void *value) {
    struct buf text = {0};
    struct error error;
    xdr_to_json(type, value, &(struct json_writer){.out = &text});
    const struct json *json = json_parse(arena, buf_finish(&text, arena), &error);
    void *again = arena_alloc(arena, type->size);
    if (!json || !xdr_from_json(type, arena, json, again, NULL, &error))
        ck_abort_msg("%s", error.message);
    return again;
}

START_TEST(a_value_survives_binary_json_and_a_copy) {
    const struct xdr_type *type = roots[_i];
    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct arena arena = {0};
        struct span bytes = invented(type, &arena, &(uint64_t){round});
        void *value = arena_alloc(&arena, type->size), *copy = arena_alloc(&arena, type->size);
        ck_assert_int_eq(xdr_decode(type, &arena, bytes, value), XDR_OK);
        xdr_copy(type, &arena, through_json(type, &arena, value), copy);
        ck_assert(span_equal(xdr_encode(type, &arena, copy), bytes) && xdr_equal(type, value, copy) &&
                  xdr_size(type, value) == bytes.len);
        arena_free(&arena);
    }
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_are_another_value) {
    const struct xdr_type *type = roots[_i];
    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct arena arena = {0};
        uint64_t seed = round;
        struct span whole = invented(type, &arena, &seed);
        void *value = arena_alloc(&arena, type->size), *other = arena_alloc(&arena, type->size);
        ck_assert_int_eq(xdr_decode(type, &arena, span_slice(whole, 0, random_next(&seed) % whole.len), value),
                         XDR_EXCEEDS_LIMIT);
        uint8_t *bytes = arena_copy(&arena, whole.data, whole.len);
        uint64_t bit = random_next(&seed) % (8 * whole.len);
        bytes[bit / 8] ^= 1U << bit % 8;
        struct span damaged = span_make(bytes, whole.len);
        if (xdr_decode(type, &arena, damaged, other) == XDR_OK && xdr_decode(type, &arena, whole, value) == XDR_OK) {
            /* Every word but 1 is false, so a damaged bool is written back as it was. */
            struct span written = xdr_encode(type, &arena, other);
            bool is_bool = written.len == whole.len && !memcmp(written.data + bit / 32 * 4, "\0\0\0", 4);
            ck_assert(span_equal(written, damaged) || is_bool);
            ck_assert(xdr_equal(type, value, other) == span_equal(written, whole));
            ck_assert_int_eq(xdr_compare(type, value, other), -xdr_compare(type, other, value));
        }
        arena_free(&arena);
    }
}
END_TEST

/* Vectors in vectors, each of which claims `len` items. */
static enum xdr_status decode_nest(size_t levels, uint32_t len, size_t *memory) {
    struct arena arena = {0};
    struct buf bytes = {0};
    for (size_t i = 0; i < levels; i++) {
        put_word(&bytes, SCV_VEC);
        put_word(&bytes, 1);
        put_word(&bytes, len);
    }
    put_word(&bytes, SCV_VOID);
    enum xdr_status status = xdr_decode(&xdr_sc_val, &arena, buf_span(&bytes), &(struct sc_val){0});
    *memory = arena.size;
    buf_free(&bytes);
    arena_free(&arena);
    return status;
}

START_TEST(nesting_and_lying_lengths_are_refused_in_little_memory) {
    size_t memory;
    ck_assert_int_eq(decode_nest(50, 1, &memory), XDR_OK);
    ck_assert_int_eq(decode_nest(100000, 1, &memory), XDR_EXCEEDS_LIMIT);
    ck_assert_int_eq(decode_nest(1, UINT32_MAX, &memory), XDR_EXCEEDS_LIMIT);
    ck_assert_uint_lt(memory, 1 << 20);
    /* Each claim alone would fit the 1.2 MB of input. */
    ck_assert_int_eq(decode_nest(100000, 250000, &memory), XDR_EXCEEDS_LIMIT);
    ck_assert_uint_lt(memory, 64 << 20);
}
END_TEST

static const struct {
    enum sc_val_type type;
    const char *last, *past;
} bounds[] = {
    {SCV_U32, "4294967295", "4294967296"},
    {SCV_U32, "0", "-1"},
    {SCV_I32, "-2147483648", "-2147483649"},
    {SCV_I64, "9223372036854775807", "9223372036854775808"},
    {SCV_U64, "18446744073709551615", "18446744073709551616"},
    {SCV_I128, "-170141183460469231731687303715884105728", "-170141183460469231731687303715884105729"},
    {SCV_U128, "340282366920938463463374607431768211455", "340282366920938463463374607431768211456"},
    {SCV_I256, "57896044618658097711785492504343953926634992332820282019728792003956564819967",
     "57896044618658097711785492504343953926634992332820282019728792003956564819968"},
    {SCV_U256, "115792089237316195423570985008687907853269984665640564039457584007913129639935",
     "115792089237316195423570985008687907853269984665640564039457584007913129639936"},
};

START_TEST(a_number_ends_where_its_type_does) {
    struct sc_val value;
    ck_assert(number_parse(span_of_text(bounds[_i].last), bounds[_i].type, &value));
    struct number_text text = number_format(&value);
    ck_assert_str_eq(text.text, bounds[_i].last);
    ck_assert(!number_parse(span_of_text(bounds[_i].past), bounds[_i].type, &value));
}
END_TEST

SUITE(xdr) {
    tcase_add_loop_test(tests, a_value_survives_binary_json_and_a_copy, 0, COUNT_OF(roots));
    tcase_add_loop_test(tests, damaged_bytes_are_refused_or_are_another_value, 0, COUNT_OF(roots));
    tcase_add_test(tests, nesting_and_lying_lengths_are_refused_in_little_memory);
    tcase_add_loop_test(tests, a_number_ends_where_its_type_does, 0, COUNT_OF(bounds));
}
