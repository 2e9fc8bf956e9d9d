/* cause.c: finds the branch that sent a call to a panic, and the part of its condition that did.
 *
 * Nothing is recorded for this while a call runs. The way from the last branch to a panic is taken once, so the
 * counters show it. The condition is then worked out again from the locals and the memory, which are still as the
 * branch saw them, except where the code says otherwise. */
#include "vm/ir.h"

#include <stdlib.h>

/* How many steps before its branch a condition is followed, and after a call its `unreachable` is looked for. */
enum { CONDITION_STEPS = 256, DOOM_STEPS = 16 };

/* What one instruction of a condition computed. */
struct term {
    enum vm_opcode opcode;
    uint32_t offset;
    bool is_known;
    uint64_t value;
    const struct term *operands[3];
};

struct search {
    const struct vm_instance *vm;
    const struct trace_wasm *node;
    const struct trace_step *steps;
    const uint64_t *locals;
    struct trace_cause *cause;
    uint32_t *last_write; /* by local: the last step that set it, or AFTER_BRANCH */
    uint32_t last_store;  /* likewise, for memory */
};

#define AFTER_BRANCH UINT32_MAX

static bool is_instruction(const struct trace_step *step) {
    return step->action == TRACE_STEP_PLAIN || step->action == TRACE_STEP_RUN_TIME;
}

static struct vm_instruction instruction_of(const struct search *s, uint32_t step) {
    struct span file = s->vm->program->module->bytes;
    struct vm_reader reader = vm_reader_of(file, span_slice(file, s->steps[step].offset, file.len));
    struct vm_instruction in;
    vm_read_instruction(&reader, &in);
    return in;
}

static bool is_store(enum vm_opcode opcode) {
    return vm_opcodes[opcode].fuel_class == VM_FUEL_STORE || opcode == VM_MEMORY_COPY || opcode == VM_MEMORY_FILL ||
           opcode == VM_MEMORY_INIT;
}

/* Steps are noted from the last to the first. */
static void note_writes(struct search *s, const struct vm_instruction *in, uint32_t when) {
    if (in->opcode == VM_LOCAL_SET || in->opcode == VM_LOCAL_TEE)
        s->last_write[in->index] = MAX(s->last_write[in->index], when);
    else if (is_store(in->opcode) || in->opcode == VM_CALL || in->opcode == VM_CALL_INDIRECT)
        s->last_store = MAX(s->last_store, when);
}

/* The way there */

/* Whether nothing but `unreachable` can come of an instruction. */
static bool is_doomed(const struct search *s, uint32_t step) {
    uint32_t count = s->node->node.code->step_count;
    for (uint32_t at = step, left = DOOM_STEPS; at < count && left; at++, left--) {
        if (s->steps[at].action == TRACE_STEP_BRANCH) /* of a `br` back into a loop */
            return false;
        if (s->steps[at].action == TRACE_STEP_JUMP) {
            uint32_t label = s->steps[at].label;
            while (at < count && (s->steps[at].action != TRACE_STEP_LABEL || s->steps[at].label != label))
                at++;
        } else if (is_instruction(&s->steps[at])) {
            enum vm_opcode opcode = instruction_of(s, at).opcode;
            if (opcode != VM_DROP && opcode != VM_BR && opcode != VM_ELSE && (opcode != VM_CALL || at != step))
                return opcode == VM_UNREACHABLE;
        }
    }
    return false;
}

static bool falls_into(const struct search *s, uint32_t label_step) {
    uint32_t at = label_step - 1;
    while (s->steps[at].action == TRACE_STEP_CLOSE)
        at--;
    if (s->steps[at].action == TRACE_STEP_LABEL || s->steps[at].action == TRACE_STEP_OPEN)
        return true;
    enum vm_opcode opcode = instruction_of(s, at).opcode;
    return s->steps[at].action != TRACE_STEP_JUMP && opcode != VM_UNREACHABLE && opcode != VM_BR &&
           opcode != VM_BR_TABLE;
}

/* The step that sent control to a label, or the label's own if control fell into it. */
static uint32_t way_to_label(struct search *s, const uint64_t *flows, uint32_t label_step) {
    uint32_t way = label_step, ways = falls_into(s, label_step);
    for (uint32_t at = 0; at < label_step; at++) {
        const struct trace_step *step = &s->steps[at];
        if ((step->action != TRACE_STEP_BRANCH && step->action != TRACE_STEP_JUMP) ||
            step->label != s->steps[label_step].label)
            continue;
        ways++;
        if (step->action == TRACE_STEP_JUMP ? flows[at] : s->node->slots[step->slot].count)
            way = at;
    }
    s->cause->is_shared |= ways > 1;
    return way;
}

/* Walks back from a stop to the last branch, and returns its step: 0 if there is none, or if the way there was taken
 * more than once, as by calls whose failure was caught. */
static uint32_t find_branch(struct search *s, const uint64_t *flows, uint32_t stop, bool *taken) {
    uint32_t labels_left = CONDITION_STEPS; /* each costs a pass over the steps */
    for (uint32_t at = stop; at && flows[at] == 1 && labels_left;) {
        const struct trace_step *step = &s->steps[--at];
        *taken = step->action == TRACE_STEP_LABEL;
        if (step->action == TRACE_STEP_LABEL) {
            at = way_to_label(s, flows, at);
            labels_left--;
        } else if (is_instruction(step)) {
            struct vm_instruction in = instruction_of(s, at);
            note_writes(s, &in, AFTER_BRANCH);
        }
        if (s->steps[at].action == TRACE_STEP_BRANCH)
            return at;
    }
    return 0;
}

/* The condition */

static bool load(const struct search *s, uint64_t address, void *to, size_t size) {
    if (address + size > s->vm->memory.size)
        return false;
    memcpy(to, s->vm->memory.data + address, size);
    return true;
}

#define CASE(name, statements)                                                                                         \
    case VM_##name: {                                                                                                  \
        statements                                                                                                     \
    }
#define UNARY(name, value) CASE(name, *result = (uint64_t)(value); return true;)
#define BINARY(name, value, ...) UNARY(name, value)
#define COMPARE(name, value, ...) UNARY(name, value)
#define MIRROR(name, same) CASE(name, return compute(s, VM_##same, b, a, offset, result);)
#define ALIAS(name, kind, same) CASE(name, return compute(s, VM_##same, a, b, offset, result);)
#define LOAD(name, stored, extended)                                                                                   \
    CASE(name, stored value = 0; bool loaded = load(s, a + offset, &value, sizeof value); *result = (extended)value;   \
         return loaded;)

/* False for an instruction whose result cannot be had again. `offset` is that of a load. */
static bool compute(const struct search *s, enum vm_opcode opcode, uint64_t a, uint64_t b, uint64_t offset,
                    uint64_t *result) {
    switch (opcode) {
#include "vm/operations.def"
    case VM_I32_EQZ:
    case VM_I64_EQZ: *result = !a; return true;
    case VM_I32_WRAP_I64:
    case VM_I64_EXTEND_I32_U: *result = (uint32_t)a; return true;
    default: return false;
    }
}

static bool is_known(const struct term *term) {
    return term && term->is_known;
}

/* The instructions before a branch, run again. What they pop from further back is null. */
struct replay {
    struct term terms[CONDITION_STEPS];
    const struct term *stack[CONDITION_STEPS];
    size_t height;
    const struct term **written; /* by local: the last `local.set` or `local.tee` so far */
};

static void evaluate(const struct search *s, struct replay *r, const struct vm_instruction *in, uint32_t step,
                     struct term *term) {
    const struct term *a = term->operands[0], *b = term->operands[1], *same = NULL;
    if (in->opcode == VM_I32_CONST || in->opcode == VM_I64_CONST) {
        term->is_known = true;
        term->value = in->value;
    } else if (in->opcode == VM_LOCAL_GET || in->opcode == VM_LOCAL_SET || in->opcode == VM_LOCAL_TEE) {
        term->is_known = s->last_write[in->index] <= step;
        term->value = s->locals[in->index];
        same = term->is_known ? NULL : in->opcode == VM_LOCAL_GET ? r->written[in->index] : a;
        if (in->opcode != VM_LOCAL_GET)
            r->written[in->index] = term;
    } else if (in->opcode == VM_SELECT) {
        same = !is_known(term->operands[2]) ? NULL : term->operands[2]->value ? a : b;
    } else if (is_known(a) && (vm_opcodes[in->opcode].pop_count == 1 || is_known(b)) &&
               (vm_opcodes[in->opcode].fuel_class != VM_FUEL_LOAD || s->last_store <= step)) {
        term->is_known = compute(s, in->opcode, a->value, b ? b->value : 0, in->value, &term->value);
    }
    if (is_known(same)) {
        term->is_known = true;
        term->value = same->value;
    }
}

/* How many values an instruction pops, and whether it pushes one. */
static size_t arity_of(const struct vm_module *module, const struct vm_instruction *in, bool *pushes) {
    const struct vm_type *type = in->opcode == VM_CALL            ? module->functions[in->index].type
                                 : in->opcode == VM_CALL_INDIRECT ? &module->types[in->index]
                                                                  : NULL;
    *pushes = type ? type->results.len > 0 : vm_opcodes[in->opcode].pushes;
    switch (in->opcode) {
    case VM_LOCAL_GET:
    case VM_GLOBAL_GET: *pushes = true; return 0;
    case VM_LOCAL_TEE: *pushes = true; return 1;
    case VM_SELECT: *pushes = true; return 3;
    case VM_DROP:
    case VM_LOCAL_SET:
    case VM_GLOBAL_SET: return 1;
    default: return vm_opcodes[in->opcode].pop_count + (type ? type->params.len : 0);
    }
}

/* Returns the term that the instruction at step `end` pops, or null. */
static const struct term *replay(struct search *s, struct replay *r, uint32_t end) {
    uint32_t first = end;
    /* Control went straight through earlier branches, but could have come to a label from anywhere. */
    while (end - first < CONDITION_STEPS &&
           (is_instruction(&s->steps[first - 1]) || s->steps[first - 1].action == TRACE_STEP_BRANCH)) {
        struct vm_instruction in = instruction_of(s, --first);
        note_writes(s, &in, first);
    }
    for (uint32_t step = first; step < end; step++) {
        if (!is_instruction(&s->steps[step]))
            continue;
        struct vm_instruction in = instruction_of(s, step);
        struct term *term = &r->terms[step - first];
        *term = (struct term){.opcode = in.opcode, .offset = in.offset};
        bool pushes;
        for (size_t i = arity_of(s->vm->program->module, &in, &pushes); i-- && r->height;) {
            r->height--;
            if (i < COUNT_OF(term->operands))
                term->operands[i] = r->stack[r->height];
        }
        evaluate(s, r, &in, step, term);
        if (pushes)
            r->stack[r->height++] = term;
    }
    return r->height ? r->stack[r->height - 1] : NULL;
}

static bool is_constant(const struct term *term, bool truth) {
    return term && term->opcode == VM_I32_CONST && (term->value != 0) == truth;
}

/* A test of 128 bits, or of `a && b`, ends in a `select`. Those are all alike, so one is easily taken for another when
 * code is aligned with its twin, and a comparison is not. */
static uint32_t offset_of_test(const struct term *term) {
    while (term->opcode == VM_SELECT && term->operands[0] && term->operands[1]) {
        const struct term *arm = term->operands[term->operands[0]->opcode == VM_I32_CONST];
        if (!arm->operands[0])
            break;
        term = arm;
    }
    return term->offset;
}

/* Lists the tests that may have made a term true, or false. wasm-opt makes one branch of two that go to one place: with
 * `or` or `and`, or with a `select` of a constant. */
static void add_tests(struct trace_cause *cause, const struct term *term, bool truth) {
    if (term && term->is_known && (term->value != 0) != truth)
        return;
    const struct term *const *of = term ? term->operands : NULL;
    if (term && term->opcode == VM_I32_EQZ && of[0] && of[0]->opcode != VM_LOCAL_GET && of[0]->opcode != VM_LOCAL_TEE) {
        add_tests(cause, of[0], !truth);
    } else if (term && term->opcode == (truth ? VM_I32_OR : VM_I32_AND) && !is_constant(of[1], true)) {
        cause->is_joined = true;
        add_tests(cause, of[0], truth);
        add_tests(cause, of[1], truth);
    } else if (term && term->opcode == VM_SELECT && (is_constant(of[0], truth) || is_constant(of[1], truth))) {
        bool is_first = is_constant(of[0], truth);
        cause->is_joined = true;
        add_tests(cause, of[2], is_first);
        add_tests(cause, of[is_first], truth);
    } else if (cause->test_count < TRACE_TEST_LIMIT) {
        cause->tests[cause->test_count++] =
            (struct trace_test){term ? offset_of_test(term) : cause->branch, is_known(term)};
    }
}

static void find_tests(struct search *s, uint32_t branch, bool taken, uint32_t local_count) {
    enum vm_opcode opcode = instruction_of(s, branch).opcode;
    if (opcode != VM_IF && opcode != VM_BR_IF)
        return;
    struct replay *r = heap_calloc(1, sizeof *r);
    r->written = heap_calloc(local_count + 1, sizeof(const struct term *));
    /* The step before is the same instruction's, with its fuel. The branch of an `if` is around its first arm. */
    add_tests(s->cause, replay(s, r, branch - 1), taken == (opcode == VM_BR_IF));
    free(r->written);
    free(r);
}

static uint32_t step_at(const struct trace_code *code, uint32_t offset) {
    uint32_t low = 0, high = code->step_count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (code->steps[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void ir_find_cause(struct vm_instance *vm, const struct vm_frame *frame, const uint64_t *locals) {
    const struct trace_code *code = frame->node->node.code;
    struct search s = {.vm = vm, .node = frame->node, .steps = code->steps, .locals = locals};
    uint32_t stop = step_at(code, frame->pc->offset);
    if (!is_instruction(&s.steps[stop]) || !is_doomed(&s, stop))
        return;
    s.cause = trace_add_cause(vm->trace, frame->node, frame->pc->offset);
    if (!s.cause)
        return;
    s.cause->is_trap = instruction_of(&s, stop).opcode == VM_UNREACHABLE;

    uint32_t local_count = vm->program->module->functions[code->function].local_count;
    s.last_write = heap_calloc(local_count + 1, sizeof *s.last_write);
    uint64_t *flows = trace_flows(frame->node);
    bool taken = false;
    uint32_t branch = find_branch(&s, flows, stop, &taken);
    if (branch) {
        s.cause->branch = s.steps[branch].offset;
        find_tests(&s, branch, taken, local_count);
    }
    free(flows);
    free(s.last_write);
}
