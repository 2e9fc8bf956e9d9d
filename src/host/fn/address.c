/* address.c: the host functions that take addresses apart, and turn them into text and back.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   host_muxed_address_to_strkey = host/conversion.rs: muxed_sc_address_to_strkey, non_muxed_sc_address_to_strkey
 *   parse_strkey = host/conversion.rs: strkey_to_scaddress */
#include "host/contract.h"
#include "host/fn/functions.h"
#include "host/number.h"
#include "host/symbol.h"
#include "host/typed.h"
#include "xdr/strkey.h"

/* A strkey has five bits to a character, of a version byte, a key, a muxed address's id and a checksum. */
enum { PLAIN_PAYLOAD = 35, PLAIN_LENGTH = 56, MUXED_PAYLOAD = 43, MUXED_LENGTH = 69 };

static bool is_muxed(const struct sc_address *address) {
    return address->type == SC_ADDRESS_TYPE_MUXED_ACCOUNT || address->type == SC_ADDRESS_TYPE_MUXED_CONTRACT;
}

/* Visits an object that must have one of two tags. */
static const struct object *visit_either(struct host *h, val v, enum tag first, enum tag second, const char *wanted) {
    object_check(h, v);
    if (val_tag(v) != first && val_tag(v) != second)
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "a value is not %s", wanted);
    return object_at(h, v);
}

val host_muxed_address_to_strkey(struct host *h, const val *arg) {
    const struct sc_address *address = visit_either(h, arg[0], TAG_ADDRESS, TAG_MUXED_ADDRESS, "an address")->address;
    charge_list(h, is_muxed(address) ? MUXED_PAYLOAD + MUXED_LENGTH : PLAIN_PAYLOAD + PLAIN_LENGTH, 1);
    charge_copy(h, SIZE_HASH);
    struct strkey strkey = strkey_of_address(address);
    return object_new_bytes(h, TAG_STRING, arena_span(h->arena, span_of_text(strkey.text)));
}

val host_address_to_strkey(struct host *h, const val *arg) {
    return host_muxed_address_to_strkey(h, arg);
}

static val parse_strkey(struct host *h, val v, bool may_be_muxed) {
    struct span text = visit_either(h, v, TAG_BYTES, TAG_STRING, "a string or bytes")->bytes;
    bool muxed = may_be_muxed && text.len == MUXED_LENGTH;
    if (!muxed && text.len != PLAIN_LENGTH)
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "no address of that kind has %zu characters", text.len);
    charge_list(h, text.len, 1);
    charge_list(h, 2ULL * (muxed ? MUXED_PAYLOAD : PLAIN_PAYLOAD), 1);
    struct sc_address address;
    if (!strkey_to_address(text, &address) || (address.type > SC_ADDRESS_TYPE_CONTRACT && !is_muxed(&address)))
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "'%.*s' is not the address of an account or a contract",
                   SPAN_ARGS(text));
    return muxed ? object_new_muxed_address(h, &address) : object_new_address(h, &address);
}

val host_strkey_to_address(struct host *h, const val *arg) {
    return parse_strkey(h, arg[0], false);
}

val host_strkey_to_muxed_address(struct host *h, const val *arg) {
    return parse_strkey(h, arg[0], true);
}

val host_get_address_from_muxed_address(struct host *h, const val *arg) {
    const struct sc_address *muxed = object_visit(h, arg[0])->address;
    charge_copy(h, SIZE_HASH);
    if (muxed->type == SC_ADDRESS_TYPE_MUXED_CONTRACT)
        return object_new_contract_address(h, &muxed->muxed_contract.contract_id);
    return object_new_address(
        h, &(struct sc_address){SC_ADDRESS_TYPE_ACCOUNT, .account_id = muxed->muxed_account.ed25519});
}

val host_get_id_from_muxed_address(struct host *h, const val *arg) {
    const struct sc_address *muxed = object_visit(h, arg[0])->address;
    bool is_contract = muxed->type == SC_ADDRESS_TYPE_MUXED_CONTRACT;
    return number_u64_to_val(h, is_contract ? muxed->muxed_contract.id : muxed->muxed_account.id);
}

val host_get_address_executable(struct host *h, const val *arg) {
    const struct sc_address *address = object_clone_address(h, arg[0]);
    if (address->type == SC_ADDRESS_TYPE_ACCOUNT) {
        struct storage_key key = storage_key(h, ledger_key_of_account(&address->account_id));
        return storage_has(h, &key) ? typed_new_case(h, "Account") : VAL_VOID;
    }
    struct storage_key key = contract_instance_key(h, &address->contract_id);
    const struct ledger_entry *entry = storage_try_get(h, &key);
    if (!entry)
        return VAL_VOID;
    struct hash wasm_hash;
    if (!contract_wasm_hash(h, &contract_instance_of(h, entry)->executable, &wasm_hash))
        return typed_new_case(h, "StellarAsset");
    return typed_new_variant(h, symbol_of(h, "Wasm"), object_copy_bytes(h, TAG_BYTES, SPAN_OF(wasm_hash)));
}
