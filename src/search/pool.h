/* pool.h: the numbers, texts and addresses that a search has met: in the ledger, in other calls and in comparisons. */
#pragma once

#include "host/wasm/modules.h"
#include "search/bench.h"
#include "search/sites.h"

struct pool {
    struct module_watcher watcher; /* which adds to the pool */
    struct module_cache *watched;
    struct arena *arena;
    struct intern numbers, texts, addresses; /* the keys are a `wide`, bytes, and an address's XDR */
    address_list address_values;
};

/* Starts with the world's names. */
void pool_open(struct pool *pool, struct arena *arena, const struct world *world);
void pool_close(struct pool *pool);

/* Each adds the plain values at any depth. */
void pool_add(struct pool *pool, const struct sc_val *value);
void pool_add_entries(struct pool *pool, const struct host_result *result);

/* A word of the contract's, which may be a short symbol. */
void pool_add_word(struct pool *pool, uint64_t word);

/* Each gives a plain value if the pool has none. */
wide pool_number(const struct pool *pool, struct bench *bench);
struct span pool_text(const struct pool *pool, struct bench *bench);

/* An account that has done nothing yet, which is made in the world when it is first asked for. */
struct sc_address new_account(struct world *world, const char *name);
