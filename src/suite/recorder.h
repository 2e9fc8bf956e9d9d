/* recorder.h: makes a recording of a workspace: builds its contracts, and runs its tests. */
#pragma once

#include "cargo/contracts.h"
#include "cargo/tests.h"
#include "suite/recording.h"

struct recorder {
    struct workspace workspace;
    struct contracts contracts;
    struct tests tests;
    const char *folder;
};

/* Builds the contracts. Waits for any other run in the workspace, and keeps others out until the program ends. */
bool recorder_open(struct recorder *recorder, struct arena *arena, const struct cargo_request *request,
                   const struct test_request *tests, struct error *error);

/* With `may_reuse`, the last recording serves if its tests passed and nothing has changed. Tests that fail are no
 * error.
 */
bool recorder_record(struct recorder *recorder, bool may_reuse, struct suite_recording *recording, struct error *error);

/* Runs the named tests once more, or else all, and shows nothing of them. `again` gets only its journals. */
bool recorder_repeat(struct recorder *recorder, word_list names, struct suite_recording *again, struct error *error);
