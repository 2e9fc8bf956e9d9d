/* footprint.h: the start and the end of a transaction's storage, and the slots that storage.c works on between them. */
#pragma once

#include "host/sorted.h"
#include "host/storage.h"

/* One key of the footprint. */
struct slot {
    struct ledger_key key;    /* first, so that a pointer to the key is one to the slot */
    struct host_entry record; /* its `after` is the entry as it is now */
    size_t index;             /* among the result's entries */
    bool decoded;             /* whether decoding that entry has been charged; a rollback does not undo it */
};

/* Sorted keys, which stand for one of the real host's maps. */
struct key_map {
    const struct ledger_key **keys;
    size_t len;
    uint64_t entry_size;
    struct bill checks;
};

struct undo {
    struct slot *slot;
    struct host_version version;
};

struct storage {
    LIST(struct slot *) slots; /* in the order of the result's entries; a key that is declared twice has one slot */
    struct key_map map;        /* the footprint map has the same keys, so it costs the same to search */
    struct key_map restored;
    LIST(struct undo) undos; /* one for each of the result's changes */
    struct intern recorded;  /* a discovery run's keys, encoded. It has no maps, and pays for none. */
};

struct sorted key_map_sorted(const struct key_map *map);

/* What core does before the host starts: finds the declared entries, and restores those that are marked. It charges
 * nothing, and raises if an entry is archived. */
void footprint_load(struct host *h);

/* Builds the maps. */
void footprint_build(struct host *h);

/* A discovery run's slot for a key, which is added if it is new. Null if the footprint is full. */
struct slot *footprint_record(struct host *h, const struct ledger_key *key);

/* Gives the turn of a slot's first use, and tells the journal if its entry was restored. */
uint32_t footprint_use(struct host *h, const struct slot *slot);

/* Whether every declared key has been used, and every writable one written. */
bool footprint_is_exact(const struct host *h);

/* Puts the entries in the result, whether or not the call succeeded. */
void footprint_finish(struct host *h);
