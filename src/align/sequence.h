/* sequence.h: pairs the landmarks of two flows so that both keep their order, as a diff pairs lines. */
#pragma once

#include "align/flow.h"

/* A deployed function and its twin, whose nodes are being given partners. */
struct pairing {
    struct arena *arena;
    struct flow deployed, twin;
    const uint32_t *known; /* by twin function: the deployed function that a call of it became, or VM_NO_FUNCTION */
};

/* Which calls may be paired. */
enum leniency {
    PAIR_KEPT_CALLS,     /* those of like functions that do not conflict, unless the twin's is expanded */
    PAIR_EXPANDED_CALLS, /* expanded ones too */
    PAIR_CONFLICTING_CALLS,
    PAIR_ANY_CALLS,
};

/* Pairs those that have no partner yet, so a second call finds what moved. Returns how many pairs it made. */
size_t sequence_pair(struct pairing *pairing, enum leniency leniency);

/* How alike two functions are, from 0 to SKETCH_SAME. wasm-opt keeps one body for several functions that differ only
 * in constants, and leaves of each a stub that calls it. `is_stub` says whether the deployed one looks like that. */
unsigned functions_likeness(const struct program *deployed, uint32_t function, const struct program *twin,
                            uint32_t twin_function, bool *is_stub);

static inline unsigned calls_likeness(const struct pairing *pairing, const struct node *call, const struct node *twin) {
    bool is_stub;
    return functions_likeness(pairing->deployed.program, call->immediate, pairing->twin.program, twin->immediate,
                              &is_stub);
}

/* Whether two calls pass different constants in the same place. */
bool calls_conflict(const struct pairing *pairing, const struct node *call, const struct node *twin);

static inline void pairing_join(struct pairing *pairing, uint32_t deployed, uint32_t twin) {
    pairing->deployed.nodes.items[deployed].partner = twin;
    pairing->twin.nodes.items[twin].partner = deployed;
}
