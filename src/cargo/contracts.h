/* contracts.h: builds a workspace's contracts as the user deploys them, each with its twin. */
#pragma once

#include "cargo/imports.h"
#include "cargo/twin.h"

struct built_contract {
    const struct package *package;
    struct twin twin;
    const char *code;  /* the file to run: stellar-cli's, or else the twin, which runs without its DWARF */
    const char *fault; /* null, or why it was not built */
};

struct contracts {
    struct twin_builder twins;
    const char *folder;
    const char *stellar; /* the version of stellar-cli, or null if it is not installed */
    import_list imports;
    LIST(struct built_contract *) all;
};

/* stellar-cli builds in `folder`, so the user's own build stays as it is. */
bool contracts_open(struct contracts *contracts, const struct workspace *workspace, const char *folder,
                    struct build_settings settings, struct error *error);

/* Builds a contract unless that was tried, after those that it imports. Where the workspace imports it from a file that
 * is missing or older than its source, that file is written. One that does not build gets a warning. */
const struct built_contract *contracts_build(struct contracts *contracts, const struct package *package);

static inline bool contract_is_optimised(const struct built_contract *contract) {
    return contract->code != contract->twin.path;
}
