/* buf.c: a buffer that doubles, and always has room for a terminator. */
#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

void buf_reserve(struct buf *buf, size_t extra) {
    if (extra < buf->capacity - buf->len)
        return;
    buf->capacity = MAX(MAX(2 * buf->capacity, 256), buf->len + extra + 1);
    buf->data = heap_realloc(buf->data, buf->capacity);
}

void buf_printf(struct buf *buf, const char *format, ...) {
    for (size_t len = 64;;) {
        buf_reserve(buf, len);
        size_t room = buf->capacity - buf->len;
        va_list args;
        va_start(args, format);
        len = (size_t)vsnprintf((char *)buf->data + buf->len, room, format, args);
        va_end(args);
        if (len < room) {
            buf->len += len;
            return;
        }
    }
}

const char *buf_text(struct buf *buf) {
    *buf_extend(buf, 0) = '\0';
    return (const char *)buf->data;
}

struct span buf_finish(struct buf *buf, struct arena *arena) {
    struct span content = span_make(arena_text(arena, buf_span(buf)), buf->len);
    buf_free(buf);
    return content;
}

void buf_free(struct buf *buf) {
    free(buf->data);
    *buf = (struct buf){0};
}
