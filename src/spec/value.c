/* value.c: reads one value of a spec type. Its text becomes a JSON tree, and the type then leads the way through that.
 */
#include "base/encoding.h"
#include "base/suggest.h"
#include "base/text.h"
#include "spec/arguments.h"
#include "spec/describe.h"
#include "spec/help.h"
#include "xdr/number.h"
#include "xdr/strkey.h"

#include <ctype.h>
#include <stdlib.h>

enum { KEY_WIDTH = 60, WORK_PER_BYTE = 64 };

struct parser {
    const struct argument_reader *reader;
    struct arena *arena;
    const struct json *culprit; /* the value that the error is about */
    struct error *error;
    size_t work_left; /* in values. Types of one name are each tried, which multiplies when they nest. */
};

static bool read_value(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                       struct sc_val *value);

/* For an error that is set already. */
static bool blame(struct parser *p, const struct json *json) {
    p->culprit = json;
    return false;
}

#define FAIL(p, json, ...) (error_set((p)->error, __VA_ARGS__), blame(p, json))

static bool mismatch(struct parser *p, const struct sc_spec_type_def *type, const struct json *json) {
    return FAIL(p, json, "expected %s (%s), found %s", spec_type_name(p->arena, type),
                help_shape(p->arena, p->reader->spec, type), json_describe(p->arena, json));
}

static struct sc_val *new_vec(struct parser *p, size_t len, struct sc_val *value) {
    *value = (struct sc_val){SCV_VEC, .vec = ARENA_NEW(p->arena, struct sc_vec)};
    *value->vec = (struct sc_vec){ARENA_ARRAY(p->arena, struct sc_val, len), len};
    return value->vec->items;
}

static struct sc_map_entry *new_map(struct parser *p, size_t len, struct sc_val *value) {
    *value = (struct sc_val){SCV_MAP, .map = ARENA_NEW(p->arena, struct sc_map)};
    *value->map = (struct sc_map){ARENA_ARRAY(p->arena, struct sc_map_entry, len), len};
    return value->map->items;
}

/* Scalars. Those that return false with no culprit leave it to the caller to say what was expected. */

/* As in Rust and in stellar-cli's amounts, underscores may group the digits: 100_0000000. */
static bool parse_number(struct parser *p, struct span text, enum sc_val_type type, struct sc_val *value) {
    uint8_t *digits = arena_alloc(p->arena, text.len);
    size_t len = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] != '_' || !len || !isxdigit(digits[len - 1]) || i + 1 == text.len)
            digits[len++] = text.data[i];
    return number_parse(span_make(digits, len), type, value);
}

/* stellar-cli pads short hex for a BytesN with zeros on the left. */
static bool parse_hex(struct parser *p, const struct sc_spec_type_def *type, struct span hex, struct span *bytes) {
    hex = span_slice(hex, span_starts_with(hex, "0x") ? 2 : 0, hex.len);
    size_t digits = type->type == SC_SPEC_TYPE_BYTES_N ? 2 * (size_t)type->bytes_n.n : 0;
    if (hex.len && hex.len < digits && digits <= ARGUMENT_FILE_LIMIT) {
        char *padded = arena_alloc(p->arena, digits);
        memset(padded, '0', digits);
        span_copy_to(hex, padded + digits - hex.len);
        hex = span_make(padded, digits);
    }
    return hex_decode(p->arena, hex, bytes);
}

static bool parse_byte_array(struct parser *p, const struct json *json, struct span *bytes) {
    uint8_t *data = arena_alloc(p->arena, json->len);
    *bytes = span_make(data, json->len);
    JSON_EACH(item, json) {
        uint64_t byte;
        if (item->kind != JSON_NUMBER || !json_to_u64(item, &byte) || byte > UINT8_MAX)
            return FAIL(p, item, "expected a byte (from 0 to 255), found %s", json_describe(p->arena, item));
        *data++ = (uint8_t)byte;
    }
    return true;
}

static bool parse_bytes(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                        struct span *bytes) {
    bool parsed = json->kind == JSON_ARRAY ? parse_byte_array(p, json, bytes)
                                           : json->kind == JSON_STRING && parse_hex(p, type, json->text, bytes);
    return parsed && (type->type != SC_SPEC_TYPE_BYTES_N || bytes->len == type->bytes_n.n);
}

static bool is_symbol(struct span text) {
    for (size_t i = 0; i < text.len; i++)
        if (!isalnum(text.data[i]) && text.data[i] != '_')
            return false;
    return text.len <= SCSYMBOL_LIMIT;
}

static bool resolve(struct parser *p, const struct json *json, struct sc_address *address) {
    const struct argument_reader *reader = p->reader;
    return strkey_to_address(json->text, address) ||
           (reader->resolve && (reader->resolve(reader->context, json->text, address, p->error) || blame(p, json)));
}

static bool parse_address(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                          struct sc_address *address) {
    if (json->kind != JSON_STRING || !resolve(p, json, address))
        return false;
    bool muxed = address->type == SC_ADDRESS_TYPE_MUXED_ACCOUNT || address->type == SC_ADDRESS_TYPE_MUXED_CONTRACT;
    return address->type == SC_ADDRESS_TYPE_ACCOUNT || address->type == SC_ADDRESS_TYPE_CONTRACT ||
           (muxed && type->type == SC_SPEC_TYPE_MUXED_ADDRESS);
}

/* A contract's own number, or an error as a result prints it: {"budget": "exceeded_limit"}. */
static bool parse_error(struct parser *p, const struct json *json, struct sc_error *error) {
    struct sc_val code;
    if (!number_parse(json->text, SCV_U32, &code))
        return xdr_from_json(&xdr_sc_error, p->arena, json, error, NULL, p->error);
    *error = (struct sc_error){SCE_CONTRACT, code.u32};
    return true;
}

/* XDR-JSON */

/* Puts a strkey in place of the name in each {"address": NAME}. */
static bool resolve_names(struct parser *p, const struct json *json) {
    for (struct json *item = json->first; item; item = item->next) {
        struct sc_address address;
        if (item->kind == JSON_STRING && span_is(item->key, "address") && resolve(p, item, &address))
            item->text = arena_span(p->arena, span_of_text(strkey_of_address(&address).text));
        if (p->culprit || !resolve_names(p, item))
            return false;
    }
    return true;
}

static bool parse_tagged(struct parser *p, const struct json *json, struct sc_val *value) {
    return resolve_names(p, json) && xdr_from_json(&xdr_sc_val, p->arena, json, value, NULL, p->error);
}

/* Whether it is {"u32": ...}, for a u32. Any built-in type may be written so. */
static bool has_tag(const struct json *json, enum sc_val_type type) {
    return json->kind == JSON_OBJECT && json->len == 1 &&
           span_is(json->first->key, xdr_enum_name(&xdr_sc_val_type, type));
}

static bool read_tagged(struct parser *p, const struct json *json, struct sc_val *value) {
    return parse_tagged(p, json, value) || blame(p, p->culprit ? p->culprit : json);
}

/* "map" can also be a map's one key, so it is a tag only before pairs of XDR-JSON values. */
static bool is_tagged_map(const struct parser *p, const struct json *json) {
    struct parser trial = *p;
    return json_is(json->first, JSON_ARRAY) && json->first->len && parse_tagged(&trial, json, &(struct sc_val){0});
}

/* Collections */

static bool parse_vec(struct parser *p, const struct sc_spec_type_def *element, const struct json *json,
                      struct sc_val *value) {
    if (json->kind != JSON_ARRAY)
        return false;
    struct sc_val *next = new_vec(p, json->len, value);
    JSON_EACH(item, json)
        if (!read_value(p, element, item, next++))
            return false;
    return true;
}

/* [A, B], or {"0": A, "1": B}. */
static bool parse_tuple(struct parser *p, struct sc_spec_type_defs types, const struct json *json,
                        struct sc_val *items) {
    if ((json->kind != JSON_ARRAY && json->kind != JSON_OBJECT) || json->len != types.len)
        return false;
    for (size_t i = 0; i < types.len; i++) {
        const struct json *item =
            json->kind == JSON_ARRAY ? json_at(json, i) : json_get(json, arena_printf(p->arena, "%zu", i));
        if (!item || !read_value(p, &types.items[i], item, &items[i]))
            return false;
    }
    return true;
}

static int compare_keys(const void *a, const void *b) {
    return xdr_compare(&xdr_sc_val, &((const struct sc_map_entry *)a)->key, &((const struct sc_map_entry *)b)->key);
}

/* The host refuses a map whose keys are out of order. */
static bool sort_map(struct parser *p, const struct json *json, struct sc_map *map) {
    qsort(map->items, map->len, sizeof *map->items, compare_keys);
    for (size_t i = 1; i < map->len; i++)
        if (compare_keys(&map->items[i - 1], &map->items[i]) == 0)
            return FAIL(p, json, "the key %s is there twice", describe_value(p->arena, &map->items[i].key, KEY_WIDTH));
    return true;
}

static bool parse_map(struct parser *p, const struct sc_spec_type_map *type, const struct json *json,
                      struct sc_val *value) {
    if (json->kind != JSON_OBJECT)
        return false;
    struct sc_map_entry *entry = new_map(p, json->len, value);
    JSON_EACH(member, json) {
        if (!argument_read(p->reader, &type->key_type, "its key", member->key, &entry->key, p->error))
            return blame(p, member);
        if (!read_value(p, &type->value_type, member, &entry++->val))
            return false;
    }
    return sort_map(p, json, value->map);
}

/* The contract's own types */

static bool unknown_name(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                         const char *what, const struct suggestion *best) {
    const char *name = spec_type_name(p->arena, type), *hint = text_safe(p->arena, span_of_text(suggest_text(best)));
    return FAIL(p, json, "%s has no %s \"%s\"%s expected %s", name, what, text_excerpt(p->arena, best->typed),
                *hint ? hint : ";", help_shape(p->arena, p->reader->spec, type));
}

static const struct sc_spec_field *find_field(struct parser *p, const struct sc_spec_type_def *type,
                                              struct sc_spec_fields fields, const struct json *object,
                                              struct span name) {
    for (size_t i = 0; i < fields.len; i++)
        if (span_equal(fields.items[i].name, name))
            return &fields.items[i];
    struct suggestion best = {.typed = name};
    for (size_t i = 0; i < fields.len; i++)
        suggest_offer(&best, fields.items[i].name);
    unknown_name(p, type, object, "field", &best);
    return NULL;
}

static bool parse_struct(struct parser *p, const struct sc_spec_type_def *type, struct sc_spec_fields fields,
                         const struct json *json, struct sc_val *value) {
    if (json->kind != JSON_OBJECT)
        return false;
    struct sc_map_entry *entries = new_map(p, fields.len, value);
    JSON_EACH(member, json) {
        const struct sc_spec_field *field = find_field(p, type, fields, json, member->key);
        if (!field)
            return false;
        struct sc_map_entry *entry = &entries[field - fields.items];
        if (entry->key.type == SCV_SYMBOL)
            return FAIL(p, member, "this field is there twice");
        entry->key = (struct sc_val){SCV_SYMBOL, .sym = field->name};
        if (!read_value(p, &field->type, member, &entry->val))
            return false;
    }
    for (size_t i = 0; i < fields.len; i++)
        if (entries[i].key.type != SCV_SYMBOL)
            return FAIL(p, json, "the field \"%s\" (%s) is missing; expected %s",
                        text_safe(p->arena, fields.items[i].name), spec_type_name(p->arena, &fields.items[i].type),
                        help_shape(p->arena, p->reader->spec, type));
    return sort_map(p, json, value->map);
}

/* "Unit", {"One": A} or {"Two": [A, B]}. */
static bool parse_union(struct parser *p, const struct sc_spec_type_def *type,
                        const struct sc_spec_udt_union_v0 *definition, const struct json *json, struct sc_val *value) {
    const struct json *content = json->kind == JSON_OBJECT && json->len == 1 ? json->first : NULL;
    if (!content && json->kind != JSON_STRING)
        return false;
    struct suggestion best = {.typed = content ? content->key : json->text};
    const struct sc_spec_udt_union_case_v0 *chosen = spec_union_case(definition, best.typed);
    if (!chosen) {
        for (size_t i = 0; i < definition->cases.len; i++)
            suggest_offer(&best, definition->cases.items[i].name);
        return unknown_name(p, type, json, "case", &best);
    }
    struct sc_val *items = new_vec(p, 1 + chosen->type.len, value);
    items[0] = (struct sc_val){SCV_SYMBOL, .sym = chosen->name};
    if (!content || (content->kind == JSON_NULL && !chosen->type.len))
        return !chosen->type.len;
    return chosen->type.len == 1 ? read_value(p, chosen->type.items, content, &items[1])
                                 : parse_tuple(p, chosen->type, content, &items[1]);
}

/* By its number or its name. */
static bool parse_enum(const struct sc_spec_entry *entry, const struct json *json, struct sc_val *value) {
    const struct sc_spec_udt_enum_v0 *definition = &entry->udt_enum_v0;
    const struct sc_spec_udt_enum_case_v0 *chosen =
        number_parse(json->text, SCV_U32, value) ? spec_enum_case(definition, value->u32) : NULL;
    for (size_t i = 0; !chosen && json->kind == JSON_STRING && i < definition->cases.len; i++)
        if (span_equal(definition->cases.items[i].name, json->text))
            chosen = &definition->cases.items[i];
    if (chosen)
        *value = entry->kind == SC_SPEC_ENTRY_UDT_ENUM_V0
                     ? (struct sc_val){SCV_U32, .u32 = chosen->value}
                     : (struct sc_val){SCV_ERROR, .error = {SCE_CONTRACT, chosen->value}};
    return chosen;
}

static bool parse_definition(struct parser *p, const struct sc_spec_type_def *type, const struct sc_spec_entry *entry,
                             const struct json *json, struct sc_val *value) {
    if (entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0)
        return parse_union(p, type, &entry->udt_union_v0, json, value);
    if (entry->kind != SC_SPEC_ENTRY_UDT_STRUCT_V0)
        return parse_enum(entry, json, value);
    struct sc_spec_fields fields = entry->udt_struct_v0.fields;
    return spec_is_tuple_struct(&entry->udt_struct_v0)
               ? parse_tuple(p, spec_field_types(p->arena, fields), json, new_vec(p, fields.len, value))
               : parse_struct(p, type, fields, json, value);
}

/* Of several types with one name, the value is of the one that it fits. */
static bool parse_namesakes(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                            struct sc_val *value) {
    bool parsed = false;
    const struct sc_spec_entry *entry;
    for (size_t i = 0; (entry = spec_namesake(p->reader->spec, type->udt.name, i)); i++) {
        struct sc_val other;
        bool fits = parse_definition(p, type, entry, json, &other);
        p->culprit = NULL;
        if (!p->work_left)
            return FAIL(p, json, "too many types share a name to try them all; give the value as base64 XDR");
        if (fits && parsed && !xdr_equal(&xdr_sc_val, value, &other))
            return FAIL(p, json,
                        "the contract has several types named %s, and this is another value in each; write the part "
                        "that differs as XDR-JSON, such as {\"u64\":\"1\"}, or the whole as base64 XDR",
                        spec_type_name(p->arena, type));
        if (fits)
            *value = other;
        parsed |= fits;
    }
    return parsed;
}

static bool parse_defined(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                          struct sc_val *value) {
    const struct sc_spec_entry *entry = spec_type(p->reader->spec, type->udt.name);
    if (spec_namesake(p->reader->spec, type->udt.name, 1))
        return parse_namesakes(p, type, json, value);
    return entry ? parse_definition(p, type, entry, json, value) : parse_tagged(p, json, value);
}

/* Any type */

static bool parse_built_in(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                           struct sc_val *value) {
    switch (value->type) {
    case SCV_BOOL:
        value->b = json->kind == JSON_TRUE || span_is(json->text, "true");
        return value->b || json->kind == JSON_FALSE || span_is(json->text, "false");
    case SCV_VOID:
        return json->kind == JSON_NULL || span_is(json->text, "void") || (json->kind == JSON_ARRAY && !json->len);
    case SCV_ERROR: return parse_error(p, json, &value->error);
    case SCV_BYTES: return parse_bytes(p, type, json, &value->bytes);
    case SCV_STRING:
    case SCV_SYMBOL:
        value->str = json->text;
        return json->kind == JSON_STRING && (value->type == SCV_STRING || is_symbol(json->text));
    case SCV_ADDRESS: return parse_address(p, type, json, &value->address);
    case SCV_MAP: return parse_map(p, type->map, json, value);
    case SCV_VEC:
        if (type->type == SC_SPEC_TYPE_VEC)
            return parse_vec(p, &type->vec->element_type, json, value);
        return parse_tuple(p, type->tuple->value_types, json, new_vec(p, type->tuple->value_types.len, value));
    default: return parse_number(p, json->text, value->type, value);
    }
}

static bool read_value(struct parser *p, const struct sc_spec_type_def *type, const struct json *json,
                       struct sc_val *value) {
    *value = (struct sc_val){.type = SCV_VOID};
    if (!p->work_left)
        return blame(p, json);
    p->work_left--;
    if (json->kind == JSON_NULL && (type->type == SC_SPEC_TYPE_OPTION || type->type == SC_SPEC_TYPE_VAL))
        return true;
    /* stellar-cli takes a Result only as XDR-JSON, which is also the way to give its error. */
    bool is_result = type->type == SC_SPEC_TYPE_RESULT;
    if (is_result && has_tag(json, SCV_ERROR) && parse_tagged(p, json, value))
        return true;
    if (is_result && json->kind == JSON_NULL)
        return read_value(p, &type->result->ok_type, json, value);
    p->culprit = NULL;
    type = spec_unwrap(type);
    bool parsed;
    if (type->type == SC_SPEC_TYPE_VAL)
        parsed = json->kind == JSON_OBJECT ? read_tagged(p, json, value) : parse_tagged(p, json, value);
    else if (!spec_value_type(type, &value->type))
        parsed = parse_defined(p, type, json, value) ||
                 (is_result && json->kind == JSON_OBJECT && parse_tagged(p, json, value));
    else if (has_tag(json, value->type) && (value->type != SCV_MAP || is_tagged_map(p, json)))
        parsed =
            read_tagged(p, json, value) && (type->type != SC_SPEC_TYPE_BYTES_N || value->bytes.len == type->bytes_n.n);
    else
        parsed = parse_built_in(p, type, json, value);
    return parsed || (!p->culprit && mismatch(p, type, json));
}

/* Text that does not open as JSON is a string without its quotes. So is all that a String gets but a JSON string. */
static const struct json *tree_of(struct arena *arena, const struct sc_spec_type_def *type, struct span text,
                                  struct error *error) {
    enum sc_spec_type inner = spec_unwrap(type)->type;
    struct span trimmed = text_trim(text);
    bool is_word = inner == SC_SPEC_TYPE_STRING || inner == SC_SPEC_TYPE_SYMBOL;
    bool is_null = span_is(trimmed, "null") && (type->type == SC_SPEC_TYPE_OPTION || !is_word);
    bool nests = inner != SC_SPEC_TYPE_STRING && (span_starts_with(trimmed, "[") || span_starts_with(trimmed, "{"));
    if (is_null || nests || span_starts_with(trimmed, "\"")) {
        const struct json *json = json_parse(arena, text, error);
        if (json || inner != SC_SPEC_TYPE_STRING)
            return json;
    }
    struct json bare = {.kind = JSON_STRING, .text = inner == SC_SPEC_TYPE_STRING ? text : trimmed, .source = text};
    return arena_copy(arena, &bare, sizeof bare);
}

/* An SCVal opens with its type, a small number of four bytes. */
bool argument_is_xdr(struct arena *arena, struct span text, struct sc_val *value) {
    text = text_trim(text);
    return span_starts_with(text, "AAAA") && xdr_read_base64(&xdr_sc_val, arena, text, value, &(struct error){{0}});
}

bool argument_read(const struct argument_reader *reader, const struct sc_spec_type_def *type, const char *name,
                   struct span text, struct sc_val *value, struct error *error) {
    struct parser p = {reader, reader->arena, .error = error, .work_left = WORK_PER_BYTE * (text.len + 1)};
    if (!error_refuse_secrets(&(const char *){arena_text(p.arena, text)}, 1, error))
        return error_prefix(error, "%s", name);
    if (argument_is_xdr(p.arena, text, value)) {
        if (spec_admits(reader->spec, type, value))
            return true;
        enum sc_val_type wanted;
        if (!spec_value_type(spec_unwrap(type), &wanted) ||
            (wanted != SCV_STRING && wanted != SCV_SYMBOL && wanted != SCV_BYTES)) /* then it may be what it reads as */
            return error_set(error, "%s: expected %s, but this base64 XDR holds %s (%s)", name,
                             spec_type_name(p.arena, type), describe_value(p.arena, value, KEY_WIDTH),
                             xdr_enum_name(&xdr_sc_val_type, value->type));
    }
    const struct json *json = tree_of(p.arena, type, arena_span(p.arena, text), error);
    if (!json)
        return error_prefix(error, "%s: expected %s (%s), but this is not JSON", name, spec_type_name(p.arena, type),
                            help_shape(p.arena, reader->spec, type));
    if (read_value(&p, type, json, value))
        return true;
    const char *path = json_path(p.arena, json, p.culprit);
    return error_prefix(error, "%s%s%s", name, *path ? " at " : "", path + (*path == '.'));
}
