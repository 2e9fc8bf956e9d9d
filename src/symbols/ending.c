/* ending.c: follows a branch of the twin to the call that ends the contract. wasm-opt leaves one such call for many
 * branches, where the twin may still have one for each, with its line. */
#include "symbols/state.h"
#include "vm/instruction.h"

enum { NOWHERE = 0, STEP_LIMIT = 256 };

struct step {
    enum vm_opcode opcode;
    uint32_t offset;
    uint32_t target; /* of a branch: the step that opens its construct. Of a block: its `end`. */
};

typedef LIST(struct step) step_list;

/* Step 0 stands for the body. Rust's compiler writes no `if`, so none is followed. */
static step_list steps_of(struct arena *arena, const struct vm_module *module, uint32_t function) {
    step_list steps = {0};
    LIST(uint32_t) open = {0};
    LIST_PUSH(arena, &steps, (struct step){.opcode = VM_RETURN});
    LIST_PUSH(arena, &open, 0);
    struct vm_reader reader = vm_reader_of(module->bytes, module->functions[function].code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
        struct step step = {in.opcode, in.offset, NOWHERE};
        if (in.opcode == VM_BLOCK || in.opcode == VM_LOOP || in.opcode == VM_IF)
            LIST_PUSH(arena, &open, steps.len);
        else if (in.opcode == VM_END)
            steps.items[open.items[--open.len]].target = steps.len;
        else if (in.opcode == VM_BR || in.opcode == VM_BR_IF)
            step.target = open.items[open.len - 1 - in.index];
        LIST_PUSH(arena, &steps, step);
    }
    return steps;
}

/* Where a branch lands, unless that is back in a loop or out of the function. */
static uint32_t landing(step_list steps, uint32_t branch) {
    const struct step *construct = &steps.items[steps.items[branch].target];
    return construct->opcode == VM_BLOCK ? construct->target : NOWHERE;
}

/* The first step from `at` on that decides something or traps. `*call` is the call just before it, if there is one. */
static uint32_t run_on(step_list steps, uint32_t at, uint32_t *call) {
    *call = NOWHERE;
    for (int left = STEP_LIMIT; at != NOWHERE && at < steps.len && left; left--) {
        enum vm_opcode opcode = steps.items[at].opcode;
        if (opcode == VM_UNREACHABLE || opcode == VM_BR_IF)
            return at;
        if (opcode == VM_IF || opcode == VM_ELSE || opcode == VM_BR_TABLE || opcode == VM_RETURN)
            break;
        if (opcode != VM_DROP && opcode != VM_END && opcode != VM_BR)
            *call = opcode == VM_CALL ? at : NOWHERE;
        at = opcode == VM_BR ? landing(steps, at) : at + 1;
    }
    return NOWHERE;
}

struct twin_ending twin_ending(const struct vm_module *twin, uint32_t function, uint32_t offset) {
    struct arena arena = {0};
    step_list steps = steps_of(&arena, twin, function);
    uint32_t at = 1, taken_call, passed_call;
    struct twin_ending ending = {0};
    while (at < steps.len && steps.items[at].offset < offset)
        at++;
    uint32_t branch = run_on(steps, at, &taken_call);
    if (steps.items[branch].opcode == VM_BR_IF) {
        ending.branch = steps.items[branch].offset;
        bool taken_ends = steps.items[run_on(steps, landing(steps, branch), &taken_call)].opcode == VM_UNREACHABLE;
        bool passed_ends = steps.items[run_on(steps, branch + 1, &passed_call)].opcode == VM_UNREACHABLE;
        if (taken_ends != passed_ends)
            ending.call = steps.items[taken_ends ? taken_call : passed_call].offset;
    }
    arena_free(&arena);
    return ending;
}
