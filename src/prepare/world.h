/* world.h: a ledger that calls are made against, with what the user has said about it: who is who, how custom accounts
 * sign, and what had to be assumed. Everything in it lives in the ledger's arena. */
#pragma once

#include "host/host.h"
#include "prepare/ledger.h"
#include "shell/words.h"

struct run;

/* What src/prepare needs of the layers above it. One of these may serve many worlds. */
struct services {
    struct module_cache *modules;

    void *context;
    /* The bytes to deploy for a file of code, which must outlive the world. */
    bool (*load_code)(void *context, const char *path, struct span *code, struct error *error);
    bool (*offer_debug)(void *context, const char *path, struct error *error);
    /* Why and where a traced run failed, as one line in the run's arena. */
    const char *(*explain)(void *context, struct run *run);

    /* Null, or a source of the entries that the ledger knows nothing of. It must make each key known, by ledger_put or
     * ledger_delete, to the world's ledger or to the one under it. */
    bool (*fetch)(void *fetch_context, struct ledger_keys keys, struct error *error);
    void *fetch_context;
};

struct world {
    struct arena *arena;
    struct ledger *ledger;
    const struct services *services;
    struct hash seed;
    bool use_aliases;      /* a name may be one of stellar-cli's */
    word_list assumptions; /* that hold for every run */
    uint64_t set_up_count;
    uint32_t code_protocol; /* the newest that a deployed file was built for, or 0 */

    /* names.c */
    struct intern names;          /* in lower case */
    struct intern name_addresses; /* numbered alike */
    LIST(struct named) named;

    /* interface.c */
    struct intern spec_hashes;
    LIST(struct spec *) specs;

    /* signer.c */
    struct intern signer_ids;
    LIST(struct custom_signer) signers;
};

/* Starts on an overlay of `base`, so that one loaded ledger serves many worlds. */
void world_init(struct world *world, struct arena *arena, struct ledger *base, const struct services *services);

/* Adds a line to a list of assumptions, unless it is there. */
void assume(struct arena *arena, word_list *assumptions, const char *format, ...) PRINTF_LIKE(3);

/* Like ledger_get, but a named account trusts every asset. */
bool world_peek(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error);

/* Like world_peek, but fetches an unknown key if it may. */
bool world_get(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error);

/* Fetches, if it may, those of the keys that the ledger knows nothing of. `*fetched` says whether there were any. */
bool world_fetch(struct world *world, struct ledger_keys keys, bool *fetched, struct error *error);

/* Puts in an entry that was made just now. */
void world_create(struct world *world, const struct ledger_entry_data *data);

/* Puts in a funded account, which its master key alone signs for. */
void world_create_account(struct world *world, const struct hash *account_id);

bool world_advance(struct world *world, uint64_t ledgers, uint64_t seconds, struct error *error);

static inline struct sc_address address_of_account(const struct hash *account_id) {
    return (struct sc_address){SC_ADDRESS_TYPE_ACCOUNT, .account_id = *account_id};
}

static inline struct sc_address address_of_contract(const struct hash *contract_id) {
    return (struct sc_address){SC_ADDRESS_TYPE_CONTRACT, .contract_id = *contract_id};
}

/* The SHA-256 of a value's XDR. */
struct hash hash_of_xdr(const struct xdr_type *type, const void *value);

/* 32 bytes that depend only on the two texts. Every key, salt and nonce comes from here. */
struct hash hash_of_name(const char *purpose, struct span name);
