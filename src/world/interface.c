/* interface.c: follows a contract to its code, and reads each code's spec once. */
#include "world/interface.h"

#include "base/encoding.h"
#include "vm/module.h"
#include "world/aliases.h"
#include "world/names.h"

bool contract_find(struct world *world, const struct hash *contract_id, const struct sc_contract_instance **instance,
                   struct error *error) {
    struct ledger_key key = ledger_key_of_instance(contract_id);
    struct ledger_item item;
    if (!world_get(world, &key, &item, error))
        return false;
    const struct sc_val *value = item.entry ? &item.entry->data.contract_data.val : NULL;
    *instance = value && value->type == SCV_CONTRACT_INSTANCE ? &value->instance : NULL;
    return true;
}

static const char *label(struct world *world, const struct hash *contract_id) {
    struct sc_address address = address_of_contract(contract_id);
    return names_label(world, world->arena, &address);
}

const struct sc_contract_instance *contract_require(struct world *world, const struct hash *contract_id,
                                                    struct error *error) {
    const struct sc_contract_instance *instance = NULL;
    if (contract_find(world, contract_id, &instance, error) && !instance)
        error_set(error, "the ledger has no contract %s%s%s", label(world, contract_id),
                  world->store->remote ? "" : "; deploy it first, or give a ledger with --state or --network",
                  alias_network_hint(world));
    return instance;
}

static void add_export(struct arena *arena, struct spec *spec, struct span name, size_t parameters) {
    struct sc_spec_function_v0 function = {
        .name = name,
        .inputs = {ARENA_ARRAY(arena, struct sc_spec_field, parameters), parameters},
        .outputs = {ARENA_NEW(arena, struct sc_spec_type_def), 1},
    };
    for (size_t i = 0; i < parameters; i++)
        function.inputs.items[i].name = span_of_text(arena_printf(arena, "arg%zu", i));
    spec_add(arena, spec, (struct sc_spec_entry){SC_SPEC_ENTRY_FUNCTION_V0, .function_v0 = function});
}

/* The spec points to nothing of the module. */
static bool read_spec(struct arena *arena, const struct vm_module *module, struct spec *spec, struct error *error) {
    for (size_t i = 0; i < module->sections.len; i++) {
        const struct vm_section *section = &module->sections.items[i];
        if (span_is(section->name, SPEC_SECTION) && !spec_read(arena, arena_span(arena, section->payload), spec, error))
            return false;
    }
    struct intern described = {0};
    for (size_t i = 0; i < spec->entries.len; i++)
        if (spec->entries.items[i].kind == SC_SPEC_ENTRY_FUNCTION_V0)
            intern_add(&described, arena, spec->entries.items[i].function_v0.name);
    for (const struct vm_export *export = module->exports; export < module->exports + module->export_count; export ++)
        if (export->kind == VM_EXTERN_FUNCTION && !span_is(export->name, "_") &&
            intern_find(&described, export->name) == INTERN_ABSENT)
            add_export(arena, spec, arena_span(arena, export->name), module->functions[export->index].type->params.len);
    return true;
}

/* With no hash, it is the asset contract's. A test's ledger may have a label under the hash of real code. */
static const struct spec *cached_spec(struct store *store, const struct hash *hash, struct span code,
                                      struct error *error) {
    struct {
        struct hash hash;
        uint64_t size;
    } key = {.size = hash ? code.len : UINT64_MAX};
    if (hash)
        key.hash = *hash;
    uint32_t index = intern_find(&store->spec_keys, SPAN_OF(key));
    if (index != INTERN_ABSENT)
        return store->specs.items[index];
    struct arena scratch = {0};
    const struct vm_module *module = hash ? vm_decode(&scratch, code, error) : NULL;
    struct spec spec = {0};
    bool ok = !hash || (module && read_spec(&store->arena, module, &spec, error));
    arena_free(&scratch);
    if (!ok)
        return NULL;
    if (!hash)
        spec_of_asset(&store->arena, &spec);
    intern_add(&store->spec_keys, &store->arena, SPAN_OF(key));
    LIST_PUSH(&store->arena, &store->specs, arena_copy(&store->arena, &spec, sizeof spec));
    return LIST_END(store->specs)[-1];
}

const struct spec *code_spec(struct world *world, const struct hash *code_hash, struct error *error) {
    struct ledger_key key = ledger_key_of_code(code_hash);
    struct ledger_item item;
    if (!world_get(world, &key, &item, error))
        return NULL;
    if (item.entry)
        return cached_spec(world->store, code_hash, item.entry->data.contract_code.code, error);
    error_set(error, "the ledger lacks its code, %s; --wasm or --replace supplies code",
              hex_text(world->arena, SPAN_OF(*code_hash)));
    return NULL;
}

/* The hash that the owner of an executable reference keeps under its tag. */
static bool follow_reference(struct world *world, const struct contract_executable_external_ref *reference,
                             struct hash *code_hash, struct error *error) {
    struct sc_val tag = {SCV_EXECUTABLE_TAG, .executable_tag = reference->tag};
    struct ledger_key key = {CONTRACT_DATA, .contract_data = {reference->executable_owner, tag, PERSISTENT}};
    struct ledger_item item;
    if (!world_get(world, &key, &item, error))
        return false;
    const struct sc_val *value = item.entry ? &item.entry->data.contract_data.val : NULL;
    if (!value || value->type != SCV_BYTES || value->bytes.len != sizeof *code_hash)
        return error_set(error, "the ledger lacks the entry that names its code");
    span_copy_to(value->bytes, code_hash);
    return true;
}

const struct spec *contract_spec(struct world *world, const struct hash *contract_id, struct error *error) {
    const struct sc_contract_instance *instance = contract_require(world, contract_id, error);
    if (!instance)
        return NULL;
    const struct contract_executable *executable = &instance->executable;
    if (executable->type == CONTRACT_EXECUTABLE_STELLAR_ASSET)
        return cached_spec(world->store, NULL, (struct span){0}, error);
    const struct spec *spec = NULL;
    struct hash code_hash = executable->wasm_hash;
    if (ledger_is_native(world->ledger, instance))
        error_set(error, "a test registered it natively, so it has no code; give it some with --wasm or --replace");
    else if (executable->type == CONTRACT_EXECUTABLE_WASM ||
             follow_reference(world, &executable->external_ref, &code_hash, error))
        spec = code_spec(world, &code_hash, error);
    if (!spec)
        error_prefix(error, "contract %s", label(world, contract_id));
    return spec;
}

static bool resolve_name(void *world, struct span name, struct sc_address *address, struct error *error) {
    return names_resolve(world, name, address, error);
}

struct argument_reader contract_reader(struct world *world, const struct spec *spec, struct arena *arena,
                                       const char *folder) {
    return (struct argument_reader){
        .arena = arena, .spec = spec, .resolve = resolve_name, .context = world, .folder = folder};
}

const struct sc_spec_function_v0 *call_function(const struct spec *spec, const struct call_text *call, word_list *words,
                                                struct error *error) {
    *words = call->words;
    const char *name = call->function;
    if (words->len && *words->items[0] != '-' && (!name || strcmp(name, words->items[0]) == 0)) {
        name = *words->items++;
        words->len--;
    }
    if (name)
        return spec_require_function(spec, span_of_text(name), error);
    struct buf names = {0};
    for (const struct sc_spec_entry *entry = spec->entries.items; entry < LIST_END(spec->entries); entry++)
        if (entry->kind == SC_SPEC_ENTRY_FUNCTION_V0 && !span_starts_with(entry->function_v0.name, "__"))
            buf_printf(&names, "%s%.*s", names.len ? ", " : "", SPAN_ARGS(entry->function_v0.name));
    error_set(error, "name a function with --fn; the contract has: %s", names.len ? buf_text(&names) : "none");
    buf_free(&names);
    return NULL;
}

bool call_read(struct world *world, const struct call_text *call, struct arena *arena, struct host_function *function,
               struct error *error) {
    const struct spec *spec = contract_spec(world, &call->contract_id, error);
    word_list words;
    const struct sc_spec_function_v0 *called = spec ? call_function(spec, call, &words, error) : NULL;
    if (!called)
        return false;
    *function = (struct host_function){HOST_FUNCTION_TYPE_INVOKE_CONTRACT,
                                       .invoke_contract = {.contract_address = address_of_contract(&call->contract_id),
                                                           .function_name = called->name}};
    struct argument_reader reader = contract_reader(world, spec, arena, call->folder);
    reader.is_option = call->is_option;
    return arguments_read(&reader, called, words.items, words.len, &function->invoke_contract.args, error);
}
