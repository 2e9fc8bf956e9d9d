/* bulk.c: takes values apart. Their depth is bounded, as they were read or written as XDR. */
#include "advice/bulk.h"

#include "host/budget.h"

enum { TYPE_BYTES = 4, BYTES_HEADER = 8, LONG_LIST = 16 };

size_t bulk_items(const struct sc_val *value) {
    if (value->type == SCV_VEC && value->vec)
        return value->vec->len;
    return value->type == SCV_MAP && value->map ? value->map->len : 0;
}

bool bulk_is_struct(const struct sc_val *value) {
    if (value->type != SCV_MAP || !bulk_items(value))
        return false;
    for (const struct sc_map_entry *field = value->map->items; field < LIST_END(*value->map); field++)
        if (field->key.type != SCV_SYMBOL || !field->key.sym.len || field->key.sym.data[0] < 'a')
            return false;
    return true;
}

/* The bytes of the numbers in a value, or 0 if it is anything but numbers in lists. */
static size_t packed_size(const struct sc_val *value) {
    if (value->type >= SCV_U32 && value->type <= SCV_I256)
        return bulk_size(value) - TYPE_BYTES;
    size_t bytes = 0;
    for (size_t i = 0; value->type == SCV_VEC && i < bulk_items(value); i++) {
        size_t item = packed_size(&value->vec->items[i]);
        if (!item)
            return 0;
        bytes += item;
    }
    return bytes;
}

void bulk_add(struct bulk *bulk, const struct sc_val *value) {
    if (!value)
        return;
    /* A token's name is kept in the form that the SDK gives it, which is the asset contract's. */
    struct sc_val metadata = {SCV_SYMBOL, .sym = span_of_text("METADATA")};
    const struct sc_map *storage = value->type == SCV_CONTRACT_INSTANCE ? value->instance.storage : NULL;
    for (size_t i = 0; storage && i < storage->len; i++)
        if (!xdr_equal(&xdr_sc_val, &storage->items[i].key, &metadata))
            bulk_add(bulk, &storage->items[i].val);
    if (value->type == SCV_BYTES || value->type == SCV_STRING)
        bulk->blob = MAX(bulk->blob, bulk_size(value));
    bulk->has_stake |= value->type == SCV_ADDRESS || value->type == SCV_I128 || value->type == SCV_U128;
    size_t packed = bulk_items(value) >= LONG_LIST ? packed_size(value) : 0;
    if (packed) {
        bulk->tags += bulk_size(value) - packed - BYTES_HEADER;
        return;
    }
    bool is_struct = bulk_is_struct(value);
    for (size_t i = 0; i < bulk_items(value); i++) {
        bulk_add(bulk, value->type == SCV_VEC ? &value->vec->items[i] : &value->map->items[i].val);
        const struct sc_val *key = value->type == SCV_MAP ? &value->map->items[i].key : NULL;
        if (!is_struct || !key) {
            bulk_add(bulk, key);
            continue;
        }
        bulk->names += bulk_size(key);
        bulk->name_count++;
        if (key->sym.len > bulk->longest_name.len)
            bulk->longest_name = key->sym;
    }
}

bool bulk_holds(const struct sc_val *value, const struct sc_val *part) {
    for (size_t i = 0; i < bulk_items(value); i++)
        if (bulk_holds(value->type == SCV_VEC ? &value->vec->items[i] : &value->map->items[i].val, part))
            return true;
    return xdr_equal(&xdr_sc_val, value, part);
}

struct encoding {
    struct cost_term price;
    uint64_t cpu;
};

static void charge_piece(void *context, size_t size) {
    struct encoding *encoding = context;
    encoding->cpu += budget_price(encoding->price, 1, size);
}

uint64_t bulk_encoding_cpu(const struct network_settings *settings, const struct xdr_type *type, const void *value) {
    struct encoding encoding = {settings->cpu[COST_VAL_SER], 0};
    xdr_write_metered(type, value, NULL, charge_piece, &encoding);
    return encoding.cpu;
}
