/* storage.c: the host functions for a contract's data, and for the TTLs of its entries.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   instance_* = host/data_helper.rs: with_instance_storage, with_mut_instance_storage
 *   host_put_contract_data, check_reference = host/data_helper.rs: put_contract_data_into_ledger,
 *       validate_put_contract_data */
#include "host/clone.h"
#include "host/contract.h"
#include "host/convert.h"
#include "host/fn/functions.h"
#include "host/frame.h"
#include "host/journal.h"
#include "host/map.h"

/* The first two storage types are the XDR's durabilities. */
static struct storage_key data_key(struct host *h, val key, val type) {
    return contract_data_key(h, key, (enum contract_data_durability)type);
}

/* Instance storage is a map of vals in the frame, which is written to the ledger when the frame ends. */

static bool instance_has(struct host *h, val key) {
    const val *value = map_get(h, frame_storage(h, false), key);
    JOURNAL(h, instance_read, key, value, true);
    return value;
}

static val instance_get(struct host *h, val key) {
    const val *value = map_get(h, frame_storage(h, false), key);
    JOURNAL(h, instance_read, key, value, false);
    if (!value)
        host_raise(h, SCE_STORAGE, SCEC_MISSING_VALUE, "the instance's storage has no such key");
    return *value;
}

static void instance_put(struct host *h, val key, val value) {
    struct val_map *map = frame_storage(h, true), old = *map;
    *map = map_put(h, map, key, value);
    size_t position = 0;
    while (map->pairs[position].key != key)
        position++;
    JOURNAL(h, instance_change, key, old.len == map->len ? &old.pairs[position].value : NULL, &value);
}

/* The value that `old` has and `map`, which is it without one pair, does not. */
static const val *removed_value(const struct val_map *old, const struct val_map *map) {
    size_t position = 0;
    while (position < map->len && map->pairs[position].key == old->pairs[position].key)
        position++;
    return position < old->len ? &old->pairs[position].value : NULL;
}

static void instance_delete(struct host *h, val key) {
    struct val_map *map = frame_storage(h, true), old = *map;
    map_remove(h, &old, key, map);
    JOURNAL(h, instance_change, key, removed_value(&old, map), NULL);
}

/* Any storage */

val host_has_contract_data(struct host *h, const val *arg) {
    if (arg[1] == STORAGE_INSTANCE)
        return val_of_bool(instance_has(h, arg[0]));
    struct storage_key key = data_key(h, arg[0], arg[1]);
    bool exists = storage_has(h, &key);
    storage_note_read(h, &key, true);
    return val_of_bool(exists);
}

val host_get_contract_data(struct host *h, const val *arg) {
    if (arg[1] == STORAGE_INSTANCE)
        return instance_get(h, arg[0]);
    struct storage_key key = data_key(h, arg[0], arg[1]);
    val value = convert_stored_to_val(h, &storage_get(h, &key)->data.contract_data.val);
    storage_note_read(h, &key, false);
    return value;
}

/* An entry under an executable tag is a reference to code, which other contracts may run. */
static void check_reference(struct host *h, val value, val type) {
    if (type != STORAGE_PERSISTENT || val_tag(value) != TAG_BYTES)
        host_raise(h, SCE_STORAGE, SCEC_INVALID_INPUT,
                   "an executable reference is a hash of code, in persistent storage");
    struct hash hash = object_hash(h, value, "an executable reference");
    contract_check_executable(h, &(struct contract_executable){CONTRACT_EXECUTABLE_WASM, .wasm_hash = hash});
}

val host_put_contract_data(struct host *h, const val *arg) {
    if (val_tag(arg[0]) == TAG_EXECUTABLE_TAG)
        check_reference(h, arg[1], arg[2]);
    if (arg[2] == STORAGE_INSTANCE) {
        instance_put(h, arg[0], arg[1]);
        return VAL_VOID;
    }

    struct storage_key key = data_key(h, arg[0], arg[2]);
    struct ledger_entry entry;
    bool exists = storage_has(h, &key);
    if (exists) {
        entry = *storage_get(h, &key);
        charge_clone_data_entry(h, &entry);
    } else { /* the real host makes the entry's key anew */
        frame_contract(h);
        convert_to_xdr(h, arg[0]);
        entry = contract_data_entry(&key, (struct sc_val){0});
    }
    entry.data.contract_data.val = convert_to_xdr(h, arg[1]);
    const struct ledger_entry *stored = storage_new_entry(h, &entry);
    enum contract_data_durability durability = key.key.contract_data.durability;
    storage_put(h, &key, stored, exists ? storage_peek(&key).live_until : storage_min_live_until(h, durability));
    return VAL_VOID;
}

val host_del_contract_data(struct host *h, const val *arg) {
    if (val_tag(arg[0]) == TAG_EXECUTABLE_TAG)
        host_raise(h, SCE_STORAGE, SCEC_INVALID_ACTION, "an executable reference cannot be deleted");
    if (arg[1] == STORAGE_INSTANCE) {
        instance_delete(h, arg[0]);
    } else {
        struct storage_key key = data_key(h, arg[0], arg[1]);
        storage_delete(h, &key);
    }
    return VAL_VOID;
}

/* TTLs */

static struct extension by_threshold(const val *arg) {
    return (struct extension){.threshold = val_u32(arg[0]), .extend_to = val_u32(arg[1])};
}

static struct extension within_bounds(const val *arg) {
    return (struct extension){
        .extend_to = val_u32(arg[0]), .bounded = true, .min = val_u32(arg[1]), .max = val_u32(arg[2])};
}

static val extend_data(struct host *h, const val *arg, struct extension extension) {
    if (arg[1] == STORAGE_INSTANCE)
        host_raise(h, SCE_STORAGE, SCEC_INVALID_ACTION, "a key of instance storage has no TTL: extend the instance's");
    struct storage_key key = data_key(h, arg[0], arg[1]);
    storage_extend(h, &key, extension);
    return VAL_VOID;
}

val host_extend_contract_data_ttl(struct host *h, const val *arg) {
    return extend_data(h, arg, by_threshold(&arg[2]));
}

val host_extend_contract_data_ttl_v2(struct host *h, const val *arg) {
    return extend_data(h, arg, within_bounds(&arg[2]));
}

enum scope { INSTANCE_AND_CODE, INSTANCE_ONLY, CODE_ONLY };

/* The older functions extend the instance before the code, and the newer one after it. */
static val extend_contract(struct host *h, const struct hash *contract, enum scope scope, struct extension extension) {
    struct storage_key key = contract_instance_key(h, contract);
    if (scope != CODE_ONLY && !extension.bounded)
        contract_extend_instance(h, &key, extension);
    if (scope != INSTANCE_ONLY)
        contract_extend_code(h, &key, extension);
    if (scope != CODE_ONLY && extension.bounded)
        contract_extend_instance(h, &key, extension);
    return VAL_VOID;
}

val host_extend_current_contract_instance_and_code_ttl(struct host *h, const val *arg) {
    return extend_contract(h, frame_contract(h), INSTANCE_AND_CODE, by_threshold(arg));
}

val host_extend_contract_instance_and_code_ttl(struct host *h, const val *arg) {
    return extend_contract(h, object_contract(h, arg[0]), INSTANCE_AND_CODE, by_threshold(&arg[1]));
}

val host_extend_contract_instance_ttl(struct host *h, const val *arg) {
    return extend_contract(h, object_contract(h, arg[0]), INSTANCE_ONLY, by_threshold(&arg[1]));
}

val host_extend_contract_code_ttl(struct host *h, const val *arg) {
    return extend_contract(h, object_contract(h, arg[0]), CODE_ONLY, by_threshold(&arg[1]));
}

val host_extend_contract_instance_and_code_ttl_v2(struct host *h, const val *arg) {
    return extend_contract(h, object_contract(h, arg[0]), (enum scope)arg[1], within_bounds(&arg[2]));
}
