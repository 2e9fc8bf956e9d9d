/* clone.h: what the real host charges to clone an XDR value. Ours never change, so nothing is copied. */
#pragma once

#include "host/budget.h"

/* Whole clones: a copy of the declared size, then the lists inside. */
void charge_clone_value(struct host *h, const struct sc_val *value);
void charge_clone_executable(struct host *h, const struct contract_executable *executable);
void charge_clone_instance(struct host *h, const struct sc_contract_instance *instance);
void charge_clone_create_args(struct host *h, const struct create_contract_args_v2 *args);
void charge_clone_account(struct host *h, const struct account_entry *account);
void charge_clone_key(struct host *h, const struct ledger_key *key);
void charge_clone_data_entry(struct host *h, const struct ledger_entry *entry);

/* Only the lists inside, for values that are part of something else. */
void charge_inside_values(struct host *h, struct sc_vec values);
void charge_inside_create_args(struct host *h, const struct create_contract_args_v2 *args);
