/* offers.c: finds and reads debug builds. */
#include "symbols/offers.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_FOLDER_DEPTH = 8 };

/* False for a file or folder that was met before, under any name. */
static bool is_new(struct offers *offers, const struct stat *status) {
    uint64_t identity[] = {status->st_dev, status->st_ino};
    size_t count = offers->seen.keys.len;
    return intern_add(&offers->seen, offers->arena, SPAN_OF(identity)) == count;
}

static struct offer *add_file(struct offers *offers, enum offer_kind kind, const char *path) {
    struct offer *offer = ARENA_NEW(offers->arena, struct offer);
    offer->kind = kind;
    offer->build.path = path ? arena_text(offers->arena, span_of_text(path)) : NULL;
    LIST_PUSH(offers->arena, &offers->files, offer);
    return offer;
}

static bool load(struct offer *offer, struct error *error) {
    struct span bytes;
    if (!file_read_raw(&offer->file, offer->build.path, DEBUG_BUILD_LIMIT, &bytes, error))
        return false;
    if (!vm_is_wasm(bytes))
        return error_set(error, "%s: not a WASM file; `soroban-cost-profiler build` makes a debug build",
                         offer->build.path);
    offer->module = vm_decode(&offer->arena, bytes, error);
    return offer->module || error_prefix(error, "%s: damaged WASM", offer->build.path);
}

static void unload(struct offer *offer) {
    if (offer->reader)
        reader_close(offer->reader);
    arena_free(&offer->arena);
    arena_free(&offer->file);
    offer->reader = NULL;
    offer->module = NULL;
    offer->build.workspace = NULL;
}

bool offer_load(struct offer *offer) {
    return offer->module || load(offer, &(struct error){{0}});
}

void offer_release(struct offer *offer) {
    if (offer->kind == OFFER_FOUND && !offer->is_taken)
        unload(offer);
}

bool offers_add(struct offers *offers, const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        LIST_PUSH(offers->arena, &offers->folders, arena_text(offers->arena, span_of_text(path)));
        return true;
    }
    return !is_new(offers, &status) || load(add_file(offers, OFFER_NAMED, path), error);
}

struct offer *offers_add_code(struct offers *offers, const char *path, const struct vm_module *module) {
    struct stat status;
    bool on_disk = path && stat(path, &status) == 0;
    if (on_disk)
        is_new(offers, &status);
    struct offer *offer = add_file(offers, OFFER_CODE, on_disk ? path : NULL);
    offer->module = module;
    return offer;
}

void offers_add_near(struct offers *offers, const char *path) {
    LIST_PUSH(offers->arena, &offers->code_paths, arena_text(offers->arena, span_of_text(path)));
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool has_suffix(const char *name, const char *suffix) {
    return strlen(name) > strlen(suffix) && strcmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

/* Cargo's thousands of other files are told by their names, which have an extension. */
static bool is_worth_a_look(const char *name) {
    static const char *const products[] = {".d", ".o", ".rlib", ".rmeta", ".so"};
    for (size_t i = 0; i < COUNT_OF(products); i++)
        if (has_suffix(name, products[i]))
            return false;
    /* These two are large, and hold no contract that is not elsewhere too. */
    return name[0] != '.' && strcmp(name, "incremental") != 0 && strcmp(name, "node_modules") != 0;
}

static void search(struct offers *offers, const char *path, unsigned depth) {
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (S_ISREG(status.st_mode) && has_suffix(path, ".wasm") && is_new(offers, &status)) {
        add_file(offers, OFFER_FOUND, path);
        offers->has_built_twins |= has_suffix(path, TWIN_SUFFIX);
    }
    struct dirent **entries;
    bool enter = S_ISDIR(status.st_mode) && depth < MAX_FOLDER_DEPTH && is_new(offers, &status);
    int count = enter ? scandir(path, &entries, NULL, compare_entries) : -1;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        /* Beside its twins, `build` has a whole target folder of Cargo's. */
        if (has_suffix(path, TWIN_FOLDER) ? has_suffix(name, ".wasm") : is_worth_a_look(name))
            search(offers, arena_printf(offers->arena, "%s%s%s", path, has_suffix(path, "/") ? "" : "/", name),
                   depth + 1);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

/* Looks in each folder above a path for the twins, as a target folder and as a workspace that has one. */
static void search_above(struct offers *offers, const char *path) {
    char *folder = realpath(path, NULL);
    for (char *slash = folder ? folder + strlen(folder) : NULL; slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        search(offers, arena_printf(offers->arena, "%s/" TWIN_FOLDER, folder), 0);
        search(offers, arena_printf(offers->arena, "%s/target/" TWIN_FOLDER, folder), 0);
    }
    free(folder);
}

static void search_pending(struct offers *offers) {
    for (size_t i = 0; i < offers->folders.len; i++)
        search(offers, offers->folders.items[i], 0);
    for (size_t i = 0; i < offers->code_paths.len; i++)
        search_above(offers, offers->code_paths.items[i]);
    const char *target = getenv("CARGO_TARGET_DIR");
    if (offers->code_paths.len > 0 && target)
        search(offers, arena_printf(offers->arena, "%s/" TWIN_FOLDER, target), 0);
    if (offers->code_paths.len > 0)
        search_above(offers, ".");
    offers->folders.len = offers->code_paths.len = 0;
}

struct offer *offers_at(struct offers *offers, size_t index) {
    if (index == offers->files.len)
        search_pending(offers);
    if (index >= offers->files.len)
        return NULL;
    struct offer *offer = offers->files.items[index];
    if (!offer->is_read && offer_load(offer)) {
        struct outline outline = outline_of(offers->arena, offer->module);
        offer->outline = arena_copy(offers->arena, &outline, sizeof outline);
    }
    offer->is_read = true;
    return offer;
}

static struct reader *offer_reader(struct offer *offer) {
    if (offer->reader)
        return offer->reader;
    const struct vm_module *module = offer->module;
    LIST(struct debug_section) sections = {0};
    for (size_t i = 0; i < module->sections.len; i++) {
        const struct vm_section *section = &module->sections.items[i];
        if (section_is_dwarf(section))
            LIST_PUSH(&offer->arena, &sections,
                      (struct debug_section){arena_text(&offer->arena, section->name), section->payload});
    }
    offer->reader = reader_open(&offer->arena, sections.items, sections.len, module->code_section.len);
    offer->build.workspace = reader_workspace(offer->reader);
    return offer->reader;
}

bool offer_describes_itself(struct offer *offer) {
    const struct vm_module *module = offer->module;
    struct reader *reader = offer_reader(offer);
    size_t fitting = 0, exported = 0;
    for (uint32_t i = 0; i < module->export_count; i++) {
        const struct vm_export *export = &module->exports[i];
        if (export->kind != VM_EXTERN_FUNCTION || export->index < module->imported_functions)
            continue;
        struct span body = module->functions[export->index].body;
        uint32_t start = body.data - module->code_section.data;
        exported++;
        fitting += reader_covers(reader, start, start + body.len);
    }
    return fitting > 0 && 2 * fitting >= exported;
}

void offers_free(struct offers *offers) {
    for (size_t i = 0; i < offers->files.len; i++)
        unload(offers->files.items[i]);
}
