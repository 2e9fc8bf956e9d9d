/* clone.c: walks XDR values for the lists that a clone would copy.
 *
 * What each function mirrors in the real host:
 *   charge_clone_* = host/metered_clone.rs: metered_clone, charge_deep_clone
 *   inside_* = host/metered_clone.rs: charge_for_substructure */
#include "host/clone.h"

static void inside_value(struct host *h, const struct sc_val *value, unsigned depth);

static void inside_values(struct host *h, struct sc_vec values, unsigned depth) {
    charge_items(h, values.len, SIZE_SC_VAL);
    for (size_t i = 0; i < values.len; i++)
        inside_value(h, &values.items[i], depth);
}

static void inside_map(struct host *h, const struct sc_map *map, unsigned depth) {
    charge_items(h, map->len, SIZE_SC_MAP_ENTRY);
    for (size_t i = 0; i < map->len; i++) {
        inside_value(h, &map->items[i].key, depth);
        inside_value(h, &map->items[i].val, depth);
    }
}

static void inside_executable(struct host *h, const struct contract_executable *executable) {
    if (executable->type == CONTRACT_EXECUTABLE_EXTERNAL_REF)
        charge_items(h, executable->external_ref.tag.len, 1);
}

static void inside_instance(struct host *h, const struct sc_contract_instance *instance, unsigned depth) {
    inside_executable(h, &instance->executable);
    if (instance->storage)
        inside_map(h, instance->storage, depth);
}

/* `depth` counts the values around this one. */
static void inside_value(struct host *h, const struct sc_val *value, unsigned depth) {
    if (depth++ == HOST_DEPTH_LIMIT)
        host_raise(h, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "a value nests more than %d deep", HOST_DEPTH_LIMIT);
    if ((value->type == SCV_VEC && !value->vec) || (value->type == SCV_MAP && !value->map))
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "an XDR vector or map has no body");
    switch (value->type) {
    case SCV_VEC: inside_values(h, *value->vec, depth); break;
    case SCV_MAP: inside_map(h, value->map, depth); break;
    case SCV_BYTES:
    case SCV_STRING:
    case SCV_SYMBOL:
    case SCV_EXECUTABLE_TAG: charge_items(h, value->bytes.len, 1); break;
    case SCV_CONTRACT_INSTANCE: inside_instance(h, &value->instance, depth); break;
    default: break;
    }
}

static void inside_account(struct host *h, const struct account_entry *account) {
    charge_items(h, account->home_domain.len, 1);
    charge_items(h, account->signers.len, SIZE_SIGNER);
    for (size_t i = 0; i < account->signers.len; i++) {
        const struct signer_key *key = &account->signers.items[i].key;
        if (key->type == SIGNER_KEY_TYPE_ED25519_SIGNED_PAYLOAD)
            charge_items(h, key->ed25519_signed_payload.payload.len, 1);
    }
    if (account->ext.v == 1 && account->ext.v1.ext.v == 2)
        charge_items(h, account->ext.v1.ext.v2.signer_sponsoring_ids.len, SIZE_SPONSOR);
}

void charge_inside_values(struct host *h, struct sc_vec values) {
    inside_values(h, values, 0);
}

void charge_inside_create_args(struct host *h, const struct create_contract_args_v2 *args) {
    inside_executable(h, &args->executable);
    charge_inside_values(h, args->constructor_args);
}

void charge_clone_value(struct host *h, const struct sc_val *value) {
    charge_copy(h, SIZE_SC_VAL);
    inside_value(h, value, 0);
}

void charge_clone_executable(struct host *h, const struct contract_executable *executable) {
    charge_copy(h, SIZE_EXECUTABLE);
    inside_executable(h, executable);
}

void charge_clone_instance(struct host *h, const struct sc_contract_instance *instance) {
    charge_copy(h, SIZE_INSTANCE);
    inside_instance(h, instance, 0);
}

void charge_clone_create_args(struct host *h, const struct create_contract_args_v2 *args) {
    charge_copy(h, SIZE_CREATE_CONTRACT_ARGS);
    charge_inside_create_args(h, args);
}

void charge_clone_account(struct host *h, const struct account_entry *account) {
    charge_copy(h, SIZE_ACCOUNT_ENTRY);
    inside_account(h, account);
}

void charge_clone_key(struct host *h, const struct ledger_key *key) {
    charge_copy(h, SIZE_LEDGER_KEY);
    if (key->type == CONTRACT_DATA)
        inside_value(h, &key->contract_data.key, 0);
}

void charge_clone_data_entry(struct host *h, const struct ledger_entry *entry) {
    charge_copy(h, SIZE_LEDGER_ENTRY);
    inside_value(h, &entry->data.contract_data.val, 0);
    inside_value(h, &entry->data.contract_data.key, 0);
}
