/* cached.h: what a run assumed of the validators' module cache. Code that is not in it is parsed at each call, which
 * can double a transaction's CPU. Expired code stays in it until it is evicted, and a ledger does not say when that
 * was. */
#pragma once

#include "tx/run.h"

/* The hash of the entry's code if the run restored it, or null. */
static inline const struct hash *cached_restored_code(const struct host_entry *entry) {
    return entry->restored && entry->key->type == CONTRACT_CODE ? &entry->key->contract_code.hash : NULL;
}

/* If it matters to the metered run whether its restored code had been evicted, says so with the other figure. */
bool cached_state_assumptions(struct world *world, struct run *run, struct error *error);
