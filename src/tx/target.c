/* target.c: binds, replaces or deploys. */
#include "tx/target.h"

#include "tx/set_up.h"
#include "world/code.h"
#include "world/interface.h"
#include "world/names.h"
#include "xdr/strkey.h"

enum { NATIVE_CONTRACTS_SHOWN = 20 };

static bool bind(struct world *world, const struct target *target, const struct hash *contract_id,
                 struct error *error) {
    struct sc_address address = address_of_contract(contract_id);
    const char *label = names_label(world, world->arena, &address);
    if (target->constructor_args)
        return error_set(error, "--constructor-args: nothing is deployed, as the ledger has the contract %s", label);
    if (!target->wasm)
        return true;
    const struct sc_contract_instance *before = contract_require(world, contract_id, error), *after;
    if (!before || !deploy_replacement(world, contract_id, target->wasm, error) ||
        !contract_find(world, contract_id, &after, error))
        return false;
    if (!xdr_equal(&xdr_contract_executable, &before->executable, &after->executable))
        assume(world->arena, &world->assumptions, "%s runs the code of --wasm in place of its own.", label);
    return true;
}

static bool bind_by_id(struct world *world, const struct target *target, struct hash *contract_id,
                       struct error *error) {
    return (names_resolve_contract(world, target->id, contract_id, error) || error_prefix(error, "--id")) &&
           bind(world, target, contract_id, error);
}

static bool refuse_several(struct world *world, struct contract_ids natives, struct error *error) {
    struct buf list = {0};
    for (size_t i = 0; i < MIN(natives.len, NATIVE_CONTRACTS_SHOWN); i++)
        buf_printf(&list, "%s%s", i ? ", " : "", strkey_of_contract(&natives.items[i]).text);
    return error_set(error, "the state has %zu natively registered contracts; say with --id which one --wasm is: %s%s",
                     natives.len, buf_finish(&list, world->arena).data,
                     natives.len > NATIVE_CONTRACTS_SHOWN ? ", ..." : "");
}

static bool ledger_has_code(struct world *world, const char *path, bool *has, struct error *error) {
    struct span code;
    if (!store_code(world->store, path, &code, error))
        return false;
    struct hash hash = store_code_hash(world->store, path);
    struct ledger_key key = ledger_key_of_code(&hash);
    struct ledger_item item;
    bool ok = world_get(world, &key, &item, error);
    *has = ok && item.entry;
    return ok;
}

/* A state that an earlier run saved may have the name already. With the same code, that contract carries on; with other
 * code, the new one is `contract2`, and so on. */
static bool deploy_target(struct world *world, const struct target *target, struct hash *contract_id,
                          struct error *error) {
    struct hash code_hash;
    bool has_code;
    if (!ledger_has_code(world, target->wasm, &has_code, error) || !deploy_file(world, target->wasm, &code_hash, error))
        return false;
    const char *name = TARGET_NAME;
    for (unsigned number = 2;; name = arena_printf(world->arena, TARGET_NAME "%u", number++)) {
        const struct sc_contract_instance *instance;
        *contract_id = names_contract_id(world, NAME_CONTRACT, span_of_text(name));
        if (!contract_find(world, contract_id, &instance, error))
            return false;
        if (!instance)
            break;
        if (instance->executable.type == CONTRACT_EXECUTABLE_WASM &&
            hash_equal(&instance->executable.wasm_hash, &code_hash)) {
            assume(world->arena, &world->assumptions,
                   "The state has this contract from an earlier run, so it is not deployed again, and no constructor "
                   "runs.");
            return names_declare(world, NAME_CONTRACT, span_of_text(name), error);
        }
    }
    if (has_code || strcmp(name, TARGET_NAME) != 0)
        assume(world->arena, &world->assumptions,
               "--wasm was deployed as a new contract, `%s`, with empty storage. --id calls one that the ledger has.",
               name);
    word_list arguments = {0};
    return (words_split(target->constructor_args ? target->constructor_args : "", world->arena, &arguments, error) &&
            deploy_contract(world, name, &code_hash, arguments, NULL, error)) ||
           error_prefix(error, "--constructor-args");
}

bool target_for_call(struct world *world, const struct target *target, struct hash *contract_id, struct error *error) {
    if (target->id)
        return bind_by_id(world, target, contract_id, error);
    struct contract_ids natives;
    if (!ledger_native_contracts(world->ledger, world->arena, &natives, error))
        return false;
    if (!natives.len)
        return deploy_target(world, target, contract_id, error);
    *contract_id = natives.items[0];
    return natives.len == 1 ? bind(world, target, contract_id, error) : refuse_several(world, natives, error);
}

static bool put_in_place(struct world *world, const char *path, struct host_function *function, bool to_be_prepared,
                         struct error *error) {
    bool is_upload = function->type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM;
    struct contract_executable *executable = function->type == HOST_FUNCTION_TYPE_CREATE_CONTRACT
                                                 ? &function->create_contract.executable
                                                 : &function->create_contract_v2.executable;
    if (!is_upload && executable->type != CONTRACT_EXECUTABLE_WASM)
        return error_set(error, "--wasm: the transaction creates a contract that has no code of its own to replace");
    struct span code;
    bool had_code;
    if (!store_code(world->store, path, &code, error) || !ledger_has_code(world, path, &had_code, error))
        return false;
    struct hash hash = store_code_hash(world->store, path);
    bool is_same = is_upload ? span_equal(code, function->wasm) : hash_equal(&hash, &executable->wasm_hash);
    if (!is_same && !to_be_prepared)
        return error_set(error,
                         "--wasm is not the code that the transaction %s, and that its footprint names; add "
                         "--resimulate to put it in that code's place, or give it as --debug for source lines alone",
                         is_upload ? "uploads" : "creates a contract from");
    if (!is_same)
        assume(world->arena, &world->assumptions, "The transaction has the code of --wasm in place of its own.");
    if (is_upload) {
        function->wasm = code;
        return true;
    }
    if (!had_code)
        assume(world->arena, &world->assumptions, "The code of --wasm is taken to have been uploaded already.");
    return deploy_file(world, path, &executable->wasm_hash, error);
}

bool target_for_transaction(struct world *world, const struct target *target, struct run *run, bool to_be_prepared,
                            struct error *error) {
    if (run_type(run) != INVOKE_HOST_FUNCTION)
        return (!target->wasm && !target->id) ||
               error_set(error, "the transaction only extends or restores entries, so it takes no --wasm and no --id");
    if (target->id)
        return bind_by_id(world, target, &(struct hash){0}, error);
    if (!target->wasm)
        return true;
    if (!run_call(run))
        return put_in_place(world, target->wasm, &run_operation(run)->host_function, to_be_prepared, error);
    const struct hash *called = &run_call(run)->contract_address.contract_id;
    const struct sc_contract_instance *instance = NULL;
    if (!contract_find(world, called, &instance, error))
        return false;
    if (instance && ledger_is_native(world->ledger, instance))
        return bind(world, target, called, error);
    struct contract_ids natives;
    bool known;
    if (!ledger_native_contracts(world->ledger, world->arena, &natives, error) ||
        !ledger_has_code(world, target->wasm, &known, error))
        return false;
    if (natives.len)
        return natives.len == 1 ? bind(world, target, natives.items, error) : refuse_several(world, natives, error);
    return known || bind(world, target, called, error);
}
