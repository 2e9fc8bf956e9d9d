/* world.c: a world's ledger, and the entries that it makes up on demand. */
#include "world/world.h"

#define ACCOUNT_BALANCE INT64_C(10000000000000000) /* a thousand million lumens */

void world_init(struct world *world, struct arena *arena, struct ledger *base, struct store *store) {
    *world = (struct world){.arena = arena, .ledger = ledger_overlay(arena, base), .store = store};
    uint32_t *protocol = &world->ledger->info.protocol_version;
    if (*protocol != HOST_PROTOCOL)
        assume(arena, &world->assumptions, "The ledger is of protocol %u. It is run under protocol %d.", *protocol,
               HOST_PROTOCOL);
    *protocol = HOST_PROTOCOL;
}

const struct named *world_named(const struct world *world, const struct sc_address *address) {
    uint32_t index = intern_find(&world->name_addresses, SPAN_OF(address->account_id));
    return index != INTERN_ABSENT && world->named.items[index].address.type == address->type
               ? &world->named.items[index]
               : NULL;
}

const struct hash *world_seed(const struct world *world, const struct hash *account_id) {
    struct sc_address address = address_of_account(account_id);
    const struct named *named = world_named(world, &address);
    return named ? &named->seed : NULL;
}

static struct intern copy_intern(struct arena *arena, const struct intern *table) {
    struct intern copy = {0};
    for (size_t i = 0; i < table->keys.len; i++)
        intern_add(&copy, arena, table->keys.items[i]);
    return copy;
}

struct world *world_fork(struct arena *arena, const struct world *world, struct ledger *ledger) {
    struct world *fork = arena_copy(arena, world, sizeof *world);
    fork->arena = arena;
    fork->ledger = ledger;
    struct intern *tables[] = {&fork->stand_ins, &fork->names, &fork->name_addresses, &fork->signer_ids};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        *tables[i] = copy_intern(arena, tables[i]);
    fork->signers.capacity = fork->signers.len; /* so that a push makes a copy */
    fork->assumptions = (word_list){0};
    for (size_t i = 0; i < world->assumptions.len; i++)
        LIST_PUSH(arena, &fork->assumptions, arena_printf(arena, "%s", world->assumptions.items[i]));
    fork->named.capacity = fork->named.len = 0;
    for (size_t i = 0; i < world->named.len; i++) {
        LIST_PUSH(arena, &fork->named, world->named.items[i]);
        fork->named.items[i].name = arena_printf(arena, "%s", world->named.items[i].name);
    }
    return fork;
}

bool world_peek(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error) {
    if (key->type == TRUSTLINE && !ledger_knows(world->ledger, key) && world_seed(world, &key->trust_line.account_id)) {
        struct trust_line_entry line = {.account_id = key->trust_line.account_id,
                                        .asset = key->trust_line.asset,
                                        .limit = INT64_MAX,
                                        .flags = AUTHORIZED_FLAG};
        world_create(world, &(struct ledger_entry_data){TRUSTLINE, .trust_line = line});
    }
    return ledger_get(world->ledger, key, item, error);
}

bool world_get(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error) {
    struct ledger_key wanted = *key;
    bool fetched;
    return world_fetch(world, (struct ledger_keys){&wanted, 1}, &fetched, error) && world_peek(world, key, item, error);
}

/* An entry that the network no longer has keeps its endless TTL. */
static bool fetch_ttls(struct world *world, struct ledger_keys keys, struct arena *scratch, bool *fetched,
                       struct error *error) {
    struct remote *remote = world->store->remote;
    LIST(struct ledger_key) endless = {0};
    struct ledger_item item;
    for (size_t i = 0; i < keys.len && remote && world->ledger->has_endless_ttls; i++) {
        if (!ledger_get(world->ledger, &keys.items[i], &item, error))
            return false;
        if (item.live_until == ENDLESS_TTL)
            LIST_PUSH(scratch, &endless, keys.items[i]);
    }
    if (!endless.len)
        return true;
    const struct remote_entry *latest =
        remote_get(remote, (struct ledger_keys){endless.items, endless.len}, scratch, error);
    const struct ledger_info *info = &world->ledger->info;
    uint64_t longest = MIN((uint64_t)info->sequence_number + info->max_entry_ttl, ENDLESS_TTL) - 1;
    struct ledger *const layers[] = {remote->ledger, world->ledger}; /* the first serves later worlds */
    for (size_t i = 0; latest && i < endless.len; i++) {
        for (size_t j = 0; j < COUNT_OF(layers) && latest[i].entry && latest[i].has_ttl; j++) {
            if (!ledger_get(layers[j], &endless.items[i], &item, error))
                return false;
            if (item.live_until == ENDLESS_TTL)
                ledger_put(layers[j], item.entry, MIN(latest[i].live_until, longest));
            assume(remote->ledger->arena, &remote->assumptions, "TTLs that the state lacks are the network's latest.");
            *fetched = true;
        }
    }
    return latest;
}

bool world_fetch(struct world *world, struct ledger_keys keys, bool *fetched, struct error *error) {
    struct arena scratch = {0};
    LIST(struct ledger_key) unknown = {0};
    for (size_t i = 0; i < keys.len && world->store->remote; i++)
        if (!ledger_knows(world->ledger, &keys.items[i]))
            LIST_PUSH(&scratch, &unknown, keys.items[i]);
    *fetched = unknown.len;
    bool ok =
        !unknown.len || remote_fetch(world->store->remote, (struct ledger_keys){unknown.items, unknown.len}, error);
    ok = ok && fetch_ttls(world, keys, &scratch, fetched, error);
    arena_free(&scratch);
    return ok;
}

void world_create(struct world *world, const struct ledger_entry_data *data) {
    const struct ledger_info *info = &world->ledger->info;
    bool expires = entry_has_ttl(data->type);
    uint64_t live_until = (uint64_t)info->sequence_number + MAX(info->min_persistent_entry_ttl, 1) - 1;
    struct ledger_entry entry = {.last_modified_ledger_seq = info->sequence_number, .data = *data};
    ledger_put(world->ledger, &entry, expires ? MIN(live_until, UINT32_MAX) : 0);
}

struct ledger_entry_data world_new_account(const struct hash *account_id) {
    struct account_entry account = {
        .account_id = *account_id, .balance = ACCOUNT_BALANCE, .thresholds = {[THRESHOLD_MASTER_WEIGHT] = 1}};
    return (struct ledger_entry_data){ACCOUNT, .account = account};
}

void world_create_account(struct world *world, const struct hash *account_id) {
    struct ledger_entry_data account = world_new_account(account_id);
    world_create(world, &account);
}

bool world_advance(struct world *world, uint64_t ledgers, uint64_t seconds, struct error *error) {
    struct ledger_info *info = &world->ledger->info;
    if (ledgers + info->sequence_number + info->max_entry_ttl > UINT32_MAX || seconds > UINT64_MAX - info->timestamp)
        return error_set(error, "that is past the last ledger that the network can number");
    info->sequence_number += ledgers;
    info->timestamp += seconds;
    return true;
}

/* The host cannot be told of a damaged entry, so that is kept here until it returns. */
struct finder {
    struct world *world;
    struct error *error;
    bool damaged;
};

static const struct ledger_entry *find_entry(void *context, const struct ledger_key *key, uint32_t *live_until) {
    struct finder *finder = context;
    struct ledger_item item;
    finder->damaged = finder->damaged || !world_peek(finder->world, key, &item, finder->error);
    *live_until = finder->damaged ? 0 : item.live_until;
    return finder->damaged ? NULL : item.entry;
}

struct host_result *world_execute(struct world *world, struct host_input input, struct error *error) {
    struct finder finder = {world, error, false};
    input.seed = world->seed;
    input.ledger = world->ledger->info;
    input.settings = &world->ledger->settings;
    input.modules = world->store->modules;
    input.signatures = &world->store->signatures;
    input.find = find_entry;
    input.find_context = &finder;
    input.accept_stand_ins = true;
    input.mock = world->mock;
    input.mock_context = world->mock_context;
    const struct host_function *function = &input.operation->host_function;
    bool is_prepared = input.record_auth || input.is_guess;
    if (world->store->on_call && is_prepared && function->type == HOST_FUNCTION_TYPE_INVOKE_CONTRACT)
        world->store->on_call(world->store->on_call_context, &function->invoke_contract);
    struct host_result *result = host_run(&input);
    if (!finder.damaged)
        return result;
    host_result_free(result);
    return NULL;
}

void world_commit(struct world *world, const struct host_result *result) {
    for (size_t i = 0; i < result->entries.len && result->ok; i++) {
        const struct host_entry *at = &result->entries.items[i];
        bool written = at->restored || at->after.entry != at->before.entry;
        if (at->after.entry && (written || at->after.live_until != at->before.live_until)) {
            struct ledger_entry entry = *at->after.entry;
            if (written)
                entry.last_modified_ledger_seq = world->ledger->info.sequence_number;
            ledger_put(world->ledger, &entry, at->after.live_until);
        } else if (written) {
            ledger_delete(world->ledger, at->key);
        }
    }
}
