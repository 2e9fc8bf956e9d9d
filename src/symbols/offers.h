/* offers.h: the debug builds that may describe the code of a run. Folders are searched, and files read, only when a
 * module is looked up. A folder may hold thousands, so of one that is not taken only the outline stays in memory. */
#pragma once

#include "base/intern.h"
#include "symbols/outline.h"
#include "symbols/sources.h"

/* Inside Cargo's target folder. `build` keeps its twins here, each as NAME.debug.wasm. */
#define TWIN_FOLDER "debug-twins"
#define TWIN_SUFFIX ".debug.wasm"

enum { DEBUG_BUILD_LIMIT = 64 << 20 };

enum offer_kind {
    OFFER_CODE,  /* a file of code to run, which has DWARF of its own */
    OFFER_NAMED, /* a file that the user named */
    OFFER_FOUND, /* a file in a folder */
};

struct offer {
    enum offer_kind kind;
    struct source_build build;
    bool is_read;
    bool is_taken;                 /* as the twin of some module */
    const struct outline *outline; /* null until it is read, and if it is not sound WASM */
    struct arena arena;            /* of the next two, which are null unless it is loaded */
    const struct vm_module *module;
    struct reader *reader;
    /* Its bytes. In `arena` they would make the next block an aligned huge page, which malloc reuses poorly. */
    struct arena file;
};

/* A zeroed one, with an arena, is empty and ready. */
struct offers {
    struct arena *arena;
    LIST(struct offer *) files;
    LIST(const char *) folders;    /* not searched yet */
    LIST(const char *) code_paths; /* whose twins have not been looked for yet */
    struct intern seen;
    bool has_built_twins; /* some that `build` made were found */
};

bool offers_add(struct offers *offers, const char *path, struct error *error);

/* `module` is the file's, and lives in the arena. `path` is null for code of the ledger. */
struct offer *offers_add_code(struct offers *offers, const char *path, const struct vm_module *module);

/* Offers the twins that `build` made for the workspace that a file of code is in, or else the current one. */
void offers_add_near(struct offers *offers, const char *path);

/* The offer with that index, read; null past the last. It may be loaded, so release it. */
struct offer *offers_at(struct offers *offers, size_t index);

/* Gives an offer its module again; false if the file has gone bad. */
bool offer_load(struct offer *offer);

/* Frees the module and the reader of a file that was found and not taken. One that was named may be a pipe. */
void offer_release(struct offer *offer);

void offers_free(struct offers *offers);

/* Whether there is DWARF for the loaded module's own code. A build that only kept its sections has it for `core` alone,
 * and wasm-opt may copy it unchanged beside code that has moved. This opens the offer's reader. */
bool offer_describes_itself(struct offer *offer);
