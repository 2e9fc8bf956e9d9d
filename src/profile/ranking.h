/* ranking.h: the rows of a table, largest value first. Equal values keep the order of their rows. */
#pragma once

#include "base/arena.h"

struct rank {
    uint32_t row;
    uint64_t value;
};

typedef LIST(struct rank) ranking;

static inline void ranking_add_always(ranking *ranks, struct arena *arena, size_t row, uint64_t value) {
    LIST_PUSH(arena, ranks, (struct rank){(uint32_t)row, value});
}

/* A row whose value is zero is left out. */
static inline void ranking_add(ranking *ranks, struct arena *arena, size_t row, uint64_t value) {
    if (value)
        ranking_add_always(ranks, arena, row, value);
}

void ranking_sort(ranking *ranks);

/* Quicker: puts first, in any order, the `count` rows that would be sorted there. */
void ranking_select(ranking *ranks, size_t count);
