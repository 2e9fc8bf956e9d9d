/* rewind.c: puts together the ledger that a past transaction saw. */
#include "past/past.h"

#include "crypto/hash.h"
#include "spec/describe.h"
#include "tx/envelope.h"

/* A transaction's seed is the hash of its ledger's set of transactions, and of its place among them. */
static struct hash seed_of(const struct ledger_header *header, uint64_t index, struct arena *arena) {
    struct span parts[] = {SPAN_OF(header->scp_value.tx_set_hash), xdr_encode(&xdr_u64, arena, &index)};
    struct hash seed;
    hash_sha256_parts(parts, COUNT_OF(parts), seed.bytes);
    return seed;
}

/* Few calls need more of the header than the transaction's record has, so a server that withholds it is no error. */
static void take_header(struct past *past, struct remote *remote, struct arena *arena) {
    struct ledger_info *info = &remote->ledger->info;
    info->sequence_number = past->sequence;
    info->timestamp = past->timestamp;
    const char *params = arena_printf(arena, "{\"startLedger\":%u,\"pagination\":{\"limit\":1}}", past->sequence);
    struct error withheld;
    const struct json *ledgers = json_get(rpc_call(&remote->http, "getLedgers", params, arena, &withheld), "ledgers");
    struct ledger_header_history_entry found;
    past->has_seed =
        rpc_xdr(json_first(ledgers), "headerXdr", &xdr_ledger_header_history_entry, arena, &found, &withheld) &&
        found.header.ledger_seq == past->sequence;
    if (past->has_seed) {
        past->seed = seed_of(&found.header, past->application_order - 1, arena);
        info->protocol_version = found.header.ledger_version;
        info->base_reserve = found.header.base_reserve;
    }
    past->protocol = info->protocol_version;
}

static bool is_about(const struct ledger_entry_change *change, const struct ledger_key *key) {
    struct ledger_key own = change->type == LEDGER_ENTRY_REMOVED ? change->removed : ledger_key_of(&change->entry.data);
    return xdr_equal(&xdr_ledger_key, &own, key);
}

/* The change that shows an entry as the operation found it: the operation's first, or else the last before that, as
 * when the source's sequence number went up. Null if there is neither. */
static const struct ledger_entry_change *record_of(const struct past *past, const struct ledger_key *key,
                                                   bool *existed) {
    for (size_t i = 0; i < past->changes.len; i++) {
        const struct ledger_entry_change *change = &past->changes.items[i];
        *existed = change->type == LEDGER_ENTRY_STATE || change->type == LEDGER_ENTRY_RESTORED;
        if (is_about(change, key))
            return change;
    }
    for (size_t i = past->earlier_changes.len; i-- > 0;) {
        const struct ledger_entry_change *change = &past->earlier_changes.items[i];
        *existed = change->type != LEDGER_ENTRY_REMOVED;
        if (is_about(change, key))
            return change;
    }
    return NULL;
}

/* Turns `item` from what is known of the present into what the operation found. Returns whether its TTL is on record.
 */
static bool rewind_entry(struct past *past, const struct ledger_key *key, bool is_given, struct remote_entry *item,
                         struct arena *arena) {
    bool existed = false;
    const struct ledger_entry_change *record = record_of(past, key, &existed);
    if (record)
        item->entry = existed ? &record->entry : NULL;
    else if (!is_given && item->entry && item->entry->last_modified_ledger_seq >= past->sequence)
        LIST_PUSH(arena, &past->changed, *key);
    else if (!is_given && !item->entry && !ledger_key_is_nonce(key))
        LIST_PUSH(arena, &past->absent, *key);

    struct ledger_key ttl_key = {TTL, .ttl = {hash_of_xdr(&xdr_ledger_key, key)}};
    const struct ledger_entry_change *ttl = record_of(past, &ttl_key, &existed);
    if (ttl)
        *item = (struct remote_entry){
            item->entry, ttl->type == LEDGER_ENTRY_STATE ? ttl->entry.data.ttl.live_until_ledger_seq : 0, true};
    return ttl;
}

/* For an entry whose TTL neither the record nor a state has. */
static void infer_ttl(const struct past *past, struct remote *remote, struct run *run, const struct ledger_key *key,
                      struct remote_entry *item) {
    uint64_t target =
        (uint64_t)past->sequence + run_transaction(run)->operations.items->body.extend_footprint_ttl_op.extend_to;
    bool succeeded = past->ending == ENDING_SUCCESS;
    if (!succeeded && item->entry && ledger_key_is_persistent(key) && run_asks_to_restore(run, key)) {
        /* A failure undoes its restoring, and leaves no record of it. */
        if (item->live_until)
            assume(remote->ledger->arena, &remote->assumptions,
                   "The %s is taken to have been archived then, as the transaction says.",
                   describe_key_in_full(&run->arena, key));
        *item = (struct remote_entry){item->entry, 0, true};
    } else if (succeeded && past->type == EXTEND_FOOTPRINT_TTL && item->live_until < target) {
        *item = (struct remote_entry){item->entry, 0, true}; /* it would have been extended, had it been live */
    } else if (!item->live_until && past->ending != ENDING_ENTRY_ARCHIVED) {
        item->has_ttl = false; /* it has run out since the operation found it live */
    }
}

static bool rewind_footprint(struct past *past, struct remote *remote, struct run *run, struct error *error) {
    struct ledger_keys keys = run_footprint(run);
    struct ledger *ledger = remote->ledger;
    struct remote_entry *items = remote_get(remote, keys, &run->arena, error);
    for (size_t i = 0; items && i < keys.len; i++) {
        struct ledger_key key;
        struct ledger_item given;
        xdr_copy(&xdr_ledger_key, ledger->arena, &keys.items[i], &key);
        if (!ledger_get(ledger, &key, &given, error))
            return false;
        if (given.entry)
            items[i] = (struct remote_entry){given.entry, given.live_until, true};
        if (!rewind_entry(past, &key, given.entry, &items[i], ledger->arena) && !given.entry)
            infer_ttl(past, remote, run, &key, &items[i]);
        remote_put(remote, &key, items[i]);
    }
    return items;
}

bool past_rewind(struct past *past, struct remote *remote, struct error *error) {
    struct run run = {0};
    take_header(past, remote, &run.arena);
    past->changed = past->absent = (key_list){0};
    bool ok = envelope_parse(&run, past->envelope, error) && rewind_footprint(past, remote, &run, error);
    run_free(&run);
    return ok;
}
