/* lifecycle.c: how code and contracts come to be in the ledger.
 *
 * What each function mirrors in the real host:
 *   lifecycle_upload = host/lifecycle.rs: upload_contract_wasm
 *   lifecycle_contract_id = host/data_helper.rs: get_full_contract_id_preimage
 *   lifecycle_create, create = host/lifecycle.rs: create_contract_internal, create_contract_with_optional_auth
 *   store_new_instance = host/lifecycle.rs: create_instance_and_call_constructor, create_contract_with_id
 *   initialise_asset = host/lifecycle.rs: maybe_initialize_stellar_asset_contract
 *   construct = host/lifecycle.rs: call_constructor
 *   lifecycle_update = host/lifecycle.rs: update_current_contract_executable; events/system_events.rs:
 *       emit_update_contract_event */
#include "host/lifecycle.h"

#include "crypto/hash.h"
#include "host/auth/auth.h"
#include "host/call.h"
#include "host/clone.h"
#include "host/contract.h"
#include "host/events.h"
#include "host/fn/functions.h"
#include "host/journal.h"
#include "host/map.h"
#include "host/serialize.h"
#include "host/symbol.h"
#include "host/typed.h"
#include "host/wasm/wasm.h"

enum { FIRST_PROTOCOL_WITH_CONSTRUCTORS = 22 };

/* Code that is in the ledger already is written again only if its cost inputs have changed, or it had none. */
val lifecycle_upload(struct host *h, struct span code) {
    struct contract_code_entry uploaded = {.ext.v = 1, .code = code};
    JOURNAL(h, begin);
    charge_list(h, SIZE_HASH, 1);
    budget_charge(h, COST_COMPUTE_SHA256_HASH, code.len);
    hash_sha256(code, uploaded.hash.bytes);
    charge_copy(h, SIZE_HASH);
    uploaded.ext.v1.cost_inputs = wasm_check_upload(h, code, &uploaded.hash);

    val hash = object_copy_bytes(h, TAG_BYTES, SPAN_OF(uploaded.hash));
    struct storage_key key = contract_code_key(h, &uploaded.hash);
    if (storage_has(h, &key)) {
        const struct contract_code_entry_ext *old = &storage_get(h, &key)->data.contract_code.ext;
        if (old->v == 1 && memcmp(&old->v1, &uploaded.ext.v1, sizeof old->v1) == 0)
            return hash;
    }
    const struct ledger_entry *entry =
        storage_new_entry(h, &(struct ledger_entry){.data = {CONTRACT_CODE, .contract_code = uploaded}});
    storage_put(h, &key, entry, storage_min_live_until(h, PERSISTENT));
    return hash;
}

/* Creating */

struct hash lifecycle_contract_id(struct host *h, const struct contract_id_preimage *preimage) {
    struct hash network = object_hash(h, HOST_CALL(h, get_ledger_network_id, 0), "the network's id");
    struct hash_id_preimage full = {ENVELOPE_TYPE_CONTRACT_ID, .contract_id = {network, *preimage}};
    return serialize_and_hash(h, &xdr_hash_id_preimage, &full);
}

struct creation {
    val deployer;
    const struct create_contract_args_v2 *args;
    struct vals constructor_args;
    struct hash contract;
    val result;
};

static void store_new_instance(struct host *h, const struct hash *contract,
                               const struct contract_executable *executable) {
    charge_copy(h, SIZE_HASH);
    charge_clone_executable(h, executable);
    struct storage_key key = contract_instance_key(h, contract);
    if (storage_has(h, &key)) {
        object_copy_bytes(h, TAG_BYTES, SPAN_OF(*contract)); /* the real host's message has it */
        host_raise(h, SCE_STORAGE, SCEC_EXISTING_VALUE, "a contract with that address exists already");
    }
    contract_check_executable(h, executable);
    contract_store_instance(h, &key, executable, NULL);
}

static void initialise_asset(struct host *h, const struct hash *contract, const struct asset *asset) {
    struct span encoded = serialize(h, &xdr_asset, asset);
    val function = symbol_of(h, "init_asset");
    val arg = object_new_bytes(h, TAG_BYTES, encoded);
    call_contract(h, contract, function, (struct vals){&arg, 1}, CALL_PLAIN);
}

static void call_constructor(struct host *h, void *data) {
    struct creation *creation = data;
    unsigned flags = CALL_RESERVED | (creation->constructor_args.len ? 0 : CALL_IF_EXPORTED);
    val function = symbol_of(h, "__constructor");
    creation->result = call_contract(h, &creation->contract, function, creation->constructor_args, flags);
}

/* To learn the code's protocol costs an instantiation, and the call of the constructor then costs a second. */
static void construct(struct host *h, struct creation *creation) {
    if (call_protocol_of(h, &creation->contract) < FIRST_PROTOCOL_WITH_CONSTRUCTORS) {
        if (creation->constructor_args.len)
            host_raise(h, SCE_CONTEXT, SCEC_INVALID_ACTION,
                       "code built before protocol %d takes no constructor arguments",
                       FIRST_PROTOCOL_WITH_CONSTRUCTORS);
        return;
    }
    if (!host_try(h, call_constructor, creation)) {
        if (host_can_recover(h))
            host_recode(h, SCE_CONTEXT, SCEC_INVALID_ACTION, "the constructor failed");
        host_raise_again(h);
    }
    if (creation->result != VAL_VOID)
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "the constructor returned a value");
}

static void create(struct host *h, void *data) {
    struct creation *creation = data;
    const struct contract_id_preimage *preimage = &creation->args->contract_id_preimage;
    const struct contract_executable *executable = &creation->args->executable;
    if (creation->deployer != VAL_VOID)
        auth_require(h, creation->deployer, (struct vals){0});
    bool is_asset = preimage->type == CONTRACT_ID_PREIMAGE_FROM_ASSET;
    if (is_asset != (executable->type == CONTRACT_EXECUTABLE_STELLAR_ASSET))
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT,
                   "an asset's contract, and no other, must take its id from an asset");

    charge_copy(h, SIZE_CONTRACT_ID_PREIMAGE); /* a clone, to be hashed */
    creation->contract = lifecycle_contract_id(h, preimage);
    store_new_instance(h, &creation->contract, executable);
    if (is_asset)
        initialise_asset(h, &creation->contract, &preimage->from_asset);
    else
        construct(h, creation);
    creation->result = object_new_contract_address(h, &creation->contract);
}

val lifecycle_create(struct host *h, val deployer, const struct create_contract_args_v2 *args,
                     struct vals constructor_args) {
    struct creation creation = {.deployer = deployer, .args = args, .constructor_args = constructor_args};
    if (deployer != VAL_VOID) {
        charge_clone_create_args(h, args);
        auth_push_create(h, args);
    }
    bool ok = host_try(h, create, &creation);
    if (deployer != VAL_VOID)
        auth_pop_frame(h, NULL);
    if (!ok)
        host_raise_again(h);
    return creation.result;
}

/* Updating */

static val executable_to_val(struct host *h, const struct contract_executable *executable) {
    if (executable->type == CONTRACT_EXECUTABLE_STELLAR_ASSET)
        return typed_new_case(h, "StellarAsset");
    if (executable->type == CONTRACT_EXECUTABLE_WASM)
        return typed_new_variant(h, symbol_of(h, "Wasm"),
                                 object_copy_bytes(h, TAG_BYTES, SPAN_OF(executable->wasm_hash)));

    val fields[2];
    fields[0] = object_new_address(h, &executable->external_ref.executable_owner);
    fields[1] = object_copy_bytes(h, TAG_STRING, executable->external_ref.tag);
    val name = symbol_of(h, "ExternalRef");
    return typed_new_variant(h, name, map_new_fields(h, 2, (const char *const[]){"owner", "tag"}, fields));
}

void lifecycle_update(struct host *h, const struct contract_executable *executable) {
    contract_check_executable(h, executable);
    struct storage_key key = contract_instance_key(h, frame_contract(h));
    const struct contract_executable *old = &contract_instance(h, &key)->executable;

    val topics[3];
    topics[0] = symbol_of(h, "executable_update");
    topics[1] = executable_to_val(h, old);
    topics[2] = executable_to_val(h, executable);
    val vec = object_copy_vec(h, topics, COUNT_OF(topics));
    events_record(h, SYSTEM, vec, object_copy_vec(h, topics, 0));
    contract_store_instance(h, &key, executable, NULL);
}
