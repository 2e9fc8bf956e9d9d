/* found.c: ranks what was found. */
#include "search/found.h"

#include <stdlib.h>

/* A stranger who can stop a call for everyone is graver than a caller who can spoil only their own. */
enum gravity {
    BROKEN_BY_ANYONE,
    BROKEN_BY_A_SIGNER,
    BROKEN_BY_ARGUMENTS,
    GROWS_AND_FAILS,
    GROWS_ON,
    GROWS_AND_STOPS,
    NOTHING_GROWS
};

static enum gravity gravity_of_growth(const struct found_growth *growth) {
    if (growth->end == GROWTH_BREAKS)
        return growth->anyone ? BROKEN_BY_ANYONE : BROKEN_BY_A_SIGNER;
    return growth->end == GROWTH_FAILS ? GROWS_AND_FAILS : growth->end == GROWTH_OPEN ? GROWS_ON : GROWS_AND_STOPS;
}

static int by_growth(const void *a, const void *b) {
    const struct found_growth *left = a, *right = b;
    int order = ORDER(gravity_of_growth(left), gravity_of_growth(right));
    order = order ? order : ORDER(left->calls, right->calls);
    order = order ? order : strcmp(left->function, right->function);
    return order ? order : strcmp(left->contract, right->contract);
}

static enum gravity gravity_of(const struct found *found) {
    enum gravity gravity = found->growths.len ? gravity_of_growth(found->growths.items) : NOTHING_GROWS;
    return found->worst.reading.excesses.len ? MIN(gravity, BROKEN_BY_ARGUMENTS) : gravity;
}

struct ranked {
    struct found *found;
    uint64_t cost;
    size_t index;
};

static int by_gravity(const void *a, const void *b) {
    const struct ranked *left = a, *right = b;
    enum gravity gravity = gravity_of(left->found);
    int order = ORDER(gravity, gravity_of(right->found));
    if (!order && gravity < BROKEN_BY_ARGUMENTS)
        order = ORDER(left->found->growths.items->calls, right->found->growths.items->calls);
    order = order ? order : ORDER(right->cost, left->cost);
    return order ? order : ORDER(left->index, right->index);
}

void found_rank(struct search_results *results) {
    struct ranked *ranks = heap_calloc(results->all.len + 1, sizeof *ranks);
    for (size_t i = 0; i < results->all.len; i++) {
        struct found *found = results->all.items[i];
        if (found->growths.len)
            qsort(found->growths.items, found->growths.len, sizeof *found->growths.items, by_growth);
        ranks[i] = (struct ranked){found, found->worst.reading.total.of[results->metric], i};
    }
    qsort(ranks, results->all.len, sizeof *ranks, by_gravity);
    for (size_t i = 0; i < results->all.len; i++)
        results->all.items[i] = ranks[i].found;
    free(ranks);
}

change_list found_changes(const struct found *found, struct arena *arena) {
    change_list changes = changes_between(found->start.lines, found->worst.lines, arena);
    size_t kept = 0;
    for (size_t i = 0; i < changes.len; i++)
        if (change_row(&changes.items[i])->kind == ROW_LINE)
            changes.items[kept++] = changes.items[i];
    changes.len = kept ? kept : changes.len;
    return changes;
}

const struct row *found_grown_row(const struct found *found, enum metric metric, struct arena *arena) {
    change_list changes = found_changes(found, arena);
    const struct change *most = NULL;
    for (const struct change *change = changes.items; change < LIST_END(changes); change++)
        if (change_row(change)->kind == ROW_LINE &&
            change_size(change, metric, GROWN) > (most ? change_size(most, metric, GROWN) : 0))
            most = change;
    return most ? change_row(most) : NULL;
}
