/* state.h: what the host knows while it runs a transaction, and how it fails.
 *
 * Nearly every step of the host charges, and any charge can fail, so a failure jumps to the nearest host_try. Nothing
 * that can be jumped over may hold a malloc. Memory comes from the run's arena, after it has been charged for; values
 * in it are never changed, so a "clone" is only a charge. */
#pragma once

#include "host/host.h"
#include "host/sizes.h"
#include "host/val.h"

#include <setjmp.h>

/* Values nest no deeper than this, and neither do frames. */
enum { HOST_DEPTH_LIMIT = 100 };

struct cost_model {
    struct cost_term cpu, memory;
};

struct budget {
    uint64_t cpu, cpu_limit;
    uint64_t memory, memory_limit; /* net of refunds */
    uint64_t peak_memory;          /* as of the last refund */
    uint64_t refunded;
    struct trace_tally fuel; /* the other tallies are in the trace */
    struct cost_model models[COST_TYPE_COUNT];
};

struct host {
    struct trace *trace; /* never null */
    struct arena *arena;
    struct frame *frame; /* the innermost */
    LIST(struct object) objects;
    struct budget budget;

    const struct host_input *input;
    struct host_result *result;
    struct storage *storage;
    LIST(struct recorded_event) events;
    struct auth *auth;
    struct prng *prng;          /* seeds each frame's */
    struct wasm_instance *wasm; /* the newest of those that are alive */
    struct journal *journal;    /* null if it is off */
    uint32_t turns;             /* the last that was given out */
    struct buf scratch;

    sigjmp_buf *catcher;
    struct sc_error error; /* the last that was raised */
    char cause[512];
};

/* Runs `body`, and says whether it returned. If it did not, h->error is why, and the trace is back where it was. The
 * caller then raises it again, recodes it or recovers. */
bool host_try(struct host *h, void (*body)(struct host *, void *), void *data);

_Noreturn void host_raise(struct host *h, enum sc_error_type type, uint32_t code, const char *format, ...)
    PRINTF_LIKE(4);

/* Raises what was caught. */
_Noreturn void host_raise_again(struct host *h);

/* Raises another error for what was caught. The place of the failure stays, and its cause follows the new words. */
_Noreturn void host_recode(struct host *h, enum sc_error_type type, uint32_t code, const char *words);

/* Forgets what was caught. */
void host_recover(struct host *h);

/* Whether a contract may go on after what was caught: not after an exhausted budget, a key outside the footprint or an
 * internal error. */
bool host_can_recover(const struct host *h);
