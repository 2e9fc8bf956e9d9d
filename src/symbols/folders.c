/* folders.c: keeps real paths, so that no link or `..` leads out of them. */
#include "symbols/folders.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *real_path(struct arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_text(arena, span_of_text(real)) : NULL;
}

static void add_root(struct folders *folders, const char *real) {
    if (real)
        intern_add(&folders->roots, folders->arena, span_of_text(real));
}

/* The nearest folder at or above a real path that holds a file of this name, or null. */
static const char *folder_with(struct arena *arena, const char *real, const char *name) {
    for (char *folder = arena_text(arena, span_of_text(real)); *folder; *strrchr(folder, '/') = '\0')
        if (access(arena_printf(arena, "%s/%s", folder, name), F_OK) == 0)
            return folder;
    return NULL;
}

/* Each member has a manifest, but only the top has the lock file. */
static const char *workspace_of(struct arena *arena, const char *real) {
    const char *top = folder_with(arena, real, "Cargo.lock");
    return top ? top : folder_with(arena, real, "Cargo.toml");
}

static void add_defaults(struct folders *folders) {
    struct arena *arena = folders->arena;
    const char *here = real_path(arena, "."), *cargo = getenv("CARGO_HOME");
    const char *home = getenv("HOME") ? real_path(arena, getenv("HOME")) : NULL;
    const char *workspace = here ? workspace_of(arena, here) : NULL;
    /* The home folder, and those above it, hold all of the user's other projects too. */
    bool is_wide = here && (strcmp(here, "/") == 0 || (home && strcmp(here, home) == 0) ||
                            (home && span_starts_with(span_of_text(home), arena_printf(arena, "%s/", here))));
    add_root(folders, workspace || is_wide ? workspace : here);
    cargo = cargo ? cargo : arena_printf(arena, "%s/.cargo", home ? home : "");
    add_root(folders, real_path(arena, arena_printf(arena, "%s/registry/src", cargo)));
    add_root(folders, real_path(arena, arena_printf(arena, "%s/git/checkouts", cargo)));
}

void folders_add(struct folders *folders, const char *path) {
    LIST_PUSH(folders->arena, &folders->named, arena_text(folders->arena, span_of_text(path)));
}

/* A file that is itself a link counts for where it stands, or it could bring in any workspace. */
static void add_named(struct folders *folders, const char *path) {
    struct arena *arena = folders->arena;
    struct stat status;
    const char *slash = strrchr(path, '/');
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const char *real =
        real_path(arena, is_folder ? path : arena_printf(arena, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path));
    if (real && is_folder)
        add_root(folders, real);
    if (real)
        add_root(folders, workspace_of(arena, real));
}

struct span folders_inner_path(const struct folders *folders, struct span real) {
    for (size_t at = 0; at < real.len; at++)
        if (real.data[at] == '/' && intern_find(&folders->roots, span_slice(real, 0, MAX(at, 1))) != INTERN_ABSENT)
            return span_slice(real, at + 1, real.len);
    return span_make(NULL, 0);
}

const char *folders_admit(struct folders *folders, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    if (!folders->has_defaults)
        add_defaults(folders);
    folders->has_defaults = true;
    while (folders->named.len > 0)
        add_named(folders, folders->named.items[--folders->named.len]);
    const char *real = real_path(folders->arena, path);
    return real && folders_inner_path(folders, span_of_text(real)).len > 0 ? real : NULL;
}
