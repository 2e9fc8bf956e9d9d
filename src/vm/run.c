/* run.c: the interpreter's loop. What an instruction does is a macro, RUN_KIND or RUN_NAME, so that the code of its
 * forms and of its sequences can share it. One that goes on to the next instruction ends in `pc++`; any other leaves
 * its handler by `continue` or by `goto` to one of the labels after them. */
#include "vm/ir.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "loads and stores copy bytes as they are");

/* A call clears its locals in blocks of this many, and so may write past its frame. */
enum { ZEROED_BLOCK = 4, FIRST_VALUE_CAPACITY = 512 };

/* tests/bench/stretches.c and tests/vm/sequences.c watch the loop through this. */
#ifndef OBSERVE
#define OBSERVE(pc)
#endif

#define OPERATION(name, result)                                                                                        \
    static inline uint64_t compute_##name(uint64_t a, uint64_t b) {                                                    \
        (void)b;                                                                                                       \
        return (uint64_t)(result);                                                                                     \
    }
#define UNARY(name, result) OPERATION(name, result)
#define BINARY(name, result, commutes) OPERATION(name, result)
#define COMPARE(name, result, ...) OPERATION(name, result)
#define DIVIDE(name, result, overflows) OPERATION(name, result) OPERATION(name##_OVERFLOWS, ((void)a, overflows))
#define LOAD(name, stored, extended)                                                                                   \
    typedef stored name##_stored;                                                                                      \
    typedef extended name##_extended;
#define STORE(name, stored) typedef stored name##_stored;
#include "vm/operations.def"
OPERATION(WITHIN, a <= b)

#define FIRST_R fp[pc->a]
#define FIRST_I pc->immediate
#define FIRST_A acc
#define FIRST_RR FIRST_R
#define FIRST_RA FIRST_R
#define FIRST_RI FIRST_R
#define FIRST_RS (FIRST_R - pc->immediate)
#define FIRST_AR acc
#define FIRST_AI acc
#define FIRST_AS (acc - pc->immediate)
#define SECOND_RR fp[pc->b]
#define SECOND_RA acc
#define SECOND_RI pc->immediate
#define SECOND_RS pc->span
#define SECOND_AR SECOND_RR
#define SECOND_AI SECOND_RI
#define SECOND_AS SECOND_RS

#define TRAP_IF(condition, cause)                                                                                      \
    if (UNLIKELY(condition)) {                                                                                         \
        trap = cause;                                                                                                  \
        goto trapped;                                                                                                  \
    }

#define RESULT(result)                                                                                                 \
    fp[pc->d] = acc = (result);                                                                                        \
    pc++;

/* The network takes no fuel for a region that it cannot pay for in full, so `unpaid` gives it back. */
#define PAY()                                                                                                          \
    if (UNLIKELY((fuel -= pc->price) < 0))                                                                             \
        goto unpaid;

#define GO_ON()                                                                                                        \
    pc = (const struct ir_instruction *)((const char *)pc + pc->x);                                                    \
    continue;

#define TAKE()                                                                                                         \
    PAY()                                                                                                              \
    node->slots[pc->d].count++;                                                                                        \
    GO_ON()

/* An address and an offset are 32 bits each, so their sum cannot wrap. The bound is the end of the window that has been
 * written, so that one test serves both. */
#define ACCESS(name, form)                                                                                             \
    name##_stored stored;                                                                                              \
    uint64_t address = FIRST_##form + (uint32_t)pc->x;                                                                 \
    if (UNLIKELY(address + sizeof stored > vm->written.end))                                                           \
        goto above_window;

/* A sequence has no name, so its line in the file is its opcode, here and in fuse.c. */
#define PASTE(a, b) a##b
#define LABEL(op) PASTE(at_, op)

#define RUN(kind, name, form) RUN_##kind(name, form)
#define RUN_UNARY(name, form) RESULT(compute_##name(FIRST_##form, 0))
#define RUN_BINARY(name, form) RESULT(compute_##name(FIRST_##form, SECOND_##form))
#define RUN_DIVIDE(name, form)                                                                                         \
    TRAP_IF(SECOND_##form == 0, VM_TRAP_DIVISION_BY_ZERO)                                                              \
    TRAP_IF(compute_##name##_OVERFLOWS(FIRST_##form, SECOND_##form), VM_TRAP_OVERFLOW)                                 \
    RUN_BINARY(name, form)
#define RUN_BRANCH(name, form)                                                                                         \
    if (compute_##name(FIRST_##form, SECOND_##form)) {                                                                 \
        TAKE()                                                                                                         \
    }                                                                                                                  \
    pc++;
#define RUN_LOAD(name, form)                                                                                           \
    {                                                                                                                  \
        ACCESS(name, form)                                                                                             \
        memcpy(&stored, memory + address, sizeof stored);                                                              \
        RESULT((name##_extended)stored)                                                                                \
    }
#define RUN_STORE(name, form)                                                                                          \
    {                                                                                                                  \
        ACCESS(name, form)                                                                                             \
        if (UNLIKELY(address < vm->written.start))                                                                     \
            goto below_window;                                                                                         \
        stored = (name##_stored)SECOND_##form;                                                                         \
        memcpy(memory + address, &stored, sizeof stored);                                                              \
        pc++;                                                                                                          \
    }

#define RUN_PLAIN(name, form) RUN_##name(form)
#define RUN_MOVE(form) RESULT(FIRST_##form)
#define RUN_SELECT(form) RESULT(choose(FIRST_##form, fp[pc->b], fp[pc->x]))
#define RUN_GLOBAL_GET(form) RESULT(vm->globals[pc->x])
#define RUN_GLOBAL_SET(form)                                                                                           \
    vm->globals[pc->x] = FIRST_##form;                                                                                 \
    pc++;
#define RUN_PAY(form)                                                                                                  \
    PAY()                                                                                                              \
    pc++;
#define RUN_JUMP(form) GO_ON()
#define RUN_TAKE(form) TAKE()
#define RUN_TABLE(form)                                                                                                \
    pc += 1 + MIN(FIRST_##form, (uint64_t)pc->x);                                                                      \
    TAKE()
#define RUN_TABLE_WITH_VALUE(form)                                                                                     \
    acc = fp[pc->b];                                                                                                   \
    pc += 1 + MIN(FIRST_R, (uint64_t)pc->x);                                                                           \
    fp[pc->a] = acc;                                                                                                   \
    TAKE()
#define RUN_CALL(form) goto call;
#define RUN_CALL_IMPORT(form) goto call_import;
#define RUN_CALL_INDIRECT(form) goto call_indirect;
#define RUN_RETURN(form)                                                                                               \
    acc = FIRST_##form;                                                                                                \
    goto leave;
#define RUN_UNREACHABLE(form) TRAP_IF(true, VM_TRAP_UNREACHABLE)
#define RUN_BULK(form) goto bulk;
#define RUN_WATCH(form)                                                                                                \
    node->slots[pc->d].count = fp[pc->a];                                                                              \
    node->slots[pc->d + 1].count = fp[pc->a + 1];                                                                      \
    pc++;

/* Both values are read first, so that this compiles to a conditional move. */
static inline uint64_t choose(uint64_t condition, uint64_t first, uint64_t second) {
    return condition ? first : second;
}

static inline void clear_locals(uint64_t *fp, const struct ir_function *function) {
    uint64_t *block = fp + function->first_zeroed, *end = fp + function->end_zeroed;
    do {
        memset(block, 0, ZEROED_BLOCK * sizeof *block);
        __asm__ volatile(""); /* or the loop becomes a call of memset, which costs more than a few locals do */
        block += ZEROED_BLOCK;
    } while (UNLIKELY(block < end));
}

/* Makes room for `needed` values, which moves the stack. Returns where `fp` is now, or null past the limit. */
static uint64_t *reserve_values(struct vm_instance *vm, const uint64_t *fp, size_t needed) {
    size_t limit = vm->program->policy->value_limit, height = fp ? (size_t)(fp - vm->values) : 0;
    if (height + needed > limit)
        return NULL;
    size_t capacity = MIN(limit, MAX(FIRST_VALUE_CAPACITY, 2 * (height + needed)));
    vm->values = heap_realloc(vm->values, (capacity + ZEROED_BLOCK) * sizeof *vm->values);
    vm->values_end = vm->values + capacity;
    return vm->values + height;
}

/* The node for a call from `pc`. A function is translated when it first gets one. */
static struct trace_node *find_callee(struct vm_instance *vm, struct trace_node *caller, uint32_t offset,
                                      struct trace_link **site, struct ir_function *callee) {
    uint32_t index = callee->plan.function;
    if (index < vm->program->module->imported_functions)
        return trace_work_callee(vm->trace, caller, offset, site, TRACE_HOST_FUNCTION,
                                 vm->embedder.import_names[index]);
    if (!callee->code)
        ir_translate(vm->program, callee);
    return &trace_wasm_callee(vm->trace, caller, offset, site, &callee->plan)->node;
}

static inline uint64_t call_embedder(struct vm_instance *vm, struct trace_node *work, const struct ir_function *callee,
                                     const uint64_t *args) {
    work->calls++;
    struct trace_node *outer = trace_resume(vm->trace, work);
    uint64_t result = vm->embedder.call_import(vm, callee->plan.function, args);
    trace_resume(vm->trace, outer);
    vm->timed_fuel = vm->fuel;
    return result;
}

static enum vm_trap fail_at(struct trace *trace, const struct trace_node *node, uint32_t offset, enum vm_trap trap) {
    if (!trace->failure.node)
        trace->failure = (struct trace_place){node, offset};
    return trap;
}

/* Clang would take minutes to give the loop these checks. It keeps ASan's, and the operations keep all of them. */
#if defined(SANITIZED) && defined(__clang__)
#define QUICK_TO_COMPILE __attribute__((no_sanitize("undefined", "coverage")))
#else
#define QUICK_TO_COMPILE
#endif

/* Runs a function that has been paid for, and whose frame is at the bottom of the stack. */
QUICK_TO_COMPILE static enum vm_trap run(struct vm_instance *vm, const struct ir_instruction *pc,
                                         struct trace_wasm *node, uint64_t *result) {
    /* These are copies, so that they can stay in machine registers. OUTSIDE writes back those that others read. */
    uint64_t *fp = vm->values, acc = 0;
    uint8_t *memory = vm->memory.data;
    int64_t fuel = vm->fuel;
    struct vm_frame *top = vm->frames;
    struct ir_function *callee;
    struct trace_node *callee_node;
    enum vm_trap trap;

    /* Distances, since addresses would each need a relocation at the start of the process. */
    static const int32_t handlers[] = {
#define FORM(kind, name, form) [IR_OP(kind, name, form)] = &&LABEL(IR_OP(kind, name, form)) - &&call,
#include "vm/ir.def"
#define SEQUENCE(steps) [IR_SEQUENCES + __LINE__] = &&LABEL(__LINE__) - &&call,
#include "vm/sequences.def"
#undef SEQUENCE
    };

    for (;;) {
        OBSERVE(pc);
        /* The compiler copies this jump to the end of each handler. */
        goto *(&&call + handlers[pc->op]);
#define FORM(kind, name, form) LABEL(IR_OP(kind, name, form)) : RUN(kind, name, form) continue;
#include "vm/ir.def"
#define SEQUENCE(steps) LABEL(__LINE__) : steps continue;
#define DO RUN
#include "vm/sequences.def"

    call_indirect : {
        uint64_t entry = fp[pc->b];
        TRAP_IF(entry >= vm->program->module->table.initial, VM_TRAP_TABLE_BOUNDS)
        TRAP_IF(vm->table[entry] == VM_NO_FUNCTION, VM_TRAP_NULL_CALL)
        callee = &vm->program->functions[vm->table[entry]];
        TRAP_IF(callee->type != pc->c, VM_TRAP_SIGNATURE)
        callee_node = find_callee(vm, &node->node, pc->offset, &node->slots[pc->x].callees, callee);
        if (callee->code)
            goto enter;
        goto enter_import;
    }

/* A call site remembers its callee's node, so only its first call searches the tree. */
#define FIND_DIRECT_CALLEE()                                                                                           \
    callee = pc->callee;                                                                                               \
    callee_node = node->slots[pc->x].callee;                                                                           \
    if (UNLIKELY(!callee_node))                                                                                        \
        callee_node = node->slots[pc->x].callee = find_callee(vm, &node->node, pc->offset, NULL, callee);

#define CHECK_STACKS()                                                                                                 \
    TRAP_IF(top == vm->frames_end, VM_TRAP_STACK)                                                                      \
    if (UNLIKELY(pc->a + callee->frame_size > (size_t)(vm->values_end - fp))) {                                        \
        fp = reserve_values(vm, fp, pc->a + callee->frame_size);                                                       \
        TRAP_IF(!fp, VM_TRAP_STACK)                                                                                    \
    }

    call:
        FIND_DIRECT_CALLEE()
    enter:
        CHECK_STACKS()
        TRAP_IF(fuel < callee->price, VM_TRAP_FUEL)
        ir_cut_timeline(vm, node, fuel);
        fuel -= callee->price;
        *top++ = (struct vm_frame){pc, node};
        callee_node->calls++;
        node = (struct trace_wasm *)callee_node;
        fp += pc->a;
        clear_locals(fp, callee);
        pc = callee->code;
        continue;

    leave:
        ir_cut_timeline(vm, node, fuel);
        if (UNLIKELY(top == vm->frames))
            break;
        top--;
        pc = top->pc;
        node = top->node;
        fp -= pc->a;
        RESULT(acc)
        continue;

/* The embedder may not return, so the instance has this frame and the fuel while it runs. */
#define OUTSIDE(statement)                                                                                             \
    *top = (struct vm_frame){pc, node};                                                                                \
    vm->top = top + 1;                                                                                                 \
    vm->fuel = fuel;                                                                                                   \
    statement;                                                                                                         \
    fuel = vm->fuel;

    call_import:
        FIND_DIRECT_CALLEE()
    enter_import:
        CHECK_STACKS()
        ir_cut_timeline(vm, node, fuel);
        OUTSIDE(acc = call_embedder(vm, callee_node, callee, fp + pc->a))
        RESULT(acc)
        continue;

    bulk:
        OUTSIDE(trap = ir_run_bulk(vm, pc, fp + pc->a, node))
        if (UNLIKELY(trap != VM_OK))
            goto trapped;
        memory = vm->memory.data; /* memory.grow may have moved it; a host function never does */
        pc++;
        continue;

    /* The access is tried again. */
    above_window:
        TRAP_IF(!vm_window_raise(&vm->written, vm->memory.size), VM_TRAP_MEMORY_BOUNDS)
        continue;
    below_window:
        vm_window_lower(&vm->written);
    }
    vm->top = top;
    vm->fuel = fuel;
    *result = acc;
    return VM_OK;

unpaid:
    fuel += pc->price;
    trap = VM_TRAP_FUEL;
trapped:
    ir_cut_timeline(vm, node, fuel);
    OUTSIDE(ir_unwind(vm)) /* which sees the frame that trapped as one more that waits */
    return fail_at(vm->trace, &node->node, pc->offset, trap);
}

enum vm_trap vm_call(struct vm_instance *vm, uint32_t function, const uint64_t *args, uint64_t *result) {
    struct ir_function *callee = &vm->program->functions[function];
    const struct vm_function *declared = &vm->program->module->functions[function];
    struct trace *trace = vm->trace;
    struct trace_node *node = find_callee(vm, trace->current, TRACE_NO_OFFSET, trace_current_site(trace), callee);
    if (declared->import) {
        *result = call_embedder(vm, node, callee, args);
        return VM_OK;
    }

    uint32_t start = vm_offset_of(vm->program->module, declared->body);
    uint64_t *fp = reserve_values(vm, NULL, callee->frame_size);
    if (!fp || vm->fuel < callee->price)
        return fail_at(trace, node, start, fp ? VM_TRAP_FUEL : VM_TRAP_STACK);
    trace_resume(trace, trace->current); /* the caller's work comes first in the timeline */
    vm->timed_fuel = vm->fuel;
    vm->fuel -= callee->price;
    node->calls++;
    span_copy_to(span_make(args, declared->type->params.len * sizeof *args), fp);
    clear_locals(fp, callee);
    return run(vm, callee->code, (struct trace_wasm *)node, result);
}
