/* match.h: finds, for each instruction of a deployed function, the instruction of its twin that it came from. */
#pragma once

#include "align/sequence.h"

/* Gives partners to the landmarks. */
void match_landmarks(struct pairing *pairing);

/* Then to the other instructions, by the landmarks that they serve or lie between. */
void match_details(struct pairing *pairing);

/* For each deployed node, the twin node whose location it takes: its partner, or for an instruction that wasm-opt made
 * up, a neighbour's. A call with no partner gets NO_NODE. */
uint32_t *match_origins(const struct pairing *pairing);
