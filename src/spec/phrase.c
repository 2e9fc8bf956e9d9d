/* phrase.c: writes values much as Rust would, and the differences between two of them. */
#include "spec/phrase.h"

#include "base/encoding.h"
#include "base/text.h"
#include "spec/guess.h"
#include "xdr/errors.h"
#include "xdr/number.h"
#include "xdr/strkey.h"

#include <ctype.h>

enum { SHOWN_LETTERS = 4, SHOWN_BYTES = 4 };

const char *phrase_finish(struct phrase *phrase, struct arena *arena) {
    return (const char *)buf_finish(&phrase->text, arena).data;
}

bool phrase_begin_item(struct phrase *phrase, size_t index) {
    bool room = phrase->text.len < phrase->wording->width;
    buf_put_text(&phrase->text, index ? ", " : "");
    buf_put_text(&phrase->text, room ? "" : "...");
    return room;
}

void phrase_put_text(struct phrase *phrase, struct span text) {
    size_t width = phrase->wording->width;
    text_put_cut(&phrase->text, text, MAX(width - MIN(width, phrase->text.len), SCSYMBOL_LIMIT));
}

void phrase_put_address(struct phrase *phrase, struct sc_address address) {
    const struct wording *wording = phrase->wording;
    const char *name = wording->name ? wording->name(wording->context, &address) : NULL;
    if (name) {
        text_put_safe(&phrase->text, span_of_text(name));
        return;
    }
    struct strkey key = strkey_of_address(&address);
    if (!wording->in_full) {
        buf_put(&phrase->text, span_make(key.text, SHOWN_LETTERS));
        buf_put_text(&phrase->text, "..");
    }
    buf_put_text(&phrase->text, wording->in_full ? key.text : strchr(key.text, '\0') - SHOWN_LETTERS);
}

void phrase_put_code(struct phrase *phrase, const struct hash *hash) {
    buf_put_text(&phrase->text, "code ");
    hex_encode(&phrase->text, span_make(hash, phrase->wording->in_full ? sizeof *hash : SHOWN_BYTES));
}

static void put_bytes(struct phrase *phrase, struct span bytes) {
    struct buf *out = &phrase->text;
    buf_put_text(out, "0x");
    if (bytes.len > (phrase->wording->in_full ? phrase->wording->width / 2 : (size_t)3 * SHOWN_BYTES)) {
        hex_encode(out, span_slice(bytes, 0, SHOWN_BYTES));
        buf_put_text(out, "..");
        bytes = span_slice(bytes, bytes.len - SHOWN_BYTES, bytes.len);
    }
    hex_encode(out, bytes);
}

/* Types */

/* What is known of a value's type: the type inside any Option, and the spec's definition of it. Either may be null. */
struct shape {
    const struct sc_spec_type_def *type;
    const struct sc_spec_entry *entry;
};

static bool has_type(struct shape shape, enum sc_spec_type type) {
    return shape.type && shape.type->type == type;
}

static struct shape shape_of(const struct phrase *phrase, const struct sc_spec_type_def *type,
                             const struct sc_val *value) {
    const struct spec *spec = phrase->wording->spec;
    struct shape shape = {type ? spec_unwrap(type) : NULL, NULL};
    if (spec && has_type(shape, SC_SPEC_TYPE_UDT))
        shape.entry = spec_type_of(spec, shape.type->udt.name, value);
    else if (!shape.type || has_type(shape, SC_SPEC_TYPE_VAL))
        shape.entry = spec_guess(spec, value);
    return shape;
}

static const struct sc_spec_udt_union_case_v0 *case_of(struct shape shape, struct sc_vec items) {
    bool may_be = shape.entry && shape.entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0 && items.len &&
                  items.items[0].type == SCV_SYMBOL;
    return may_be ? spec_union_case(&shape.entry->udt_union_v0, items.items[0].sym) : NULL;
}

static struct sc_spec_fields fields_of(struct shape shape) {
    bool is_struct = shape.entry && shape.entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0;
    return is_struct ? shape.entry->udt_struct_v0.fields : (struct sc_spec_fields){0};
}

static const struct sc_spec_type_def *item_type(struct shape shape, struct sc_vec items, size_t index) {
    const struct sc_spec_udt_union_case_v0 *chosen = case_of(shape, items);
    if (chosen)
        return index && index <= chosen->type.len ? &chosen->type.items[index - 1] : NULL;
    if (index < fields_of(shape).len)
        return &fields_of(shape).items[index].type;
    if (has_type(shape, SC_SPEC_TYPE_TUPLE) && index < shape.type->tuple->value_types.len)
        return &shape.type->tuple->value_types.items[index];
    return has_type(shape, SC_SPEC_TYPE_VEC) ? &shape.type->vec->element_type : NULL;
}

static const struct sc_spec_type_def *member_type(struct shape shape, const struct sc_val *key) {
    struct sc_spec_fields fields = fields_of(shape);
    for (size_t i = 0; key->type == SCV_SYMBOL && i < fields.len; i++)
        if (span_equal(fields.items[i].name, key->sym))
            return &fields.items[i].type;
    return has_type(shape, SC_SPEC_TYPE_MAP) ? &shape.type->map->value_type : NULL;
}

/* Values */

static struct sc_vec items_of(const struct sc_val *value) {
    return value->vec ? *value->vec : (struct sc_vec){0};
}

static struct sc_map members_of(const struct sc_val *value) {
    return value->map ? *value->map : (struct sc_map){0};
}

/* With no type to say otherwise, a vector that is led by a capitalised symbol is taken for the case of an enum. */
static bool is_case(struct shape shape, struct sc_vec items) {
    const struct sc_val *first = items.items;
    return case_of(shape, items) || (!has_type(shape, SC_SPEC_TYPE_VEC) && items.len && first->type == SCV_SYMBOL &&
                                     first->sym.len && isupper(first->sym.data[0]));
}

static void put_vec(struct phrase *phrase, struct shape shape, struct sc_vec items) {
    size_t first = is_case(shape, items);
    if (first)
        phrase_put_text(phrase, items.items[0].sym);
    if (first && items.len == 1)
        return;
    buf_put_byte(&phrase->text, first ? '(' : '[');
    for (size_t i = first; i < items.len && phrase_begin_item(phrase, i - first); i++)
        phrase_put_value(phrase, item_type(shape, items, i), &items.items[i]);
    buf_put_byte(&phrase->text, first ? ')' : ']');
}

static void put_key(struct phrase *phrase, struct shape shape, const struct sc_val *key) {
    phrase_put_value(phrase, has_type(shape, SC_SPEC_TYPE_MAP) ? &shape.type->map->key_type : NULL, key);
    buf_put_text(&phrase->text, ": ");
}

static void put_member(struct phrase *phrase, struct shape shape, const struct sc_map_entry *member) {
    put_key(phrase, shape, &member->key);
    phrase_put_value(phrase, member_type(shape, &member->key), &member->val);
}

static void put_map(struct phrase *phrase, struct shape shape, struct sc_map map) {
    buf_put_byte(&phrase->text, '{');
    for (size_t i = 0; i < map.len && phrase_begin_item(phrase, i); i++)
        put_member(phrase, shape, &map.items[i]);
    buf_put_byte(&phrase->text, '}');
}

/* An instance is known by what it runs. */
static void put_executable(struct phrase *phrase, const struct contract_executable *executable) {
    if (executable->type == CONTRACT_EXECUTABLE_WASM) {
        phrase_put_code(phrase, &executable->wasm_hash);
    } else if (executable->type == CONTRACT_EXECUTABLE_EXTERNAL_REF) {
        buf_put_text(&phrase->text, "code \"");
        phrase_put_text(phrase, executable->external_ref.tag);
        buf_put_text(&phrase->text, "\" of ");
        phrase_put_address(phrase, executable->external_ref.executable_owner);
    } else {
        buf_put_text(&phrase->text, "an asset's contract");
    }
}

/* The case of an enum of numbers goes by its name. */
static void put_number(struct phrase *phrase, struct shape shape, const struct sc_val *value) {
    bool is_enum = value->type == SCV_U32 && shape.entry && shape.entry->kind == SC_SPEC_ENTRY_UDT_ENUM_V0;
    const struct sc_spec_udt_enum_case_v0 *chosen =
        is_enum ? spec_enum_case(&shape.entry->udt_enum_v0, value->u32) : NULL;
    if (chosen)
        phrase_put_text(phrase, chosen->name);
    else
        buf_put_text(&phrase->text, number_format(value).text);
}

void phrase_put_value(struct phrase *phrase, const struct sc_spec_type_def *type, const struct sc_val *value) {
    struct buf *out = &phrase->text;
    struct shape shape = shape_of(phrase, type, value);
    switch (value->type) {
    case SCV_BOOL: buf_put_text(out, value->b ? "true" : "false"); break;
    case SCV_VOID: buf_put_text(out, type && type->type == SC_SPEC_TYPE_OPTION ? "None" : "()"); break;
    case SCV_ERROR:
        buf_printf(out, "Error(%s, %s)", error_type_name(value->error).text, error_code_name(value->error).text);
        break;
    case SCV_BYTES: put_bytes(phrase, value->bytes); break;
    case SCV_SYMBOL: phrase_put_text(phrase, value->sym); break;
    case SCV_STRING:
    case SCV_EXECUTABLE_TAG:
        buf_put_text(out, value->type == SCV_STRING ? "\"" : "tag \"");
        phrase_put_text(phrase, value->str);
        buf_put_byte(out, '"');
        break;
    case SCV_VEC: put_vec(phrase, shape, items_of(value)); break;
    case SCV_MAP: put_map(phrase, shape, members_of(value)); break;
    case SCV_ADDRESS: phrase_put_address(phrase, value->address); break;
    case SCV_CONTRACT_INSTANCE: put_executable(phrase, &value->instance.executable); break;
    case SCV_LEDGER_KEY_CONTRACT_INSTANCE: buf_put_text(out, "instance"); break;
    case SCV_LEDGER_KEY_NONCE: buf_printf(out, "nonce %lld", (long long)value->nonce_key.nonce); break;
    default: put_number(phrase, shape, value); break;
    }
}

/* Changes. A part that is added has "+" before it, one that is removed "-", and ".." stands for those that stay. */

static void put_map_change(struct phrase *phrase, struct shape shape, struct sc_map before, struct sc_map after) {
    size_t shown = 0;
    bool any_stay = false;
    buf_put_byte(&phrase->text, '{');
    for (size_t i = 0, j = 0; i < before.len || j < after.len;) {
        int order = i == before.len  ? 1
                    : j == after.len ? -1
                                     : xdr_compare(&xdr_sc_val, &before.items[i].key, &after.items[j].key);
        const struct sc_map_entry *old = order <= 0 ? &before.items[i++] : NULL;
        const struct sc_map_entry *new = order >= 0 ? &after.items[j++] : NULL;
        if (!order && xdr_equal(&xdr_sc_val, &old->val, &new->val)) {
            any_stay = true;
        } else if (!phrase_begin_item(phrase, shown++)) {
            any_stay = false;
            break;
        } else if (order) {
            buf_put_byte(&phrase->text, old ? '-' : '+');
            put_member(phrase, shape, old ? old : new);
        } else {
            put_key(phrase, shape, &new->key);
            phrase_put_change(phrase, member_type(shape, &new->key), &old->val, &new->val);
        }
    }
    buf_put_text(&phrase->text, any_stay ? ", ..}" : "}");
}

static bool put_signed_items(struct phrase *phrase, struct shape shape, char sign, struct sc_vec items, size_t start,
                             size_t end, size_t *shown) {
    for (size_t i = start; i < end; i++) {
        if (!phrase_begin_item(phrase, (*shown)++))
            return false;
        buf_put_byte(&phrase->text, sign);
        phrase_put_value(phrase, item_type(shape, items, i), &items.items[i]);
    }
    return true;
}

/* What differs is what lies between the items that both start with and those that both end with. False, with nothing
 * put, if that is all of them, and more than one. */
static bool put_vec_change(struct phrase *phrase, struct shape shape, struct sc_vec before, struct sc_vec after) {
    size_t shared = MIN(before.len, after.len), head = 0, tail = 0;
    while (head < shared && xdr_equal(&xdr_sc_val, &before.items[head], &after.items[head]))
        head++;
    while (head + tail < shared &&
           xdr_equal(&xdr_sc_val, &before.items[before.len - 1 - tail], &after.items[after.len - 1 - tail]))
        tail++;
    bool is_one_item = before.len == after.len && head + tail + 1 == shared;
    if (!(head + tail || is_one_item) || is_case(shape, after))
        return false;

    size_t shown = head != 0;
    bool whole = true;
    buf_put_text(&phrase->text, head ? "[.." : "[");
    if (is_one_item) {
        buf_put_text(&phrase->text, head ? ", " : "");
        phrase_put_change(phrase, item_type(shape, after, head), &before.items[head], &after.items[head]);
    } else {
        whole = put_signed_items(phrase, shape, '-', before, head, before.len - tail, &shown) &&
                put_signed_items(phrase, shape, '+', after, head, after.len - tail, &shown);
    }
    buf_put_text(&phrase->text, tail && whole ? ", ..]" : "]");
    return true;
}

void phrase_put_change(struct phrase *phrase, const struct sc_spec_type_def *type, const struct sc_val *before,
                       const struct sc_val *after) {
    struct shape shape = shape_of(phrase, type, after);
    if (before->type == SCV_MAP && after->type == SCV_MAP) {
        put_map_change(phrase, shape, members_of(before), members_of(after));
    } else if (before->type != SCV_VEC || after->type != SCV_VEC ||
               !put_vec_change(phrase, shape, items_of(before), items_of(after))) {
        /* The old value may fill the width, and the new one is not to be lost for it. */
        struct phrase second = {.wording = phrase->wording};
        phrase_put_value(phrase, type, before);
        phrase_put_value(&second, type, after);
        buf_printf(&phrase->text, " -> %s", buf_text(&second.text));
        buf_free(&second.text);
    }
}
