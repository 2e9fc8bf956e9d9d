/* replay.h: runs a test's call on its WASM, as the network would, and compares how the two ended. */
#pragma once

#include "suite/calls.h"
#include "tx/run.h"
#include "world/amend.h"

struct replay_input {
    const struct test_call *call;
    struct store *store;
    uint64_t ceiling;
    struct hash seed;
    enum trace_mode trace_mode;
    amendment_list amendments;
};

/* How much of the test's ledger is shown as the network would have it. The first that agrees with the test is taken. */
enum realism { WITH_ACCOUNTS, WITH_LIFETIMES, AS_IN_THE_TEST };

struct replay {
    struct arena arena;
    struct world world;
    struct run run;
    bool test_failed;       /* the call did, as its test may have wanted */
    const char *difference; /* null, or how it ended otherwise than in its test */
    bool is_excused;        /* the difference is no fault of the contract's */

    /* Private. */
    struct replay_input input;
    enum realism realism;
    LIST(struct mock_turn) turns;
    bool mock_was_surprised;
};

/* The run is metered. The replay lasts no longer than the call. */
struct replay *replay_call(const struct replay_input *input, struct error *error);

/* Runs the call again in the same world, with other arguments, so that there is nothing to compare. */
bool replay_with(struct replay *replay, struct sc_vec arguments, struct error *error);

void replay_free(struct replay *replay); /* takes null too */
