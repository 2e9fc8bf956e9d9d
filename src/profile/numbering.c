/* numbering.c: open addressing with linear probing, at most half full. */
#include "profile/numbering.h"

enum { FEWEST_SLOTS = 16 };

void numbering_reserve(struct numbering *table, struct arena *arena, size_t count) {
    struct numbering old = *table;
    if (2 * count <= old.slot_count)
        return;
    for (table->slot_count = FEWEST_SLOTS; table->slot_count < 2 * count;)
        table->slot_count *= 2;
    table->slots = ARENA_ARRAY(arena, struct numbered, table->slot_count);
    for (uint32_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].successor)
            *numbering_probe(table, old.slots[i].first, old.slots[i].second) = old.slots[i];
}
