/* allowance.c: how much of an owner's balance a spender may use, and until which ledger.
 *
 * What each function mirrors in the real host:
 *   allowance_of, allowance_set = asset/allowance.rs: read_allowance, write_allowance
 *   allowance_spend = asset/allowance.rs: spend_allowance, write_allowance_amount */
#include "host/asset/token.h"

struct allowance {
    i128 amount;
    uint32_t live_until;
};

enum { FIELD_AMOUNT, FIELD_LIVE_UNTIL, FIELD_COUNT };
static const char *const fields[FIELD_COUNT] = {"amount", "live_until_ledger"};

static val new_key(struct host *h, val owner, val spender) {
    static const char *const parties[] = {"from", "spender"};
    val name = symbol_of(h, "Allowance");
    return typed_new_variant(h, name, map_new_fields(h, COUNT_OF(parties), parties, (const val[]){owner, spender}));
}

static struct allowance unpack(struct host *h, val stored) {
    val field[FIELD_COUNT];
    typed_read_struct(h, stored, FIELD_COUNT, fields, field);
    i128 amount = amount_of_val(h, field[FIELD_AMOUNT]);
    return (struct allowance){amount, val_u32(object_expect(h, field[FIELD_LIVE_UNTIL], TAG_U32))};
}

static bool load(struct host *h, val owner, val spender, struct allowance *allowance) {
    val stored;
    if (!data_try_get(h, new_key(h, owner, spender), STORAGE_TEMPORARY, &stored))
        return false;
    *allowance = unpack(h, stored);
    return true;
}

/* The entry can outlive the allowance, as a TTL has a minimum and is never shortened, so the value has its own end. */
i128 allowance_of(struct host *h, val owner, val spender) {
    struct allowance allowance;
    bool holds = load(h, owner, spender, &allowance) && allowance.live_until >= h->input->ledger.sequence_number;
    return holds ? allowance.amount : 0;
}

void allowance_set(struct host *h, val owner, val spender, i128 amount, uint32_t live_until) {
    uint32_t now = h->input->ledger.sequence_number, latest = storage_max_live_until(h);
    if (live_until > latest || (amount && live_until < now))
        host_raise(h, SCE_CONTRACT, BUILTIN_ALLOWANCE, "an allowance must end between ledgers %u and %u, not at %u",
                   now, latest, live_until);
    struct allowance old = {0};
    if (!load(h, owner, spender, &old) && !amount)
        return;

    val key = new_key(h, owner, spender);
    val field[] = {amount_to_val(h, amount), val_of_u32(live_until)};
    HOST_CALL(h, put_contract_data, key, map_new_fields(h, FIELD_COUNT, fields, field), STORAGE_TEMPORARY);
    if (amount && live_until > old.live_until) {
        val ledgers = val_of_u32(live_until - now);
        HOST_CALL(h, extend_contract_data_ttl, new_key(h, owner, spender), STORAGE_TEMPORARY, ledgers, ledgers);
    }
}

void allowance_spend(struct host *h, val owner, val spender, i128 amount) {
    i128 allowed = allowance_of(h, holder_clone(h, owner), holder_clone(h, spender));
    if (allowed < amount)
        host_raise(h, SCE_CONTRACT, BUILTIN_ALLOWANCE, "%s allows %s to spend %s, which is less than %s",
                   ADDRESS_TEXT(h, owner), ADDRESS_TEXT(h, spender), AMOUNT_TEXT(allowed), AMOUNT_TEXT(amount));
    if (!amount)
        return;
    val key = new_key(h, holder_clone(h, owner), holder_clone(h, spender));
    struct allowance allowance = unpack(h, HOST_CALL(h, get_contract_data, key, STORAGE_TEMPORARY));
    allowance_set(h, owner, spender, allowed - amount, allowance.live_until);
}
