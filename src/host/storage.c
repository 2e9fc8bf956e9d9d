/* storage.c: reads, writes and TTL extensions, and the log with which they are rolled back.
 *
 * What each function mirrors in the real host:
 *   admit = storage.rs: enforce_access
 *   storage_has = storage.rs: has, try_get_host_ledger_entry
 *   storage_try_get = storage.rs: try_get_full_helper
 *   decode, charge_key_check = host/ledger_entry.rs: decoded, ledger_entry_to_ledger_key
 *   storage_put = storage.rs: put_opt_helper
 *   storage_extend = storage.rs: extend_ttl, extend_ttl_v2, prepare_extend_ttl, apply_ttl_extension
 *   storage_checkpoint = host/frame.rs: push_context
 *   storage_encode_changes = e2e_invoke.rs: get_ledger_changes */
#include "host/storage.h"

#include "host/clone.h"
#include "host/footprint.h"
#include "host/journal.h"
#include "host/serialize.h"

struct storage_key storage_key(struct host *h, struct ledger_key key) {
    if (!entry_has_ttl(key.type) || ledger_key_is_nonce(&key))
        JOURNAL(h, begin);
    charge_alloc(h, SIZE_LEDGER_KEY);
    return (struct storage_key){.key = key};
}

static void note(struct host *h, const struct storage_key *key, enum host_step_kind kind, struct host_version before) {
    JOURNAL(h, entry,
            &(struct host_step){.kind = kind, .entry = key->slot->index, .before = before, .after = storage_peek(key)});
}

void storage_note_read(struct host *h, const struct storage_key *key, bool only_asked) {
    JOURNAL(h, entry,
            &(struct host_step){.kind = HOST_STEP_READ,
                                .entry = key->slot->index,
                                .before = storage_peek(key),
                                .after = storage_peek(key),
                                .only_asked = only_asked});
}

static struct slot *probe(struct meter *meter, const struct ledger_key *key) {
    const struct key_map *map = &meter->host->storage->map;
    size_t index;
    return sorted_probe(meter, key_map_sorted(map), (const void *)&key, &index) ? (struct slot *)map->keys[index]
                                                                                : NULL;
}

/* Charges a search for the key in a map whose entries have that size, and sets its slot. */
static void search(struct host *h, struct storage_key *key, uint64_t entry_size) {
    if (!key->sought)
        key->slot = h->input->record_footprint ? footprint_record(h, &key->key)
                                               : probe(&(struct meter){h, &key->search, 0}, &key->key);
    key->sought = true;
    sorted_charge_search(h, h->storage->map.len, entry_size);
    if (!bill_pay(h, &key->search))
        key->slot = probe(&(struct meter){.host = h}, &key->key);
}

static void look_up(struct host *h, struct storage_key *key, uint64_t entry_size) {
    search(h, key, entry_size);
    if (key->slot)
        charge_copy(h, entry_size);
}

static _Noreturn void refuse(struct host *h, const struct storage_key *key, enum sc_error_code code,
                             const char *cause) {
    h->result->culprit_key = arena_copy(h->arena, &key->key, sizeof key->key);
    host_raise(h, SCE_STORAGE, code, "%s", cause);
}

/* Looks the key up in the footprint. */
static struct slot *admit(struct host *h, struct storage_key *key, bool to_write) {
    look_up(h, key, SIZE_FOOTPRINT_ENTRY);
    if (!key->slot)
        refuse(h, key, SCEC_EXCEEDED_LIMIT,
               h->storage->slots.len > host_key_limit(h->input->settings)
                   ? "the call was stopped, as it needs far more keys than a footprint may have"
                   : "the call used a key that is not in the footprint");
    struct host_entry *record = &key->slot->record;
    if (!record->first_use) {
        record->first_use = h->trace->current;
        record->use_turn = footprint_use(h, key->slot);
    }
    if (to_write && !record->writable && !h->input->record_footprint)
        refuse(h, key, SCEC_EXCEEDED_LIMIT, "the call wrote to a key that the footprint has as read-only");
    record->writable |= to_write;
    return key->slot;
}

/* Every access searches twice: the footprint for leave, and the storage map for the entry. */
bool storage_has(struct host *h, struct storage_key *key) {
    struct slot *slot = admit(h, key, false);
    look_up(h, key, SIZE_STORAGE_ENTRY);
    return slot->record.after.entry;
}

/* The real host decodes an entry at its first read, so `has` is cheap however large the entry is. This charges for
 * that if it is still to do, and says whether it was. */
static bool decode(struct host *h, struct slot *slot) {
    if (slot->decoded || slot->record.after.entry != slot->record.before.entry)
        return false;
    budget_charge(h, COST_VAL_DESER, slot->record.size_before);
    charge_alloc(h, SIZE_LEDGER_ENTRY);
    slot->decoded = true;
    return true;
}

/* The real host takes the key out of an entry that it has decoded, and checks that it is the right one. */
static void charge_key_check(struct host *h, const struct ledger_key *key) {
    charge_copy(h, key->type == CONTRACT_DATA ? SIZE_ADDRESS : SIZE_HASH);
    if (key->type == CONTRACT_DATA)
        charge_clone_value(h, &key->contract_data.key);
    if (key->type == TRUSTLINE)
        charge_copy(h, SIZE_ASSET);
    compare_keys_on(&(struct meter){.host = h}, key, key);
}

const struct ledger_entry *storage_try_get(struct host *h, struct storage_key *key) {
    if (storage_has(h, key)) {
        if (decode(h, key->slot))
            charge_key_check(h, &key->key);
        key->slot->record.reads += !key->read;
        key->read = true;
    }
    if (!entry_has_ttl(key->key.type))
        storage_note_read(h, key, false);
    return key->slot->record.after.entry;
}

static _Noreturn void refuse_missing(struct host *h, const struct storage_key *key, const char *cause) {
    if (entry_has_ttl(key->key.type))
        storage_note_read(h, key, false);
    refuse(h, key, SCEC_MISSING_VALUE, cause);
}

const struct ledger_entry *storage_get(struct host *h, struct storage_key *key) {
    const struct ledger_entry *entry = storage_try_get(h, key);
    if (!entry)
        refuse_missing(h, key, "the ledger has no entry under a key that the call read");
    return entry;
}

/* The real host makes a whole new storage map for each change, even of a TTL alone. We pay for that, and log the old
 * version instead. */
static void change(struct host *h, struct storage_key *key, struct host_version version) {
    struct storage *storage = h->storage;
    charge_copy(h, SIZE_STORAGE_ENTRY);
    search(h, key, SIZE_STORAGE_ENTRY);
    sorted_charge_rebuild(h, key_map_sorted(&storage->map), &storage->map.checks);

    struct slot *slot = key->slot;
    LIST_PUSH(h->arena, &storage->undos, (struct undo){slot, slot->record.after});
    LIST_PUSH(h->arena, &h->result->changes, (struct host_change){slot->index, version, h->trace->current, ++h->turns});
    slot->record.after = version;
}

void storage_put(struct host *h, struct storage_key *key, const struct ledger_entry *entry, uint32_t live_until) {
    struct host_entry *record = &admit(h, key, true)->record;
    if (entry)
        charge_alloc(h, SIZE_LAZY_ENTRY);
    struct host_version before = record->after;
    change(h, key, (struct host_version){entry, live_until});
    if (!record->first_write) {
        record->first_write = h->trace->current;
        record->write_turn = h->turns;
    }
    record->last_write = h->trace->current;
    record->last_write_turn = h->turns;
    record->writes++;
    record->reads -= key->read; /* that read was part of the write */
    key->read = false;
    if (!key->is_quiet)
        note(h, key, entry ? HOST_STEP_WRITE : HOST_STEP_DELETE, before);
}

void storage_delete(struct host *h, struct storage_key *key) {
    storage_put(h, key, NULL, 0);
}

void storage_credit_last_write(struct host *h, const struct trace_node *node, uint32_t turn) {
    size_t last = h->storage->undos.len - 1;
    struct host_entry *record = &h->storage->undos.items[last].slot->record;
    if (record->writes == 1)
        record->first_write = node;
    record->last_write = node;
    record->last_write_turn = turn;
    h->result->changes.items[last].node = node;
    h->result->changes.items[last].turn = turn;
}

size_t storage_index(const struct storage_key *key) {
    return key->slot->index;
}

struct host_version storage_peek(const struct storage_key *key) {
    return key->slot->record.after;
}

const struct host_entry *storage_record(const struct storage_key *key) {
    return &key->slot->record;
}

struct ledger_entry *storage_new_entry(struct host *h, const struct ledger_entry *entry) {
    charge_alloc(h, SIZE_LEDGER_ENTRY);
    return arena_copy(h->arena, entry, sizeof *entry);
}

/* TTLs */

/* The last ledger of `ttl` that begin with this one. */
static uint32_t last_ledger(struct host *h, uint32_t ttl) {
    uint32_t last;
    if (__builtin_add_overflow(h->input->ledger.sequence_number, MAX(ttl, 1) - 1, &last))
        host_raise(h, SCE_CONTEXT, SCEC_INTERNAL_ERROR, "the ledger's number and a TTL setting overflow 32 bits");
    return last;
}

uint32_t storage_min_live_until(struct host *h, enum contract_data_durability durability) {
    const struct ledger_info *ledger = &h->input->ledger;
    return last_ledger(h, durability == TEMPORARY ? ledger->min_temp_entry_ttl : ledger->min_persistent_entry_ttl);
}

uint32_t storage_max_live_until(struct host *h) {
    return last_ledger(h, h->input->ledger.max_entry_ttl);
}

/* A target past the network's maximum is lowered to it for a persistent entry, but is an error for a temporary one,
 * whose contract may rely on the exact time at which it goes. */
void storage_extend(struct host *h, struct storage_key *key, struct extension extension) {
    if (extension.bounded ? extension.min > extension.max : extension.threshold > extension.extend_to)
        host_raise(h, SCE_STORAGE, SCEC_INVALID_INPUT, "a TTL extension's %s",
                   extension.bounded ? "minimum is above its maximum" : "threshold is above its target");
    if (!storage_has(h, key))
        refuse_missing(h, key, "the ledger has no entry under a key whose TTL the call extended");

    struct host_version version = storage_peek(key);
    uint32_t now = h->input->ledger.sequence_number;
    uint32_t ttl = version.live_until - now, max_ttl = storage_max_live_until(h) - now;
    if (key->key.type == CONTRACT_DATA && key->key.contract_data.durability == TEMPORARY &&
        extension.extend_to > max_ttl)
        host_raise(h, SCE_STORAGE, SCEC_INVALID_ACTION, "a temporary entry cannot live for %u ledgers: %u is the most",
                   extension.extend_to, max_ttl);

    uint32_t target = MIN(extension.extend_to, max_ttl);
    uint32_t gain = target - MIN(ttl, target);
    if (extension.bounded)
        gain = MIN(gain, extension.max);
    if (gain && (extension.bounded ? gain >= extension.min : ttl <= extension.threshold))
        change(h, key, (struct host_version){version.entry, version.live_until + gain});
    JOURNAL(
        h, entry,
        &(struct host_step){.kind = HOST_STEP_EXTEND,
                            .entry = key->slot->index,
                            .before = version,
                            .after = storage_peek(key),
                            .stride = extension.bounded ? extension.min : target - MIN(extension.threshold, target)});
}

/* Frames, and the end */

size_t storage_checkpoint(struct host *h) {
    charge_list(h, h->storage->map.len, SIZE_STORAGE_ENTRY);
    return h->storage->undos.len;
}

void storage_roll_back(struct host *h, size_t checkpoint) {
    while (h->storage->undos.len > checkpoint) {
        struct undo undo = h->storage->undos.items[--h->storage->undos.len];
        undo.slot->record.after = undo.version;
    }
    h->result->changes.len = checkpoint;
}

void storage_encode_changes(struct host *h) {
    struct storage *storage = h->storage;
    size_t read_only = h->input->data->resources.footprint.read_only.len;
    for (size_t i = 0; i < storage->slots.len; i++) {
        struct slot *slot = storage->slots.items[i];
        struct host_entry *record = &slot->record;
        struct storage_key key = {.key = slot->key};
        look_up(h, &key, SIZE_STORAGE_ENTRY);
        record->key_xdr = serialize(h, &xdr_ledger_key, &slot->key);
        if (entry_has_ttl(slot->key.type)) { /* the key of its TTL entry */
            charge_list(h, SIZE_HASH, 1);
            budget_charge(h, COST_COMPUTE_SHA256_HASH, record->key_xdr.len);
        }
        look_up(h, &key, SIZE_STORAGE_ENTRY); /* in the map as it was at the start */

        if (i < read_only || !record->after.entry)
            continue;
        decode(h, slot);
        record->after_xdr = serialize(h, &xdr_ledger_entry, record->after.entry);
        size_t index;
        if (storage->restored.len)
            sorted_search(h, key_map_sorted(&storage->restored), (const void *)&record->key, &index);
    }
}
