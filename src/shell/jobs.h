/* jobs.h: spreads pieces of work over the cores. Each runs in a fork, so it sees the caller's data as it was when it
 * was started, and changes none of it. What the pieces deliver, warn of and fail with reaches the caller in their
 * order, so nothing depends on how many ran at once. A fork takes about a millisecond, and what it adds to a cache is
 * lost with it. So a long piece gets a fork of its own, and short ones share a few. */
#pragma once

#include "base/error.h"
#include "shell/packet.h"

#include <signal.h>

typedef bool jobs_work(void *context, struct error *error);

/* Packs or unpacks the data, as packet.h says, and returns it. */
typedef void *jobs_carry(struct packet *packet, void *data);
typedef void jobs_take(void *context, void *data);

/* Has the process that started the work take the data; at once, if that is this one. The context is older than the
 * forks. */
void jobs_deliver(jobs_carry *carry, void *data, jobs_take *take, void *context);

/* Long pieces. With `limit` set, a zeroed one is ready. */
struct jobs {
    uint64_t limit; /* on those that run at once; 0 for one on each core */

    /* Private. */
    struct arena arena;
    LIST(struct worker) workers;
    size_t first_running, running;
    bool has_failed;
};

/* Waits until fewer than the limit are running, and starts the work. Once one has failed, no other is started. */
void jobs_start(struct jobs *jobs, jobs_work *work, void *context);

/* Takes the deliveries up to the first failure, and frees the jobs. They are unpacked into the arena, or without one
 * last only while they are taken. */
bool jobs_finish(struct jobs *jobs, struct arena *arena, struct error *error);

/* Short pieces. Each fork runs `work`, which goes through all the pieces and does
 * those that it can claim. Nothing is forked for one job. A limit of 0 is one on each core, up to a few. */
bool jobs_share(uint64_t limit, jobs_work *work, void *context, struct error *error);

/* Whether the next piece is this process's. Outside a shared work, it always is. */
bool jobs_claim(void);

/* Catches the first Ctrl-C, which then sets this flag, for every job too. */
const volatile sig_atomic_t *jobs_catch_interrupt(void);
