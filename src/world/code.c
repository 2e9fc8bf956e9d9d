/* code.c: code and plain instances are written straight into the ledger, with no transaction. */
#include "world/code.h"

#include "crypto/hash.h"
#include "world/floats.h"
#include "world/interface.h"

static bool put_code(struct world *world, struct span code, const struct hash *hash, struct error *error) {
    struct contract_code_entry entry = {.ext.v = 1, .hash = *hash, .code = code};
    if (!module_cost_inputs(world->store->modules, hash, code, &entry.ext.v1.cost_inputs, error))
        return false;
    struct ledger_key key = ledger_key_of_code(hash);
    struct ledger_item item;
    if (!world_get(world, &key, &item, error))
        return false;
    if (!item.entry)
        world_create(world, &(struct ledger_entry_data){CONTRACT_CODE, .contract_code = entry});
    return true;
}

bool deploy_code(struct world *world, struct span code, struct hash *hash, struct error *error) {
    hash_sha256(code, hash->bytes);
    return put_code(world, code, hash, error);
}

bool deploy_file(struct world *world, const char *path, struct hash *hash, struct error *error) {
    struct span code;
    if (!store_code(world->store, path, &code, error))
        return false;
    *hash = store_code_hash(world->store, path);
    bool deployed = put_code(world, code, hash, error);
    if (!deployed)
        floats_explain(world->store, path, error);
    if (!deployed || !code_spec(world, hash, error))
        return error_prefix(error, "%s", path);
    uint32_t protocol = module_protocol(world->store->modules, hash, code);
    world->code_protocol = MAX(world->code_protocol, protocol);
    return true;
}

bool deploy_executable(struct world *world, const struct hash *contract_id, const struct hash *code_hash,
                       struct error *error) {
    struct ledger_key key = ledger_key_of_instance(contract_id);
    struct ledger_item item;
    if (!ledger_get(world->ledger, &key, &item, error))
        return false;
    struct sc_val instance = {SCV_CONTRACT_INSTANCE,
                              .instance.executable = {CONTRACT_EXECUTABLE_WASM, .wasm_hash = *code_hash}};
    if (!item.entry) {
        struct contract_data_entry data = {key.contract_data.contract, key.contract_data.key, PERSISTENT, instance};
        world_create(world, &(struct ledger_entry_data){CONTRACT_DATA, .contract_data = data});
        return true;
    }
    struct ledger_entry entry = *item.entry;
    if (entry.data.contract_data.val.type == SCV_CONTRACT_INSTANCE)
        instance.instance.storage = entry.data.contract_data.val.instance.storage;
    entry.data.contract_data.val = instance;
    ledger_put(world->ledger, &entry, item.live_until);
    return true;
}

bool deploy_replacement(struct world *world, const struct hash *contract_id, const char *path, struct error *error) {
    struct hash code_hash;
    return contract_require(world, contract_id, error) && deploy_file(world, path, &code_hash, error) &&
           deploy_executable(world, contract_id, &code_hash, error);
}
