/* buf.c: the host functions for bytes, strings and symbols.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   new_from_memory = host/mem_helper.rs: memobj_new_from_linear_memory
 *   host_bytes_copy_* = host/mem_helper.rs: memobj_copy_to_linear_memory, memobj_copy_from_linear_memory
 *   byte_of = host/conversion.rs: u8_from_u32val_input */
#include "host/convert.h"
#include "host/fn/functions.h"
#include "host/fn/memory.h"
#include "host/serialize.h"
#include "host/symbol.h"

/* New bytes: `old` with `removed` bytes from `index` on replaced by `added`, and zeros up to `index` if that is past
 * its end. The list is the caller's to charge. */
static val splice(struct host *h, struct object *old, size_t index, size_t removed, struct span added) {
    struct span bytes = old->bytes;
    struct object new = {0};
    uint8_t *data;
    if (index >= bytes.len) {
        new.bytes.len = index + added.len;
        data = items_extend(h, bytes.data, bytes.len, new.bytes.len - bytes.len, 1, &old->room, &new.room);
        memset(data + bytes.len, 0, index - bytes.len);
    } else {
        struct span rest = span_slice(bytes, MIN(index + removed, bytes.len), bytes.len);
        new.bytes.len = index + added.len + rest.len;
        data = arena_alloc(h->arena, new.bytes.len);
        memcpy(data, bytes.data, index);
        span_copy_to(rest, data + index + added.len);
    }
    span_copy_to(added, data + index);
    new.bytes.data = data;
    return object_new(h, TAG_BYTES, new);
}

static uint8_t byte_of(struct host *h, val number) {
    if (val_u32(number) > UINT8_MAX) {
        object_copy_bytes(h, TAG_STRING, span_of_text("u")); /* the real host's message names the parameter */
        host_raise(h, SCE_VALUE, SCEC_ARITH_DOMAIN, "%u does not fit in a byte", val_u32(number));
    }
    return (uint8_t)val_u32(number);
}

/* A visit and a clone. */
static struct object *clone(struct host *h, val bytes) {
    struct object *object = object_visit(h, bytes);
    charge_list(h, object->bytes.len, 1);
    return object;
}

static val byte_at(struct host *h, struct span bytes, uint32_t index) {
    check_index(h, index, bytes.len, bytes.len);
    return val_of_u32(bytes.data[index]);
}

static uint32_t last_index(struct span bytes) {
    return (uint32_t)MAX(bytes.len, 1) - 1;
}

val host_bytes_new(struct host *h, const val *arg) {
    return object_new_bytes(h, TAG_BYTES, (struct span){0});
}

val host_bytes_len(struct host *h, const val *arg) {
    return val_of_u32((uint32_t)object_visit(h, arg[0])->bytes.len);
}

val host_string_len(struct host *h, const val *arg) {
    return host_bytes_len(h, arg);
}

val host_symbol_len(struct host *h, const val *arg) {
    return host_bytes_len(h, arg);
}

val host_bytes_get(struct host *h, const val *arg) {
    return byte_at(h, object_visit(h, arg[0])->bytes, val_u32(arg[1]));
}

val host_bytes_front(struct host *h, const val *arg) {
    return byte_at(h, object_visit(h, arg[0])->bytes, 0);
}

val host_bytes_back(struct host *h, const val *arg) {
    struct span bytes = object_visit(h, arg[0])->bytes;
    return byte_at(h, bytes, last_index(bytes));
}

val host_bytes_put(struct host *h, const val *arg) {
    uint8_t byte = byte_of(h, arg[2]);
    struct object *old = clone(h, arg[0]);
    check_index(h, val_u32(arg[1]), old->bytes.len, old->bytes.len);
    return splice(h, old, val_u32(arg[1]), 1, SPAN_OF(byte));
}

val host_bytes_del(struct host *h, const val *arg) {
    struct object *old = object_visit(h, arg[0]);
    uint32_t index = val_u32(arg[1]);
    check_index(h, index, old->bytes.len, old->bytes.len);
    charge_list(h, old->bytes.len, 1);
    charge_copy(h, old->bytes.len - index);
    return splice(h, old, index, 1, (struct span){0});
}

val host_bytes_pop(struct host *h, const val *arg) {
    struct span bytes = clone(h, arg[0])->bytes;
    check_index(h, 0, bytes.len, bytes.len);
    return object_new_bytes(h, TAG_BYTES, span_slice(bytes, 0, bytes.len - 1));
}

static val insert(struct host *h, struct object *old, uint32_t index, struct span added) {
    check_index(h, index, old->bytes.len + 1, old->bytes.len);
    charge_list(h, memory_add(h, old->bytes.len, added.len), 1);
    return splice(h, old, index, 0, added);
}

val host_bytes_insert(struct host *h, const val *arg) {
    uint8_t byte = byte_of(h, arg[2]);
    return insert(h, object_visit(h, arg[0]), val_u32(arg[1]), SPAN_OF(byte));
}

val host_bytes_push(struct host *h, const val *arg) {
    uint8_t byte = byte_of(h, arg[1]);
    struct object *old = object_visit(h, arg[0]);
    return insert(h, old, (uint32_t)old->bytes.len, SPAN_OF(byte));
}

val host_bytes_append(struct host *h, const val *arg) {
    struct object *old = object_visit(h, arg[0]);
    return insert(h, old, (uint32_t)old->bytes.len, object_visit(h, arg[1])->bytes);
}

val host_bytes_slice(struct host *h, const val *arg) {
    struct span bytes = object_visit(h, arg[0])->bytes;
    uint32_t start = val_u32(arg[1]), end = val_u32(arg[2]);
    check_range(h, start, end, bytes.len);
    charge_list(h, end - start, 1);
    return object_new_bytes(h, TAG_BYTES, span_slice(bytes, start, end));
}

val host_string_to_bytes(struct host *h, const val *arg) {
    return object_new_bytes(h, TAG_BYTES, clone(h, arg[0])->bytes);
}

val host_bytes_to_string(struct host *h, const val *arg) {
    return object_new_bytes(h, TAG_STRING, clone(h, arg[0])->bytes);
}

val host_create_executable_tag(struct host *h, const val *arg) {
    return object_new_bytes(h, TAG_EXECUTABLE_TAG, clone(h, arg[0])->bytes);
}

/* Linear memory */

val host_bytes_copy_to_linear_memory(struct host *h, const val *arg) {
    struct span bytes = object_visit(h, arg[0])->bytes;
    uint32_t start = val_u32(arg[1]), len = val_u32(arg[3]), end = memory_add(h, start, len);
    check_index(h, end, bytes.len + 1, bytes.len);
    span_copy_to(span_slice(bytes, start, end), memory_bytes(h, arg[2], len));
    return VAL_VOID;
}

val host_string_copy_to_linear_memory(struct host *h, const val *arg) {
    return host_bytes_copy_to_linear_memory(h, arg);
}

val host_symbol_copy_to_linear_memory(struct host *h, const val *arg) {
    return host_bytes_copy_to_linear_memory(h, arg);
}

val host_bytes_copy_from_linear_memory(struct host *h, const val *arg) {
    struct object *old = clone(h, arg[0]);
    uint32_t start = val_u32(arg[1]), len = val_u32(arg[3]), end = memory_add(h, start, len);
    if (end > old->bytes.len)
        charge_alloc(h, end - old->bytes.len);
    return splice(h, old, start, len, span_make(memory_bytes(h, arg[2], len), len));
}

static val new_from_memory(struct host *h, enum tag tag, const val *arg) {
    uint32_t len = val_u32(arg[1]);
    charge_alloc(h, len);
    struct span bytes = span_make(memory_bytes(h, arg[0], len), len);
    if (tag == TAG_SYMBOL)
        symbol_validate(h, bytes);
    return object_new_bytes(h, tag, arena_span(h->arena, bytes));
}

val host_bytes_new_from_linear_memory(struct host *h, const val *arg) {
    return new_from_memory(h, TAG_BYTES, arg);
}

val host_string_new_from_linear_memory(struct host *h, const val *arg) {
    return new_from_memory(h, TAG_STRING, arg);
}

val host_symbol_new_from_linear_memory(struct host *h, const val *arg) {
    return new_from_memory(h, TAG_SYMBOL, arg);
}

/* The real host goes on comparing after it has found the symbol. */
val host_symbol_index_in_linear_memory(struct host *h, const val *arg) {
    struct slices names = memory_slices(h, arg[1], val_u32(arg[2]));
    val found = VAL_VOID;
    for (uint32_t i = 0; i < val_u32(arg[2]); i++)
        if (symbol_compare_text(h, arg[0], memory_slice(h, &names, i)) == 0 && found == VAL_VOID)
            found = val_of_u32(i);
    if (found == VAL_VOID) {
        struct symbol_text text = symbol_peek(h, arg[0]);
        host_raise(h, SCE_VALUE, SCEC_MISSING_VALUE, "'%.*s' is none of the names that the contract expects",
                   SPAN_ARGS(symbol_span(&text)));
    }
    return found;
}

/* XDR */

val host_serialize_to_bytes(struct host *h, const val *arg) {
    struct sc_val value = convert_to_xdr(h, arg[0]);
    return object_new_bytes(h, TAG_BYTES, serialize(h, &xdr_sc_val, &value));
}

static bool is_wholly_convertible(const struct sc_val *value) {
    bool possible = convert_is_possible(value);
    for (size_t i = 0; possible && value->type == SCV_VEC && i < value->vec->len; i++)
        possible = is_wholly_convertible(&value->vec->items[i]);
    for (size_t i = 0; possible && value->type == SCV_MAP && i < value->map->len; i++)
        possible = is_wholly_convertible(&value->map->items[i].key) && is_wholly_convertible(&value->map->items[i].val);
    return possible;
}

val host_deserialize_from_bytes(struct host *h, const val *arg) {
    struct sc_val *value = ARENA_NEW(h->arena, struct sc_val);
    deserialize(h, &xdr_sc_val, object_visit(h, arg[0])->bytes, value);
    if (!is_wholly_convertible(value))
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "the XDR has a kind of value that contracts cannot hold");
    return convert_to_val(h, value);
}
