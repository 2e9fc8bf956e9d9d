/* write.c: C values to binary XDR. */
#include "base/encoding.h"
#include "xdr/schema.h"

#include <limits.h>

struct writer {
    struct buf *out;
    size_t room; /* bytes left before the limit */
    void (*on_piece)(void *context, size_t size);
    void *context;
};

static inline bool claim(struct writer *writer, size_t size) {
    if (UNLIKELY(size > writer->room))
        return false;
    writer->room -= size;
    return true;
}

ALWAYS_INLINE void put_piece(struct writer *writer, const void *data, size_t size) {
    if (writer->on_piece)
        writer->on_piece(writer->context, size);
    if (writer->out)
        memcpy(buf_extend(writer->out, size), data, size);
}

ALWAYS_INLINE bool put_integer(struct writer *writer, uint64_t value, size_t size) {
    if (!claim(writer, size))
        return false;
    uint64_t bytes = __builtin_bswap64(value << (64 - 8 * size)); /* our machines are little-endian */
    put_piece(writer, &bytes, size);
    return true;
}

ALWAYS_INLINE bool put_word(struct writer *writer, uint32_t word) {
    return put_integer(writer, word, 4);
}

static bool put_bytes(struct writer *writer, struct span bytes) {
    size_t padding = -bytes.len & 3;
    if (!claim(writer, bytes.len + padding))
        return false;
    if (bytes.len)
        put_piece(writer, bytes.data, bytes.len);
    if (padding)
        put_piece(writer, "\0\0\0", padding);
    return true;
}

/* An option or a box is a list of one item or none. */
ALWAYS_INLINE struct xdr_list items_of(const struct xdr_type *type, const uint8_t *value) {
    return type->kind == XDR_LIST ? xdr_list_at(value)
                                  : (struct xdr_list){xdr_pointer_at(value), xdr_pointer_at(value) != NULL};
}

static bool write_parts(struct writer *writer, const struct xdr_type *type, const uint8_t *value, int depth);

/* `depth` is how many more levels there may be. Only a value with parts takes a call. */
ALWAYS_INLINE bool write_value(struct writer *writer, const struct xdr_type *type, const uint8_t *value, int depth) {
    for (;;) {
        depth -= type->levels;
        if (UNLIKELY(depth < type->reach))
            return false;
        if (type->kind < XDR_UNION)
            break;
        const struct xdr_field *field = xdr_case_of(type, value);
        if (!put_word(writer, (uint32_t)field->tag))
            return false;
        type = field->type;
        value += field->offset;
    }
    if (type->kind >= XDR_LIST)
        return write_parts(writer, type, value, depth);
    if (type->kind >= XDR_OPAQUE)
        return put_word(writer, (uint32_t)((const struct span *)value)->len) &&
               put_bytes(writer, *(const struct span *)value);
    if (type->kind == XDR_FIXED)
        return put_bytes(writer, span_make(value, type->size));
    if (type->kind == XDR_U64 || type->kind == XDR_I64)
        return put_integer(writer, *(const uint64_t *)value, 8);
    return type->kind == XDR_VOID ||
           put_word(writer, type->kind == XDR_BOOL ? *(const bool *)value : *(const uint32_t *)value);
}

static bool write_parts(struct writer *writer, const struct xdr_type *type, const uint8_t *value, int depth) {
    if (type->kind == XDR_STRUCT) {
        for (const struct xdr_field *field = type->fields, *end = field + type->field_count; field < end; field++)
            if (!write_value(writer, field->type, value + field->offset, depth))
                return false;
        return true;
    }
    struct xdr_list list = items_of(type, value);
    bool ok = type->kind == XDR_BOX || put_word(writer, (uint32_t)list.len);
    for (size_t i = 0; ok && i < list.len; i++)
        ok = write_value(writer, type->inner, list.items + i * type->inner->size, depth);
    return ok;
}

bool xdr_write_metered(const struct xdr_type *type, const void *value, struct buf *out,
                       void (*on_piece)(void *context, size_t size), void *context) {
    struct writer writer = {out, XDR_LENGTH_LIMIT, on_piece, context};
    return write_value(&writer, type, value, XDR_DEPTH_LIMIT);
}

void xdr_write(const struct xdr_type *type, const void *value, struct buf *out) {
    write_value(&(struct writer){.out = out, .room = SIZE_MAX}, type, value, INT_MAX);
}

/* Sizes are asked for far more often than bytes, and a walk of their own takes a quarter of the instructions. */
static size_t size_of_many(const struct xdr_type *type, const uint8_t *value);

ALWAYS_INLINE size_t size_of(const struct xdr_type *type, const uint8_t *value) {
    size_t size = 0;
    while (type->kind >= XDR_UNION) {
        const struct xdr_field *field = xdr_case_of(type, value);
        type = field->type;
        value += field->offset;
        size += 4;
    }
    if (type->kind >= XDR_LIST)
        return size + size_of_many(type, value);
    if (type->kind >= XDR_OPAQUE)
        return size + 4 + (((const struct span *)value)->len + 3) / 4 * 4;
    static const uint8_t sizes[] = {
        [XDR_BOOL] = 4, [XDR_U32] = 4, [XDR_I32] = 4, [XDR_U64] = 8, [XDR_I64] = 8, [XDR_ENUM] = 4};
    return size + (type->kind == XDR_FIXED ? type->size : sizes[type->kind]);
}

static size_t size_of_many(const struct xdr_type *type, const uint8_t *value) {
    size_t size = 0;
    if (type->kind == XDR_STRUCT) {
        for (const struct xdr_field *field = type->fields, *end = field + type->field_count; field < end; field++)
            size += size_of(field->type, value + field->offset);
        return size;
    }
    struct xdr_list list = items_of(type, value);
    for (size_t i = 0; i < list.len; i++)
        size += size_of(type->inner, list.items + i * type->inner->size);
    return size + (type->kind == XDR_BOX ? 0 : 4);
}

size_t xdr_size(const struct xdr_type *type, const void *value) {
    return size_of(type, value);
}

struct span xdr_encode(const struct xdr_type *type, struct arena *arena, const void *value) {
    struct buf out = {0};
    xdr_write(type, value, &out);
    return buf_finish(&out, arena);
}

void xdr_write_base64(const struct xdr_type *type, const void *value, struct buf *out) {
    struct buf bytes = {0};
    xdr_write(type, value, &bytes);
    base64_put(out, buf_span(&bytes));
    buf_free(&bytes);
}
