/* fuzz.h: the targets of libFuzzer, and what they share. They run in a folder that run.py has filled. */
#pragma once

#include "base/arena.h"

/* The first byte of an input is its `choice` among the target's ways to use the rest. */
struct attempt {
    struct arena *arena;
    uint8_t choice;
    struct span bytes;
};

typedef void fuzz_target(struct attempt attempt);
fuzz_target fuzz_xdr, fuzz_json, fuzz_spec, fuzz_baseline, fuzz_profile;    /* parsers.c */
fuzz_target fuzz_wasm, fuzz_dwarf, fuzz_alignment;                          /* code.c */
fuzz_target fuzz_contract, fuzz_transaction, fuzz_scenario, fuzz_recording; /* runs.c */
fuzz_target fuzz_upload, fuzz_budget;                                       /* runs.c */
fuzz_target fuzz_server, fuzz_stellar, fuzz_cargo;                          /* outside.c */

/* Ends the process, as a crash does, unless a property holds. */
void expect(bool holds, const char *property);

/* An input of several parts has this between them. */
#define PART_END "\n~~~~\n"

/* Takes off what comes before the mark, or else all, and the mark. */
struct span fuzz_take_until(struct span *bytes, const char *mark);

/* Each program that is run, and each request to a server, gets the next part as its answer. */
void fuzz_answer_with(struct span parts);

/* Writes a file, and returns its name. */
const char *fuzz_file(const char *name, struct span content);
struct span fuzz_load(struct arena *arena, const char *name);

/* Runs the profiler's command line. The words end with null. Name no file as an output: a process writes a file only
 * once, so every later input would be refused. */
void fuzz_command(struct arena *arena, const char *const *words);
#define COMMAND_LINE(...) ((const char *const[]){__VA_ARGS__, NULL})
