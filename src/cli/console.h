/* console.h: what the program says on stderr, and how it may draw on a terminal. */
#pragma once

#include "base/error.h"
#include "base/notice.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_CALL_FAILED = 1, /* or it passed a network limit; the profile up to that point is written */
    EXIT_BAD_INPUT = 2,   /* or an output that could not be written */
    EXIT_REGRESSION = 3,
    EXIT_STATUS_COUNT
};

/* Whether the file descriptor is a terminal that wants colour. */
bool console_has_colour(int descriptor);

/* The width of the terminal on stdout, or 0. */
unsigned console_columns(void);

/* Each prints a line on stderr, with control characters escaped. */
void console_error(const char *format, ...) PRINTF_LIKE(1);
void console_warning(const char *format, ...) PRINTF_LIKE(1);
void console_note(const char *format, ...) PRINTF_LIKE(1);

/* Prints the error, and returns EXIT_BAD_INPUT. */
int console_fail(const struct error *error);

/* Progress is shown, with the time so far, once the work has taken a second, and only if stderr is a
 * terminal. Clear it before writing to stdout; the functions above do so themselves. */
notice_listener console_show_notice;
void progress_clear(void);
