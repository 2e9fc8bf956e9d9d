/* jobs.h: spreads long pieces of work over the cores. Each runs in a fork, so it sees the caller's data as it was when
 * it was started, and changes none of it. Results, warnings and errors are handed over at the end, in the order in
 * which the pieces were started. So nothing depends on how many ran at once. A fork takes about a millisecond. */
#pragma once

#include "base/error.h"
#include "shell/packet.h"

#include <signal.h>

/* With `limit` set, a zeroed one is ready. */
struct jobs {
    uint64_t limit; /* on those that run at once; 0 for one on each core */

    /* Private. */
    struct arena arena;
    LIST(struct worker) workers;
    size_t first_running, running;
    bool has_failed;
};

/* Does a piece of work, and packs its result. */
typedef bool jobs_work(void *context, struct packet *result, struct error *error);

/* Waits until fewer than the limit are running, and starts the work. Once one has failed, no other is started. */
void jobs_start(struct jobs *jobs, jobs_work *work, void *context);

/* Waits for all, and gives `take` each result to unpack into the arena, up to the first failure. Frees the jobs. */
bool jobs_finish(struct jobs *jobs, void (*take)(void *context, struct packet *result), void *context,
                 struct arena *arena, struct error *error);

/* Catches the first Ctrl-C, which then sets this flag, for every job too. */
const volatile sig_atomic_t *jobs_catch_interrupt(void);
