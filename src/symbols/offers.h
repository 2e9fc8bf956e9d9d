/* offers.h: the debug builds that may describe the code of a run. Folders are searched, and files read, only when a
 * module is looked up. */
#pragma once

#include "base/intern.h"
#include "symbols/sources.h"
#include "vm/module.h"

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
    const struct vm_module *module; /* null until it is read, and if it is not sound WASM */
    bool is_read;
    bool is_taken;         /* as the twin of some module */
    struct reader *reader; /* null until its DWARF is needed */
};

/* A zeroed one, with an arena, is empty and ready. */
struct offers {
    struct arena *arena;
    LIST(struct offer *) files;
    LIST(const char *) folders;    /* not searched yet */
    LIST(const char *) code_paths; /* whose twins have not been looked for yet */
    struct intern seen;
};

bool offers_add(struct offers *offers, const char *path, struct error *error);

/* `module` is the file's, and lives in the arena. `path` is null for code of the ledger. */
struct offer *offers_add_code(struct offers *offers, const char *path, const struct vm_module *module);

/* Offers the twins that `build` made for the workspace that a file of code is in, or else the current one. */
void offers_add_near(struct offers *offers, const char *path);

/* The offer with that index, read; null past the last. */
struct offer *offers_at(struct offers *offers, size_t index);

void offers_free(struct offers *offers);

/* Whether there is DWARF for the module's own code. A build that only kept its sections has it for `core` alone, and
 * wasm-opt may copy it unchanged beside code that has moved. The first of these leaves the offer's reader open. */
bool offer_describes_itself(struct offers *offers, struct offer *offer);
bool module_describes_itself(const struct vm_module *module);

bool module_has_dwarf(const struct vm_module *module);

/* A copy without the sections that a release build lacks. */
struct span module_strip(struct arena *arena, const struct vm_module *module);
