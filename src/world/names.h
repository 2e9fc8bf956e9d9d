/* names.h: names for accounts, contracts and assets.
 * A key or an address depends on its name and the network alone, so it is the same in every run and every scenario.
 * Saved states and baselines rely on that: the derivations must never change. The keys are no secret. */
#pragma once

#include "world/spelling.h"
#include "world/world.h"

/* The name of the lumen's asset contract. */
#define NATIVE_NAME "native"

/* What the id of a named contract or asset is the hash of. */
struct contract_id_preimage names_preimage(enum name_kind kind, struct span name);
struct hash names_contract_id(const struct world *world, enum name_kind kind, struct span name);

/* Gives a name its meaning, unless it has it already, and funds a new account. Null if it has another meaning. */
const struct named *names_declare(struct world *world, enum name_kind kind, struct span name, struct error *error);

/* Declares the name of a contract or an asset, and says whether the ledger has that contract. */
bool names_claim(struct world *world, enum name_kind kind, const char *name, struct hash *id, bool *exists,
                 struct error *error);

/* Creates a named Stellar Asset Contract, unless the ledger has it. */
bool names_create_asset(struct world *world, const char *name, struct error *error);

/* The address that a word stands for: a strkey, a declared name, a contract that the ledger has under that name, an
 * alias or an identity of stellar-cli's, or else a new account. On a network, only a scenario makes accounts up. */
bool names_resolve(struct world *world, struct span word, struct sc_address *address, struct error *error);

/* The same, where only one kind of address will do. */
bool names_resolve_contract(struct world *world, const char *word, struct hash *contract_id, struct error *error);
bool names_resolve_account(struct world *world, const char *word, struct hash *account_id, struct error *error);

/* A named account's trust lines are made as calls need them. This makes the rest, for a ledger that is to be saved. */
bool names_add_trust_lines(struct world *world, struct error *error);

/* Lets reports show an address as a scenario's variable that holds it, `$pool`, until that variable is set again. */
void names_nickname(struct world *world, const char *variable, const struct sc_val *value);

/* An address's name, or null. */
const char *names_find(const struct world *world, const struct sc_address *address);

/* The same, or else its nickname. */
const char *names_shown(const struct world *world, const struct sc_address *address);

/* An address's name if it has one, and otherwise its strkey. */
const char *names_label(const struct world *world, struct arena *arena, const struct sc_address *address);
