/* document.h: headings, paragraphs and tables, written once for both a terminal and Markdown.
 * Whatever the text holds, it stays text in either. */
#pragma once

#include "out/terminal.h"

enum column_kind { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_CODE };

struct document {
    struct terminal terminal;
    bool markdown;
    bool is_narrow; /* a terminal has given its width, so long code is cut */
    bool has_begun;
    struct arena arena;
    LIST(struct column) columns; /* of the table at hand */
    LIST(struct cell) cells;
};

struct document document_begin(struct buf *out, bool markdown, const struct format_options *options);
void document_end(struct document *document);

#define STYLED_PRINTF __attribute__((format(printf, 3, 4)))

/* The first thing in a document is its title. */
void document_heading(struct document *document, enum style style, const char *format, ...) STYLED_PRINTF;
void document_paragraph(struct document *document, enum style style, const char *format, ...) STYLED_PRINTF;

/* A line of a list of small print. It is never wrapped, as it may hold a command to copy. */
void document_note(struct document *document, bool is_first, const char *format, ...) STYLED_PRINTF;

/* Whole lines that are already safe on a terminal, such as a command or another report. */
void document_verbatim(struct document *document, struct span lines);

/* The same, but not set apart. Only for a terminal. */
void document_lines(struct document *document, struct span lines);

/* A table is its columns, then its cells row by row. A column with only empty cells is left out. */
void document_column(struct document *document, enum column_kind kind, const char *title);
void document_cell(struct document *document, enum style style, const char *format, ...) STYLED_PRINTF;
void document_number(struct document *document, uint64_t number);
void document_end_table(struct document *document);
