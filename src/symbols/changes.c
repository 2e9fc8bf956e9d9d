/* changes.c: weighs the evidence, the surest first. That is the checksum in a build's record. For a file that has none,
 * it is whether the text fits the DWARF, then what the twin shows, then git. A file's time only ever clears it. */
#include "symbols/changes.h"

#include "base/file.h"
#include "base/text.h"
#include "symbols/provenance.h"

#include <ctype.h>

enum { SOURCE_LIMIT = 16 << 20 };

/* A source file of a module's, which is at hand. */
struct suspect {
    const char *path;
    LIST(struct debug_row) rows; /* that the twin has in it */
};

struct inquest {
    struct module_symbols *module;
    struct arena arena;
    struct intern paths;
    LIST(struct suspect) suspects; /* by number in `paths` */
    struct provenance twin, code;
    bool has_twin, has_code;
};

static struct suspect *add_suspect(struct inquest *q, const char *path) {
    uint32_t number = intern_add(&q->paths, &q->arena, span_of_text(path));
    if (number == q->suspects.len)
        LIST_PUSH(&q->arena, &q->suspects, (struct suspect){.path = path});
    return &q->suspects.items[number];
}

static void add_row(void *context, struct debug_row row) {
    struct inquest *q = context;
    struct symbols *symbols = q->module->symbols;
    const struct source_file *file = sources_file(&symbols->sources, &q->module->twin.offer->build, row.file);
    const char *path =
        file->origin == ORIGIN_OWN ? sources_find(&symbols->sources, &symbols->folders, file->name) : NULL;
    struct suspect *suspect = path ? add_suspect(q, path) : NULL;
    if (suspect)
        LIST_PUSH(&q->arena, &suspect->rows, row);
}

/* Files of constants or types alone are in no line table. */
static void add_listed(struct inquest *q, const struct provenance *build) {
    for (size_t i = 0; i < build->files.keys.len; i++) {
        const char *path = folders_admit(&q->module->symbols->folders, (const char *)build->files.keys.items[i].data);
        if (path)
            add_suspect(q, path);
    }
}

static bool is_in_word(uint8_t byte) {
    return isalnum(byte) || byte == '_';
}

/* rustc's places are where a token starts, or just past a closing brace. */
static bool is_token_edge(struct span line, uint32_t column) {
    size_t at = 0;
    for (uint32_t passed = 1, character; passed < column; passed++) {
        if (at == line.len)
            return false;
        at += MAX(utf8_decode(span_slice(line, at, line.len), &character), 1);
    }
    uint8_t before = at > 0 ? line.data[at - 1] : ' ', here = at < line.len ? line.data[at] : ' ';
    return column == 0 || !((is_in_word(before) && is_in_word(here)) || (isspace(before) && isspace(here)));
}

/* An edit that moves code up, down or sideways puts some of the DWARF's places inside words or in blanks. */
static bool fits_dwarf(const struct suspect *suspect) {
    struct arena scratch = {0};
    struct span text;
    LIST(struct span) lines = {0};
    bool fits = true;
    if (suspect->rows.len > 0 && file_read_text(&scratch, suspect->path, SOURCE_LIMIT, &text, &(struct error){{0}})) {
        while (text.len > 0)
            LIST_PUSH(&scratch, &lines, text_take_line(&text));
        for (const struct debug_row *row = suspect->rows.items; fits && row < LIST_END(suspect->rows); row++)
            fits = row->line <= lines.len && is_token_edge(lines.items[row->line - 1], row->column);
    }
    arena_free(&scratch);
    return fits;
}

static bool is_changed_in_git(const struct provenance *build, const char *path) {
    return provenance_is_older_than(build, path) && provenance_differs_in_git(build, path);
}

static bool is_changed_since_twin(struct inquest *q, const struct suspect *suspect) {
    enum change change = q->has_twin ? provenance_change(&q->twin, suspect->path) : CHANGE_UNKNOWN;
    if (change != CHANGE_UNKNOWN)
        return change == CHANGE_FOUND;
    return !fits_dwarf(suspect) || (q->has_twin && is_changed_in_git(&q->twin, suspect->path));
}

/* Whether the twin of a build that was made after the file's last change is not this code. */
static bool has_later_revision(struct inquest *q, const char *path) {
    const struct twin *twin = &q->module->twin;
    if (q->has_twin)
        return !provenance_is_older_than(&q->twin, path) && module_conflict(q->module).file;
    for (const struct refusal *refusal = twin->refusals.items; refusal < LIST_END(twin->refusals); refusal++) {
        struct provenance other;
        if (refusal->is_revision && refusal->offer->build.path &&
            provenance_open(&other, &q->arena, refusal->offer->build.path) &&
            provenance_change(&other, path) == CHANGE_NONE)
            return true;
    }
    return false;
}

static bool is_changed_since_code(struct inquest *q, const char *path, bool since_twin) {
    enum change change = provenance_change(&q->code, path);
    if (change == CHANGE_NONE || change == CHANGE_FOUND || !provenance_is_older_than(&q->code, path))
        return change == CHANGE_FOUND;
    /* Outside Cargo's folder, code of another revision may be kept on purpose, as for an upgrade. */
    if (since_twin || (q->code.is_cargos && has_later_revision(q, path)))
        return true;
    bool twin_vouches = q->has_twin && provenance_is_older_than(&q->twin, path);
    return change == CHANGE_UNKNOWN && !twin_vouches && provenance_differs_in_git(&q->code, path);
}

static void judge(struct inquest *q, struct changes *changes) {
    const struct module_symbols *m = q->module;
    struct arena *arena = &m->symbols->arena;
    bool is_own_twin = m->twin.offer && m->twin.offer == m->file.debug_build;
    /* The twin of another revision says nothing of which files such code was built from. */
    bool takes_twins_files = m->twin.offer && !module_conflict(q->module).file;
    struct intern same_as_twin = {0}, same_as_code = {0};
    for (const struct suspect *suspect = q->suspects.items; suspect < LIST_END(q->suspects); suspect++) {
        struct span path = span_of_text(suspect->path);
        bool since_twin = m->twin.offer && is_changed_since_twin(q, suspect);
        intern_add(since_twin ? &changes->of_twin : &same_as_twin, since_twin ? arena : &q->arena, path);
        if (is_own_twin && since_twin)
            intern_add(&changes->of_code, arena, path);
        if (is_own_twin || !q->has_code || !(takes_twins_files || intern_find(&q->code.files, path) != INTERN_ABSENT))
            continue;
        bool since_code = is_changed_since_code(q, suspect->path, since_twin);
        intern_add(since_code ? &changes->of_code : &same_as_code, since_code ? arena : &q->arena, path);
    }
    if (q->has_twin)
        provenance_keep(&q->twin, &same_as_twin);
    if (q->has_code)
        provenance_keep(&q->code, &same_as_code);
}

/* Cargo vouches for a file that is no newer than what it built. */
static bool is_same_source(const struct inquest *q) {
    bool same = q->has_twin && q->twin.is_noted && q->has_code && q->code.is_cargos && q->suspects.len > 0;
    for (const struct suspect *suspect = q->suspects.items; same && suspect < LIST_END(q->suspects); suspect++) {
        enum change change = provenance_change(&q->code, suspect->path);
        same =
            provenance_change(&q->twin, suspect->path) == CHANGE_NONE &&
            (change == CHANGE_NONE || (change == CHANGE_UNKNOWN && !provenance_is_older_than(&q->code, suspect->path)));
    }
    return same;
}

const struct changes *module_changes(struct module_symbols *module) {
    if (module->changes)
        return module->changes;
    module->changes = ARENA_NEW(&module->symbols->arena, struct changes);
    const struct offer *offer = module->twin.offer;
    struct inquest q = {.module = module};
    q.has_twin = offer && offer->build.path && provenance_open(&q.twin, &q.arena, offer->build.path);
    bool is_one_file = q.has_twin && module->file.path && strcmp(module->file.path, offer->build.path) == 0;
    q.code = q.twin;
    q.has_code = is_one_file || (module->file.path && provenance_open(&q.code, &q.arena, module->file.path));
    if (offer)
        reader_visit_rows(offer->reader, add_row, &q);
    if (q.has_twin)
        add_listed(&q, &q.twin);
    if (q.has_code && !is_one_file)
        add_listed(&q, &q.code);
    module->changes->is_cargos = q.has_code && q.code.is_cargos;
    module->changes->is_same_source = module_conflict(module).file && is_same_source(&q);
    judge(&q, module->changes);
    arena_free(&q.arena);
    return module->changes;
}

const char *changed_name(struct symbols *symbols, struct span path) {
    const struct sources *sources = &symbols->sources;
    for (size_t i = 0; i < sources->by_name.len; i++)
        if (sources->by_name.items[i]->found && span_is(path, sources->by_name.items[i]->found))
            return sources->by_name.items[i]->name;
    return sources_text(&symbols->sources, folders_inner_path(&symbols->folders, path));
}

bool symbols_stale_code(struct symbols *symbols, size_t index, struct stale_code *stale) {
    for (size_t i = 0; i < symbols->modules.len; i++) {
        struct module_symbols *module = symbols->modules.items[i];
        const struct intern *changed = &module_changes(module)->of_code;
        if (index < changed->keys.len) {
            *stale = (struct stale_code){sources_text(&symbols->sources, span_of_text(module->file.path)),
                                         changed_name(symbols, changed->keys.items[index])};
            return true;
        }
        index -= changed->keys.len;
    }
    return false;
}

const char *symbols_find_source(struct symbols *symbols, const char *file, bool *changed) {
    const char *path = sources_find(&symbols->sources, &symbols->folders, file);
    *changed = false;
    for (size_t i = 0; path && i < symbols->modules.len; i++) {
        const struct changes *changes = module_changes(symbols->modules.items[i]);
        *changed |= intern_find(&changes->of_twin, span_of_text(path)) != INTERN_ABSENT ||
                    intern_find(&changes->of_code, span_of_text(path)) != INTERN_ABSENT;
    }
    return path;
}
