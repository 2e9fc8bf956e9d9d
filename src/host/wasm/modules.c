/* modules.c: the module cache, and the rules by which the network accepts code, links it and counts its cost inputs.
 *
 * What each function mirrors in the real host:
 *   parse = vm/parsed_module.rs: parse_wasm, check_max_args, check_meta_section
 *   link_imports = vm/parsed_module.rs: check_contract_imports_match_host_protocol, with_import_symbols
 *   count_cost_inputs = vm/parsed_module.rs: extract_refined_contract_cost_inputs */
#include "host/wasm/contract_module.h"
#include "host/wasm/policy.h"

#include <stdlib.h>

enum { EXPORT_PARAM_LIMIT = 32, IMPORT_SYMBOL_LIMIT = 9, META_KIND_SIZE = 4, META_ENTRY_SIZE = 12 };

struct module_cache {
    struct arena arena;
    struct intern hashes;
    LIST(struct contract_module *) modules;
    struct vm_spares spares;
    struct module_watcher *watcher; /* or null */
};

struct module_cache *module_cache_new(void) {
    return heap_calloc(1, sizeof(struct module_cache));
}

struct module_cache *module_cache_watched(struct module_watcher *watcher) {
    struct module_cache *cache = module_cache_new();
    cache->watcher = watcher;
    return cache;
}

void module_cache_free(struct module_cache *cache) {
    if (!cache)
        return;
    vm_spares_free(&cache->spares);
    arena_free(&cache->arena);
    free(cache);
}

static const struct refusal accepted = {0};

static struct refusal invalid_action(const char *cause) {
    return (struct refusal){cause, SCE_WASM_VM, SCEC_INVALID_ACTION};
}

static struct refusal invalid_input(const char *cause) {
    return (struct refusal){cause, SCE_WASM_VM, SCEC_INVALID_INPUT};
}

static uint32_t big_endian_at(struct span bytes, size_t at) {
    const uint8_t *p = bytes.data + at;
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

/* Only the section's first entry counts. The odd errors are those of the real host's XDR reader. */
static struct refusal read_protocol(struct arena *arena, struct contract_module *module) {
    const struct vm_section *section = vm_custom_section(module->traced.decoded, "contractenvmetav0");
    if (!section || !section->payload.len)
        return invalid_input("the code is not a Soroban contract: it has no contractenvmetav0 section");
    struct span meta = section->payload;
    if (meta.len >= META_KIND_SIZE && big_endian_at(meta, 0) != 0)
        return (struct refusal){"the contractenvmetav0 section is of an unknown kind", SCE_VALUE, SCEC_INVALID_INPUT};
    if (meta.len < META_ENTRY_SIZE)
        return (struct refusal){"the contractenvmetav0 section is cut short", SCE_CONTEXT, SCEC_EXCEEDED_LIMIT};
    module->protocol = big_endian_at(meta, 4);
    if (module->protocol > HOST_PROTOCOL)
        return invalid_input(arena_printf(arena, "the contract is built for protocol %u, and the newest known is %d",
                                          module->protocol, HOST_PROTOCOL));
    if (big_endian_at(meta, 8) != 0)
        return invalid_input("the contract is built with a pre-release of the SDK");
    return accepted;
}

static struct refusal parse(struct arena *arena, struct contract_module *module, struct vm_census *census) {
    struct error error;
    const struct vm_module *decoded = module->traced.decoded = vm_decode(arena, module->traced.bytes, &error);
    if (!decoded || !vm_validate(decoded, census, &error))
        return invalid_action(arena_printf(arena, "%s", error.message));
    if (decoded->has_element_expressions)
        return invalid_action("an element segment uses reference types, which are not allowed");
    for (const struct vm_export *e = decoded->exports; e != decoded->exports + decoded->export_count; e++)
        if (e->kind == VM_EXTERN_FUNCTION && decoded->functions[e->index].type->params.len > EXPORT_PARAM_LIMIT)
            return invalid_input("an exported function has over 32 parameters");
    return read_protocol(arena, module);
}

static bool is_i64s(struct span types, size_t count) {
    return types.len == count && !(count && memchr(types.data, VM_TYPE_I32, count));
}

static uint32_t count_import_symbols(struct arena *arena, const struct vm_module *decoded) {
    struct intern symbols = {0};
    for (uint32_t i = 0; i < decoded->imported_functions; i++) {
        const struct vm_import *import = decoded->functions[i].import;
        if (import->module.len > IMPORT_SYMBOL_LIMIT || import->name.len > IMPORT_SYMBOL_LIMIT)
            continue;
        uint8_t key[2][1 + IMPORT_SYMBOL_LIMIT] = {{(uint8_t)import->module.len}, {(uint8_t)import->name.len}};
        span_copy_to(import->module, &key[0][1]);
        span_copy_to(import->name, &key[1][1]);
        intern_add(&symbols, arena, SPAN_OF(key));
    }
    return (uint32_t)symbols.keys.len;
}

static struct refusal link_imports(struct arena *arena, struct contract_module *module) {
    const struct vm_module *decoded = module->traced.decoded;
    module->fns = ARENA_ARRAY(arena, const struct host_fn *, decoded->import_count);
    module->fn_names = ARENA_ARRAY(arena, const char *, decoded->import_count);
    for (uint32_t i = 0; i < decoded->import_count; i++) { /* so far all are functions, so `i` is their index too */
        const struct vm_import *import = &decoded->imports[i];
        const struct host_fn *fn = host_fn_of_import(import);
        if (!fn)
            return invalid_action(arena_printf(arena, "the contract imports %.*s.%.*s, which the host does not have",
                                               SPAN_ARGS(import->module), SPAN_ARGS(import->name)));
        if (module->protocol < fn->first_protocol || (fn->last_protocol && fn->last_protocol < HOST_PROTOCOL))
            return invalid_action(arena_printf(arena, "a contract of protocol %u may not import %s under protocol %d",
                                               module->protocol, fn->name, HOST_PROTOCOL));
        const struct vm_type *type = decoded->functions[i].type;
        if (!is_i64s(type->params, fn->arity) || !is_i64s(type->results, 1))
            return invalid_action(arena_printf(arena, "the contract imports %s with the wrong signature", fn->name));
        module->fns[i] = fn;
        module->fn_names[i] = fn->name;
    }
    return accepted;
}

/* The size of the module's own table or memory. An imported one counts for nothing. */
static uint32_t own_size(const struct vm_module *decoded, enum vm_extern_kind kind) {
    for (uint32_t i = 0; i < decoded->import_count; i++)
        if (decoded->imports[i].kind == kind)
            return 0;
    return kind == VM_EXTERN_TABLE ? decoded->table.initial : decoded->memory.initial;
}

static struct refusal count_cost_inputs(struct contract_module *module, const struct vm_census *census) {
    const struct vm_module *decoded = module->traced.decoded;
    struct contract_code_cost_inputs *inputs = &module->cost_inputs;
    *inputs = (struct contract_code_cost_inputs){
        .n_instructions = (uint32_t)(census->instructions + census->table_targets),
        .n_functions = decoded->function_count - decoded->imported_functions,
        .n_globals = decoded->global_count - decoded->imported_globals,
        .n_table_entries = own_size(decoded, VM_EXTERN_TABLE),
        .n_types = decoded->type_count,
        .n_data_segments = decoded->data_count,
        .n_elem_segments = decoded->element_count,
        .n_imports = decoded->import_count,
        .n_exports = decoded->export_count,
    };
    size_t elements = 0;
    for (uint32_t i = 0; i < decoded->element_count; i++)
        elements += decoded->elements[i].content.len / sizeof(uint32_t);
    for (uint32_t i = 0; i < decoded->data_count; i++)
        inputs->n_data_segment_bytes += (uint32_t)decoded->data[i].content.len;
    if (decoded->start != VM_NO_FUNCTION)
        return invalid_input("a contract may not have a start function");
    uint32_t pages = own_size(decoded, VM_EXTERN_MEMORY);
    if (pages == VM_PAGE_LIMIT)
        return invalid_input("the initial memory is 4 GiB");
    if (inputs->n_data_segment_bytes > pages * VM_PAGE_SIZE)
        return invalid_input("the data segments have more bytes than the initial memory");
    if (elements > inputs->n_table_entries)
        return invalid_input("the element segments have more entries than the table");

    for (size_t i = 0; i < decoded->sections.len; i++) {
        const struct vm_section *section = &decoded->sections.items[i];
        if (section->id == VM_SECTION_CUSTOM) {
            inputs->n_data_segments++;
            inputs->n_data_segment_bytes += (uint32_t)(section->name.len + section->payload.len);
        }
    }
    return accepted;
}

static struct contract_module *examine(struct arena *arena, const struct hash *hash, struct span code) {
    struct contract_module *module = ARENA_NEW(arena, struct contract_module);
    memcpy(module->traced.hash, hash, sizeof module->traced.hash);
    module->traced.bytes = arena_span(arena, code);
    struct vm_census census;
    module->parsing = parse(arena, module, &census);
    if (module->parsing.cause)
        return module;
    const struct vm_export *memory = vm_find_export(module->traced.decoded, span_of_text("memory"));
    module->exports_memory = memory && memory->kind == VM_EXTERN_MEMORY;
    module->import_symbols = count_import_symbols(arena, module->traced.decoded);
    module->linking = link_imports(arena, module);
    module->counting = count_cost_inputs(module, &census);
    module->program = vm_program_new(arena, &module->traced, &soroban_policy);
    return module;
}

const struct contract_module *module_cache_get(struct module_cache *cache, const struct hash *hash, struct span code) {
    uint32_t index = intern_add(&cache->hashes, &cache->arena, SPAN_OF(*hash));
    if (index == cache->modules.len) {
        struct contract_module *module = examine(&cache->arena, hash, code);
        module->spares = &cache->spares;
        module->watcher = cache->watcher;
        if (module->watcher && module->program)
            vm_program_watch(module->program);
        LIST_PUSH(&cache->arena, &cache->modules, module);
    }
    return cache->modules.items[index];
}

bool module_cost_inputs(struct module_cache *cache, const struct hash *hash, struct span code,
                        struct contract_code_cost_inputs *inputs, struct error *error) {
    const struct contract_module *module = module_cache_get(cache, hash, code);
    const struct refusal *stages[] = {&module->parsing, &module->linking, &module->counting};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (stages[i]->cause)
            return error_set(error, "%s", stages[i]->cause);
    *inputs = module->cost_inputs;
    return true;
}

uint32_t module_protocol(struct module_cache *cache, const struct hash *hash, struct span code) {
    return module_cache_get(cache, hash, code)->protocol;
}
