/* routine.c: caches between the symbols and the profile's tables. Equal names and files of the symbols are equal
 * pointers, so it is pointers that are hashed here. */
#include "profile/routine.h"

#include "xdr/strkey.h"

struct routine_cache *routine_cache_new(struct arena *arena) {
    return arena_copy(arena, &(struct routine_cache){.arena = arena}, sizeof(struct routine_cache));
}

struct routines routines_begin(struct tables *tables, const struct profile_input *input) {
    struct routine_cache *cache = input->routines ? input->routines : routine_cache_new(&tables->scratch);
    cache->turn++;
    return (struct routines){tables, input->symbols, cache, input->view.all_frames,
                             .has_stops = input->trace->has_stops};
}

const struct module *routines_module(struct routines *routines, const struct trace_module *module,
                                     const uint8_t contract[TRACE_ID_SIZE]) {
    struct arena *scratch = &routines->tables->scratch;
    uint32_t number = intern_add(&routines->module_keys, scratch, SPAN_OF(module->hash));
    if (number == routines->modules.len) {
        struct module *added = ARENA_NEW(scratch, struct module);
        struct hash id;
        memcpy(&id, contract, sizeof id);
        struct strkey address = strkey_of_contract(&id);
        added->symbols = symbols_of(routines->symbols, module->bytes, module->hash);
        added->label = arena_printf(scratch, "%.4s..%s::", address.text, strchr(address.text, '\0') - 4);
        added->prefix = number ? added->label : "";
        LIST_PUSH(scratch, &routines->modules, added);
    }
    return routines->modules.items[number];
}

const struct location *routine_locate(const struct routine *routine, uint32_t offset) {
    return symbols_locate(routine->module->symbols, routine->caller, offset);
}

const struct location *routine_locate_call(struct routines *routines, struct routine *routine, uint32_t offset) {
    if (routine->only_site)
        return routine->only_site->location;
    uint32_t number = numbering_add(&routine->call_offsets, routines->cache->arena, offset, 0);
    if (number == routine->calls.len)
        LIST_PUSH(routines->cache->arena, &routine->calls, routine_locate(routine, offset));
    return routine->calls.items[number];
}

static struct routine *new_routine(struct routines *routines, const struct module *module,
                                   const struct trace_code *code, const struct location *caller) {
    struct arena *arena = routines->cache->arena;
    struct routine *routine = ARENA_NEW(arena, struct routine);
    *routine = (struct routine){caller, .plan = trace_plan_of(code, !routines->has_stops, arena), .module = module};
    const struct location *start = routine_locate(routine, code->steps[0].offset);
    if (start->placement == PLACED_BY_NAME)
        routine->only_site = arena_copy(arena, &(struct site){.location = start}, sizeof(struct site));
    else
        routine->stretches = ARENA_ARRAY(arena, struct stretch, routine->plan.step_count);
    return routine;
}

struct routine *routines_get(struct routines *routines, const struct module *module, const struct trace_code *code,
                             const struct location *caller) {
    struct routine_cache *cache = routines->cache;
    /* The code is no key, since a module may be translated again. Both pointers leave their lowest bits free. */
    uint64_t view = caller && caller->callee ? (uintptr_t)caller->callee : (uintptr_t)module->symbols;
    view |= (unsigned)routines->all_frames << 1 | routines->has_stops;
    uint32_t number = numbering_add(&cache->keys, cache->arena, view, word_of_pair(code->function, code->step_count));
    if (number == cache->routines.len)
        LIST_PUSH(cache->arena, &cache->routines, new_routine(routines, module, code, caller));
    struct routine *routine = cache->routines.items[number];
    if (routine->turn != cache->turn) {
        routine->turn = cache->turn;
        routine->module = module;
        routine->code = code;
        routine->last_read = NULL;
        if (!routine->only_site)
            routine->hits = ARENA_ARRAY(&routines->tables->scratch, uint64_t, routine->plan.step_count);
        LIST_PUSH(&routines->tables->scratch, &routines->routines, routine);
    }
    return routine;
}

static bool is_shown(const struct routines *routines, const struct location *location, uint32_t level) {
    return !level || routines_show(routines, location->frames[level - 1].origin, location->frames[level].origin);
}

static struct site *site_at(struct routines *routines, struct routine *routine, const struct location *location) {
    struct arena *arena = routines->cache->arena;
    uint32_t chain = INTERN_ABSENT - location->placement;
    for (uint32_t level = 0; level < location->depth; level++) {
        const struct source_frame *frame = &location->frames[level];
        if (!is_shown(routines, location, level))
            continue;
        chain = routine_chain(&routine->chains, arena, chain, frame->name, frame->line);
        if (level + 1 == location->depth) /* only the innermost frame can stray from its function's file */
            chain = routine_chain(&routine->chains, arena, chain, frame->file, 0);
    }
    while (routine->site_of_chain.len <= chain)
        LIST_PUSH(arena, &routine->site_of_chain, NULL);
    if (!routine->site_of_chain.items[chain])
        routine->site_of_chain.items[chain] = ARENA_NEW(arena, struct site);
    return routine->site_of_chain.items[chain];
}

/* Only the latest few are searched, since two parcels at one site do no harm. */
static struct parcel *parcel_at(struct routines *routines, struct routine *routine, const struct location *location) {
    enum { SEARCHED = 8 };
    struct routine_cache *cache = routines->cache;
    struct site *site = site_at(routines, routine, location);
    for (size_t i = cache->parcels.len; i && i + SEARCHED > cache->parcels.len; i--)
        if (cache->parcels.items[i - 1].site == site)
            return &cache->parcels.items[i - 1];
    LIST_PUSH(cache->arena, &cache->parcels, (struct parcel){site, location, 0});
    return LIST_END(cache->parcels) - 1;
}

void routine_divide(struct routines *routines, struct routine *routine, uint32_t step) {
    struct routine_cache *cache = routines->cache;
    struct stretch stretch = {0};
    const struct location *previous = NULL;
    struct parcel *parcel = NULL;
    cache->parcels.len = 0;
    for (uint32_t i = routine->plan.starts[step]; i < routine->plan.starts[step + 1]; i++) {
        const struct trace_step *part = &routine->code->steps[i];
        if (!part->fuel)
            continue;
        const struct location *location = routine_locate(routine, part->offset);
        if (!parcel || location != previous)
            parcel = parcel_at(routines, routine, previous = location);
        parcel->fuel += part->fuel;
        stretch.last = parcel->site;
        if (!stretch.dearest && part->fuel == routine->plan.dearest[step])
            stretch.dearest = parcel->site;
    }
    stretch.parcel_count = (uint32_t)cache->parcels.len;
    stretch.parcels = arena_copy(cache->arena, cache->parcels.items, stretch.parcel_count * sizeof(struct parcel));
    routine->stretches[step] = stretch;
}

static bool is_source_of(const struct source_frame *frame, struct span export) {
    struct span name = span_of_text(frame->name);
    size_t start = name.len - MIN(name.len, export.len);
    return span_equal(span_slice(name, start, name.len), export) && (!start || name.data[start - 1] == ':');
}

/* Lists the next outermost frame of the user's, if there is one more. */
static bool search_on(struct routines *routines, struct routine *routine) {
    const char *latest = routine->outermost.len ? LIST_END(routine->outermost)[-1]->name : NULL;
    while (!routine->only_site && routine->searched < routine->code->step_count) {
        const struct location *location = routine_locate(routine, routine->code->steps[routine->searched++].offset);
        uint32_t level = 0;
        while (level < location->depth && location->frames[level].origin != ORIGIN_OWN)
            level++;
        if (level < location->depth && location->frames[level].name != latest) {
            LIST_PUSH(routines->cache->arena, &routine->outermost, &location->frames[level]);
            return true;
        }
    }
    return false;
}

const struct source_frame *routine_find_export(struct routines *routines, struct routine *routine, struct span export) {
    for (size_t i = 0; i < routine->outermost.len || search_on(routines, routine); i++)
        if (is_source_of(routine->outermost.items[i], export))
            return routine->outermost.items[i];
    return NULL;
}

struct place routines_place(struct routines *routines, const struct source_frame *frame, uint32_t line) {
    if (!frame->file)
        return NO_PLACE;
    struct arena *scratch = &routines->tables->scratch;
    uint32_t number = numbering_add(&routines->file_keys, scratch, (uintptr_t)frame->file, 0);
    if (number == routines->file_rows.len) {
        bool own = frame->origin == ORIGIN_OWN || frame->origin == ORIGIN_MACRO;
        LIST_PUSH(scratch, &routines->file_rows, tables_file(routines->tables, frame->file, own));
    }
    return (struct place){routines->file_rows.items[number], line};
}

uint32_t routines_named(struct routines *routines, const struct module *module, const char *name, enum work_kind kind,
                        struct place place) {
    struct arena *scratch = &routines->tables->scratch;
    uint32_t number = intern_add(&routines->names, scratch, span_of_text(name));
    if (number == routines->name_owners.len)
        LIST_PUSH(scratch, &routines->name_owners, module);
    if (routines->name_owners.items[number] != module)
        name = tables_join(routines->tables, module->label, name, "");
    return tables_function(routines->tables, name, kind, place);
}

static uint32_t add_function(struct routines *routines, const struct module *module, const struct source_frame *frame) {
    struct place place = routines_place(routines, frame, frame->decl_line);
    if (!module)
        return tables_function(routines->tables, frame->name, WORK_SDK, place);
    const char *name = frame->name;
    if (frame->origin == ORIGIN_UNKNOWN && *module->prefix)
        name = tables_join(routines->tables, module->prefix, name, "");
    return routines_named(routines, module, name, origin_is_own(frame->origin) ? WORK_OWN : WORK_SDK, place);
}

uint32_t routines_function(struct routines *routines, const struct module *module, const struct source_frame *frame) {
    struct arena *scratch = &routines->tables->scratch;
    const struct module *owner = origin_is_own(frame->origin) || frame->origin == ORIGIN_MACRO ? module : NULL;
    uint32_t number = numbering_add(&routines->function_keys, scratch, (uintptr_t)owner, (uintptr_t)frame->name);
    if (number == routines->function_rows.len)
        LIST_PUSH(scratch, &routines->function_rows, add_function(routines, owner, frame));
    uint32_t row = routines->function_rows.items[number];
    if (frame->origin == ORIGIN_OWN) /* though its first line may have looked like a macro's */
        routines->tables->profile->functions.items[row].kind = WORK_OWN;
    return row;
}
