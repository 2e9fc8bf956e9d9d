/* search.h: starts from one call, and looks for the arguments and for the other calls that make it dearer.
 * docs/search.md explains the method. The same input always gives the same answer. */
#pragma once

#include "search/examples.h"

struct search_input {
    struct world *world; /* as it was before the call. It is left so. */
    struct run *run;     /* traced; of a call of a contract */
    const struct profile *profile;
    const char *contract, *id; /* as the report names them. Either may be null. */
    const char *label;         /* that the call's nonces came from */
    const struct examples *examples;

    enum metric metric;
    uint64_t ceiling;
    uint64_t runs; /* 0 for the default */
    struct hash seed;
    const volatile sig_atomic_t *is_interrupted;

    const char *folder; /* for the cases of what breaks */
    bool wants_folder;  /* so the worst input's case is written even if it breaks nothing, and failing to is an error */
    bool is_in_scenario; /* so `repeat` is given a step */
};

/* The result lives in the arena. */
struct found *search_call(const struct search_input *input, struct arena *arena, struct error *error);
