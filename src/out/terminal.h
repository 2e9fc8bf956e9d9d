/* terminal.h: what the formats for a terminal share: colours, places, and text that is cut or wrapped to fit. */
#pragma once

#include "out/format.h"

enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_WARM, STYLE_BAD, STYLE_PLACE };

struct terminal {
    struct buf *out;
    const struct profile *profile;
    enum metric metric;
    bool colour;
    size_t width;  /* that text is fitted to */
    size_t column; /* how many characters the current line has */
};

struct terminal terminal_of(struct buf *out, const struct profile *profile, const struct format_options *options);

size_t terminal_width_of(struct span text);

/* Any newline must be the last character. */
void terminal_printf(struct terminal *terminal, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* As much of the text as fits in `room` characters, with "..." for the rest. */
void terminal_put_cut(struct terminal *terminal, enum style style, struct span text, size_t room);

/* Ends the line with the text, and goes on at column `indent` of further lines if it needs them. */
void terminal_put_wrapped(struct terminal *terminal, enum style style, const char *text, size_t indent);

/* "FILE:LINE", or "FILE", or nothing. */
void terminal_put_place(struct terminal *terminal, struct place place);
size_t terminal_place_width(const struct terminal *terminal, struct place place);

void terminal_pad(struct terminal *terminal, size_t column);
void terminal_end_line(struct terminal *terminal);

/* How many characters the current line has left. */
static inline size_t terminal_room(const struct terminal *terminal) {
    return terminal->width - MIN(terminal->column, terminal->width);
}

/* Warmer as the part grows. */
enum style style_of_share(uint64_t part, uint64_t whole);
