/* contracts.c: the host functions that call, create and update contracts.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   create = host/lifecycle.rs: create_contract_from_obj_inputs
 *   reference_executable = host/data_helper.rs: executable_ref_from_inputs
 *   address_of = host/lifecycle.rs: get_contract_id_hash, get_asset_contract_id_hash */
#include "host/call.h"
#include "host/convert.h"
#include "host/fn/functions.h"
#include "host/lifecycle.h"
#include "host/serialize.h"

struct call {
    const struct hash *contract;
    val function;
    struct vals args;
    val result;
};

static struct call call_of(struct host *h, const val *arg) {
    struct vals args = object_clone_vec(h, arg[2]);
    return (struct call){object_contract(h, arg[0]), arg[1], args, VAL_VOID};
}

static void make_call(struct host *h, void *data) {
    struct call *call = data;
    call->result = call_contract(h, call->contract, call->function, call->args, CALL_PLAIN);
}

val host_call(struct host *h, const val *arg) {
    struct call call = call_of(h, arg);
    make_call(h, &call);
    return call.result;
}

/* A caller learns the number of a contract's own error, and of any other only that there was one. */
val host_try_call(struct host *h, const val *arg) {
    struct call call = call_of(h, arg);
    if (host_try(h, make_call, &call))
        return call.result;
    if (!host_can_recover(h))
        host_raise_again(h);
    host_recover(h);
    return h->error.type == SCE_CONTRACT ? val_of_error(SCE_CONTRACT, h->error.code)
                                         : val_of_error(SCE_CONTEXT, SCEC_INVALID_ACTION);
}

val host_upload_wasm(struct host *h, const val *arg) {
    struct span code = object_visit(h, arg[0])->bytes;
    charge_list(h, code.len, 1);
    return lifecycle_upload(h, code);
}

static struct contract_executable wasm_executable(struct host *h, val hash) {
    return (struct contract_executable){CONTRACT_EXECUTABLE_WASM, .wasm_hash = object_hash(h, hash, "a hash of code")};
}

static struct contract_executable reference_executable(struct host *h, val owner, val tag) {
    struct contract_executable executable = {.type = CONTRACT_EXECUTABLE_EXTERNAL_REF};
    executable.external_ref.executable_owner = *object_clone_address(h, owner);
    executable.external_ref.tag = object_visit(h, tag)->bytes;
    charge_list(h, executable.external_ref.tag.len, 1);
    return executable;
}

static struct contract_id_preimage address_preimage(struct host *h, val deployer, val salt) {
    struct contract_id_preimage preimage = {.type = CONTRACT_ID_PREIMAGE_FROM_ADDRESS};
    preimage.from_address.address = *object_clone_address(h, deployer);
    preimage.from_address.salt = object_hash(h, salt, "a salt");
    return preimage;
}

static struct contract_id_preimage asset_preimage(struct host *h, val encoded) {
    struct contract_id_preimage preimage = {.type = CONTRACT_ID_PREIMAGE_FROM_ASSET};
    deserialize(h, &xdr_asset, object_visit(h, encoded)->bytes, &preimage.from_asset);
    return preimage;
}

/* `constructor_args` is a vector, or void. */
static val create(struct host *h, val deployer, struct contract_executable executable, val salt, val constructor_args) {
    struct create_contract_args_v2 args = {address_preimage(h, deployer, salt), executable, {0}};
    struct vals vals = {0};
    if (constructor_args != VAL_VOID) {
        args.constructor_args = convert_vals_to_xdr(h, object_visit(h, constructor_args)->vec);
        vals = object_clone_vec(h, constructor_args);
    }
    return lifecycle_create(h, deployer, &args, vals);
}

val host_create_contract(struct host *h, const val *arg) {
    return create(h, arg[0], wasm_executable(h, arg[1]), arg[2], VAL_VOID);
}

val host_create_contract_with_constructor(struct host *h, const val *arg) {
    return create(h, arg[0], wasm_executable(h, arg[1]), arg[2], arg[3]);
}

val host_create_external_ref_contract(struct host *h, const val *arg) {
    return create(h, arg[0], reference_executable(h, arg[1], arg[2]), arg[3], arg[4]);
}

val host_create_asset_contract(struct host *h, const val *arg) {
    struct create_contract_args_v2 args = {asset_preimage(h, arg[0]), {.type = CONTRACT_EXECUTABLE_STELLAR_ASSET}, {0}};
    return lifecycle_create(h, VAL_VOID, &args, (struct vals){0});
}

static val address_of(struct host *h, const struct contract_id_preimage *preimage) {
    struct hash contract = lifecycle_contract_id(h, preimage);
    return object_new_contract_address(h, &contract);
}

val host_get_contract_id(struct host *h, const val *arg) {
    struct contract_id_preimage preimage = address_preimage(h, arg[0], arg[1]);
    charge_copy(h, SIZE_CONTRACT_ID_PREIMAGE);
    return address_of(h, &preimage);
}

val host_get_asset_contract_id(struct host *h, const val *arg) {
    struct contract_id_preimage preimage = asset_preimage(h, arg[0]);
    return address_of(h, &preimage);
}

val host_update_current_contract_wasm(struct host *h, const val *arg) {
    struct contract_executable executable = wasm_executable(h, arg[0]);
    lifecycle_update(h, &executable);
    return VAL_VOID;
}

val host_update_current_contract_executable_ref(struct host *h, const val *arg) {
    struct contract_executable executable = reference_executable(h, arg[0], arg[1]);
    lifecycle_update(h, &executable);
    return VAL_VOID;
}
