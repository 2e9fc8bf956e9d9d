/* state.h: what the files behind symbols.h share. No other folder includes it. */
#pragma once

#include "symbols/symbols.h"
#include "symbols/twin.h"

/* A file that the user gave as code to run. */
struct code_file {
    const char *path;          /* null for code that came from a ledger, or that the profiler made */
    struct offer *debug_build; /* the file itself, if it was stripped */
};

struct symbols {
    struct arena arena;
    struct folders folders;
    struct sources sources;
    struct offers offers;
    struct intern hashes, codes, warnings;
    LIST(struct module_symbols *) modules; /* by number in `hashes` */
    LIST(struct code_file) code_files;     /* by number in `codes` */
};

/* A module whose functions may have to be named without DWARF. */
struct named_module {
    const struct vm_module *module;
    struct describer *describer;
    const char **symbols, **descriptions; /* by function, once asked for */
};

/* The real paths of the source files that have changed since a module was built, and since its twin was. */
struct changes {
    struct intern of_code, of_twin;
    bool is_same_source; /* their code differs, yet the two are known to be built from the same text */
    bool is_cargos;      /* the module lies where Cargo put it */
};

struct module_symbols {
    struct symbols *symbols;
    struct named_module deployed, debug;
    struct code_file file;
    struct twin twin;
    const struct location ***locations; /* by function and offset in its body, where no view holds them */
    const struct location *latest;
    const struct location **exports;
    struct changes *changes;  /* null until they are asked for */
    LIST(const char *) notes; /* the latest that were written */
};

enum { MAX_FRAMES = 2 * READER_MAX_DEPTH };

struct chain {
    struct source_frame frames[MAX_FRAMES];
    uint32_t depth;
};

/* Adds the frames at an offset of the twin. Returns false if its DWARF says nothing there, and only names it. */
bool module_add_frames(struct module_symbols *module, uint32_t offset, struct chain *chain);

/* The first frame of the user's in which the code differs from its twin's, or one with no file. */
struct source_frame module_conflict(struct module_symbols *module);

/* ending.c: the offsets of the first branch at or after `offset`, and of the call that never returns to which one of
 * its sides leads. Either is 0 if there is none. The function must be valid. */
struct twin_ending {
    uint32_t branch, call;
};
struct twin_ending twin_ending(const struct vm_module *twin, uint32_t function, uint32_t offset);
