/* sources.c: names and sorts files by the shape of their paths, and tells macros' code by its functions' names. */
#include "symbols/sources.h"

#include "base/text.h"
#include "dwarf/demangle.h"

/* What a crate's name or folder starts with, where `-` stands for `_` too. */
static const struct {
    const char *prefix;
    enum origin origin;
} known_crates[] = {
    {"soroban-sdk", ORIGIN_SDK},    {"soroban-env-", ORIGIN_SDK}, {"stellar-xdr", ORIGIN_SDK},
    {"core::", ORIGIN_STANDARD},    {"alloc::", ORIGIN_STANDARD}, {"compiler-builtins", ORIGIN_STANDARD},
    {"--rustc::", ORIGIN_STANDARD},
};

/* In the names of functions that the SDK's macros and the standard derives write. A person may write one of these too,
 * but does not fit it on the line that declares it. */
static const char *const generated_names[] = {
    " as soroban_",        "<impl soroban_",        "Client::", " as core::clone::", " as core::cmp::",
    " as core::default::", "<impl core::convert::",
};

void sources_free(struct sources *sources) {
    buf_free(&sources->scratch);
}

const char *sources_text(struct sources *sources, struct span text) {
    sources->scratch.len = 0;
    text_put_safe(&sources->scratch, text);
    uint32_t number = intern_add(&sources->texts, sources->arena, buf_span(&sources->scratch));
    return (const char *)sources->texts.keys.items[number].data;
}

const char *sources_symbol(struct sources *sources, const char *symbol) {
    struct buf name = {0};
    demangle(symbol, &name);
    const char *text = sources_text(sources, buf_span(&name));
    buf_free(&name);
    return text;
}

static enum origin origin_of_crate(const char *name, enum origin otherwise) {
    for (size_t i = 0; i < COUNT_OF(known_crates); i++) {
        const char *prefix = known_crates[i].prefix, *at = name;
        while (*prefix && (*at == *prefix || (*at == '_' && *prefix == '-')))
            at++, prefix++;
        if (!*prefix)
            return known_crates[i].origin;
    }
    return otherwise;
}

static bool is_export_wrapper(const char *name) {
    return strstr(name, "invoke_raw");
}

enum origin origin_of_name(const char *name) {
    return is_export_wrapper(name) ? ORIGIN_MACRO : origin_of_crate(name + (name[0] == '<'), ORIGIN_UNKNOWN);
}

/* Files. */

/* With forward slashes, and without the `.` and `..` that can be taken out. */
static char *tidy_path(struct arena *arena, const char *path) {
    char *tidy = arena_alloc(arena, strlen(path) + 2), *start = tidy + (*path == '/'), *end = start;
    tidy[0] = '/';
    for (size_t len, removable = 0; *path; path += len + (path[len] != '\0')) {
        struct span part = span_make(path, len = strcspn(path, "/\\"));
        if (span_is(part, "..") && removable > 0) {
            for (end--, removable--; end > start && end[-1] != '/';)
                end--;
        } else if (len > 0 && !span_is(part, ".")) {
            span_copy_to(part, end);
            end += len;
            *end++ = '/';
            removable += !span_is(part, "..");
        }
    }
    end[-(end > start)] = '\0';
    return tidy;
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || (path[0] && path[1] == ':');
}

/* What follows `folder/` at the start of a path, or null. */
static const char *below(const char *path, const char *folder) {
    size_t len = strlen(folder);
    return len > 0 && strncmp(path, folder, len) == 0 && path[len] == '/' ? path + len + 1 : NULL;
}

/* Cargo keeps each registry and git repository in a folder whose name ends in `-` and 16 hex digits. */
static const char *last_cargo_folder(const char *path) {
    const char *found = NULL;
    for (const char *dash = path; (dash = strchr(dash, '-')); dash++)
        if (strspn(dash + 1, "0123456789abcdef") == 16 && dash[17] == '/')
            found = dash;
    while (found > path && found[-1] != '/')
        found--;
    return found;
}

static const char *in_standard_library(const char *path) {
    if (below(path, "/rust/deps"))
        return path + strlen("/rust/");
    const char *top = below(path, "/rustc") ? path : strstr(path, "/lib/rustlib/src/rust/");
    const char *library = top ? strstr(top, "/library/") : NULL;
    return library ? library + 1 : top;
}

/* Sets a file's origin, and returns the part of its path that names it. A dependency's remapped path is relative, so
 * libdwarf puts it inside the workspace, under several spellings. */
static const char *sort_file(struct source_file *file, const char *workspace) {
    const char *inside = below(file->path, workspace), *path = inside ? inside : file->path;
    const char *standard = in_standard_library(path), *folder = last_cargo_folder(path);
    if (standard) {
        file->origin = ORIGIN_STANDARD;
        return standard;
    }
    if (folder || below(path, "vendor")) {
        const char *crate = strchr(folder ? folder : path, '/') + 1;
        bool from_git = folder && strstr(path, "/git/checkouts/");
        file->origin = from_git && strstr(folder, "rs-soroban-") == folder ? ORIGIN_SDK
                                                                           : origin_of_crate(crate, ORIGIN_DEPENDENCY);
        return from_git ? folder : crate;
    }
    file->origin = ORIGIN_OWN;
    return is_absolute(workspace) ? path : file->path;
}

/* Two workspaces may each have a src/lib.rs. The second one's name takes in as many folders as tell it apart. */
static const char *unused_name(struct sources *sources, const char *path, const char *name) {
    while (name > path && intern_find(&sources->names, span_of_text(name)) != INTERN_ABSENT)
        for (name--; name > path && name[-1] != '/';)
            name--;
    return name;
}

const struct source_file *sources_file(struct sources *sources, const struct source_build *build,
                                       struct debug_file *debug_file) {
    if (!debug_file || debug_file->memo)
        return debug_file ? debug_file->memo : NULL;
    struct arena *arena = sources->arena;
    const char *path = tidy_path(arena, text_safe(arena, span_of_text(tidy_path(arena, debug_file->path))));
    uint32_t number = intern_add(&sources->paths, arena, span_of_text(path));
    if (number == sources->by_path.len) {
        struct source_file *file = ARENA_NEW(arena, struct source_file);
        *file = (struct source_file){.path = path, .build = build};
        const char *name = sort_file(file, tidy_path(arena, build->workspace));
        file->name = file->origin == ORIGIN_OWN ? unused_name(sources, path, name) : name;
        uint32_t named = intern_add(&sources->names, arena, span_of_text(file->name));
        if (named == sources->by_name.len)
            LIST_PUSH(arena, &sources->by_name, file);
        LIST_PUSH(arena, &sources->by_path, sources->by_name.items[named]);
    }
    return debug_file->memo = sources->by_path.items[number];
}

/* Frames. */

static const char *name_of(struct sources *sources, struct debug_function *function, const char *otherwise) {
    if (!function || (!function->symbol && (otherwise || !function->name)))
        return otherwise ? otherwise : sources_text(sources, span_of_text("(unnamed)"));
    if (!function->memo)
        function->memo = sources_symbol(sources, function->symbol ? function->symbol : function->name);
    return function->memo;
}

/* The outer wrapper of an export is linked under the export's name, so only its plain name gives it away. */
static bool is_generated(const struct source_frame *frame, const struct debug_function *function) {
    if (is_export_wrapper(frame->name) || (function && function->name && is_export_wrapper(function->name)))
        return true;
    if (frame->line != 0 && frame->line != frame->decl_line)
        return false;
    for (size_t i = 0; i < COUNT_OF(generated_names); i++)
        if (strstr(frame->name, generated_names[i]))
            return true;
    const char *last = strrchr(frame->name, ':');
    return last && strcmp(last, ":publish") == 0; /* of a #[contractevent] */
}

struct source_frame sources_frame(struct sources *sources, const struct source_build *build, struct debug_frame frame,
                                  const char *name) {
    const struct source_file *home = frame.function ? sources_file(sources, build, frame.function->file) : NULL;
    const struct source_file *file = frame.line && frame.file ? sources_file(sources, build, frame.file) : home;
    struct source_frame result = {.name = name_of(sources, frame.function, name),
                                  .file = file ? file->name : NULL,
                                  .line = frame.file ? frame.line : 0,
                                  .decl_line = home && home == file ? frame.function->line : 0};
    result.origin = file ? file->origin : origin_of_name(result.name);
    if (result.origin == ORIGIN_OWN && is_generated(&result, frame.function))
        result.origin = ORIGIN_MACRO;
    return result;
}

/* Finding. */

/* A link named lib.rs may lead to a file of secrets beside it, so the name is judged once links are resolved. */
static const char *admit_rust(struct folders *folders, const char *path) {
    const char *real = folders_admit(folders, path), *extension = real ? strrchr(real, '.') : NULL;
    return extension && strcmp(extension, ".rs") == 0 ? real : NULL;
}

/* A workspace that was moved or remapped is looked for above the build, and then in the current folder. */
static const char *find(struct arena *arena, struct folders *folders, const struct source_file *file) {
    const char *inside = below(file->path, tidy_path(arena, file->build->workspace));
    const char *relative = is_absolute(file->path) ? inside : file->path;
    const char *found = is_absolute(file->path) ? admit_rust(folders, file->path) : NULL;
    char *folder = relative && file->build->path ? real_path(arena, file->build->path) : NULL;
    for (char *slash; folder && !found && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        found = admit_rust(folders, arena_printf(arena, "%s/%s", folder, relative));
    }
    return found || !relative ? found : admit_rust(folders, relative);
}

const char *sources_find(struct sources *sources, struct folders *folders, const char *name) {
    uint32_t number = intern_find(&sources->names, span_of_text(name));
    if (number == INTERN_ABSENT)
        return NULL;
    struct source_file *file = sources->by_name.items[number];
    if (!file->was_sought)
        file->found = find(sources->arena, folders, file);
    file->was_sought = true;
    return file->found;
}
