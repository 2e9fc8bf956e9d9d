/* account.c: loads and names classic accounts.
 *
 * What each function mirrors in the real host:
 *   account_load = host/data_helper.rs: load_account
 *   account_address = builtin_contracts/base_types.rs: from_account */
#include "host/account.h"

#include "host/clone.h"

const struct account_entry *account_load(struct host *h, const struct hash *id) {
    struct storage_key key = storage_key(h, ledger_key_of_account(id));
    const struct account_entry *account = &storage_get(h, &key)->data.account;
    charge_clone_account(h, account);
    return account;
}

val account_address(struct host *h, const struct hash *id) {
    charge_copy(h, SIZE_HASH);
    return object_new_address(h, &(struct sc_address){.type = SC_ADDRESS_TYPE_ACCOUNT, .account_id = *id});
}
