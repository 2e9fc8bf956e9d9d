/* from_json.c: XDR-JSON to C values. A key that a type does not have is refused, since it may be a misspelt one. */
#include "base/encoding.h"
#include "base/suggest.h"
#include "base/text.h"
#include "xdr/schema.h"

struct reader {
    struct arena *arena;
    const struct json *culprit;
    struct error *error;
};

static bool fail(struct reader *reader, const struct json *json, const char *message) {
    reader->culprit = json;
    return error_set(reader->error, "%s", message);
}

static bool expected(struct reader *reader, const struct json *json, const char *wanted) {
    return fail(reader, json,
                arena_printf(reader->arena, "expected %s, found %s", wanted, json_describe(reader->arena, json)));
}

static bool too_long(struct reader *reader, const struct xdr_type *type, const struct json *json, size_t len) {
    return fail(reader, json, arena_printf(reader->arena, "its length is %zu, and may be at most %u", len, type->max));
}

static bool is_named(const struct xdr_field *field, struct span name) {
    /* The first test only saves time. */
    return (name.len && name.data[0] == (uint8_t)field->name[0] && span_is(name, field->name)) ||
           (field->old_name && span_is(name, field->old_name));
}

/* The field with the name, or null after an error. */
static const struct xdr_field *find_field(struct reader *reader, const struct xdr_type *type, const struct json *json,
                                          struct span name) {
    for (uint32_t i = 0; i < type->field_count; i++)
        if (is_named(&type->fields[i], name))
            return &type->fields[i];
    struct suggestion best = {.typed = name};
    for (uint32_t i = 0; i < type->field_count; i++)
        suggest_offer(&best, span_of_text(type->fields[i].name));
    const char *what = type->name ? arena_printf(reader->arena, "kind of %s", type->name) : "key that belongs here";
    fail(reader, json,
         arena_printf(reader->arena, "\"%s\" is not a %s%s", text_excerpt(reader->arena, name), what,
                      suggest_text(&best)));
    return NULL;
}

static bool read_value(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value);

static bool read_integer(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    int64_t number;
    switch (type->kind) {
    case XDR_U64: return json_to_u64(json, (uint64_t *)value) || expected(reader, json, "a u64");
    case XDR_I64: return json_to_i64(json, (int64_t *)value) || expected(reader, json, "an i64");
    default: break;
    }
    if (!json_to_i64(json, &number) || number != (type->kind == XDR_U32 ? (int64_t)(uint32_t)number : (int32_t)number))
        return expected(reader, json, type->kind == XDR_U32 ? "a u32" : "an i32");
    *(uint32_t *)value = (uint32_t)number;
    return true;
}

static bool read_bytes(struct reader *reader, const struct xdr_type *type, const struct json *json,
                       struct span *bytes) {
    if (type->kind == XDR_OPAQUE && !(json->kind == JSON_STRING && hex_decode(reader->arena, json->text, bytes)))
        return expected(reader, json, "bytes in hex");
    if (type->kind == XDR_STRING && !(json->kind == JSON_STRING && xdr_unescape(reader->arena, json->text, bytes)))
        return expected(reader, json, "a string in which a backslash begins \\\\, \\0, \\n, \\r, \\t or \\xNN");
    return bytes->len <= type->max || too_long(reader, type, json, bytes->len);
}

static bool read_list(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    if (json->kind != JSON_ARRAY)
        return expected(reader, json, "an array");
    if (json->len > type->max)
        return too_long(reader, type, json, json->len);
    struct xdr_list list = {arena_calloc(reader->arena, json->len, type->inner->size), 0};
    JSON_EACH(item, json)
        if (!read_value(reader, type->inner, item, list.items + list.len++ * type->inner->size))
            return false;
    memcpy(value, &list, sizeof list);
    return true;
}

static bool read_pointee(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    uint8_t *pointee = arena_calloc(reader->arena, 1, type->size);
    memcpy(value, &pointee, sizeof pointee);
    return read_value(reader, type, json, pointee);
}

static bool read_struct(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    if (json->kind != JSON_OBJECT)
        return expected(reader, json, "an object");
    uint32_t seen = 0;
    JSON_EACH(member, json) {
        if (span_is(member->key, "$schema"))
            continue;
        const struct xdr_field *field = find_field(reader, type, member, member->key);
        if (!field)
            return false;
        uint32_t bit = 1U << (field - type->fields);
        if (seen & bit)
            return fail(reader, member, "this key is there twice");
        seen |= bit;
        if (!read_value(reader, field->type, member, value + field->offset))
            return false;
    }
    for (uint32_t i = 0; i < type->field_count; i++)
        if (!(seen >> i & 1) && type->fields[i].type->kind != XDR_OPTION)
            return fail(reader, json, arena_printf(reader->arena, "\"%s\" is missing", type->fields[i].name));
    return true;
}

/* "case", or {"case": value}. */
static bool read_case(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    const struct json *content =
        json->kind == JSON_OBJECT && json->len == 1 && type->kind != XDR_ENUM ? json->first : NULL;
    if (!content && json->kind != JSON_STRING)
        return expected(reader, json,
                        arena_printf(reader->arena, "a kind of %s, as \"KIND\" or {\"KIND\": VALUE}", type->name));
    const struct xdr_field *field = find_field(reader, type, json, content ? content->key : json->text);
    if (!field)
        return false;
    if (type->kind != XDR_ONE_CASE)
        *(int32_t *)value = field->tag;
    if (content)
        return read_value(reader, field->type, content, value + field->offset);
    return type->kind == XDR_ENUM || field->type->kind == XDR_VOID ||
           expected(reader, json, arena_printf(reader->arena, "{\"%s\": VALUE}", field->name));
}

static bool read_plain(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    switch (type->kind) {
    case XDR_VOID: return json->kind == JSON_NULL || expected(reader, json, "null");
    case XDR_BOOL:
        *(bool *)value = json->kind == JSON_TRUE;
        return json->kind == JSON_TRUE || json->kind == JSON_FALSE || expected(reader, json, "true or false");
    case XDR_U32:
    case XDR_I32:
    case XDR_U64:
    case XDR_I64: return read_integer(reader, type, json, value);
    case XDR_FIXED:
        return hex_decode_exact(json->text, value, type->size) ||
               expected(reader, json, arena_printf(reader->arena, "%u bytes in hex", type->size));
    case XDR_OPAQUE:
    case XDR_STRING: return read_bytes(reader, type, json, (struct span *)value);
    case XDR_LIST: return read_list(reader, type, json, value);
    case XDR_OPTION: return json->kind == JSON_NULL || read_pointee(reader, type->inner, json, value);
    case XDR_BOX: return read_pointee(reader, type->inner, json, value);
    case XDR_STRUCT: return read_struct(reader, type, json, value);
    default: return read_case(reader, type, json, value);
    }
}

/* `value` is zeroed already. */
static bool read_value(struct reader *reader, const struct xdr_type *type, const struct json *json, uint8_t *value) {
    if (!type->form || json->kind == JSON_OBJECT)
        return read_plain(reader, type, json, value);
    bool has_text = json->kind == JSON_STRING || json->kind == JSON_NUMBER;
    return (has_text && type->form->parse(type, reader->arena, json->text, value)) ||
           read_plain(reader, type, json, value) || expected(reader, json, type->form->wanted);
}

bool xdr_from_json(const struct xdr_type *type, struct arena *arena, const struct json *json, void *value,
                   const struct json **culprit, struct error *error) {
    struct reader reader = {.arena = arena, .error = error};
    if (json ? read_value(&reader, type, json, memset(value, 0, type->size)) : fail(&reader, NULL, "it is missing"))
        return true;
    if (culprit)
        *culprit = reader.culprit;
    const char *path = json_path(arena, json, reader.culprit);
    return *path && error_prefix(error, "%s", path + (*path == '.'));
}
