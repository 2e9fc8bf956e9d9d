/* instance.h: one instance of a contract's code, which the files of this folder share. */
#pragma once

#include "host/frame.h"
#include "host/wasm/contract_module.h"
#include "host/wasm/wasm.h"

struct wasm_instance {
    struct vm_instance vm; /* first, so that its callbacks find the rest */
    struct host *host;
    const struct contract_module *module;
    int64_t fuel_given; /* of which what vm.fuel lacks has not been charged yet */
    LIST(val) handles;  /* the objects that the contract has been given, by its own handles */
    struct wasm_instance *below;
    size_t height; /* of the stack of instances, with this one */
};

/* The callback for every import. */
uint64_t wasm_dispatch(struct vm_instance *vm, uint32_t function, const uint64_t *args);
