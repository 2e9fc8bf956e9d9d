/* json_read.c: the JSON reader, by RFC 8259. */
#include "base/encoding.h"
#include "base/json.h"
#include "base/text.h"

struct json_reader json_reader_of(struct arena *arena, struct span text) {
    struct span rest = text.len ? text_without_bom(text) : span_of_text("");
    return (struct json_reader){.arena = arena, .text = rest, .at = rest.data, .end = rest.data + rest.len};
}

/* Ends the text here, so that no later call gets any further. */
static bool fail(struct json_reader *reader, const char *fault) {
    if (!reader->fault)
        reader->fault = reader->at == reader->end ? "the JSON ends too soon" : fault;
    reader->end = reader->at;
    return false;
}

/* Eight bytes at a time: most of a snapshot is indentation and strings, and this halves the time to load one. */
static const uint64_t EACH_BYTE = 0x0101010101010101;

static inline uint64_t load_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Passes white space and returns the next character, or 0 at the end. */
static inline uint8_t peek(struct json_reader *reader) {
    const uint8_t *at = reader->at, *end = reader->end;
    while (at < end && *at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
        for (at++; end - at >= 8; at += 8) {
            uint64_t others = load_word(at) ^ EACH_BYTE * ' ';
            if (others) {
                at += __builtin_ctzll(others) / 8;
                break;
            }
        }
    }
    reader->at = at;
    return at < end ? *at : 0;
}

/* The first quote, backslash or control character, or the end. */
static inline const uint8_t *find_special(const uint8_t *at, const uint8_t *end) {
    for (; end - at >= 8; at += 8) {
        uint64_t word = load_word(at);
        uint64_t borrows =
            ((word ^ EACH_BYTE * '"') - EACH_BYTE) | ((word ^ EACH_BYTE * '\\') - EACH_BYTE) | (word - EACH_BYTE * ' ');
        uint64_t found = borrows & ~word & EACH_BYTE * 0x80;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && *at >= ' ')
        at++;
    return at;
}

static bool take(struct json_reader *reader, const char *word) {
    bool found = span_starts_with(span_make(reader->at, (size_t)(reader->end - reader->at)), word);
    if (found)
        reader->at += strlen(word);
    return found;
}

static bool read_utf16_unit(struct json_reader *reader, uint32_t *unit) {
    uint8_t bytes[2];
    if (!take(reader, "\\u") || reader->end - reader->at < 4 || !hex_decode_exact(span_make(reader->at, 4), bytes, 2))
        return false;
    reader->at += 4;
    *unit = (uint32_t)bytes[0] << 8 | bytes[1];
    return true;
}

/* Reads from a backslash on. */
static bool read_escape(struct json_reader *reader, uint32_t *code_point) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = reader->end - reader->at > 1 ? memchr(letters, reader->at[1], sizeof letters - 1) : NULL;
    if (letter) {
        reader->at += 2;
        *code_point = (uint8_t)meanings[letter - letters];
        return true;
    }
    if (!read_utf16_unit(reader, code_point))
        return fail(reader, "JSON has no such escape; a backslash is written \\\\");
    if (*code_point < 0xd800 || *code_point > 0xdfff)
        return true;
    uint32_t low;
    if (*code_point > 0xdbff || !read_utf16_unit(reader, &low) || low < 0xdc00 || low > 0xdfff)
        return fail(reader, "this \\u escape is half of a pair");
    *code_point = 0x10000 + ((*code_point - 0xd800) << 10) + (low - 0xdc00);
    return true;
}

/* Passes a string, from its opening quote. Returns whether it has escapes. */
static inline bool scan_string(struct json_reader *reader) {
    reader->at++;
    for (bool escaped = false;; escaped = true) {
        uint32_t code_point;
        reader->at = find_special(reader->at, reader->end);
        if (reader->at < reader->end && *reader->at == '"') {
            reader->at++;
            return escaped;
        }
        if (reader->at == reader->end || *reader->at != '\\')
            return fail(reader, "a string has a line break or a control character in it; is a quote missing?");
        if (!read_escape(reader, &code_point))
            return false;
    }
}

/* No escape is shorter than what it stands for. */
static struct span unescape(struct arena *arena, struct span content) {
    struct json_reader reader = {.at = content.data, .end = content.data + content.len};
    uint8_t *text = arena_alloc(arena, content.len);
    size_t len = 0;
    while (reader.at < reader.end) {
        uint32_t code_point;
        if (*reader.at != '\\')
            text[len++] = *reader.at++;
        else if (read_escape(&reader, &code_point))
            len += utf8_encode(code_point, text + len);
    }
    return span_make(text, len);
}

static inline struct span read_string(struct json_reader *reader) {
    const uint8_t *start = reader->at + 1;
    bool escaped = scan_string(reader);
    struct span content = span_make(start, reader->fault ? 0 : (size_t)(reader->at - 1 - start));
    return escaped ? unescape(reader->arena, content) : content;
}

static bool scan_digits(struct json_reader *reader) {
    const uint8_t *start = reader->at;
    while (reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9')
        reader->at++;
    return reader->at > start;
}

static bool scan_number(struct json_reader *reader) {
    take(reader, "-");
    if (!take(reader, "0") && !scan_digits(reader))
        return false;
    if (take(reader, ".") && !scan_digits(reader))
        return false;
    if (!take(reader, "e") && !take(reader, "E"))
        return true;
    if (!take(reader, "+"))
        take(reader, "-");
    return scan_digits(reader);
}

static void scan_scalar(struct json_reader *reader, enum json_kind kind) {
    static const char *const words[] = {[JSON_NULL] = "null", [JSON_FALSE] = "false", [JSON_TRUE] = "true"};
    if (!(kind == JSON_NUMBER ? scan_number(reader) : take(reader, words[kind])))
        fail(reader, "expected a JSON value; text goes in double quotes");
}

enum json_kind json_peek(struct json_reader *reader) {
    uint8_t first = peek(reader);
    switch (first) {
    case '"': return JSON_STRING;
    case '{': return JSON_OBJECT;
    case '[': return JSON_ARRAY;
    case 't': return JSON_TRUE;
    case 'f': return JSON_FALSE;
    default: return first == '-' || (first >= '0' && first <= '9') ? JSON_NUMBER : JSON_NULL;
    }
}

static inline bool close_container(struct json_reader *reader, enum json_kind kind) {
    if (peek(reader) != (kind == JSON_OBJECT ? '}' : ']'))
        return false;
    reader->at++;
    reader->depth--;
    return true;
}

bool json_open(struct json_reader *reader, enum json_kind kind) {
    if (peek(reader) != (kind == JSON_OBJECT ? '{' : '['))
        return fail(reader, kind == JSON_OBJECT ? "expected a JSON object" : "expected a JSON array");
    _Static_assert(JSON_DEPTH_LIMIT == 512, "the message below has the limit");
    if (++reader->depth > JSON_DEPTH_LIMIT)
        return fail(reader, "the JSON is nested more than 512 deep");
    reader->at++;
    return !close_container(reader, kind);
}

bool json_next(struct json_reader *reader, enum json_kind kind) {
    if (close_container(reader, kind))
        return false;
    if (reader->at == reader->end || *reader->at != ',')
        return fail(reader, kind == JSON_OBJECT ? "expected a comma or }" : "expected a comma or ]");
    reader->at++;
    return true;
}

static inline bool expect_key(struct json_reader *reader) {
    return peek(reader) == '"' || fail(reader, "expected a key in double quotes");
}

static inline void pass_colon(struct json_reader *reader) {
    if (peek(reader) == ':')
        reader->at++;
    else
        fail(reader, "expected a colon after the key");
}

struct span json_read_key(struct json_reader *reader) {
    struct span key = expect_key(reader) ? read_string(reader) : span_make(NULL, 0);
    pass_colon(reader);
    return key;
}

struct span json_skip(struct json_reader *reader) {
    enum json_kind kind = json_peek(reader);
    const uint8_t *start = reader->at;
    if (kind == JSON_STRING) {
        scan_string(reader);
    } else if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
        for (bool more = json_open(reader, kind); more; more = json_next(reader, kind)) {
            if (kind == JSON_OBJECT && expect_key(reader)) {
                scan_string(reader);
                pass_colon(reader);
            }
            json_skip(reader);
        }
    } else {
        scan_scalar(reader, kind);
    }
    return span_make(start, (size_t)(reader->at - start));
}

static struct json *read_value(struct json_reader *reader);

static void read_items(struct json_reader *reader, struct json *parent) {
    struct json **link = &parent->first;
    for (bool more = json_open(reader, parent->kind); more; more = json_next(reader, parent->kind)) {
        struct span key = parent->kind == JSON_OBJECT ? json_read_key(reader) : span_make(NULL, 0);
        struct json *item = read_value(reader);
        if (!item)
            return;
        item->key = key;
        *link = item;
        link = &item->next;
        parent->len++;
    }
}

static struct json *read_value(struct json_reader *reader) {
    _Static_assert(JSON_TREE_LIMIT == 12000000, "the message below has the limit");
    if (++reader->tree_size > JSON_TREE_LIMIT)
        fail(reader, "the JSON has more than the limit of 12,000,000 values");
    struct json *json = arena_alloc(reader->arena, sizeof *json);
    *json = (struct json){.kind = json_peek(reader)};
    const uint8_t *start = reader->at;
    if (json->kind == JSON_STRING)
        json->text = read_string(reader);
    else if (json->kind == JSON_ARRAY || json->kind == JSON_OBJECT)
        read_items(reader, json);
    else
        scan_scalar(reader, json->kind);
    json->source = span_make(start, (size_t)(reader->at - start));
    if (json->kind == JSON_NUMBER)
        json->text = json->source;
    return reader->fault ? NULL : json;
}

struct json *json_read(struct json_reader *reader) {
    reader->tree_size = 0;
    return read_value(reader);
}

bool json_finish(struct json_reader *reader, struct error *error) {
    peek(reader);
    if (reader->at < reader->end)
        fail(reader, "there is more text after the JSON value");
    if (!reader->fault)
        return true;
    const uint8_t *line_start = reader->at;
    while (line_start > reader->text.data && line_start[-1] != '\n')
        line_start--;
    size_t line = json_line(reader->text, &(struct json){.source.data = reader->at});
    return error_set(error, "line %zu, column %zu: %s", line, (size_t)(reader->at - line_start) + 1, reader->fault);
}

const struct json *json_parse(struct arena *arena, struct span text, struct error *error) {
    struct json_reader reader = json_reader_of(arena, text);
    const struct json *json = json_read(&reader);
    return json_finish(&reader, error) ? json : NULL;
}
