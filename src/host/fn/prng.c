/* prng.c: the host functions that draw random numbers.
 * Their results follow the Rust crate rand 0.8, which scales a draw by multiplying and rejects some draws. It has one
 * rule of rejection for a range and another for a shuffle.
 *
 * What each function mirrors in the real host:
 *   host_prng_reseed = host.rs: prng_reseed
 *   host_prng_* = host/prng.rs: bytes_new, u64_in_inclusive_range, vec_shuffle */
#include "host/prng.h"
#include "host/fn/functions.h"

#include <inttypes.h>

enum { BYTES_PER_DRAW = 16 }; /* as charged, however many draws are rejected */

val host_prng_reseed(struct host *h, const val *arg) {
    struct span seed = object_visit(h, arg[0])->bytes;
    charge_copy(h, PRNG_SEED_SIZE);
    if (seed.len != PRNG_SEED_SIZE)
        host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_SIZE, "a seed has %d bytes, not %zu", PRNG_SEED_SIZE, seed.len);
    prng_reseed(h, prng_of_frame(h), seed.data);
    return VAL_VOID;
}

val host_prng_bytes_new(struct host *h, const val *arg) {
    struct prng *prng = prng_of_frame(h);
    uint32_t len = val_u32(arg[0]);
    charge_list(h, len, 1);
    budget_charge(h, COST_CHACHA20_DRAW_BYTES, len);
    uint8_t *bytes = arena_alloc(h->arena, len);
    chacha_draw(&prng->stream, bytes, len);
    return object_new_bytes(h, TAG_BYTES, span_make(bytes, len));
}

val host_prng_u64_in_inclusive_range(struct host *h, const val *arg) {
    struct prng *prng = prng_of_frame(h);
    uint64_t low = arg[0], high = arg[1], count = high - low + 1;
    if (low > high)
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "no number is from %" PRIu64 " up to %" PRIu64, low, high);
    budget_charge(h, COST_CHACHA20_DRAW_BYTES, BYTES_PER_DRAW);
    if (count == 0)
        return chacha_draw_number(&prng->stream, 8);
    unsigned __int128 scaled;
    do
        scaled = (unsigned __int128)chacha_draw_number(&prng->stream, 8) * count;
    while ((uint64_t)scaled > UINT64_MAX - -count % count);
    return low + (uint64_t)(scaled >> 64);
}

static uint32_t draw_index(struct prng *prng, uint32_t count) {
    uint64_t scaled;
    do
        scaled = chacha_draw_number(&prng->stream, 4) * count;
    while ((uint32_t)scaled >= count << __builtin_clz(count));
    return (uint32_t)(scaled >> 32);
}

val host_prng_vec_shuffle(struct host *h, const val *arg) {
    struct vals vec = object_visit(h, arg[0])->vec;
    struct prng *prng = prng_of_frame(h);
    charge_list(h, vec.len, SIZE_VAL);
    budget_charge(h, COST_CHACHA20_DRAW_BYTES, BYTES_PER_DRAW * vec.len);
    charge_copy(h, vec.len);
    val *items = arena_copy(h->arena, vec.items, vec.len * sizeof *items);
    for (uint32_t left = vec.len; left > 1; left--) {
        val *chosen = &items[draw_index(prng, left)], item = *chosen;
        *chosen = items[left - 1];
        items[left - 1] = item;
    }
    return object_new_vec(h, (struct vals){items, vec.len});
}
