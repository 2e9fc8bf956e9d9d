/* floats.h: where a module that is decoded, but not valid, has floating point. */
#pragma once

#include "vm/module.h"

struct vm_float_use {
    uint32_t function, offset;
    bool is_call; /* of a function that leads to floats. Otherwise the instruction is on floats itself. */
};

typedef LIST(struct vm_float_use) vm_float_uses;

/* One use for each function that has any: first those that have floats, then their callers, and so on outwards. */
vm_float_uses vm_find_floats(struct arena *arena, const struct vm_module *module);
