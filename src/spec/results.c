/* results.c: writes a value as its type says, and by its own shape wherever the two disagree. */
#include "spec/results.h"

#include "base/text.h"
#include "spec/arguments.h"
#include "xdr/number.h"
#include "xdr/strkey.h"

/* A key is a string of JSON, so each key inside a key doubles the backslashes. Deeper ones are written as XDR-JSON. */
enum { KEY_DEPTH_LIMIT = 3 };

struct printer {
    struct json_writer *out;
    struct arena *arena;
    const struct spec *spec;
    bool exact; /* for reading back: what stellar-cli's form would lose is written as XDR-JSON */
    unsigned key_depth;
};

static void put_value(struct printer *p, const struct sc_spec_type_def *type, const struct sc_val *value);

static struct span json_of(struct printer p, const struct sc_spec_type_def *type, const struct sc_val *value) {
    p.out = &(struct json_writer){.out = &(struct buf){0}};
    put_value(&p, type, value);
    return buf_finish(p.out->out, p.arena);
}

/* A JSON string without its quotes, and anything else as JSON. */
static struct span text_of(const struct printer *p, const struct sc_spec_type_def *type, const struct sc_val *value) {
    bool is_text = value->type == SCV_STRING || value->type == SCV_SYMBOL;
    bool untyped = type && spec_unwrap(type)->type == SC_SPEC_TYPE_VAL;
    if (is_text && !(p->exact && untyped)) {
        struct span trimmed = text_trim(value->str);
        bool misleads = span_is(trimmed, "null") || span_starts_with(trimmed, "\"") ||
                        (trimmed.len && memchr(trimmed.data, 0, trimmed.len)) ||
                        argument_is_xdr(p->arena, trimmed, &(struct sc_val){0});
        return p->exact && misleads ? json_of(*p, type, value) : value->str;
    }
    struct span json = json_of(*p, type, value);
    return span_starts_with(json, "\"") && !span_is(json, "\"null\"") ? span_slice(json, 1, json.len - 1) : json;
}

/* The items have the `types`, or all have the first if it `repeats`. */
static void put_items(struct printer *p, const struct sc_spec_type_def *types, bool repeats, struct sc_vec items) {
    json_begin_array(p->out);
    for (size_t i = 0; i < items.len; i++)
        put_value(p, repeats ? types : &types[i], &items.items[i]);
    json_end_array(p->out);
}

static const struct sc_spec_type_def *field_type(const struct sc_spec_udt_struct_v0 *definition,
                                                 const struct sc_val *key) {
    for (size_t i = 0; definition && key->type == SCV_SYMBOL && i < definition->fields.len; i++)
        if (span_equal(definition->fields.items[i].name, key->sym))
            return &definition->fields.items[i].type;
    return NULL;
}

/* Either of `type` and `definition` may be null. */
static void put_map(struct printer *p, const struct sc_spec_type_map *type,
                    const struct sc_spec_udt_struct_v0 *definition, const struct sc_map *map) {
    struct printer keys = *p;
    keys.key_depth++;
    json_begin_object(p->out);
    for (size_t i = 0; map && i < map->len; i++) {
        const struct sc_map_entry *entry = &map->items[i];
        const struct sc_spec_type_def *field = field_type(definition, &entry->key);
        json_key_span(p->out, field ? entry->key.sym : text_of(&keys, type ? &type->key_type : NULL, &entry->key));
        put_value(p, type ? &type->value_type : field, &entry->val);
    }
    json_end_object(p->out);
}

static bool put_case(struct printer *p, const struct sc_spec_udt_union_v0 *definition, struct sc_vec items) {
    const struct sc_spec_udt_union_case_v0 *chosen =
        items.len && items.items[0].type == SCV_SYMBOL ? spec_union_case(definition, items.items[0].sym) : NULL;
    if (!chosen || chosen->type.len != items.len - 1)
        return false;
    if (!chosen->type.len) {
        json_put_string(p->out, chosen->name);
        return true;
    }
    json_begin_object(p->out);
    json_key_span(p->out, chosen->name);
    if (chosen->type.len == 1)
        put_value(p, chosen->type.items, &items.items[1]);
    else
        put_items(p, chosen->type.items, false, (struct sc_vec){items.items + 1, items.len - 1});
    json_end_object(p->out);
    return true;
}

static void put_vec(struct printer *p, const struct sc_spec_type_def *type, const struct sc_spec_entry *entry,
                    struct sc_vec items) {
    struct sc_spec_type_defs types = {0};
    if (entry && entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0 && put_case(p, &entry->udt_union_v0, items))
        return;
    if (entry && entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0)
        types = spec_field_types(p->arena, entry->udt_struct_v0.fields);
    else if (type && type->type == SC_SPEC_TYPE_TUPLE)
        types = type->tuple->value_types;
    if (types.len == items.len)
        put_items(p, types.items, false, items);
    else
        put_items(p, type && type->type == SC_SPEC_TYPE_VEC ? &type->vec->element_type : NULL, true, items);
}

/* As stellar-cli prints them: integers of up to 64 bits are numbers, and wider ones are strings. */
static void put_scalar(struct json_writer *out, const struct sc_val *value) {
    switch (value->type) {
    case SCV_BOOL: json_put_bool(out, value->b); break;
    case SCV_VOID: json_put_null(out); break;
    case SCV_ERROR: xdr_to_json(&xdr_sc_error, &value->error, out); break;
    case SCV_U32:
    case SCV_I32:
    case SCV_U64:
    case SCV_I64:
    case SCV_TIMEPOINT:
    case SCV_DURATION: json_put_raw(out, span_of_text(number_format(value).text)); break;
    case SCV_U128:
    case SCV_I128:
    case SCV_U256:
    case SCV_I256: json_put_text(out, number_format(value).text); break;
    case SCV_BYTES: json_put_hex(out, value->bytes); break;
    case SCV_STRING:
    case SCV_SYMBOL: json_put_string(out, value->str); break;
    case SCV_ADDRESS: json_put_text(out, strkey_of_address(&value->address).text); break;
    default: xdr_to_json(&xdr_sc_val, value, out); break;
    }
}

/* Whether it is a string that JSON cannot hold, or a map with such a key. */
static bool has_raw_bytes(const struct sc_val *value) {
    for (size_t i = 0; value->type == SCV_MAP && value->map && i < value->map->len; i++)
        if (has_raw_bytes(&value->map->items[i].key))
            return true;
    return value->type == SCV_STRING && !utf8_is_valid(value->str);
}

static void put_value(struct printer *p, const struct sc_spec_type_def *type, const struct sc_val *value) {
    type = type ? spec_unwrap(type) : NULL;
    bool is_defined = type && type->type == SC_SPEC_TYPE_UDT;
    const struct sc_spec_entry *entry = is_defined && p->spec ? spec_type_of(p->spec, type->udt.name, value) : NULL;
    bool untyped = (type && type->type == SC_SPEC_TYPE_VAL) || (is_defined && !entry);
    bool lossy = untyped ? value->type != SCV_VOID : has_raw_bytes(value);
    if ((p->exact && lossy) || (p->key_depth >= KEY_DEPTH_LIMIT && value->type == SCV_MAP))
        xdr_to_json(&xdr_sc_val, value, p->out);
    else if (value->type == SCV_ERROR && entry && entry->kind == SC_SPEC_ENTRY_UDT_ERROR_ENUM_V0)
        json_put_u64(p->out, value->error.code);
    else if (value->type == SCV_VEC)
        put_vec(p, type, entry, value->vec ? *value->vec : (struct sc_vec){0});
    else if (value->type == SCV_MAP)
        put_map(p, type && type->type == SC_SPEC_TYPE_MAP ? type->map : NULL,
                entry && entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0 ? &entry->udt_struct_v0 : NULL, value->map);
    else
        put_scalar(p->out, value);
}

void result_put_json(struct json_writer *out, const struct spec *spec, const struct sc_spec_type_def *type,
                     const struct sc_val *value) {
    struct arena scratch = {0};
    put_value(&(struct printer){.out = out, .arena = &scratch, .spec = spec}, type, value);
    arena_free(&scratch);
}

const char *result_as_argument(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type,
                               const struct sc_val *value) {
    return arena_text(arena, text_of(&(struct printer){.arena = arena, .spec = spec, .exact = true}, type, value));
}
