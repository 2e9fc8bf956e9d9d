/* intern.c: open addressing with linear probing, at most half full. */
#include "base/intern.h"

struct intern_slot {
    uint32_t hash;
    uint32_t successor; /* the key's number plus one, so that a zeroed slot is free */
};

static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    return state ^ state >> 29;
}

static uint32_t hash_of(struct span key) {
    uint64_t state = key.len, word;
    size_t at = 0;
    for (; at + sizeof word <= key.len; at += sizeof word) {
        memcpy(&word, key.data + at, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; at < key.len; at++)
        word = word << 8 | key.data[at];
    return (uint32_t)(mix(mix(state, word), 0) >> 32);
}

/* The slot that has the key, or the free one where it belongs. */
static struct intern_slot *probe(const struct intern *table, struct span key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        struct intern_slot *slot = &table->slots[at & (table->slot_count - 1)];
        if (!slot->successor || (slot->hash == hash && span_equal(table->keys.items[slot->successor - 1], key)))
            return slot;
    }
}

static void grow(struct intern *table, struct arena *arena) {
    const struct intern_slot *old = table->slots;
    size_t old_count = table->slot_count;
    table->slot_count = MAX(2 * old_count, 16);
    table->slots = ARENA_ARRAY(arena, struct intern_slot, table->slot_count);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].successor)
            *probe(table, table->keys.items[old[i].successor - 1], old[i].hash) = old[i];
}

uint32_t intern_find(const struct intern *table, struct span key) {
    return table->slots ? probe(table, key, hash_of(key))->successor - 1 : INTERN_ABSENT;
}

uint32_t intern_add(struct intern *table, struct arena *arena, struct span key) {
    if (2 * table->keys.len >= table->slot_count)
        grow(table, arena);
    uint32_t hash = hash_of(key);
    struct intern_slot *slot = probe(table, key, hash);
    if (!slot->successor) {
        LIST_PUSH(arena, &table->keys, span_make(arena_text(arena, key), key.len));
        *slot = (struct intern_slot){hash, (uint32_t)table->keys.len};
    }
    return slot->successor - 1;
}

const char *intern_text(struct intern *table, const char *text, struct arena *arena) {
    uint32_t number = text ? intern_add(table, arena, span_of_text(text)) : 0;
    return text ? (const char *)table->keys.items[number].data : NULL;
}
