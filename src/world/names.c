/* names.c: derives addresses from names, and remembers both directions. */
#include "world/names.h"

#include "base/suggest.h"
#include "crypto/ed25519.h"
#include "world/aliases.h"
#include "world/stand_ins.h"
#include "xdr/strkey.h"

#include <ctype.h>

static const char *const kind_words[] = {"an account", "a contract", "an asset"};

/* `usdc` is issued by the account `usdc.issuer`. */
struct issuer_name {
    char text[NAME_MAX_LENGTH + sizeof ".issuer"];
};

static struct span issuer_of(struct span asset, struct issuer_name *issuer) {
    span_copy_to(asset, issuer->text);
    memcpy(issuer->text + asset.len, ".issuer", sizeof ".issuer");
    return span_of_text(issuer->text);
}

static struct hash account_of(struct span name, struct hash *seed) {
    struct hash key;
    *seed = hash_of_name("account", name);
    ed25519_public_key(seed->bytes, key.bytes);
    return key;
}

/* Its code is the name's first letters and digits, in upper case. */
static struct asset asset_of(struct span name) {
    if (span_is(name, NATIVE_NAME))
        return (struct asset){.type = ASSET_TYPE_NATIVE};
    struct hash seed;
    struct issuer_name issuer;
    struct alpha_num12 wide = {.issuer = account_of(issuer_of(name, &issuer), &seed)};
    size_t len = 0;
    for (size_t i = 0; i < name.len && len < sizeof wide.asset_code; i++)
        if (isalnum(name.data[i]))
            wide.asset_code[len++] = toupper(name.data[i]);
    struct alpha_num4 narrow = {.issuer = wide.issuer};
    if (len > sizeof narrow.asset_code)
        return (struct asset){ASSET_TYPE_CREDIT_ALPHANUM12, .alpha_num12 = wide};
    memcpy(narrow.asset_code, wide.asset_code, len);
    return (struct asset){ASSET_TYPE_CREDIT_ALPHANUM4, .alpha_num4 = narrow};
}

struct contract_id_preimage names_preimage(enum name_kind kind, struct span name) {
    if (kind == NAME_ASSET)
        return (struct contract_id_preimage){CONTRACT_ID_PREIMAGE_FROM_ASSET, .from_asset = asset_of(name)};
    struct hash deployer = hash_of_name("deployer", span_of_text(""));
    return (struct contract_id_preimage){
        CONTRACT_ID_PREIMAGE_FROM_ADDRESS,
        .from_address = {address_of_account(&deployer), hash_of_name("contract", name)}};
}

struct hash names_contract_id(const struct world *world, enum name_kind kind, struct span name) {
    struct hash_id_preimage preimage = {ENVELOPE_TYPE_CONTRACT_ID,
                                        .contract_id = {world->ledger->info.network_id, names_preimage(kind, name)}};
    return hash_of_xdr(&xdr_hash_id_preimage, &preimage);
}

struct folded_name {
    uint8_t text[sizeof(struct issuer_name)];
};

static struct span fold(struct span name, struct folded_name *folded) {
    for (size_t i = 0; i < name.len; i++)
        folded->text[i] = tolower(name.data[i]);
    return span_make(folded->text, name.len);
}

/* Leaves `*named` null for a new name. */
static bool look_up(const struct world *world, struct span name, const struct named **named, struct error *error) {
    uint32_t index = intern_find(&world->names, fold(name, &(struct folded_name){0}));
    *named = index == INTERN_ABSENT ? NULL : &world->named.items[index];
    return !*named || span_is(name, (*named)->name) ||
           error_set(error, "`%.*s` and `%s` differ only in case; spell them alike, or tell them apart",
                     SPAN_ARGS(name), (*named)->name);
}

static const struct named *declare(struct world *world, enum name_kind kind, struct span name, struct error *error) {
    const struct named *known;
    if (!look_up(world, name, &known, error))
        return NULL;
    if (known && known->kind != kind) {
        error_set(error, "`%s` is %s already", known->name, kind_words[known->kind]);
        return NULL;
    }
    if (known)
        return known;
    bool issued = kind == NAME_ASSET && !span_is(name, NATIVE_NAME);
    if (issued && !declare(world, NAME_ACCOUNT, issuer_of(name, &(struct issuer_name){0}), error))
        return NULL;

    struct named named = {.name = arena_text(world->arena, name), .kind = kind};
    struct hash id = kind == NAME_ACCOUNT ? account_of(name, &named.seed) : names_contract_id(world, kind, name);
    named.address = kind == NAME_ACCOUNT ? address_of_account(&id) : address_of_contract(&id);
    struct ledger_key account = ledger_key_of_account(&id);
    if (kind == NAME_ACCOUNT && !ledger_knows(world->ledger, &account))
        world_create_account(world, &id);
    intern_add(&world->names, world->arena, fold(name, &(struct folded_name){0}));
    intern_add(&world->name_addresses, world->arena, SPAN_OF(id));
    LIST_PUSH(world->arena, &world->named, named);
    return &world->named.items[world->named.len - 1];
}

const struct named *names_declare(struct world *world, enum name_kind kind, struct span name, struct error *error) {
    return spelling_check(name, error) ? declare(world, kind, name, error) : NULL;
}

bool names_claim(struct world *world, enum name_kind kind, const char *name, struct hash *id, bool *exists,
                 struct error *error) {
    const struct named *named = names_declare(world, kind, span_of_text(name), error);
    if (!named)
        return false;
    *id = named->address.contract_id;
    struct ledger_key key = ledger_key_of_instance(id);
    struct ledger_item item;
    /* Of all these contracts, a network can have only the lumen's. */
    bool ok = strcmp(name, NATIVE_NAME) == 0 ? world_get(world, &key, &item, error)
                                             : ledger_get(world->ledger, &key, &item, error);
    *exists = ok && item.entry;
    return ok;
}

/* Anyone may create an asset's contract, so there is nothing to sign. */
bool names_create_asset(struct world *world, const char *name, struct error *error) {
    struct hash id;
    bool exists;
    if (!names_claim(world, NAME_ASSET, name, &id, &exists, error))
        return false;
    if (exists)
        return true;
    world->set_up_count++; /* the nonces of later set-up calls, and so saved states, depend on it */
    struct create_contract_args_v2 creation = {.contract_id_preimage = names_preimage(NAME_ASSET, span_of_text(name)),
                                               .executable.type = CONTRACT_EXECUTABLE_STELLAR_ASSET};
    struct invoke_host_function_op operation = {
        .host_function = {HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2, .create_contract_v2 = creation}};
    struct host_input input = {
        .operation = &operation, .cpu_limit = world->ledger->settings.limits.instructions, .record_footprint = true};
    struct host_result *result = world_execute(world, input, error);
    bool ok = result && (result->ok || error_set(error, "the asset could not be created: %s", result->cause));
    if (ok)
        world_commit(world, result);
    host_result_free(result);
    return ok;
}

/* What a new name is: a contract, if the ledger was saved with one of that name, and otherwise an account. */
static bool infer_kind(struct world *world, struct span name, enum name_kind *kind, struct error *error) {
    for (*kind = NAME_ASSET; *kind != NAME_ACCOUNT; --*kind) {
        struct hash id = names_contract_id(world, *kind, name);
        struct ledger_key key = ledger_key_of_instance(&id);
        struct ledger_item item;
        if (!ledger_get(world->ledger, &key, &item, error))
            return false;
        if (item.entry)
            break;
    }
    return true;
}

/* For a word that nothing has given a meaning. A network's figures must not come from an account that it lacks. */
static bool may_make_up(struct world *world, struct span name, struct error *error) {
    struct hash seed, id = account_of(name, &seed);
    struct ledger_key key = ledger_key_of_account(&id);
    struct ledger_item saved;
    if (!ledger_get(world->ledger, &key, &saved, error))
        return false;
    return saved.entry || !world->use_aliases || !world->store->remote ||
           error_set(error,
                     "`%.*s` is neither an identity nor an alias of stellar-cli's, and no account is made up on a "
                     "network; give an address",
                     SPAN_ARGS(name));
}

/* A new account is made only if `may_create`; otherwise the address is left alone. stellar-cli allows more names than
 * we do, such as `1inch`. */
static bool resolve(struct world *world, struct span word, bool may_create, struct sc_address *address,
                    struct error *error) {
    if (strkey_to_address(word, address))
        return true;
    const struct named *named = NULL;
    enum name_kind kind = NAME_ACCOUNT;
    bool is_name = spelling_check(word, error), aliased = false;
    if (is_name && !look_up(world, word, &named, error))
        return false;
    if (is_name && !named &&
        ((span_is(word, NATIVE_NAME) && !names_create_asset(world, NATIVE_NAME, error)) ||
         !infer_kind(world, word, &kind, error)))
        return false;
    if (!named && kind == NAME_ACCOUNT) {
        if (world->use_aliases && !alias_resolve(world, word, address, &aliased, error))
            return false;
        if (aliased || !is_name)
            return aliased;
        if (!spelling_check_unknown(word, error))
            return false;
        if (!may_create)
            return true;
        if (!may_make_up(world, word, error))
            return false;
    }
    named = named ? named : declare(world, kind, word, error);
    if (named)
        *address = named->address;
    return named;
}

bool names_resolve(struct world *world, struct span word, struct sc_address *address, struct error *error) {
    return resolve(world, word, true, address, error);
}

bool names_resolve_contract(struct world *world, const char *word, struct hash *contract_id, struct error *error) {
    struct sc_address address = {.type = SC_ADDRESS_TYPE_ACCOUNT};
    if (!resolve(world, span_of_text(word), false, &address, error))
        return false;
    if (address.type == SC_ADDRESS_TYPE_CONTRACT) {
        *contract_id = address.contract_id;
        return true;
    }
    struct suggestion best = {.typed = span_of_text(word)};
    for (size_t i = 0; i < world->named.len; i++)
        if (world->named.items[i].kind != NAME_ACCOUNT)
            suggest_offer(&best, span_of_text(world->named.items[i].name));
    return error_set(error, "`%s` is not a contract%s", word, suggest_text(&best));
}

bool names_resolve_account(struct world *world, const char *word, struct hash *account_id, struct error *error) {
    struct sc_address address;
    if (!names_resolve(world, span_of_text(word), &address, error))
        return false;
    address = stand_ins_address(world, &address);
    if (address.type != SC_ADDRESS_TYPE_ACCOUNT && address.type != SC_ADDRESS_TYPE_MUXED_ACCOUNT)
        return error_set(error, "`%s` is not an account", word);
    *account_id = address.type == SC_ADDRESS_TYPE_ACCOUNT ? address.account_id : address.muxed_account.ed25519;
    return true;
}

static bool add_trust_lines(struct world *world, const struct named *token, struct error *error) {
    struct asset asset = asset_of(span_of_text(token->name));
    const struct hash *issuer =
        asset.type == ASSET_TYPE_CREDIT_ALPHANUM4 ? &asset.alpha_num4.issuer : &asset.alpha_num12.issuer;
    for (const struct named *holder = world->named.items; holder < LIST_END(world->named); holder++) {
        struct ledger_key key = {TRUSTLINE, .trust_line = {holder->address.account_id, asset}};
        if (holder->kind == NAME_ACCOUNT && !hash_equal(&holder->address.account_id, issuer) &&
            !world_peek(world, &key, &(struct ledger_item){0}, error))
            return false;
    }
    return true;
}

bool names_add_trust_lines(struct world *world, struct error *error) {
    for (const struct named *token = world->named.items; token < LIST_END(world->named); token++)
        if (token->kind == NAME_ASSET && strcmp(token->name, NATIVE_NAME) != 0 && !add_trust_lines(world, token, error))
            return false;
    return true;
}

const char *names_find(const struct world *world, const struct sc_address *address) {
    const struct named *named = world_named(world, address);
    return named ? named->name : NULL;
}

void names_nickname(struct world *world, const char *variable, const struct sc_val *value) {
    size_t kept = 0;
    for (size_t i = 0; i < world->nicknames.len; i++)
        if (strcmp(world->nicknames.items[i].name + 1, variable) != 0)
            world->nicknames.items[kept++] = world->nicknames.items[i];
    world->nicknames.len = kept;
    if (value->type == SCV_ADDRESS)
        LIST_PUSH(world->arena, &world->nicknames,
                  (struct named){.name = arena_printf(world->arena, "$%s", variable), .address = value->address});
}

const char *names_shown(const struct world *world, const struct sc_address *address) {
    const char *name = names_find(world, address);
    for (size_t i = 0; !name && i < world->nicknames.len; i++)
        if (xdr_equal(&xdr_sc_address, &world->nicknames.items[i].address, address))
            name = world->nicknames.items[i].name;
    return name;
}

const char *names_label(const struct world *world, struct arena *arena, const struct sc_address *address) {
    const char *name = names_find(world, address);
    return name ? name : arena_printf(arena, "%s", strkey_of_address(address).text);
}
