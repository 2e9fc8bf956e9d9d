/* share.h: divides a whole number in proportion, losing nothing. */
#pragma once

#include "base/arena.h"

/* amount * part / whole, rounded down. Nothing of a whole that is zero. */
static inline uint64_t share_of(uint64_t amount, uint64_t part, uint64_t whole) {
    return whole ? (uint64_t)((unsigned __int128)amount * part / whole) : 0;
}

/* Replaces each weight by its share of `amount`. What rounding leaves over goes to the largest remainders, and among
 * equals to the earliest. Returns false, and changes nothing, if all the weights are zero. */
bool share_out(uint64_t amount, uint64_t *weights, size_t count);
