/* reader.h: a bounded cursor over a WASM file. It remembers its first failure, and from then on it is at its end and
 * reads zeros, so a caller checks it once for each record and in every loop. */
#pragma once

#include "base/span.h"

struct vm_reader {
    const uint8_t *file, *at, *end;
    const char *problem; /* null until something fails */
    uint32_t problem_offset;
};

/* A reader of `part`, which lies inside `file`. */
static inline struct vm_reader vm_reader_of(struct span file, struct span part) {
    return (struct vm_reader){.file = file.data, .at = part.data, .end = part.len ? part.data + part.len : part.data};
}

static inline uint32_t vm_reader_offset(const struct vm_reader *reader) {
    return (uint32_t)(reader->at - reader->file);
}

static inline size_t vm_reader_left(const struct vm_reader *reader) {
    return (size_t)(reader->end - reader->at);
}

/* The problem is a string constant. Both return 0. */
uint8_t vm_reader_fail(struct vm_reader *reader, const char *problem);
uint8_t vm_reader_fail_at(struct vm_reader *reader, uint32_t offset, const char *problem);

static inline uint8_t vm_read_byte(struct vm_reader *reader) {
    return UNLIKELY(reader->at == reader->end) ? vm_reader_fail(reader, "the data ends too early") : *reader->at++;
}

/* A LEB128 number of at most `bits` bits. A signed one is extended to 64. */
uint64_t vm_read_number(struct vm_reader *reader, unsigned bits, bool is_signed);

static inline uint32_t vm_read_u32(struct vm_reader *reader) {
    if (reader->at != reader->end && *reader->at < 0x80)
        return *reader->at++;
    return (uint32_t)vm_read_number(reader, 32, false);
}

struct span vm_read_bytes(struct vm_reader *reader, size_t len);
struct span vm_read_sized(struct vm_reader *reader); /* a length, then as many bytes */
struct span vm_read_name(struct vm_reader *reader);  /* likewise, and they must be UTF-8 */
uint32_t vm_read_count(struct vm_reader *reader);    /* of a vector; at most the bytes that are left */
