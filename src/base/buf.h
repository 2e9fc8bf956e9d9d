/* buf.h: bytes that grow at the end. It is the one sink of every writer. A zeroed buffer is empty and ready. */
#pragma once

#include "base/arena.h"

struct buf {
    uint8_t *data;
    size_t len, capacity;
};

/* Makes room for `extra` more bytes. */
void buf_reserve(struct buf *buf, size_t extra);

/* Adds `len` bytes for the caller to fill in. */
static inline uint8_t *buf_extend(struct buf *buf, size_t len) {
    if (UNLIKELY(len >= buf->capacity - buf->len))
        buf_reserve(buf, len);
    buf->len += len;
    return buf->data + buf->len - len;
}

static inline void buf_put(struct buf *buf, struct span bytes) {
    span_copy_to(bytes, buf_extend(buf, bytes.len));
}

static inline void buf_put_byte(struct buf *buf, uint8_t byte) {
    *buf_extend(buf, 1) = byte;
}

static inline void buf_put_text(struct buf *buf, const char *text) {
    buf_put(buf, span_of_text(text));
}

static inline struct span buf_span(const struct buf *buf) {
    return span_make(buf->data, buf->len);
}

void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);

/* The content with a terminator, valid until the buffer changes. */
const char *buf_text(struct buf *buf);

/* Moves the content to the arena, with a terminator after it, and frees the buffer. */
struct span buf_finish(struct buf *buf, struct arena *arena);

void buf_free(struct buf *buf);
