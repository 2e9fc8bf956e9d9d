/* world.h: a ledger that calls are made against, with what the user has said about it: who is who, how custom accounts
 * sign, and what had to be assumed. Everything in it lives in the ledger's arena. */
#pragma once

#include "ledger/assume.h"
#include "ledger/digest.h"
#include "ledger/ledger.h"
#include "world/store.h"

enum name_kind { NAME_ACCOUNT, NAME_CONTRACT, NAME_ASSET };

struct named {
    const char *name;
    enum name_kind kind;
    struct sc_address address;
    struct hash seed; /* of an account's ed25519 key */
};

struct world {
    struct arena *arena;
    struct ledger *ledger;
    struct store *store;
    struct hash seed;
    bool use_aliases;      /* a name may be one of stellar-cli's */
    word_list assumptions; /* that hold for every run */
    uint64_t set_up_count;
    uint32_t code_protocol; /* the newest that a deployed file was built for, or 0 */

    /* A test's mocks, as the host takes them, and who did not authorise its call, and so signs nothing here. */
    host_mock_fn *mock;
    void *mock_context;
    LIST(struct sc_address) unsigned_by;
    bool contracts_sign; /* any contract may authorise, as under `mock_all_auths` */

    /* stand_ins.c */
    struct ledger *test_ledger; /* as the test left it; null unless accounts stand for its generated addresses */
    struct intern stand_ins;    /* the ids of those that have been met */
    size_t stand_in_count;
    const struct moved_contract *move; /* of a contract that is being deployed, or null */

    /* names.c */
    struct intern names;          /* in lower case */
    struct intern name_addresses; /* numbered alike */
    LIST(struct named) named;
    LIST(struct named) nicknames;

    /* signer.c */
    struct intern signer_ids;
    LIST(struct custom_signer) signers;
};

/* Starts on an overlay of `base`, so that one loaded ledger serves many worlds. */
void world_init(struct world *world, struct arena *arena, struct ledger *base, struct store *store);

/* Null for an address with no name. */
const struct named *world_named(const struct world *world, const struct sc_address *address);

/* The seed of a named account's key, or null for any other account. */
const struct hash *world_seed(const struct world *world, const struct hash *account_id);

/* A world that goes on from another, in an arena of its own. `ledger` is an overlay of the other's, or a copy of it.
 * The world that was given its signers must outlive it. */
struct world *world_fork(struct arena *arena, const struct world *world, struct ledger *ledger);

/* Like ledger_get, but a named account trusts every asset. */
bool world_peek(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error);

/* Like world_peek, but fetches an unknown key if it may. */
bool world_get(struct world *world, const struct ledger_key *key, struct ledger_item *item, struct error *error);

/* Fetches, if it may, those of the keys that the ledger knows nothing of, and the true TTLs of those with an endless
 * one. `*fetched` says whether that changed the ledger. */
bool world_fetch(struct world *world, struct ledger_keys keys, bool *fetched, struct error *error);

/* Puts in an entry that was made just now. */
void world_create(struct world *world, const struct ledger_entry_data *data);

/* A funded account, which its master key alone signs for. The second puts it in. */
struct ledger_entry_data world_new_account(const struct hash *account_id);
void world_create_account(struct world *world, const struct hash *account_id);

/* Runs the host on this ledger, which gives the input all but its transaction. Null only if an entry is damaged. */
struct host_result *world_execute(struct world *world, struct host_input input, struct error *error);

/* Applies the changes of a result, if it succeeded. */
void world_commit(struct world *world, const struct host_result *result);

bool world_advance(struct world *world, uint64_t ledgers, uint64_t seconds, struct error *error);

static inline struct sc_address address_of_account(const struct hash *account_id) {
    return (struct sc_address){SC_ADDRESS_TYPE_ACCOUNT, .account_id = *account_id};
}

static inline struct sc_address address_of_contract(const struct hash *contract_id) {
    return (struct sc_address){SC_ADDRESS_TYPE_CONTRACT, .contract_id = *contract_id};
}
