/* contract.c: the keys and entries of contracts.
 *
 * What each function mirrors in the real host:
 *   contract_*_key = host/data_helper.rs: contract_instance_ledger_key, contract_code_ledger_key,
 *       executable_ref_ledger_key; host/conversion.rs: storage_key_from_val
 *   contract_instance = host/data_helper.rs: retrieve_contract_instance_from_storage
 *   contract_store_instance = host/data_helper.rs: store_contract_instance
 *   contract_wasm_hash = host/data_helper.rs: resolve_external_ref_wasm_hash
 *   contract_check_executable = host/data_helper.rs: verify_wasm_exists, verify_executable_ref_entry_exists
 *   contract_extend_* = host/data_helper.rs: extend_contract_instance_ttl_from_contract_id,
 *       extend_contract_code_ttl_from_contract_id, extend_contract_instance_ttl_v2, extend_contract_code_ttl_v2 */
#include "host/contract.h"

#include "host/clone.h"
#include "host/convert.h"
#include "host/frame.h"

static struct storage_key data_key(struct host *h, struct ledger_key_contract_data key) {
    return storage_key(h, (struct ledger_key){CONTRACT_DATA, .contract_data = key});
}

struct storage_key contract_instance_key(struct host *h, const struct hash *contract) {
    charge_copy(h, SIZE_HASH);
    return storage_key(h, ledger_key_of_instance(contract));
}

struct storage_key contract_code_key(struct host *h, const struct hash *wasm_hash) {
    charge_copy(h, SIZE_HASH);
    return storage_key(h, ledger_key_of_code(wasm_hash));
}

struct storage_key contract_reference_key(struct host *h, const struct contract_executable_external_ref *reference) {
    charge_copy(h, SIZE_ADDRESS);
    charge_list(h, reference->tag.len, 1);
    struct sc_val tag = {SCV_EXECUTABLE_TAG, .executable_tag = reference->tag};
    return data_key(h, (struct ledger_key_contract_data){reference->executable_owner, tag, PERSISTENT});
}

struct storage_key contract_data_key(struct host *h, val key, enum contract_data_durability durability) {
    struct sc_val value = convert_key_to_xdr(h, key);
    struct sc_address contract = {SC_ADDRESS_TYPE_CONTRACT, .contract_id = *frame_contract(h)};
    return data_key(h, (struct ledger_key_contract_data){contract, value, durability});
}

static const struct sc_contract_instance *instance_in(struct host *h, const struct ledger_entry *entry) {
    const struct sc_val *value = &entry->data.contract_data.val;
    if (value->type != SCV_CONTRACT_INSTANCE)
        host_raise(h, SCE_STORAGE, SCEC_INTERNAL_ERROR, "a contract's instance entry holds something else");
    return &value->instance;
}

const struct sc_contract_instance *contract_instance_of(struct host *h, const struct ledger_entry *entry) {
    const struct sc_contract_instance *instance = instance_in(h, entry);
    charge_clone_instance(h, instance);
    return instance;
}

const struct sc_contract_instance *contract_instance(struct host *h, struct storage_key *key) {
    return contract_instance_of(h, storage_get(h, key));
}

struct ledger_entry contract_data_entry(const struct storage_key *key, struct sc_val value) {
    const struct ledger_key_contract_data *data = &key->key.contract_data;
    return (struct ledger_entry){
        .data = {CONTRACT_DATA, .contract_data = {data->contract, data->key, data->durability, value}}};
}

void contract_store_instance(struct host *h, struct storage_key *key, const struct contract_executable *executable,
                             struct sc_map *storage) {
    struct ledger_entry entry;
    bool exists = storage_has(h, key);
    if (exists) {
        entry = *storage_get(h, key);
        charge_clone_data_entry(h, &entry);
        instance_in(h, &entry);
    } else {
        charge_copy(h, SIZE_HASH);
        entry = contract_data_entry(key, (struct sc_val){.type = SCV_CONTRACT_INSTANCE, .instance = {.storage = NULL}});
    }
    struct sc_contract_instance *instance = &entry.data.contract_data.val.instance;
    if (executable)
        instance->executable = *executable;
    if (storage)
        instance->storage = storage;
    const struct ledger_entry *stored = storage_new_entry(h, &entry);
    storage_put(h, key, stored, exists ? storage_peek(key).live_until : storage_min_live_until(h, PERSISTENT));
}

bool contract_wasm_hash(struct host *h, const struct contract_executable *executable, struct hash *wasm_hash) {
    if (executable->type == CONTRACT_EXECUTABLE_WASM)
        *wasm_hash = executable->wasm_hash;
    if (executable->type == CONTRACT_EXECUTABLE_EXTERNAL_REF) {
        struct storage_key key = contract_reference_key(h, &executable->external_ref);
        const struct sc_val *value = &storage_get(h, &key)->data.contract_data.val;
        if (value->type != SCV_BYTES)
            host_raise(h, SCE_STORAGE, SCEC_INTERNAL_ERROR, "an executable reference holds no hash of code");
        memcpy(wasm_hash, bytes_of_size(h, value->bytes, SIZE_HASH, "an executable reference"), sizeof *wasm_hash);
    }
    return executable->type != CONTRACT_EXECUTABLE_STELLAR_ASSET;
}

void contract_check_executable(struct host *h, const struct contract_executable *executable) {
    if (executable->type == CONTRACT_EXECUTABLE_STELLAR_ASSET)
        return;
    bool is_wasm = executable->type == CONTRACT_EXECUTABLE_WASM;
    struct storage_key key =
        is_wasm ? contract_code_key(h, &executable->wasm_hash) : contract_reference_key(h, &executable->external_ref);
    if (!storage_has(h, &key))
        host_raise(h, SCE_STORAGE, SCEC_MISSING_VALUE,
                   is_wasm ? "no code with that hash has been uploaded" : "the executable reference does not exist");
}

/* The older host functions clone the shared pointer to the key, and the bounded one does not. */
void contract_extend_instance(struct host *h, struct storage_key *instance_key, struct extension extension) {
    if (!extension.bounded)
        charge_copy(h, SIZE_SHARED);
    storage_extend(h, instance_key, extension);
}

/* Code that is run through a reference is of no use without the reference, so both are extended. */
void contract_extend_code(struct host *h, struct storage_key *instance_key, struct extension extension) {
    const struct contract_executable *executable = &contract_instance(h, instance_key)->executable;
    if (executable->type == CONTRACT_EXECUTABLE_EXTERNAL_REF) {
        struct storage_key key = contract_reference_key(h, &executable->external_ref);
        storage_extend(h, &key, extension);
    }
    struct hash wasm_hash;
    if (contract_wasm_hash(h, executable, &wasm_hash)) {
        struct storage_key key = contract_code_key(h, &wasm_hash);
        storage_extend(h, &key, extension);
    }
}
