/* pages.c: anonymous mappings, with room to grow in place. */
#include "base/pages.h"

#include "base/arena.h"

#include <sys/mman.h>

enum { SMALLEST_CAPACITY = 4096 };

void pages_grow(struct pages *pages, size_t size) {
    if (!pages->data || size > pages->capacity) {
        size_t capacity = MAX(size + size / 2, SMALLEST_CAPACITY);
        uint8_t *data = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (data == MAP_FAILED)
            heap_exhausted();
        span_copy_to(span_make(pages->data, pages->size), data);
        pages_free(pages);
        *pages = (struct pages){.data = data, .capacity = capacity};
    }
    pages->size = size;
}

void pages_free(struct pages *pages) {
    if (pages->data)
        munmap(pages->data, pages->capacity);
    *pages = (struct pages){0};
}
