/* workspace.c: asks rustc for its target, and `cargo metadata` for the rest. */
#include "cargo/workspace.h"

#include "base/suggest.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

/* The toolchain. */

static const char *rustc(void) {
    return variable_or("RUSTC", "rustc");
}

/* stellar-cli's choice. */
static const char *usual_target(struct arena *arena) {
    const char *version = tool_version(arena, rustc());
    const char *minor = version ? strstr(version, " 1.") : NULL;
    return minor && strtol(minor + 3, NULL, 10) < 84 ? "wasm32-unknown-unknown" : "wasm32v1-none";
}

static bool check_target(struct arena *arena, const char *target, struct error *error) {
    word_list command = {0};
    WORDS_ADD(arena, &command, rustc(), "--print=target-libdir", "--target", target);
    struct span printed;
    if (!tool_run(arena, (word_list){0}, command, &printed, error))
        return error_set(error, "rustc does not know the target %s; wasm32v1-none needs Rust 1.84 or later", target);
    struct stat status;
    return stat(arena_text(arena, text_trim(printed)), &status) == 0 ||
           error_set(error, "Rust's target %s is not installed; run `rustup target add %s`", target, target);
}

/* Packages. */

static const char *text_at(struct arena *arena, const struct json *object, const char *key) {
    return arena_text(arena, json_text(json_get(object, key)));
}

static bool holds(const struct json *array, struct span text) {
    JSON_EACH(item, array)
        if (span_equal(json_text(item), text))
            return true;
    return false;
}

static const struct package *read_package(struct arena *arena, const struct json *metadata) {
    struct package *package = ARENA_NEW(arena, struct package);
    package->name = text_at(arena, metadata, "name");
    package->manifest = text_at(arena, metadata, "manifest_path");
    const char *slash = strrchr(package->manifest, '/');
    package->folder = arena_text(arena, span_make(package->manifest, slash ? slash - package->manifest : 0));
    package->metadata = metadata;
    JSON_EACH(dependency, json_get(metadata, "dependencies"))
        package->is_for_tests |= json_is(json_get(dependency, "kind"), JSON_NULL) &&
                                 json_is(json_get(dependency, "target"), JSON_NULL) &&
                                 json_is(json_get(dependency, "optional"), JSON_FALSE) &&
                                 holds(json_get(dependency, "features"), span_of_text("testutils"));
    JSON_EACH(target, json_get(metadata, "targets")) {
        const struct json *kinds = json_get(target, "kind");
        bool is_contract = holds(kinds, span_of_text("cdylib"));
        if (!is_contract && !holds(kinds, span_of_text("lib")) && !holds(kinds, span_of_text("rlib")))
            continue;
        package->crate = crate_name_of(arena, json_text(json_get(target, "name")));
        package->is_contract = is_contract;
    }
    return package;
}

bool packages_have(package_list list, const struct package *package) {
    for (size_t i = 0; i < list.len; i++)
        if (list.items[i] == package)
            return true;
    return false;
}

bool packages_add(struct arena *arena, package_list *list, const struct package *package) {
    if (packages_have(*list, package))
        return false;
    LIST_PUSH(arena, list, package);
    return true;
}

/* As for Cargo, a name may be a pattern. */
static bool choose_named(struct workspace *workspace, const char *name, struct error *error) {
    struct suggestion best = {.typed = span_of_text(name)};
    bool found = false;
    for (size_t i = 0; i < workspace->members.len; i++) {
        const struct package *package = workspace->members.items[i];
        suggest_offer(&best, span_of_text(package->name));
        if (fnmatch(name, package->name, 0) == 0) {
            packages_add(workspace->arena, &workspace->chosen, package);
            found = true;
        }
    }
    return found || error_set(error, "the workspace has no package `%s`%s", name, suggest_text(&best));
}

static bool is_excluded(const struct cargo_request *request, const struct package *package) {
    for (size_t i = 0; i < request->excluded.len; i++)
        if (fnmatch(request->excluded.items[i], package->name, 0) == 0)
            return true;
    return false;
}

static bool choose(struct workspace *workspace, const struct json *metadata, struct error *error) {
    const struct cargo_request *request = &workspace->request;
    for (size_t i = 0; i < request->packages.len; i++)
        if (!choose_named(workspace, request->packages.items[i], error))
            return false;
    const struct json *usual =
        json_get(metadata, request->whole_workspace ? "workspace_members" : "workspace_default_members");
    for (size_t i = 0; i < workspace->members.len && !request->packages.len; i++) {
        const struct package *package = workspace->members.items[i];
        if (holds(usual, json_text(json_get(package->metadata, "id"))) && !is_excluded(request, package))
            LIST_PUSH(workspace->arena, &workspace->chosen, package);
    }
    return true;
}

static const struct json *read_metadata(struct arena *arena, const char *manifest, const char *our_command,
                                        struct error *error) {
    word_list command = {0};
    WORDS_ADD(arena, &command, "cargo", "metadata", "--no-deps", "--format-version=1");
    if (manifest)
        WORDS_ADD(arena, &command, "--manifest-path", manifest);
    struct span printed;
    if (!tool_run(arena, (word_list){0}, command, &printed, error)) {
        if (tool_version(arena, "cargo"))
            error_set(error, "Cargo cannot read the workspace; run `%s` inside one, or give --manifest-path",
                      our_command);
        else
            error_prefix(error, "`%s` needs Rust, which https://rustup.rs installs; cargo", our_command);
        return NULL;
    }
    const struct json *metadata = json_parse(arena, printed, error);
    if (!metadata)
        error_prefix(error, "the output of `cargo metadata`");
    return metadata;
}

const char *crate_name_of(struct arena *arena, struct span name) {
    char *crate = arena_text(arena, name);
    for (char *at = crate; (at = strchr(at, '-'));)
        *at = '_';
    return crate;
}

bool workspace_open(struct workspace *workspace, struct arena *arena, const struct cargo_request *request,
                    const char *command, struct error *error) {
    const struct json *metadata = read_metadata(arena, request->manifest_path, command, error);
    if (!metadata)
        return false;
    *workspace = (struct workspace){arena, *request, .root = text_at(arena, metadata, "workspace_root")};
    if (!request->target)
        workspace->request.target = usual_target(arena);
    if (!request->profile)
        workspace->request.profile = "release";
    if (!request->target_dir)
        workspace->request.target_dir = text_at(arena, metadata, "target_directory");
    JSON_EACH(package, json_get(metadata, "packages"))
        LIST_PUSH(arena, &workspace->members, read_package(arena, package));
    return check_target(arena, workspace->request.target, error) && choose(workspace, metadata, error);
}

package_list workspace_dependencies(const struct workspace *workspace, const struct package *package, bool for_tests) {
    package_list found = {0};
    JSON_EACH(dependency, json_get(package->metadata, "dependencies")) {
        if (!for_tests && span_is(json_text(json_get(dependency, "kind")), "dev"))
            continue;
        for (size_t i = 0; i < workspace->members.len; i++)
            if (span_is(json_text(json_get(dependency, "path")), workspace->members.items[i]->folder))
                packages_add(workspace->arena, &found, workspace->members.items[i]);
    }
    return found;
}

const struct package *workspace_contract(const struct workspace *workspace, struct span crate) {
    for (size_t i = 0; i < workspace->members.len; i++)
        if (workspace->members.items[i]->is_contract && !workspace->members.items[i]->is_for_tests &&
            span_is(crate, workspace->members.items[i]->crate))
            return workspace->members.items[i];
    return NULL;
}

word_list workspace_features(const struct workspace *workspace, const struct package *package) {
    word_list found = {0};
    for (size_t i = 0; i < workspace->request.features.len; i++) {
        for (const char *at = workspace->request.features.items[i]; *at; at += strspn(at, ", ")) {
            const char *feature = arena_text(workspace->arena, span_make(at, strcspn(at, ", ")));
            at += strlen(feature);
            size_t owner = strlen(package->name);
            if (strncmp(feature, package->name, owner) == 0 && feature[owner] == '/')
                feature += owner + 1;
            if (json_get(json_get(package->metadata, "features"), feature))
                LIST_PUSH(workspace->arena, &found, feature);
        }
    }
    return found;
}
