/* footprint.c: finds the entries of a footprint, and charges for the maps that the real host builds of them.
 *
 * What each function mirrors in the real host:
 *   footprint_build = e2e_invoke.rs: build_restored_key_set, build_storage_footprint_from_xdr,
 *       build_storage_map_from_xdr_ledger_entries
 *   key_map_insert = host/metered_map.rs: insert
 *   host_rent_size = e2e_invoke.rs: entry_size_for_rent */
#include "host/footprint.h"

#include "host/clone.h"
#include "host/journal.h"
#include "host/wasm/wasm.h"

static int compare_slots(struct meter *meter, const void *a, const void *b) {
    return compare_keys_on(meter, *(const struct ledger_key *const *)a, *(const struct ledger_key *const *)b);
}

struct sorted key_map_sorted(const struct key_map *map) {
    return (struct sorted){(const void *)map->keys, map->len, sizeof(void *), map->entry_size, compare_slots};
}

static struct key_map key_map_new(struct host *h, uint64_t entry_size) {
    const struct ledger_key **keys = arena_alloc(h->arena, h->storage->slots.len * sizeof(void *));
    return (struct key_map){.keys = keys, .entry_size = entry_size};
}

/* Gives the slot that the map has for the key afterwards: the earlier one, if the key was there. */
static struct slot *key_map_insert(struct host *h, struct key_map *map, struct slot *slot) {
    const struct ledger_key *key = &slot->key;
    size_t index;
    charge_copy(h, map->entry_size);
    if (!sorted_search(h, key_map_sorted(map), (const void *)&key, &index)) {
        sorted_unbill(h, key_map_sorted(map), index, 0, &map->checks);
        memmove((void *)&map->keys[index + 1], (const void *)&map->keys[index], (map->len++ - index) * sizeof(void *));
        map->keys[index] = key;
        sorted_bill(h, key_map_sorted(map), index, 1, &map->checks);
    }
    sorted_charge_rebuild(h, key_map_sorted(map), &map->checks);
    return (struct slot *)map->keys[index];
}

static bool is_for_contracts(const struct ledger_key *key) {
    return entry_has_ttl(key->type) || key->type == ACCOUNT || key->type == TRUSTLINE;
}

/* What has expired is settled here, as core settles it, so the rest of the host sees only live entries and absent ones.
 */
static struct slot *add_slot(struct host *h, const struct ledger_key *key, bool writable, bool may_restore) {
    struct slot *slot = ARENA_NEW(h->arena, struct slot);
    slot->key = *key;
    slot->index = h->storage->slots.len;
    LIST_PUSH(h->arena, &h->storage->slots, slot);

    struct host_entry *record = &slot->record;
    struct host_version found = {0};
    *record = (struct host_entry){.key = &slot->key, .writable = writable};
    if (is_for_contracts(key))
        found.entry = h->input->find(h->input->find_context, key, &found.live_until);
    if (!found.entry || !entry_has_ttl(key->type)) {
        found.live_until = 0;
    } else if (found.live_until < h->input->ledger.sequence_number) {
        record->lapsed_after = found.live_until;
        if (key->type == CONTRACT_DATA && key->contract_data.durability == TEMPORARY) {
            found = (struct host_version){0};
        } else if (may_restore) {
            record->restored = record->writable = true;
            /* If this overflows, footprint_build says so, after the charges that come before the real host's check. */
            found.live_until = h->input->ledger.sequence_number + MAX(h->input->ledger.min_persistent_entry_ttl, 1) - 1;
        } else {
            h->result->archived = true;
            h->result->culprit_key = &slot->key;
            host_raise(h, SCE_STORAGE, SCEC_INTERNAL_ERROR, "an entry is archived, and is not marked to be restored");
        }
    }
    record->before = record->after = found;
    record->size_before = found.entry ? xdr_size(&xdr_ledger_entry, found.entry) : 0;
    return slot;
}

void footprint_load(struct host *h) {
    h->storage = ARENA_NEW(h->arena, struct storage);
    if (h->input->record_footprint)
        return;
    const struct soroban_transaction_data *data = h->input->data;
    const struct ledger_footprint *footprint = &data->resources.footprint;
    bool *marked = ARENA_ARRAY(h->arena, bool, footprint->read_write.len);
    for (size_t i = 0; data->ext.v == 1 && i < data->ext.resource_ext.archived_soroban_entries.len; i++) {
        uint32_t index = data->ext.resource_ext.archived_soroban_entries.items[i];
        if (index < footprint->read_write.len)
            marked[index] = true;
    }
    for (size_t i = 0; i < footprint->read_only.len; i++)
        add_slot(h, &footprint->read_only.items[i], false, false);
    for (size_t i = 0; i < footprint->read_write.len; i++)
        add_slot(h, &footprint->read_write.items[i], true, marked[i]);
}

static void charge_shared_key(struct host *h, const struct ledger_key *key) {
    if (!is_for_contracts(key))
        host_raise(h, SCE_STORAGE, SCEC_INTERNAL_ERROR, "the footprint has a kind of key that contracts cannot use");
    charge_clone_key(h, key);
    charge_alloc(h, SIZE_LEDGER_KEY);
}

/* The real host's maps never change: each insertion makes a new one, and checks its whole order again. So a footprint
 * costs as the square of its size, even if the call touches none of it. */
void footprint_build(struct host *h) {
    struct storage *storage = h->storage;
    struct slot **slots = storage->slots.items;
    size_t count = storage->slots.len, read_only = h->input->data->resources.footprint.read_only.len;

    storage->restored = key_map_new(h, SIZE_RESTORED_ENTRY);
    for (size_t i = read_only; i < count; i++) {
        if (slots[i]->record.restored) {
            charge_clone_key(h, &slots[i]->key);
            key_map_insert(h, &storage->restored, slots[i]);
        }
    }

    /* The footprint map takes the read-write keys first, and the storage map the read-only ones. */
    struct key_map footprint = key_map_new(h, SIZE_FOOTPRINT_ENTRY);
    for (size_t i = 0; i < count; i++) {
        struct slot *slot = slots[(read_only + i) % count];
        charge_shared_key(h, &slot->key);
        key_map_insert(h, &footprint, slot);
    }

    storage_min_live_until(h, PERSISTENT); /* here the real host checks that it does not overflow */
    storage->map = key_map_new(h, SIZE_STORAGE_ENTRY);
    for (size_t i = 0; i < count; i++) {
        charge_shared_key(h, &slots[i]->key);
        if (slots[i]->record.before.entry) {
            charge_items(h, slots[i]->record.size_before, 1);
            charge_alloc(h, SIZE_LAZY_ENTRY);
        }
        slots[i] = key_map_insert(h, &storage->map, slots[i]);
    }
    storage_checkpoint(h); /* the real host keeps the first map, to compare with the last */
}

struct slot *footprint_record(struct host *h, const struct ledger_key *key) {
    struct storage *storage = h->storage;
    h->scratch.len = 0;
    xdr_write(&xdr_ledger_key, key, &h->scratch);
    uint32_t index = intern_find(&storage->recorded, buf_span(&h->scratch));
    if (index != INTERN_ABSENT)
        return storage->slots.items[index];
    if (storage->slots.len > host_key_limit(h->input->settings))
        return NULL;
    intern_add(&storage->recorded, h->arena, buf_span(&h->scratch));
    return add_slot(h, key, false, true);
}

uint32_t footprint_use(struct host *h, const struct slot *slot) {
    h->turns++;
    if (slot->record.restored)
        JOURNAL(h, entry,
                &(struct host_step){.kind = HOST_STEP_RESTORE, .entry = slot->index, .after = slot->record.before});
    return h->turns;
}

bool footprint_is_exact(const struct host *h) {
    for (size_t i = 0; i < h->storage->slots.len; i++) {
        const struct host_entry *record = &h->storage->slots.items[i]->record;
        if (!(record->writable ? record->first_write : record->first_use))
            return false;
    }
    return true;
}

void footprint_finish(struct host *h) {
    for (size_t i = 0; i < h->storage->slots.len; i++) {
        struct host_entry record = h->storage->slots.items[i]->record;
        if (record.restored && !record.first_use) /* no step of the call has told of it */
            record.use_turn = footprint_use(h, h->storage->slots.items[i]);
        if (record.after.entry) /* an entry that was deleted and written again keeps its time */
            record.after.live_until = MAX(record.after.live_until, record.before.live_until);
        if (record.after.entry)
            record.size_after = record.after.entry == record.before.entry ? record.size_before : record.after_xdr.len;
        LIST_PUSH(h->arena, &h->result->entries, record);
    }
}

static uint32_t rent_size(const struct network_settings *settings, const struct ledger_entry *entry, uint64_t size) {
    uint64_t parsed = entry->data.type == CONTRACT_CODE ? wasm_parsed_size(settings, &entry->data.contract_code) : 0;
    return (uint32_t)MIN(size + MIN(parsed, UINT32_MAX), UINT32_MAX);
}

uint32_t host_rent_size(const struct network_settings *settings, const struct ledger_entry *entry) {
    return entry ? rent_size(settings, entry, xdr_size(&xdr_ledger_entry, entry)) : 0;
}

uint32_t host_rent_size_of(const struct network_settings *settings, const struct host_entry *record,
                           const struct ledger_entry *version) {
    if (version && (version == record->before.entry || version == record->after.entry))
        return rent_size(settings, version, version == record->before.entry ? record->size_before : record->size_after);
    return host_rent_size(settings, version);
}
