/* ledger.h: a ledger in memory: its header, its network's settings, and its entries by key.
 * An entry from a snapshot is parsed when it is first asked for, so asking can fail. */
#pragma once

#include "base/intern.h"
#include "xdr/settings.h"
#include "xdr/xdr.h"

/* What the ledger has under a key. It stays valid, and unchanged, for as long as the ledger's arena. */
struct ledger_item {
    const struct ledger_entry *entry; /* null if there is none */
    struct span xdr;                  /* the same entry, encoded */
    uint32_t live_until;              /* 0 but for contract data and code */
};

/* What `stellar snapshot create` writes for every entry, as it does not read the true ones. */
#define ENDLESS_TTL UINT32_MAX

/* Lets an overlay show its base in another form. The overlay then has only what these put into it. */
struct ledger_lens {
    bool (*show)(struct ledger_lens *lens, const struct ledger_key *key, struct error *error);
    void (*show_all)(struct ledger_lens *lens);
};

struct ledger {
    struct arena *arena;
    struct ledger_info info;
    struct network_settings settings;
    const char *settings_name; /* where they come from, for the report */
    bool is_a_tests;           /* so the TTL settings in `info` are made up */
    bool has_endless_ttls;
    struct ledger_lens *lens; /* or null */

    /* Private. */
    struct ledger *base;
    struct intern keys; /* encoded */
    LIST(struct ledger_slot) slots;
};

/* An empty one, with mainnet's settings, at ledger 1,000,000 and time 1,800,000,000. */
struct ledger *ledger_new(struct arena *arena);

/* A copy that costs nothing to make: it holds only its own changes. `base` must not change while it is in use. */
struct ledger *ledger_overlay(struct arena *arena, struct ledger *base);

/* Another overlay of the same base, with the changes of this one and none of the entries that those replaced. */
struct ledger *ledger_copy_overlay(struct arena *arena, const struct ledger *overlay);

/* Puts the TTL settings of `settings` in the header. */
void ledger_take_network_ttls(struct ledger *ledger);

/* False only if the snapshot's entry is damaged. Expiry is the caller's concern. */
bool ledger_get(struct ledger *ledger, const struct ledger_key *key, struct ledger_item *item, struct error *error);

/* The same, but the item may live in `scratch`: for a pass over many entries, which should not keep them all. */
bool ledger_peek(struct ledger *ledger, const struct ledger_key *key, struct arena *scratch, struct ledger_item *item,
                 struct error *error);

/* Whether anything is known of the key: it has an entry, or it was deleted. */
bool ledger_knows(struct ledger *ledger, const struct ledger_key *key);

/* Copies the entry in, in place of any with its key. */
void ledger_put(struct ledger *ledger, const struct ledger_entry *entry, uint32_t live_until);

/* The key need not have an entry: afterwards it is known to be absent. */
void ledger_delete(struct ledger *ledger, const struct ledger_key *key);

/* The keys that have entries, sorted. */
struct ledger_keys ledger_all_keys(const struct ledger *ledger, struct arena *arena);

/* Whether a test registered the contract natively, so that its snapshot has no code for it. */
bool ledger_is_native(struct ledger *ledger, const struct sc_contract_instance *instance);

struct contract_ids {
    struct hash *items;
    size_t len;
};

/* The contracts that a test registered natively, whose code is therefore not WASM, in the order of their ids. */
bool ledger_native_contracts(struct ledger *ledger, struct arena *arena, struct contract_ids *ids, struct error *error);

/* For the reader of snapshots: promises an entry that `parse` will make from `source` when it is asked for. */
struct ledger_parser {
    bool (*parse)(const struct ledger_parser *parser, struct span source, struct arena *arena,
                  struct ledger_entry *entry, struct error *error);
};

/* False if the same parser has promised that key already. */
bool ledger_promise(struct ledger *ledger, struct span key_xdr, uint32_t live_until, const struct ledger_parser *parser,
                    struct span source);
