/* to_json.c: C values to XDR-JSON. */
#include "xdr/schema.h"

#include <inttypes.h>
#include <stdio.h>

const char *xdr_enum_name(const struct xdr_type *type, int32_t value) {
    const struct xdr_field *field = xdr_case(type, value);
    return field ? field->name : NULL;
}

/* In quotes, because many readers of JSON would round it. */
static void put_64_bits(const struct xdr_type *type, const void *value, struct json_writer *out) {
    char text[24];
    if (type->kind == XDR_U64)
        snprintf(text, sizeof text, "%" PRIu64, *(const uint64_t *)value);
    else
        snprintf(text, sizeof text, "%" PRId64, *(const int64_t *)value);
    json_put_text(out, text);
}

static void put_object(const struct xdr_field *fields, size_t count, const uint8_t *value, struct json_writer *out) {
    json_begin_object(out);
    for (size_t i = 0; i < count; i++)
        xdr_to_json(fields[i].type, value + fields[i].offset, json_key(out, fields[i].name));
    json_end_object(out);
}

static void put_list(const struct xdr_type *item, struct xdr_list list, struct json_writer *out) {
    json_begin_array(out);
    for (size_t i = 0; i < list.len; i++)
        xdr_to_json(item, list.items + i * item->size, out);
    json_end_array(out);
}

void xdr_to_json(const struct xdr_type *type, const void *value, struct json_writer *out) {
    if (type->form) {
        type->form->put(type, value, out);
        return;
    }
    switch (type->kind) {
    case XDR_VOID: json_put_null(out); break;
    case XDR_BOOL: json_put_bool(out, *(const bool *)value); break;
    case XDR_U32: json_put_u64(out, *(const uint32_t *)value); break;
    case XDR_I32: json_put_i64(out, *(const int32_t *)value); break;
    case XDR_U64:
    case XDR_I64: put_64_bits(type, value, out); break;
    case XDR_FIXED: json_put_hex(out, span_make(value, type->size)); break;
    case XDR_OPAQUE: json_put_hex(out, *(const struct span *)value); break;
    case XDR_STRING: xdr_put_escaped(out, *(const struct span *)value); break;
    case XDR_LIST: put_list(type->inner, xdr_list_at(value), out); break;
    case XDR_OPTION:
    case XDR_BOX:
        if (xdr_pointer_at(value))
            xdr_to_json(type->inner, xdr_pointer_at(value), out);
        else
            json_put_null(out);
        break;
    case XDR_STRUCT: put_object(type->fields, type->field_count, value, out); break;
    case XDR_ENUM:
    case XDR_UNION:
    case XDR_ONE_CASE: {
        const struct xdr_field *field = xdr_case_of(type, value);
        if (type->kind == XDR_ENUM || field->type->kind == XDR_VOID)
            json_put_text(out, field->name);
        else
            put_object(field, 1, value, out);
        break;
    }
    }
}
