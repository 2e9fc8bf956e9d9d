/* classic.c: the balances of accounts, in their own entries and their trustlines, under the classic network's rules.
 *
 * What each function mirrors in the real host:
 *   classic_balance = asset/balance.rs: get_classic_balance, get_account_balance, get_trustline_balance
 *   classic_add, add_native = asset/balance.rs: transfer_classic_balance, transfer_trustline_balance,
 *       transfer_account_balance
 *   classic_*_authorized = asset/balance.rs: is_account_authorized, set_trustline_authorization
 *   classic_trust = asset/balance.rs: create_trustline_if_needed
 *   revise = host/data_helper.rs: modify_ledger_entry_data */
#include "host/asset/token.h"
#include "host/clone.h"

enum { BASE_RESERVES = 2, MAX_SUB_ENTRIES = 1000 };

#define ACCOUNT_TEXT(id) (strkey_of_account(id).text)

/* What reserves, liabilities and limits leave a balance. */
struct range {
    int64_t min, max;
};

static _Noreturn void raise_corrupt(struct host *h, const struct hash *account) {
    host_raise(h, SCE_STORAGE, SCEC_INTERNAL_ERROR, "the ledger gives %s a balance that no network could hold",
               ACCOUNT_TEXT(account));
}

static int64_t checked(struct host *h, const struct hash *account, int64_t balance, struct range range) {
    if (balance < range.min || balance > range.max)
        raise_corrupt(h, account);
    return balance;
}

static int64_t added(struct host *h, const struct hash *account, int64_t balance, int64_t amount, struct range range) {
    i128 sum = (i128)balance + amount;
    if (sum < range.min || sum > range.max)
        host_raise(h, SCE_CONTRACT, BUILTIN_BALANCE, "the balance of %s would be %s, and must be at %s %s",
                   ACCOUNT_TEXT(account), AMOUNT_TEXT(sum), sum < range.min ? "least" : "most",
                   AMOUNT_TEXT(sum < range.min ? range.min : range.max));
    return (int64_t)sum;
}

/* The next version of an entry, for the caller to change. */
static struct ledger_entry *revise(struct host *h, const struct ledger_entry *entry) {
    charge_copy(h, SIZE_LEDGER_ENTRY_EXT);
    struct ledger_entry *next = storage_new_entry(h, entry);
    next->last_modified_ledger_seq = 0;
    return next;
}

/* Accounts */

static struct range account_range(struct host *h, const struct account_entry *account) {
    if (account->balance < 0)
        raise_corrupt(h, &account->account_id);
    int64_t reserves = BASE_RESERVES + (int64_t)account->num_sub_entries;
    struct liabilities liabilities = {0};
    if (account->ext.v) {
        const struct account_entry_extension_v1 *v1 = &account->ext.v1;
        liabilities = v1->liabilities;
        if (v1->ext.v)
            reserves += (int64_t)v1->ext.v2.num_sponsoring - v1->ext.v2.num_sponsored;
    }
    struct range range;
    if (__builtin_mul_overflow(reserves, h->input->ledger.base_reserve, &range.min) ||
        __builtin_add_overflow(range.min, liabilities.selling, &range.min) ||
        __builtin_sub_overflow(INT64_MAX, liabilities.buying, &range.max))
        host_raise(h, SCE_VALUE, SCEC_ARITH_DOMAIN, "the reserve or the liabilities of %s overflow",
                   ACCOUNT_TEXT(&account->account_id));
    return range;
}

static _Noreturn void raise_no_account(struct host *h, const struct hash *account) {
    host_raise(h, SCE_CONTRACT, BUILTIN_ACCOUNT_MISSING, "the account %s does not exist", ACCOUNT_TEXT(account));
}

static const struct ledger_entry *get_account(struct host *h, struct storage_key *key) {
    const struct ledger_entry *entry = storage_try_get(h, key);
    if (!entry)
        raise_no_account(h, &key->key.account.account_id);
    return entry;
}

/* A payment of lumens creates its receiver, as the classic CreateAccount would. */
static const struct ledger_entry *new_account(struct host *h, const struct hash *id, int64_t balance) {
    const struct ledger_info *ledger = &h->input->ledger;
    int64_t least = BASE_RESERVES * (int64_t)ledger->base_reserve;
    if (balance <= 0)
        raise_no_account(h, id);
    if (balance < least)
        host_raise(h, SCE_CONTRACT, BUILTIN_RESERVE, "the account %s does not exist, and it takes %s to create it",
                   ACCOUNT_TEXT(id), AMOUNT_TEXT(least));
    if (ledger->sequence_number > INT32_MAX)
        host_raise(h, SCE_CONTEXT, SCEC_INTERNAL_ERROR, "ledger %u is too late to give a new account a sequence number",
                   ledger->sequence_number);
    struct ledger_entry entry = {.data.type = ACCOUNT};
    entry.data.account = (struct account_entry){
        .account_id = *id,
        .balance = balance,
        .seq_num = (int64_t)ledger->sequence_number << 32,
        .thresholds = {[THRESHOLD_MASTER_WEIGHT] = 1},
    };
    return storage_new_entry(h, &entry);
}

static void add_native(struct host *h, const struct hash *id, int64_t amount) {
    charge_copy(h, SIZE_HASH);
    struct storage_key key = storage_key(h, ledger_key_of_account(id));
    const struct ledger_entry *entry = storage_try_get(h, &key);
    if (!entry) {
        storage_put(h, &key, new_account(h, id, amount), 0);
        return;
    }
    const struct account_entry *account = &entry->data.account;
    charge_clone_account(h, account);
    int64_t balance = added(h, id, account->balance, amount, account_range(h, account));
    struct ledger_entry *next = revise(h, entry);
    next->data.account.balance = balance;
    storage_put(h, &key, next, 0);
}

/* Trustlines */

static struct range line_range(struct host *h, const struct trust_line_entry *line) {
    struct liabilities liabilities = line->ext.v ? line->ext.v1.liabilities : (struct liabilities){0};
    if (line->balance < 0 || (line->ext.v && line->limit < liabilities.buying))
        raise_corrupt(h, &line->account_id);
    return (struct range){liabilities.selling, (int64_t)((uint64_t)line->limit - liabilities.buying)};
}

static struct storage_key line_key(struct host *h, const struct hash *account, const struct asset *asset) {
    return storage_key(h, (struct ledger_key){.type = TRUSTLINE, .trust_line = {*account, *asset}});
}

static const struct ledger_entry *get_line(struct host *h, struct storage_key *key) {
    const struct ledger_entry *entry = storage_try_get(h, key);
    if (!entry) {
        val holder = account_address(h, &key->key.trust_line.account_id);
        host_raise(h, SCE_CONTRACT, BUILTIN_TRUSTLINE_MISSING, "%s has no trustline for this asset",
                   ADDRESS_TEXT(h, holder));
    }
    return entry;
}

static const struct ledger_entry *clone_line(struct host *h, struct storage_key *key) {
    const struct ledger_entry *entry = get_line(h, key);
    charge_copy(h, SIZE_TRUSTLINE_ENTRY);
    return entry;
}

static uint32_t line_flags(struct host *h, const struct hash *account, const struct asset *asset) {
    struct storage_key key = line_key(h, account, asset);
    return get_line(h, &key)->data.trust_line.flags;
}

static bool needs_line(const struct hash *account, const struct asset *asset) {
    return asset->type != ASSET_TYPE_NATIVE && !hash_equal(account, asset_issuer(asset));
}

/* The asset, for an operation that only a trustline supports. */
static struct asset asset_with_line(struct host *h, const struct hash *account) {
    struct asset asset = instance_asset(h);
    if (!needs_line(account, &asset))
        host_raise(h, SCE_CONTRACT, BUILTIN_NOT_SUPPORTED, "this works on a trustline, and %s has none",
                   asset.type == ASSET_TYPE_NATIVE ? "the native asset" : "an asset's own issuer");
    return asset;
}

/* Either of the two. An issuer has no end of its own asset. */

int64_t classic_balance(struct host *h, const struct hash *account) {
    struct asset asset = instance_asset(h);
    if (asset.type == ASSET_TYPE_NATIVE) {
        struct storage_key key = storage_key(h, ledger_key_of_account(account));
        const struct account_entry *entry = &get_account(h, &key)->data.account;
        return checked(h, account, entry->balance, account_range(h, entry));
    }
    if (!needs_line(account, &asset))
        return INT64_MAX;
    struct storage_key key = line_key(h, account, &asset);
    const struct trust_line_entry *line = &clone_line(h, &key)->data.trust_line;
    return checked(h, account, line->balance, line_range(h, line));
}

void classic_add(struct host *h, const struct hash *account, int64_t amount) {
    struct asset asset = instance_asset(h);
    if (asset.type == ASSET_TYPE_NATIVE)
        add_native(h, account, amount);
    if (!needs_line(account, &asset))
        return;
    struct storage_key key = line_key(h, account, &asset);
    const struct ledger_entry *entry = clone_line(h, &key);
    const struct trust_line_entry *line = &entry->data.trust_line;
    int64_t balance = added(h, account, line->balance, amount, line_range(h, line));
    struct ledger_entry *next = revise(h, entry);
    next->data.trust_line.balance = balance;
    storage_put(h, &key, next, 0);
}

void classic_check_seizable(struct host *h, const struct hash *account) {
    struct asset asset = asset_with_line(h, account);
    if (!(line_flags(h, account, &asset) & TRUSTLINE_CLAWBACK_ENABLED_FLAG))
        host_raise(h, SCE_CONTRACT, BUILTIN_BALANCE, "the trustline of %s does not have clawback enabled",
                   ACCOUNT_TEXT(account));
}

bool classic_is_authorized(struct host *h, const struct hash *account) {
    struct asset asset = instance_asset(h);
    return !needs_line(account, &asset) || line_flags(h, account, &asset) & AUTHORIZED_FLAG;
}

/* A holder that loses its authorisation may keep its offers. */
void classic_set_authorized(struct host *h, const struct hash *account, bool authorized) {
    struct asset asset = asset_with_line(h, account);
    struct storage_key key = line_key(h, account, &asset);
    const struct ledger_entry *entry = clone_line(h, &key);
    if ((bool)(entry->data.trust_line.flags & AUTHORIZED_FLAG) == authorized)
        return;
    struct ledger_entry *next = revise(h, entry);
    next->data.trust_line.flags &= ~(uint32_t)(AUTHORIZED_FLAG | AUTHORIZED_TO_MAINTAIN_LIABILITIES_FLAG);
    next->data.trust_line.flags |= authorized ? AUTHORIZED_FLAG : AUTHORIZED_TO_MAINTAIN_LIABILITIES_FLAG;
    storage_put(h, &key, next, 0);
}

static void check_room_for_line(struct host *h, const struct account_entry *account) {
    if (account->num_sub_entries >= MAX_SUB_ENTRIES)
        host_raise(h, SCE_CONTRACT, BUILTIN_TOO_MANY_SUBENTRIES, "%s has the %d sub-entries that an account may have",
                   ACCOUNT_TEXT(&account->account_id), MAX_SUB_ENTRIES);
    i128 needed = (i128)account_range(h, account).min + h->input->ledger.base_reserve;
    if (account->balance < needed)
        host_raise(h, SCE_CONTRACT, BUILTIN_RESERVE, "%s has %s, and needs %s to hold one more trustline",
                   ACCOUNT_TEXT(&account->account_id), AMOUNT_TEXT(account->balance), AMOUNT_TEXT(needed));
}

void classic_trust(struct host *h, const struct hash *account, val holder) {
    struct asset asset = asset_with_line(h, account);
    charge_copy(h, SIZE_HASH);
    charge_copy(h, SIZE_ASSET);
    struct storage_key key = line_key(h, account, &asset);
    if (storage_try_get(h, &key))
        return;
    HOST_CALL(h, require_auth, holder);
    uint32_t issuer_flags = account_load(h, asset_issuer(&asset))->flags;

    charge_copy(h, SIZE_HASH);
    struct storage_key owner_key = storage_key(h, ledger_key_of_account(account));
    const struct ledger_entry *owner = get_account(h, &owner_key);
    charge_clone_account(h, &owner->data.account);
    check_room_for_line(h, &owner->data.account);

    struct ledger_entry *line = storage_new_entry(h, &(struct ledger_entry){.data.type = TRUSTLINE});
    line->data.trust_line = (struct trust_line_entry){
        .account_id = *account,
        .asset = asset,
        .limit = INT64_MAX,
        .flags = (issuer_flags & AUTH_REQUIRED_FLAG ? 0 : AUTHORIZED_FLAG) |
                 (issuer_flags & AUTH_CLAWBACK_ENABLED_FLAG ? TRUSTLINE_CLAWBACK_ENABLED_FLAG : 0),
    };
    struct ledger_entry *next_owner = revise(h, owner);
    next_owner->data.account.num_sub_entries++;
    storage_put(h, &key, line, 0);
    storage_put(h, &owner_key, next_owner, 0);
}
