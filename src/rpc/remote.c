/* remote.c: getNetwork, getLatestLedger and getLedgerEntries. */
#include "rpc/remote.h"

#include "base/encoding.h"
#include "base/notice.h"
#include "crypto/hash.h"
#include "ledger/assume.h"
#include "ledger/settings.h"
#include "spec/describe.h"
#include "xdr/history.h"

enum {
    FIRST_PROTOCOL_WITH_FROZEN_KEYS = 26,
    /* A bit for each setting that a cost, a limit or a price comes from. */
    SETTINGS_THAT_COUNT = ((2 << CONFIG_SETTING_STATE_ARCHIVAL) - 1) |
                          1 << CONFIG_SETTING_LIVE_SOROBAN_STATE_SIZE_WINDOW |
                          1 << CONFIG_SETTING_CONTRACT_LEDGER_COST_EXT_V0,
};

/* Entries */

/* The distinct keys that are wanted, and their items. */
struct wanted {
    struct arena *arena;
    struct intern keys;
    struct remote_entry *items;
};

static bool read_entry(struct wanted *wanted, const struct json *json, struct error *error) {
    struct arena *arena = wanted->arena;
    struct ledger_entry *entry = ARENA_NEW(arena, struct ledger_entry);
    struct remote_entry item = {.entry = entry, .has_ttl = json_get(json, "liveUntilLedgerSeq")};
    if (!rpc_xdr(json, "xdr", &xdr_ledger_entry_data, arena, &entry->data, error) ||
        !rpc_u32(json, "lastModifiedLedgerSeq", &entry->last_modified_ledger_seq, error) ||
        (json_get(json, "extXdr") && !rpc_xdr(json, "extXdr", &xdr_ledger_entry_ext, arena, &entry->ext, error)) ||
        (item.has_ttl && !rpc_u32(json, "liveUntilLedgerSeq", &item.live_until, error)))
        return false;
    struct ledger_key key = ledger_key_of(&entry->data);
    uint32_t index = intern_find(&wanted->keys, xdr_encode(&xdr_ledger_key, arena, &key));
    if (index == INTERN_ABSENT)
        return error_set(error, "the reply has an entry that was not asked for: %s", describe_key(arena, &key));
    wanted->items[index] = item;
    return true;
}

/* The reply leaves out the keys that have no entry. */
static bool read_entries(struct wanted *wanted, const struct json *result, struct error *error) {
    const struct json *entries = json_get(result, "entries");
    if (!json_is(entries, JSON_ARRAY) && !json_is(entries, JSON_NULL))
        return error_set(error, "the reply has no list \"entries\"");
    JSON_EACH(entry, entries) {
        if (!read_entry(wanted, entry, error))
            return false;
    }
    return true;
}

/* Asks for the keys from `*next` on that fit in a request, which is far larger than any one key. */
static bool get_batch(struct remote *remote, struct wanted *wanted, size_t *next, struct error *error) {
    struct buf params = {0};
    struct json_writer writer = {.out = &params};
    json_begin_object(&writer);
    json_begin_array(json_key(&writer, "keys"));
    size_t end = MIN(wanted->keys.keys.len, *next + RPC_MAX_KEYS);
    while (*next < end && params.len < RPC_MAX_REQUEST / 2)
        json_put_base64(&writer, wanted->keys.keys.items[(*next)++]);
    json_end_array(&writer);
    json_end_object(&writer);
    const struct json *result = rpc_call(&remote->http, "getLedgerEntries", buf_text(&params), wanted->arena, error);
    buf_free(&params);
    return result && (read_entries(wanted, result, error) || rpc_blame(&remote->http, "getLedgerEntries", error));
}

struct remote_entry *remote_get(struct remote *remote, struct ledger_keys keys, struct arena *arena,
                                struct error *error) {
    struct wanted wanted = {.arena = arena, .items = ARENA_ARRAY(arena, struct remote_entry, keys.len)};
    /* A contract can make up a key that is too large to have an entry. The server would refuse the whole request, and
     * it measures a key once it is decoded, when it may be many times as large. */
    uint64_t longest = MIN(remote->ledger->settings.limits.key_bytes, RPC_MAX_KEY);
    uint32_t *indexes = ARENA_ARRAY(arena, uint32_t, keys.len);
    for (size_t i = 0; i < keys.len; i++) {
        struct span key = xdr_encode(&xdr_ledger_key, arena, &keys.items[i]);
        bool may_ask = key.len <= longest && keys.items[i].type != TTL;
        indexes[i] = may_ask ? intern_add(&wanted.keys, arena, key) : INTERN_ABSENT;
    }
    for (size_t next = 0; next < wanted.keys.keys.len;)
        if (!get_batch(remote, &wanted, &next, error))
            return NULL;
    struct remote_entry *items = ARENA_ARRAY(arena, struct remote_entry, keys.len + 1);
    for (size_t i = 0; i < keys.len; i++)
        if (indexes[i] != INTERN_ABSENT)
            items[i] = wanted.items[indexes[i]];
    return items;
}

void remote_put(struct remote *remote, const struct ledger_key *key, struct remote_entry item) {
    struct ledger *ledger = remote->ledger;
    if (!item.entry) {
        ledger_delete(ledger, key);
        return;
    }
    uint64_t now = MAX(ledger->info.sequence_number, 1), longest = now + MAX(ledger->info.max_entry_ttl, 1) - 1;
    if (!item.has_ttl && entry_has_ttl(key->type))
        assume(ledger->arena, &remote->assumptions, "The TTL of %s is not known. It is taken to be live.",
               describe_key_in_full(ledger->arena, key));
    ledger_put(ledger, item.entry, item.has_ttl ? MIN(MAX(item.live_until, now - 1), longest) : ENDLESS_TTL);
}

bool remote_fetch(struct remote *remote, struct ledger_keys keys, struct error *error) {
    notice(NOTICE_PROGRESS, "fetching entries");
    struct ledger *ledger = remote->ledger;
    struct arena scratch = {0};
    const struct remote_entry *items = remote_get(remote, keys, &scratch, error);
    for (size_t i = 0; items && i < keys.len; i++) {
        remote_put(remote, &keys.items[i], items[i]);
        /* It was live in the last ledger, or the server has its TTL yet. */
        if (keys.items[i].type == CONTRACT_CODE && items[i].live_until &&
            items[i].live_until < ledger->info.sequence_number)
            intern_add(&remote->unevicted, ledger->arena, SPAN_OF(keys.items[i].contract_code.hash));
        if (items[i].entry && items[i].entry->last_modified_ledger_seq >= ledger->info.sequence_number)
            assume(ledger->arena, &remote->assumptions, "Some fetched entries are newer than ledger %u, the run's.",
                   ledger->info.sequence_number);
    }
    arena_free(&scratch);
    return items;
}

/* The network, its settings and its header */

static bool identify(struct remote *remote, struct arena *arena, struct hash *network_id, uint64_t *protocol,
                     struct error *error) {
    const struct endpoint *endpoint = remote->http.endpoint;
    const struct json *result = rpc_call(&remote->http, "getNetwork", NULL, arena, error);
    if (!result)
        return false;
    struct span passphrase = json_text(json_get(result, "passphrase"));
    hash_sha256(passphrase, network_id->bytes);
    json_to_u64(json_get(result, "protocolVersion"), protocol);
    if (!passphrase.len)
        error_set(error, "the reply has no \"passphrase\"");
    else if (endpoint->passphrase && !span_is(passphrase, endpoint->passphrase))
        error_set(error, "the server is on the network \"%s\", and not on \"%.200s\"",
                  endpoint_quote(endpoint, arena, passphrase), endpoint->passphrase);
    else
        return true;
    return rpc_blame(&remote->http, "getNetwork", error);
}

/* A server refuses to be asked for a setting that its protocol does not have. */
static bool is_wanted(enum config_setting_id id, uint64_t protocol) {
    if (id == CONFIG_SETTING_FROZEN_LEDGER_KEYS || id == CONFIG_SETTING_FREEZE_BYPASS_TXS)
        return protocol >= FIRST_PROTOCOL_WITH_FROZEN_KEYS;
    return id <= CONFIG_SETTING_CONTRACT_LEDGER_COST_EXT_V0;
}

static bool fetch_settings(struct remote *remote, uint64_t protocol, struct arena *arena, struct error *error) {
    struct ledger *ledger = remote->ledger;
    uint32_t given = ledger->settings.given;
    LIST(struct ledger_key) keys = {0};
    for (enum config_setting_id id = 0; id <= CONFIG_SETTING_FREEZE_BYPASS_TXS; id++)
        if (is_wanted(id, protocol) && !(given >> id & 1))
            LIST_PUSH(arena, &keys, (struct ledger_key){CONFIG_SETTING, .config_setting = {id}});
    const struct remote_entry *items = remote_get(remote, (struct ledger_keys){keys.items, keys.len}, arena, error);
    for (size_t i = 0; items && i < keys.len; i++)
        if (items[i].entry && !settings_put(ledger, &items[i].entry->data.config_setting, error))
            return rpc_blame(&remote->http, "getLedgerEntries", error);
    if (!(SETTINGS_THAT_COUNT & ~ledger->settings.given))
        ledger->settings_name = "the network's";
    else if (ledger->settings.given == given)
        ledger->settings_name = arena_printf(ledger->arena, "%s, as the server gave none", ledger->settings_name);
    else
        ledger->settings_name =
            arena_printf(ledger->arena, "those that the server gave, and otherwise %s", ledger->settings_name);
    return items;
}

bool remote_attach(struct remote *remote, struct ledger *ledger, struct hash *network_id, struct error *error) {
    remote->ledger = ledger;
    remote->assumptions = (word_list){0};
    remote->unevicted = (struct intern){0};
    struct arena scratch = {0};
    uint64_t protocol = 0;
    bool ok =
        identify(remote, &scratch, network_id, &protocol, error) && fetch_settings(remote, protocol, &scratch, error);
    arena_free(&scratch);
    return ok;
}

/* Servers before version 25 give neither the time nor the header. */
static bool read_latest(struct remote *remote, const struct json *latest, struct arena *arena, struct error *error) {
    struct ledger *ledger = remote->ledger;
    struct ledger_info *info = &ledger->info;
    struct ledger_header header = {.base_reserve = info->base_reserve};
    bool has_time = json_get(latest, "closeTime");
    if (!rpc_u32(latest, "sequence", &info->sequence_number, error) ||
        !rpc_u32(latest, "protocolVersion", &info->protocol_version, error) ||
        (has_time && !rpc_u64(latest, "closeTime", &info->timestamp, error)) ||
        (json_get(latest, "headerXdr") && !rpc_xdr(latest, "headerXdr", &xdr_ledger_header, arena, &header, error)))
        return false;
    info->base_reserve = header.base_reserve;
    assume(ledger->arena, &remote->assumptions, "Entries are the network's, as of ledger %u.", info->sequence_number++);
    if (!has_time)
        assume(ledger->arena, &remote->assumptions, "The server does not give the ledger's time, so that is made up.");
    return true;
}

bool remote_take_header(struct remote *remote, struct error *error) {
    struct arena scratch = {0};
    const struct json *latest = rpc_call(&remote->http, "getLatestLedger", NULL, &scratch, error);
    bool ok =
        latest && (read_latest(remote, latest, &scratch, error) || rpc_blame(&remote->http, "getLatestLedger", error));
    arena_free(&scratch);
    return ok;
}
