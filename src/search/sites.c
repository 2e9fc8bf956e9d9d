/* sites.c: walks a value by its type, and sets its numbers and texts. */
#include "search/sites.h"

#include "xdr/number.h"

#include <ctype.h>
#include <stdlib.h>

const struct sc_spec_type_def any_type = {.type = SC_SPEC_TYPE_VAL};

struct walk {
    const struct spec *spec;
    struct arena *arena;
    site_list sites;
    unsigned lists; /* that it is inside */
};

static void add(struct walk *walk, enum site_kind kind, const struct sc_spec_type_def *type, struct sc_val *value) {
    LIST_PUSH(walk->arena, &walk->sites, (struct site){kind, value, type, walk->lists > 0});
}

static void visit(struct walk *walk, const struct sc_spec_type_def *type, struct sc_val *value);

static void visit_row(struct walk *walk, struct sc_spec_type_defs types, struct sc_vec *row, size_t first) {
    for (size_t i = 0; i < types.len && first + i < row->len; i++)
        visit(walk, &types.items[i], &row->items[first + i]);
}

static void visit_struct(struct walk *walk, struct sc_spec_fields fields, struct sc_val *value) {
    for (size_t i = 0; i < fields.len; i++) {
        if (value->type == SCV_VEC && i < value->vec->len)
            visit(walk, &fields.items[i].type, &value->vec->items[i]);
        for (size_t j = 0; value->type == SCV_MAP && j < value->map->len; j++) {
            struct sc_map_entry *field = &value->map->items[j];
            if (field->key.type == SCV_SYMBOL && span_equal(field->key.sym, fields.items[i].name))
                visit(walk, &fields.items[i].type, &field->val);
        }
    }
}

static void visit_defined(struct walk *walk, const struct sc_spec_type_def *type, struct sc_val *value) {
    const struct sc_spec_entry *entry = spec_type_of(walk->spec, type->udt.name, value);
    if (!entry) {
        visit(walk, &any_type, value);
    } else if (entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0) {
        visit_struct(walk, entry->udt_struct_v0.fields, value);
    } else {
        add(walk, SITE_CHOICE, type, value);
        bool is_led = value->type == SCV_VEC && value->vec->len && value->vec->items[0].type == SCV_SYMBOL;
        const struct sc_spec_udt_union_case_v0 *chosen =
            is_led && entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0
                ? spec_union_case(&entry->udt_union_v0, value->vec->items[0].sym)
                : NULL;
        if (chosen)
            visit_row(walk, chosen->type, value->vec, 1);
    }
}

static void visit_list(struct walk *walk, const struct sc_spec_type_def *type, struct sc_val *value) {
    add(walk, SITE_LIST, type, value);
    const struct sc_spec_type_def *item = site_item_type(walk->sites.items[walk->sites.len - 1]);
    walk->lists++;
    for (size_t i = 0; value->type == SCV_VEC && i < value->vec->len; i++)
        visit(walk, item, &value->vec->items[i]);
    for (size_t i = 0; value->type == SCV_MAP && i < value->map->len; i++) {
        visit(walk, item, &value->map->items[i].key);
        visit(walk, type->type == SC_SPEC_TYPE_MAP ? &type->map->value_type : &any_type, &value->map->items[i].val);
    }
    walk->lists--;
}

static void visit(struct walk *walk, const struct sc_spec_type_def *type, struct sc_val *value) {
    if ((value->type == SCV_VEC && !value->vec) || (value->type == SCV_MAP && !value->map))
        return;
    if (type->type == SC_SPEC_TYPE_OPTION || type->type == SC_SPEC_TYPE_VAL || value->type == SCV_BOOL)
        add(walk, SITE_CHOICE, type, value);
    type = spec_unwrap(type);
    if (value->type == SCV_VOID)
        return;
    if (type->type == SC_SPEC_TYPE_UDT)
        visit_defined(walk, type, value);
    else if (type->type == SC_SPEC_TYPE_TUPLE && value->type == SCV_VEC)
        visit_row(walk, type->tuple->value_types, value->vec, 0);
    else if (value->type == SCV_VEC || value->type == SCV_MAP)
        visit_list(walk, type, value);
    else if (number_has_type(value->type))
        add(walk, SITE_NUMBER, type, value);
    else if (value->type >= SCV_BYTES && value->type <= SCV_SYMBOL)
        add(walk, SITE_TEXT, type, value);
    else if (value->type == SCV_ADDRESS)
        add(walk, SITE_ADDRESS, type, value);
}

site_list sites_of(const struct spec *spec, const struct sc_spec_type_def *type, struct sc_val *value,
                   struct arena *arena) {
    struct walk walk = {spec, .arena = arena};
    visit(&walk, type, value);
    return walk.sites;
}

const struct sc_spec_type_def *site_item_type(struct site list) {
    return list.type->type == SC_SPEC_TYPE_VEC   ? &list.type->vec->element_type
           : list.type->type == SC_SPEC_TYPE_MAP ? &list.type->map->key_type
                                                 : &any_type;
}

wide site_size(struct site site) {
    switch (site.kind) {
    case SITE_NUMBER: return number_get(site.value);
    case SITE_TEXT: return site.value->bytes.len;
    case SITE_LIST: return site.value->type == SCV_VEC ? site.value->vec->len : site.value->map->len;
    default: return 0;
    }
}

static wide of_words(uint64_t high, uint64_t low) {
    return (wide)((__uint128_t)high << 64 | low);
}

wide number_get(const struct sc_val *number) {
    switch (number->type) {
    case SCV_U32: return number->u32;
    case SCV_I32: return number->i32;
    case SCV_I64: return number->i64;
    case SCV_U128:
    case SCV_I128: return of_words(number->u128.hi, number->u128.lo);
    case SCV_U256:
    case SCV_I256: return of_words(number->u256.lo_hi, number->u256.lo_lo);
    default: return number->u64;
    }
}

void number_set(struct sc_val *number, wide value) {
    uint64_t high = (uint64_t)(value >> 64), low = (uint64_t)value;
    uint64_t sign = value < 0 ? UINT64_MAX : 0;
    switch (number->type) {
    case SCV_U32:
    case SCV_I32: number->u32 = (uint32_t)low; break;
    case SCV_U128:
    case SCV_I128: number->u128 = (struct uint128_parts){high, low}; break;
    case SCV_U256:
    case SCV_I256: number->u256 = (struct uint256_parts){sign, sign, high, low}; break;
    default: number->u64 = low;
    }
}

void text_fill(struct site text, struct span pattern, size_t len, struct arena *arena) {
    bool is_symbol = text.value->type == SCV_SYMBOL;
    len = text.type->type == SC_SPEC_TYPE_BYTES_N ? text.type->bytes_n.n : is_symbol ? MIN(len, SCSYMBOL_LIMIT) : len;
    uint8_t *bytes = arena_alloc(arena, len);
    for (size_t i = 0; i < len; i++) {
        bytes[i] = pattern.len ? pattern.data[i % pattern.len] : 'a';
        if (is_symbol && !isalnum(bytes[i]))
            bytes[i] = '_';
    }
    text.value->bytes = span_make(bytes, len);
}

/* Counted values start above those that a test or a scenario is likely to have used. */
enum { FIRST_COUNT = 1000, FIRST_MARK = 10000, MARK_DIGITS = 5, MARK_BYTES = 3 };

/* A text ends in a letter and five digits. In bytes, those are the digits of its hex. */
bool site_count(struct site site, uint32_t count, struct arena *arena) {
    if (site.kind == SITE_NUMBER) {
        number_set(site.value, (wide)((__uint128_t)MAX(number_get(site.value), 0) + FIRST_COUNT + count));
        return true;
    }
    if (site.kind != SITE_TEXT)
        return false;
    const char *mark = arena_printf(arena, "a%u", FIRST_MARK + count);
    size_t size = site.value->type == SCV_BYTES ? MARK_BYTES : 1 + MARK_DIGITS;
    text_fill(site, site.value->bytes, MAX(site.value->bytes.len, size), arena);
    if (site.value->bytes.len < size)
        return false;
    uint8_t *end = (uint8_t *)site.value->bytes.data + site.value->bytes.len - size;
    for (size_t i = 0; i < size; i++)
        end[i] = size == MARK_BYTES ? (i ? mark[2 * i] - '0' : 0xa) << 4 | (mark[2 * i + 1] - '0') : mark[i];
    return true;
}

struct sc_val value_copy(const struct sc_val *value, struct arena *arena) {
    struct sc_val copy;
    xdr_copy(&xdr_sc_val, arena, value, &copy);
    return copy;
}

static int by_entry(const void *a, const void *b) {
    const struct sc_map_entry *left = a, *right = b;
    int order = xdr_compare(&xdr_sc_val, &left->key, &right->key);
    return order ? order : xdr_compare(&xdr_sc_val, &left->val, &right->val);
}

void value_tidy(struct sc_val *value) {
    for (size_t i = 0; value->type == SCV_VEC && value->vec && i < value->vec->len; i++)
        value_tidy(&value->vec->items[i]);
    if (value->type != SCV_MAP || !value->map || !value->map->len)
        return;
    struct sc_map *map = value->map;
    for (size_t i = 0; i < map->len; i++) {
        value_tidy(&map->items[i].key);
        value_tidy(&map->items[i].val);
    }
    qsort(map->items, map->len, sizeof *map->items, by_entry);
    size_t kept = 1;
    for (size_t i = 1; i < map->len; i++)
        if (!xdr_equal(&xdr_sc_val, &map->items[kept - 1].key, &map->items[i].key))
            map->items[kept++] = map->items[i];
    map->len = kept;
}
