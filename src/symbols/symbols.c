/* symbols.c: joins a module to its twin, and builds each location from the twin's DWARF or from names alone. */
#include "symbols/symbols.h"

#include "base/text.h"
#include "symbols/describe.h"
#include "symbols/twin.h"

#include <stdlib.h>

enum { MAX_FRAMES = 2 * READER_MAX_DEPTH };
enum { SOURCELESS_CODE_SIZE = 8 }; /* code this short, such as a stand-in account's, has no source to ask for */

struct symbols {
    struct arena arena;
    struct sources sources;
    struct offers offers;
    struct intern hashes, stripped_codes, warnings;
    LIST(struct module_symbols *) modules;
    LIST(const char *) stripped_paths; /* by number in stripped_codes */
};

/* A module whose functions may have to be named without DWARF. */
struct named_module {
    const struct vm_module *module;
    struct describer *describer;
    const char **symbols, **descriptions; /* by function, once asked for */
};

struct module_symbols {
    struct symbols *symbols;
    struct named_module deployed, debug;
    const char *stripped_path;
    struct twin twin;
    const struct location ***locations; /* by function and offset in its body, where no view holds them */
    const struct location *latest;
    const struct location **exports;
    LIST(const char *) notes;
};

struct chain {
    struct source_frame frames[MAX_FRAMES];
    uint32_t depth;
};

struct symbols *symbols_new(void) {
    struct symbols *symbols = heap_calloc(1, sizeof *symbols);
    symbols->sources.arena = symbols->offers.arena = &symbols->arena;
    return symbols;
}

void symbols_free(struct symbols *symbols) {
    if (!symbols)
        return;
    offers_free(&symbols->offers);
    sources_free(&symbols->sources);
    arena_free(&symbols->arena);
    free(symbols);
}

bool symbols_offer(struct symbols *symbols, const char *path, struct error *error) {
    return offers_add(&symbols->offers, path, error);
}

struct span symbols_offer_code(struct symbols *symbols, const char *path, struct span wasm) {
    struct arena *arena = &symbols->arena, scratch = {0};
    struct error ignored;
    const struct vm_module *module = vm_decode(&scratch, wasm, &ignored);
    bool has_dwarf = module && module_has_dwarf(module);
    arena_free(&scratch);
    offers_add_near(&symbols->offers, path);
    if (!has_dwarf)
        return wasm;
    module = vm_decode(arena, arena_span(arena, wasm), &ignored);
    struct span stripped = module_strip(arena, module);
    if (intern_add(&symbols->stripped_codes, arena, stripped) == symbols->stripped_paths.len) {
        LIST_PUSH(arena, &symbols->stripped_paths, text_safe(arena, span_of_text(path)));
        offers_add_code(&symbols->offers, path, module);
    }
    return stripped;
}

struct module_symbols *symbols_of(struct symbols *symbols, struct span wasm, const uint8_t hash[32]) {
    struct arena *arena = &symbols->arena;
    uint32_t number = intern_add(&symbols->hashes, arena, span_make(hash, 32));
    if (number < symbols->modules.len)
        return symbols->modules.items[number];
    struct module_symbols *m = ARENA_NEW(arena, struct module_symbols);
    LIST_PUSH(arena, &symbols->modules, m);
    struct error ignored;
    const struct vm_module *module = vm_decode(arena, arena_span(arena, wasm), &ignored);
    uint32_t stripped = intern_find(&symbols->stripped_codes, wasm);
    if (module_has_dwarf(module))
        offers_add_code(&symbols->offers, NULL, module);
    m->symbols = symbols;
    m->stripped_path = stripped == INTERN_ABSENT ? NULL : symbols->stripped_paths.items[stripped];
    m->twin = twin_find(&symbols->offers, module);
    if (m->twin.offer)
        m->twin.offer->is_taken = true;
    m->deployed.module = module;
    m->debug.module = m->twin.offer ? m->twin.offer->module : NULL;
    m->locations = ARENA_ARRAY(arena, const struct location **, module->function_count);
    m->exports = ARENA_ARRAY(arena, const struct location *, module->export_count);
    /* Stripping took the name section too. */
    for (size_t i = 0; i < m->twin.refusals.len; i++)
        if (m->twin.refusals.items[i].offer->kind == OFFER_CODE && m->stripped_path &&
            span_equal(m->twin.refusals.items[i].offer->module->code_section, module->code_section))
            m->debug.module = m->twin.refusals.items[i].offer->module;
    return m;
}

/* Names without DWARF. */

/* The function whose body holds an offset, or else the one before it. */
static uint32_t function_at(const struct vm_module *module, uint32_t offset) {
    uint32_t low = module->imported_functions, high = module->function_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (vm_offset_of(module, module->functions[middle].body) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* From the name section; null if that has none. */
static const char *symbol_of(struct symbols *symbols, struct named_module *named, uint32_t function) {
    if (!named->describer) {
        named->describer = describer_new(&symbols->arena, named->module);
        named->symbols = ARENA_ARRAY(&symbols->arena, const char *, named->module->function_count);
        named->descriptions = ARENA_ARRAY(&symbols->arena, const char *, named->module->function_count);
    }
    const char *symbol = named->symbols[function] ? NULL : describe_symbol(named->describer, function);
    if (symbol)
        named->symbols[function] = sources_symbol(&symbols->sources, symbol);
    return named->symbols[function];
}

static const char *name_of(struct symbols *symbols, struct named_module *named, uint32_t function) {
    const char *symbol = symbol_of(symbols, named, function);
    if (!symbol && !named->descriptions[function]) {
        struct buf text = {0};
        describe_function(named->describer, function, &text);
        named->descriptions[function] = sources_text(&symbols->sources, buf_span(&text));
        buf_free(&text);
    }
    return symbol ? symbol : named->descriptions[function];
}

static void add_named_frame(struct module_symbols *m, struct named_module *named, uint32_t function,
                            struct chain *chain) {
    const char *name = name_of(m->symbols, named, function);
    chain->frames[chain->depth++] = (struct source_frame){.name = name, .origin = origin_of_name(name)};
}

/* Frames from DWARF. */

/* Adds the frames at an offset of the twin. Returns false if its DWARF says nothing there, and only names it. */
static bool add_twin_frames(struct module_symbols *m, uint32_t offset, struct chain *chain) {
    const struct vm_module *twin = m->debug.module;
    struct debug_frame frames[READER_MAX_DEPTH];
    size_t depth = reader_frames(m->twin.offer->reader, offset - vm_offset_of(twin, twin->code_section), frames);
    if (depth == 0 && chain->depth < MAX_FRAMES)
        add_named_frame(m, &m->debug, function_at(twin, offset), chain);
    for (size_t i = 0; i < depth && chain->depth < MAX_FRAMES; i++) {
        const char *name = NULL;
        if (i == 0 && !(frames[0].function && frames[0].function->symbol))
            name = (frames[0].function ? symbol_of : name_of)(m->symbols, &m->debug, function_at(twin, offset));
        chain->frames[chain->depth++] = sources_frame(&m->symbols->sources, &m->twin.offer->build, frames[i], name);
    }
    return depth > 0;
}

static void add_inlinings(struct module_symbols *m, const struct inlining *inlining, struct chain *chain) {
    if (inlining) {
        add_inlinings(m, inlining->outer, chain);
        add_twin_frames(m, inlining->offset, chain);
    }
}

/* Locations. */

static bool is_same_location(const struct location *a, const struct location *b) {
    if (a->depth != b->depth || a->placement != b->placement || a->forwards != b->forwards || a->callee != b->callee)
        return false;
    for (uint32_t i = a->depth; i-- > 0;) {
        const struct source_frame *x = &a->frames[i], *y = &b->frames[i];
        if (x->name != y->name || x->file != y->file || x->line != y->line || x->decl_line != y->decl_line)
            return false;
    }
    return true;
}

/* Instructions in a row mostly have one location, and then share it. */
static const struct location *keep(struct module_symbols *m, const struct chain *chain, struct location location) {
    location.frames = chain->frames;
    location.depth = chain->depth;
    if (!m->latest || !is_same_location(m->latest, &location)) {
        location.frames = arena_copy(&m->symbols->arena, chain->frames, chain->depth * sizeof *chain->frames);
        m->latest = arena_copy(&m->symbols->arena, &location, sizeof location);
    }
    return m->latest;
}

static const struct location *locate_in_view(struct module_symbols *m, const struct view *view, uint32_t offset) {
    struct spot *spot = view_spot(view, offset);
    if (spot->memo)
        return spot->memo;
    struct chain chain;
    chain.depth = 0;
    struct location location = {
        .placement = PLACED_BY_INFERENCE, .forwards = view->is_stub && spot->callee, .callee = spot->callee};
    if (spot->twin_offset) {
        add_inlinings(m, spot->inlining, &chain);
        add_twin_frames(m, spot->twin_offset, &chain);
    } else {
        add_twin_frames(m, view->spots[0].twin_offset, &chain);
        chain.depth = 1;
        chain.frames[0].line = 0;
        location.placement = PLACED_NOWHERE;
    }
    return spot->memo = keep(m, &chain, location);
}

static const struct location *locate_plainly(struct module_symbols *m, uint32_t function, uint32_t offset) {
    const struct vm_module *module = m->deployed.module, *twin = m->debug.module;
    struct chain chain;
    chain.depth = 0;
    enum placement placement = m->twin.alignment ? PLACED_NOWHERE : PLACED_BY_NAME;
    if (!m->twin.offer || m->twin.alignment)
        add_named_frame(m, twin && !m->twin.offer ? &m->debug : &m->deployed, function, &chain);
    else if (add_twin_frames(
                 m, offset - vm_offset_of(module, module->code_section) + vm_offset_of(twin, twin->code_section),
                 &chain))
        placement = PLACED_EXACTLY;
    return keep(m, &chain, (struct location){.placement = placement});
}

const struct location *symbols_locate(struct module_symbols *module, const struct location *caller, uint32_t offset) {
    const struct vm_module *code = module->deployed.module;
    uint32_t function = function_at(code, offset);
    if (module->twin.alignment) {
        const struct view *view = caller ? caller->callee : NULL;
        if (!view || view->function != function)
            view = module->twin.alignment->functions[function];
        if (view)
            return locate_in_view(module, view, offset);
    }
    struct span body = code->functions[function].body;
    size_t count = module->twin.offer && !module->twin.alignment ? body.len : 1;
    if (!module->locations[function])
        module->locations[function] = ARENA_ARRAY(&module->symbols->arena, const struct location *, count);
    const struct location **memo = &module->locations[function][MIN(offset - vm_offset_of(code, body), count - 1)];
    if (!*memo)
        *memo = locate_plainly(module, function, offset);
    return *memo;
}

const struct location *symbols_export(struct module_symbols *module, struct span name) {
    const struct vm_export *export = module->twin.alignment ? vm_find_export(module->deployed.module, name) : NULL;
    if (!export)
        return NULL;
    size_t index = export - module->deployed.module->exports;
    struct location entry = {.placement = PLACED_BY_INFERENCE, .callee = module->twin.alignment->exports[index]};
    if (!module->exports[index])
        module->exports[index] = arena_copy(&module->symbols->arena, &entry, sizeof entry);
    return module->exports[index];
}

/* Notes. */

#define NOTE(m, ...) LIST_PUSH(&(m)->symbols->arena, &(m)->notes, arena_printf(&(m)->symbols->arena, __VA_ARGS__))
#define WARN(m, ...)                                                                                                   \
    do {                                                                                                               \
        NOTE(m, __VA_ARGS__);                                                                                          \
        intern_add(&(m)->symbols->warnings, &(m)->symbols->arena, span_of_text((m)->notes.items[(m)->notes.len - 1])); \
    } while (0)

#define BUILD_COMMAND "`soroban-cost-profiler build`"

/* A twin of `build` is named from its folder on, so that a report does not depend on where the workspace is. */
static const char *path_of(struct module_symbols *m, const struct offer *offer) {
    const char *path = offer->build.path, *folder = path && *path == '/' ? strstr(path, "/" TWIN_FOLDER "/") : NULL;
    return path ? text_safe(&m->symbols->arena, span_of_text(folder ? folder + 1 : path)) : "the code itself";
}

/* The first frame of the user's in which the code differs from its twin's, or one with no file. Conflicts in
 * libraries move no such line, and come mostly from alignment mistaking one of their many like functions for another.
 */
static struct source_frame first_conflict(struct module_symbols *m, const struct alignment *alignment) {
    for (size_t i = 0; alignment && i < alignment->doubts.conflicts.len; i++) {
        struct chain chain;
        chain.depth = 0;
        add_twin_frames(m, alignment->doubts.conflicts.items[i], &chain);
        while (chain.depth-- > 0 && chain.frames[chain.depth].origin != ORIGIN_DEPENDENCY)
            if (chain.frames[chain.depth].origin == ORIGIN_OWN || chain.frames[chain.depth].origin == ORIGIN_MACRO)
                return chain.frames[chain.depth];
    }
    return (struct source_frame){0};
}

static void note_twin(struct module_symbols *m, struct offer *offer, const struct alignment *alignment) {
    const char *path = path_of(m, offer);
    if (alignment)
        NOTE(m, "Lines were inferred by aligning the code with its debug twin, %s.", path);
    struct source_frame conflict = first_conflict(m, alignment);
    if (conflict.file)
        WARN(m,
             "%s looks like a build of another revision: its code differs near %s:%u. Lines may be wrong until the "
             "contract and its twin (" BUILD_COMMAND ") are built from the same source.",
             path, conflict.file, conflict.line ? conflict.line : conflict.decl_line);
    const char *changed = offer->kind == OFFER_CODE ? NULL : sources_changed_since(&m->symbols->sources, &offer->build);
    if (changed)
        WARN(m, "%s is older than %s, whose lines may have moved. Run " BUILD_COMMAND " again.", path, changed);
    if (reader_damaged(offer->reader))
        WARN(m, "The DWARF of %s is damaged, so some code has no lines.", path);
}

static void write_notes(struct module_symbols *m) {
    const struct twin *twin = &m->twin;
    m->notes.len = 0;
    if (m->stripped_path)
        NOTE(m,
             "%s is a debug build: it was metered without its debug sections, but also without the wasm-opt pass "
             "of `stellar contract build`.",
             m->stripped_path);
    for (size_t i = 0; i < twin->refusals.len; i++)
        if (!twin->refusals.items[i].offer->is_taken)
            WARN(m, "No lines were taken from %s: %s.", path_of(m, twin->refusals.items[i].offer),
                 twin->refusals.items[i].reason);
    if (twin->offer)
        note_twin(m, twin->offer, twin->alignment);
    else if (m->deployed.module->code_section.len > SOURCELESS_CODE_SIZE)
        NOTE(m, "For source lines, run " BUILD_COMMAND " in the contract's workspace, or name its debug build with "
                "--debug.");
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

const char *symbols_find_source(struct symbols *symbols, const char *file, bool *newer) {
    return sources_find(&symbols->sources, file, newer);
}
