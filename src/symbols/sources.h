/* sources.h: turns what DWARF says into source frames: one readable name for each function and file, who wrote it,
 * and where the file is on this machine. */
#pragma once

#include "base/buf.h"
#include "base/intern.h"
#include "dwarf/reader.h"
#include "symbols/folders.h"
#include "symbols/location.h"

/* The debug build that names a file. */
struct source_build {
    const char *path;      /* of the build itself; null if it came from the ledger */
    const char *workspace; /* the folder that it was compiled in, which may be on another machine */
};

struct source_file {
    const char *name;
    const char *path; /* as it was when compiled */
    enum origin origin;
    const struct source_build *build; /* the first that named it */
    bool was_sought;
    const char *found; /* its real path */
};

/* A zeroed one, with an arena, is empty and ready. */
struct sources {
    struct arena *arena;
    struct intern texts, paths, names;
    LIST(struct source_file *) by_path, by_name;
    struct buf scratch;
};

void sources_free(struct sources *sources);

/* The one copy of a text, made safe to print. */
const char *sources_text(struct sources *sources, struct span text);
const char *sources_symbol(struct sources *sources, const char *symbol); /* demangled */

/* `name` serves where the DWARF has no linkage name, and may be null if it has one or a plain name. */
struct source_frame sources_frame(struct sources *sources, const struct source_build *build, struct debug_frame frame,
                                  const char *name);

/* Who wrote a function, going by its qualified name alone. */
enum origin origin_of_name(const char *name);

/* The file that a build's DWARF means; null for null. */
const struct source_file *sources_file(struct sources *sources, const struct source_build *build,
                                       struct debug_file *file);

/* The real path of the file that frames give this name, or null. */
const char *sources_find(struct sources *sources, struct folders *folders, const char *name);
