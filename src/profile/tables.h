/* tables.h: fills a profile's tables of files, functions, lines and stacks, with one row for each distinct key.
 * Add stacks and their costs, then call tables_summarise once. Whatever has stacks can make a profile in this way. */
#pragma once

#include "profile/numbering.h"
#include "profile/profile.h"

/* Past this many, a new stack is shortened to its innermost function of the user's, to bound the memory. */
enum { STACK_LIMIT = 200000 };

struct tables {
    struct profile *profile;
    struct arena *arena;  /* the profile's */
    struct arena scratch; /* freed by tables_end */
    struct intern files, functions;
    struct numbering lines, stacks;
    uint32_t shortened; /* the stack that holds the shortened ones, or PROFILE_NONE */
};

/* Starts a profile that has only the root. */
void tables_begin(struct tables *tables, struct arena *arena);
struct profile *tables_end(struct tables *tables);

/* Names and paths may hold any bytes. A file goes by its path, and a function by its name and by whether it is WASM or
 * the host's: the other arguments count only the first time. Two modules' functions need two names (routine.h). */
uint32_t tables_file(struct tables *tables, const char *path, bool own);
uint32_t tables_function(struct tables *tables, const char *name, enum work_kind kind, struct place place);

/* Three texts as one: in any arena, or until tables_end. */
const char *texts_join(struct arena *arena, const char *first, const char *second, const char *third);

static inline const char *tables_join(struct tables *tables, const char *first, const char *second, const char *third) {
    return texts_join(&tables->scratch, first, second, third);
}

/* The line at which `function` is, or PROFILE_NONE if that is not a known line of the user's. */
uint32_t tables_line(struct tables *tables, uint32_t function, struct place place);

/* Makes room for about that many at once, which is quicker than growing. */
void tables_expect_stacks(struct tables *tables, size_t count);

uint32_t tables_stack(struct tables *tables, uint32_t parent, uint32_t function, struct place place, bool inlined);

/* Derives the frames, the total, and the costs of functions and lines from the stacks. It also sorts the lines, so
 * their numbers no longer hold. */
void tables_summarise(struct tables *tables);

/* In its place, if only stacks will be read: derives the total and the functions' own costs, and lists the lines. */
void tables_summarise_briefly(struct tables *tables);
