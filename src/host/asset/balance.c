/* balance.c: the balances of contracts. Those of accounts are passed on to classic.c.
 *
 * What each function mirrors in the real host:
 *   balance_of, balance_receive = asset/balance.rs: read_balance, receive_balance
 *   balance_spend, balance_seize = asset/balance.rs: spend_balance, spend_balance_no_authorization_check
 *   balance_*_authorized = asset/balance.rs: is_authorized, write_authorization
 *   balance_check_seizable, store = asset/balance.rs: check_clawbackable, write_contract_balance */
#include "host/asset/token.h"

struct balance {
    i128 amount;
    bool authorized, seizable;
};

enum { FIELD_AMOUNT, FIELD_AUTHORIZED, FIELD_SEIZABLE, FIELD_COUNT };
static const char *const fields[FIELD_COUNT] = {"amount", "authorized", "clawback"};

/* The account that an address names, or null for a contract. */
static const struct hash *account_of(struct host *h, val holder) {
    const struct sc_address *address = object_clone_address(h, holder);
    return address->type == SC_ADDRESS_TYPE_ACCOUNT ? &address->account_id : NULL;
}

static val new_key(struct host *h, val holder) {
    return typed_new_variant(h, symbol_of(h, "Balance"), holder);
}

static struct balance unpack(struct host *h, val stored) {
    val field[FIELD_COUNT];
    typed_read_struct(h, stored, FIELD_COUNT, fields, field);
    struct balance balance = {.amount = amount_of_val(h, field[FIELD_AMOUNT])};
    balance.authorized = typed_expect_bool(h, field[FIELD_AUTHORIZED]);
    balance.seizable = typed_expect_bool(h, field[FIELD_SEIZABLE]);
    return balance;
}

static bool load(struct host *h, val holder, struct balance *balance) {
    val stored;
    if (!data_try_get(h, new_key(h, holder), STORAGE_PERSISTENT, &stored))
        return false;
    *balance = unpack(h, stored);
    return true;
}

/* Whether a balance can be clawed back is fixed when it is opened, by the issuer's flag of that time. */
static struct balance load_or_open(struct host *h, val holder) {
    struct balance balance = {.authorized = true};
    if (!load(h, holder_clone(h, holder), &balance))
        balance.seizable = issuer_has_flag(h, AUTH_CLAWBACK_ENABLED_FLAG);
    return balance;
}

/* To 30 days, and at most once a day. */
static void extend(struct host *h, val holder) {
    HOST_CALL(h, extend_contract_data_ttl, new_key(h, holder), STORAGE_PERSISTENT, val_of_u32(29 * LEDGERS_PER_DAY),
              val_of_u32(30 * LEDGERS_PER_DAY));
}

static void store(struct host *h, val holder, struct balance balance) {
    val key = new_key(h, holder);
    val field[] = {amount_to_val(h, balance.amount), val_of_bool(balance.authorized), val_of_bool(balance.seizable)};
    HOST_CALL(h, put_contract_data, key, map_new_fields(h, FIELD_COUNT, fields, field), STORAGE_PERSISTENT);
    extend(h, holder);
}

i128 balance_of(struct host *h, val holder) {
    const struct hash *account = account_of(h, holder);
    if (account)
        return classic_balance(h, account);
    val stored;
    if (!data_try_get(h, new_key(h, holder), STORAGE_PERSISTENT, &stored))
        return 0;
    extend(h, holder);
    return unpack(h, stored).amount;
}

bool balance_is_authorized(struct host *h, val holder) {
    const struct hash *account = account_of(h, holder);
    if (account)
        return classic_is_authorized(h, account);
    struct balance balance;
    return load(h, holder, &balance) ? balance.authorized : !issuer_has_flag(h, AUTH_REQUIRED_FLAG);
}

void balance_set_authorized(struct host *h, val holder, bool authorized) {
    if (!authorized && !issuer_has_flag(h, AUTH_REVOCABLE_FLAG))
        host_raise(h, SCE_CONTRACT, BUILTIN_NOT_SUPPORTED, "only an issuer with the AUTH_REVOCABLE flag can revoke");
    const struct hash *account = account_of(h, holder);
    if (account) {
        classic_set_authorized(h, account, authorized);
        return;
    }
    struct balance balance = load_or_open(h, holder);
    balance.authorized = authorized;
    store(h, holder, balance);
}

static void check_authorized(struct host *h, val holder) {
    if (!balance_is_authorized(h, holder_clone(h, holder)))
        host_raise(h, SCE_CONTRACT, BUILTIN_DEAUTHORIZED, "the issuer does not allow %s to use this asset",
                   ADDRESS_TEXT(h, holder));
}

static int64_t narrow(struct host *h, i128 amount) {
    if (amount > INT64_MAX)
        host_raise(h, SCE_CONTRACT, BUILTIN_OVERFLOW, "an account's balance has 64 bits, too few for %s",
                   AMOUNT_TEXT(amount));
    return (int64_t)amount;
}

void balance_receive(struct host *h, val holder, i128 amount) {
    check_authorized(h, holder);
    const struct hash *account = account_of(h, holder);
    if (account) {
        classic_add(h, account, narrow(h, amount));
        return;
    }
    struct balance balance = load_or_open(h, holder);
    if (__builtin_add_overflow(balance.amount, amount, &balance.amount))
        host_raise(h, SCE_CONTRACT, BUILTIN_OVERFLOW, "the balance of %s would overflow", ADDRESS_TEXT(h, holder));
    store(h, holder, balance);
}

void balance_seize(struct host *h, val holder, i128 amount) {
    const struct hash *account = account_of(h, holder);
    if (account) {
        classic_add(h, account, -narrow(h, amount));
        return;
    }
    struct balance balance = {0};
    bool exists = load(h, holder_clone(h, holder), &balance);
    if (balance.amount < amount)
        host_raise(h, SCE_CONTRACT, BUILTIN_BALANCE, "%s has %s, which is less than %s", ADDRESS_TEXT(h, holder),
                   AMOUNT_TEXT(balance.amount), AMOUNT_TEXT(amount));
    balance.amount -= amount;
    if (exists)
        store(h, holder, balance);
}

void balance_spend(struct host *h, val holder, i128 amount) {
    check_authorized(h, holder);
    balance_seize(h, holder, amount);
}

void balance_check_seizable(struct host *h, val holder) {
    const struct hash *account = account_of(h, holder);
    struct balance balance;
    if (account)
        classic_check_seizable(h, account);
    else if (!load(h, holder, &balance) || !balance.seizable)
        host_raise(h, SCE_CONTRACT, BUILTIN_BALANCE, "%s has no balance that was opened with clawback enabled",
                   ADDRESS_TEXT(h, holder));
}
