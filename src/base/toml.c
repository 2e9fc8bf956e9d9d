/* toml.c: the TOML reader. It is stricter about what could be misread than about what is merely irregular. */
#include "base/toml.h"

#include "base/encoding.h"
#include "base/intern.h"
#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>

/* How a value came to be, which decides what may still be added to it. */
enum origin { IMPLIED, HEADED, DOTTED, TABLE_ARRAY, CLOSED };

struct node {
    struct json json;
    struct json *last;
    enum origin origin;
    unsigned depth;
};

struct reader {
    struct arena *arena;
    const uint8_t *at, *end;
    const char *fault;
    struct intern names; /* a table's address, then a key */
    LIST(struct node *) members;
};

/* Ends the text here, so that no loop gets any further. */
static void *fail(struct reader *r, const char *fault) {
    r->fault = r->fault ? r->fault : fault;
    r->end = r->at;
    return NULL;
}

static struct span rest(const struct reader *r) {
    return span_make(r->at, (size_t)(r->end - r->at));
}

static bool take(struct reader *r, const char *word) {
    bool found = span_starts_with(rest(r), word);
    r->at += found ? strlen(word) : 0;
    return found;
}

/* Letters, digits and the `others`. */
static struct span take_word(struct reader *r, const char *others) {
    const uint8_t *start = r->at;
    while (r->at < r->end && *r->at && (isalnum(*r->at) || strchr(others, *r->at)))
        r->at++;
    return span_make(start, (size_t)(r->at - start));
}

static void skip_spaces(struct reader *r) {
    while (r->at < r->end && (*r->at == ' ' || *r->at == '\t'))
        r->at++;
}

static bool take_newline(struct reader *r) {
    return take(r, "\n") || take(r, "\r\n");
}

/* Passes spaces and a comment, and says whether the line ended. */
static bool take_line_end(struct reader *r) {
    skip_spaces(r);
    if (take(r, "#"))
        while (r->at < r->end && *r->at != '\n' && *r->at != '\r')
            r->at++;
    return take_newline(r);
}

static void skip_blank_lines(struct reader *r) {
    for (bool more = true; more;)
        more = take_line_end(r);
}

/* Strings */

static void read_escape(struct reader *r, struct buf *text) {
    static const char letters[] = "\"\\befnrt", meanings[] = "\"\\\b\033\f\n\r\t";
    const char *letter = r->at < r->end ? memchr(letters, *r->at, sizeof letters - 1) : NULL;
    if (letter) {
        r->at++;
        buf_put_byte(text, meanings[letter - letters]);
        return;
    }
    size_t digits = take(r, "u") ? 4 : take(r, "U") ? 8 : 0;
    uint32_t code_point = digits ? 0 : UINT32_MAX;
    for (; digits && r->at < r->end && hex_digit(*r->at) >= 0; digits--)
        code_point = code_point << 4 | (uint32_t)hex_digit(*r->at++);
    uint8_t bytes[4];
    if (digits || code_point > 0x10ffff || (code_point >= 0xd800 && code_point <= 0xdfff))
        fail(r, "TOML has no such escape; a backslash is written \\\\");
    else
        buf_put(text, span_make(bytes, utf8_encode(code_point, bytes)));
}

/* A backslash at the end of a line joins the next text to it. */
static bool take_continuation(struct reader *r) {
    const uint8_t *start = r->at;
    bool joined = false;
    for (skip_spaces(r); take_newline(r); skip_spaces(r))
        joined = true;
    r->at = joined ? r->at : start;
    return joined;
}

/* From its opening quote. */
static struct span read_string(struct reader *r) {
    const char *triple = *r->at == '"' ? "\"\"\"" : "'''", *single = triple + 2;
    bool multiline = take(r, triple);
    if (multiline)
        take_newline(r);
    else
        take(r, single);
    struct buf text = {0};
    while (!r->fault && !take(r, multiline ? triple : single)) {
        if (multiline && take_newline(r))
            buf_put_byte(&text, '\n');
        else if (r->at == r->end || *r->at == '\n' || *r->at == '\r')
            fail(r, "a string does not end; is a quote missing?");
        else if (*single != '"' || !take(r, "\\"))
            buf_put_byte(&text, *r->at++);
        else if (!multiline || !take_continuation(r))
            read_escape(r, &text);
    }
    for (int extra = 0; multiline && extra < 2 && take(r, single); extra++)
        buf_put_byte(&text, *single);
    return buf_finish(&text, r->arena);
}

static bool at_quote(const struct reader *r) {
    return r->at < r->end && (*r->at == '"' || *r->at == '\'');
}

/* Numbers and dates */

/* Copies digits of the base, with single underscores between them, and returns whether there were any. */
static bool copy_digits(struct reader *word, int base, struct buf *out) {
    do {
        const uint8_t *start = word->at;
        while (word->at < word->end && hex_digit(*word->at) >= 0 && hex_digit(*word->at) < base)
            buf_put_byte(out, *word->at++);
        if (word->at == start)
            return false;
    } while (take(word, "_"));
    return true;
}

static bool copy(struct reader *word, const char *text, struct buf *out) {
    bool found = take(word, text);
    buf_put_text(out, found ? text : "");
    return found;
}

static bool copy_in_decimal(struct reader *word, int base, struct buf *out) {
    bool valid = copy_digits(word, base, out);
    int64_t value = 0;
    for (size_t i = 0; valid && i < out->len; i++)
        valid = !__builtin_mul_overflow(value, base, &value) &&
                !__builtin_add_overflow(value, hex_digit(out->data[i]), &value);
    out->len = 0;
    buf_printf(out, "%" PRId64, value);
    return valid;
}

static bool copy_number(struct reader *word, struct buf *out) {
    int base = take(word, "0x") ? 16 : take(word, "0o") ? 8 : take(word, "0b") ? 2 : 10;
    if (base != 10)
        return copy_in_decimal(word, base, out);
    if (!take(word, "+"))
        copy(word, "-", out);
    if (copy(word, "inf", out) || copy(word, "nan", out))
        return true;
    if (!(copy(word, "0", out) || copy_digits(word, 10, out)) || (copy(word, ".", out) && !copy_digits(word, 10, out)))
        return false;
    if (!copy(word, "e", out) && !copy(word, "E", out))
        return true;
    if (!take(word, "+"))
        copy(word, "-", out);
    return copy_digits(word, 10, out);
}

/* Whether text opens with the pattern, in which 0 is any digit. */
static bool opens_like(struct span text, const char *pattern) {
    for (size_t i = 0; pattern[i]; i++)
        if (i == text.len || (pattern[i] == '0' ? !isdigit(text.data[i]) : text.data[i] != (uint8_t)pattern[i]))
            return false;
    return true;
}

static void read_word(struct reader *r, struct json *json) {
    const uint8_t *start = r->at;
    bool is_date = opens_like(rest(r), "0000-00-00") || opens_like(rest(r), "00:00");
    if (opens_like(rest(r), "0000-00-00 00:"))
        r->at += strlen("0000-00-00 ");
    take_word(r, "_+-.:");
    struct reader word = {.at = start, .end = r->at};
    if (is_date) {
        json->kind = JSON_STRING;
        json->text = rest(&word);
    } else if (span_is(rest(&word), "true") || span_is(rest(&word), "false")) {
        json->kind = *start == 't' ? JSON_TRUE : JSON_FALSE;
    } else {
        struct buf number = {0};
        if (!copy_number(&word, &number) || word.at != word.end)
            fail(r, "expected a value; text goes in quotes");
        json->kind = JSON_NUMBER;
        json->text = buf_finish(&number, r->arena);
    }
}

/* Tables and arrays */

static struct node *append(struct reader *r, struct node *parent, enum json_kind kind, enum origin origin) {
    _Static_assert(JSON_DEPTH_LIMIT == 512, "the message below has the limit");
    if (parent->depth == JSON_DEPTH_LIMIT)
        return fail(r, "the TOML is nested more than 512 deep");
    struct node *node = ARENA_NEW(r->arena, struct node);
    *node = (struct node){.json = {.kind = kind, .source.data = r->at}, .origin = origin, .depth = parent->depth + 1};
    *(parent->last ? &parent->last->next : &parent->json.first) = &node->json;
    parent->last = &node->json;
    parent->json.len++;
    return node;
}

/* Reads one part of a key. If the table lacks that member, it gets an implied table, and `*is_new` is set. */
static struct node *read_member(struct reader *r, struct node *table, bool *is_new) {
    skip_spaces(r);
    bool quoted = at_quote(r);
    struct span key = quoted ? read_string(r) : take_word(r, "_-");
    if (r->fault || (!quoted && !key.len))
        return fail(r, "expected a key");
    skip_spaces(r);
    uintptr_t address = (uintptr_t)table;
    struct buf name = {0};
    buf_put(&name, SPAN_OF(address));
    buf_put(&name, key);
    uint32_t number = intern_add(&r->names, r->arena, buf_span(&name));
    buf_free(&name);
    *is_new = number == r->members.len;
    if (!*is_new)
        return r->members.items[number];
    struct node *member = append(r, table, JSON_OBJECT, IMPLIED);
    LIST_PUSH(r->arena, &r->members, member);
    if (member)
        member->json.key = key;
    return member;
}

/* Reads a dotted key, of a header or of a pair, and returns what its last part names. */
static struct node *read_key(struct reader *r, struct node *table, bool in_header, bool *is_new) {
    struct node *node = read_member(r, table, is_new);
    while (node && take(r, ".")) {
        if (*is_new && !in_header)
            node->origin = DOTTED;
        if (node->origin == CLOSED || (!in_header && node->origin != DOTTED))
            return fail(r, "this adds to a key that is defined already");
        node = read_member(r, node->origin == TABLE_ARRAY ? (struct node *)node->last : node, is_new);
    }
    return node;
}

static void read_value(struct reader *r, struct node *node);

static void read_pair(struct reader *r, struct node *table) {
    bool is_new;
    struct node *node = read_key(r, table, false, &is_new);
    if (node && !is_new)
        fail(r, "this key is there twice");
    else if (node && !take(r, "="))
        fail(r, "expected = after the key");
    else if (node)
        read_value(r, node);
}

static void read_items(struct reader *r, struct node *parent, enum json_kind kind, const char *close) {
    parent->json.kind = kind;
    for (skip_blank_lines(r); !r->fault && !take(r, close); skip_blank_lines(r)) {
        struct node *item = kind == JSON_ARRAY ? append(r, parent, JSON_NULL, CLOSED) : NULL;
        if (item)
            read_value(r, item);
        else
            read_pair(r, parent);
        skip_blank_lines(r);
        if (!take(r, ",") && !span_starts_with(rest(r), close))
            fail(r, kind == JSON_ARRAY ? "expected a comma or ]" : "expected a comma or }");
    }
}

static void read_value(struct reader *r, struct node *node) {
    skip_spaces(r);
    const uint8_t *start = r->at;
    if (take(r, "[")) {
        read_items(r, node, JSON_ARRAY, "]");
    } else if (take(r, "{")) {
        read_items(r, node, JSON_OBJECT, "}");
    } else if (at_quote(r)) {
        node->json.kind = JSON_STRING;
        node->json.text = read_string(r);
    } else {
        read_word(r, &node->json);
    }
    node->origin = CLOSED;
    node->json.source = span_make(start, (size_t)(r->at - start));
}

/* After the first bracket of [TABLE] or [[ARRAY]]. Returns the table that the next pairs go into. */
static struct node *read_header(struct reader *r, struct node *root) {
    bool is_array = take(r, "["), is_new;
    struct node *node = read_key(r, root, true, &is_new);
    if (!node || !take(r, is_array ? "]]" : "]"))
        return fail(r, "expected ] after the table's name");
    if (!is_new && node->origin != (is_array ? TABLE_ARRAY : IMPLIED))
        return fail(r, "this table is there twice");
    node->origin = is_array ? TABLE_ARRAY : HEADED;
    node->json.kind = is_array ? JSON_ARRAY : JSON_OBJECT;
    return is_array ? append(r, node, JSON_OBJECT, HEADED) : node;
}

const struct json *toml_parse(struct arena *arena, struct span text, struct error *error) {
    text = text.len ? text_without_bom(text) : span_of_text("");
    struct reader r = {.arena = arena, .at = text.data, .end = text.data + text.len};
    struct node *root = ARENA_NEW(arena, struct node), *table = root;
    root->json = (struct json){.kind = JSON_OBJECT, .source = text};
    for (skip_blank_lines(&r); table && r.at < r.end; skip_blank_lines(&r)) {
        if (take(&r, "["))
            table = read_header(&r, root);
        else
            read_pair(&r, table);
        if (!take_line_end(&r) && r.at < r.end)
            fail(&r, "expected the end of the line");
    }
    if (!r.fault)
        return &root->json;
    error_set(error, "line %zu: %s", json_line(text, &(struct json){.source.data = r.at}), r.fault);
    return NULL;
}
