/* imports.c: looks for strings that end in .wasm. */
#include "cargo/imports.h"

#include "base/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOURCE_LIMIT = 16 << 20, MAX_DEPTH = 16 };

struct search {
    const struct workspace *workspace;
    const struct package *package;
    import_list found;
};

/* The path from the root, without `.` and `..`. It need not exist. */
static const char *joined(struct arena *arena, const char *folder, struct span path) {
    char *whole = arena_printf(arena, "%s/%.*s", span_starts_with(path, "/") ? "" : folder, SPAN_ARGS(path)), *place;
    struct buf out = {0};
    for (const char *part = strtok_r(whole, "/", &place); part; part = strtok_r(NULL, "/", &place)) {
        if (strcmp(part, "..") == 0)
            while (out.len && out.data[--out.len] != '/')
                continue;
        else if (strcmp(part, ".") != 0)
            buf_printf(&out, "/%s", part);
    }
    return (const char *)buf_finish(&out, arena).data;
}

static bool is_inside(const char *path, const char *folder) {
    return span_starts_with(span_of_text(path), folder) && path[strlen(folder)] == '/';
}

/* A file elsewhere is the user's own, such as the earlier version that an upgrade starts from. */
static bool is_built(const struct workspace *workspace, const char *path) {
    return is_inside(path, workspace->request.target_dir) ||
           is_inside(path, arena_printf(workspace->arena, "%s/target", workspace->root));
}

/* `contractimport!` starts from the package's folder, and `include_bytes!` from the file's. */
static void take_string(struct search *search, const char *folder, struct span string, bool seems_for_tests) {
    const struct workspace *workspace = search->workspace;
    const char *path = joined(workspace->arena, search->package->folder, string);
    if (!is_built(workspace, path) && access(path, F_OK) != 0)
        path = joined(workspace->arena, folder, string);
    const char *name = strrchr(path, '/') + 1;
    const struct package *contract =
        is_built(workspace, path) ? workspace_contract(workspace, span_make(name, strcspn(name, "."))) : NULL;
    if (contract || access(path, F_OK) == 0)
        LIST_PUSH(workspace->arena, &search->found, (struct import){search->package, contract, path, seems_for_tests});
}

/* Where the first test module with a body begins, or null. */
static const char *find_test_module(const char *text) {
    for (const char *at = text; (at = strstr(at, "#[cfg(test)]")); at++)
        if (at[strcspn(at, ";{")] == '{' && strstr(at, "mod ") && strstr(at, "mod ") < strchr(at, '{'))
            return at;
    return NULL;
}

static void search_file(struct search *search, const char *folder, const char *file) {
    struct arena scratch = {0};
    struct span content;
    const char *text =
        file_read_raw(&scratch, file, SOURCE_LIMIT, &content, &(struct error){{0}}) ? (const char *)content.data : "";
    const char *name = file + strlen(search->package->folder);
    const char *tests = strstr(name, "/test") || strstr(name, "_test") ? text : find_test_module(text);
    for (const char *end = text; (end = strstr(end, ".wasm\""));) {
        const char *start = end;
        end += strlen(".wasm");
        while (start > text && start[-1] != '"' && start[-1] != '\n')
            start--;
        take_string(search, folder, span_make(start, end - start), tests && start >= tests);
    }
    arena_free(&scratch);
}

static void search_folder(struct search *search, const char *folder, unsigned depth) {
    struct dirent **entries;
    int count = depth < MAX_DEPTH ? scandir(folder, &entries, NULL, alphasort) : -1;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *extension = strrchr(name, '.');
        const char *path = arena_printf(search->workspace->arena, "%s/%s", folder, name);
        if (!extension)
            search_folder(search, path, depth + 1);
        else if (strcmp(extension, ".rs") == 0)
            search_file(search, folder, path);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

import_list imports_find(const struct workspace *workspace) {
    struct arena *arena = workspace->arena;
    struct search search = {.workspace = workspace};
    package_list needed = {0};
    for (size_t i = 0; i < workspace->chosen.len; i++)
        packages_add(arena, &needed, workspace->chosen.items[i]);
    for (size_t i = 0; i < needed.len; i++) {
        search.package = needed.items[i];
        size_t first = search.found.len;
        search_folder(&search, arena_printf(arena, "%s/src", search.package->folder), 0);
        if (i < workspace->chosen.len)
            search_folder(&search, arena_printf(arena, "%s/tests", search.package->folder), 0);
        package_list dependencies = workspace_dependencies(workspace, search.package, i < workspace->chosen.len);
        for (size_t j = 0; j < dependencies.len; j++)
            packages_add(arena, &needed, dependencies.items[j]);
        for (size_t j = first; j < search.found.len; j++)
            if (search.found.items[j].contract)
                packages_add(arena, &needed, search.found.items[j].contract);
    }
    return search.found;
}
