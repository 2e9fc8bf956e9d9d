/* suite.h: the source of calls that is a test suite. It is the job's `input`.
 *
 * Without --only it measures every call that can be replayed, as a step that is named by the call's id. A use that
 * wants more than the measurement reads `call` and `replay` during `on_measure`. To replay other code, change a
 * contract's `code` in the recording, and run the job again. */
#pragma once

#include "sources/job.h"
#include "suite/recorder.h"
#include "suite/replay.h"

struct suite {
    struct suite_recording recording;
    struct recorder *recorder; /* null after --recording */
    bool is_partial;           /* some tests of its packages were not asked for */

    /* What the use may set. Each may be null, and is given the job's context. */
    bool (*wants_test)(void *context, const char *full_test);
    bool (*wants_call)(void *context, const struct test_call *call);
    void (*on_obstacle)(void *context, const struct test_call *call); /* for a call that cannot be replayed */
    void (*on_reached)(void *context, const char *contract, struct span function, bool is_metered);

    /* The calls may be shared among jobs, as those callbacks and `on_measure` keep nothing but by jobs_deliver. */
    bool may_share;

    bool wants_deployments; /* after the calls, each chosen contract's, as a step PACKAGE::(deploy) */

    /* What is being measured: a call and its replay, or else a contract's deployment. */
    const struct test_call *call;
    struct replay *replay;
    const struct suite_contract *deployed;
};

/* The Cargo options of `test`, as the WASM's build and the tests' take them. */
void suite_requests(const struct options *options, struct arena *arena, struct cargo_request *request,
                    struct test_request *tests);
