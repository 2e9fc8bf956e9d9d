/* shape.c: whether a value is of a type, and which of several types with one name it is of. */
#include "spec/spec.h"

static bool has_fields(struct sc_spec_fields fields, const struct sc_map *map) {
    size_t found = 0;
    for (size_t i = 0; i < map->len && map->len == fields.len; i++)
        for (size_t j = 0; j < fields.len; j++)
            found += map->items[i].key.type == SCV_SYMBOL && span_equal(map->items[i].key.sym, fields.items[j].name);
    return map->len == fields.len && found == fields.len;
}

/* Whether a value has the fields or one of the cases of a definition, whatever they hold. */
static bool has_shape(const struct sc_spec_entry *entry, const struct sc_val *value) {
    const struct sc_vec *items = value->type == SCV_VEC ? value->vec : NULL;
    switch (entry->kind) {
    case SC_SPEC_ENTRY_UDT_STRUCT_V0:
        if (spec_is_tuple_struct(&entry->udt_struct_v0))
            return items && items->len == entry->udt_struct_v0.fields.len;
        return value->type == SCV_MAP && value->map && has_fields(entry->udt_struct_v0.fields, value->map);
    case SC_SPEC_ENTRY_UDT_UNION_V0: {
        bool is_led = items && items->len && items->items[0].type == SCV_SYMBOL;
        const struct sc_spec_udt_union_case_v0 *chosen =
            is_led ? spec_union_case(&entry->udt_union_v0, items->items[0].sym) : NULL;
        return chosen && chosen->type.len == items->len - 1;
    }
    case SC_SPEC_ENTRY_UDT_ENUM_V0: return value->type == SCV_U32 && spec_enum_case(&entry->udt_enum_v0, value->u32);
    default: return value->type == SCV_ERROR;
    }
}

const struct sc_spec_entry *spec_type_of(const struct spec *spec, struct span name, const struct sc_val *value) {
    const struct sc_spec_entry *entry;
    for (size_t i = 0; spec_namesake(spec, name, 1) && (entry = spec_namesake(spec, name, i)); i++)
        if (has_shape(entry, value))
            return entry;
    return spec_type(spec, name);
}

static bool admits_all(const struct spec *spec, const struct sc_spec_type_def *types, bool repeats,
                       const struct sc_val *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!spec_admits(spec, repeats ? types : &types[i], &items[i]))
            return false;
    return true;
}

static bool admits_fields(const struct spec *spec, struct sc_spec_fields fields, const struct sc_val *value) {
    for (size_t i = 0; i < fields.len; i++) {
        const struct sc_val *field = value->type == SCV_VEC ? &value->vec->items[i] : NULL;
        for (size_t j = 0; !field && j < value->map->len; j++)
            if (value->map->items[j].key.type == SCV_SYMBOL &&
                span_equal(value->map->items[j].key.sym, fields.items[i].name))
                field = &value->map->items[j].val;
        if (!field || !spec_admits(spec, &fields.items[i].type, field))
            return false;
    }
    return true;
}

static bool admits_defined(const struct spec *spec, struct span name, const struct sc_val *value) {
    const struct sc_spec_entry *entry = spec_type_of(spec, name, value);
    if (!entry)
        return true;
    if (!has_shape(entry, value))
        return false;
    if (spec_namesake(spec, name, 1)) /* two may differ only in what their fields hold */
        return true;
    if (entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0)
        return admits_fields(spec, entry->udt_struct_v0.fields, value);
    if (entry->kind != SC_SPEC_ENTRY_UDT_UNION_V0)
        return true;
    struct sc_spec_type_defs types = spec_union_case(&entry->udt_union_v0, value->vec->items[0].sym)->type;
    return admits_all(spec, types.items, false, value->vec->items + 1, types.len);
}

static bool admits_map(const struct spec *spec, const struct sc_spec_type_map *type, const struct sc_map *map) {
    for (size_t i = 0; i < map->len; i++)
        if (!spec_admits(spec, &type->key_type, &map->items[i].key) ||
            !spec_admits(spec, &type->value_type, &map->items[i].val))
            return false;
    return true;
}

bool spec_admits(const struct spec *spec, const struct sc_spec_type_def *type, const struct sc_val *value) {
    enum sc_val_type wanted;
    if (spec_value_type(type, &wanted) && value->type != wanted)
        return false;
    switch (type->type) {
    case SC_SPEC_TYPE_OPTION: return value->type == SCV_VOID || spec_admits(spec, &type->option->value_type, value);
    case SC_SPEC_TYPE_RESULT: return value->type == SCV_ERROR || spec_admits(spec, &type->result->ok_type, value);
    case SC_SPEC_TYPE_UDT: return admits_defined(spec, type->udt.name, value);
    case SC_SPEC_TYPE_BYTES_N: return value->bytes.len == type->bytes_n.n;
    case SC_SPEC_TYPE_MAP: return value->map && admits_map(spec, type->map, value->map);
    case SC_SPEC_TYPE_VEC:
        return value->vec && admits_all(spec, &type->vec->element_type, true, value->vec->items, value->vec->len);
    case SC_SPEC_TYPE_TUPLE:
        return value->type == SCV_VOID ||
               (value->vec && value->vec->len == type->tuple->value_types.len &&
                admits_all(spec, type->tuple->value_types.items, false, value->vec->items, value->vec->len));
    default: return true;
    }
}
