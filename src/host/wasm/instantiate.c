/* instantiate.c: makes instances, and prices their memory.
 *
 * What each function mirrors in the real host:
 *   charge_parsing, charge_instantiation = vm/parsed_module.rs: charge_for_parsing, charge_for_instantiation
 *   wasm_parsed_size = vm/parsed_module.rs: wasm_module_memory_cost
 *   instantiate = vm.rs: instantiate_wasmi; vm/parsed_module.rs: check_contract_imports_match_host_protocol
 *   parse_and_instantiate = vm.rs: new_with_cost_inputs; vm/parsed_module.rs: make_wasmi_linker
 *   charge_linear_memory = budget/wasmi_helper.rs: memory_growing
 *   wasm_check_upload = host/lifecycle.rs: upload_contract_wasm */
#include "host/wasm/instance.h"

enum { TABLE_LIMIT = 1000, SIZE_IMPORT_SYMBOL = SIZE_PAIR(16, 16) };

#define INPUT(name) offsetof(struct contract_code_cost_inputs, name)

/* The parts of a module, in the order in which they are charged. */
static const struct {
    enum cost_type parse, instantiate;
    size_t input;
} parts[] = {
    {COST_PARSE_WASM_INSTRUCTIONS, COST_INSTANTIATE_WASM_INSTRUCTIONS, INPUT(n_instructions)},
    {COST_PARSE_WASM_FUNCTIONS, COST_INSTANTIATE_WASM_FUNCTIONS, INPUT(n_functions)},
    {COST_PARSE_WASM_GLOBALS, COST_INSTANTIATE_WASM_GLOBALS, INPUT(n_globals)},
    {COST_PARSE_WASM_TABLE_ENTRIES, COST_INSTANTIATE_WASM_TABLE_ENTRIES, INPUT(n_table_entries)},
    {COST_PARSE_WASM_TYPES, COST_INSTANTIATE_WASM_TYPES, INPUT(n_types)},
    {COST_PARSE_WASM_DATA_SEGMENTS, COST_INSTANTIATE_WASM_DATA_SEGMENTS, INPUT(n_data_segments)},
    {COST_PARSE_WASM_ELEM_SEGMENTS, COST_INSTANTIATE_WASM_ELEM_SEGMENTS, INPUT(n_elem_segments)},
    {COST_PARSE_WASM_IMPORTS, COST_INSTANTIATE_WASM_IMPORTS, INPUT(n_imports)},
    {COST_PARSE_WASM_EXPORTS, COST_INSTANTIATE_WASM_EXPORTS, INPUT(n_exports)},
    {COST_PARSE_WASM_DATA_SEGMENT_BYTES, COST_INSTANTIATE_WASM_DATA_SEGMENT_BYTES, INPUT(n_data_segment_bytes)},
};

static uint32_t input_of(const struct contract_code_cost_inputs *inputs, size_t part, enum cost_type type) {
    return cost_types[type].takes_input ? *(const uint32_t *)((const char *)inputs + parts[part].input) : 0;
}

/* Null if the entry has none, and is priced by its size. */
static const struct contract_code_cost_inputs *stored_inputs(const struct contract_code_entry *code) {
    return code->ext.v ? &code->ext.v1.cost_inputs : NULL;
}

static void charge_parsing(struct host *h, const struct contract_code_cost_inputs *inputs, size_t size) {
    if (!inputs)
        budget_charge(h, COST_VM_INSTANTIATION, size);
    for (size_t i = 0; inputs && i < COUNT_OF(parts); i++)
        budget_charge(h, parts[i].parse, input_of(inputs, i, parts[i].parse));
}

static void charge_instantiation(struct host *h, const struct contract_code_cost_inputs *inputs, size_t size) {
    if (!inputs)
        budget_charge(h, COST_VM_CACHED_INSTANTIATION, size);
    for (size_t i = 0; inputs && i < COUNT_OF(parts); i++)
        budget_charge(h, parts[i].instantiate, input_of(inputs, i, parts[i].instantiate));
}

uint64_t wasm_parsed_size(const struct network_settings *settings, const struct contract_code_entry *code) {
    const struct contract_code_cost_inputs *inputs = stored_inputs(code);
    if (!inputs)
        return budget_price(settings->memory[COST_VM_INSTANTIATION], 1, code->code.len);
    uint64_t size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        uint64_t part = budget_price(settings->memory[parts[i].parse], 1, input_of(inputs, i, parts[i].parse));
        size += MIN(part, UINT64_MAX - size);
    }
    return size;
}

static void raise_if_refused(struct host *h, const struct refusal *refusal) {
    if (refusal->cause)
        host_raise(h, refusal->type, refusal->code, "%s", refusal->cause);
}

/* Memory that does not fit the budget is refused without a charge. */
static void charge_linear_memory(struct host *h, void *bytes_pointer) {
    uint64_t bytes = *(const uint64_t *)bytes_pointer;
    if (bytes > h->budget.memory_limit - MIN(h->budget.memory, h->budget.memory_limit)) {
        h->result->out_of_memory = true;
        host_raise(h, SCE_BUDGET, SCEC_EXCEEDED_LIMIT, "%llu more bytes of linear memory would pass the memory limit",
                   (unsigned long long)bytes);
    }
    budget_charge(h, COST_MEM_ALLOC, bytes);
    if (h->frame)
        h->frame->linear_memory += budget_price(h->budget.models[COST_MEM_ALLOC].memory, 1, bytes);
}

static void refuse_growth(struct host *h, void *unused) {
    (void)unused;
    host_raise(h, SCE_BUDGET, SCEC_EXCEEDED_LIMIT, "linear memory cannot grow past its declared maximum");
}

/* It returns even if it fails, since the fuel that was used before is still to be charged. The cause stays in `h`. */
static bool allow_growth(struct vm_instance *vm, uint64_t bytes, bool fits) {
    return host_try(((struct wasm_instance *)vm)->host, fits ? charge_linear_memory : refuse_growth, &bytes);
}

static struct wasm_instance *instantiate(struct host *h, const struct contract_module *module,
                                         const struct contract_code_cost_inputs *inputs) {
    const struct vm_module *decoded = module->traced.decoded;
    charge_instantiation(h, inputs, module->traced.bytes.len);
    charge_list(h, module->import_symbols, SIZE_IMPORT_SYMBOL);
    raise_if_refused(h, &module->linking);
    if (decoded->table.initial > TABLE_LIMIT)
        host_raise(h, SCE_BUDGET, SCEC_EXCEEDED_LIMIT, "the contract's table has over %d entries", TABLE_LIMIT);
    if (decoded->memory.present)
        charge_linear_memory(h, &(uint64_t){(uint64_t)decoded->memory.initial * VM_PAGE_SIZE});

    struct wasm_instance *instance = ARENA_NEW(h->arena, struct wasm_instance);
    instance->host = h;
    instance->module = module;
    instance->height = wasm_mark(h) + 1;
    instance->below = h->wasm;
    h->wasm = instance;
    const struct vm_embedder embedder = {.import_names = module->fn_names,
                                         .spares = module->spares,
                                         .call_import = wasm_dispatch,
                                         .allow_growth = allow_growth};
    enum vm_trap trap = vm_instantiate(&instance->vm, module->program, &embedder, h->trace);
    if (trap == VM_TRAP_ELEMENT_SEGMENT)
        host_raise(h, SCE_WASM_VM, SCEC_INVALID_ACTION, "an element segment does not fit the table");
    if (trap != VM_OK)
        host_raise(h, SCE_WASM_VM, SCEC_INDEX_BOUNDS, "a data segment does not fit the linear memory");
    if (decoded->start != VM_NO_FUNCTION)
        host_raise(h, SCE_WASM_VM, SCEC_INVALID_ACTION, "a contract may not have a start function");
    return instance;
}

/* Code from outside the cache needs a linker of its own, for which its imports are listed once more. */
static struct wasm_instance *parse_and_instantiate(struct host *h, const struct contract_module *module,
                                                   const struct contract_code_cost_inputs *inputs) {
    charge_parsing(h, inputs, module->traced.bytes.len);
    raise_if_refused(h, &module->parsing);
    charge_list(h, module->import_symbols, SIZE_IMPORT_SYMBOL);
    return instantiate(h, module, inputs);
}

/* If the instance is for a contract call, the trace learns which function that is, even if it will never run. */
static struct trace_node *enter_instantiation(struct host *h, const struct contract_module *module) {
    struct trace_call *call = h->trace->current->kind == TRACE_CONTRACT ? h->trace->current->call : NULL;
    if (call && !call->module && !module->parsing.cause) {
        const struct vm_export *export = vm_find_export(module->traced.decoded, call->function);
        call->module = &module->traced;
        call->entry = export && export->kind == VM_EXTERN_FUNCTION ? export->index : TRACE_NO_FUNCTION;
    }
    return trace_enter(h->trace, "instantiate");
}

/* The cache counts a module's cost inputs itself, so those in the ledger's entry do not matter here. */
struct wasm_instance *wasm_instantiate_cached(struct host *h, const struct contract_code_entry *code) {
    const struct contract_module *module = module_cache_get(h->input->modules, &code->hash, code->code);
    if (module->parsing.cause || module->counting.cause)
        return NULL;
    struct trace_node *outer = enter_instantiation(h, module);
    struct wasm_instance *instance = instantiate(h, module, &module->cost_inputs);
    trace_resume(h->trace, outer);
    return instance;
}

struct wasm_instance *wasm_instantiate_stored(struct host *h, const struct contract_code_entry *code) {
    const struct contract_module *module = module_cache_get(h->input->modules, &code->hash, code->code);
    struct trace_node *outer = enter_instantiation(h, module);
    struct wasm_instance *instance = parse_and_instantiate(h, module, stored_inputs(code));
    trace_resume(h->trace, outer);
    return instance;
}

struct contract_code_cost_inputs wasm_check_upload(struct host *h, struct span code, const struct hash *hash) {
    const struct contract_module *module = module_cache_get(h->input->modules, hash, code);
    struct trace_node *outer = trace_enter(h->trace, "instantiate");
    size_t mark = wasm_mark(h);
    parse_and_instantiate(h, module, NULL);
    wasm_release(h, mark);
    charge_parsing(h, NULL, code.len);
    raise_if_refused(h, &module->counting);
    trace_resume(h->trace, outer);
    return module->cost_inputs;
}

size_t wasm_mark(const struct host *h) {
    return h->wasm ? h->wasm->height : 0;
}

/* Nearly every module's memory ends in the page of its stack or its data, and then this reads nothing. */
static void count_used_pages(const struct wasm_instance *instance, struct trace_call *call) {
    const struct vm_module *module = call->module->decoded;
    uint64_t end = module->global_count ? (uint32_t)module->globals[0].initial.value : 0; /* the stack pointer */
    for (uint32_t i = 0; i < module->data_count; i++)
        end = MAX(end, module->data[i].offset.value + module->data[i].content.len);
    uint32_t first = (uint32_t)MIN(end / VM_PAGE_SIZE + 1, module->memory.initial), used = 0;
    for (size_t page = first; page < module->memory.initial; page++) {
        const uint8_t *bytes = instance->vm.memory.data + page * VM_PAGE_SIZE;
        used += bytes[0] || memcmp(bytes, bytes + 1, VM_PAGE_SIZE - 1) != 0;
    }
    call->spare_pages = module->memory.initial - first;
    call->used_pages = MAX(call->used_pages, used);
}

void wasm_release(struct host *h, size_t mark) {
    const struct trace_node *node = h->trace->current;
    for (; wasm_mark(h) > mark; h->wasm = h->wasm->below) {
        if (node->kind == TRACE_CONTRACT && node->call->module == &h->wasm->module->traced)
            count_used_pages(h->wasm, node->call);
        vm_instance_free(&h->wasm->vm);
    }
}

uint32_t wasm_protocol(const struct wasm_instance *instance) {
    return instance->module->protocol;
}

struct span wasm_memory(struct host *h) {
    const struct wasm_instance *instance = h->frame->wasm;
    if (!instance->module->exports_memory)
        host_raise(h, SCE_WASM_VM, SCEC_MISSING_VALUE, "the contract exports no linear memory by the name `memory`");
    return span_make(instance->vm.memory.data, instance->vm.memory.size);
}

uint8_t *wasm_memory_range(struct host *h, uint32_t start, uint32_t len) {
    struct vm_instance *vm = &h->frame->wasm->vm;
    vm_window_cover(&vm->written, start, len);
    return vm->memory.data + start;
}

struct span wasm_peek_bytes(const struct host *h, uint32_t position, size_t len) {
    const struct vm_instance *vm = &h->frame->wasm->vm;
    return len && position + len <= vm->memory.size ? span_make(vm->memory.data + position, len) : (struct span){0};
}

bool wasm_peek_val(const struct host *h, val *v) {
    if (!val_is_well_formed(*v) || !val_is_object(*v))
        return val_is_well_formed(*v);
    const struct wasm_instance *instance = h->frame->wasm;
    size_t index = val_major(*v) >> 1;
    if (val_major(*v) & 1 || index >= instance->handles.len)
        return false;
    *v = instance->handles.items[index];
    return true;
}
