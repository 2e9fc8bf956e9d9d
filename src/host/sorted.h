/* sorted.h: how the real host searches a sorted list and rebuilds a map, for lists of any kind.
 * The functions are inline so that each user gets its own comparison compiled in.
 *
 * What each function mirrors in the real host:
 *   sorted_search = host/metered_map.rs: find, charge_binsearch; host/metered_vector.rs:
 *       binary_search_by_pre_rust_182
 *   sorted_charge_check = host/metered_map.rs: from_map
 *   sorted_charge_rebuild = host/metered_map.rs: from_exact_iter */
#pragma once

#include "host/meter.h"

struct sorted {
    const void *items; /* each starts with its key */
    size_t len, stride;
    uint64_t declared_size; /* of an item */
    int (*compare)(struct meter *meter, const void *a, const void *b);
};

static inline const void *sorted_item(struct sorted list, size_t index) {
    return (const char *)list.items + index * list.stride;
}

/* What a search costs before its comparisons. */
static inline void sorted_charge_search(struct host *h, size_t len, uint64_t declared_size) {
    unsigned bits = len ? 64 - (unsigned)__builtin_clzll(len) : 0;
    charge_copy(h, declared_size * (1 + bits));
}

/* The comparisons of a search, in the real host's order. `*index` is where the key is, or where it belongs. */
static inline bool sorted_probe(struct meter *meter, struct sorted list, const void *key, size_t *index) {
    size_t low = 0, high = list.len;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = list.compare(meter, sorted_item(list, middle), key);
        if (order == 0) {
            *index = middle;
            return true;
        }
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return false;
}

static inline bool sorted_search(struct host *h, struct sorted list, const void *key, size_t *index) {
    sorted_charge_search(h, list.len, list.declared_size);
    return sorted_probe(&(struct meter){.host = h}, list, key, index);
}

/* Checks the order of each pair of neighbours that has one of `count` items from `start`; for none, of the pair on both
 * sides of that place. */
static inline void sorted_check_around(struct meter *meter, struct sorted list, size_t start, size_t count) {
    for (size_t i = MAX(start, 1); i <= start + count && i < list.len; i++)
        if (list.compare(meter, sorted_item(list, i - 1), sorted_item(list, i)) >= 0)
            meter_fail(meter, SCE_OBJECT, SCEC_INVALID_INPUT, "a map's keys are not in ascending order");
}

/* A map keeps the bill for checking all of its pairs. Around a change, take out the old pairs and add the new ones. */

static inline void sorted_unbill(struct host *h, struct sorted list, size_t start, size_t count, struct bill *checks) {
    struct bill old = {0};
    sorted_check_around(&(struct meter){h, &old, 0}, list, start, count);
    bill_subtract(checks, &old);
}

static inline void sorted_bill(struct host *h, struct sorted list, size_t start, size_t count, struct bill *checks) {
    sorted_check_around(&(struct meter){h, checks, 0}, list, start, count);
}

/* What it costs to make a map of a list that is ready. */
static inline void sorted_charge_check(struct host *h, struct sorted list, const struct bill *checks, unsigned depth) {
    charge_copy(h, list.len * list.declared_size);
    if (!bill_pay(h, checks))
        sorted_check_around(&(struct meter){h, NULL, depth}, list, 0, list.len);
}

/* What each change to a map ends with. */
static inline void sorted_charge_rebuild(struct host *h, struct sorted list, const struct bill *checks) {
    charge_list(h, list.len, list.declared_size);
    sorted_charge_check(h, list, checks, 0);
}
