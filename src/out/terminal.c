/* terminal.c: writes styled text, and counts its columns. A character counts as one column. */
#include "out/terminal.h"

#include <inttypes.h>
#include <stdio.h>

enum { USUAL_WIDTH = 120, LEAST_WIDTH = 60 };

static const char *const style_codes[] = {
    [STYLE_STRONG] = "1", [STYLE_FAINT] = "2",  [STYLE_GOOD] = "32",
    [STYLE_WARM] = "33",  [STYLE_BAD] = "1;31", [STYLE_PLACE] = "36",
};

struct terminal terminal_of(struct buf *out, const struct profile *profile, const struct format_options *options) {
    size_t width = options->columns ? MAX(options->columns, LEAST_WIDTH) : USUAL_WIDTH;
    return (struct terminal){out, profile, options->metric, options->colour, width, 0};
}

static bool starts_character(uint8_t byte) {
    return (byte & 0xc0) != 0x80;
}

size_t terminal_width_of(struct span text) {
    size_t width = 0;
    for (size_t i = 0; i < text.len; i++)
        width += starts_character(text.data[i]);
    return width;
}

static void put(struct terminal *terminal, enum style style, struct span text) {
    bool styled = terminal->colour && style != STYLE_PLAIN && text.len;
    if (styled)
        buf_printf(terminal->out, "\033[%sm", style_codes[style]);
    buf_put(terminal->out, text);
    if (styled)
        buf_put_text(terminal->out, "\033[0m");
    terminal->column += terminal_width_of(text);
}

void terminal_end_line(struct terminal *terminal) {
    for (; terminal->column && terminal->out->data[terminal->out->len - 1] == ' '; terminal->column--)
        terminal->out->len--;
    buf_put_byte(terminal->out, '\n');
    terminal->column = 0;
}

void terminal_printf(struct terminal *terminal, enum style style, const char *format, ...) {
    struct arena scratch = {0};
    va_list args;
    va_start(args, format);
    struct span text = span_of_text(arena_vprintf(&scratch, format, args));
    va_end(args);
    bool ends_line = text.len && text.data[text.len - 1] == '\n';
    put(terminal, style, span_slice(text, 0, text.len - ends_line));
    if (ends_line)
        terminal_end_line(terminal);
    arena_free(&scratch);
}

void terminal_put_cut(struct terminal *terminal, enum style style, struct span text, size_t room) {
    const struct span more = span_of_text("...");
    if (terminal_width_of(text) <= room) {
        put(terminal, style, text);
    } else if (room > more.len) {
        size_t len = 0;
        for (size_t kept = 0; kept < room - more.len || !starts_character(text.data[len]); len++)
            kept += starts_character(text.data[len]);
        put(terminal, style, span_slice(text, 0, len));
        put(terminal, STYLE_FAINT, more);
    }
}

void terminal_put_wrapped(struct terminal *terminal, enum style style, const char *text, size_t indent) {
    for (;;) {
        size_t len = strcspn(text, " ");
        while (text[len]) {
            size_t longer = len + 1 + strcspn(text + len + 1, " ");
            if (terminal_width_of(span_make(text, longer)) > terminal_room(terminal))
                break;
            len = longer;
        }
        put(terminal, style, span_make(text, len));
        terminal_end_line(terminal);
        if (!text[len])
            return;
        text += len + 1;
        terminal_pad(terminal, indent);
    }
}

void terminal_put_place(struct terminal *terminal, struct place place) {
    if (place.file == PROFILE_NONE)
        return;
    const char *path = terminal->profile->files.items[place.file].path;
    if (place.line)
        terminal_printf(terminal, STYLE_PLACE, "%s:%" PRIu32, path, place.line);
    else
        put(terminal, STYLE_PLACE, span_of_text(path));
}

size_t terminal_place_width(const struct terminal *terminal, struct place place) {
    if (place.file == PROFILE_NONE)
        return 0;
    size_t line_width = place.line ? (size_t)snprintf(NULL, 0, ":%" PRIu32, place.line) : 0;
    return terminal_width_of(span_of_text(terminal->profile->files.items[place.file].path)) + line_width;
}

void terminal_pad(struct terminal *terminal, size_t column) {
    for (; terminal->column < column; terminal->column++)
        buf_put_byte(terminal->out, ' ');
}

enum style style_of_share(uint64_t part, uint64_t whole) {
    if (part > whole / 2)
        return STYLE_BAD;
    return part > whole / 10 ? STYLE_WARM : STYLE_PLAIN;
}
