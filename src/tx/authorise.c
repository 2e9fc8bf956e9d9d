/* authorise.c: credentials for each kind of address. */
#include "tx/authorise.h"

#include "crypto/ed25519.h"
#include "crypto/hash.h"
#include "world/code.h"
#include "world/interface.h"
#include "world/names.h"
#include "world/signer.h"
#include "world/stand_ins.h"

#include <stdlib.h>

enum { SIGNATURE_LEDGERS = 100 }; /* how long a signature stays valid */

/* (func (export "__check_auth") (param i64 i64 i64) (result i64) (i64.const 2)), which returns void. */
static const char stand_in_module[] = "\0asm\1\0\0\0"
                                      "\1\10\1\x60\3\x7e\x7e\x7e\1\x7e"
                                      "\3\2\1\0"
                                      "\7\20\1\14__check_auth\0\0"
                                      "\12\6\1\4\0\x42\2\13"
                                      "\0\36\21contractenvmetav0\0\0\0\0\0\0\0\26\0\0\0\0";
#define STAND_IN_CODE span_make(stand_in_module, sizeof stand_in_module - 1)

/* One entry that is being signed. */
struct signing {
    struct world *world;
    struct arena *arena;
    struct soroban_address_credentials *credentials;
    struct hash payload;
    const struct host_result *found;
    struct error *error;
};

/* Classic accounts */

struct key_weight {
    struct hash key;
    uint32_t weight;
};

static int heaviest_first(const void *a, const void *b) {
    const struct key_weight *left = a, *right = b;
    return left->weight != right->weight ? ORDER(right->weight, left->weight)
                                         : memcmp(&left->key, &right->key, sizeof left->key);
}

static int in_key_order(const void *a, const void *b) {
    return memcmp(a, b, sizeof(struct hash));
}

/* The fewest keys that reach the account's threshold, in the order that the host wants. */
static size_t choose_keys(const struct account_entry *account, struct key_weight keys[MAX_SIGNERS + 1]) {
    size_t count = 0, chosen = 0;
    keys[count++] = (struct key_weight){account->account_id, account->thresholds[THRESHOLD_MASTER_WEIGHT]};
    for (size_t i = 0; i < MIN(account->signers.len, MAX_SIGNERS); i++)
        if (account->signers.items[i].key.type == SIGNER_KEY_TYPE_ED25519)
            keys[count++] =
                (struct key_weight){account->signers.items[i].key.ed25519, account->signers.items[i].weight};
    qsort(keys, count, sizeof *keys, heaviest_first);
    for (uint64_t weight = 0; chosen < count && (!chosen || weight < account->thresholds[THRESHOLD_MED]);)
        weight += keys[chosen++].weight;
    qsort(keys, chosen, sizeof *keys, in_key_order);
    return chosen;
}

static struct sc_map_entry bytes_field(struct arena *arena, const char *name, struct span bytes) {
    return (struct sc_map_entry){{SCV_SYMBOL, .sym = span_of_text(name)},
                                 {SCV_BYTES, .bytes = arena_span(arena, bytes)}};
}

static struct sc_val account_signature(const struct signing *signing, const struct hash *key) {
    uint8_t signature[ED25519_SIG_SIZE];
    const struct stand_in *stand_in = stand_ins_find(signing->world, key);
    const struct hash *seed = stand_in ? &stand_in->seed : world_seed(signing->world, key);
    if (seed)
        ed25519_sign(&signing->world->store->signatures, seed->bytes, SPAN_OF(signing->payload), signature);
    else
        memcpy(signature, host_stand_in_signature, sizeof signature);
    struct sc_map_entry fields[] = {bytes_field(signing->arena, "public_key", SPAN_OF(*key)),
                                    bytes_field(signing->arena, "signature", SPAN_OF(signature))};
    struct sc_map map = {arena_copy(signing->arena, fields, sizeof fields), COUNT_OF(fields)};
    return (struct sc_val){SCV_MAP, .map = arena_copy(signing->arena, &map, sizeof map)};
}

static void add_stand_in_account(struct world *world, const struct sc_address *address) {
    world_create_account(world, &address->account_id);
    assume(world->arena, &world->assumptions, "The ledger has no account %s, so a stand-in with one key was added.",
           names_label(world, world->arena, address));
}

bool authorise_add_accounts(struct world *world, const struct host_result *found) {
    bool added = false;
    for (const struct host_entry *at = found->entries.items; at < LIST_END(found->entries); at++) {
        if (at->key->type != ACCOUNT || at->before.entry)
            continue;
        struct sc_address address = address_of_account(&at->key->account.account_id);
        for (size_t i = 0; i < found->authorizations.len; i++) {
            if (xdr_equal(&xdr_sc_address, &address, &found->authorizations.items[i].address)) {
                add_stand_in_account(world, &address);
                added = true;
            }
        }
    }
    return added;
}

static bool sign_for_account(const struct signing *signing) {
    struct world *world = signing->world;
    const struct sc_address *address = &signing->credentials->address;
    struct ledger_key key = ledger_key_of_account(&address->account_id);
    struct ledger_item item;
    if (!world_get(world, &key, &item, signing->error))
        return false;
    if (!item.entry) {
        add_stand_in_account(world, address);
        return sign_for_account(signing);
    }
    struct key_weight keys[MAX_SIGNERS + 1];
    struct sc_vec *signatures = ARENA_NEW(signing->arena, struct sc_vec);
    signatures->len = choose_keys(&item.entry->data.account, keys);
    signatures->items = ARENA_ARRAY(signing->arena, struct sc_val, signatures->len);
    for (size_t i = 0; i < signatures->len; i++)
        signatures->items[i] = account_signature(signing, &keys[i].key);
    signing->credentials->signature = (struct sc_val){SCV_VEC, .vec = signatures};
    return true;
}

/* Contracts */

bool authorise_is_stand_in(const struct sc_contract_instance *instance) {
    struct hash hash;
    hash_sha256(STAND_IN_CODE, hash.bytes);
    return instance && instance->executable.type == CONTRACT_EXECUTABLE_WASM &&
           hash_equal(&instance->executable.wasm_hash, &hash);
}

static bool has_check(const struct spec *spec) {
    return spec && spec_function(spec, span_of_text(CHECK_AUTH));
}

/* The instance of a contract that the transaction itself creates, or null. */
static const struct host_entry *creation_of(const struct host_result *found, const struct hash *id) {
    struct ledger_key key = ledger_key_of_instance(id);
    for (const struct host_entry *at = found->entries.items; at < LIST_END(found->entries); at++)
        if (at->writable && !at->before.entry && xdr_equal(&xdr_ledger_key, at->key, &key))
            return at;
    return NULL;
}

/* Null if the creation was undone, or the ledger does not have its code. */
static const struct spec *spec_of_creation(struct world *world, const struct host_entry *creation) {
    const struct ledger_entry *entry = creation->after.entry;
    const struct contract_executable *code = entry ? &entry->data.contract_data.val.instance.executable : NULL;
    return code && code->type == CONTRACT_EXECUTABLE_WASM ? code_spec(world, &code->wasm_hash, &(struct error){0})
                                                          : NULL;
}

/* Clears `*possible` for a contract that cannot authorise anything. One that is about to be created gets no stand-in,
 * which would take its address. */
static bool sign_for_contract(const struct signing *signing, bool *possible) {
    struct world *world = signing->world;
    const struct hash *id = &signing->credentials->address.contract_id;
    const struct host_entry *creation = creation_of(signing->found, id);
    const struct sc_contract_instance *instance;
    if (!contract_find(world, id, &instance, signing->error))
        return false;
    bool has_code = instance && !(ledger_is_native(world->ledger, instance) && !world->contracts_sign) &&
                    !authorise_is_stand_in(instance);
    if (!has_code && !creation) {
        struct hash code_hash;
        signing->credentials->signature.type = SCV_VOID;
        return deploy_code(world, STAND_IN_CODE, &code_hash, signing->error) &&
               deploy_executable(world, id, &code_hash, signing->error);
    }
    if (signer_is_set(world, id))
        return signer_sign(world, id, &signing->payload, signing->arena, &signing->credentials->signature,
                           signing->error);
    signing->credentials->signature = (struct sc_val){SCV_BYTES, .bytes = SPAN_OF(host_stand_in_signature)};
    if (world->contracts_sign)
        return true;
    const struct spec *spec = creation ? spec_of_creation(world, creation) : contract_spec(world, id, signing->error);
    *possible = has_check(spec);
    return spec || creation;
}

/* Entries */

static bool nonce_is_used(const struct world *world, const struct soroban_address_credentials *credentials) {
    struct sc_val nonce = {SCV_LEDGER_KEY_NONCE, .nonce_key = {credentials->nonce}};
    struct ledger_key key = {CONTRACT_DATA, .contract_data = {credentials->address, nonce, TEMPORARY}};
    struct ledger_item item;
    struct error damage;
    return !ledger_get(world->ledger, &key, &item, &damage) ||
           (item.entry && item.live_until >= world->ledger->info.sequence_number);
}

/* Whether an entry that came with the envelope would still be accepted for this authorisation. */
static bool still_fits(const struct world *world, const struct soroban_authorization_entry *entry,
                       const struct host_authorization *wanted) {
    const struct soroban_address_credentials *credentials = &entry->credentials.address;
    return entry->credentials.type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT &&
           xdr_equal(&xdr_sc_address, &credentials->address, &wanted->address) &&
           xdr_equal(&xdr_soroban_authorized_invocation, &entry->root_invocation, &wanted->invocation) &&
           credentials->signature_expiration_ledger >= MAX(world->ledger->info.sequence_number, 1) &&
           !(wanted->address.type == SC_ADDRESS_TYPE_CONTRACT && signer_is_set(world, &wanted->address.contract_id)) &&
           !nonce_is_used(world, credentials);
}

struct authoriser {
    struct world *world;
    struct run *run;
    struct invoke_host_function_op old; /* an entry that has been kept is marked here as the source's */
    LIST(struct soroban_authorization_entry) entries;
    const struct host_result *found;
    int64_t next_nonce;
    bool kept_any;
};

static void keep(struct authoriser *authoriser, struct soroban_authorization_entry *entry) {
    LIST_PUSH(&authoriser->run->arena, &authoriser->entries, *entry);
    entry->credentials.type = SOROBAN_CREDENTIALS_SOURCE_ACCOUNT;
    authoriser->kept_any = true;
}

static bool sign(struct authoriser *authoriser, struct soroban_authorization_entry *entry, bool *possible,
                 struct error *error) {
    const struct ledger_info *info = &authoriser->world->ledger->info;
    struct soroban_address_credentials *credentials = &entry->credentials.address;
    credentials->signature_expiration_ledger = info->sequence_number + MIN(SIGNATURE_LEDGERS, info->max_entry_ttl - 1);
    do
        credentials->nonce = authoriser->next_nonce++;
    while (nonce_is_used(authoriser->world, credentials));
    struct hash_id_preimage preimage = {ENVELOPE_TYPE_SOROBAN_AUTHORIZATION,
                                        .soroban_authorization = {info->network_id, credentials->nonce,
                                                                  credentials->signature_expiration_ledger,
                                                                  entry->root_invocation}};
    struct signing signing = {authoriser->world, &authoriser->run->arena,
                              credentials,       hash_of_xdr(&xdr_hash_id_preimage, &preimage),
                              authoriser->found, error};
    return credentials->address.type == SC_ADDRESS_TYPE_ACCOUNT ? sign_for_account(&signing)
                                                                : sign_for_contract(&signing, possible);
}

bool authorise_is_withheld(struct world *world, const struct sc_address *address) {
    for (size_t i = 0; i < world->unsigned_by.len; i++) {
        struct sc_address withheld = stand_ins_address(world, &world->unsigned_by.items[i]);
        if (xdr_equal(&xdr_sc_address, &withheld, address))
            return true;
    }
    return false;
}

static bool add_entry(struct authoriser *authoriser, const struct host_authorization *wanted, struct error *error) {
    struct run *run = authoriser->run;
    if (authorise_is_withheld(authoriser->world, &wanted->address))
        return true;
    for (size_t i = 0; i < authoriser->old.auth.len; i++) {
        if (still_fits(authoriser->world, &authoriser->old.auth.items[i], wanted)) {
            keep(authoriser, &authoriser->old.auth.items[i]);
            return true;
        }
    }
    struct soroban_authorization_entry entry = {0};
    bool possible = true;
    xdr_copy(&xdr_soroban_authorized_invocation, &run->arena, &wanted->invocation, &entry.root_invocation);
    if (wanted->address.type != SC_ADDRESS_TYPE_ACCOUNT || !hash_equal(&wanted->address.account_id, run_source(run))) {
        entry.credentials =
            (struct soroban_credentials){SOROBAN_CREDENTIALS_ADDRESS, .address.address = wanted->address};
        if (!sign(authoriser, &entry, &possible, error))
            return error_prefix(error, "signing for %s", names_label(authoriser->world, &run->arena, &wanted->address));
    }
    if (possible)
        LIST_PUSH(&run->arena, &authoriser->entries, entry);
    return true;
}

/* A custom account's check may itself ask for authorisation, of a payload that holds while its own entry is kept. */
static bool is_for_a_check(const struct soroban_authorization_entry *entry) {
    const struct soroban_authorized_function *function = &entry->root_invocation.function;
    return function->type == SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN &&
           span_is(function->contract_fn.function_name, CHECK_AUTH);
}

static bool add_entries(struct authoriser *authoriser, const struct host_result *found, const char *label,
                        struct error *error) {
    authoriser->found = found;
    struct hash random = hash_of_name("nonce", span_of_text(label));
    for (size_t i = 0; i < 7; i++)
        authoriser->next_nonce = authoriser->next_nonce << 8 | random.bytes[i];
    authoriser->next_nonce += (int64_t)authoriser->entries.len;
    for (size_t i = 0; i < found->authorizations.len; i++)
        if (!add_entry(authoriser, &found->authorizations.items[i], error))
            return false;
    for (size_t i = 0; i < authoriser->old.auth.len && authoriser->kept_any; i++)
        if (is_for_a_check(&authoriser->old.auth.items[i]))
            keep(authoriser, &authoriser->old.auth.items[i]);
    struct invoke_host_function_op *operation = run_operation(authoriser->run);
    operation->auth.items = authoriser->entries.items;
    operation->auth.len = authoriser->entries.len;
    return true;
}

bool authorise(struct world *world, struct run *run, const struct host_result *found, const char *label,
               struct error *error) {
    return add_entries(&(struct authoriser){.world = world, .run = run, .old = *run_operation(run)}, found, label,
                       error);
}

bool authorise_more(struct world *world, struct run *run, const struct host_result *found, const char *label,
                    struct error *error) {
    const struct invoke_host_function_op *operation = run_operation(run);
    size_t count = operation->auth.len;
    struct authoriser authoriser = {.world = world, .run = run, .entries = {operation->auth.items, count, count}};
    return add_entries(&authoriser, found, label, error);
}

static bool has_stand_in(const struct sc_val *value) {
    for (size_t i = 0; value->type == SCV_VEC && value->vec && i < value->vec->len; i++)
        if (has_stand_in(&value->vec->items[i]))
            return true;
    for (size_t i = 0; value->type == SCV_MAP && value->map && i < value->map->len; i++)
        if (has_stand_in(&value->map->items[i].val))
            return true;
    return value->type == SCV_BYTES && span_equal(value->bytes, SPAN_OF(host_stand_in_signature));
}

bool authorise_list_stand_ins(struct world *world, struct run *run, struct error *error) {
    const struct invoke_host_function_op *operation = run_operation(run);
    for (size_t i = 0; i < operation->auth.len; i++) {
        if (operation->auth.items[i].credentials.type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT)
            continue;
        const struct soroban_address_credentials *credentials = &operation->auth.items[i].credentials.address;
        bool is_contract = credentials->address.type == SC_ADDRESS_TYPE_CONTRACT;
        const struct sc_contract_instance *instance = NULL;
        if (is_contract && !contract_find(world, &credentials->address.contract_id, &instance, error))
            return false;
        const char *what = NULL;
        if (authorise_is_stand_in(instance))
            what = "has neither a key nor code, so a stand-in account contract authorises for it. A real account's "
                   "check costs more.";
        else if (is_contract && has_stand_in(&credentials->signature) && world->contracts_sign &&
                 !has_check(contract_spec(world, &credentials->address.contract_id, &(struct error){{0}})))
            what = "is a contract that the test signed for. On the network it would have to make the call itself, and "
                   "that cost is missing.";
        else if (has_stand_in(&credentials->signature))
            what = is_contract ? "is a custom account with a stand-in signature: its __check_auth was not run, and "
                                 "that cost is missing. --auth or a scenario's `auth` says how it signs."
                               : "has a stand-in signature, which is charged as a real one, as its key is not at hand.";
        const char *label = what ? names_label(world, &run->arena, &credentials->address) : NULL;
        if (what && is_contract)
            run_leave_out(run, false, arena_printf(&run->arena, "%s %s", label, what));
        else if (what)
            assume(&run->arena, &run->assumptions, "%s %s", label, what);
    }
    return true;
}
