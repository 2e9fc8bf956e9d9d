/* arena.h: memory that is freed all at once. A zeroed arena is empty and ready.
 * Allocation never returns null: when the system has no memory left, the process ends with a message. */
#pragma once

#include "base/span.h"

#include <stdarg.h>

struct arena {
    uint8_t *next; /* the unused part of the newest shared block */
    size_t left;
    size_t size; /* of all the blocks */
    struct arena_block *blocks;
};

enum { ARENA_ALIGNMENT = 16 };

void *arena_alloc_slow(struct arena *arena, size_t size);

/* Memory that is not cleared. */
static inline void *arena_alloc(struct arena *arena, size_t size) {
    if (UNLIKELY(size >= arena->left))
        return arena_alloc_slow(arena, size);
    size_t padded = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    void *memory = arena->next;
    arena->next += padded;
    arena->left -= padded;
    return memory;
}

void *arena_calloc(struct arena *arena, size_t count, size_t size);

/* Zeroed memory for one `type`, or for `count` of them. */
#define ARENA_NEW(arena, type) ((type *)memset(arena_alloc(arena, sizeof(type)), 0, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_calloc(arena, count, sizeof(type)))

void *arena_copy(struct arena *arena, const void *data, size_t size);
struct span arena_span(struct arena *arena, struct span span);
char *arena_text(struct arena *arena, struct span span); /* with a terminator */
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vprintf(struct arena *arena, const char *format, va_list args);

/* Frees everything, and leaves the arena empty and ready. */
void arena_free(struct arena *arena);

/* A list that grows in an arena. A zeroed one is empty. A push may move the items, and evaluates `list` twice. */
#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t len, capacity;                                                                                          \
    }

#define LIST_PUSH(arena, list, ...)                                                                                    \
    do {                                                                                                               \
        if ((list)->len == (list)->capacity)                                                                           \
            (list)->items = arena_grow(arena, (list)->items, &(list)->capacity, sizeof *(list)->items);                \
        (list)->items[(list)->len] = (__VA_ARGS__);                                                                    \
        (list)->len++;                                                                                                 \
    } while (0)

/* Just past the last item. An empty list's items may be null, to which C adds nothing, not even 0. */
#define LIST_END(list) ((list).len ? (list).items + (list).len : (list).items)

/* Returns a copy of the `*capacity` items with room for as many again, and updates `*capacity`. */
void *arena_grow(struct arena *arena, const void *items, size_t *capacity, size_t item_size);

/* For the start of a process. It makes the first megabytes of the heap quicker to get. */
void heap_prepare(void);

/* For memory that outlives no arena, or is resized in place. Like the arena's, these never return null. */
void *heap_calloc(size_t count, size_t size);
void *heap_realloc(void *memory, size_t size);
_Noreturn void heap_exhausted(void);
