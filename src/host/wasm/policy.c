/* policy.c: the figures of the real host's budget/wasmi_helper.rs, and the defaults of its engine that it keeps. */
#include "host/wasm/policy.h"

const struct vm_policy soroban_policy = {
    .fuel = {[VM_FUEL_BASE] = 1, [VM_FUEL_ENTITY] = 3, [VM_FUEL_LOAD] = 2, [VM_FUEL_STORE] = 1, [VM_FUEL_CALL] = 67},
    .locals_per_fuel = 8,
    .bytes_per_fuel = 64,
    .elements_per_fuel = 8,
    .caller_limit = 1024,
    .value_limit = 131072,
};
