/* doubt.h: the evidence that a twin was built from other source than the deployed code. */
#pragma once

#include "align/sequence.h"

struct doubts {
    size_t landmarks, unmatched; /* of the deployed code */
    LIST(uint32_t) conflicts;    /* offsets in the twin of differences that no pass of wasm-opt is known to make */
    bool gave_up;                /* the two are so unlike that alignment stopped */
};

/* Takes a finished pairing, and what match_origins made of it. */
void doubts_add(struct doubts *doubts, struct arena *arena, const struct pairing *pairing, const uint32_t *origins);
