/* storage.h: the ledger entries of the footprint, as the transaction sees and changes them. */
#pragma once

#include "host/compare.h"

/* A key that is about to be used. It remembers the search for its entry, which is the same each time. */
struct storage_key {
    struct ledger_key key;
    bool sought, read;
    bool is_quiet; /* a write under it is no step of the journal */
    struct slot *slot;
    struct bill search;
};

/* Charges the key's allocation. What it points to must last as long as the run. */
struct storage_key storage_key(struct host *h, struct ledger_key key);

/* Each of these raises Storage/ExceededLimit if the footprint does not allow it. */

bool storage_has(struct host *h, struct storage_key *key);
const struct ledger_entry *storage_try_get(struct host *h, struct storage_key *key); /* null if it is absent */
const struct ledger_entry *storage_get(struct host *h, struct storage_key *key);     /* raises if it is */

/* Makes a step of the journal of a contract's own read, once its value has been paid for. The host's reads are not
 * steps, unless they are of an account or a trustline, or miss an entry that they need. */
void storage_note_read(struct host *h, const struct storage_key *key, bool only_asked);

/* Keeps the entry, for which the caller has charged. `live_until` is 0 for an account or a trustline. */
void storage_put(struct host *h, struct storage_key *key, const struct ledger_entry *entry, uint32_t live_until);
void storage_delete(struct host *h, struct storage_key *key);

/* A request to make an entry live for `extend_to` more ledgers: if it has at most `threshold` left or, when `bounded`,
 * by no more than `max` and not at all if by less than `min`. */
struct extension {
    uint32_t extend_to;
    uint32_t threshold;
    bool bounded;
    uint32_t min, max;
};

void storage_extend(struct host *h, struct storage_key *key, struct extension extension);

/* These charge nothing, and are for a key that has been used. */
size_t storage_index(const struct storage_key *key); /* among the result's entries */
struct host_version storage_peek(const struct storage_key *key);
const struct host_entry *storage_record(const struct storage_key *key);

/* Charges an entry's allocation, and gives a copy in the arena. */
struct ledger_entry *storage_new_entry(struct host *h, const struct ledger_entry *entry);

/* The live_until of a new entry, and the highest that any may have. */
uint32_t storage_min_live_until(struct host *h, enum contract_data_durability durability);
uint32_t storage_max_live_until(struct host *h);

/* Charges the clone of the whole map that a frame makes, and gives the point to which it may roll back. */
size_t storage_checkpoint(struct host *h);
void storage_roll_back(struct host *h, size_t checkpoint);

/* Says that the last write was asked for earlier, at `node`. */
void storage_credit_last_write(struct host *h, const struct trace_node *node, uint32_t turn);

/* What the real host does with each key of the footprint after a call has succeeded. */
void storage_encode_changes(struct host *h);
