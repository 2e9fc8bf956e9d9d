/* console.h: what the program says on stderr, and how it may draw on a terminal. */
#pragma once

#include "base/error.h"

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

/* Says what is being done. It is shown, with the time so far, once the work has taken a second, and only if stderr is a
 * terminal. Clear it before writing to stdout; the functions above do so themselves. */
void progress_show(const char *format, ...) PRINTF_LIKE(1);
void progress_clear(void);
