/* memory.c: the linear memory that each instantiation pays for, and that the call never reaches.
 *
 * Nothing is watched while the call runs. The trace has every chain of calls that it made, and a function's code says
 * how far it moves the stack pointer. The host counts the pages above the data that are not blank when a call ends. */
#include "advice/rules.h"
#include "host/budget.h"
#include "trace/code.h"
#include "vm/module.h"

#include <inttypes.h>

/* The saving is worked out for a stack of this size, doubled until it is twice what the call used. */
enum { SMALL_STACK = 32768 };

enum { STACK_POINTER = 0 }; /* the linker's first global */

/* A module, over all of its instances. */
struct tenant {
    const struct trace_node *call; /* the first */
    uint64_t instances, deepest, used_pages;
};

/* The linker puts the stack first, so that it runs down from the pointer's first value to 0, and the data above it.
 * Gives 0 for a module that is laid out otherwise. */
static uint64_t stack_size(const struct vm_module *module) {
    const struct vm_global *pointer = module->global_count ? &module->globals[STACK_POINTER] : NULL;
    if (!pointer || module->imported_globals || !pointer->is_mutable || pointer->type != VM_TYPE_I32 ||
        pointer->initial.value > (uint64_t)module->memory.initial * VM_PAGE_SIZE)
        return 0;
    for (uint32_t i = 0; i < module->data_count; i++)
        if (module->data[i].mode == VM_SEGMENT_ACTIVE && module->data[i].offset.value < pointer->initial.value)
            return 0;
    return pointer->initial.value;
}

/* Where the linker says that the statics end, or else the end of the data. */
static uint64_t end_of_statics(const struct vm_module *module, uint64_t stack) {
    const struct vm_export *heap = vm_find_export(module, span_of_text("__heap_base"));
    uint64_t end = heap && heap->kind == VM_EXTERN_GLOBAL ? module->globals[heap->index].initial.value : 0;
    for (uint32_t i = 0; i < module->data_count; i++)
        end = MAX(end, module->data[i].offset.value + module->data[i].content.len);
    uint64_t last_page = ((uint64_t)module->memory.initial - 1) * VM_PAGE_SIZE;
    return MAX(MAX(end, stack), last_page + 1);
}

/* The pages that a smaller stack would free, and that stack's size. */
static uint64_t freed_pages(const struct tenant *tenant, uint64_t *smaller) {
    const struct vm_module *module = tenant->call->call->module->decoded;
    uint64_t stack = stack_size(module);
    for (*smaller = SMALL_STACK; *smaller < 2 * tenant->deepest;)
        *smaller *= 2;
    if (*smaller >= stack)
        return 0;
    uint64_t pages = (end_of_statics(module, stack) - stack + *smaller + VM_PAGE_SIZE - 1) / VM_PAGE_SIZE;
    return module->memory.initial - MIN(module->memory.initial, pages);
}

/* In the contract itself, and not where another calls it. */
static struct place place_of(const struct scene *scene, const struct tenant *tenant) {
    const struct profile *profile = scene->profile;
    const struct profile_stack *stack = &profile->stacks.items[scene->builder->stack_of[tenant->call->id]];
    for (; stack->parent != PROFILE_NONE; stack = &profile->stacks.items[stack->parent]) {
        const struct profile_function *function = &profile->functions.items[stack->function];
        if (function->kind == WORK_OWN && function->place.line)
            return function->place;
    }
    return NO_PLACE;
}

static void note(struct scene *scene, const struct tenant *tenant) {
    const struct trace *trace = scene->builder->input->trace;
    uint64_t smaller = 0, bytes = freed_pages(tenant, &smaller) * VM_PAGE_SIZE;
    struct cost_term price = {0, scene->settings->cpu[COST_MEM_ALLOC].linear};
    struct hash contract;
    memcpy(contract.bytes, tenant->call->call->contract, sizeof contract.bytes);
    const struct trace_call *call = tenant->call->call;
    uint64_t blank = (call->spare_pages - tenant->used_pages) * VM_PAGE_SIZE;
    if (blank)
        scene_note(scene, (struct finding){PATTERN_MEMORY_BLANK, "blank pages", place_of(scene, tenant),
                                           .saving.cpu = budget_price(price, tenant->instances, blank),
                                           .facts = {{"contract", .text = scene_contract(scene, &contract)},
                                                     {"blank", .number = blank}}});
    if (bytes && !trace->folded && !trace->overflow) /* else some chains lack frames */
        scene_note(scene,
                   (struct finding){PATTERN_MEMORY_STACK, "stack", place_of(scene, tenant),
                                    .saving.cpu = budget_price(price, tenant->instances, bytes),
                                    .facts = {{"contract", .text = scene_contract(scene, &contract)},
                                              {"reserved", .number = stack_size(tenant->call->call->module->decoded)},
                                              {"used", .number = tenant->deepest},
                                              {"smaller", .text = arena_printf(scene->scratch, "%" PRIu64, smaller)}}});
}

void advise_on_memory(struct scene *scene) {
    const struct trace *trace = scene->builder->input->trace;
    struct intern modules = {0};
    LIST(struct tenant) tenants = {0};
    uint32_t *tenant_of = ARENA_ARRAY(scene->scratch, uint32_t, trace->nodes.len);
    uint64_t *depths = ARENA_ARRAY(scene->scratch, uint64_t, trace->nodes.len);
    for (size_t i = 1; i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        if (!scene_is_editable(scene, node))
            continue;
        if (node->kind == TRACE_CONTRACT) {
            const struct trace_module *module = node->call->module;
            tenant_of[i] = intern_add(&modules, scene->scratch, SPAN_OF(module->hash));
            if (tenant_of[i] == tenants.len)
                LIST_PUSH(scene->scratch, &tenants, (struct tenant){.call = node});
            struct tenant *tenant = &tenants.items[tenant_of[i]];
            tenant->instances += node->calls;
            tenant->used_pages = MAX(tenant->used_pages, node->call->used_pages);
            continue;
        }
        struct tenant *tenant = &tenants.items[tenant_of[i] = tenant_of[node->parent->id]];
        if (node->kind != TRACE_WASM)
            continue;
        depths[i] = depths[node->parent->id] + node->code->stack_bytes;
        tenant->deepest = MAX(tenant->deepest, depths[i]);
    }
    for (size_t i = 0; i < tenants.len; i++)
        note(scene, &tenants.items[i]);
}
