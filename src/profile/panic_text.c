/* panic_text.c: reads as much of Rust as that takes: words, brackets, and the comments and strings that hide them. */
#include "profile/panic_text.h"

#include "base/text.h"
#include "spec/spec.h"

#include <ctype.h>

static const struct panic_word {
    const char *word;
    enum panic_kind kind;
    bool has_test; /* it brings its own branch, so the branch of a block around it does not lead to it */
} panic_words[] = {
    {"panic!", PANIC_TRAP, false},
    {"unreachable!", PANIC_TRAP, false},
    {"unimplemented!", PANIC_TRAP, false},
    {"todo!", PANIC_TRAP, false},
    {"assert!", PANIC_TRAP, true},
    {"assert_eq!", PANIC_TRAP, true},
    {"assert_ne!", PANIC_TRAP, true},
    {"unwrap", PANIC_TRAP, true},
    {"unwrap_optimized", PANIC_TRAP, true},
    {"expect", PANIC_TRAP, true},
    {"panic_with_error!", PANIC_ERROR, false},
    {"panic_with_error", PANIC_ERROR, false},
    {"assert_with_error!", PANIC_ERROR, true},
};

/* Bounds the work on a file that is not Rust, or whose brackets do not match. */
enum { STATEMENT_LIMIT = 16 << 10, DEPTH_LIMIT = 64, ASSERTION_LINES = 6 };

struct lexer {
    struct span rest;
    uint32_t line;
};

static void advance(struct lexer *lexer, size_t len) {
    len = MIN(len, lexer->rest.len);
    for (size_t i = 0; i < len; i++)
        lexer->line += lexer->rest.data[i] == '\n';
    lexer->rest = span_slice(lexer->rest, len, lexer->rest.len);
}

static void skip_past(struct lexer *lexer, const char *end, bool has_escapes) {
    while (lexer->rest.len && !span_starts_with(lexer->rest, end))
        advance(lexer, has_escapes && *lexer->rest.data == '\\' ? 2 : 1);
    advance(lexer, strlen(end));
}

static bool is_letter(uint8_t byte) {
    return isalnum(byte) || byte == '_' || byte >= 0x80;
}

static void skip_space(struct lexer *lexer) {
    while (lexer->rest.len) {
        if (span_starts_with(lexer->rest, "//"))
            skip_past(lexer, "\n", false);
        else if (span_starts_with(lexer->rest, "/*"))
            skip_past(lexer, "*/", false);
        else if (isspace(*lexer->rest.data))
            advance(lexer, 1);
        else
            return;
    }
}

/* A word with any `!` of a macro, a literal, an arrow, a shift or one other character. Empty at the end. */
static struct span next_token(struct lexer *lexer) {
    skip_space(lexer);
    struct span from = lexer->rest;
    size_t len = 0;
    while (len < from.len && is_letter(from.data[len]))
        len++;
    struct span after = span_slice(from, len, from.len);
    /* A lifetime opens with a quote too. */
    bool is_character = from.len > 2 && from.data[0] == '\'' && (from.data[1] == '\\' || from.data[2] == '\'');
    if (len) {
        advance(lexer, len + (span_starts_with(after, "!") && !span_starts_with(after, "!=")));
    } else if (is_character || span_starts_with(from, "\"")) {
        advance(lexer, 1);
        skip_past(lexer, is_character ? "'" : "\"", true);
    } else {
        advance(lexer,
                1 + (span_starts_with(from, "=>") || span_starts_with(from, "->") || span_starts_with(from, "<<")));
    }
    return span_slice(from, 0, from.len - lexer->rest.len);
}

static bool is_any(struct span token, const char *characters) {
    return token.len == 1 && *token.data && strchr(characters, *token.data);
}

/* The text of a call, whose name was the last token. */
static struct span call_text(struct lexer lexer, struct span name) {
    int depth = 0;
    do {
        struct span token = next_token(&lexer);
        depth += is_any(token, "([{") - is_any(token, ")]}");
    } while (depth > 0 && lexer.rest.len);
    return span_make(name.data, (size_t)(lexer.rest.data - name.data));
}

/* An operator after an operand: `a * b` and `a[i]`, but not `*b` or `&[i]`. */
static bool can_panic(struct span before, struct span token) {
    bool is_keyword = span_is(before, "if") || span_is(before, "match") || span_is(before, "in");
    bool is_operand = before.len && !is_keyword && (is_letter(before.data[before.len - 1]) || is_any(before, ")]?"));
    return is_operand && (is_any(token, "+-*/%[") || span_is(token, "<<"));
}

/* After a block's end. The `if` of an `else if` has a branch of its own. */
static bool goes_on(struct lexer lexer) {
    struct span token = next_token(&lexer);
    return span_is(token, "else") ? !span_is(next_token(&lexer), "if") : is_any(token, ".)");
}

static bool ends_line(struct lexer lexer) {
    uint32_t line = lexer.line;
    skip_space(&lexer);
    return lexer.line > line;
}

static const struct panic_word *panic_word_of(struct span token, enum panic_kind kind) {
    for (const struct panic_word *word = panic_words; word < panic_words + COUNT_OF(panic_words); word++)
        if (word->kind == kind && span_is(token, word->word))
            return word;
    return NULL;
}

static void add_panic(struct panic_texts *found, struct lexer lexer, struct span name) {
    if (found->count < PANIC_LIMIT)
        found->items[found->count++] = (struct panic_text){lexer.line, call_text(lexer, name)};
}

static struct lexer lexer_at(struct span source, uint32_t line) {
    for (uint32_t at = 1; at < line && source.len; at++)
        text_take_line(&source);
    return (struct lexer){span_slice(source, 0, MIN(source.len, STATEMENT_LIMIT)), line};
}

/* A long `assert!` has its condition on a later line than its name. */
static bool add_assertion_around(struct panic_texts *found, struct span source, uint32_t line, enum panic_kind kind) {
    struct lexer lexer = lexer_at(source, line - MIN(line - 1, ASSERTION_LINES));
    const uint8_t *start = lexer_at(source, line).rest.data;
    for (struct span token; !found->count && (token = next_token(&lexer)).len && lexer.line < line;)
        if (span_starts_with(token, "assert") && panic_word_of(token, kind) &&
            token.data + call_text(lexer, token).len > start)
            add_panic(found, lexer, token);
    return found->count;
}

/* After `if ok { return }` or a loop that found nothing, the next statement is what the branch leads to. */
static void add_next_statement(struct panic_texts *found, struct lexer lexer, enum panic_kind kind) {
    struct span token = next_token(&lexer);
    const struct panic_word *word = panic_word_of(token, kind);
    if (word && !word->has_test)
        add_panic(found, lexer, token);
}

struct panic_texts panic_texts_from(struct span source, uint32_t line, enum panic_kind kind) {
    struct panic_texts found = {0};
    if (!line || add_assertion_around(&found, source, line, kind))
        return found;
    struct lexer lexer = lexer_at(source, line);
    bool is_guarded[DEPTH_LIMIT]; /* by open brace. That of a match's arm or of a closure needs no branch to enter. */
    int braces = 0, guards = 0, brackets = 0;
    for (struct span before = {0}, token; (token = next_token(&lexer)).len && braces < DEPTH_LIMIT; before = token) {
        found.line_computes |= kind == PANIC_TRAP && lexer.line == line && can_panic(before, token);
        brackets = MAX(brackets + is_any(token, "([") - is_any(token, ")]"), 0);
        const struct panic_word *word = panic_word_of(token, kind);
        if (word && guards <= !word->has_test) {
            add_panic(&found, lexer, token);
            if (word->has_test) /* a later `unwrap` of the same chain is for a later call's result */
                break;
        } else if (is_any(token, "{")) {
            guards += is_guarded[braces++] = !span_is(before, "=>") && !is_any(before, "|");
        } else if (is_any(token, "}") && (braces || before.len)) { /* the line may open with `} else if` */
            if (!braces)
                break;
            guards -= is_guarded[--braces];
            if (!braces && !brackets && !goes_on(lexer)) {
                add_next_statement(&found, lexer, kind);
                break;
            }
        } else if (is_any(token, ";,") && !braces && !brackets && ends_line(lexer)) { /* not as in `Map<A, B>` */
            break;
        }
    }
    return found;
}

static bool has_word(struct span text, struct span word) {
    struct lexer lexer = {text, 0};
    for (struct span token; (token = next_token(&lexer)).len;)
        if (span_equal(token, word))
            return true;
    return false;
}

/* The case must be named. The enum breaks a tie, and need not be: `use` can rename or hide it. */
struct span panic_text_choose(struct span text, struct span names) {
    struct span best = {0};
    int best_score = 0, ties = 0;
    while (names.len) {
        struct lexer lexer = {names, 0};
        struct span type = next_token(&lexer);
        skip_past(&lexer, "::", false);
        struct span option = next_token(&lexer), name = span_slice(names, 0, names.len - lexer.rest.len);
        int score = has_word(text, option) ? 1 + has_word(text, type) : 0;
        ties = score > best_score ? 0 : ties + (score == best_score);
        best = score > best_score ? name : best;
        best_score = MAX(best_score, score);
        skip_past(&lexer, SPEC_NAME_SEPARATOR, false);
        names = lexer.rest;
    }
    return ties ? (struct span){0} : best;
}
