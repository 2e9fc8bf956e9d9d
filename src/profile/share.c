/* share.c: the largest remainder method. */
#include "profile/share.h"

#include "profile/ranking.h"

bool share_out(uint64_t amount, uint64_t *weights, size_t count) {
    uint64_t whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += weights[i];
    if (!whole)
        return false;

    struct arena scratch = {0};
    ranking remainders = {0};
    uint64_t left = amount;
    for (size_t i = 0; i < count; i++) {
        if (!weights[i])
            continue;
        uint64_t share = share_of(amount, weights[i], whole);
        ranking_add(&remainders, &scratch, i,
                    amount * weights[i] - share * whole); /* both wrap, and the wraps cancel */
        weights[i] = share;
        left -= share;
    }
    ranking_select(&remainders, left);
    for (size_t i = 0; i < left; i++)
        weights[remainders.items[i].row]++;
    arena_free(&scratch);
    return true;
}
