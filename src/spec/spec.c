/* spec.c: reads a spec, and finds things in it by name. */
#include "spec/spec.h"

#include "base/suggest.h"
#include "base/text.h"

#include <ctype.h>

#define EACH_ENTRY(entry, spec)                                                                                        \
    for (const struct sc_spec_entry *entry = (spec)->entries.items; entry && entry < LIST_END((spec)->entries); entry++)

static const struct {
    const char *name;
    enum sc_val_type value_type;
} simple_types[] = {
    [SC_SPEC_TYPE_VAL] = {"Val", SCV_VOID},
    [SC_SPEC_TYPE_BOOL] = {"bool", SCV_BOOL},
    [SC_SPEC_TYPE_VOID] = {"()", SCV_VOID},
    [SC_SPEC_TYPE_ERROR] = {"Error", SCV_ERROR},
    [SC_SPEC_TYPE_U32] = {"u32", SCV_U32},
    [SC_SPEC_TYPE_I32] = {"i32", SCV_I32},
    [SC_SPEC_TYPE_U64] = {"u64", SCV_U64},
    [SC_SPEC_TYPE_I64] = {"i64", SCV_I64},
    [SC_SPEC_TYPE_TIMEPOINT] = {"Timepoint", SCV_TIMEPOINT},
    [SC_SPEC_TYPE_DURATION] = {"Duration", SCV_DURATION},
    [SC_SPEC_TYPE_U128] = {"u128", SCV_U128},
    [SC_SPEC_TYPE_I128] = {"i128", SCV_I128},
    [SC_SPEC_TYPE_U256] = {"U256", SCV_U256},
    [SC_SPEC_TYPE_I256] = {"I256", SCV_I256},
    [SC_SPEC_TYPE_BYTES] = {"Bytes", SCV_BYTES},
    [SC_SPEC_TYPE_STRING] = {"String", SCV_STRING},
    [SC_SPEC_TYPE_SYMBOL] = {"Symbol", SCV_SYMBOL},
    [SC_SPEC_TYPE_ADDRESS] = {"Address", SCV_ADDRESS},
    [SC_SPEC_TYPE_MUXED_ADDRESS] = {"MuxedAddress", SCV_ADDRESS},
};

static const struct span *defined_type(const struct sc_spec_entry *entry) {
    switch (entry->kind) {
    case SC_SPEC_ENTRY_UDT_STRUCT_V0: return &entry->udt_struct_v0.name;
    case SC_SPEC_ENTRY_UDT_UNION_V0: return &entry->udt_union_v0.name;
    case SC_SPEC_ENTRY_UDT_ENUM_V0:
    case SC_SPEC_ENTRY_UDT_ERROR_ENUM_V0: return &entry->udt_enum_v0.name;
    default: return NULL;
    }
}

void spec_add(struct arena *arena, struct spec *spec, struct sc_spec_entry entry) {
    const struct span *name = defined_type(&entry);
    uint32_t index = name ? intern_add(&spec->type_names, arena, *name) : INTERN_ABSENT;
    if (index == spec->types.len)
        LIST_PUSH(arena, &spec->types, (struct spec_namesakes){0});
    if (name && spec->types.items[index].count < SPEC_NAMESAKE_LIMIT)
        spec->types.items[index].entries[spec->types.items[index].count++] = spec->entries.len;
    LIST_PUSH(arena, &spec->entries, entry);
}

bool spec_read(struct arena *arena, struct span section, struct spec *spec, struct error *error) {
    while (section.len) {
        struct sc_spec_entry entry;
        if (!xdr_read_next(&xdr_sc_spec_entry, arena, &section, &entry, error))
            return error_prefix(error, "entry %zu of its section " SPEC_SECTION " is damaged", spec->entries.len + 1);
        spec_add(arena, spec, entry);
    }
    return true;
}

/* Functions */

/* Words end at anything but a letter or a digit, and where the case changes: `_maxXLMFee` is max-xlm-fee. */
static bool is_kebab_of(struct span name, struct span word) {
    size_t at = 0;
    bool gap = false;
    int last_letter = 0;
    for (size_t i = 0; i < name.len; i++) {
        int character = name.data[i];
        if (!isalnum(character)) {
            gap = true;
            last_letter = 0;
            continue;
        }
        bool before_lower = i + 1 < name.len && islower(name.data[i + 1]);
        gap |= isupper(character) && (islower(last_letter) || (isupper(last_letter) && before_lower));
        if (gap && at && (at == word.len || word.data[at++] != '-'))
            return false;
        if (at == word.len || word.data[at++] != tolower(character))
            return false;
        gap = false;
        last_letter = isalpha(character) ? character : last_letter;
    }
    return at && at == word.len;
}

bool spec_name_matches(struct span name, struct span word) {
    return span_equal(name, word) || is_kebab_of(name, word);
}

static const struct sc_spec_function_v0 *find_function(const struct spec *spec, struct span name,
                                                       bool (*matches)(struct span, struct span)) {
    EACH_ENTRY(entry, spec)
        if (entry->kind == SC_SPEC_ENTRY_FUNCTION_V0 && matches(entry->function_v0.name, name))
            return &entry->function_v0;
    return NULL;
}

/* Two names can have one kebab-case, so the exact name comes first. */
const struct sc_spec_function_v0 *spec_function(const struct spec *spec, struct span name) {
    const struct sc_spec_function_v0 *exact = find_function(spec, name, span_equal);
    return exact ? exact : find_function(spec, name, is_kebab_of);
}

const struct sc_spec_function_v0 *spec_require_function(const struct spec *spec, struct span name,
                                                        struct error *error) {
    const struct sc_spec_function_v0 *function = spec_function(spec, name);
    if (function)
        return function;
    struct arena scratch = {0};
    struct buf names = {0};
    struct suggestion best = {.typed = name};
    EACH_ENTRY(entry, spec) {
        if (entry->kind != SC_SPEC_ENTRY_FUNCTION_V0 || span_starts_with(entry->function_v0.name, "__"))
            continue;
        const char *safe = text_excerpt(&scratch, entry->function_v0.name);
        suggest_offer(&best, span_of_text(safe));
        buf_printf(&names, "%s%s", names.len ? ", " : "", safe);
    }
    const char *hint = suggest_text(&best);
    error_set(error, "the contract has no function `%s`%s%s has: %s", text_excerpt(&scratch, name), hint,
              *hint ? " It" : "; it", names.len ? buf_text(&names) : "none");
    buf_free(&names);
    arena_free(&scratch);
    return NULL;
}

const struct sc_spec_type_def *spec_result_type(const struct sc_spec_function_v0 *function) {
    static const struct sc_spec_type_def nothing = {.type = SC_SPEC_TYPE_VOID};
    return function->outputs.len ? function->outputs.items : &nothing;
}

/* Types */

const struct sc_spec_entry *spec_namesake(const struct spec *spec, struct span name, size_t which) {
    uint32_t index = intern_find(&spec->type_names, name);
    if (index == INTERN_ABSENT || which >= spec->types.items[index].count)
        return NULL;
    return &spec->entries.items[spec->types.items[index].entries[which]];
}

const struct sc_spec_entry *spec_type(const struct spec *spec, struct span name) {
    return spec_namesake(spec, name, 0);
}

bool spec_is_tuple_struct(const struct sc_spec_udt_struct_v0 *definition) {
    return definition->fields.len && span_is(definition->fields.items[0].name, "0");
}

struct sc_spec_type_defs spec_field_types(struct arena *arena, struct sc_spec_fields fields) {
    struct sc_spec_type_defs types = {ARENA_ARRAY(arena, struct sc_spec_type_def, fields.len), fields.len};
    for (size_t i = 0; i < fields.len; i++)
        types.items[i] = fields.items[i].type;
    return types;
}

const struct sc_spec_udt_union_case_v0 *spec_union_case(const struct sc_spec_udt_union_v0 *definition,
                                                        struct span name) {
    for (size_t i = 0; i < definition->cases.len; i++)
        if (span_equal(definition->cases.items[i].name, name))
            return &definition->cases.items[i];
    return NULL;
}

const struct sc_spec_udt_enum_case_v0 *spec_enum_case(const struct sc_spec_udt_enum_v0 *definition, uint32_t value) {
    for (size_t i = 0; i < definition->cases.len; i++)
        if (definition->cases.items[i].value == value)
            return &definition->cases.items[i];
    return NULL;
}

const struct sc_spec_type_def *spec_unwrap(const struct sc_spec_type_def *type) {
    while (type->type == SC_SPEC_TYPE_OPTION || type->type == SC_SPEC_TYPE_RESULT)
        type = type->type == SC_SPEC_TYPE_OPTION ? &type->option->value_type : &type->result->ok_type;
    return type;
}

bool spec_value_type(const struct sc_spec_type_def *type, enum sc_val_type *value_type) {
    switch (type->type) {
    case SC_SPEC_TYPE_VAL:
    case SC_SPEC_TYPE_OPTION:
    case SC_SPEC_TYPE_RESULT:
    case SC_SPEC_TYPE_UDT: return false;
    case SC_SPEC_TYPE_VEC: *value_type = SCV_VEC; break;
    case SC_SPEC_TYPE_MAP: *value_type = SCV_MAP; break;
    case SC_SPEC_TYPE_TUPLE: *value_type = type->tuple->value_types.len ? SCV_VEC : SCV_VOID; break;
    case SC_SPEC_TYPE_BYTES_N: *value_type = SCV_BYTES; break;
    default: *value_type = simple_types[type->type].value_type; break;
    }
    return true;
}

const char *spec_default(const struct sc_spec_type_def *type) {
    if (type->type == SC_SPEC_TYPE_BOOL)
        return "false";
    return type->type == SC_SPEC_TYPE_OPTION || type->type == SC_SPEC_TYPE_VOID ? "null" : NULL;
}

static void put_type_name(struct buf *out, const struct sc_spec_type_def *type);

static void put_type_list(struct buf *out, const char *open, const struct sc_spec_type_def *types, size_t count,
                          const char *close) {
    buf_put_text(out, open);
    for (size_t i = 0; i < count; i++) {
        buf_put_text(out, i ? ", " : "");
        put_type_name(out, &types[i]);
    }
    buf_put_text(out, close);
}

static void put_type_name(struct buf *out, const struct sc_spec_type_def *type) {
    switch (type->type) {
    case SC_SPEC_TYPE_OPTION: put_type_list(out, "Option<", &type->option->value_type, 1, ">"); break;
    case SC_SPEC_TYPE_VEC: put_type_list(out, "Vec<", &type->vec->element_type, 1, ">"); break;
    case SC_SPEC_TYPE_RESULT:
        put_type_list(out, "Result<", (struct sc_spec_type_def[]){type->result->ok_type, type->result->error_type}, 2,
                      ">");
        break;
    case SC_SPEC_TYPE_MAP:
        put_type_list(out, "Map<", (struct sc_spec_type_def[]){type->map->key_type, type->map->value_type}, 2, ">");
        break;
    case SC_SPEC_TYPE_TUPLE:
        put_type_list(out, "(", type->tuple->value_types.items, type->tuple->value_types.len, ")");
        break;
    case SC_SPEC_TYPE_BYTES_N: buf_printf(out, "BytesN<%u>", type->bytes_n.n); break;
    case SC_SPEC_TYPE_UDT: text_put_safe(out, type->udt.name); break;
    default: buf_put_text(out, simple_types[type->type].name); break;
    }
}

const char *spec_type_name(struct arena *arena, const struct sc_spec_type_def *type) {
    struct buf name = {0};
    put_type_name(&name, type);
    return (const char *)buf_finish(&name, arena).data;
}

/* Errors */

enum { ERROR_NAME_LIMIT = 16 };

/* The SDK describes an enum that is called Error as the built-in type of that name. */
static struct span returned_error(const struct sc_spec_function_v0 *function) {
    const struct sc_spec_type_def *type = spec_result_type(function);
    if (type->type != SC_SPEC_TYPE_RESULT)
        return span_of_text("");
    const struct sc_spec_type_def *error = &type->result->error_type;
    return error->type == SC_SPEC_TYPE_UDT ? error->udt.name : span_of_text("Error");
}

const char *spec_error_name(struct arena *arena, const struct spec *spec, const struct sc_spec_function_v0 *function,
                            uint32_t code) {
    const char *names = NULL;
    size_t count = 0;
    EACH_ENTRY(entry, spec) {
        const struct sc_spec_udt_enum_v0 *definition = &entry->udt_error_enum_v0;
        const struct sc_spec_udt_enum_case_v0 *found =
            entry->kind == SC_SPEC_ENTRY_UDT_ERROR_ENUM_V0 ? spec_enum_case(definition, code) : NULL;
        if (!found)
            continue;
        const char *name =
            arena_printf(arena, "%s::%s", text_excerpt(arena, definition->name), text_excerpt(arena, found->name));
        if (function && span_equal(definition->name, returned_error(function)))
            return name;
        if (++count <= ERROR_NAME_LIMIT)
            names = names ? arena_printf(arena, "%s" SPEC_NAME_SEPARATOR "%s", names, name) : name;
    }
    return names;
}
