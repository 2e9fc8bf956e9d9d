/* mutate.c: a way to make, and several ways to change, each kind of site. */
#include "search/mutate.h"

#include "xdr/number.h"

#include <stdlib.h>

/* Past NESTING_LIMIT a type that holds itself takes its shortest way out, and past twice that it is cut off. */
enum { NESTING_LIMIT = 6, PLAIN_NUMBER = 10, FIRST_SITES = 8, GUEST_LIMIT = 4000, FEW_GUESTS = 3 };

static uint64_t roll(struct mutator *m, uint64_t count) {
    return m->is_plain ? 0 : bench_roll(m->bench, count);
}

static struct sc_address guest(struct mutator *m, size_t number) {
    return new_account(m->world, arena_printf(m->arena, "guest%zu", number % GUEST_LIMIT));
}

static struct sc_address some_address(struct mutator *m) {
    address_list known = m->pool->address_values;
    if (m->is_plain)
        return guest(m, m->guests++);
    return known.len && roll(m, 4) ? known.items[roll(m, known.len)] : guest(m, roll(m, FEW_GUESTS));
}

/* Below 2 to the power of `bits`, with each length in bits as likely as any other. */
static wide some_magnitude(struct mutator *m, unsigned bits) {
    __uint128_t random = (__uint128_t)roll(m, UINT64_MAX) << 64 | roll(m, UINT64_MAX);
    return (wide)(random >> (127 - roll(m, bits)));
}

/* Making */

static struct sc_val make(struct mutator *m, const struct sc_spec_type_def *type, unsigned depth);

static struct sc_val new_list(struct mutator *m, enum sc_val_type type, size_t len) {
    struct sc_vec vec = {type == SCV_VEC ? ARENA_ARRAY(m->arena, struct sc_val, len) : NULL, len};
    struct sc_map map = {type == SCV_MAP ? ARENA_ARRAY(m->arena, struct sc_map_entry, len) : NULL, len};
    return type == SCV_VEC ? (struct sc_val){type, .vec = arena_copy(m->arena, &vec, sizeof vec)}
                           : (struct sc_val){type, .map = arena_copy(m->arena, &map, sizeof map)};
}

/* A vector with room for `first` values before those of the types. */
static struct sc_val make_row(struct mutator *m, struct sc_spec_type_defs types, size_t first, unsigned depth) {
    struct sc_val row = new_list(m, SCV_VEC, first + types.len);
    for (size_t i = 0; i < types.len; i++)
        row.vec->items[first + i] = make(m, &types.items[i], depth + 1);
    return row;
}

static struct sc_val make_struct(struct mutator *m, const struct sc_spec_udt_struct_v0 *definition, unsigned depth) {
    struct sc_val row = make_row(m, spec_field_types(m->arena, definition->fields), 0, depth);
    if (spec_is_tuple_struct(definition))
        return row;
    struct sc_val fields = new_list(m, SCV_MAP, row.vec->len);
    for (size_t i = 0; i < row.vec->len; i++)
        fields.map->items[i] =
            (struct sc_map_entry){{SCV_SYMBOL, .sym = definition->fields.items[i].name}, row.vec->items[i]};
    return fields;
}

static struct sc_val make_defined(struct mutator *m, struct span name, unsigned depth) {
    const struct sc_spec_entry *entry = spec_type(m->callee->spec, name);
    if (entry && entry->kind == SC_SPEC_ENTRY_UDT_STRUCT_V0)
        return make_struct(m, &entry->udt_struct_v0, depth);
    if (entry && entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0 && entry->udt_union_v0.cases.len) {
        const struct sc_spec_udt_union_case_v0 *chosen =
            &entry->udt_union_v0.cases.items[roll(m, entry->udt_union_v0.cases.len)];
        struct sc_val row = make_row(m, chosen->type, 1, depth);
        row.vec->items[0] = (struct sc_val){SCV_SYMBOL, .sym = chosen->name};
        return row;
    }
    if (!entry || entry->kind == SC_SPEC_ENTRY_UDT_UNION_V0 || !entry->udt_enum_v0.cases.len)
        return make(m, &any_type, depth);
    uint32_t number = entry->udt_enum_v0.cases.items[roll(m, entry->udt_enum_v0.cases.len)].value;
    return entry->kind == SC_SPEC_ENTRY_UDT_ENUM_V0 ? (struct sc_val){SCV_U32, .u32 = number}
                                                    : (struct sc_val){SCV_ERROR, .error = {SCE_CONTRACT, number}};
}

static struct sc_val make_list(struct mutator *m, const struct sc_spec_type_def *type, unsigned depth) {
    size_t len = depth < NESTING_LIMIT;
    struct sc_val list = new_list(m, type->type == SC_SPEC_TYPE_MAP ? SCV_MAP : SCV_VEC, len);
    if (len && list.type == SCV_VEC)
        list.vec->items[0] = make(m, &type->vec->element_type, depth + 1);
    else if (len)
        list.map->items[0] =
            (struct sc_map_entry){make(m, &type->map->key_type, depth + 1), make(m, &type->map->value_type, depth + 1)};
    return list;
}

static struct sc_val make_plain(struct mutator *m, const struct sc_spec_type_def *type) {
    struct sc_val value = {.type = SCV_VOID};
    spec_value_type(type, &value.type);
    if (number_has_type(value.type)) {
        number_set(&value, !roll(m, 3) ? PLAIN_NUMBER : roll(m, 2) ? roll(m, 4) : pool_number(m->pool, m->bench));
    } else if (value.type >= SCV_BYTES && value.type <= SCV_SYMBOL) {
        struct span text = roll(m, 2) ? pool_text(m->pool, m->bench) : span_of_text("a");
        text_fill((struct site){SITE_TEXT, &value, .type = type}, text, text.len, m->arena);
    } else if (value.type == SCV_ADDRESS) {
        value.address = some_address(m);
    } else if (value.type == SCV_BOOL) {
        value.b = !roll(m, 2);
    }
    return value;
}

static struct sc_val make(struct mutator *m, const struct sc_spec_type_def *type, unsigned depth) {
    static const struct sc_spec_type_def for_any[] = {{.type = SC_SPEC_TYPE_U32},    {.type = SC_SPEC_TYPE_I128},
                                                      {.type = SC_SPEC_TYPE_SYMBOL}, {.type = SC_SPEC_TYPE_BYTES},
                                                      {.type = SC_SPEC_TYPE_STRING}, {.type = SC_SPEC_TYPE_ADDRESS}};
    const struct sc_val nothing = {.type = SCV_VOID};
    if (depth > 2 * NESTING_LIMIT || m->arena->size > MUTATION_MEMORY_LIMIT)
        return nothing;
    switch (type->type) {
    case SC_SPEC_TYPE_VAL: return make_plain(m, &for_any[roll(m, COUNT_OF(for_any))]);
    case SC_SPEC_TYPE_OPTION:
        return depth >= NESTING_LIMIT || roll(m, 3) == 2 ? nothing : make(m, &type->option->value_type, depth + 1);
    case SC_SPEC_TYPE_RESULT: return make(m, &type->result->ok_type, depth + 1);
    case SC_SPEC_TYPE_VEC:
    case SC_SPEC_TYPE_MAP: return make_list(m, type, depth);
    case SC_SPEC_TYPE_TUPLE:
        return type->tuple->value_types.len || type == &m->callee->inputs
                   ? make_row(m, type->tuple->value_types, 0, depth)
                   : nothing;
    case SC_SPEC_TYPE_UDT: return make_defined(m, type->udt.name, depth);
    case SC_SPEC_TYPE_BYTES_N: return type->bytes_n.n > MUTATION_MEMORY_LIMIT ? nothing : make_plain(m, type);
    default: return make_plain(m, type);
    }
}

struct sc_val value_make(struct mutator *mutator, const struct sc_spec_type_def *type) {
    return make(mutator, type, 0);
}

/* Lengths */

enum likeness { ITEMS_RISE, ITEMS_FALL, ITEMS_SCATTER, ITEMS_REPEAT, LIKENESS_COUNT };

/* Tells a new item from the others by one of its sites, or by all of them if it has no site `which`. */
static void set_apart(struct mutator *m, const struct sc_spec_type_def *type, struct sc_val *item, size_t which,
                      size_t number) {
    site_list sites = sites_of(m->callee->spec, type, item, m->arena);
    for (size_t i = 0; i < sites.len; i++) {
        struct site site = sites.items[i];
        if (which < sites.len && i != which)
            continue;
        if (site.kind == SITE_ADDRESS)
            site.value->address = guest(m, number);
        else if (site.kind == SITE_NUMBER)
            number_set(site.value, (wide)((__uint128_t)number_get(site.value) + number));
        else
            site_count(site, (uint32_t)number, m->arena);
    }
}

static void resize_list(struct mutator *m, struct site site, size_t len, enum likeness likeness, size_t which) {
    struct sc_val *value = site.value;
    bool is_map = value->type == SCV_MAP;
    if (!site_size(site) && site_item_type(site) != &any_type)
        *value = make_list(m, site.type, 0);
    size_t had = (size_t)site_size(site);
    if (!had || is_map != (value->type == SCV_MAP))
        return;
    size_t room = m->world->ledger->settings.limits.transaction_bytes;
    len = MIN(len, room / (xdr_size(&xdr_sc_val, value) / had));
    struct sc_val list = new_list(m, value->type, len);
    for (size_t i = 0; i < len; i++) {
        size_t from = MIN(i, had - 1);
        struct sc_val *item = is_map ? &list.map->items[i].key : &list.vec->items[i];
        *item = value_copy(is_map ? &value->map->items[from].key : &value->vec->items[from], m->arena);
        if (is_map)
            list.map->items[i].val = value_copy(&value->map->items[from].val, m->arena);
        if (i >= had && (is_map || likeness != ITEMS_REPEAT))
            set_apart(m, site_item_type(site), item, which,
                      likeness == ITEMS_FALL      ? len - i
                      : likeness == ITEMS_SCATTER ? roll(m, 4 * len)
                                                  : i);
    }
    *value = list;
}

static size_t as_length(const struct mutator *m, wide size) {
    return (size_t)MIN(MAX(size, 0), (wide)m->world->ledger->settings.limits.transaction_bytes);
}

void site_resize(struct mutator *mutator, struct site site, wide size) {
    if (site.kind == SITE_NUMBER)
        number_set(site.value, size);
    else if (site.kind == SITE_TEXT)
        text_fill(site, site.value->bytes, as_length(mutator, size), mutator->arena);
    else if (site.kind == SITE_LIST)
        resize_list(mutator, site, as_length(mutator, size), ITEMS_RISE, SIZE_MAX);
}

bool match_lengths(struct mutator *mutator, struct sc_val *args, struct site list, wide old_length) {
    if (list.kind != SITE_LIST || list.is_in_list || site_size(list) == old_length)
        return false;
    site_list sites = sites_of(mutator->callee->spec, &mutator->callee->inputs, args, mutator->arena);
    bool has_any = false;
    for (const struct site *other = sites.items; other < LIST_END(sites); other++) {
        if (other->kind != SITE_LIST || other->is_in_list || site_size(*other) != old_length)
            continue;
        resize_list(mutator, *other, (size_t)site_size(list), roll(mutator, 2) ? ITEMS_RISE : ITEMS_REPEAT, SIZE_MAX);
        has_any = true;
    }
    return has_any;
}

/* Changing */

static wide other_size(struct mutator *m, wide size, unsigned bits) {
    __uint128_t old = (__uint128_t)size, power = 1;
    switch (roll(m, 10)) {
    case 0: return (wide)(old + 1 + roll(m, 4));
    case 1: return (wide)(old - 1 - roll(m, 4));
    case 2: return (wide)(old * 2 + !old);
    case 3: return size / 2;
    case 4: return (wide)(old + (__uint128_t)(size / (2 << roll(m, 5))));
    case 5: return roll(m, 4);
    case 6: return (wide)((__uint128_t)pool_number(m->pool, m->bench) + roll(m, 3) - 1);
    case 7: return (wide)((power << roll(m, bits + 1)) - roll(m, 2));
    case 8:
        for (uint64_t digits = roll(m, bits * 3 / 10 + 1); digits; digits--)
            power *= 10;
        return (wide)power;
    default: return some_magnitude(m, bits);
    }
}

static void mutate_number(struct mutator *m, struct sc_val *number) {
    unsigned bits = number->type <= SCV_I32 ? 32 : number->type < SCV_U128 || roll(m, 2) ? 64 : 127;
    wide size = other_size(m, number_get(number), bits);
    number_set(number, roll(m, 16) ? size : (wide)(0 - (__uint128_t)size));
}

static void mutate_text(struct mutator *m, struct site site) {
    struct span text = site.value->bytes, other = pool_text(m->pool, m->bench);
    uint8_t byte = site.value->type == SCV_BYTES ? roll(m, 256) : ' ' + roll(m, 95);
    switch (roll(m, 6)) {
    case 0:
    case 1: text_fill(site, other, other.len, m->arena); break;
    case 2:
    case 3: site_resize(m, site, other_size(m, text.len, 17)); break;
    case 4: text_fill(site, SPAN_OF(byte), text.len, m->arena); break;
    default: {
        uint8_t *bytes = arena_copy(m->arena, text.data, text.len);
        if (text.len)
            bytes[roll(m, text.len)] = byte;
        text_fill(site, span_make(bytes, text.len), text.len, m->arena);
    }
    }
}

static int by_value(const void *a, const void *b) {
    return xdr_compare(&xdr_sc_val, a, b);
}

static void swap(struct sc_val *a, struct sc_val *b) {
    struct sc_val first = *a;
    *a = *b;
    *b = first;
}

static void mutate_list(struct mutator *m, struct site site) {
    size_t len = (size_t)site_size(site);
    struct sc_val *items = site.value->type == SCV_VEC && len > 1 ? site.value->vec->items : NULL;
    uint64_t way = items ? roll(m, 10) : 9;
    if (way > 4) {
        size_t new_len = as_length(m, other_size(m, len, 12));
        enum likeness likeness = (enum likeness)roll(m, LIKENESS_COUNT);
        if (way == 5) /* so that all the items are alike in one way */
            site.value->vec->len = 1;
        resize_list(m, site, new_len, likeness, roll(m, FIRST_SITES));
        return;
    }
    size_t one = roll(m, len), other = roll(m, len);
    if (way == 0)
        swap(&items[one], &items[other]);
    else if (way == 1)
        items[one] = value_copy(&items[other], m->arena);
    else if (way == 2)
        memmove(&items[one], &items[one + 1], (--site.value->vec->len - one) * sizeof *items);
    else
        qsort(items, len, sizeof *items, by_value);
    for (size_t i = 0; way == 4 && i < len / 2; i++)
        swap(&items[i], &items[len - 1 - i]);
}

/* An argument is drawn first, and often one of its first sites, or a long list's items would get all the changes. */
void mutate(struct mutator *mutator, struct sc_val *args) {
    struct sc_spec_type_defs types = mutator->callee->inputs.tuple->value_types;
    size_t index = roll(mutator, types.len);
    site_list sites = sites_of(mutator->callee->spec, &types.items[index], &args->vec->items[index], mutator->arena);
    if (!sites.len)
        return;
    size_t among = sites.len <= FIRST_SITES ? sites.len : (size_t[]){1, FIRST_SITES, sites.len}[roll(mutator, 3)];
    struct site site = sites.items[roll(mutator, among)];
    wide size = site_size(site);
    switch (site.kind) {
    case SITE_NUMBER: mutate_number(mutator, site.value); break;
    case SITE_TEXT: mutate_text(mutator, site); break;
    case SITE_ADDRESS: site.value->address = some_address(mutator); break;
    case SITE_LIST: mutate_list(mutator, site); break;
    case SITE_CHOICE: *site.value = value_make(mutator, site.type); break;
    }
    if (roll(mutator, 2))
        match_lengths(mutator, args, site, size);
}
