/* compare.c: the order of vals, of XDR values and of ledger keys.
 *
 * What each function mirrors in the real host:
 *   compare_vals_on = common/compare.rs: compare
 *   with_object_on = host.rs: obj_cmp
 *   object_and_small_on = host_object.rs: try_compare_to_small
 *   objects_on, values_on, compare_keys_on = host/comparison.rs: compare
 *   vecs_on = host/metered_vector.rs: compare
 *   maps_on = host/metered_map.rs: compare */
#include "host/compare.h"

#include "host/number.h"
#include "host/symbol.h"

static int bytes_on(struct meter *meter, struct span a, struct span b) {
    meter_charge(meter, BILL_COMPARE, MIN(a.len, b.len));
    return span_compare(a, b);
}

static int hashes_on(struct meter *meter, size_t size, const struct hash *a, const struct hash *b) {
    meter_charge(meter, BILL_COMPARE, size);
    int order = memcmp(a, b, sizeof *a);
    return ORDER(order, 0);
}

/* For a value whose comparison costs the same whatever it holds. */
static int plain_on(struct meter *meter, size_t size, const struct xdr_type *type, const void *a, const void *b) {
    meter_charge(meter, BILL_COMPARE, size);
    return xdr_compare(type, a, b);
}

/* An account's id and a contract's share their place, so the usual case needs no walk of the schema. */
static int addresses_on(struct meter *meter, const struct sc_address *a, const struct sc_address *b) {
    if (a->type == b->type && a->type <= SC_ADDRESS_TYPE_CONTRACT)
        return hashes_on(meter, SIZE_ADDRESS, &a->contract_id, &b->contract_id);
    return plain_on(meter, SIZE_ADDRESS, &xdr_sc_address, a, b);
}

/* Vals */

static int numbers_on(struct meter *meter, enum tag tag, const struct number *a, const struct number *b) {
    meter_charge(meter, BILL_COMPARE, number_type(tag).words * sizeof(uint64_t));
    return number_compare(tag, a, b);
}

static int vecs_on(struct meter *meter, struct vals a, struct vals b) {
    size_t shared = MIN(a.len, b.len);
    meter_charge(meter, BILL_COPY, shared * SIZE_VAL);
    meter_charge(meter, BILL_COMPARE, shared * SIZE_VAL);
    int order = 0;
    for (size_t i = 0; i < shared && !order; i++)
        order = compare_vals_on(meter, a.items[i], b.items[i]);
    return order ? order : ORDER(a.len, b.len);
}

static int maps_on(struct meter *meter, const struct val_map *a, const struct val_map *b) {
    size_t shared = MIN(a->len, b->len);
    meter_charge(meter, BILL_COPY, shared * SIZE_MAP_ENTRY);
    int order = 0;
    for (size_t i = 0; i < shared && !order; i++) {
        order = compare_vals_on(meter, a->pairs[i].key, b->pairs[i].key);
        if (!order)
            order = compare_vals_on(meter, a->pairs[i].value, b->pairs[i].value);
    }
    return order ? order : ORDER(a->len, b->len);
}

static int contents_on(struct meter *meter, enum tag tag, const struct object *a, const struct object *b) {
    switch (tag) {
    case TAG_VEC: return vecs_on(meter, a->vec, b->vec);
    case TAG_MAP: return maps_on(meter, &a->map, &b->map);
    case TAG_ADDRESS:
    case TAG_MUXED_ADDRESS: return addresses_on(meter, a->address, b->address);
    default:
        return tag <= TAG_I256 ? numbers_on(meter, tag, &a->number, &b->number) : bytes_on(meter, a->bytes, b->bytes);
    }
}

static int objects_on(struct meter *meter, val a, val b) {
    meter_charge(meter, BILL_VISIT, 0);
    meter_charge(meter, BILL_VISIT, 0);
    if (!meter_may_descend(meter))
        return 1;
    if (val_tag(a) != val_tag(b))
        return ORDER(val_tag(a), val_tag(b));
    meter->depth++;
    int order = contents_on(meter, val_tag(a), object_at(meter->host, a), object_at(meter->host, b));
    meter->depth--;
    return order;
}

static int object_and_small_on(struct meter *meter, val object, val small) {
    meter_charge(meter, BILL_VISIT, 0);
    if (val_xdr_type(object) != val_xdr_type(small))
        return ORDER(val_xdr_type(object), val_xdr_type(small));
    const struct object *content = object_at(meter->host, object);
    if (val_tag(small) == TAG_SYMBOL_SMALL) {
        struct symbol_text text = symbol_peek(meter->host, small);
        return bytes_on(meter, content->bytes, symbol_span(&text));
    }
    struct number number = number_of_small(small);
    return numbers_on(meter, val_tag(object), &content->number, &number);
}

static int with_object_on(struct meter *meter, val a, val b) {
    if (!val_is_object(b))
        return object_and_small_on(meter, a, b);
    return val_is_object(a) ? objects_on(meter, a, b) : -object_and_small_on(meter, b, a);
}

/* With one tag, the bits order as the values do, but for a symbol, whose codes are not in the order of its characters,
 * and an error, whose type is in the low bits and counts first. */
static int compare_smalls(val a, val b) {
    enum tag tag = val_tag(a);
    if (tag != val_tag(b))
        return ORDER(tag, val_tag(b));
    if (tag == TAG_SYMBOL_SMALL)
        return symbol_compare_small(a, b);
    if (tag == TAG_ERROR && val_minor(a) != val_minor(b))
        return ORDER(val_minor(a), val_minor(b));
    bool is_signed = tag == TAG_I32 || (tag_is_small_number(tag) && number_type(tag + SMALL_TO_OBJECT_TAG).is_signed);
    return is_signed ? ORDER((int64_t)a, (int64_t)b) : ORDER(a, b);
}

/* The real host goes through obj_cmp, which checks each object before it visits it. */
int compare_vals_on(struct meter *meter, val a, val b) {
    if (a == b)
        return 0;
    int objects = val_is_object(a) + val_is_object(b);
    if (!objects)
        return compare_smalls(a, b);
    while (objects--)
        meter_charge(meter, BILL_VISIT, 0);
    return with_object_on(meter, a, b);
}

/* XDR values */

static int values_on(struct meter *meter, const struct sc_val *a, const struct sc_val *b);

static int xdr_vecs_on(struct meter *meter, const struct sc_vec *a, const struct sc_vec *b) {
    size_t shared = MIN(a->len, b->len);
    meter_charge(meter, BILL_COPY, shared * SIZE_SC_VAL);
    int order = 0;
    for (size_t i = 0; i < shared && !order; i++)
        order = values_on(meter, &a->items[i], &b->items[i]);
    return order ? order : ORDER(a->len, b->len);
}

static int xdr_maps_on(struct meter *meter, const struct sc_map *a, const struct sc_map *b) {
    size_t shared = MIN(a->len, b->len);
    meter_charge(meter, BILL_COPY, shared * SIZE_SC_MAP_ENTRY);
    int order = 0;
    for (size_t i = 0; i < shared && !order; i++) {
        order = values_on(meter, &a->items[i].key, &b->items[i].key);
        if (!order)
            order = values_on(meter, &a->items[i].val, &b->items[i].val);
    }
    return order ? order : ORDER(a->len, b->len);
}

static int instances_on(struct meter *meter, const struct sc_contract_instance *a,
                        const struct sc_contract_instance *b) {
    int order = plain_on(meter, SIZE_EXECUTABLE, &xdr_contract_executable, &a->executable, &b->executable);
    if (order)
        return order;
    return a->storage && b->storage ? xdr_maps_on(meter, a->storage, b->storage) : ORDER(!b->storage, !a->storage);
}

static int like_values_on(struct meter *meter, const struct sc_val *a, const struct sc_val *b) {
    static const uint8_t sizes[] = {
        [SCV_BOOL] = 1,     [SCV_ERROR] = SIZE_SC_ERROR,
        [SCV_I32] = 4,      [SCV_U64] = 8,
        [SCV_I64] = 8,      [SCV_TIMEPOINT] = 8,
        [SCV_DURATION] = 8, [SCV_U128] = 16,
        [SCV_I128] = 16,    [SCV_U256] = 32,
        [SCV_I256] = 32,    [SCV_LEDGER_KEY_NONCE] = SIZE_NONCE_KEY,
    };
    switch (a->type) {
    case SCV_VOID:
    case SCV_LEDGER_KEY_CONTRACT_INSTANCE: return 0;
    case SCV_U32: meter_charge(meter, BILL_COMPARE, sizeof a->u32); return ORDER(a->u32, b->u32);
    case SCV_BYTES:
    case SCV_STRING:
    case SCV_SYMBOL:
    case SCV_EXECUTABLE_TAG: return bytes_on(meter, a->bytes, b->bytes);
    case SCV_VEC: return xdr_vecs_on(meter, a->vec, b->vec);
    case SCV_MAP: return xdr_maps_on(meter, a->map, b->map);
    case SCV_ADDRESS: return addresses_on(meter, &a->address, &b->address);
    case SCV_CONTRACT_INSTANCE: return instances_on(meter, &a->instance, &b->instance);
    default: return plain_on(meter, sizes[a->type], &xdr_sc_val, a, b);
    }
}

static bool lacks_body(const struct sc_val *value) {
    return (value->type == SCV_VEC && !value->vec) || (value->type == SCV_MAP && !value->map);
}

static int values_on(struct meter *meter, const struct sc_val *a, const struct sc_val *b) {
    if (!meter_may_descend(meter))
        return 1;
    if (lacks_body(a) || lacks_body(b))
        return meter_fail(meter, SCE_VALUE, SCEC_INVALID_INPUT, "an XDR vector or map has no body");
    if (a->type != b->type)
        return ORDER(a->type, b->type);
    meter->depth++;
    int order = like_values_on(meter, a, b);
    meter->depth--;
    return order;
}

/* Ledger keys */

static int data_keys_on(struct meter *meter, const struct ledger_key_contract_data *a,
                        const struct ledger_key_contract_data *b) {
    int order = addresses_on(meter, &a->contract, &b->contract);
    if (!order)
        order = values_on(meter, &a->key, &b->key);
    if (order)
        return order;
    meter_charge(meter, BILL_COMPARE, SIZE_DURABILITY);
    return ORDER(a->durability, b->durability);
}

int compare_keys_on(struct meter *meter, const struct ledger_key *a, const struct ledger_key *b) {
    if (a->type != b->type)
        return ORDER(a->type, b->type);
    switch (a->type) {
    case CONTRACT_DATA: return data_keys_on(meter, &a->contract_data, &b->contract_data);
    case CONTRACT_CODE: return hashes_on(meter, SIZE_CODE_KEY, &a->contract_code.hash, &b->contract_code.hash);
    case ACCOUNT: return hashes_on(meter, SIZE_ACCOUNT_KEY, &a->account.account_id, &b->account.account_id);
    default: return plain_on(meter, SIZE_TRUSTLINE_KEY, &xdr_ledger_key, a, b);
    }
}

int compare_vals(struct host *h, val a, val b) {
    return compare_vals_on(&(struct meter){.host = h}, a, b);
}

int compare_with_object(struct host *h, val a, val b) {
    return with_object_on(&(struct meter){.host = h}, a, b);
}

int compare_xdr_values(struct host *h, const struct sc_val *a, const struct sc_val *b) {
    return values_on(&(struct meter){.host = h}, a, b);
}

int compare_bytes(struct host *h, struct span a, struct span b) {
    return bytes_on(&(struct meter){.host = h}, a, b);
}
