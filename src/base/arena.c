/* arena.c: blocks of growing size, each shared by many small requests. */
#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) uint8_t data[];
};

enum { SMALL_BLOCK = 16 << 10, SMALL_ARENA = 1 << 20, HUGE_PAGE = 2 << 20, FIRST_HEAP = 4 * HUGE_PAGE };

/* Under a sanitizer each request is its own malloc, or overruns would stay hidden. */
#ifdef ARENA_CHECKED
enum { SHARE_BLOCKS = 0 };
#else
enum { SHARE_BLOCKS = 1 };
#endif

void heap_exhausted(void) {
    fputs("error: out of memory\n", stderr);
    _Exit(2);
}

static void *or_end(void *memory) {
    if (!memory)
        heap_exhausted();
    return memory;
}

void *heap_calloc(size_t count, size_t size) {
    return or_end(calloc(MAX(count, 1), MAX(size, 1)));
}

void *heap_realloc(void *memory, size_t size) {
    return or_end(realloc(memory, MAX(size, 1)));
}

/* Huge pages that were freed. Each call of a command would otherwise have the system clear its own. */
static struct {
    void *pages[4];
    size_t count;
} spare;

/* The system takes a tenth of the time to hand over one huge page that it takes for as many bytes in small ones. */
static void *new_block(size_t size) {
    if (size == HUGE_PAGE && spare.count)
        return spare.pages[--spare.count];
#ifdef MADV_HUGEPAGE
    if (size == HUGE_PAGE) {
        void *page = or_end(aligned_alloc(HUGE_PAGE, HUGE_PAGE));
        madvise(page, HUGE_PAGE, MADV_HUGEPAGE);
        return page;
    }
#endif
    return or_end(malloc(size));
}

/* A usual run touches a few megabytes, and would spend a sixth of its time on the faults of those pages. So the heap
 * gets room for a few huge pages, and what lies before the first is taken out of use. */
void heap_prepare(void) {
#ifdef __GLIBC__
    static void *volatile before; /* volatile, or the compiler would drop it */
    mallopt(M_TOP_PAD, FIRST_HEAP + HUGE_PAGE);
    mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 8 * HUGE_PAGE);
    uint8_t *start = before = heap_realloc(NULL, 1);
    size_t gap = -(uintptr_t)start % HUGE_PAGE;
    madvise(start + gap, FIRST_HEAP, MADV_HUGEPAGE);
    before = heap_realloc(before, gap);
#endif
}

static uint8_t *add_block(struct arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        heap_exhausted();
    size += sizeof(struct arena_block);
    struct arena_block *block = new_block(size);
    block->older = arena->blocks;
    block->size = size;
    arena->blocks = block;
    arena->size += size;
    return block->data;
}

void *arena_alloc_slow(struct arena *arena, size_t size) {
    /* A small arena leaves little unused, so that those of a short run fit in the heap's first huge page. */
    size_t block_size = arena->size < SMALL_ARENA ? SMALL_BLOCK : HUGE_PAGE;
    if (!SHARE_BLOCKS || size > block_size / 4)
        return add_block(arena, size);
    arena->left = block_size - sizeof(struct arena_block);
    arena->next = add_block(arena, arena->left);
    return arena_alloc(arena, size);
}

void *arena_calloc(struct arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        heap_exhausted();
    return memset(arena_alloc(arena, total), 0, total);
}

void *arena_copy(struct arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    span_copy_to(span_make(data, size), copy);
    return copy;
}

struct span arena_span(struct arena *arena, struct span span) {
    return span_make(arena_copy(arena, span.data, span.len), span.len);
}

char *arena_text(struct arena *arena, struct span span) {
    char *text = arena_alloc(arena, span.len + 1);
    span_copy_to(span, text);
    text[span.len] = '\0';
    return text;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    /* Most texts fit in what is left of the block, and are then formatted only once. */
    size_t room = arena->left, size = (size_t)vsnprintf((char *)arena->next, room, format, args) + 1;
    char *text = arena_alloc(arena, size);
    if (size >= room)
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void *arena_grow(struct arena *arena, const void *items, size_t *capacity, size_t item_size) {
    struct span old = span_make(items, *capacity * item_size);
    *capacity = MAX(2 * *capacity, 4);
    void *grown = arena_alloc(arena, *capacity * item_size);
    span_copy_to(old, grown);
    return grown;
}

void arena_free(struct arena *arena) {
    for (struct arena_block *block = arena->blocks, *older; block; block = older) {
        older = block->older;
        if (SHARE_BLOCKS && block->size == HUGE_PAGE && spare.count < COUNT_OF(spare.pages))
            spare.pages[spare.count++] = block;
        else
            free(block);
    }
    *arena = (struct arena){0};
}
