/* notice.c: hands notices to the listener. */
#include "base/notice.h"

#include "base/error.h"
#include "base/secret.h"

#include <stdarg.h>
#include <stdio.h>

static notice_listener *current;

void notice_listen(notice_listener *listener) {
    current = listener;
}

void notice(enum notice_kind kind, const char *format, ...) {
    char text[sizeof(struct error)];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    secret_blot(text);
    if (current)
        current(kind, text);
}
