/* memory.h: linear memory that is used again. To map a new one and fault its pages in takes longer than a short call.
 *
 * A Rust contract has over a megabyte, and writes only around one address: its stack grows down from there, and its
 * data and heap lie above. So a memory knows one window, outside which it is all zeros, and only that is cleared. */
#pragma once

#include "base/macros.h"
#include "base/pages.h"

#include <stdbool.h>

struct vm_window {
    size_t start, end;
};

enum { VM_SPARE_LIMIT = 8 };

/* The memories of instances that have ended. A zeroed one is empty and ready. */
struct vm_spares {
    size_t count;
    struct vm_spare {
        struct pages memory;
        struct vm_window written;
    } items[VM_SPARE_LIMIT];
};

/* Zeroed memory. Both take null for `spares` too. */
struct pages vm_spares_take(struct vm_spares *spares, size_t size);
void vm_spares_give(struct vm_spares *spares, struct pages *memory, struct vm_window written);

void vm_spares_free(struct vm_spares *spares);

/* Each widens a window by a step. The first is false if it ends at `size` already. */
bool vm_window_raise(struct vm_window *window, size_t size);
void vm_window_lower(struct vm_window *window);

static inline void vm_window_cover(struct vm_window *window, size_t start, size_t len) {
    if (len)
        *window = (struct vm_window){MIN(window->start, start), MAX(window->end, start + len)};
}
