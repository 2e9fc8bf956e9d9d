/* json_write.c: the JSON writer. */
#include "base/encoding.h"
#include "base/json.h"
#include "base/text.h"

#include <inttypes.h>

static void break_line(struct json_writer *writer) {
    if (!writer->pretty)
        return;
    buf_put_byte(writer->out, '\n');
    memset(buf_extend(writer->out, 2 * writer->depth), ' ', 2 * writer->depth);
}

/* Writes what goes before a value or a key, and returns where to write that. */
static inline struct buf *begin_value(struct json_writer *writer) {
    if (writer->depth && !writer->after_key) {
        if (writer->after_value)
            buf_put_byte(writer->out, ',');
        break_line(writer);
    }
    writer->after_key = false;
    writer->after_value = true;
    return writer->out;
}

static void begin_container(struct json_writer *writer, uint8_t bracket) {
    buf_put_byte(begin_value(writer), bracket);
    writer->depth++;
    writer->after_value = false;
}

static void end_container(struct json_writer *writer, uint8_t bracket) {
    writer->depth--;
    if (writer->after_value)
        break_line(writer);
    buf_put_byte(writer->out, bracket);
    writer->after_value = true;
}

void json_begin_object(struct json_writer *writer) {
    begin_container(writer, '{');
}

void json_end_object(struct json_writer *writer) {
    end_container(writer, '}');
}

void json_begin_array(struct json_writer *writer) {
    begin_container(writer, '[');
}

void json_end_array(struct json_writer *writer) {
    end_container(writer, ']');
}

struct json_writer *json_key_span(struct json_writer *writer, struct span key) {
    json_put_string(writer, key);
    buf_put_byte(writer->out, ':');
    if (writer->pretty)
        buf_put_byte(writer->out, ' ');
    writer->after_key = true;
    return writer;
}

struct json_writer *json_key(struct json_writer *writer, const char *key) {
    return json_key_span(writer, span_of_text(key));
}

void json_put_raw(struct json_writer *writer, struct span json) {
    buf_put(begin_value(writer), json);
}

void json_put_null(struct json_writer *writer) {
    buf_put_text(begin_value(writer), "null");
}

void json_put_bool(struct json_writer *writer, bool value) {
    buf_put_text(begin_value(writer), value ? "true" : "false");
}

/* With printf, numbers took two thirds of the time of writing a profile. */
void json_put_u64(struct json_writer *writer, uint64_t value) {
    size_t len = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        len++;
    for (uint8_t *digits = buf_extend(begin_value(writer), len); len--; value /= 10)
        digits[len] = (uint8_t)('0' + value % 10);
}

void json_put_i64(struct json_writer *writer, int64_t value) {
    buf_printf(begin_value(writer), "%" PRId64, value);
}

/* Writes the first character, and returns how many bytes it had. JSON goes to terminals too, so whatever is unsafe
 * there is escaped. */
static size_t put_character(struct buf *out, struct span text) {
    static const char specials[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    const char *special = memchr(specials, text.data[0], sizeof specials - 1);
    uint32_t code_point;
    size_t len = utf8_decode(text, &code_point);
    if (special)
        buf_printf(out, "\\%c", letters[special - specials]);
    else if (!len)
        buf_put_text(out, "\\ufffd");
    else if (!text_is_unsafe(code_point))
        buf_put(out, span_slice(text, 0, len));
    else if (code_point < 0x10000)
        buf_printf(out, "\\u%04x", code_point);
    else
        buf_printf(out, "\\u%04x\\u%04x", 0xd800 + ((code_point - 0x10000) >> 10), 0xdc00 + (code_point & 0x3ff));
    return MAX(len, 1);
}

static bool is_plain(uint8_t byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void json_put_string(struct json_writer *writer, struct span text) {
    struct buf *out = begin_value(writer);
    buf_put_byte(out, '"');
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        while (at < text.len && is_plain(text.data[at]))
            at++;
        buf_put(out, span_slice(text, start, at));
        if (at < text.len)
            at += put_character(out, span_slice(text, at, text.len));
    }
    buf_put_byte(out, '"');
}

void json_put_text(struct json_writer *writer, const char *text) {
    if (text)
        json_put_string(writer, span_of_text(text));
    else
        json_put_null(writer);
}

void json_put_hex(struct json_writer *writer, struct span bytes) {
    buf_put_byte(begin_value(writer), '"');
    hex_encode(writer->out, bytes);
    buf_put_byte(writer->out, '"');
}

void json_put_base64(struct json_writer *writer, struct span bytes) {
    buf_put_byte(begin_value(writer), '"');
    base64_put(writer->out, bytes);
    buf_put_byte(writer->out, '"');
}

void json_put_tree(struct json_writer *writer, const struct json *json) {
    switch (json->kind) {
    case JSON_NULL: json_put_null(writer); break;
    case JSON_FALSE:
    case JSON_TRUE: json_put_bool(writer, json->kind == JSON_TRUE); break;
    case JSON_NUMBER: json_put_raw(writer, json->text); break;
    case JSON_STRING: json_put_string(writer, json->text); break;
    case JSON_ARRAY:
        json_begin_array(writer);
        JSON_EACH(item, json)
            json_put_tree(writer, item);
        json_end_array(writer);
        break;
    case JSON_OBJECT:
        json_begin_object(writer);
        JSON_EACH(member, json)
            json_put_tree(json_key_span(writer, member->key), member);
        json_end_object(writer);
        break;
    }
}

void json_put_texts(struct json_writer *json, const char *const *texts, size_t count) {
    json_begin_array(json);
    for (size_t i = 0; i < count; i++)
        json_put_text(json, texts[i]);
    json_end_array(json);
}

void json_put_optional(struct json_writer *json, bool present, uint64_t number) {
    if (present)
        json_put_u64(json, number);
    else
        json_put_null(json);
}
