/* contract.h: a contract's entries in the ledger: its instance, its code and its data. */
#pragma once

#include "host/storage.h"

enum storage_type { STORAGE_TEMPORARY, STORAGE_PERSISTENT, STORAGE_INSTANCE };

/* Each key charges the clone of its parts too. */
struct storage_key contract_instance_key(struct host *h, const struct hash *contract);
struct storage_key contract_code_key(struct host *h, const struct hash *wasm_hash);
struct storage_key contract_reference_key(struct host *h, const struct contract_executable_external_ref *reference);

/* The key of the running contract's data under a val. */
struct storage_key contract_data_key(struct host *h, val key, enum contract_data_durability durability);

/* A new entry of contract data for a key, with no charge. */
struct ledger_entry contract_data_entry(const struct storage_key *key, struct sc_val value);

/* A read and a clone. */
const struct sc_contract_instance *contract_instance(struct host *h, struct storage_key *key);

/* The clone alone, of an entry that has been read. */
const struct sc_contract_instance *contract_instance_of(struct host *h, const struct ledger_entry *entry);

/* Writes an instance. Of one that exists, the executable or the storage stays if that argument is null. */
void contract_store_instance(struct host *h, struct storage_key *key, const struct contract_executable *executable,
                             struct sc_map *storage);

/* The code that an executable runs, through its reference if it has one; false for the asset contract. */
bool contract_wasm_hash(struct host *h, const struct contract_executable *executable, struct hash *wasm_hash);

/* Raises Storage/MissingValue unless the code, or the reference, is in the ledger. */
void contract_check_executable(struct host *h, const struct contract_executable *executable);

void contract_extend_instance(struct host *h, struct storage_key *instance_key, struct extension extension);
void contract_extend_code(struct host *h, struct storage_key *instance_key, struct extension extension);
