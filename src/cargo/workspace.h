/* workspace.h: a Cargo workspace, its packages, and what the user asked of it. */
#pragma once

#include "base/json.h"
#include "cargo/tool.h"

/* Cargo's arguments. A string is null where none was given. */
struct cargo_request {
    word_list packages, excluded, features;
    bool whole_workspace;
    const char *manifest_path, *target_dir, *target, *profile;
    word_list others; /* go to Cargo as they are */
};

struct package {
    const char *name;
    const char *crate; /* its library's name, which is also that of its WASM file; null if it has none */
    const char *manifest, *folder;
    bool is_contract;  /* its library is a cdylib */
    bool is_for_tests; /* it always turns on `testutils`, which does not compile to WASM */
    const struct json *metadata;
};

typedef LIST(const struct package *) package_list;

struct workspace {
    struct arena *arena;
    struct cargo_request request; /* with a target, a profile and a target folder */
    const char *root;
    package_list members;
    package_list chosen; /* those that the request means, contracts or not */
};

/* A package's or a target's name as rustc has it, with `_` for `-`. */
const char *crate_name_of(struct arena *arena, struct span name);

/* Also checks that Rust and its WASM target are installed. `command` is ours, for errors. */
bool workspace_open(struct workspace *workspace, struct arena *arena, const struct cargo_request *request,
                    const char *command, struct error *error);

bool packages_have(package_list list, const struct package *package);

/* Adds the package unless the list has it, and says whether it did. */
bool packages_add(struct arena *arena, package_list *list, const struct package *package);

/* The members that a package depends on. */
package_list workspace_dependencies(const struct workspace *workspace, const struct package *package, bool for_tests);

/* The member whose library has this name and is a contract that is not for tests, or null. */
const struct package *workspace_contract(const struct workspace *workspace, struct span crate);

/* Those of the request's features that the package has. Like stellar-cli, a build passes over the others. */
word_list workspace_features(const struct workspace *workspace, const struct package *package);
