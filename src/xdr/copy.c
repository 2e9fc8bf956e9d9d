/* copy.c: deep copies. */
#include "xdr/schema.h"

/* Replaces all that the value points to with copies. */
static void detach(const struct xdr_type *type, struct arena *arena, uint8_t *value) {
    switch (type->kind) {
    case XDR_OPAQUE:
    case XDR_STRING: *(struct span *)value = arena_span(arena, *(struct span *)value); break;
    case XDR_LIST:
    case XDR_OPTION:
    case XDR_BOX: {
        uint8_t *items = xdr_pointer_at(value);
        size_t count = type->kind == XDR_LIST ? xdr_list_at(value).len : items != NULL;
        items = count ? arena_copy(arena, items, count * type->inner->size) : NULL;
        memcpy(value, &items, sizeof items);
        for (size_t i = 0; i < count; i++)
            detach(type->inner, arena, items + i * type->inner->size);
        break;
    }
    case XDR_STRUCT:
        for (uint32_t i = 0; i < type->field_count; i++)
            detach(type->fields[i].type, arena, value + type->fields[i].offset);
        break;
    case XDR_UNION:
    case XDR_ONE_CASE: {
        const struct xdr_field *field = xdr_case_of(type, value);
        detach(field->type, arena, value + field->offset);
        break;
    }
    default: break;
    }
}

void xdr_copy(const struct xdr_type *type, struct arena *arena, const void *value, void *copy) {
    detach(type, arena, memmove(copy, value, type->size));
}
