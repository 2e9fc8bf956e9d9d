/* routine.c: caches between the symbols and the profile's tables. Equal names and files of the symbols are equal
 * pointers, so it is pointers that are hashed here. */
#include "profile/routine.h"

#include "xdr/strkey.h"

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

static struct site *new_site(struct arena *scratch, const struct location *location) {
    return arena_copy(scratch, &(struct site){.location = location}, sizeof(struct site));
}

struct routine *routines_get(struct routines *routines, const struct module *module, const struct trace_code *code,
                             const struct location *caller) {
    struct arena *scratch = &routines->tables->scratch;
    const void *key[] = {code, caller ? caller->callee : NULL};
    uint32_t number = intern_add(&routines->routine_keys, scratch, SPAN_OF(key));
    if (number < routines->routines.len)
        return routines->routines.items[number];

    struct routine *routine = ARENA_NEW(scratch, struct routine);
    *routine = (struct routine){.module = module, .code = code, .caller = caller};
    const struct location *start = routine_locate(routine, code->steps[0].offset);
    if (start->placement == PLACED_BY_NAME) {
        routine->only_site = new_site(scratch, start);
    } else {
        routine->site_of = ARENA_ARRAY(scratch, struct site *, code->step_count);
        routine->hits = ARENA_ARRAY(scratch, uint64_t, code->step_count);
    }
    LIST_PUSH(scratch, &routines->routines, routine);
    return routine;
}

static bool is_shown(const struct routines *routines, const struct location *location, uint32_t level) {
    return !level || routines_show(routines, location->frames[level - 1].origin, location->frames[level].origin);
}

uint32_t routine_chain(struct intern *chains, struct arena *scratch, uint32_t below, const char *name, uint32_t line) {
    uint64_t key[] = {(uintptr_t)name, (uint64_t)below << 32 | line};
    return intern_add(chains, scratch, SPAN_OF(key));
}

struct site *routine_site(struct routines *routines, struct routine *routine, uint32_t step) {
    if (routine->site_of[step])
        return routine->site_of[step];
    struct arena *scratch = &routines->tables->scratch;
    const struct location *location = routine_locate(routine, routine->code->steps[step].offset);
    uint32_t chain = INTERN_ABSENT - location->placement;
    for (uint32_t level = 0; level < location->depth; level++) {
        const struct source_frame *frame = &location->frames[level];
        if (!is_shown(routines, location, level))
            continue;
        chain = routine_chain(&routine->chains, scratch, chain, frame->name, frame->line);
        if (level + 1 == location->depth) /* only the innermost frame can stray from its function's file */
            chain = routine_chain(&routine->chains, scratch, chain, frame->file, 0);
    }
    while (routine->site_of_chain.len <= chain)
        LIST_PUSH(scratch, &routine->site_of_chain, NULL);
    if (!routine->site_of_chain.items[chain])
        routine->site_of_chain.items[chain] = new_site(scratch, location);
    return routine->site_of[step] = routine->site_of_chain.items[chain];
}

struct place routines_place(struct routines *routines, const struct source_frame *frame, uint32_t line) {
    if (!frame->file)
        return NO_PLACE;
    struct arena *scratch = &routines->tables->scratch;
    uint32_t number = intern_add(&routines->file_keys, scratch, SPAN_OF(frame->file));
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
        name = arena_printf(scratch, "%s%s", module->label, name);
    return tables_function(routines->tables, name, kind, place);
}

static uint32_t add_function(struct routines *routines, const struct module *module, const struct source_frame *frame) {
    struct place place = routines_place(routines, frame, frame->decl_line);
    if (!module)
        return tables_function(routines->tables, frame->name, WORK_SDK, place);
    const char *prefix = frame->origin == ORIGIN_UNKNOWN ? module->prefix : "";
    return routines_named(routines, module, arena_printf(&routines->tables->scratch, "%s%s", prefix, frame->name),
                          origin_is_own(frame->origin) ? WORK_OWN : WORK_SDK, place);
}

uint32_t routines_function(struct routines *routines, const struct module *module, const struct source_frame *frame) {
    struct arena *scratch = &routines->tables->scratch;
    const struct module *owner = origin_is_own(frame->origin) || frame->origin == ORIGIN_MACRO ? module : NULL;
    const void *key[] = {owner, frame->name};
    uint32_t number = intern_add(&routines->function_keys, scratch, SPAN_OF(key));
    if (number == routines->function_rows.len)
        LIST_PUSH(scratch, &routines->function_rows, add_function(routines, owner, frame));
    uint32_t row = routines->function_rows.items[number];
    if (frame->origin == ORIGIN_OWN) /* though its first line may have looked like a macro's */
        routines->tables->profile->functions.items[row].kind = WORK_OWN;
    return row;
}
