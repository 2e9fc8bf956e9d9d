/* encoding.c: hex and base32 are ours, and base64 is nettle's. */
#include "base/encoding.h"

#include <nettle/base64.h>

/* By a table, since code in hex would make a branch guess wrong at every other digit. */
int hex_digit(uint8_t character) {
    static const uint8_t one_more[256] = {['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
                                          12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    return one_more[character] - 1;
}

static void hex_write(struct span bytes, uint8_t *text) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.len; i++) {
        text[2 * i] = digits[bytes.data[i] >> 4];
        text[2 * i + 1] = digits[bytes.data[i] & 15];
    }
}

void hex_encode(struct buf *out, struct span bytes) {
    hex_write(bytes, buf_extend(out, 2 * bytes.len));
}

char *hex_text(struct arena *arena, struct span bytes) {
    char *text = arena_alloc(arena, 2 * bytes.len + 1);
    hex_write(bytes, (uint8_t *)text);
    text[2 * bytes.len] = '\0';
    return text;
}

bool hex_decode_exact(struct span text, void *bytes, size_t len) {
    if (text.len != 2 * len)
        return false;
    int faults = 0;
    for (size_t i = 0; i < len; i++) {
        int high = hex_digit(text.data[2 * i]), low = hex_digit(text.data[2 * i + 1]);
        faults |= high | low;
        ((uint8_t *)bytes)[i] = (uint8_t)(high * 16 + low);
    }
    return faults >= 0;
}

bool hex_decode(struct arena *arena, struct span text, struct span *bytes) {
    uint8_t *data = arena_alloc(arena, text.len / 2);
    *bytes = span_make(data, text.len / 2);
    return hex_decode_exact(text, data, bytes->len);
}

void base64_put(struct buf *out, struct span bytes) {
    if (bytes.len)
        base64_encode_raw((char *)buf_extend(out, BASE64_ENCODE_RAW_LENGTH(bytes.len)), bytes.len, bytes.data);
}

bool base64_read(struct arena *arena, struct span text, struct span *bytes) {
    size_t len = BASE64_DECODE_LENGTH(text.len);
    uint8_t *data = arena_alloc(arena, len);
    struct base64_decode_ctx context;
    base64_decode_init(&context);
    if (!base64_decode_update(&context, &len, data, text.len, (const char *)text.data))
        return false;
    *bytes = span_make(data, len);
    return base64_decode_final(&context);
}

void base32_encode(struct span bytes, char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    uint32_t pending = 0, bits = 0;
    for (size_t i = 0; i < bytes.len; i++) {
        pending = pending << 8 | bytes.data[i];
        for (bits += 8; bits >= 5; bits -= 5)
            *text++ = digits[pending >> (bits - 5) & 31];
    }
    if (bits)
        *text++ = digits[pending << (5 - bits) & 31];
    *text = '\0';
}

bool base32_decode(struct span text, uint8_t *bytes, size_t *len) {
    if (text.len * 5 / 8 > *len)
        return false;
    uint32_t pending = 0, bits = 0;
    size_t count = 0;
    bool valid = true;
    for (size_t i = 0; i < text.len; i++) {
        uint32_t letter = text.data[i] - (uint32_t)'A', digit = text.data[i] - (uint32_t)'2';
        valid &= (letter < 26) | (digit < 6);
        pending = pending << 5 | (letter < 26 ? letter : digit + 26);
        bits += 5;
        if (bits >= 8) {
            bits -= 8;
            bytes[count++] = (uint8_t)(pending >> bits);
        }
    }
    *len = count;
    return valid && bits < 5 && !(pending & ((1U << bits) - 1));
}
