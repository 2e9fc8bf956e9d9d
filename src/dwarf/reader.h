/* reader.h: reads a module's DWARF through libdwarf, and only those parts that the addresses asked for lie in.
 * It gives what the DWARF says, with names still mangled and paths as they were written. */
#pragma once

#include "base/arena.h"

struct debug_section {
    const char *name;
    struct span bytes;
};

/* There is one of these for each function, and one of the next for each file of each unit. The reader leaves `memo`
 * null, for its caller to use. */
struct debug_function {
    const char *symbol;      /* the linkage name, or null */
    const char *name;        /* the plain name, or null */
    struct debug_file *file; /* of the declaration; may be null */
    uint32_t line;
    const void *memo;
};

struct debug_file {
    const char *path;
    const void *memo;
};

struct debug_frame {
    struct debug_function *function; /* null if no function covers the address */
    struct debug_file *file;         /* may be null */
    uint32_t line;
};

enum { READER_MAX_DEPTH = 256 };

struct reader;

/* Never fails: what cannot be read has no frames. The reader lives in the arena, and the sections must outlive it. */
struct reader *reader_open(struct arena *arena, const struct debug_section *sections, size_t count, uint32_t code_size);
void reader_close(struct reader *reader);

/* Fills in the frames at an address, outermost first, and returns their count, which is 0 where the DWARF says
 * nothing. An address counts from the first byte of the code section's payload. */
size_t reader_frames(struct reader *reader, uint32_t address, struct debug_frame frames[READER_MAX_DEPTH]);

/* Whether the DWARF has one function at just these addresses. */
bool reader_covers(struct reader *reader, uint32_t low, uint32_t high);

/* A place that some code came from. The column counts characters from 1, and is 0 if unknown. */
struct debug_row {
    struct debug_file *file;
    uint32_t line, column;
};

/* Gives each row of the line tables of the crates that were compiled in the workspace. */
void reader_visit_rows(struct reader *reader, void (*visit)(void *context, struct debug_row row), void *context);

/* The folder that the contract's crate was compiled in, which is the top of its workspace; "" if unknown. */
const char *reader_workspace(const struct reader *reader);

/* Whether some of the DWARF that was needed so far could not be read. */
bool reader_damaged(const struct reader *reader);
