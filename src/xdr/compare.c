/* compare.c: the order of two values. A union's cases are in the order of its table. */
#include "xdr/schema.h"

#define ORDER_AS(type, a, b) ORDER(*(const type *)(a), *(const type *)(b))

static int compare_lists(const struct xdr_type *item, struct xdr_list a, struct xdr_list b) {
    for (size_t i = 0; i < MIN(a.len, b.len); i++) {
        int order = xdr_compare(item, a.items + i * item->size, b.items + i * item->size);
        if (order)
            return order;
    }
    return ORDER(a.len, b.len);
}

static int compare_pointees(const struct xdr_type *type, const void *a, const void *b) {
    return a && b ? xdr_compare(type, a, b) : ORDER(a != NULL, b != NULL);
}

static int compare_fields(const struct xdr_field *field, const uint8_t *a, const uint8_t *b) {
    return xdr_compare(field->type, a + field->offset, b + field->offset);
}

int xdr_compare(const struct xdr_type *type, const void *a, const void *b) {
    switch (type->kind) {
    case XDR_VOID: return 0;
    case XDR_BOOL: return ORDER_AS(bool, a, b);
    case XDR_U32: return ORDER_AS(uint32_t, a, b);
    case XDR_I32:
    case XDR_ENUM: return ORDER_AS(int32_t, a, b);
    case XDR_U64: return ORDER_AS(uint64_t, a, b);
    case XDR_I64: return ORDER_AS(int64_t, a, b);
    case XDR_FIXED: return span_compare(span_make(a, type->size), span_make(b, type->size));
    case XDR_OPAQUE:
    case XDR_STRING: return span_compare(*(const struct span *)a, *(const struct span *)b);
    case XDR_LIST: return compare_lists(type->inner, xdr_list_at(a), xdr_list_at(b));
    case XDR_OPTION:
    case XDR_BOX: return compare_pointees(type->inner, xdr_pointer_at(a), xdr_pointer_at(b));
    case XDR_STRUCT: {
        int order = 0;
        for (uint32_t i = 0; !order && i < type->field_count; i++)
            order = compare_fields(&type->fields[i], a, b);
        return order;
    }
    case XDR_UNION:
    case XDR_ONE_CASE: break;
    }
    const struct xdr_field *case_a = xdr_case_of(type, a), *case_b = xdr_case_of(type, b);
    return case_a == case_b ? compare_fields(case_a, a, b) : ORDER(case_a, case_b);
}
