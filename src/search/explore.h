/* explore.h: looks for arguments that take one function somewhere new, or further than before. It keeps those, and
 * changes them again. */
#pragma once

#include "search/feedback.h"
#include "search/mutate.h"

struct explorer {
    struct bench *bench;
    struct world *world; /* no run is committed to it */
    const struct callee *callee;
    struct pool *pool;
    uint64_t patience; /* it gives up after this many runs with no news; 0 for never */

    /* Is told of each run that succeeded or hit a limit. False if the input is a dead end, and must not be kept. */
    bool (*on_run)(void *context, const struct sc_val *args, struct run *run, enum news news);
    void *context;
    bool is_done; /* for `on_run` to set */

    struct feedback feedback;

    /* Private. */
    struct arena arena;
    LIST(struct kept_input) inputs; /* numbered as the feedback has them */
    size_t kept_bytes;
    struct intern tried;
    uint64_t last_news;
};

/* Runs an input, unless it has been run before. */
void explorer_offer(struct explorer *explorer, struct sc_val *args);

/* The same on watched code. One that `is_needed` is run even if it has been. The comparisons live in the arena. */
comparison_list explorer_watch(struct explorer *explorer, struct sc_val *args, bool is_needed, struct arena *arena);

/* Goes on from the inputs that were offered, until the bench's runs are spent. */
void explorer_run(struct explorer *explorer);

void explorer_free(struct explorer *explorer);

static inline struct mutator explorer_mutator(struct explorer *explorer, struct arena *arena) {
    return (struct mutator){explorer->bench, explorer->world, explorer->callee, explorer->pool, .arena = arena};
}

/* solve.c: offers the inputs that would turn each comparison which one of this input's numbers or lengths decides. */
void solve_comparisons(struct explorer *explorer, const struct sc_val *args);
