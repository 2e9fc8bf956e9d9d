/* json.h: reads JSON into a tree, keeping numbers as text so that none is rounded, and writes JSON.
 * A tree points into the text that it was read from, which must outlive it. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

enum { JSON_DEPTH_LIMIT = 512, JSON_TREE_LIMIT = 12000000 /* values, which take up to a gigabyte */ };

enum json_kind { JSON_NULL, JSON_FALSE, JSON_TRUE, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

/* A value. Those of an array or an object are a list, in the order of the text. */
struct json {
    enum json_kind kind;
    struct span key;    /* its name, if it is in an object */
    struct span text;   /* a string without its escapes, or a number as it was written */
    struct span source; /* all of the value, in the text that was read */
    size_t len;         /* how many values it holds */
    struct json *first, *next;
};

#define JSON_EACH(item, parent) for (const struct json *item = json_first(parent); item; item = item->next)

/* Reads a whole document, with or without a byte-order mark. An error gives the line and the column. */
const struct json *json_parse(struct arena *arena, struct span text, struct error *error);

/* These take a null value, or one of another kind, and then find nothing, so that they chain. */

static inline const struct json *json_first(const struct json *parent) {
    return parent ? parent->first : NULL;
}

static inline bool json_is(const struct json *json, enum json_kind kind) {
    return json && json->kind == kind;
}

const struct json *json_get(const struct json *object, const char *key);
const struct json *json_at(const struct json *array, size_t index);

static inline struct span json_text(const struct json *json) {
    return json ? json->text : span_make(NULL, 0);
}

/* A whole number in range, bare or in quotes. */
bool json_to_u64(const struct json *json, uint64_t *number);
bool json_to_i64(const struct json *json, int64_t *number);

/* The value for a message, cut short and safe to print: "an array of 3", "\"abc\"", "17", or "nothing" for null. */
const char *json_describe(struct arena *arena, const struct json *json);

/* The way from a value to one inside it, safe to print: ".users[2].name", or "" if they are the same. */
const char *json_path(struct arena *arena, const struct json *from, const struct json *to);

/* The line, from 1, of a value that was read from `text`. */
size_t json_line(struct span text, const struct json *json);

/* Reading piece by piece, for a document too large to be a tree. After a fault every call returns false or null.
 *
 *     for (bool more = json_open(&reader, JSON_OBJECT); more; more = json_next(&reader, JSON_OBJECT))
 *         if (span_is(json_read_key(&reader), "name")) name = json_read(&reader); else json_skip(&reader);
 *     if (!json_finish(&reader, error)) ...
 */
struct json_reader {
    struct arena *arena; /* for trees, and for strings that have escapes; the caller may change it between calls */
    struct span text;
    const uint8_t *at, *end;
    unsigned depth;
    size_t tree_size;  /* of the one that is being read */
    const char *fault; /* what is wrong at `at` */
};

struct json_reader json_reader_of(struct arena *arena, struct span text);
enum json_kind json_peek(struct json_reader *reader);            /* by the next value's first character */
bool json_open(struct json_reader *reader, enum json_kind kind); /* enters; false, and leaves, if it is empty */
bool json_next(struct json_reader *reader, enum json_kind kind); /* passes a comma; false, and leaves, at the end */
struct span json_read_key(struct json_reader *reader);
struct json *json_read(struct json_reader *reader);
struct span json_skip(struct json_reader *reader); /* checks a value without building it, and returns its source */
bool json_finish(struct json_reader *reader, struct error *error); /* false after a fault, or if text is left */

/* Writing: `struct json_writer writer = {.out = &buf, .pretty = true};`. Commas and indents take care of themselves. */
struct json_writer {
    struct buf *out;
    bool pretty; /* a line for each value, indented by two spaces */
    unsigned depth;
    bool after_value, after_key;
};

void json_begin_object(struct json_writer *writer);
void json_end_object(struct json_writer *writer);
void json_begin_array(struct json_writer *writer);
void json_end_array(struct json_writer *writer);

/* Both return the writer, so that a member is one line: `json_put_u64(json_key(writer, "cpu"), cpu)`. */
struct json_writer *json_key(struct json_writer *writer, const char *key);
struct json_writer *json_key_span(struct json_writer *writer, struct span key);

void json_put_null(struct json_writer *writer);
void json_put_bool(struct json_writer *writer, bool value);
void json_put_u64(struct json_writer *writer, uint64_t value);
void json_put_i64(struct json_writer *writer, int64_t value);
void json_put_string(struct json_writer *writer, struct span text); /* bytes that are not UTF-8 become U+FFFD */
void json_put_text(struct json_writer *writer, const char *text);   /* null for a null pointer */
void json_put_hex(struct json_writer *writer, struct span bytes);
void json_put_base64(struct json_writer *writer, struct span bytes);
void json_put_raw(struct json_writer *writer, struct span json); /* a value that is JSON already */
void json_put_tree(struct json_writer *writer, const struct json *json);
void json_put_texts(struct json_writer *json, const char *const *texts, size_t count);
void json_put_optional(struct json_writer *json, bool present, uint64_t number); /* or null */
