/* text.c: UTF-8, escapes for terminals, and decimal numbers. */
#include "base/text.h"

#include "base/secret.h"

#include <ctype.h>

enum { EXCERPT_BYTES = 60, SECRET_BYTES = 400 /* more than any secret that starts in an excerpt */ };

size_t utf8_decode(struct span text, uint32_t *code_point) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (!text.len)
        return 0;
    uint32_t value = text.data[0];
    if (value < 0x80) {
        *code_point = value;
        return 1;
    }
    size_t len = value >= 0xf0 ? 4 : value >= 0xe0 ? 3 : 2;
    if (value < 0xc0 || value >= 0xf8 || len > text.len)
        return 0;
    value &= 0x7fU >> len;
    for (size_t i = 1; i < len; i++) {
        if ((text.data[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (text.data[i] & 0x3f);
    }
    *code_point = value;
    return value < least[len] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff) ? 0 : len;
}

size_t utf8_encode(uint32_t code_point, uint8_t bytes[4]) {
    static const uint8_t lead[] = {[2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
    size_t len = 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t i = len - 1; i > 0; i--, code_point >>= 6)
        bytes[i] = 0x80 | (code_point & 0x3f);
    bytes[0] = (uint8_t)(lead[len] | code_point);
    return len;
}

bool utf8_is_valid(struct span text) {
    uint32_t code_point;
    for (size_t at = 0, len; at < text.len; at += len) {
        len = utf8_decode(span_slice(text, at, text.len), &code_point);
        if (!len)
            return false;
    }
    return true;
}

bool text_is_unsafe(uint32_t code_point) {
    static const struct {
        uint32_t first, last;
    } ranges[] = {
        {0, 0x1f},          /* controls */
        {0x7f, 0x9f},       /* more controls */
        {0x61c, 0x61c},     /* a mark of direction */
        {0x200b, 0x200f},   /* characters of no width, and marks of direction */
        {0x2028, 0x202e},   /* line breaks, and overrides of direction */
        {0x2060, 0x2069},   /* invisible operators, and isolates of direction */
        {0xfeff, 0xfeff},   /* the byte-order mark */
        {0xe0000, 0xe007f}, /* invisible tags */
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && code_point >= ranges[i].first; i++)
        if (code_point <= ranges[i].last)
            return true;
    return false;
}

/* Writes the first character, and returns how many bytes it had. */
static size_t put_safe_character(struct buf *out, struct span text) {
    uint32_t code_point;
    size_t len = utf8_decode(text, &code_point);
    if (len && !text_is_unsafe(code_point))
        buf_put(out, span_slice(text, 0, len));
    else if (len > 1)
        buf_printf(out, "\\u{%x}", code_point);
    else if (text.data[0] == '\n')
        buf_put_text(out, "\\n");
    else if (text.data[0] == '\r')
        buf_put_text(out, "\\r");
    else if (text.data[0] == '\t')
        buf_put_text(out, "\\t");
    else
        buf_printf(out, "\\x%02x", text.data[0]);
    return MAX(len, 1);
}

/* How many of the first `most` bytes are printable ASCII. Nearly all text is, so it tests eight at a time. */
static size_t plain_start(struct span text, size_t most) {
    const uint64_t ones = 0x0101010101010101;
    size_t len = 0, end = MIN(text.len, most);
    for (uint64_t word; len + sizeof word <= end; len += sizeof word) {
        memcpy(&word, text.data + len, sizeof word);
        if ((word | (word - ' ' * ones) | (word + ones)) & 0x80 * ones)
            break;
    }
    while (len < end && text.data[len] >= ' ' && text.data[len] <= '~')
        len++;
    return len;
}

void text_put_cut(struct buf *out, struct span text, size_t width) {
    size_t at = 0;
    for (size_t start = out->len; at < text.len && out->len - start < width;) {
        struct span rest = span_slice(text, at, text.len);
        size_t plain = plain_start(rest, width - (out->len - start));
        buf_put(out, span_slice(rest, 0, plain));
        at += plain ? plain : put_safe_character(out, rest);
    }
    if (at < text.len)
        buf_put_text(out, "...");
}

void text_put_safe(struct buf *out, struct span text) {
    text_put_cut(out, text, SIZE_MAX);
}

static const char *cut(struct arena *arena, struct span text, size_t width) {
    if (plain_start(text, width) == text.len)
        return arena_text(arena, text);
    struct buf out = {0};
    text_put_cut(&out, text, width);
    return (const char *)buf_finish(&out, arena).data;
}

const char *text_safe(struct arena *arena, struct span text) {
    return cut(arena, text, SIZE_MAX);
}

const char *text_excerpt(struct arena *arena, struct span text) {
    const char *start = arena_text(arena, span_slice(text, 0, MIN(text.len, SECRET_BYTES)));
    return secret_is_in(start) ? "(a secret, left out)" : cut(arena, text, EXCERPT_BYTES);
}

const char *text_file_name(struct arena *arena, struct span text) {
    char *name = arena_text(arena, text);
    for (size_t i = 0; i < text.len; i++)
        if (!isalnum(text.data[i]) && name[i] != '-' && name[i] != '.')
            name[i] = '_';
    return name;
}

struct span text_without_bom(struct span text) {
    return span_starts_with(text, "\xef\xbb\xbf") ? span_slice(text, 3, text.len) : text;
}

static bool is_space(uint8_t character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

struct span text_trim(struct span text) {
    text = text_without_bom(text);
    size_t start = 0, end = text.len;
    while (start < end && is_space(text.data[start]))
        start++;
    while (start < end && is_space(text.data[end - 1]))
        end--;
    return span_slice(text, start, end);
}

struct span text_take_line(struct span *text) {
    const uint8_t *end = text->len ? memchr(text->data, '\n', text->len) : NULL;
    struct span line = span_slice(*text, 0, end ? (size_t)(end - text->data) : text->len);
    *text = span_slice(*text, line.len + (end != NULL), text->len);
    return line;
}

bool text_to_u64(struct span text, uint64_t *number) {
    uint64_t value = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned digit = text.data[i] - (unsigned)'0';
        if (digit > 9 || __builtin_mul_overflow(value, 10, &value) || __builtin_add_overflow(value, digit, &value))
            return false;
    }
    if (text.len)
        *number = value;
    return text.len > 0;
}

bool text_to_i64(struct span text, int64_t *number) {
    bool negative = span_starts_with(text, "-");
    uint64_t size;
    if (!text_to_u64(span_slice(text, negative, text.len), &size) || size > (uint64_t)INT64_MAX + negative)
        return false;
    *number = (int64_t)(negative ? 0 - size : size);
    return true;
}
