/* deploy.c: code and plain instances are written straight into the ledger; constructors run as transactions. */
#include "prepare/deploy.h"

#include "crypto/hash.h"
#include "prepare/interface.h"
#include "prepare/names.h"
#include "prepare/run.h"

bool deploy_code(struct world *world, struct span code, struct hash *hash, struct error *error) {
    struct contract_code_entry entry = {.ext.v = 1, .code = code};
    if (!module_cost_inputs(world->services->modules, code, &entry.ext.v1.cost_inputs, error))
        return false;
    hash_sha256(code, entry.hash.bytes);
    *hash = entry.hash;
    struct ledger_key key = ledger_key_of_code(hash);
    struct ledger_item item;
    if (!world_get(world, &key, &item, error))
        return false;
    if (!item.entry)
        world_create(world, &(struct ledger_entry_data){CONTRACT_CODE, .contract_code = entry});
    return true;
}

bool deploy_file(struct world *world, const char *path, struct hash *hash, struct error *error) {
    struct span code;
    if (!world->services->load_code(world->services->context, path, &code, error))
        return false;
    if (!deploy_code(world, code, hash, error) || !code_spec(world, hash, error))
        return error_prefix(error, "%s", path);
    uint32_t protocol = module_protocol(world->services->modules, hash, code);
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

/* Declares a name, and says whether the ledger has that contract. */
static bool claim(struct world *world, enum name_kind kind, const char *name, struct hash *id, bool *exists,
                  struct error *error) {
    const struct named *named = names_declare(world, kind, span_of_text(name), error);
    if (!named)
        return false;
    *id = named->address.contract_id;
    struct ledger_key key = ledger_key_of_instance(id);
    struct ledger_item item;
    /* Of all these contracts, a network can have only the lumen's. */
    bool ok = strcmp(name, NATIVE_NAME) == 0 ? world_get(world, &key, &item, error)
                                             : ledger_get(world->ledger, &key, &item, error);
    *exists = ok && item.entry;
    return ok;
}

static bool create(struct world *world, struct run *run, const struct create_contract_args_v2 *creation,
                   struct error *error) {
    struct host_function function = {HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2, .create_contract_v2 = *creation};
    if (!run_set_up(world, run, &function, NULL, error))
        return false;
    if (!run->result->ok)
        return run_refuse(world, run, "the deployment", error);
    run_commit(world, run);
    return true;
}

bool deploy_contract(struct world *world, const char *name, const struct hash *code_hash, word_list arguments,
                     const char *folder, struct error *error) {
    struct hash id;
    bool exists;
    const struct spec *spec = code_spec(world, code_hash, error);
    if (!spec || !claim(world, NAME_CONTRACT, name, &id, &exists, error))
        return false;
    if (exists)
        return error_set(error, "`%s` is deployed already; `replace` gives it other code", name);
    const struct sc_spec_function_v0 *constructor = spec_function(spec, span_of_text("__constructor"));
    if (!constructor && arguments.len)
        return error_set(error, "the contract has no constructor to take `%s`", arguments.items[0]);
    if (!constructor)
        return deploy_executable(world, &id, code_hash, error);

    struct run run = {0};
    struct create_contract_args_v2 creation = {.contract_id_preimage =
                                                   names_preimage(NAME_CONTRACT, span_of_text(name)),
                                               .executable = {CONTRACT_EXECUTABLE_WASM, .wasm_hash = *code_hash}};
    struct argument_reader reader = contract_reader(world, spec, &run.arena, folder);
    bool ok = arguments_read(&reader, constructor, arguments.items, arguments.len, &creation.constructor_args, error) &&
              create(world, &run, &creation, error);
    run_free(&run);
    return ok;
}

bool deploy_asset(struct world *world, const char *name, struct error *error) {
    struct hash id;
    bool exists;
    if (!claim(world, NAME_ASSET, name, &id, &exists, error))
        return false;
    struct run run = {0};
    struct create_contract_args_v2 creation = {.contract_id_preimage = names_preimage(NAME_ASSET, span_of_text(name)),
                                               .executable.type = CONTRACT_EXECUTABLE_STELLAR_ASSET};
    bool ok = exists || create(world, &run, &creation, error);
    run_free(&run);
    return ok;
}
