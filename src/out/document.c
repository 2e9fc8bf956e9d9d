/* document.c: lays a document out in columns for a terminal, or escapes it for Markdown. */
#include "out/document.h"

#include "base/text.h"
#include "profile/figures.h"

#include <ctype.h>

enum { GAP = 2, LEAST_CUT_WIDTH = 40 };

struct column {
    enum column_kind kind;
    const char *title;
    size_t width; /* 0 while it has only empty cells */
};

struct cell {
    enum style style;
    const char *text;
};

struct document document_begin(struct buf *out, bool markdown, const struct format_options *options) {
    return (struct document){
        .terminal = terminal_of(out, NULL, options), .markdown = markdown, .is_narrow = options->columns};
}

void document_end(struct document *document) {
    arena_free(&document->arena);
}

/* Sets `text` to the arguments after `format`, formatted and made safe. */
#define FORMAT_SAFELY(text)                                                                                            \
    va_list args;                                                                                                      \
    va_start(args, format);                                                                                            \
    const char *text = text_safe(&document->arena, span_of_text(arena_vprintf(&document->arena, format, args)));       \
    va_end(args)

/* Returns whether it is the first. */
static bool begin_block(struct document *document) {
    bool first = !document->has_begun;
    document->has_begun = true;
    if (!first)
        buf_put_byte(document->terminal.out, '\n');
    return first;
}

/* Markdown */

static bool is_markup(const char *text, const char *at) {
    if (*at == '_')
        return at == text || !isalnum((uint8_t)at[-1]) || !isalnum((uint8_t)at[1]);
    return strchr("\\`*[]|#&~$@", *at) || (*at == ':' && at[1] == '/');
}

static void put_escaped(struct buf *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '<')
            buf_put_text(out, "&lt;");
        else
            buf_printf(out, "%s%c", is_markup(text, at) ? "\\" : "", *at);
    }
}

/* Renderers differ on what ends a code span or a cell, so doubtful code is set as plain text. */
static void put_code(struct buf *out, const char *text) {
    if (!*text || strchr(text, '`') || strstr(text, "\\|")) {
        put_escaped(out, text);
        return;
    }
    buf_put_byte(out, '`');
    for (; *text; text++)
        buf_printf(out, "%s%c", *text == '|' ? "\\" : "", *text);
    buf_put_byte(out, '`');
}

static void put_markdown_row(struct document *document, const struct cell *cells, bool is_data) {
    struct buf *out = document->terminal.out;
    for (size_t i = 0; i < document->columns.len; i++) {
        if (!document->columns.items[i].width)
            continue;
        const char *emphasis = cells[i].style == STYLE_BAD && *cells[i].text ? "**" : "";
        buf_printf(out, "| %s", emphasis);
        (is_data && document->columns.items[i].kind == COLUMN_CODE ? put_code : put_escaped)(out, cells[i].text);
        buf_printf(out, "%s ", emphasis);
    }
    buf_put_text(out, "|\n");
}

/* A terminal */

static void put_terminal_row(struct document *document, const struct cell *cells) {
    struct terminal *terminal = &document->terminal;
    size_t start = GAP;
    for (size_t i = 0; i < document->columns.len; i++) {
        const struct column *column = &document->columns.items[i];
        struct span text = span_of_text(cells[i].text);
        if (!column->width)
            continue;
        terminal_pad(terminal, column->kind == COLUMN_NUMBER ? start + column->width - terminal_width_of(text) : start);
        bool may_cut = document->is_narrow && i + 1 == document->columns.len && column->kind == COLUMN_CODE;
        terminal_put_cut(terminal, cells[i].style, text,
                         may_cut ? MAX(terminal_room(terminal), LEAST_CUT_WIDTH) : SIZE_MAX);
        start += column->width + GAP;
    }
    terminal_end_line(terminal);
}

/* Both */

void document_heading(struct document *document, enum style style, const char *format, ...) {
    FORMAT_SAFELY(text);
    bool is_title = begin_block(document);
    if (document->markdown) {
        buf_put_text(document->terminal.out, is_title ? "## " : "### ");
        put_escaped(document->terminal.out, text);
        buf_put_byte(document->terminal.out, '\n');
    } else {
        terminal_printf(&document->terminal, style, "%s\n", text);
    }
}

void document_paragraph(struct document *document, enum style style, const char *format, ...) {
    FORMAT_SAFELY(text);
    begin_block(document);
    if (document->markdown) {
        put_escaped(document->terminal.out, text);
        buf_put_byte(document->terminal.out, '\n');
    } else {
        terminal_put_wrapped(&document->terminal, style, text, 0);
    }
}

void document_note(struct document *document, bool is_first, const char *format, ...) {
    FORMAT_SAFELY(text);
    if (is_first)
        begin_block(document);
    if (document->markdown) {
        buf_put_text(document->terminal.out, "- ");
        put_escaped(document->terminal.out, text);
        buf_put_byte(document->terminal.out, '\n');
    } else {
        terminal_printf(&document->terminal, STYLE_FAINT, "%s\n", text);
    }
}

/* Indented, it is a block of code in Markdown, which nothing inside it can end. */
void document_verbatim(struct document *document, struct span lines) {
    begin_block(document);
    for (size_t i = 0; i < lines.len; i++) {
        if ((!i || lines.data[i - 1] == '\n') && lines.data[i] != '\n')
            buf_put_text(document->terminal.out, document->markdown ? "    " : "  ");
        buf_put_byte(document->terminal.out, lines.data[i]);
    }
}

void document_lines(struct document *document, struct span lines) {
    begin_block(document);
    buf_put(document->terminal.out, lines);
}

void document_column(struct document *document, enum column_kind kind, const char *title) {
    LIST_PUSH(&document->arena, &document->columns, (struct column){kind, title, 0});
}

void document_cell(struct document *document, enum style style, const char *format, ...) {
    FORMAT_SAFELY(text);
    struct column *column = &document->columns.items[document->cells.len % document->columns.len];
    size_t width = MAX(terminal_width_of(span_of_text(text)), terminal_width_of(span_of_text(column->title)));
    if (*text)
        column->width = MAX(column->width, width);
    LIST_PUSH(&document->arena, &document->cells, (struct cell){style, text});
}

void document_number(struct document *document, uint64_t number) {
    document_cell(document, STYLE_PLAIN, "%s", figure_count(number).text);
}

static void put_titles(struct document *document) {
    struct cell *titles = ARENA_ARRAY(&document->arena, struct cell, document->columns.len);
    for (size_t i = 0; i < document->columns.len; i++)
        titles[i] = (struct cell){STYLE_FAINT, document->columns.items[i].title};
    if (!document->markdown) {
        put_terminal_row(document, titles);
        return;
    }
    put_markdown_row(document, titles, false);
    for (size_t i = 0; i < document->columns.len; i++)
        if (document->columns.items[i].width)
            buf_put_text(document->terminal.out, document->columns.items[i].kind == COLUMN_NUMBER ? "|--:" : "|---");
    buf_put_text(document->terminal.out, "|\n");
}

void document_end_table(struct document *document) {
    if (document->cells.len) {
        begin_block(document);
        put_titles(document);
    }
    for (size_t i = 0; i < document->cells.len; i += document->columns.len) {
        if (document->markdown)
            put_markdown_row(document, &document->cells.items[i], true);
        else
            put_terminal_row(document, &document->cells.items[i]);
    }
    document->columns.len = document->cells.len = 0;
}
