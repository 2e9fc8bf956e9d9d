/* calls.h: goes through the calls of a recording, each with its ledger as it was. Only one journal is open at a time.
 */
#pragma once

#include "suite/stage.h"

enum callee_kind { CALLEE_OWN, CALLEE_ASSET, CALLEE_OTHER, CALLEE_MOCK };

/* It lasts only for the callback, but for its strings, which live in the cast's arena. */
struct test_call {
    const char *id;               /* FULL_TEST@NUMBER */
    const char *test, *full_test; /* as the test program names it, and as recording.h does */
    const char *package;          /* of the test */
    const char *contract, *function;
    enum callee_kind kind;
    const char *file; /* of the test */
    uint32_t line;

    const char *obstacle; /* null, or why it cannot be replayed */
    bool is_refused;      /* the obstacle is that the network would not take the contract's code */
    const struct recorded_call *recorded;
    struct stage *stage;
};

struct call_visitor {
    void *context;
    bool (*wants_test)(void *context, const char *full_test); /* null for all */
    bool (*on_call)(void *context, const struct test_call *call, struct error *error);

    /* Null, or is told of each function of the workspace's that a test ran natively, at any depth. */
    void (*on_reached)(void *context, const char *contract, struct span function);
};

/* `base` gives the network's settings. */
bool calls_visit(struct cast *cast, struct ledger *base, const struct call_visitor *visitor, struct error *error);
