/* world.c: a world's ledger, and the entries that it makes up on demand. */
#include "prepare/world.h"

#include "crypto/hash.h"
#include "prepare/names.h"

#define ACCOUNT_BALANCE INT64_C(10000000000000000) /* a thousand million lumens */

void world_init(struct world *world, struct arena *arena, struct ledger *base, const struct services *services) {
    *world = (struct world){.arena = arena, .ledger = ledger_overlay(arena, base), .services = services};
    uint32_t *protocol = &world->ledger->info.protocol_version;
    if (*protocol != HOST_PROTOCOL)
        assume(arena, &world->assumptions, "The ledger is of protocol %u. It is run under protocol %d.", *protocol,
               HOST_PROTOCOL);
    *protocol = HOST_PROTOCOL;
}

void assume(struct arena *arena, word_list *assumptions, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(arena, format, args);
    va_end(args);
    for (size_t i = 0; i < assumptions->len; i++)
        if (strcmp(assumptions->items[i], line) == 0)
            return;
    LIST_PUSH(arena, assumptions, line);
}

bool world_peek(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error) {
    if (key->type == TRUSTLINE && !ledger_knows(world->ledger, key) && names_seed(world, &key->trust_line.account_id)) {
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

bool world_fetch(struct world *world, struct ledger_keys keys, bool *fetched, struct error *error) {
    const struct services *services = world->services;
    struct arena scratch = {0};
    LIST(struct ledger_key) unknown = {0};
    for (size_t i = 0; i < keys.len && services->fetch; i++)
        if (!ledger_knows(world->ledger, &keys.items[i]))
            LIST_PUSH(&scratch, &unknown, keys.items[i]);
    *fetched = unknown.len;
    bool ok = !unknown.len ||
              services->fetch(services->fetch_context, (struct ledger_keys){unknown.items, unknown.len}, error);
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

void world_create_account(struct world *world, const struct hash *account_id) {
    struct account_entry account = {
        .account_id = *account_id, .balance = ACCOUNT_BALANCE, .thresholds = {[THRESHOLD_MASTER_WEIGHT] = 1}};
    world_create(world, &(struct ledger_entry_data){ACCOUNT, .account = account});
}

bool world_advance(struct world *world, uint64_t ledgers, uint64_t seconds, struct error *error) {
    struct ledger_info *info = &world->ledger->info;
    if (ledgers + info->sequence_number + info->max_entry_ttl > UINT32_MAX || seconds > UINT64_MAX - info->timestamp)
        return error_set(error, "that is past the last ledger that the network can number");
    info->sequence_number += ledgers;
    info->timestamp += seconds;
    return true;
}

struct hash hash_of_xdr(const struct xdr_type *type, const void *value) {
    struct buf xdr = {0};
    struct hash hash;
    xdr_write(type, value, &xdr);
    hash_sha256(buf_span(&xdr), hash.bytes);
    buf_free(&xdr);
    return hash;
}

struct hash hash_of_name(const char *purpose, struct span name) {
    struct span parts[] = {span_of_text("soroban-cost-profiler "), span_of_text(purpose), span_of_text(" "), name};
    struct hash hash;
    hash_sha256_parts(parts, COUNT_OF(parts), hash.bytes);
    return hash;
}
