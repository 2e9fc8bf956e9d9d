/* contract_module.h: what the host knows of a piece of code without running it. Finding it out charges nothing, so it
 * is done once for each hash, and the charges of parsing are made apart from it. */
#pragma once

#include "host/fn/functions.h"
#include "vm/vm.h"

/* Why the network refuses code at some stage. */
struct refusal {
    const char *cause; /* null if it does not */
    enum sc_error_type type;
    enum sc_error_code code;
};

struct contract_module {
    struct trace_module traced;
    struct refusal parsing; /* if refused here, the rest is not set */
    struct refusal linking, counting;

    struct vm_program *program;
    struct vm_spares *spares;       /* its cache's */
    struct module_watcher *watcher; /* likewise, or null */
    uint32_t protocol;
    struct contract_code_cost_inputs cost_inputs;
    bool exports_memory;

    uint32_t import_symbols;    /* the distinct names of imported functions */
    const struct host_fn **fns; /* by function index */
    const char **fn_names;
};

/* The module of that hash, which is made from a copy of the code if it is new. */
const struct contract_module *module_cache_get(struct module_cache *cache, const struct hash *hash, struct span code);
