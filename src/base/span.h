/* span.h: a view of bytes that something else owns. An empty span's data may be null. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const uint8_t *data;
    size_t len;
};

/* The span of a whole array, or of any other object. */
#define SPAN_OF(object) span_make(&(object), sizeof(object))

/* The two arguments that "%.*s" takes. */
#define SPAN_ARGS(span) (int)(span).len, (span).len ? (const char *)(span).data : ""

static inline struct span span_make(const void *data, size_t len) {
    return (struct span){data, len};
}

static inline struct span span_of_text(const char *text) {
    return span_make(text, strlen(text));
}

/* The bytes from `start` up to `end`, which the caller has checked. */
static inline struct span span_slice(struct span span, size_t start, size_t end) {
    return span_make(start ? span.data + start : span.data, end - start);
}

/* Orders byte by byte, a prefix first: -1, 0 or 1. */
static inline int span_compare(struct span a, struct span b) {
    size_t shared = MIN(a.len, b.len);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? ORDER(order, 0) : ORDER(a.len, b.len);
}

static inline bool span_equal(struct span a, struct span b) {
    return a.len == b.len && span_compare(a, b) == 0;
}

static inline bool span_is(struct span span, const char *text) {
    return span_equal(span, span_of_text(text));
}

static inline bool span_starts_with(struct span span, const char *text) {
    size_t len = strlen(text);
    return span.len >= len && span_is(span_slice(span, 0, len), text);
}

/* memcpy, but defined for an empty span. */
static inline void span_copy_to(struct span span, void *to) {
    if (span.len)
        memcpy(to, span.data, span.len);
}
