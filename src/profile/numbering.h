/* numbering.h: base/intern.h for keys of two words, such as pointers and rows. A profile looks up thousands of those,
 * and this takes a sixth of the instructions. A zeroed one is empty and ready. */
#pragma once

#include "base/intern.h"

struct numbered {
    uint64_t first, second;
    uint32_t successor; /* the key's number plus one, so that a zeroed slot is free */
};

struct numbering {
    struct numbered *slots;
    uint32_t slot_count, count;
};

static inline uint64_t word_of_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* The slot that has the key, or the free one where it belongs. */
static inline struct numbered *numbering_probe(const struct numbering *table, uint64_t first, uint64_t second) {
    uint64_t hash = first * 0x9e3779b97f4a7c15 + second * 0xc2b2ae3d27d4eb4f;
    for (uint64_t at = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32;; at++) {
        struct numbered *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->successor || (slot->first == first && slot->second == second))
            return slot;
    }
}

/* Makes room for `count` keys in all. */
void numbering_reserve(struct numbering *table, struct arena *arena, size_t count);

/* The key's number, or INTERN_ABSENT. */
static inline uint32_t numbering_find(const struct numbering *table, uint64_t first, uint64_t second) {
    return table->slots ? numbering_probe(table, first, second)->successor - 1 : INTERN_ABSENT;
}

/* The key's number. A new key gets the count of keys before it. */
static inline uint32_t numbering_add(struct numbering *table, struct arena *arena, uint64_t first, uint64_t second) {
    if (UNLIKELY(2 * table->count >= table->slot_count))
        numbering_reserve(table, arena, table->count + 1);
    struct numbered *slot = numbering_probe(table, first, second);
    if (!slot->successor)
        *slot = (struct numbered){first, second, ++table->count};
    return slot->successor - 1;
}
