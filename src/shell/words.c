/* words.c: finds where words end, then takes their quotes off and fills in their variables. */
#include "shell/words.h"

#include "shell/arithmetic.h"

#include <ctype.h>
#include <inttypes.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Each of these is the length of what `text` starts with, or 0. */

static size_t newline_length(const char *text) {
    return starts_with(text, "\r\n") ? 2 : *text == '\n' || *text == '\r';
}

static size_t space_length(const char *text) {
    return starts_with(text, "\u00a0") ? 2 : *text == ' ' || *text == '\t';
}

static size_t continuation_length(const char *text) {
    size_t before = *text == '\\' ? 1 + strspn(text + 1, " \t") : 0;
    return before && newline_length(text + before) ? before + newline_length(text + before) : 0;
}

/* A word processor puts these in place of quotes and dashes, and they would pass for part of a value. */
static bool is_typographic(const char *text) {
    static const char *const marks[] = {"\u2018", "\u2019", "\u201c", "\u201d", "\u2013", "\u2014"};
    for (size_t i = 0; i < COUNT_OF(marks) && (uint8_t)*text > 0x7f; i++)
        if (starts_with(text, marks[i]))
            return true;
    return false;
}

/* Whether a backslash at `text` makes the next character stand for itself, inside `quote` or, for 0, outside. */
static bool is_escape(const char *text, char quote) {
    return text[0] == '\\' && text[1] && quote != '\'' && (!quote || strchr("\"\\$", text[1]));
}

/* Opens or closes `*quote` if the character does so. */
static bool take_quote(char character, char *quote) {
    if (*quote ? character != *quote : character != '"' && character != '\'')
        return false;
    *quote = *quote ? 0 : character;
    return true;
}

static bool read_word(struct word_reader *reader, struct buf *word, struct error *error) {
    char quote = 0;
    size_t parentheses = 0; /* that are open in a $(( )) */
    for (const char *at; at = reader->next, *at && !newline_length(at);) {
        if (continuation_length(at)) {
            reader->next += continuation_length(at);
            reader->line++;
            continue;
        }
        if (!quote && !parentheses && space_length(at))
            break;
        if (!quote && is_typographic(at))
            return error_set(error, "`%.3s` is a typographic mark: type a plain quote or dash, or put it in quotes",
                             at);
        size_t len = 1;
        if (is_escape(at, quote) || starts_with(at, "$$")) {
            len = 2;
        } else if (!quote && starts_with(at, "$((")) {
            len = 3;
            parentheses += 2;
        } else if (parentheses) {
            parentheses += (*at == '(') - (*at == ')');
        } else {
            take_quote(*at, &quote);
        }
        buf_put(word, span_make(at, len));
        reader->next += len;
    }
    if (quote)
        return error_set(error, "a quote is not closed in `%.80s`", buf_text(word));
    return !parentheses || error_set(error, "$(( is not closed in `%.80s`", buf_text(word));
}

bool words_read_line(struct word_reader *reader, struct arena *arena, word_list *words, struct error *error) {
    for (const char *at; at = reader->next, *at && !newline_length(at);) {
        if (*at == '#') {
            reader->next += strcspn(at, "\r\n");
        } else if (space_length(at) || continuation_length(at)) {
            reader->next += space_length(at) + continuation_length(at);
            reader->line += *at == '\\';
        } else {
            struct buf word = {0};
            bool ok = read_word(reader, &word, error);
            LIST_PUSH(arena, words, (const char *)buf_finish(&word, arena).data);
            if (!ok)
                return false;
        }
    }
    reader->next += newline_length(reader->next);
    reader->line++;
    return true;
}

/* The length of the name at `text`, with the field that only an account's name has. */
static size_t name_and_field_length(const char *text) {
    size_t len = word_name_length(text);
    if (!len || text[len] != '.')
        return len;
    struct span field = span_make(text + len + 1, word_name_length(text + len + 1));
    return span_is(field, "key") || span_is(field, "signature") ? len + 1 + field.len : len;
}

/* Expands what follows a dollar at `*text`, and passes it. */
static bool expand_dollar(const char **text, const struct variables *variables, struct buf *out, struct error *error) {
    const char *at = *text + 1;
    if (*at == '$') {
        *text += 2;
        buf_put_byte(out, '$');
        return true;
    }
    if (starts_with(at, "((")) {
        *text += 3;
        return arithmetic_expand(text, variables, out, error);
    }
    bool braced = *at == '{';
    struct span name = span_make(at + braced, braced ? strcspn(at + 1, "}") : name_and_field_length(at));
    if (!name.len || (braced && at[1 + name.len] != '}'))
        return error_set(error, "no variable follows the dollar in `%.20s`; a dollar itself is written $$", *text);
    *text = at + name.len + 2 * braced;
    return variables->append(variables->data, name, out, error);
}

static bool expand(const char *text, bool quoted, const struct variables *variables, struct buf *out,
                   struct error *error) {
    char quote = 0;
    while (*text) {
        if (quoted && take_quote(*text, &quote)) {
            text++;
        } else if (*text != '$' || !variables) {
            text += quoted && is_escape(text, quote);
            buf_put_byte(out, *text++);
        } else if (!expand_dollar(&text, variables, out, error)) {
            return false;
        }
        if (out->len > WORD_MAX_SIZE)
            return error_set(error, "a word is longer than the limit of %d bytes", WORD_MAX_SIZE);
    }
    return true;
}

bool word_expand(const char *word, const struct variables *variables, struct buf *out, struct error *error) {
    return expand(word, true, variables, out, error);
}

bool word_substitute(const char *text, const struct variables *variables, struct buf *out, struct error *error) {
    return expand(text, false, variables, out, error);
}

bool words_split(const char *text, struct arena *arena, word_list *words, struct error *error) {
    size_t first = words->len;
    for (struct word_reader reader = {text, 1}; *reader.next;)
        if (!words_read_line(&reader, arena, words, error))
            return false;
    for (size_t i = first; i < words->len; i++) {
        struct buf bare = {0};
        bool ok = word_expand(words->items[i], NULL, &bare, error);
        words->items[i] = (const char *)buf_finish(&bare, arena).data;
        if (!ok)
            return false;
    }
    return true;
}

bool word_to_number(const char *word, uint64_t most, uint64_t *number, struct error *error) {
    if (!isdigit((uint8_t)*word) || word[strspn(word, "0123456789_")])
        return error_set(error, "`%.80s` is not a whole number, such as 2000000 or 2_000_000", word);
    *number = 0;
    for (const char *at = word; *at; at++)
        if (*at != '_' && (__builtin_mul_overflow(*number, 10, number) ||
                           __builtin_add_overflow(*number, *at - '0', number) || *number > most))
            return error_set(error, "`%.80s` is more than the limit of %" PRIu64, word, most);
    return true;
}

bool word_split_field(struct span name, struct span *owner, struct span *field) {
    for (size_t dot = name.len; dot-- > 0;) {
        if (name.data[dot] == '.') {
            *owner = span_slice(name, 0, dot);
            *field = span_slice(name, dot + 1, name.len);
            return true;
        }
    }
    return false;
}
