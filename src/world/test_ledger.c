/* test_ledger.c: a layer over a test's ledger. A key goes back to the test's form, and its entry comes forward. */
#include "world/test_ledger.h"

#include "ledger/generated.h"
#include "world/stand_ins.h"

struct view {
    struct ledger_lens lens;
    struct world *world;
    struct ledger *test, *shown;
};

/* Lifetimes */

/* A snapshot does not say when an entry was made, so that is taken to be as late as its end allows. */
static uint32_t network_live_until(const struct view *view, const struct ledger_item *item) {
    const struct ledger_info *test = &view->test->info, *network = &view->shown->info;
    const struct ledger_entry_data *data = &item->entry->data;
    bool temporary = data->type == CONTRACT_DATA && data->contract_data.durability == TEMPORARY;
    int64_t now = test->sequence_number, end = item->live_until;
    if (end == ENDLESS_TTL || (temporary && end < now)) /* a test may count on the second being gone */
        return item->live_until;
    int64_t made = end + 1 - (temporary ? test->min_temp_entry_ttl : test->min_persistent_entry_ttl);
    int64_t first_end =
        MAX(MIN(made, now), 0) + (temporary ? network->min_temp_entry_ttl : network->min_persistent_entry_ttl) - 1;
    bool was_extended = made > now, outlived = first_end < now;
    return MIN(was_extended || outlived ? MAX(end, first_end) : first_end,
               MIN(now + network->max_entry_ttl, ENDLESS_TTL) - 1);
}

/* Assets */

static const struct sc_val *member(const struct sc_map *map, const struct sc_val *key) {
    for (size_t i = 0; map && i < map->len; i++)
        if (xdr_equal(&xdr_sc_val, &map->items[i].key, key))
            return &map->items[i].val;
    return NULL;
}

static struct sc_val symbol(const char *text) {
    return (struct sc_val){SCV_SYMBOL, .sym = span_of_text(text)};
}

/* A field of a struct, or zeros if it has none of that type. */
static struct sc_val field(const struct sc_val *value, const char *name, enum sc_val_type type) {
    struct sc_val key = symbol(name);
    const struct sc_val *found = value->type == SCV_MAP ? member(value->map, &key) : NULL;
    return found && found->type == type ? *found : (struct sc_val){.i256 = {0}};
}

/* What an asset's contract has of a generated address. */
struct holding {
    bool has_contract, exists, authorized, seizable;
    int64_t amount;
};

/* An asset's id depends on the network's, which a test may have set since, from the SDK's zeros. */
static bool find_asset_contract(struct view *view, const struct asset *asset, struct ledger_item *instance,
                                struct error *error) {
    const struct hash networks[] = {view->test->info.network_id, {{0}}};
    *instance = (struct ledger_item){0};
    for (size_t i = 0; i < COUNT_OF(networks) && !instance->entry && asset->type != ASSET_TYPE_POOL_SHARE; i++) {
        struct hash_id_preimage preimage = {
            ENVELOPE_TYPE_CONTRACT_ID,
            .contract_id = {networks[i], {CONTRACT_ID_PREIMAGE_FROM_ASSET, .from_asset = *asset}}};
        struct hash id = hash_of_xdr(&xdr_hash_id_preimage, &preimage);
        struct ledger_key key = ledger_key_of_instance(&id);
        if (!ledger_get(view->test, &key, instance, error))
            return false;
    }
    return true;
}

static bool read_holding(struct view *view, const struct stand_in *holder, const struct asset *asset,
                         struct holding *holding, struct error *error) {
    struct ledger_item instance, balance = {0};
    if (!find_asset_contract(view, asset, &instance, error))
        return false;
    struct sc_val parts[] = {symbol("Balance"), {SCV_ADDRESS, .address = address_of_contract(&holder->generated)}};
    struct sc_vec vec = {parts, COUNT_OF(parts)};
    struct ledger_key key = {CONTRACT_DATA, .contract_data = {.key = {SCV_VEC, .vec = &vec}, PERSISTENT}};
    if (instance.entry) {
        key.contract_data.contract = instance.entry->data.contract_data.contract;
        if (!ledger_get(view->test, &key, &balance, error))
            return false;
    }
    *holding = (struct holding){.has_contract = instance.entry, .exists = balance.entry};
    if (balance.entry) {
        const struct sc_val *value = &balance.entry->data.contract_data.val;
        struct int128_parts amount = field(value, "amount", SCV_I128).i128;
        /* An account's balance has 64 bits. One that a test made larger keeps room both to pay and to be paid. */
        holding->amount = amount.hi || amount.lo > INT64_MAX ? INT64_MAX / 2 : (int64_t)amount.lo;
        holding->authorized = field(value, "authorized", SCV_BOOL).b;
        holding->seizable = field(value, "clawback", SCV_BOOL).b;
    }
    return true;
}

/* If the test has the lumen's contract, the account can spend just what the address has there. */
static bool show_account(struct view *view, const struct stand_in *holder, struct error *error) {
    struct holding lumens;
    if (!read_holding(view, holder, &(struct asset){.type = ASSET_TYPE_NATIVE}, &lumens, error))
        return false;
    struct ledger_entry entry = {.data = world_new_account(&holder->account_id)};
    int64_t reserve = 2 * (int64_t)view->test->info.base_reserve;
    if (lumens.has_contract)
        entry.data.account.balance = MIN(lumens.amount, INT64_MAX - reserve) + reserve;
    entry.data.account.seq_num = (int64_t)generated_number(&holder->generated);
    ledger_put(view->shown, &entry, 0);
    return true;
}

static bool show_trust_line(struct view *view, const struct stand_in *holder, const struct asset *asset,
                            struct error *error) {
    struct ledger_key key = ledger_key_of_account(
        asset->type == ASSET_TYPE_CREDIT_ALPHANUM4 ? &asset->alpha_num4.issuer : &asset->alpha_num12.issuer);
    struct ledger_item issuer;
    struct holding holding;
    if (!read_holding(view, holder, asset, &holding, error) || !ledger_get(view->test, &key, &issuer, error))
        return false;
    if (!holding.exists) {
        uint32_t flags = issuer.entry ? issuer.entry->data.account.flags : 0;
        holding.authorized = !(flags & AUTH_REQUIRED_FLAG);
        holding.seizable = flags & AUTH_CLAWBACK_ENABLED_FLAG;
    }
    struct trust_line_entry line = {
        .account_id = holder->account_id,
        .asset = *asset,
        .balance = holding.amount,
        .limit = INT64_MAX,
        .flags = (holding.authorized ? AUTHORIZED_FLAG : 0) | (holding.seizable ? TRUSTLINE_CLAWBACK_ENABLED_FLAG : 0),
    };
    ledger_put(view->shown, &(struct ledger_entry){.data = {TRUSTLINE, .trust_line = line}}, 0);
    return true;
}

/* One key */

static bool show_entry(struct view *view, const struct ledger_key *test_key, struct arena *scratch,
                       struct error *error) {
    struct ledger_item item;
    if (!ledger_get(view->test, test_key, &item, error))
        return false;
    if (!item.entry) {
        ledger_delete(view->shown, test_key);
        return true;
    }
    struct ledger_entry entry = *item.entry;
    if (entry.data.type == CONTRACT_DATA) {
        struct contract_data_entry *data = &entry.data.contract_data;
        data->contract = stand_ins_address(view->world, &data->contract);
        data->key = stand_ins_value(view->world, scratch, &data->key);
        data->val = stand_ins_value(view->world, scratch, &data->val);
    }
    ledger_put(view->shown, &entry, entry_has_ttl(entry.data.type) ? network_live_until(view, &item) : 0);
    return true;
}

/* A state that an earlier run saved has the accounts' keys as they are. */
static bool show_key(struct view *view, const struct ledger_key *key, struct arena *scratch, struct error *error) {
    const struct stand_in *holder;
    if (ledger_knows(view->test, key))
        return show_entry(view, key, scratch, error);
    if (key->type == ACCOUNT && (holder = stand_ins_find(view->world, &key->account.account_id)))
        return show_account(view, holder, error);
    if (key->type == TRUSTLINE && (holder = stand_ins_find(view->world, &key->trust_line.account_id)))
        return show_trust_line(view, holder, &key->trust_line.asset, error);
    if (key->type != CONTRACT_DATA)
        return true;
    struct ledger_key test_key = *key;
    test_key.contract_data.contract = stand_ins_test_address(view->world, &key->contract_data.contract);
    test_key.contract_data.key = stand_ins_test_value(view->world, scratch, &key->contract_data.key);
    return !ledger_knows(view->test, &test_key) || show_entry(view, &test_key, scratch, error);
}

static bool show(struct ledger_lens *lens, const struct ledger_key *key, struct error *error) {
    struct arena scratch = {0};
    bool ok = show_key((struct view *)lens, key, &scratch, error);
    arena_free(&scratch);
    return ok;
}

/* Every key */

/* False if the contract is not an asset's. */
static bool asset_of_contract(struct view *view, const struct hash *id, struct asset *asset) {
    struct ledger_key key = ledger_key_of_instance(id);
    struct ledger_item item;
    struct error damage;
    if (!ledger_get(view->test, &key, &item, &damage) || !item.entry)
        return false;
    const struct sc_val *value = &item.entry->data.contract_data.val;
    if (value->type != SCV_CONTRACT_INSTANCE || value->instance.executable.type != CONTRACT_EXECUTABLE_STELLAR_ASSET)
        return false;
    struct sc_val name = symbol("AssetInfo");
    const struct sc_val *info =
        member(value->instance.storage, &(struct sc_val){SCV_VEC, .vec = &(struct sc_vec){&name, 1}});
    *asset = (struct asset){.type = ASSET_TYPE_NATIVE};
    if (!info || info->type != SCV_VEC || !info->vec || info->vec->len != 2)
        return info;
    struct span code = field(&info->vec->items[1], "asset_code", SCV_STRING).str,
                issuer = field(&info->vec->items[1], "issuer", SCV_BYTES).bytes;
    bool is_short = code.len == sizeof asset->alpha_num4.asset_code;
    if (issuer.len != sizeof(struct hash) || (!is_short && code.len != sizeof asset->alpha_num12.asset_code))
        return false;
    asset->type = is_short ? ASSET_TYPE_CREDIT_ALPHANUM4 : ASSET_TYPE_CREDIT_ALPHANUM12;
    span_copy_to(code, is_short ? asset->alpha_num4.asset_code : asset->alpha_num12.asset_code);
    span_copy_to(issuer, is_short ? &asset->alpha_num4.issuer : &asset->alpha_num12.issuer);
    return true;
}

/* What a key of the test's has become. An asset's balance becomes a trust line, or the account itself. */
static struct ledger_key shown_key(struct view *view, struct arena *arena, struct ledger_key key) {
    if (key.type != CONTRACT_DATA)
        return key;
    struct ledger_key_contract_data *data = &key.contract_data;
    data->key = stand_ins_value(view->world, arena, &data->key);
    const struct sc_vec *parts = data->key.type == SCV_VEC ? data->key.vec : NULL;
    struct sc_val balance = symbol("Balance");
    struct asset asset;
    if (parts && parts->len == 2 && xdr_equal(&xdr_sc_val, &parts->items[0], &balance) &&
        parts->items[1].type == SCV_ADDRESS && parts->items[1].address.type == SC_ADDRESS_TYPE_ACCOUNT &&
        asset_of_contract(view, &data->contract.contract_id, &asset)) {
        const struct hash *holder = &parts->items[1].address.account_id;
        return asset.type == ASSET_TYPE_NATIVE ? ledger_key_of_account(holder)
                                               : (struct ledger_key){TRUSTLINE, .trust_line = {*holder, asset}};
    }
    data->contract = stand_ins_address(view->world, &data->contract);
    return key;
}

/* Asking for a key is what converts its entry. The accounts come last, as the entries' values name some. */
static void show_all(struct ledger_lens *lens) {
    struct view *view = (struct view *)lens;
    struct arena scratch = {0};
    struct ledger_keys keys = ledger_all_keys(view->test, &scratch);
    for (size_t i = 0; i < keys.len; i++) {
        struct ledger_key key = shown_key(view, &scratch, keys.items[i]);
        ledger_knows(view->shown, &key);
    }
    for (size_t i = 0; i < view->world->stand_in_count; i++) {
        struct ledger_key key = ledger_key_of_account((const struct hash *)view->world->stand_ins.keys.items[i].data);
        ledger_knows(view->shown, &key);
    }
    arena_free(&scratch);
}

void test_ledger_open(struct world *world, struct arena *arena, struct ledger *base, struct store *store,
                      bool as_accounts) {
    struct view *view = ARENA_NEW(arena, struct view);
    *view = (struct view){{show, show_all}, world, base, ledger_overlay(arena, base)};
    view->shown->lens = &view->lens;
    ledger_take_network_ttls(view->shown);
    world_init(world, arena, view->shown, store);
    world->test_ledger = as_accounts ? base : NULL;
    assume(arena, &world->assumptions,
           "The ledger is a test's. It pays the network's rent, and its entries count as having had the network's "
           "lifetimes.");
}

void test_ledger_use_accounts(struct world *world, struct contract_ids mocked) {
    struct view *view = (struct view *)world->ledger->base->lens;
    world->test_ledger = view->test = ledger_overlay(world->arena, view->test);
    for (size_t i = 0; i < mocked.len; i++) {
        struct ledger_key key = ledger_key_of_instance(&mocked.items[i]);
        ledger_delete(view->test, &key);
    }
}
