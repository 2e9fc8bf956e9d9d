/* upload.h: what each WASM function adds to an upload's fee, for the rules that look for waste. It lasts as long as the
 * builder does. */
#pragma once

#include "profile/profile.h"
#include "vm/module.h"

struct function_share {
    uint32_t function;  /* its row in the profile; PROFILE_NONE for an import */
    struct place place; /* of its definition, which functions of one name need not share */
    bool is_own;        /* the user wrote it, and no macro did */
    uint64_t bytes, fee;
    LIST(struct direct_call {
        uint32_t callee; /* an index of the module */
        uint32_t stack;
    })
    calls;
};

struct upload_shares {
    const struct vm_module *module;
    struct function_share *functions; /* by the module's index. Imports share their section's fee evenly. */
};
