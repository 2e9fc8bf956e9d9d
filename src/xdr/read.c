/* read.c: binary XDR to C values. */
#include "base/encoding.h"
#include "xdr/schema.h"

enum fault {
    FAULT_NONE,
    FAULT_TOO_DEEP,
    FAULT_CUT_SHORT,
    FAULT_TAG,
    FAULT_FLAG,
    FAULT_LENGTH,
    FAULT_PADDING,
    FAULT_LEFT_OVER
};

struct reader {
    struct arena *arena;
    struct span bytes;
    size_t at;
    size_t items_left; /* each item of an array has a word to itself, so the input's size bounds their count */
    enum fault fault;
    const struct xdr_type *faulty_type;
    uint32_t faulty_word;
};

static bool fail(struct reader *reader, enum fault fault) {
    reader->fault = fault;
    return false;
}

static bool refuse_word(struct reader *reader, enum fault fault, const struct xdr_type *type, uint32_t word) {
    reader->at -= 4;
    reader->faulty_type = type;
    reader->faulty_word = word;
    return fail(reader, fault);
}

static inline const uint8_t *take(struct reader *reader, size_t len) {
    if (UNLIKELY(len > reader->bytes.len - reader->at)) {
        fail(reader, FAULT_CUT_SHORT);
        return NULL;
    }
    reader->at += len;
    return reader->bytes.data + reader->at - len;
}

static inline uint32_t word_at(const uint8_t *data) {
    return (uint32_t)data[0] << 24 | (uint32_t)data[1] << 16 | (uint32_t)data[2] << 8 | data[3];
}

static bool read_value(struct reader *reader, const struct xdr_type *type, uint8_t *value, int depth);

static bool read_bytes(struct reader *reader, uint32_t len, struct span *bytes) {
    size_t padded = ((size_t)len + 3) & ~(size_t)3;
    const uint8_t *data = take(reader, padded);
    if (!data)
        return false;
    for (size_t i = len; i < padded; i++)
        if (data[i])
            return fail(reader, FAULT_PADDING);
    *bytes = span_make(data, len);
    return true;
}

/* A count that the input cannot hold is bound to fail, but only reading on tells how. Its items share one place. */
static bool read_list(struct reader *reader, const struct xdr_type *item, uint32_t len, uint8_t *value, int depth) {
    bool possible = len <= reader->items_left;
    reader->items_left -= possible ? len : 0;
    struct xdr_list list = {arena_calloc(reader->arena, possible ? len : 1, item->size), len};
    for (size_t i = 0; i < len; i++)
        if (!read_value(reader, item, list.items + (possible ? i * item->size : 0), depth))
            return false;
    list.len = possible ? len : 0;
    memcpy(value, &list, sizeof list);
    return true;
}

static bool read_pointee(struct reader *reader, const struct xdr_type *type, uint8_t *value, int depth) {
    uint8_t *pointee = arena_calloc(reader->arena, 1, type->size);
    memcpy(value, &pointee, sizeof pointee);
    return read_value(reader, type, pointee, depth);
}

/* The kinds that begin with a word: a value, a length, a flag or a tag. */
static inline bool read_after_word(struct reader *reader, const struct xdr_type *type, uint32_t word, uint8_t *value,
                                   int depth) {
    switch (type->kind) {
    case XDR_BOOL: *(bool *)value = word == 1; return true; /* stellar-xdr takes any other number as false */
    case XDR_U32:
    case XDR_I32: *(uint32_t *)value = word; return true;
    case XDR_OPAQUE:
    case XDR_STRING:
    case XDR_LIST:
        if (word > type->max)
            return refuse_word(reader, FAULT_LENGTH, type, word);
        return type->kind == XDR_LIST ? read_list(reader, type->inner, word, value, depth)
                                      : read_bytes(reader, word, (struct span *)value);
    case XDR_OPTION:
        if (word > 1)
            return refuse_word(reader, FAULT_FLAG, type, word);
        return !word || read_pointee(reader, type->inner, value, depth);
    default: break;
    }
    const struct xdr_field *field = xdr_case(type, (int32_t)word);
    if (!field)
        return refuse_word(reader, FAULT_TAG, type, word);
    if (type->kind != XDR_ONE_CASE)
        *(uint32_t *)value = word;
    return type->kind == XDR_ENUM || read_value(reader, field->type, value + field->offset, depth);
}

/* `value` is zeroed already. `depth` is how many more levels there may be. */
static bool read_value(struct reader *reader, const struct xdr_type *type, uint8_t *value, int depth) {
    depth -= type->levels;
    if (UNLIKELY(depth < type->reach))
        return fail(reader, FAULT_TOO_DEEP);
    const uint8_t *data;
    switch (type->kind) {
    case XDR_VOID: return true;
    case XDR_BOX: return read_pointee(reader, type->inner, value, depth);
    case XDR_STRUCT:
        for (const struct xdr_field *field = type->fields; field < type->fields + type->field_count; field++)
            if (!read_value(reader, field->type, value + field->offset, depth))
                return false;
        return true;
    case XDR_FIXED:
        data = take(reader, type->size);
        if (data)
            memcpy(value, data, type->size);
        return data;
    case XDR_U64:
    case XDR_I64:
        data = take(reader, 8);
        if (data)
            *(uint64_t *)value = (uint64_t)word_at(data) << 32 | word_at(data + 4);
        return data;
    default: data = take(reader, 4); return data && read_after_word(reader, type, word_at(data), value, depth);
    }
}

static struct reader read_first(const struct xdr_type *type, struct arena *arena, struct span bytes, void *value,
                                int depth) {
    struct reader reader = {.arena = arena, .bytes = bytes, .items_left = bytes.len / 4};
    read_value(&reader, type, memset(value, 0, type->size), depth);
    return reader;
}

static struct reader read_whole(const struct xdr_type *type, struct arena *arena, struct span bytes, void *value,
                                int depth) {
    struct reader reader = read_first(type, arena, bytes, value, depth);
    if (!reader.fault && reader.at < bytes.len)
        reader.fault = FAULT_LEFT_OVER;
    return reader;
}

static bool explain(const struct reader *reader, struct error *error) {
    uint32_t word = reader->faulty_word;
    switch (reader->fault) {
    case FAULT_NONE: return true;
    case FAULT_CUT_SHORT: return error_set(error, "the XDR is cut short: it ends after %zu bytes", reader->bytes.len);
    case FAULT_TOO_DEEP: error_set(error, "it is nested more than %d deep", XDR_FILE_DEPTH_LIMIT); break;
    case FAULT_TAG: error_set(error, "%u is not a kind of %s", word, reader->faulty_type->name); break;
    case FAULT_FLAG: error_set(error, "an optional value is marked %u, not 0 or 1", word); break;
    case FAULT_LENGTH: error_set(error, "a length is %u, and may be at most %u", word, reader->faulty_type->max); break;
    case FAULT_PADDING: error_set(error, "the padding before it is not zero"); break;
    case FAULT_LEFT_OVER: error_set(error, "%zu bytes are left over", reader->bytes.len - reader->at); break;
    }
    return error_prefix(error, "byte %zu of the XDR", reader->at);
}

enum xdr_status xdr_decode(const struct xdr_type *type, struct arena *arena, struct span bytes, void *value) {
    enum fault fault = read_whole(type, arena, bytes, value, XDR_DEPTH_LIMIT).fault;
    return !fault ? XDR_OK : fault == FAULT_TOO_DEEP || fault == FAULT_CUT_SHORT ? XDR_EXCEEDS_LIMIT : XDR_INVALID;
}

bool xdr_read(const struct xdr_type *type, struct arena *arena, struct span bytes, void *value, struct error *error) {
    struct reader reader = read_whole(type, arena, bytes, value, XDR_FILE_DEPTH_LIMIT);
    return explain(&reader, error);
}

bool xdr_read_next(const struct xdr_type *type, struct arena *arena, struct span *bytes, void *value,
                   struct error *error) {
    struct reader reader = read_first(type, arena, *bytes, value, XDR_FILE_DEPTH_LIMIT);
    *bytes = span_slice(*bytes, reader.at, bytes->len);
    return explain(&reader, error);
}

bool xdr_read_base64(const struct xdr_type *type, struct arena *arena, struct span text, void *value,
                     struct error *error) {
    struct span bytes;
    if (!base64_read(arena, text, &bytes))
        return error_set(error, "it is not base64, or is cut short");
    return xdr_read(type, arena, bytes, value, error);
}
