/* help.c: signatures, docs, and examples of values. */
#include "spec/help.h"

#include "base/text.h"

/* Types can hold themselves, so past this depth an example takes the way out that is nearest. */
enum { EXAMPLE_DEPTH = 4, EXAMPLE_WIDTH = 600 };

static const struct {
    const char *example, *shape;
} simple_types[] = {
    [SC_SPEC_TYPE_VAL] = {"{\"u32\":1}", "a value in XDR-JSON, such as {\"u32\":1} or \"void\""},
    [SC_SPEC_TYPE_BOOL] = {"true", "true or false"},
    [SC_SPEC_TYPE_VOID] = {"null", "null"},
    [SC_SPEC_TYPE_ERROR] = {"{\"error\":{\"contract\":1}}",
                            "a number, or XDR-JSON such as {\"error\":{\"contract\":1}}"},
    [SC_SPEC_TYPE_U32] = {"1", "a whole number from 0 to 4294967295"},
    [SC_SPEC_TYPE_I32] = {"1", "a whole number from -2147483648 to 2147483647"},
    [SC_SPEC_TYPE_U64] = {"1", "a whole number from 0 to 2^64-1"},
    [SC_SPEC_TYPE_I64] = {"1", "a whole number from -2^63 to 2^63-1"},
    [SC_SPEC_TYPE_TIMEPOINT] = {"{\"timepoint\":\"1800000000\"}", "whole seconds since 1970"},
    [SC_SPEC_TYPE_DURATION] = {"{\"duration\":\"60\"}", "whole seconds"},
    [SC_SPEC_TYPE_U128] = {"\"1\"", "a whole number from 0 to 2^128-1"},
    [SC_SPEC_TYPE_I128] = {"\"1\"", "a whole number from -2^127 to 2^127-1"},
    [SC_SPEC_TYPE_U256] = {"\"1\"", "a whole number from 0 to 2^256-1"},
    [SC_SPEC_TYPE_I256] = {"\"1\"", "a whole number from -2^255 to 2^255-1"},
    [SC_SPEC_TYPE_BYTES] = {"\"beef\"", "pairs of hex digits, or an array of bytes"},
    [SC_SPEC_TYPE_STRING] = {"\"text\"", "a string"},
    [SC_SPEC_TYPE_SYMBOL] = {"\"word\"", "up to 32 letters, digits or _"},
    [SC_SPEC_TYPE_ADDRESS] = {"\"alice\"", "G..., C... or a name"},
    [SC_SPEC_TYPE_MUXED_ADDRESS] = {"\"alice\"", "G..., C..., M... or a name"},
};

/* Examples */

struct example {
    struct buf text;
    struct arena *arena;
    const struct spec *spec;
};

static void put_example(struct example *e, const struct sc_spec_type_def *type, unsigned depth);

static void put_name(struct buf *out, struct span name, const char *after) {
    buf_put_byte(out, '"');
    text_put_safe(out, name);
    buf_printf(out, "\"%s", after);
}

static void put_tuple(struct example *e, struct sc_spec_type_defs types, unsigned depth) {
    buf_put_byte(&e->text, '[');
    for (size_t i = 0; i < types.len && e->text.len < EXAMPLE_WIDTH; i++) {
        buf_put_text(&e->text, i ? "," : "");
        put_example(e, &types.items[i], depth);
    }
    buf_put_byte(&e->text, ']');
}

static void put_struct(struct example *e, struct sc_spec_fields fields, unsigned depth) {
    buf_put_byte(&e->text, '{');
    for (size_t i = 0; i < fields.len && e->text.len < EXAMPLE_WIDTH; i++) {
        buf_put_text(&e->text, i ? "," : "");
        put_name(&e->text, fields.items[i].name, ":");
        put_example(e, &fields.items[i].type, depth);
    }
    buf_put_byte(&e->text, '}');
}

static void put_case(struct example *e, const struct sc_spec_udt_union_case_v0 *chosen, unsigned depth) {
    if (!chosen->type.len) {
        put_name(&e->text, chosen->name, "");
        return;
    }
    buf_put_byte(&e->text, '{');
    put_name(&e->text, chosen->name, ":");
    if (chosen->type.len == 1)
        put_example(e, chosen->type.items, depth);
    else
        put_tuple(e, chosen->type, depth);
    buf_put_byte(&e->text, '}');
}

static void put_map(struct example *e, const struct sc_spec_type_map *map, unsigned depth) {
    struct json_writer writer = {.out = &e->text};
    json_begin_object(&writer);
    if (depth <= EXAMPLE_DEPTH) {
        struct example key = {.arena = e->arena, .spec = e->spec};
        put_example(&key, &map->key_type, depth);
        struct span text = buf_finish(&key.text, e->arena);
        json_key_span(&writer, text.len > 1 && *text.data == '"' ? span_slice(text, 1, text.len - 1) : text);
        put_example(e, &map->value_type, depth);
    }
    buf_put_byte(&e->text, '}');
}

static void put_defined(struct example *e, const struct sc_spec_entry *entry, unsigned depth) {
    if (!entry)
        buf_put_text(&e->text, simple_types[SC_SPEC_TYPE_VAL].example);
    else if (entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0 && spec_is_tuple_struct(&entry->udt_struct_v0))
        put_tuple(e, spec_field_types(e->arena, entry->udt_struct_v0.fields), depth);
    else if (entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0)
        put_struct(e, entry->udt_struct_v0.fields, depth);
    else if (entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0 && entry->udt_union_v0.cases.len)
        put_case(e, entry->udt_union_v0.cases.items, depth);
    else if (entry->kind != SC_SPEC_ENTRY_UDT_UNION_V0 && entry->udt_enum_v0.cases.len)
        buf_printf(&e->text, "%u", entry->udt_enum_v0.cases.items[0].value);
}

static void put_example(struct example *e, const struct sc_spec_type_def *type, unsigned depth) {
    struct buf *out = &e->text;
    if (out->len >= EXAMPLE_WIDTH)
        return;
    if (++depth > EXAMPLE_DEPTH && type->type == SC_SPEC_TYPE_OPTION) {
        buf_put_text(out, "null");
        return;
    }
    type = spec_unwrap(type);
    switch (type->type) {
    case SC_SPEC_TYPE_VEC:
        put_tuple(e, (struct sc_spec_type_defs){&type->vec->element_type, depth <= EXAMPLE_DEPTH}, depth);
        break;
    case SC_SPEC_TYPE_MAP: put_map(e, type->map, depth); break;
    case SC_SPEC_TYPE_TUPLE: put_tuple(e, type->tuple->value_types, depth); break;
    case SC_SPEC_TYPE_BYTES_N: buf_put_text(out, type->bytes_n.n ? "\"01\"" : "\"\""); break;
    case SC_SPEC_TYPE_UDT: put_defined(e, spec_type(e->spec, type->udt.name), depth); break;
    default: buf_put_text(out, simple_types[type->type].example); break;
    }
}

static const char *finish(struct example *e) {
    struct buf cut = {0};
    text_put_cut(&cut, buf_finish(&e->text, e->arena), EXAMPLE_WIDTH);
    return (const char *)buf_finish(&cut, e->arena).data;
}

const char *help_example(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type) {
    struct example e = {.arena = arena, .spec = spec};
    put_example(&e, type, 0);
    return finish(&e);
}

static const char *list_cases(struct arena *arena, const struct spec *spec, const struct sc_spec_entry *entry) {
    struct example e = {.arena = arena, .spec = spec};
    bool is_union = entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0;
    size_t count = is_union ? entry->udt_union_v0.cases.len : entry->udt_enum_v0.cases.len;
    for (size_t i = 0; i < count && e.text.len < EXAMPLE_WIDTH; i++) {
        buf_put_text(&e.text, !i ? "" : i + 1 < count ? ", " : " or ");
        if (is_union) {
            put_case(&e, &entry->udt_union_v0.cases.items[i], EXAMPLE_DEPTH / 2);
        } else {
            const struct sc_spec_udt_enum_case_v0 *option = &entry->udt_enum_v0.cases.items[i];
            buf_printf(&e.text, "%u for %s", option->value, text_safe(arena, option->name));
        }
    }
    return finish(&e);
}

static const char *defined_shape(struct arena *arena, const struct spec *spec, const struct sc_spec_entry *entry) {
    if (entry->kind != SC_SPEC_ENTRY_UDT_STRUCT_V0)
        return list_cases(arena, spec, entry);
    struct example e = {.arena = arena, .spec = spec};
    put_defined(&e, entry, 1);
    return arena_printf(arena, "JSON such as %s", finish(&e));
}

const char *help_shape(struct arena *arena, const struct spec *spec, const struct sc_spec_type_def *type) {
    type = spec_unwrap(type);
    if (type->type < COUNT_OF(simple_types))
        return simple_types[type->type].shape;
    if (type->type == SC_SPEC_TYPE_BYTES_N)
        return arena_printf(arena, "up to %zu hex digits, or an array of %u bytes", 2 * (size_t)type->bytes_n.n,
                            type->bytes_n.n);
    if (type->type != SC_SPEC_TYPE_UDT)
        return arena_printf(arena, "JSON such as %s", help_example(arena, spec, type));
    const struct sc_spec_entry *entry = spec_type(spec, type->udt.name);
    if (!entry)
        return "a value in XDR-JSON or base64 XDR, as the contract's spec does not define this type";
    const char *shape = defined_shape(arena, spec, entry);
    for (size_t i = 1; (entry = spec_namesake(spec, type->udt.name, i)); i++)
        shape =
            arena_printf(arena, "%s, or for another type of this name %s", shape, defined_shape(arena, spec, entry));
    return shape;
}

/* Functions */

const char *help_arguments(struct arena *arena, const struct sc_spec_function_v0 *function) {
    struct buf out = {0};
    for (size_t i = 0; i < function->inputs.len; i++) {
        const struct sc_spec_field *input = &function->inputs.items[i];
        buf_printf(&out, spec_default(&input->type) ? " [--%s <%s>]" : " --%s <%s>", text_safe(arena, input->name),
                   spec_type_name(arena, &input->type));
    }
    return (const char *)buf_finish(&out, arena).data;
}

static void put_signature(struct buf *out, struct arena *arena, const struct sc_spec_function_v0 *function) {
    const char *result = spec_type_name(arena, spec_result_type(function));
    buf_printf(out, "%s%s", text_safe(arena, function->name), help_arguments(arena, function));
    if (strcmp(result, "()") != 0)
        buf_printf(out, " -> %s", result);
    buf_put_byte(out, '\n');
}

static void put_doc(struct buf *out, struct span doc, int indent, size_t max_lines) {
    for (doc = text_trim(doc); doc.len && max_lines; max_lines--) {
        const uint8_t *newline = memchr(doc.data, '\n', doc.len);
        size_t len = newline ? (size_t)(newline - doc.data) : doc.len;
        struct span line = text_trim(span_slice(doc, 0, len));
        buf_printf(out, "%*s", line.len ? indent : 0, "");
        text_put_safe(out, line);
        buf_put_byte(out, '\n');
        doc = span_slice(doc, MIN(len + 1, doc.len), doc.len);
    }
}

void help_put_contract(struct buf *out, const struct spec *spec) {
    struct arena scratch = {0};
    buf_put_text(out, "Functions:\n");
    for (size_t i = 0; i < spec->entries.len; i++) {
        const struct sc_spec_entry *entry = &spec->entries.items[i];
        if (entry->kind != SC_SPEC_ENTRY_FUNCTION_V0)
            continue;
        buf_put_text(out, "  ");
        put_signature(out, &scratch, &entry->function_v0);
        put_doc(out, entry->function_v0.doc, 6, 1);
    }
    buf_put_text(out, "\nFor a function's docs and the form of each argument: -- FUNCTION --help\n");
    arena_free(&scratch);
}

static struct span doc_of_type(const struct spec *spec, const struct sc_spec_type_def *type) {
    type = spec_unwrap(type);
    const struct sc_spec_entry *entry = type->type == SC_SPEC_TYPE_UDT ? spec_type(spec, type->udt.name) : NULL;
    if (!entry || spec_namesake(spec, type->udt.name, 1))
        return span_of_text("");
    return entry->udt_struct_v0.doc; /* every definition opens with its docs */
}

void help_put_function(struct buf *out, const struct spec *spec, const struct sc_spec_function_v0 *function) {
    struct arena scratch = {0};
    put_signature(out, &scratch, function);
    buf_put_text(out, function->doc.len ? "\n" : "");
    put_doc(out, function->doc, 0, SIZE_MAX);
    buf_put_text(out, function->inputs.len ? "\nArguments:\n" : "");
    for (size_t i = 0; i < function->inputs.len; i++) {
        const struct sc_spec_field *input = &function->inputs.items[i];
        const char *absent = spec_default(&input->type);
        buf_printf(out, "  --%s <%s>\n", text_safe(&scratch, input->name), spec_type_name(&scratch, &input->type));
        put_doc(out, input->doc.len ? input->doc : doc_of_type(spec, &input->type), 6, SIZE_MAX);
        buf_printf(out, "      Takes %s%s%s.\n", help_shape(&scratch, spec, &input->type),
                   absent ? "; left out, it is " : "", absent ? absent : "");
    }
    if (function->inputs.len)
        buf_put_text(out, "\n--NAME-file-path FILE reads a value from a file, which for bytes holds them raw.\n");
    arena_free(&scratch);
}
