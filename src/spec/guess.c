/* guess.c: matches a value with the structs and unions of a spec. */
#include "spec/guess.h"

static bool has_field(struct sc_spec_fields fields, const struct sc_val *key) {
    for (size_t i = 0; i < fields.len; i++)
        if (key->type == SCV_SYMBOL && span_equal(fields.items[i].name, key->sym))
            return true;
    return false;
}

static bool is_struct(const struct sc_spec_udt_struct_v0 *definition, const struct sc_map *map) {
    bool fits = map->len && map->len == definition->fields.len;
    for (size_t i = 0; fits && i < map->len; i++)
        fits = has_field(definition->fields, &map->items[i].key);
    return fits;
}

static bool is_case(const struct sc_spec_udt_union_v0 *definition, const struct sc_vec *vec) {
    const struct sc_spec_udt_union_case_v0 *chosen =
        vec->len && vec->items[0].type == SCV_SYMBOL ? spec_union_case(definition, vec->items[0].sym) : NULL;
    return chosen && chosen->type.len == vec->len - 1;
}

const struct sc_spec_entry *spec_guess(const struct spec *spec, const struct sc_val *value) {
    const struct sc_map *map = value->type == SCV_MAP ? value->map : NULL;
    const struct sc_vec *vec = value->type == SCV_VEC ? value->vec : NULL;
    const struct sc_spec_entry *found = NULL;
    for (size_t i = 0; spec && (map || vec) && i < spec->entries.len; i++) {
        const struct sc_spec_entry *entry = &spec->entries.items[i];
        if (!(map && entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0 && is_struct(&entry->udt_struct_v0, map)) &&
            !(vec && entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0 && is_case(&entry->udt_union_v0, vec)))
            continue;
        if (found)
            return NULL;
        found = entry;
    }
    return found;
}

const struct sc_spec_type_def *spec_guess_type(const struct spec *spec, const struct sc_val *value,
                                               struct sc_spec_type_def *type) {
    const struct sc_spec_entry *entry = spec_guess(spec, value);
    if (!entry)
        return NULL;
    bool is_union = entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0;
    *type = (struct sc_spec_type_def){SC_SPEC_TYPE_UDT,
                                      .udt = {is_union ? entry->udt_union_v0.name : entry->udt_struct_v0.name}};
    return type;
}
