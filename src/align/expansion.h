/* expansion.h: settles, for one pair of functions, which of the twin's callees wasm-opt inlined. It pairs the two with
 * one choice after another, and keeps the choice that leaves least unexplained. */
#pragma once

#include "align/sequence.h"

struct expander {
    const struct program *deployed, *twin;
    const uint32_t *known; /* see struct pairing */
    bool *expand;          /* by twin function; between calls, its `likely_inlined` */
    size_t work;           /* the nodes of all the pairings so far */
};

/* The best pairing of landmarks. It has an arena of its own, which the caller frees before `scratch`. */
struct pairing expansion_settle(struct expander *expander, struct arena *scratch, uint32_t function,
                                uint32_t twin_function);
