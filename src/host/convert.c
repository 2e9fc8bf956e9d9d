/* convert.c: vals to XDR values and back.
 *
 * What each function mirrors in the real host:
 *   to_val = host/conversion.rs: to_host_val, to_host_obj
 *   convert_stored_to_val = host/conversion.rs: to_valid_host_val
 *   convert_to_vals = host/conversion.rs: scvals_to_val_vec
 *   to_xdr = host/conversion.rs: from_host_val, from_host_val_for_storage, from_host_obj
 *   map_to_xdr = host/conversion.rs: host_map_to_scmap, instance_storage_map_to_scmap
 *   convert_vals_to_xdr = host/conversion.rs: vals_to_scval_vec */
#include "host/convert.h"

#include "host/map.h"
#include "host/number.h"
#include "host/symbol.h"

/* From TAG_U64 to TAG_ADDRESS, tags and XDR types are in the same order. */
enum { TYPE_TO_TAG = TAG_U64 - SCV_U64 };

static void check_depth(struct host *h, unsigned depth) {
    if (depth > HOST_DEPTH_LIMIT)
        host_raise(h, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "a value nests more than %d deep", HOST_DEPTH_LIMIT);
}

/* To vals. `depth` counts the value itself. */

static val to_val(struct host *h, const struct sc_val *value, unsigned depth);

/* Every XDR integer is its words, highest first. */
static val number_from_xdr(struct host *h, const struct sc_val *value) {
    enum tag tag = (enum tag)(value->type + TYPE_TO_TAG);
    size_t size = number_type(tag).words * sizeof(uint64_t);
    uint64_t words[4];
    memcpy(words, &value->u256, sizeof words);
    struct number number = number_of_words(tag, words);
    val small;
    if (number_to_small(tag, &number, &small))
        return small;
    charge_copy(h, size);
    return object_new(h, tag, (struct object){.number = number});
}

/* A symbol of up to nine bytes that is not small has a bad character, and is refused before anything is copied. */
static val bytes_from_xdr(struct host *h, enum tag tag, struct span bytes) {
    val small;
    if (tag == TAG_SYMBOL && symbol_to_small(bytes, &small))
        return small;
    if (tag != TAG_SYMBOL || bytes.len > SYMBOL_SMALL_LIMIT)
        charge_list(h, bytes.len, 1);
    if (tag == TAG_SYMBOL)
        symbol_validate(h, bytes);
    return object_new_bytes(h, tag, bytes);
}

static val vec_from_xdr(struct host *h, const struct sc_vec *vec, unsigned depth) {
    charge_list(h, vec->len, SIZE_VAL);
    val *items = arena_alloc(h->arena, vec->len * sizeof *items);
    for (size_t i = 0; i < vec->len; i++)
        items[i] = to_val(h, &vec->items[i], depth + 1);
    return object_new_vec(h, (struct vals){items, vec->len});
}

static val map_from_xdr(struct host *h, const struct sc_map *map, unsigned depth) {
    charge_list(h, map->len, SIZE_MAP_ENTRY);
    struct val_pair *pairs = arena_alloc(h->arena, map->len * sizeof *pairs);
    for (size_t i = 0; i < map->len; i++) {
        pairs[i].key = to_val(h, &map->items[i].key, depth + 1);
        pairs[i].value = to_val(h, &map->items[i].val, depth + 1);
    }
    return object_new_map(h, map_of_pairs(h, pairs, map->len, depth));
}

static val address_from_xdr(struct host *h, const struct sc_address *address) {
    if (address->type == SC_ADDRESS_TYPE_CLAIMABLE_BALANCE || address->type == SC_ADDRESS_TYPE_LIQUIDITY_POOL)
        host_raise(h, SCE_OBJECT, SCEC_UNEXPECTED_TYPE, "contracts cannot hold the address of a balance or a pool");
    charge_copy(h, SIZE_ADDRESS);
    bool plain = address->type == SC_ADDRESS_TYPE_ACCOUNT || address->type == SC_ADDRESS_TYPE_CONTRACT;
    return object_new(h, plain ? TAG_ADDRESS : TAG_MUXED_ADDRESS, (struct object){.address = address});
}

bool convert_is_possible(const struct sc_val *value) {
    switch (value->type) {
    case SCV_VEC: return value->vec;
    case SCV_MAP: return value->map;
    default: return value->type <= SCV_ADDRESS || value->type == SCV_EXECUTABLE_TAG;
    }
}

static val to_val(struct host *h, const struct sc_val *value, unsigned depth) {
    check_depth(h, depth);
    if (!convert_is_possible(value))
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "an XDR value is of a kind that contracts cannot hold");
    switch (value->type) {
    case SCV_BOOL: return val_of_bool(value->b);
    case SCV_VOID: return VAL_VOID;
    case SCV_ERROR: return val_of_error(value->error.type, value->error.code);
    case SCV_U32: return val_of_u32(value->u32);
    case SCV_I32: return val_of_parts(TAG_I32, (uint32_t)value->i32, 0);
    case SCV_BYTES:
    case SCV_STRING:
    case SCV_SYMBOL: return bytes_from_xdr(h, (enum tag)(value->type + TYPE_TO_TAG), value->bytes);
    case SCV_EXECUTABLE_TAG: return bytes_from_xdr(h, TAG_EXECUTABLE_TAG, value->bytes);
    case SCV_VEC: return vec_from_xdr(h, value->vec, depth);
    case SCV_MAP: return map_from_xdr(h, value->map, depth);
    case SCV_ADDRESS: return address_from_xdr(h, &value->address);
    default: return number_from_xdr(h, value);
    }
}

val convert_to_val_at(struct host *h, const struct sc_val *value, unsigned depth) {
    return to_val(h, value, depth + 1);
}

val convert_to_val(struct host *h, const struct sc_val *value) {
    return convert_to_val_at(h, value, 0);
}

struct stored_value {
    const struct sc_val *value;
    val converted;
};

static void convert_stored(struct host *h, void *data) {
    struct stored_value *stored = data;
    stored->converted = convert_to_val(h, stored->value);
}

val convert_stored_to_val(struct host *h, const struct sc_val *value) {
    struct stored_value stored = {value, VAL_VOID};
    if (host_try(h, convert_stored, &stored))
        return stored.converted;
    if (h->error.type == SCE_BUDGET)
        host_raise_again(h);
    host_recode(h, SCE_VALUE, SCEC_INTERNAL_ERROR, "the ledger holds a value that no contract could have stored");
}

struct vals convert_to_vals(struct host *h, struct sc_vec values) {
    charge_fallible_list(h, values.len, SIZE_VAL);
    val *items = arena_alloc(h->arena, values.len * sizeof *items);
    for (size_t i = 0; i < values.len; i++)
        items[i] = convert_to_val(h, &values.items[i]);
    return (struct vals){items, values.len};
}

/* To XDR */

/* Which parts of a value are a storage key, or inside one. */
enum { IN_KEY = 1, IN_VALUE = 2 };

static void to_xdr(struct host *h, val v, bool is_key, unsigned depth, struct sc_val *out);

static void number_to_xdr(enum tag tag, struct number number, struct sc_val *out) {
    unsigned count = number_type(tag).words;
    uint64_t words[4] = {0};
    for (unsigned i = 0; i < count; i++)
        words[i] = number.words[count - 1 - i];
    memcpy(&out->u256, words, sizeof words);
}

static struct sc_vec *vec_to_xdr(struct host *h, struct vals vals, bool is_key, unsigned depth) {
    charge_list(h, vals.len, SIZE_SC_VAL);
    struct sc_vec *vec = arena_alloc(h->arena, sizeof *vec);
    *vec = (struct sc_vec){arena_alloc(h->arena, vals.len * sizeof *vec->items), vals.len};
    for (size_t i = 0; i < vals.len; i++)
        to_xdr(h, vals.items[i], is_key, depth + 1, &vec->items[i]);
    return vec;
}

static struct sc_map *map_to_xdr(struct host *h, const struct val_map *from, unsigned key_parts, unsigned depth) {
    charge_list(h, from->len, SIZE_SC_MAP_ENTRY);
    charge_copy(h, (uint64_t)from->len * SIZE_MAP_ENTRY);
    struct sc_map *map = arena_alloc(h->arena, sizeof *map);
    *map = (struct sc_map){arena_alloc(h->arena, from->len * sizeof *map->items), from->len};
    for (size_t i = 0; i < from->len; i++) {
        to_xdr(h, from->pairs[i].key, key_parts & IN_KEY, depth + 1, &map->items[i].key);
        to_xdr(h, from->pairs[i].value, key_parts & IN_VALUE, depth + 1, &map->items[i].val);
    }
    return map;
}

static void object_to_xdr(struct host *h, val v, bool is_key, unsigned depth, struct sc_val *out) {
    const struct object *object = object_visit(h, v);
    enum tag tag = val_tag(v);
    if (tag <= TAG_I256) {
        charge_copy(h, number_type(tag).words * sizeof(uint64_t));
        number_to_xdr(tag, object->number, out);
    } else if (tag == TAG_VEC) {
        out->vec = vec_to_xdr(h, object->vec, is_key, depth);
    } else if (tag == TAG_MAP) {
        out->map = map_to_xdr(h, &object->map, is_key ? IN_KEY | IN_VALUE : 0, depth);
    } else if (out->type == SCV_ADDRESS) {
        if (tag == TAG_MUXED_ADDRESS && is_key)
            host_raise(h, SCE_STORAGE, SCEC_INVALID_INPUT, "a storage key may not hold a muxed address");
        charge_copy(h, SIZE_ADDRESS);
        out->address = *object->address;
    } else {
        charge_list(h, object->bytes.len, 1);
        out->bytes = object->bytes;
    }
}

static void to_xdr(struct host *h, val v, bool is_key, unsigned depth, struct sc_val *out) {
    check_depth(h, depth);
    enum tag tag = val_tag(v);
    out->type = val_xdr_type(v);
    if (val_is_object(v)) {
        object_to_xdr(h, v, is_key, depth, out);
    } else if (tag_is_small_number(tag)) {
        number_to_xdr(tag + SMALL_TO_OBJECT_TAG, number_of_small(v), out);
    } else if (tag == TAG_SYMBOL_SMALL) {
        struct symbol_text text = symbol_peek(h, v);
        out->sym =
            span_make(memcpy(arena_alloc(h->arena, SYMBOL_SMALL_LIMIT), text.bytes, SYMBOL_SMALL_LIMIT), text.len);
    } else if (tag == TAG_ERROR) {
        out->error = (struct sc_error){(enum sc_error_type)val_minor(v), val_major(v)};
    } else if (out->type == SCV_BOOL) {
        out->b = tag == TAG_TRUE;
    } else {
        out->u32 = val_major(v);
    }
}

struct sc_val convert_to_xdr(struct host *h, val v) {
    struct sc_val value;
    to_xdr(h, v, false, 1, &value);
    return value;
}

struct sc_val convert_key_to_xdr(struct host *h, val v) {
    struct sc_val value;
    to_xdr(h, v, true, 1, &value);
    return value;
}

struct sc_vec convert_vals_to_xdr_at(struct host *h, struct vals vals, unsigned depth) {
    charge_fallible_list(h, vals.len, SIZE_SC_VAL);
    struct sc_vec vec = {arena_alloc(h->arena, vals.len * sizeof *vec.items), vals.len};
    for (size_t i = 0; i < vals.len; i++)
        to_xdr(h, vals.items[i], false, depth + 1, &vec.items[i]);
    return vec;
}

struct sc_vec convert_vals_to_xdr(struct host *h, struct vals vals) {
    return convert_vals_to_xdr_at(h, vals, 0);
}

struct sc_map *convert_storage_to_xdr(struct host *h, const struct val_map *map) {
    return map_to_xdr(h, map, IN_KEY, 0);
}
