/* ranking.c: sorts by a total order, so that the result does not depend on the C library. Sharing out a fee sorts every
 * stack, and qsort's calls and mispredicted branches took a twentieth of a profile. */
#include "profile/ranking.h"

#include <stdlib.h>

/* Sorts `ranks`, of which `copy` is a copy that may be overwritten. */
static void merge_sort(struct rank *ranks, struct rank *copy, size_t count) {
    if (count < 2)
        return;
    merge_sort(copy, ranks, count / 2);
    merge_sort(copy + count / 2, ranks + count / 2, count - count / 2);
    const struct rank *left = copy, *middle = copy + count / 2, *right = middle, *end = copy + count;
    while (left < middle && right < end) {
        bool is_right = (right->value > left->value) | ((right->value == left->value) & (right->row < left->row));
        *ranks++ = *(is_right ? right : left);
        right += is_right;
        left += !is_right;
    }
    while (left < middle)
        *ranks++ = *left++;
    while (right < end)
        *ranks++ = *right++;
}

void ranking_sort(ranking *ranks) {
    if (ranks->len < 2)
        return;
    size_t size = ranks->len * sizeof *ranks->items;
    struct rank *copy = memcpy(heap_realloc(NULL, size), ranks->items, size);
    merge_sort(ranks->items, copy, ranks->len);
    free(copy);
}
