/* ranking.c: sorts by a total order, so that the result does not depend on the C library. Sharing out a fee ranks every
 * stack, and qsort's calls and mispredicted branches took a twentieth of a profile. */
#include "profile/ranking.h"

#include <stdlib.h>

static bool is_before(const struct rank *a, const struct rank *b) {
    return (a->value > b->value) | ((a->value == b->value) & (a->row < b->row));
}

/* Sorts `ranks`, of which `copy` is a copy that may be overwritten. */
static void merge_sort(struct rank *ranks, struct rank *copy, size_t count) {
    if (count < 2)
        return;
    merge_sort(copy, ranks, count / 2);
    merge_sort(copy + count / 2, ranks + count / 2, count - count / 2);
    const struct rank *left = copy, *middle = copy + count / 2, *right = middle, *end = copy + count;
    while (left < middle && right < end) {
        bool is_right = is_before(right, left);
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

/* Quickselect. If its pivots are poor for too long, what is left is sorted. */
void ranking_select(ranking *ranks, size_t count) {
    enum { ROUND_LIMIT = 48 };
    struct rank *items = ranks->items;
    size_t low = 0, high = ranks->len;
    for (int round = 0; low < count && count < high; round++) {
        if (round == ROUND_LIMIT) {
            ranking_sort(&(ranking){items + low, high - low, high - low});
            return;
        }
        size_t split = low, middle = low + (high - low) / 2;
        struct rank pivot = items[middle];
        items[middle] = items[high - 1];
        for (size_t i = low; i < high - 1; i++) {
            struct rank item = items[i];
            items[i] = items[split];
            items[split] = item;
            split += is_before(&item, &pivot);
        }
        items[high - 1] = items[split];
        items[split] = pivot;
        if (split < count)
            low = split + 1;
        else
            high = split;
    }
}
