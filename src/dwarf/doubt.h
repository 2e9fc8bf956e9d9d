/* doubt.h: the evidence that a twin was built from other source than the deployed code. */
#pragma once

#include "dwarf/sequence.h"

enum { KEPT_CONFLICTS = 16 };

struct doubts {
    size_t landmarks, unmatched;     /* of the deployed code */
    size_t conflicts;                /* differences that no pass of wasm-opt is known to make */
    uint32_t places[KEPT_CONFLICTS]; /* the twin's offsets of the first of those; 0 where it has none */
    bool gave_up;                    /* the two are so unlike that alignment stopped */
};

/* Takes a finished pairing, and what match_origins made of it. */
void doubts_add(struct doubts *doubts, const struct pairing *pairing, const uint32_t *origins);
