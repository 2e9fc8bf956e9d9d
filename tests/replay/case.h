/* case.h: a transaction and its ledger, ready to be given to the host as often as a test likes. */
#pragma once

#include "host/host.h"
#include "ledger/ledger.h"

struct test_case {
    struct ledger *ledger;
    struct host_input input; /* as a validator's, but without a module cache or a trace */
};

/* From a binary envelope and a snapshot's text, which must last as long as the arena. */
bool case_parse(struct test_case *test, struct arena *arena, struct span envelope, struct span state,
                struct error *error);

/* From a folder with tx.b64 and state.json.gz. */
bool case_load(struct test_case *test, struct arena *arena, const char *folder, struct error *error);
