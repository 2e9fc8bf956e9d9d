/* symbols.c: joins a module to its twin, and builds each location from the twin's DWARF or from names alone. */
#include "symbols/state.h"

#include "symbols/describe.h"

#include <stdlib.h>

struct symbols *symbols_new(void) {
    struct symbols *symbols = heap_calloc(1, sizeof *symbols);
    symbols->sources.arena = symbols->offers.arena = symbols->folders.arena = &symbols->arena;
    return symbols;
}

void symbols_free(struct symbols *symbols) {
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->modules.len; i++)
        arena_free(&symbols->modules.items[i]->twin.arena);
    offers_free(&symbols->offers);
    sources_free(&symbols->sources);
    arena_free(&symbols->arena);
    free(symbols);
}

bool symbols_offer(struct symbols *symbols, const char *path, struct error *error) {
    folders_add(&symbols->folders, path);
    return offers_add(&symbols->offers, path, error);
}

void symbols_trust(struct symbols *symbols, const char *folder) {
    folders_add(&symbols->folders, folder);
}

struct span symbols_offer_code(struct symbols *symbols, const char *path, struct span wasm) {
    struct arena *arena = &symbols->arena, scratch = {0};
    struct error ignored;
    const struct vm_module *module = vm_decode(&scratch, wasm, &ignored);
    struct code_file file = {.path = arena_text(arena, span_of_text(path))};
    bool has_dwarf = module && module_has_dwarf(module);
    struct span deployed = has_dwarf ? module_strip(arena, module) : wasm;
    arena_free(&scratch);
    folders_add(&symbols->folders, path);
    offers_add_near(&symbols->offers, path);
    uint32_t number = intern_add(&symbols->codes, arena, deployed);
    if (number == symbols->code_files.len)
        LIST_PUSH(arena, &symbols->code_files, file);
    if (has_dwarf && !symbols->code_files.items[number].debug_build) {
        file.debug_build = offers_add_code(&symbols->offers, path, vm_decode(arena, arena_span(arena, wasm), &ignored));
        symbols->code_files.items[number] = file;
    }
    return deployed;
}

const char *symbols_offered_path(struct symbols *symbols, size_t index) {
    struct offer *offer = offers_at(&symbols->offers, index);
    if (!offer)
        return NULL;
    offer_release(offer);
    return offer->build.path ? offer->build.path : "";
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
    uint32_t code = intern_find(&symbols->codes, wasm);
    if (module_has_dwarf(module))
        offers_add_code(&symbols->offers, NULL, module);
    m->symbols = symbols;
    if (code != INTERN_ABSENT)
        m->file = symbols->code_files.items[code];
    m->twin = twin_find(&symbols->offers, module, m->file.path);
    m->deployed.module = module;
    /* Stripping took the name section too, so a debug build whose DWARF was refused still gives names. */
    const struct offer *debug_build = m->twin.offer ? m->twin.offer : m->file.debug_build;
    m->debug.module = debug_build ? debug_build->module : NULL;
    m->locations = ARENA_ARRAY(arena, const struct location **, module->function_count);
    m->exports = ARENA_ARRAY(arena, const struct location *, module->export_count);
    return m;
}

bool symbols_known_code(const struct symbols *symbols, size_t index, struct known_code *code) {
    if (index >= symbols->modules.len)
        return false;
    code->wasm = symbols->modules.items[index]->deployed.module->bytes;
    span_copy_to(symbols->hashes.keys.items[index], code->hash);
    return true;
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

bool module_add_frames(struct module_symbols *module, uint32_t offset, struct chain *chain) {
    const struct vm_module *twin = module->debug.module;
    struct debug_frame frames[READER_MAX_DEPTH];
    size_t depth = reader_frames(module->twin.offer->reader, offset - vm_offset_of(twin, twin->code_section), frames);
    if (depth == 0 && chain->depth < MAX_FRAMES)
        add_named_frame(module, &module->debug, function_at(twin, offset), chain);
    for (size_t i = 0; i < depth && chain->depth < MAX_FRAMES; i++) {
        const char *name = NULL;
        if (i == 0 && !(frames[0].function && frames[0].function->symbol))
            name =
                (frames[0].function ? symbol_of : name_of)(module->symbols, &module->debug, function_at(twin, offset));
        chain->frames[chain->depth++] =
            sources_frame(&module->symbols->sources, &module->twin.offer->build, frames[i], name);
    }
    return depth > 0;
}

static void add_inlinings(struct module_symbols *m, const struct inlining *inlining, struct chain *chain) {
    if (inlining) {
        add_inlinings(m, inlining->outer, chain);
        module_add_frames(m, inlining->offset, chain);
    }
}

/* Conflicts in libraries move no line of the user's, and come mostly from alignment mistaking one of their many like
 * functions for another. */
struct source_frame module_conflict(struct module_symbols *module) {
    const struct alignment *alignment = module->twin.alignment;
    for (size_t i = 0; alignment && i < alignment->doubts.conflicts.len; i++) {
        struct chain chain;
        chain.depth = 0;
        module_add_frames(module, alignment->doubts.conflicts.items[i], &chain);
        while (chain.depth-- > 0 && chain.frames[chain.depth].origin != ORIGIN_DEPENDENCY)
            if (chain.frames[chain.depth].origin == ORIGIN_OWN || chain.frames[chain.depth].origin == ORIGIN_MACRO)
                return chain.frames[chain.depth];
    }
    return (struct source_frame){0};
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
        module_add_frames(m, spot->twin_offset, &chain);
    } else {
        module_add_frames(m, view->spots[0].twin_offset, &chain);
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
    else if (module_add_frames(
                 m, offset - vm_offset_of(module, module->code_section) + vm_offset_of(twin, twin->code_section),
                 &chain))
        placement = PLACED_EXACTLY;
    return keep(m, &chain, (struct location){.placement = placement});
}

static const struct view *view_of(const struct module_symbols *m, const struct location *caller, uint32_t function) {
    const struct view *view = caller ? caller->callee : NULL;
    if (!m->twin.alignment)
        return NULL;
    return view && view->function == function ? view : m->twin.alignment->functions[function];
}

const struct location *symbols_locate(struct module_symbols *module, const struct location *caller, uint32_t offset) {
    const struct vm_module *code = module->deployed.module;
    uint32_t function = function_at(code, offset);
    const struct view *view = view_of(module, caller, function);
    if (view)
        return locate_in_view(module, view, offset);
    struct span body = code->functions[function].body;
    size_t count = module->twin.offer && !module->twin.alignment ? body.len : 1;
    if (!module->locations[function])
        module->locations[function] = ARENA_ARRAY(&module->symbols->arena, const struct location *, count);
    const struct location **memo = &module->locations[function][MIN(offset - vm_offset_of(code, body), count - 1)];
    if (!*memo)
        *memo = locate_plainly(module, function, offset);
    return *memo;
}

static const struct location *locate_near(struct module_symbols *m, const struct spot *spot, uint32_t twin_offset) {
    if (!twin_offset)
        return NULL;
    struct chain chain;
    chain.depth = 0;
    add_inlinings(m, spot->inlining, &chain);
    module_add_frames(m, twin_offset, &chain);
    return keep(m, &chain, (struct location){.placement = PLACED_BY_INFERENCE});
}

struct twin_panic symbols_ending(struct module_symbols *module, const struct location *caller, uint32_t offset) {
    const struct view *view = view_of(module, caller, function_at(module->deployed.module, offset));
    const struct spot *spot = view ? view_spot(view, offset) : NULL;
    if (!spot || !spot->twin_offset)
        return (struct twin_panic){0};
    const struct vm_module *twin = module->debug.module;
    struct twin_ending found = twin_ending(twin, function_at(twin, spot->twin_offset), spot->twin_offset);
    return (struct twin_panic){locate_near(module, spot, found.branch), locate_near(module, spot, found.call)};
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
