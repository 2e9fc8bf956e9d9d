/* recording.h: a folder with the journals of one run of a test suite, and recording.json, which says what code they
 * stand for. That file is written last, so a run that was cut short leaves no recording. */
#pragma once

#include "base/intern.h"
#include "shell/words.h"
#include "xdr/xdr.h"

/* One of the workspace's. */
struct suite_contract {
    const char *name;  /* its package's */
    const char *code;  /* the file to run, which may be changed between replays; null if it was not built */
    const char *fault; /* why not */
    bool is_optimised; /* by stellar-cli */
    bool is_chosen;    /* the run was asked for its package's tests */
    word_list types;   /* that tests registered natively */
    word_list builds;  /* the hashes, in hex, of its WASM as tests import it */
};

/* A WASM file of somebody else's that tests import. */
struct foreign_code {
    const char *name, *hash;
};

struct suite_recording {
    struct arena *arena;
    const char *folder;
    const char *title;   /* the name of the workspace's folder */
    const char *request; /* what the run was asked for, to tell whether it can serve again */
    bool tests_passed;
    bool is_partial; /* it is of only some packages or tests */
    LIST(struct suite_contract) contracts;
    LIST(struct foreign_code) others;
    word_list journals; /* their paths, in order of their tests' names */
};

/* Empties the folder, or makes it. */
bool recording_clear(struct arena *arena, const char *folder, struct error *error);

bool recording_find_journals(struct suite_recording *recording, struct error *error);
bool recording_save(const struct suite_recording *recording, struct error *error);
bool recording_load(struct suite_recording *recording, struct arena *arena, const char *folder, struct error *error);

/* Takes recording.json away, until it is saved again. */
void recording_withdraw(const struct suite_recording *recording);

/* The contract that a native type is, or null for a mock. */
const struct suite_contract *recording_contract_of(const struct suite_recording *recording, struct span type);

/* Whether stellar-cli built all the code. */
bool recording_is_optimised(const struct suite_recording *recording);

struct test_journal;

/* PACKAGE::TEST for a unit test, and PACKAGE::PROGRAM::TEST for another. It is fit for a file's name. */
const char *test_full_name(struct arena *arena, const struct test_journal *journal);
