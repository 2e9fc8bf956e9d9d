/* demangle.c: picks a symbol's scheme, and reads the legacy one: counted names, with `$` escapes, then a hash. */
#include "dwarf/demangle.h"

#include "base/text.h"

#include <stdlib.h>

static const struct {
    const char *escape, *text;
} escapes[] = {
    {"$SP$", "@"}, {"$BP$", "*"}, {"$RF$", "&"}, {"$LT$", "<"}, {"$GT$", ">"},
    {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","},  {"..", "::"},
};

bool demangle_put_character(struct buf *out, uint64_t code) {
    if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
        return false;
    uint8_t bytes[4];
    buf_put(out, span_make(bytes, utf8_encode(code, bytes)));
    return true;
}

/* Appends what the name's first character or escape stands for, and returns its length. */
static size_t put_unescaped(struct span name, struct buf *out) {
    if (name.data[0] == '$' || name.data[0] == '.')
        for (size_t i = 0; i < COUNT_OF(escapes); i++)
            if (span_starts_with(name, escapes[i].escape)) {
                buf_put_text(out, escapes[i].text);
                return strlen(escapes[i].escape);
            }
    if (name.data[0] == '$' && span_starts_with(name, "$u")) {
        char *end;
        unsigned long code = strtoul((const char *)name.data + 2, &end, 16);
        size_t len = end + 1 - (const char *)name.data;
        if (*end == '$' && len <= name.len && demangle_put_character(out, code))
            return len;
    }
    buf_put_byte(out, name.data[0]);
    return 1;
}

static bool is_hash(struct span name) {
    return name.len == 17 && name.data[0] == 'h' && strspn((const char *)name.data + 1, "0123456789abcdef") >= 16;
}

bool demangle_legacy(const char *symbol, struct buf *out) {
    for (bool first = true; *symbol != 'E'; first = false) {
        if (*symbol < '1' || *symbol > '9')
            return false;
        char *start;
        size_t len = strtoul(symbol, &start, 10);
        if (strnlen(start, len) < len)
            return false;
        struct span name = span_make(start, len);
        symbol = start + len;
        if (!first && *symbol == 'E' && is_hash(name))
            break;
        if (!first)
            buf_put_text(out, "::");
        for (size_t at = span_starts_with(name, "_$"); at < len;)
            at += put_unescaped(span_slice(name, at, len), out);
    }
    return true;
}

void demangle(const char *symbol, struct buf *out) {
    size_t start = out->len;
    bool read = false;
    if (strncmp(symbol, "_ZN", 3) == 0)
        read = demangle_legacy(symbol + 3, out);
    else if (strncmp(symbol, "_R", 2) == 0)
        read = demangle_v0(symbol + 2, out);
    if (!read || out->len == start) {
        out->len = start;
        buf_put_text(out, symbol);
    }
}
