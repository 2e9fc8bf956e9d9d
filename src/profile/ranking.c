/* ranking.c: sorts by a total order, so that the result does not depend on the C library. */
#include "profile/ranking.h"

#include <stdlib.h>

static int by_value(const void *left, const void *right) {
    const struct rank *a = left, *b = right;
    return a->value != b->value ? ORDER(b->value, a->value) : ORDER(a->row, b->row);
}

void ranking_sort(ranking *ranks) {
    if (ranks->len)
        qsort(ranks->items, ranks->len, sizeof *ranks->items, by_value);
}
