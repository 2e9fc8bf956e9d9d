/* stage.h: the ledger of one of a test's `Env`s, with the workspace's WASM in place of its native contracts and of the
 * builds that it imported. A mock gets code with no bytes, which the host answers for. */
#pragma once

#include "ledger/ledger.h"
#include "suite/journal.h"
#include "suite/recording.h"
#include "world/store.h"

/* What stands for a native type or an imported build. */
struct role {
    const struct suite_contract *contract; /* null for a mock */
    const char *name;
    struct contract_code_entry code; /* empty for a mock, and after a fault */
    const struct vm_module *module;  /* of that code, or null */
    const char *fault;               /* null, or why its contract has no WASM */
    bool is_refused;                 /* the fault is that the network would not take it */
};

/* The roles of a recording, each read when it is first needed. */
struct cast {
    struct arena *arena;
    const struct suite_recording *recording;
    struct store *store;
    struct intern names;
    LIST(struct role *) roles;
};

const struct role *cast_contract(struct cast *cast, const struct suite_contract *contract);
const struct role *cast_type(struct cast *cast, struct span type);

/* The role, among those so far, whose code has this hash; or null. */
const struct role *cast_code(const struct cast *cast, struct span hash);

struct stage {
    struct cast *cast;
    struct ledger *ledger;

    /* Private. */
    struct ledger *base;
    struct arena arena, ledger_arena;
    size_t tidy_size;
    struct intern changed, addresses, hashes;
    LIST(const struct role *) natives;       /* by address */
    LIST(struct test_code) codes;            /* by hash */
    LIST(const struct role *) sharing_roles; /* whose native code is that of no bytes */
};

/* `base` gives the network's settings. The stage must not move. */
void stage_open(struct stage *stage, struct cast *cast, struct ledger *base);
void stage_close(struct stage *stage);

void stage_register(struct stage *stage, const struct recorded_native *native);
void stage_put(struct stage *stage, struct recorded_entry *recorded);

/* Its entry is null if there is none. */
struct ledger_item stage_item(const struct stage *stage, struct ledger_key key);

/* Null if the contract there has other code, or if there is none. */
const struct role *stage_role_at(const struct stage *stage, const struct sc_address *address);

/* Gives the ledger the call's header, and the call the hashes of the code that stands in. A constructor's code is then
 * in the ledger, and in `call->code`. Returns the role that is called, or null if it is other code or none. */
const struct role *stage_prepare(struct stage *stage, struct recorded_call *call);
