/* admission.c: a function for each rule, which says how it is broken or returns null. They follow stellar-core's
 * checkValid for a transaction, a fee bump and each of Soroban's operations. */
#include "tx/admission.h"

#include "crypto/hash.h"
#include "spec/describe.h"

#include <ctype.h>
#include <inttypes.h>

#define LARGEST_RESOURCE_FEE (INT64_C(1) << 50)

struct applicant {
    struct run *run;
    const struct ledger *ledger;
    const struct transaction *transaction;
    const struct operation *operation;
    const struct soroban_transaction_data *data;
    const struct fee_bump_transaction *bump; /* or null */
    struct ledger_keys keys;
    const struct ledger_entry *frozen, *bypass; /* the settings, or null */
};

#define SAY(a, ...) arena_printf(&(a)->run->arena, __VA_ARGS__)

static const char *key_text(const struct applicant *a, const struct ledger_key *key) {
    return describe_key_in_full(&a->run->arena, key);
}

static size_t restore_count(const struct soroban_transaction_data *data) {
    return data->ext.v ? data->ext.resource_ext.archived_soroban_entries.len : 0;
}

void admission_declared(struct run *run, uint64_t amounts[RESOURCE_COUNT]) {
    const struct soroban_transaction_data *data = &run_transaction(run)->ext.soroban_data;
    struct ledger_keys keys = run_footprint(run);
    size_t writable = data->resources.footprint.read_write.len, on_disk = restore_count(data);
    for (size_t i = 0; i < keys.len; i++)
        on_disk += !entry_has_ttl(keys.items[i].type);
    amounts[RESOURCE_INSTRUCTIONS] = data->resources.instructions;
    amounts[RESOURCE_LEDGER_ENTRIES] = keys.len;
    amounts[RESOURCE_DISK_READ_ENTRIES] = run_type(run) == RESTORE_FOOTPRINT ? writable : on_disk;
    amounts[RESOURCE_WRITE_ENTRIES] = writable;
    amounts[RESOURCE_DISK_READ_BYTES] = data->resources.disk_read_bytes;
    amounts[RESOURCE_WRITE_BYTES] = data->resources.write_bytes;
    amounts[RESOURCE_TRANSACTION_BYTES] = run_size(run);
}

/* The transaction */

static const char *check_memo(const struct applicant *a) {
    bool has_memo = a->transaction->memo.type != MEMO_NONE && run_type(a->run) == INVOKE_HOST_FUNCTION;
    return has_memo ? "it has a memo, which a call, an upload or a creation may not" : NULL;
}

static const char *check_source(const struct applicant *a) {
    const struct muxed_account *own = a->operation->source_account;
    bool is_muxed = a->transaction->source_account.type != KEY_TYPE_ED25519 || (own && own->type != KEY_TYPE_ED25519);
    return is_muxed && run_type(a->run) == INVOKE_HOST_FUNCTION
               ? "it has a muxed source account, which a call, an upload or a creation may not"
               : NULL;
}

static const char *check_extra_signers(const struct applicant *a) {
    const struct preconditions *cond = &a->transaction->cond;
    for (size_t i = 0; cond->type == PRECOND_V2 && i < cond->v2.extra_signers.len; i++) {
        const struct signer_key *signer = &cond->v2.extra_signers.items[i];
        if (i && xdr_equal(&xdr_signer_key, signer - 1, signer))
            return "it names an extra signer twice";
        if (signer->type == SIGNER_KEY_TYPE_ED25519_SIGNED_PAYLOAD && !signer->ed25519_signed_payload.payload.len)
            return "it has an extra signer with an empty payload";
    }
    return NULL;
}

static const char *check_start(const struct applicant *a) {
    const struct time_bounds *time = run_time_bounds(a->run);
    const struct ledger_bounds *ledgers = run_ledger_bounds(a->run);
    const struct ledger_info *now = &a->ledger->info;
    if (a->run->time_is_made_up)
        return NULL;
    if (time && time->min_time > now->timestamp)
        return SAY(a, "its time bounds start at %" PRIu64 ", and the ledger's time is %" PRIu64, time->min_time,
                   now->timestamp);
    if (ledgers && ledgers->min_ledger > now->sequence_number)
        return SAY(a, "its ledger bounds start at %u, and this is ledger %u", ledgers->min_ledger,
                   now->sequence_number);
    return NULL;
}

static const char *check_end(const struct applicant *a) {
    const struct time_bounds *time = run_time_bounds(a->run);
    const struct ledger_bounds *ledgers = run_ledger_bounds(a->run);
    const struct ledger_info *now = &a->ledger->info;
    if (a->run->time_is_made_up)
        return NULL;
    if (time && time->max_time && time->max_time < now->timestamp)
        return SAY(a,
                   "its time bounds end at %" PRIu64 ", and the ledger's time is %" PRIu64 "; --resimulate lifts them",
                   time->max_time, now->timestamp);
    if (ledgers && ledgers->max_ledger && ledgers->max_ledger <= now->sequence_number)
        return SAY(a, "its ledger bounds end before %u, and this is ledger %u; --resimulate lifts them",
                   ledgers->max_ledger, now->sequence_number);
    return NULL;
}

/* Its fees */

static bool has_resource_fee(const struct applicant *a) {
    return a->data->resource_fee >= 0 && a->data->resource_fee <= LARGEST_RESOURCE_FEE;
}

static const char *check_fee_range(const struct applicant *a) {
    if (!has_resource_fee(a))
        return SAY(a, "its resource fee, %" PRId64 ", is not from 0 to %" PRId64, a->data->resource_fee,
                   LARGEST_RESOURCE_FEE);
    return a->bump && a->bump->fee < 0 ? "its fee bump's fee is negative" : NULL;
}

/* A fee bump may pay the resource fee for it. */
static const char *check_whole_fee(const struct applicant *a) {
    return has_resource_fee(a) && !a->bump && a->data->resource_fee > a->transaction->fee
               ? SAY(a, "its resource fee, %" PRId64 " stroops, is more than its whole fee, %u", a->data->resource_fee,
                     a->transaction->fee)
               : NULL;
}

/* A fee bump counts as a second operation, and must bid no less for each than the transaction does for its one. */
static const char *check_bid(const struct applicant *a) {
    if (check_fee_range(a) || check_whole_fee(a))
        return NULL;
    int64_t own = a->transaction->fee - a->data->resource_fee;
    int64_t bid = a->bump ? a->bump->fee - a->data->resource_fee : own,
            least = a->bump ? 2 * MAX(own, BASE_FEE) : BASE_FEE;
    return bid < least ? SAY(a, "its %s leaves %" PRId64 " stroops over the resource fee, and must leave %" PRId64,
                             a->bump ? "fee bump" : "fee", bid, least)
                       : NULL;
}

/* What it declares */

static bool is_valid_asset(const struct asset *asset) {
    if (asset->type != ASSET_TYPE_CREDIT_ALPHANUM4 && asset->type != ASSET_TYPE_CREDIT_ALPHANUM12)
        return true;
    bool is_short = asset->type == ASSET_TYPE_CREDIT_ALPHANUM4;
    struct span code = is_short ? SPAN_OF(asset->alpha_num4.asset_code) : SPAN_OF(asset->alpha_num12.asset_code);
    while (code.len && !code.data[code.len - 1])
        code.len--;
    for (size_t i = 0; i < code.len; i++)
        if (code.data[i] > 0x7f || !isalnum(code.data[i]))
            return false;
    return code.len > (is_short ? 0 : sizeof asset->alpha_num4.asset_code);
}

static const char *fault_of_trust_line(const struct hash *holder, const struct asset *asset) {
    if (asset->type == ASSET_TYPE_NATIVE || !is_valid_asset(asset))
        return "a trust line for an asset that can have none";
    bool is_own = (asset->type == ASSET_TYPE_CREDIT_ALPHANUM4 && hash_equal(holder, &asset->alpha_num4.issuer)) ||
                  (asset->type == ASSET_TYPE_CREDIT_ALPHANUM12 && hash_equal(holder, &asset->alpha_num12.issuer));
    return is_own ? "an issuer's trust line for its own asset" : NULL;
}

static const char *fault_of_key(const struct applicant *a, const struct ledger_key *key) {
    uint64_t size = xdr_size(&xdr_ledger_key, key), most = a->ledger->settings.limits.key_bytes;
    if (size > most)
        return SAY(a, "a key of %" PRIu64 " bytes, and the network allows %" PRIu64, size, most);
    if (key->type == TRUSTLINE)
        return fault_of_trust_line(&key->trust_line.account_id, &key->trust_line.asset);
    return key->type == ACCOUNT || entry_has_ttl(key->type) ? NULL : "a key that no contract may touch";
}

static const char *check_keys(const struct applicant *a) {
    struct intern seen = {0};
    for (size_t i = 0; i < a->keys.len; i++) {
        const struct ledger_key *key = &a->keys.items[i];
        bool is_new = intern_add(&seen, &a->run->arena, xdr_encode(&xdr_ledger_key, &a->run->arena, key)) == i;
        const char *fault = is_new ? fault_of_key(a, key) : "a key twice";
        if (fault)
            return SAY(a, "its footprint has %s: %s", fault, key_text(a, key));
    }
    return NULL;
}

static const char *check_restore_indexes(const struct applicant *a) {
    const uint32_t *indexes = a->data->ext.resource_ext.archived_soroban_entries.items;
    struct ledger_keys writable = a->data->resources.footprint.read_write;
    for (size_t i = 0; i < restore_count(a->data); i++) {
        if (i && indexes[i] <= indexes[i - 1])
            return SAY(a, "its indexes of entries to restore are not sorted: %u follows %u", indexes[i],
                       indexes[i - 1]);
        if (indexes[i] >= writable.len)
            return SAY(a, "it asks to restore the read-write key of index %u, and has %zu", indexes[i], writable.len);
        if (!ledger_key_is_persistent(&writable.items[indexes[i]]))
            return SAY(a, "it asks to restore an entry that is not persistent: %s",
                       key_text(a, &writable.items[indexes[i]]));
    }
    return NULL;
}

/* Frozen keys */

/* What is signed: the network's id, and the envelope up to its count of signatures. */
static struct hash transaction_hash(const struct applicant *a) {
    struct transaction_envelope bare = a->run->envelope;
    *(a->bump ? &bare.fee_bump.signatures.len : &bare.v1.signatures.len) = 0;
    struct span bytes = xdr_encode(&xdr_transaction_envelope, &a->run->arena, &bare);
    struct span parts[] = {SPAN_OF(a->ledger->info.network_id), span_slice(bytes, 0, bytes.len - sizeof(uint32_t))};
    struct hash hash;
    hash_sha256_parts(parts, COUNT_OF(parts), hash.bytes);
    return hash;
}

static bool bypasses_freeze(const struct applicant *a) {
    const struct freeze_bypass_txs *bypass = a->bypass ? &a->bypass->data.config_setting.freeze_bypass_txs : NULL;
    struct hash hash = transaction_hash(a);
    for (size_t i = 0; bypass && i < bypass->tx_hashes.len; i++)
        if (hash_equal(&hash, &bypass->tx_hashes.items[i]))
            return true;
    return false;
}

static const char *check_frozen(const struct applicant *a) {
    if (!a->frozen || bypasses_freeze(a))
        return NULL;
    struct arena *arena = &a->run->arena;
    const struct frozen_ledger_keys *list = &a->frozen->data.config_setting.frozen_ledger_keys;
    struct intern frozen = {0};
    for (size_t i = 0; i < list->keys.len; i++)
        intern_add(&frozen, arena, list->keys.items[i]);
    const struct ledger_key sources[] = {
        ledger_key_of_account(muxed_account_id(&a->transaction->source_account)),
        ledger_key_of_account(run_source(a->run)),
        ledger_key_of_account(a->bump ? muxed_account_id(&a->bump->fee_source) : run_source(a->run)),
    };
    for (size_t i = 0; i < a->keys.len + COUNT_OF(sources); i++) {
        const struct ledger_key *key = i < a->keys.len ? &a->keys.items[i] : &sources[i - a->keys.len];
        if (intern_find(&frozen, xdr_encode(&xdr_ledger_key, arena, key)) != INTERN_ABSENT)
            return SAY(a, "it uses a key that the network has frozen: %s", key_text(a, key));
    }
    return NULL;
}

/* Its operation */

static const char *check_host_function(const struct applicant *a) {
    const struct host_function *function = &a->operation->body.invoke_host_function_op.host_function;
    uint64_t most = a->ledger->settings.limits.code_bytes;
    if (function->type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM && function->wasm.len > most)
        return SAY(a, "it uploads %zu bytes of code, and the network allows %" PRIu64, function->wasm.len, most);
    const struct contract_id_preimage *preimage = &function->create_contract.contract_id_preimage;
    if (function->type == HOST_FUNCTION_TYPE_CREATE_CONTRACT && preimage->type == CONTRACT_ID_PREIMAGE_FROM_ASSET &&
        !is_valid_asset(&preimage->from_asset))
        return "it creates the contract of an asset whose code is not valid";
    return NULL;
}

static const char *check_extension(const struct applicant *a) {
    if (run_type(a->run) != EXTEND_FOOTPRINT_TTL)
        return NULL;
    if (a->data->resources.footprint.read_write.len)
        return "it extends entries, and so may have no read-write key";
    for (size_t i = 0; i < a->keys.len; i++)
        if (!entry_has_ttl(a->keys.items[i].type))
            return SAY(a, "it extends an entry that has no TTL: %s", key_text(a, &a->keys.items[i]));
    uint32_t wanted = a->operation->body.extend_footprint_ttl_op.extend_to, most = a->ledger->info.max_entry_ttl - 1;
    return wanted > most ? SAY(a, "it extends to %u ledgers from now, and the network allows %u", wanted, most) : NULL;
}

static const char *check_restoration(const struct applicant *a) {
    if (run_type(a->run) != RESTORE_FOOTPRINT)
        return NULL;
    if (a->data->resources.footprint.read_only.len)
        return "it restores entries, and so may have no read-only key";
    for (size_t i = 0; i < a->keys.len; i++)
        if (!ledger_key_is_persistent(&a->keys.items[i]))
            return SAY(a, "it restores an entry that is not persistent: %s", key_text(a, &a->keys.items[i]));
    return NULL;
}

static const struct {
    const char *(*check)(const struct applicant *);
    const char *code;
    bool is_on_simulation; /* about what a simulation fills in, which is ours in a prepared envelope */
} rules[] = {
    {check_fee_range, "txMALFORMED", true},
    {check_extra_signers, "txMALFORMED", false},
    {check_memo, "txSOROBAN_INVALID", false},
    {check_source, "txSOROBAN_INVALID", false},
    {check_keys, "txSOROBAN_INVALID", true},
    {check_restore_indexes, "txSOROBAN_INVALID", true},
    {check_whole_fee, "txSOROBAN_INVALID", true},
    {check_start, "txTOO_EARLY", false},
    {check_end, "txTOO_LATE", false},
    {check_bid, "txINSUFFICIENT_FEE", true},
    {check_frozen, "txFROZEN_KEY_ACCESSED", false},
    {check_host_function, "txSOROBAN_INVALID", false},
    {check_extension, "EXTEND_FOOTPRINT_TTL_MALFORMED", false},
    {check_restoration, "RESTORE_FOOTPRINT_MALFORMED", false},
};

/* The profile has the limit of each resource. */
static void check_limits(const struct applicant *a, const struct profile *profile, objections *found) {
    uint64_t declared[RESOURCE_COUNT] = {0};
    admission_declared(a->run, declared);
    if (!a->run->ceiling_is_declared)
        declared[RESOURCE_INSTRUCTIONS] = 0;
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *resource = &profile->resources[id];
        if (declared[id] > resource->limit)
            LIST_PUSH(&a->run->arena, found,
                      (struct objection){SAY(a, "it declares %" PRIu64 " %s, and the network allows %" PRIu64,
                                             declared[id], resource_table[id].label, resource->limit),
                                         "txSOROBAN_INVALID"});
    }
}

static bool find_setting(struct world *world, enum config_setting_id id, const struct ledger_entry **entry,
                         struct error *error) {
    struct ledger_item item = {0};
    bool ok = ledger_get(world->ledger, &(struct ledger_key){CONFIG_SETTING, .config_setting = {id}}, &item, error);
    *entry = item.entry;
    return ok;
}

bool admission_check(struct world *world, struct run *run, const struct profile *profile, objections *found,
                     struct error *error) {
    const struct transaction *transaction = run_transaction(run);
    struct applicant applicant = {
        .run = run,
        .ledger = world->ledger,
        .transaction = transaction,
        .operation = transaction->operations.items,
        .data = &transaction->ext.soroban_data,
        .bump = run->envelope.type == ENVELOPE_TYPE_TX_FEE_BUMP ? &run->envelope.fee_bump.tx : NULL,
        .keys = run_footprint(run),
    };
    if (!find_setting(world, CONFIG_SETTING_FROZEN_LEDGER_KEYS, &applicant.frozen, error) ||
        !find_setting(world, CONFIG_SETTING_FREEZE_BYPASS_TXS, &applicant.bypass, error))
        return false;
    if (!run->prepared)
        check_limits(&applicant, profile, found);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *text = run->prepared && rules[i].is_on_simulation ? NULL : rules[i].check(&applicant);
        if (text)
            LIST_PUSH(&run->arena, found, (struct objection){text, rules[i].code});
    }
    return true;
}
