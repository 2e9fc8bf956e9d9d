/* precedent.h: spares a call its discovery, if it needs what the last calls of its function needed.
 *
 * The transaction is built from a guess: their footprint, and their authorisation with this call's arguments in it.
 * The metered run then proves that a discovery would have found just that (host_input's `is_guess`), or it is dropped
 * and the call goes the long way. So precedents change the time that a call takes, and nothing else. */
#pragma once

#include "tx/run.h"

/* For the calls of one world and its forks. A zeroed one is empty and ready. */
struct precedents {
    struct arena arena;
    struct intern functions;
    LIST(struct precedent) items; /* numbered alike */
};

/* The same as discover_call and then run_meter. */
bool precedents_meter(struct precedents *precedents, struct world *world, struct run *run,
                      const struct host_function *function, const struct hash *source, const char *label,
                      enum trace_mode mode, struct error *error);

void precedents_free(struct precedents *precedents);
