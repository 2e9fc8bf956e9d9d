/* instance.c: programs, instances, and the instructions that work on a whole memory, table or segment. */
#include "vm/ir.h"

#include <stdlib.h>

/* A panic passes through a few functions of the standard library. A deep recursion must not cost a search each. */
enum { EXPLAINED_FRAMES = 12 };

struct vm_program *vm_program_new(struct arena *arena, const struct trace_module *traced,
                                  const struct vm_policy *policy) {
    const struct vm_module *module = traced->decoded;
    struct vm_program *program = ARENA_NEW(arena, struct vm_program);
    *program = (struct vm_program){arena, module, policy,
                                   .functions = ARENA_ARRAY(arena, struct ir_function, module->function_count)};
    for (uint32_t i = 0; i < module->function_count; i++) {
        const struct vm_type *type = module->functions[i].type;
        program->functions[i] = (struct ir_function){
            .frame_size = (uint32_t)(type->params.len + MAX(type->params.len, type->results.len)),
            .type = type->canonical,
            .plan = {.module = traced, .function = i},
        };
    }
    return program;
}

void vm_program_watch(struct vm_program *program) {
    program->is_watched = true;
}

/* Copies `count` items of `size` bytes from item `from` of the source to item `to`, if all are in bounds. */
static bool copy_items(void *target, uint64_t target_count, uint64_t to, struct span source, uint64_t from,
                       uint64_t count, size_t size) {
    if (to + count > target_count || (from + count) * size > source.len)
        return false;
    if (count)
        memmove((uint8_t *)target + to * size, source.data + from * size, count * size);
    return true;
}

static bool copy_to_memory(struct vm_instance *vm, uint64_t to, struct span source, uint64_t from, uint64_t count) {
    bool fits = copy_items(vm->memory.data, vm->memory.size, to, source, from, count, 1);
    vm_window_cover(&vm->written, to, fits ? count : 0);
    return fits;
}

static bool copy_to_table(struct vm_instance *vm, uint64_t to, struct span source, uint64_t from, uint64_t count) {
    return copy_items(vm->table, vm->program->module->table.initial, to, source, from, count, sizeof *vm->table);
}

static uint64_t value_of(const struct vm_instance *vm, struct vm_constant constant) {
    return constant.is_global ? vm->globals[constant.value] : constant.value;
}

static enum vm_trap place_segments(struct vm_instance *vm) {
    const struct vm_module *module = vm->program->module;
    for (uint32_t i = 0; i < module->element_count; i++) {
        const struct vm_segment *segment = &module->elements[i];
        if (segment->mode == VM_SEGMENT_PASSIVE)
            vm->elements[i] = segment->content;
        if (segment->mode == VM_SEGMENT_ACTIVE && !copy_to_table(vm, value_of(vm, segment->offset), segment->content, 0,
                                                                 segment->content.len / sizeof *vm->table))
            return VM_TRAP_ELEMENT_SEGMENT;
    }
    for (uint32_t i = 0; i < module->data_count; i++) {
        const struct vm_segment *segment = &module->data[i];
        if (segment->mode == VM_SEGMENT_PASSIVE)
            vm->data[i] = segment->content;
        else if (!copy_to_memory(vm, value_of(vm, segment->offset), segment->content, 0, segment->content.len))
            return VM_TRAP_MEMORY_BOUNDS;
    }
    return VM_OK;
}

/* Where the window starts out: at the data or, without any, at the top of the stack. */
static struct vm_window first_window(const struct vm_module *module, size_t size) {
    size_t at = module->data_count && module->data->mode == VM_SEGMENT_ACTIVE ? module->data->offset.value : size;
    return (struct vm_window){MIN(at, size), MIN(at, size)};
}

enum vm_trap vm_instantiate(struct vm_instance *vm, struct vm_program *program, const struct vm_embedder *embedder,
                            struct trace *trace) {
    const struct vm_module *module = program->module;
    uint32_t caller_limit = program->policy->caller_limit;
    *vm = (struct vm_instance){.embedder = *embedder, .program = program, .trace = trace};
    vm->is_timed = trace->mode == TRACE_TIMELINE;
    vm->memory = vm_spares_take(embedder->spares, (size_t)module->memory.initial * VM_PAGE_SIZE);
    vm->written = first_window(module, vm->memory.size);
    /* Each array has a spare item, so that none is of size 0. */
    vm->table = heap_calloc(module->table.initial + 1, sizeof *vm->table);
    for (uint32_t i = 0; i < module->table.initial; i++)
        vm->table[i] = VM_NO_FUNCTION;
    vm->globals = heap_calloc(module->global_count + 1, sizeof *vm->globals);
    for (uint32_t i = 0; i < module->global_count; i++)
        vm->globals[i] =
            i < module->imported_globals ? embedder->imported_globals[i] : value_of(vm, module->globals[i].initial);
    vm->elements = heap_calloc(module->element_count + module->data_count + 1, sizeof *vm->elements);
    vm->data = vm->elements + module->element_count;
    vm->top = vm->frames = heap_realloc(NULL, (caller_limit + 1) * sizeof *vm->frames); /* the last is for a trap */
    vm->frames_end = vm->frames + caller_limit;
    return place_segments(vm);
}

void ir_unwind(struct vm_instance *vm) {
    const uint64_t *locals = vm->values;
    for (const struct vm_frame *frame = vm->frames; frame != vm->top; frame++)
        trace_stop(vm->trace, frame->node, frame->pc->offset);
    /* Frames of a recursion may share a node, so no cause can be looked for until all have stopped. */
    for (const struct vm_frame *frame = vm->frames; frame != vm->top; frame++) {
        if (vm->trace->mode != TRACE_OFF && vm->top - frame <= EXPLAINED_FRAMES)
            ir_find_cause(vm, frame, locals);
        if (frame + 1 != vm->top)
            locals += frame->pc->a;
    }
    vm->top = vm->frames;
}

void vm_instance_free(struct vm_instance *vm) {
    ir_unwind(vm);
    vm_spares_give(vm->embedder.spares, &vm->memory, vm->written);
    free(vm->table);
    free(vm->globals);
    free(vm->elements);
    free(vm->frames);
    free(vm->values);
    *vm = (struct vm_instance){0};
}

static bool take_fuel(struct vm_instance *vm, union trace_slot *taken, uint64_t fuel) {
    if (fuel > (uint64_t)vm->fuel)
        return false;
    vm->fuel -= (int64_t)fuel;
    taken->count += fuel;
    return true;
}

/* Slot x has the run-time fuel, and the one after it the node for what the embedder charges. */
static enum vm_trap grow_memory(struct vm_instance *vm, const struct ir_instruction *pc, uint64_t *pages,
                                struct trace_wasm *node) {
    const struct vm_limits *limits = &vm->program->module->memory;
    uint64_t more = *pages * VM_PAGE_SIZE, size = vm->memory.size;
    *pages = more ? UINT32_MAX : size / VM_PAGE_SIZE; /* -1 says that it failed, which is no trap */
    if (!more || more / VM_PAGE_SIZE > VM_PAGE_LIMIT)
        return VM_OK;
    if (!take_fuel(vm, &node->slots[pc->x], more / vm->program->policy->bytes_per_fuel))
        return VM_TRAP_FUEL;

    struct trace_node *work = trace_work_callee(vm->trace, &node->node, pc->offset, &node->slots[pc->x + 1].callees,
                                                TRACE_WORK, "memory.grow");
    work->calls++;
    ir_cut_timeline(vm, node, vm->fuel);
    struct trace_node *outer = trace_resume(vm->trace, work);
    bool fits = (size + more) / VM_PAGE_SIZE <= (limits->has_maximum ? limits->maximum : VM_PAGE_LIMIT);
    bool allowed = vm->embedder.allow_growth(vm, more, fits);
    trace_resume(vm->trace, outer);
    if (!allowed)
        return VM_TRAP_GROWTH;
    if (fits) {
        pages_grow(&vm->memory, size + more);
        *pages = size / VM_PAGE_SIZE;
    }
    return VM_OK;
}

/* The instructions whose operands are a target, a source and a count. Their fuel is taken before any check. */
static enum vm_trap move_items(struct vm_instance *vm, const struct ir_instruction *pc, const uint64_t *args,
                               union trace_slot *taken) {
    const struct vm_policy *policy = vm->program->policy;
    uint64_t to = args[0], from = args[1], count = args[2];
    if (pc->b == VM_TABLE_COPY || pc->b == VM_TABLE_INIT) {
        if (!take_fuel(vm, taken, count / policy->elements_per_fuel))
            return VM_TRAP_FUEL;
        struct span table = span_make(vm->table, vm->program->module->table.initial * sizeof *vm->table);
        struct span source = pc->b == VM_TABLE_COPY ? table : vm->elements[pc->c];
        return copy_to_table(vm, to, source, from, count) ? VM_OK : VM_TRAP_TABLE_BOUNDS;
    }
    /* The network's engine extends the sign of a length in bytes. */
    if (!take_fuel(vm, taken, (uint64_t)(int32_t)count / policy->bytes_per_fuel))
        return VM_TRAP_FUEL;
    if (pc->b != VM_MEMORY_FILL) {
        struct span source = pc->b == VM_MEMORY_COPY ? span_make(vm->memory.data, vm->memory.size) : vm->data[pc->c];
        return copy_to_memory(vm, to, source, from, count) ? VM_OK : VM_TRAP_MEMORY_BOUNDS;
    }
    if (to + count > vm->memory.size)
        return VM_TRAP_MEMORY_BOUNDS;
    memset(vm->memory.data + to, (uint8_t)from, count);
    vm_window_cover(&vm->written, to, count);
    return VM_OK;
}

enum vm_trap ir_run_bulk(struct vm_instance *vm, const struct ir_instruction *pc, uint64_t *args,
                         struct trace_wasm *node) {
    switch (pc->b) {
    case VM_MEMORY_SIZE: args[0] = vm->memory.size / VM_PAGE_SIZE; return VM_OK;
    case VM_MEMORY_GROW: return grow_memory(vm, pc, args, node);
    case VM_DATA_DROP: vm->data[pc->c].len = 0; return VM_OK;
    case VM_ELEM_DROP: vm->elements[pc->c].len = 0; return VM_OK;
    default: return move_items(vm, pc, args, &node->slots[pc->x]);
    }
}
