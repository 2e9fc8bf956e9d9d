/* contexts.c: describes a tree of actions to __check_auth. The real host does so for a classic account too.
 *
 * What each function mirrors in the real host:
 *   contexts_of_tree = builtin_contracts/account_contract.rs: convert_to_auth_context_val,
 *       invocation_tree_to_auth_contexts, from_authorized_fn */
#include "host/auth/grants.h"
#include "host/convert.h"
#include "host/fn/functions.h"
#include "host/map.h"
#include "host/symbol.h"
#include "host/typed.h"

const char *const context_cases[] = {"Contract", "CreateContractHostFn", "CreateContractWithCtorHostFn"};
const char *const call_fields[] = {"args", "contract", "fn_name"};
const char *const create_fields[] = {"constructor_args", "executable", "salt"};
const char *const executable_cases[] = {"Wasm", "StellarAsset", "ExternalRef"};
const char *const reference_fields[] = {"owner", "tag"};

static val call_context(struct host *h, const struct action *call) {
    val field[CALL_FIELDS] = {object_copy_vec(h, call->args.items, call->args.len), call->contract, call->function};
    val name = symbol_of(h, context_cases[CASE_CALL]);
    return typed_new_variant(h, name, map_new_fields(h, CALL_FIELDS, call_fields, field));
}

/* The objects of an executable are made well before the enum that holds them. */
static void executable_parts(struct host *h, const struct contract_executable *executable, val *parts) {
    if (executable->type == CONTRACT_EXECUTABLE_STELLAR_ASSET)
        host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT,
                   "the entry authorises an asset's contract, which anyone may create");
    if (executable->type == CONTRACT_EXECUTABLE_WASM) {
        parts[0] = object_copy_bytes(h, TAG_BYTES, SPAN_OF(executable->wasm_hash));
    } else {
        parts[REFERENCE_OWNER] = object_new_address(h, &executable->external_ref.executable_owner);
        parts[REFERENCE_TAG] = object_copy_bytes(h, TAG_STRING, executable->external_ref.tag);
    }
}

static val executable_of_parts(struct host *h, enum contract_executable_type type, const val *parts) {
    val name = symbol_of(h, executable_cases[type]);
    bool is_wasm = type == CONTRACT_EXECUTABLE_WASM;
    return typed_new_variant(h, name,
                             is_wasm ? parts[0] : map_new_fields(h, REFERENCE_FIELDS, reference_fields, parts));
}

static val create_context(struct host *h, const struct create_contract_args_v2 *create) {
    val parts[REFERENCE_FIELDS], field[CREATE_FIELDS];
    executable_parts(h, &create->executable, parts);
    if (create->contract_id_preimage.type != CONTRACT_ID_PREIMAGE_FROM_ADDRESS)
        host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT, "the entry authorises a contract whose id comes from an asset");
    field[CREATE_SALT] = object_copy_bytes(h, TAG_BYTES, SPAN_OF(create->contract_id_preimage.from_address.salt));
    bool has_args = create->constructor_args.len > 0;
    if (has_args) {
        struct vals args = convert_to_vals(h, create->constructor_args);
        field[CREATE_ARGS] = object_copy_vec(h, args.items, args.len);
    }
    val name = symbol_of(h, context_cases[has_args ? CASE_CREATE_WITH_ARGS : CASE_CREATE]);
    field[CREATE_EXECUTABLE] = executable_of_parts(h, create->executable.type, parts);
    size_t first = has_args ? CREATE_ARGS : CREATE_EXECUTABLE;
    return typed_new_variant(h, name, map_new_fields(h, CREATE_FIELDS - first, create_fields + first, field + first));
}

static val append_tree(struct host *h, val contexts, const struct tree *node) {
    val context = node->action.create ? create_context(h, node->action.create) : call_context(h, &node->action);
    contexts = HOST_CALL(h, vec_push_back, contexts, context);
    for (const struct tree *child = node->first_child; child; child = child->next)
        contexts = append_tree(h, contexts, child);
    return contexts;
}

val contexts_of_tree(struct host *h, const struct tree *root) {
    return append_tree(h, HOST_CALL(h, vec_new, 0), root);
}
