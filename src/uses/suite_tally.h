/* suite_tally.h: sums up a suite's calls as they stream by. It keeps their totals, and none of their profiles. */
#pragma once

#include "advice/merge.h"
#include "out/suite.h"
#include "uses/priced_call.h"

/* A zeroed one, with an arena and its summary's metric, is ready. */
struct tally {
    struct arena *arena;
    struct suite_summary summary;

    /* Private. */
    struct merger findings;
    struct intern texts, functions, lines, files;
    struct intern reached, reported; /* functions that ran natively, and those that a replay or a remark has */
    LIST(struct function_tally) function_tallies;
};

void tally_obstacle(struct tally *tally, const struct test_call *call);

/* Returns whether that is news. */
bool tally_reached(struct tally *tally, const char *contract, struct span function, bool is_metered);

/* Returns whether the call has a trustworthy price. */
bool tally_call(struct tally *tally, const struct priced_call *priced);

void tally_deployment(struct tally *tally, const struct suite_contract *contract,
                      const struct measurement *measurement);

/* Works out the medians and the uncalled functions, and sorts the tables. */
void tally_finish(struct tally *tally, const struct suite_recording *recording, struct store *store);
