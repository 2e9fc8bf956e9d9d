/* symbol.c: a small symbol has six bits for each character, the last one lowest. A code of 0 is no character.
 *
 * What each function mirrors in the real host:
 *   symbol_new = host.rs: symbol_new_from_slice
 *   symbol_read = common/symbol.rs: try_from_val
 *   symbol_compare_text = host/mem_helper.rs: compare_symbol_to_bytes, symbol_matches */
#include "host/symbol.h"

#include "host/compare.h"

enum { CODE_BITS = 6, CODE_MASK = (1 << CODE_BITS) - 1 };

static const char characters[] = " _0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

static unsigned code_of(uint8_t character) {
    if (character >= 'a' && character <= 'z')
        return 38U + character - 'a';
    if (character >= 'A' && character <= 'Z')
        return 12U + character - 'A';
    if (character >= '0' && character <= '9')
        return 2U + character - '0';
    return character == '_';
}

bool symbol_to_small(struct span text, val *small) {
    if (text.len > SYMBOL_SMALL_LIMIT)
        return false;
    uint64_t body = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned code = code_of(text.data[i]);
        if (!code)
            return false;
        body = body << CODE_BITS | code;
    }
    *small = val_of_body(TAG_SYMBOL_SMALL, body);
    return true;
}

static void check_characters(struct host *h, struct span text) {
    for (size_t i = 0; i < text.len; i++)
        if (!code_of(text.data[i]))
            host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT,
                       "a symbol may hold only letters, digits and underscores, and not the byte 0x%02x", text.data[i]);
}

static void check_length(struct host *h, struct span text) {
    if (text.len > SCSYMBOL_LIMIT)
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "a symbol has %zu characters, and %d is the most", text.len,
                   SCSYMBOL_LIMIT);
}

void symbol_validate(struct host *h, struct span text) {
    check_length(h, text);
    check_characters(h, text);
}

struct symbol_text symbol_peek(const struct host *h, val symbol) {
    struct symbol_text text = {0};
    if (val_is_object(symbol)) {
        struct span bytes = object_at(h, symbol)->bytes;
        span_copy_to(bytes, text.bytes);
        text.len = (uint8_t)bytes.len;
        return text;
    }
    uint8_t len = 0;
    for (int shift = (SYMBOL_SMALL_LIMIT - 1) * CODE_BITS; shift >= 0; shift -= CODE_BITS) {
        unsigned code = val_body(symbol) >> shift & CODE_MASK;
        text.bytes[len] = (uint8_t)characters[code];
        len += code != 0;
    }
    text.len = len;
    return text;
}

/* Seven bits for each character, the first one highest, which orders as the text does. */
static uint64_t rank(val small) {
    uint64_t bits = 0;
    for (uint64_t body = val_body(small); body; body >>= CODE_BITS)
        if (body & CODE_MASK)
            bits = bits >> 7 | (uint64_t)characters[body & CODE_MASK] << 56;
    return bits;
}

int symbol_compare_small(val a, val b) {
    uint64_t first = rank(a), second = rank(b);
    return ORDER(first, second);
}

val symbol_new(struct host *h, struct span text) {
    val small;
    if (symbol_to_small(text, &small))
        return small;
    charge_compare(h, text.len);
    check_characters(h, text);
    charge_list(h, text.len, 1);
    check_length(h, text);
    return object_new_bytes(h, TAG_SYMBOL, arena_span(h->arena, text));
}

val symbol_of(struct host *h, const char *text) {
    return symbol_new(h, span_of_text(text));
}

struct symbol_text symbol_read(struct host *h, val symbol) {
    struct symbol_text text = symbol_peek(h, symbol);
    if (val_is_object(symbol)) {
        for (int i = 0; i < 3; i++)
            charge_visit(h);
        charge_copy(h, text.len);
    }
    return text;
}

int symbol_compare_text(struct host *h, val symbol, struct span text) {
    if (val_is_object(symbol))
        return compare_bytes(h, object_visit(h, symbol)->bytes, text);
    struct symbol_text small = symbol_peek(h, symbol);
    return compare_bytes(h, symbol_span(&small), text);
}
