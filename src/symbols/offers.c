/* offers.c: finds and reads debug builds. */
#include "symbols/offers.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_FOLDER_DEPTH = 8 };

/* Besides DWARF, rustc's `strip` drops these. */
static const char *const stripped_sections[] = {"name", "producers", "target_features"};

/* Large, and with no contract in them that is not elsewhere too. */
static const char *const skipped_folders[] = {"incremental", "node_modules"};

static bool is_among(struct span name, const char *const *names, size_t count) {
    while (count > 0 && !span_is(name, names[count - 1]))
        count--;
    return count > 0;
}

static bool is_dwarf(const struct vm_section *section) {
    return section->id == VM_SECTION_CUSTOM && span_starts_with(section->name, ".debug_");
}

bool module_has_dwarf(const struct vm_module *module) {
    for (size_t i = 0; i < module->sections.len; i++)
        if (is_dwarf(&module->sections.items[i]))
            return true;
    return false;
}

struct span module_strip(struct arena *arena, const struct vm_module *module) {
    struct buf out = {0};
    buf_put(&out, span_slice(module->bytes, 0, vm_offset_of(module, module->sections.items[0].whole)));
    for (size_t i = 0; i < module->sections.len; i++) {
        const struct vm_section *section = &module->sections.items[i];
        if (!is_dwarf(section) && !is_among(section->name, stripped_sections, COUNT_OF(stripped_sections)))
            buf_put(&out, section->whole);
    }
    return buf_finish(&out, arena);
}

/* False for a file or folder that was met before, under any name. */
static bool is_new(struct offers *offers, const struct stat *status) {
    uint64_t identity[] = {status->st_dev, status->st_ino};
    size_t count = offers->seen.keys.len;
    return intern_add(&offers->seen, offers->arena, SPAN_OF(identity)) == count;
}

static struct offer *add_file(struct offers *offers, enum offer_kind kind, const char *path, time_t modified) {
    struct offer *offer = ARENA_NEW(offers->arena, struct offer);
    offer->kind = kind;
    offer->build.path = path ? arena_text(offers->arena, span_of_text(path)) : NULL;
    offer->build.modified = modified;
    LIST_PUSH(offers->arena, &offers->files, offer);
    return offer;
}

static bool read_offer(struct offers *offers, struct offer *offer, struct error *error) {
    struct span bytes;
    offer->is_read = true;
    if (!file_read_raw(offers->arena, offer->build.path, DEBUG_BUILD_LIMIT, &bytes, error))
        return false;
    if (!vm_is_wasm(bytes))
        return error_set(error, "%s: not a WASM file; `soroban-cost-profiler build` makes a debug build",
                         offer->build.path);
    offer->module = vm_decode(offers->arena, bytes, error);
    return offer->module || error_prefix(error, "%s: damaged WASM", offer->build.path);
}

bool offers_add(struct offers *offers, const char *path, struct error *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        LIST_PUSH(offers->arena, &offers->folders, arena_text(offers->arena, span_of_text(path)));
        return true;
    }
    return !is_new(offers, &status) || read_offer(offers, add_file(offers, OFFER_NAMED, path, status.st_mtime), error);
}

struct offer *offers_add_code(struct offers *offers, const char *path, const struct vm_module *module) {
    struct stat status;
    bool on_disk = path && stat(path, &status) == 0;
    if (on_disk)
        is_new(offers, &status);
    struct offer *offer = add_file(offers, OFFER_CODE, on_disk ? path : NULL, on_disk ? status.st_mtime : 0);
    offer->module = module;
    offer->is_read = true;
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
    return name[0] != '.' && !is_among(span_of_text(name), skipped_folders, COUNT_OF(skipped_folders));
}

static void search(struct offers *offers, const char *path, unsigned depth) {
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (S_ISREG(status.st_mode) && has_suffix(path, ".wasm") && is_new(offers, &status))
        add_file(offers, OFFER_FOUND, path, status.st_mtime);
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
    struct error ignored;
    if (!offer->is_read)
        read_offer(offers, offer, &ignored);
    return offer;
}

static struct reader *offer_reader(struct offers *offers, struct offer *offer) {
    if (offer->reader)
        return offer->reader;
    const struct vm_module *module = offer->module;
    LIST(struct debug_section) sections = {0};
    for (size_t i = 0; i < module->sections.len; i++) {
        const struct vm_section *section = &module->sections.items[i];
        if (is_dwarf(section))
            LIST_PUSH(offers->arena, &sections,
                      (struct debug_section){arena_text(offers->arena, section->name), section->payload});
    }
    offer->reader = reader_open(offers->arena, sections.items, sections.len, module->code_section.len);
    offer->build.workspace = reader_workspace(offer->reader);
    return offer->reader;
}

bool offer_describes_itself(struct offers *offers, struct offer *offer) {
    const struct vm_module *module = offer->module;
    struct reader *reader = offer_reader(offers, offer);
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

bool module_describes_itself(const struct vm_module *module) {
    struct arena arena = {0};
    struct offers offers = {.arena = &arena};
    bool describes = offer_describes_itself(&offers, offers_add_code(&offers, NULL, module));
    offers_free(&offers);
    arena_free(&arena);
    return describes;
}

void offers_free(struct offers *offers) {
    for (size_t i = 0; i < offers->files.len; i++)
        if (offers->files.items[i]->reader)
            reader_close(offers->files.items[i]->reader);
}
