/* keys.c: makes ledger keys. */
#include "xdr/entries.h"

struct ledger_key ledger_key_of(const struct ledger_entry_data *data) {
    struct ledger_key key = {.type = data->type};
    switch (data->type) {
    case ACCOUNT: key.account.account_id = data->account.account_id; break;
    case TRUSTLINE:
        key.trust_line = (struct ledger_key_trust_line){data->trust_line.account_id, data->trust_line.asset};
        break;
    case OFFER: key.offer = (struct ledger_key_offer){data->offer.seller_id, data->offer.offer_id}; break;
    case DATA: key.data = (struct ledger_key_data){data->data.account_id, data->data.data_name}; break;
    case CLAIMABLE_BALANCE: key.claimable_balance.balance_id = data->claimable_balance.balance_id; break;
    case LIQUIDITY_POOL: key.liquidity_pool.liquidity_pool_id = data->liquidity_pool.liquidity_pool_id; break;
    case CONTRACT_DATA:
        key.contract_data.contract = data->contract_data.contract;
        key.contract_data.key = data->contract_data.key;
        key.contract_data.durability = data->contract_data.durability;
        break;
    case CONTRACT_CODE: key.contract_code.hash = data->contract_code.hash; break;
    case CONFIG_SETTING: key.config_setting.config_setting_id = data->config_setting.config_setting_id; break;
    case TTL: key.ttl.key_hash = data->ttl.key_hash; break;
    }
    return key;
}

struct ledger_key ledger_key_of_account(const struct hash *account_id) {
    return (struct ledger_key){.type = ACCOUNT, .account.account_id = *account_id};
}

struct ledger_key ledger_key_of_code(const struct hash *wasm_hash) {
    return (struct ledger_key){.type = CONTRACT_CODE, .contract_code.hash = *wasm_hash};
}

struct ledger_key ledger_key_of_instance(const struct hash *contract_id) {
    struct ledger_key key = {.type = CONTRACT_DATA};
    key.contract_data.contract = (struct sc_address){.type = SC_ADDRESS_TYPE_CONTRACT, .contract_id = *contract_id};
    key.contract_data.key.type = SCV_LEDGER_KEY_CONTRACT_INSTANCE;
    key.contract_data.durability = PERSISTENT;
    return key;
}
