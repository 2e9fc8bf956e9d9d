/* pages.h: zeroed memory that costs time only where it is touched.
 * A Rust contract asks for over a megabyte and uses a few kilobytes of it. Clearing it all would take longer than most
 * calls do. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
struct pages {
    uint8_t *data;
    size_t size, capacity;
};

/* Adds zeros up to `size`, which may move the data. Afterwards it is never null. */
void pages_grow(struct pages *pages, size_t size);

void pages_free(struct pages *pages);
