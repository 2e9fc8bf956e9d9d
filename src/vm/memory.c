/* memory.c: a stack of spare memories. One is cleared when it is taken, so a process that runs one call clears none. */
#include "vm/memory.h"

#include <string.h>

enum { LARGEST_SPARE = 4 << 20, LEAST_STEP = 512 };

static size_t step_of(const struct vm_window *window) {
    return LEAST_STEP + (window->end - window->start) / 4;
}

bool vm_window_raise(struct vm_window *window, size_t size) {
    if (window->end == size)
        return false;
    window->end = MIN(window->end + step_of(window), size);
    return true;
}

void vm_window_lower(struct vm_window *window) {
    window->start -= MIN(step_of(window), window->start);
}

struct pages vm_spares_take(struct vm_spares *spares, size_t size) {
    struct pages memory = {0};
    if (spares && spares->count) {
        const struct vm_spare *spare = &spares->items[--spares->count];
        memory = (struct pages){spare->memory.data, 0, spare->memory.capacity};
        memset(memory.data + spare->written.start, 0, spare->written.end - spare->written.start);
    }
    pages_grow(&memory, size);
    return memory;
}

void vm_spares_give(struct vm_spares *spares, struct pages *memory, struct vm_window written) {
    if (spares && spares->count < VM_SPARE_LIMIT && memory->capacity <= LARGEST_SPARE)
        spares->items[spares->count++] = (struct vm_spare){*memory, written};
    else
        pages_free(memory);
}

void vm_spares_free(struct vm_spares *spares) {
    while (spares->count)
        pages_free(&spares->items[--spares->count].memory);
}
