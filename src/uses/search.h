/* search.h: what the two uses of --search share: that of any job, and that of a test suite. */
#pragma once

#include "search/search.h"
#include "shell/jobs.h"
#include "uses/use.h"

struct searching {
    struct session *session;
    struct examples examples;
    struct search_results results;

    /* Private. */
    uint64_t runs;
    const char *folder;
    struct jobs jobs;
};

/* Reads the options, takes over the job's context and the report, and catches the first Ctrl-C. */
struct searching *searching_begin(struct session *session, struct error *error);

bool searching_is_interrupted(void);

/* Searches from a measured call. `contract` is null, or the name that the source has for its contract. One of many
 * searches is a job, whose result or error comes with searching_end. */
bool searching_take(struct searching *searching, const struct measurement *measurement, const char *contract,
                    struct error *error);

/* `ok` is how the job went. */
bool searching_end(struct searching *searching, bool ok, struct error *error);
