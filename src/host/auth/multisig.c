/* multisig.c: checks the signatures of a classic account, and knows the stand-in for one.
 *
 * What each function mirrors in the real host:
 *   multisig_check = builtin_contracts/account_contract.rs: check_account_authentication
 *   weight_of = host/data_helper.rs: get_signer_weight_from_account
 *   charge_verification = host.rs: verify_sig_ed25519 */
#include "host/account.h"
#include "host/auth/grants.h"
#include "host/fn/functions.h"
#include "host/typed.h"

const uint8_t host_stand_in_signature[64] = "This stands in for a signature, and no network will accept it.";

enum { FIELD_KEY, FIELD_SIGNATURE, FIELD_COUNT };
static const char *const fields[FIELD_COUNT] = {"public_key", "signature"};

bool is_stand_in(const struct host *h, val signature) {
    return h->input->accept_stand_ins && val_tag(signature) == TAG_BYTES &&
           span_equal(object_at(h, signature)->bytes, SPAN_OF(host_stand_in_signature));
}

/* The charges of the host's own call of verify_sig_ed25519. */
static void charge_verification(struct host *h, val key, val payload, val signature) {
    object_check(h, key);
    object_check(h, payload);
    object_check(h, signature);
    charge_visit(h);
    budget_charge(h, COST_COMPUTE_ED25519_PUB_KEY, 0);
    typed_copy_out(h, signature);
    budget_charge(h, COST_VERIFY_ED25519_SIG, object_visit(h, payload)->bytes.len);
}

static uint32_t weight_of(const struct account_entry *account, const struct hash *key) {
    if (hash_equal(key, &account->account_id))
        return account->thresholds[THRESHOLD_MASTER_WEIGHT];
    for (size_t i = 0; i < account->signers.len; i++) {
        const struct signer *signer = &account->signers.items[i];
        if (signer->key.type == SIGNER_KEY_TYPE_ED25519 && hash_equal(key, &signer->key.ed25519))
            return MIN(signer->weight, UINT8_MAX);
    }
    return 0;
}

/* Checks one signature, and gives its weight. */
static uint32_t weigh(struct host *h, const struct account_entry *account, val key, val payload, val signature) {
    if (is_stand_in(h, signature))
        charge_verification(h, key, payload, signature);
    else
        HOST_CALL(h, verify_sig_ed25519, key, payload, signature);
    struct hash signer;
    span_copy_to(typed_copy_out(h, key), signer.bytes);
    charge_copy(h, SIZE_HASH);
    uint32_t weight = weight_of(account, &signer);
    if (!weight)
        host_raise(h, SCE_CONTRACT, BUILTIN_AUTHENTICATION, "the key %s has no weight in the account",
                   strkey_of_account(&signer).text);
    return weight;
}

void multisig_check(struct host *h, const struct hash *account_id, val payload, val signatures) {
    uint32_t count = val_u32(HOST_CALL(h, vec_len, object_expect(h, signatures, TAG_VEC)));
    if (count < 1 || count > MAX_SIGNERS)
        host_raise(h, SCE_CONTRACT, BUILTIN_AUTHENTICATION, "an account takes 1 to %d signatures, and got %u",
                   MAX_SIGNERS, count);
    const struct account_entry *account = account_load(h, account_id);

    uint32_t weight = 0;
    val last_key = VAL_VOID;
    for (uint32_t i = 0; i < count; i++) {
        val field[FIELD_COUNT];
        typed_read_struct(h, HOST_CALL(h, vec_get, signatures, val_of_u32(i)), FIELD_COUNT, fields, field);
        val key = typed_expect_bytes(h, field[FIELD_KEY], sizeof(struct hash));
        val signature = typed_expect_bytes(h, field[FIELD_SIGNATURE], sizeof host_stand_in_signature);
        if (i && (int64_t)HOST_CALL(h, obj_cmp, last_key, key) >= 0)
            host_raise(h, SCE_CONTRACT, BUILTIN_AUTHENTICATION,
                       "signatures must be in rising order of their keys, and number %u is not", i + 1);
        weight += weigh(h, account, key, payload, signature);
        last_key = key;
    }
    if (weight < account->thresholds[THRESHOLD_MED])
        host_raise(h, SCE_CONTRACT, BUILTIN_AUTHENTICATION,
                   "the signatures weigh %u, and the account's medium threshold is %u", weight,
                   account->thresholds[THRESHOLD_MED]);
}
