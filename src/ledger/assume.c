/* assume.c: lists of assumptions. */
#include "ledger/assume.h"

void assume(struct arena *arena, word_list *assumptions, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(arena, format, args);
    va_end(args);
    for (size_t i = 0; i < assumptions->len; i++)
        if (strcmp(assumptions->items[i], line) == 0)
            return;
    LIST_PUSH(arena, assumptions, line);
}
