/* target.c: binds, replaces or deploys. */
#include "tx/target.h"

#include "crypto/hash.h"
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
    struct hash hash;
    if (!store_code(world->store, path, &code, error))
        return false;
    hash_sha256(code, hash.bytes);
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

bool target_for_transaction(struct world *world, const struct target *target, const struct hash *called,
                            struct error *error) {
    if (target->id)
        return bind_by_id(world, target, &(struct hash){0}, error);
    if (!target->wasm)
        return true;
    const struct sc_contract_instance *instance = NULL;
    if (called && !contract_find(world, called, &instance, error))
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
    if (known)
        return true;
    return called ? bind(world, target, called, error)
                  : error_set(error, "the transaction calls no contract, so --wasm needs --id");
}
