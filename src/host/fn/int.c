/* int.c: the host functions that make integer objects and take them apart.
 *
 * What each function mirrors in the real host:
 *   from_words, only_word_of = host/num.rs: impl_wrapping_obj_from_num, impl_wrapping_obj_to_num
 *   word_of, from_bytes, to_bytes = host.rs: obj_to_u256_lo_lo, u256_val_from_be_bytes, u256_val_to_be_bytes */
#include "host/fn/functions.h"
#include "host/number.h"

enum { WIDE_SIZE = 32 };

static val from_words(struct host *h, enum tag tag, const val *words) {
    return object_new(h, tag, (struct object){.number = number_of_words(tag, words)});
}

/* Counts from the lowest word. */
static uint64_t word_of(struct host *h, val object, unsigned index) {
    return object_visit(h, object)->number.words[index];
}

/* Unlike a word of a wider number, this is charged as a clone. */
static uint64_t only_word_of(struct host *h, val object) {
    uint64_t word = word_of(h, object, 0);
    charge_copy(h, sizeof word);
    return word;
}

static val from_bytes(struct host *h, enum tag tag, val object) {
    const uint8_t *bytes = bytes_of_size(h, object_visit(h, object)->bytes, WIDE_SIZE, "a 256-bit number");
    struct number number = {0};
    for (unsigned i = 0; i < WIDE_SIZE; i++)
        number.words[i / 8] |= (uint64_t)bytes[WIDE_SIZE - 1 - i] << i % 8 * 8;
    return number_to_val(h, tag, number);
}

static val to_bytes(struct host *h, val v) {
    struct number number = val_is_object(v) ? object_visit(h, v)->number : number_of_small(v);
    uint8_t bytes[WIDE_SIZE];
    for (unsigned i = 0; i < WIDE_SIZE; i++)
        bytes[WIDE_SIZE - 1 - i] = (uint8_t)(number.words[i / 8] >> i % 8 * 8);
    return object_copy_bytes(h, TAG_BYTES, SPAN_OF(bytes));
}

HOST_FN_IS(obj_from_u64, from_words(h, TAG_U64, arg))
HOST_FN_IS(obj_to_u64, only_word_of(h, arg[0]))
HOST_FN_IS(obj_from_i64, from_words(h, TAG_I64, arg))
HOST_FN_IS(obj_to_i64, only_word_of(h, arg[0]))
HOST_FN_IS(timepoint_obj_from_u64, from_words(h, TAG_TIMEPOINT, arg))
HOST_FN_IS(timepoint_obj_to_u64, only_word_of(h, arg[0]))
HOST_FN_IS(duration_obj_from_u64, from_words(h, TAG_DURATION, arg))
HOST_FN_IS(duration_obj_to_u64, only_word_of(h, arg[0]))

HOST_FN_IS(obj_from_u128_pieces, from_words(h, TAG_U128, arg))
HOST_FN_IS(obj_to_u128_lo64, word_of(h, arg[0], 0))
HOST_FN_IS(obj_to_u128_hi64, word_of(h, arg[0], 1))

HOST_FN_IS(obj_from_i128_pieces, from_words(h, TAG_I128, arg))
HOST_FN_IS(obj_to_i128_lo64, word_of(h, arg[0], 0))
HOST_FN_IS(obj_to_i128_hi64, word_of(h, arg[0], 1))

HOST_FN_IS(obj_from_u256_pieces, from_words(h, TAG_U256, arg))
HOST_FN_IS(obj_to_u256_lo_lo, word_of(h, arg[0], 0))
HOST_FN_IS(obj_to_u256_lo_hi, word_of(h, arg[0], 1))
HOST_FN_IS(obj_to_u256_hi_lo, word_of(h, arg[0], 2))
HOST_FN_IS(obj_to_u256_hi_hi, word_of(h, arg[0], 3))
HOST_FN_IS(u256_val_from_be_bytes, from_bytes(h, TAG_U256, arg[0]))
HOST_FN_IS(u256_val_to_be_bytes, to_bytes(h, arg[0]))

HOST_FN_IS(obj_from_i256_pieces, from_words(h, TAG_I256, arg))
HOST_FN_IS(obj_to_i256_lo_lo, word_of(h, arg[0], 0))
HOST_FN_IS(obj_to_i256_lo_hi, word_of(h, arg[0], 1))
HOST_FN_IS(obj_to_i256_hi_lo, word_of(h, arg[0], 2))
HOST_FN_IS(obj_to_i256_hi_hi, word_of(h, arg[0], 3))
HOST_FN_IS(i256_val_from_be_bytes, from_bytes(h, TAG_I256, arg[0]))
HOST_FN_IS(i256_val_to_be_bytes, to_bytes(h, arg[0]))
