/* token.h: what the files of the asset contract share.
 *
 * An account's balance is in its own entry for the native asset, and in a trustline for an issued one. A contract's
 * balance, and every allowance, is data of the asset's contract. The real host keeps nothing from one step to the
 * next, so what is read again here is read again to be paid for. A `holder` is an address object. */
#pragma once

#include "host/account.h"
#include "host/contract.h"
#include "host/fn/functions.h"
#include "host/map.h"
#include "host/number.h"
#include "host/symbol.h"
#include "host/typed.h"
#include "xdr/number.h"

__extension__ typedef __int128 i128;

enum { LEDGERS_PER_DAY = 17280 };

/* The clone of the real host's wrapper around an address object, which it makes to pass one on. */
static inline val holder_clone(struct host *h, val holder) {
    enum { SIZE_HOLDER = 16 };
    charge_copy(h, SIZE_HOLDER);
    return holder;
}

static inline val amount_to_val(struct host *h, i128 amount) {
    return number_to_val(h, TAG_I128, number_of_words(TAG_I128, (const uint64_t[]){amount >> 64, amount}));
}

static inline i128 amount_of_val(struct host *h, val v) {
    struct number number = number_of_val(h, TAG_I128, v);
    return (int64_t)number.words[1] * ((i128)1 << 64) + number.words[0];
}

/* For the cause of an error. */
#define AMOUNT_TEXT(amount)                                                                                            \
    (number_format(&(struct sc_val){.type = SCV_I128, .i128 = {(i128)(amount) >> 64, (amount)}}).text)

static inline bool data_try_get(struct host *h, val key, enum storage_type type, val *value) {
    if (HOST_CALL(h, has_contract_data, key, type) != TAG_TRUE)
        return false;
    *value = HOST_CALL(h, get_contract_data, key, type);
    return true;
}

/* instance.c */

/* The asset, as its contract's instance keeps it. The native one has no code or issuer. */
struct asset_info {
    enum asset_type type;
    val code, issuer;
};

enum { METADATA_DECIMALS, METADATA_NAME, METADATA_SYMBOL, METADATA_FIELDS };
enum { ASSET_DECIMALS = 7 };

/* Sets up a new contract from the XDR of its asset. */
void instance_create(struct host *h, val asset_xdr);
void instance_extend(struct host *h);

struct asset_info instance_asset_info(struct host *h);
struct asset instance_asset(struct host *h); /* with the clone of an issuer */
val instance_metadata(struct host *h, size_t field);
val instance_admin(struct host *h);
void instance_set_admin(struct host *h, val admin);

bool is_issuer(struct host *h, val holder);
bool issuer_has_flag(struct host *h, enum account_flags flag);

/* Null for the native asset. */
static inline const struct hash *asset_issuer(const struct asset *asset) {
    if (asset->type == ASSET_TYPE_NATIVE)
        return NULL;
    return asset->type == ASSET_TYPE_CREDIT_ALPHANUM4 ? &asset->alpha_num4.issuer : &asset->alpha_num12.issuer;
}

/* balance.c: for any holder. Amounts are not negative. */

i128 balance_of(struct host *h, val holder);
void balance_receive(struct host *h, val holder, i128 amount);
void balance_spend(struct host *h, val holder, i128 amount);
void balance_seize(struct host *h, val holder, i128 amount); /* even if the holder is not authorised */
void balance_check_seizable(struct host *h, val holder);
bool balance_is_authorized(struct host *h, val holder);
void balance_set_authorized(struct host *h, val holder, bool authorized);

/* classic.c: the same for an account */

int64_t classic_balance(struct host *h, const struct hash *account);
void classic_add(struct host *h, const struct hash *account, int64_t amount);
void classic_check_seizable(struct host *h, const struct hash *account);
bool classic_is_authorized(struct host *h, const struct hash *account);
void classic_set_authorized(struct host *h, const struct hash *account, bool authorized);

/* Gives an account a trustline, unless it has one. `holder` is its address. */
void classic_trust(struct host *h, const struct hash *account, val holder);

/* allowance.c */

i128 allowance_of(struct host *h, val owner, val spender);
void allowance_set(struct host *h, val owner, val spender, i128 amount, uint32_t live_until);
void allowance_spend(struct host *h, val owner, val spender, i128 amount);
