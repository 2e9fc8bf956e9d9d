/* modules.h: decoded WASM modules, kept from one transaction to the next. */
#pragma once

#include "base/error.h"
#include "xdr/entries.h"

struct module_cache *module_cache_new(void);

/* A cache for a search. Its code leaves the operands of its comparisons in the trace, and the watcher is told each
 * number, text and address that the code has the host compare. The value lasts only for the call. */
struct module_watcher {
    void (*on_compared)(struct module_watcher *watcher, const struct sc_val *value);
};

struct module_cache *module_cache_watched(struct module_watcher *watcher);

void module_cache_free(struct module_cache *cache); /* after every trace that points into it */

/* The cost inputs that an upload stores with this code, or why the network refuses it. */
bool module_cost_inputs(struct module_cache *cache, const struct hash *hash, struct span code,
                        struct contract_code_cost_inputs *inputs, struct error *error);

/* The protocol of the SDK that built the code. */
uint32_t module_protocol(struct module_cache *cache, const struct hash *hash, struct span code);
