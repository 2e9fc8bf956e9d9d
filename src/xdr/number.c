/* number.c: every integer goes through four 64-bit limbs, in two's complement with the highest first. */
#include "xdr/number.h"

#include "base/encoding.h"

enum { LIMBS = 4 };

static const struct {
    unsigned bits;
    bool is_signed;
} ranges[] = {
    [SCV_U32] = {32, false},       [SCV_I32] = {32, true},       [SCV_U64] = {64, false},   [SCV_I64] = {64, true},
    [SCV_TIMEPOINT] = {64, false}, [SCV_DURATION] = {64, false}, [SCV_U128] = {128, false}, [SCV_I128] = {128, true},
    [SCV_U256] = {256, false},     [SCV_I256] = {256, true},
};

static void negate(uint64_t limbs[LIMBS]) {
    bool carry = true;
    for (int i = LIMBS; i-- > 0;)
        carry = __builtin_add_overflow(~limbs[i], carry, &limbs[i]);
}

static bool is_zero(const uint64_t limbs[LIMBS]) {
    return !(limbs[0] | limbs[1] | limbs[2] | limbs[3]);
}

/* Returns whether the value is negative. */
static bool widen(const struct sc_val *value, uint64_t limbs[LIMBS]) {
    size_t count = MAX(ranges[value->type].bits / 64, 1);
    if (ranges[value->type].bits == 32)
        limbs[LIMBS - 1] = value->type == SCV_I32 ? (uint64_t)value->i32 : value->u32;
    else
        memcpy(limbs + LIMBS - count, &value->u256, 8 * count);
    bool negative = ranges[value->type].is_signed && limbs[LIMBS - count] >> 63;
    memset(limbs, negative ? 0xff : 0, 8 * (LIMBS - count));
    return negative;
}

struct number_text number_format(const struct sc_val *value) {
    uint64_t limbs[LIMBS];
    bool negative = widen(value, limbs);
    if (negative)
        negate(limbs);
    struct number_text result = {0};
    char *end = result.text + sizeof result.text, *start = end - 1;
    do {
        unsigned __int128 rest = 0;
        for (int i = 0; i < LIMBS; i++) {
            if (!rest && !limbs[i])
                continue;
            rest = rest << 64 | limbs[i];
            limbs[i] = (uint64_t)(rest / 10);
            rest %= 10;
        }
        *--start = (char)('0' + rest);
    } while (!is_zero(limbs));
    if (negative)
        *--start = '-';
    memmove(result.text, start, (size_t)(end - start));
    return result;
}

static bool parse_magnitude(struct span text, uint64_t limbs[LIMBS]) {
    int base = span_starts_with(text, "0x") ? 16 : 10;
    size_t start = base == 16 ? 2 : 0;
    for (size_t at = start; at < text.len; at++) {
        int digit = hex_digit(text.data[at]);
        if (digit < 0 || digit >= base)
            return false;
        unsigned __int128 carry = (unsigned)digit;
        for (int i = LIMBS; i-- > 0; carry >>= 64) {
            carry += (unsigned __int128)limbs[i] * (unsigned)base;
            limbs[i] = (uint64_t)carry;
        }
        if (carry)
            return false;
    }
    return text.len > start;
}

bool number_parse(struct span text, enum sc_val_type type, struct sc_val *value) {
    bool minus = span_starts_with(text, "-");
    uint64_t limbs[LIMBS] = {0}, kept[LIMBS];
    if (!parse_magnitude(span_slice(text, minus || span_starts_with(text, "+"), text.len), limbs))
        return false;
    bool negative = minus && !is_zero(limbs);
    if (negative)
        negate(limbs);
    *value = (struct sc_val){.type = type};
    if (ranges[type].bits == 32)
        value->u32 = (uint32_t)limbs[LIMBS - 1];
    else
        memcpy(&value->u256, limbs + LIMBS - ranges[type].bits / 64, ranges[type].bits / 8);
    /* It is in range if narrowing it lost nothing. */
    return widen(value, kept) == negative && memcmp(kept, limbs, sizeof kept) == 0;
}
