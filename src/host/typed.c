/* typed.c: reads and makes the structs and enums of the host's own contracts.
 *
 * What each function mirrors in the real host:
 *   typed_read_*, typed_new_* = macros/derive_type.rs: derive_type_struct, derive_type_enum
 *   typed_find_name = host.rs: symbol_index_in_strs
 *   typed_expect_bytes, typed_copy_out = builtin_contracts/base_types.rs: try_from_val, to_array */
#include "host/typed.h"

#include "host/fn/functions.h"
#include "host/map.h"
#include "host/symbol.h"

void typed_read_struct(struct host *h, val v, size_t len, const char *const *names, val *values) {
    map_unpack_fields(h, object_expect(h, v, TAG_MAP), len, names, values);
}

size_t typed_read_case(struct host *h, val v, size_t len, const char *const *names) {
    val name = typed_expect_symbol(h, HOST_CALL(h, vec_get, object_expect(h, v, TAG_VEC), val_of_u32(0)));
    size_t index = typed_find_name(h, name, names, len, sizeof *names);
    if (index == len) {
        struct symbol_text text = symbol_peek(h, name);
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "%.*s is not a case of the enum whose first case is %s",
                   SPAN_ARGS(symbol_span(&text)), names[0]);
    }
    return index;
}

val typed_read_content(struct host *h, val v) {
    return HOST_CALL(h, vec_get, v, val_of_u32(1));
}

val typed_new_case(struct host *h, const char *name) {
    val symbol = symbol_of(h, name);
    return object_copy_vec(h, &symbol, 1);
}

val typed_new_variant(struct host *h, val name, val content) {
    return object_copy_vec(h, (const val[]){name, content}, 2);
}

/* The real host does not stop at a match, and checks the symbol afresh for each name. */
size_t typed_find_name(struct host *h, val symbol, const char *const *names, size_t len, size_t stride) {
    struct symbol_text text = symbol_peek(h, symbol);
    size_t found = len;
    for (size_t i = 0; i < len; i++) {
        struct span name = span_of_text(*(const char *const *)((const char *)names + i * stride));
        object_check(h, symbol);
        charge_compare(h, MIN(name.len, text.len));
        if (span_equal(name, symbol_span(&text)))
            found = i;
    }
    return found;
}

val typed_expect_bytes(struct host *h, val v, size_t size) {
    uint32_t len = val_u32(HOST_CALL(h, bytes_len, object_expect(h, v, TAG_BYTES)));
    if (len != size)
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_SIZE, "expected %zu bytes, and got %u", size, len);
    return v;
}

val typed_expect_symbol(struct host *h, val v) {
    return val_is_symbol(v) ? v : object_expect(h, v, TAG_SYMBOL);
}

bool typed_expect_bool(struct host *h, val v) {
    if (val_tag(v) != TAG_TRUE)
        object_expect(h, v, TAG_FALSE);
    return val_tag(v) == TAG_TRUE;
}

struct span typed_copy_out(struct host *h, val v) {
    struct span bytes = object_visit(h, v)->bytes;
    charge_copy(h, bytes.len);
    return bytes;
}
