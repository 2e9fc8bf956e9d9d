/* notes.c: what a report says of a module's twin, and of how current the two are. */
#include "symbols/changes.h"

#define BUILD_COMMAND "`soroban-cost-profiler build`"

enum { MAX_REFUSALS = 5 };

enum tone { REMARK, WARNING };

/* Notes are written again for each profile, so each sentence is kept only once. */
PRINTF_LIKE(3) static void note(struct module_symbols *m, enum tone tone, const char *format, ...) {
    struct symbols *symbols = m->symbols;
    struct arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *text = sources_text(&symbols->sources, span_of_text(arena_vprintf(&scratch, format, arguments)));
    va_end(arguments);
    arena_free(&scratch);
    LIST_PUSH(&symbols->arena, &m->notes, text);
    if (tone == WARNING)
        intern_add(&symbols->warnings, &symbols->arena, span_of_text(text));
}

/* A twin of `build` is named from its folder on, so that a report does not depend on where the workspace is. */
static const char *path_of(const struct offer *offer) {
    const char *path = offer->build.path, *folder = path && *path == '/' ? strstr(path, "/" TWIN_FOLDER "/") : NULL;
    return !path ? "the code itself" : folder ? folder + 1 : path;
}

static const char *file_name_of(const struct module_symbols *m) {
    const char *slash = strrchr(m->file.path, '/');
    return slash ? slash + 1 : m->file.path;
}

static void note_twin(struct module_symbols *m) {
    const char *path = path_of(m->twin.offer);
    if (m->twin.alignment)
        note(m, REMARK, "Lines were inferred by aligning the code with its debug twin, %s.", path);
    struct source_frame conflict = module_conflict(m);
    /* No list of what wasm-opt may change is whole, so the source's word counts for more. */
    if (conflict.file && !module_changes(m)->is_same_source)
        note(m, WARNING,
             "%s looks like a build of another revision: its code differs near %s:%u. Lines may be wrong until the "
             "contract and its twin (" BUILD_COMMAND ") are built from the same source.",
             path, conflict.file, conflict.line ? conflict.line : conflict.decl_line);
    const struct intern *changed = &module_changes(m)->of_twin;
    if (changed->keys.len > 0 && m->twin.offer != m->file.debug_build)
        note(m, WARNING, "%s is older than %s, whose lines may have moved. Run " BUILD_COMMAND " again.", path,
             changed_name(m->symbols, changed->keys.items[0]));
    if (reader_damaged(m->twin.offer->reader))
        note(m, WARNING, "The DWARF of %s is damaged, so some code has no lines.", path);
}

static void note_refusals(struct module_symbols *m) {
    size_t count = 0;
    for (const struct refusal *refusal = m->twin.refusals.items; refusal < LIST_END(m->twin.refusals); refusal++)
        if (!refusal->offer->is_taken && count++ < MAX_REFUSALS)
            note(m, WARNING, "No lines were taken from %s: %s.", path_of(refusal->offer), refusal->reason);
    if (count > MAX_REFUSALS)
        note(m, WARNING, "Nor were any taken from %zu more debug builds.", count - MAX_REFUSALS);
}

/* Whether `build` can give the module a twin. It cannot for code from a ledger. Nor can it for a file that is kept in a
 * workspace, outside Cargo's folder, and that is like none of the twins that `build` has made there. */
static bool is_the_users(struct module_symbols *m) {
    if (!m->file.path)
        return false;
    return !m->symbols->offers.has_built_twins || m->twin.refusals.len > 0 || module_changes(m)->is_cargos;
}

static void write_notes(struct module_symbols *m) {
    m->notes.len = 0;
    if (m->file.debug_build)
        note(m, REMARK,
             "%s is a debug build: it was metered without its debug sections, but also without the wasm-opt pass "
             "of `stellar contract build`.",
             m->file.path);
    const struct intern *changed = &module_changes(m)->of_code;
    if (changed->keys.len > 0)
        note(m, WARNING, "%s has changed since %s was built, so these are the figures of an older revision.",
             changed_name(m->symbols, changed->keys.items[0]), file_name_of(m));
    note_refusals(m);
    if (m->twin.offer)
        note_twin(m);
    else if (is_the_users(m))
        note(m, REMARK,
             "%s has no debug twin. For source lines, run " BUILD_COMMAND " in its workspace, or name its debug build "
             "with --debug.",
             file_name_of(m));
}

const char *symbols_note(struct module_symbols *module, size_t index) {
    if (index == 0)
        write_notes(module);
    return index < module->notes.len ? module->notes.items[index] : NULL;
}

const char *symbols_warning(struct symbols *symbols, size_t index) {
    if (index == 0) {
        symbols->warnings = (struct intern){0};
        for (size_t i = 0; i < symbols->modules.len; i++)
            write_notes(symbols->modules.items[i]);
    }
    return index < symbols->warnings.keys.len ? (const char *)symbols->warnings.keys.items[index].data : NULL;
}
