/* ir.h: the register code that src/vm translates a function to, and runs.
 *
 * A frame's registers are its locals, then a slot for each height of the operand stack. A callee's frame starts at its
 * arguments. The end of an opcode's name gives the form of its operands: R for a register, A for the accumulator, I for
 * an immediate, S for a span, and N for an instruction that has only one form. Every result goes to its register and to
 * the accumulator, from which the next instruction gets it without waiting for memory. */
#pragma once

#include "vm/vm.h"

#define IR_OP(kind, name, form) IR_##kind##_##name##_##form

enum ir_op {
#define FORM(...) IR_OP(__VA_ARGS__),
#include "vm/ir.def"
    IR_SEQUENCES, /* and on from here, one for each line of sequences.def */
};

/* From an opcode to its other forms, and from a comparison's to the branch that is taken if it holds. */
enum {
    IR_TO_FIRST_HELD = IR_BINARY_I64_ADD_AR - IR_BINARY_I64_ADD_RR,
    IR_TO_SECOND_HELD = IR_BINARY_I64_ADD_RA - IR_BINARY_I64_ADD_RR,
    IR_TO_IMMEDIATE = IR_BINARY_I64_ADD_RI - IR_BINARY_I64_ADD_RR,
    IR_TO_BRANCH = IR_BRANCH_I64_EQ_RR - IR_BINARY_I64_EQ_RR,
};

enum { NO_REGISTER = UINT32_MAX >> 1 };

struct ir_instruction {
    uint16_t op;
    bool is_target; /* of a branch */
    uint32_t d, a;  /* the result's register, or a branch's slot; the first operand's register */
    int32_t x;      /* an access's offset, a branch's distance in bytes, or as above */
    uint32_t price;
    uint32_t offset; /* of the WASM instruction */
    union {
        struct {
            uint32_t b, c;
        };
        uint64_t immediate;
        struct ir_function *callee;
    };
    uint64_t span;
};

struct ir_function {
    const struct ir_instruction *code; /* null until it is translated, and for an import */
    uint32_t price;                    /* of the body's region */
    uint32_t frame_size;               /* locals and operands. For an import, what the network's engine reserves. */
    uint32_t first_zeroed, end_zeroed; /* the locals that a call must clear */
    uint32_t type;                     /* canonical */
    struct trace_code plan;
};

struct vm_program {
    struct arena *arena;
    const struct vm_module *module;
    const struct vm_policy *policy;
    struct ir_function *functions;
    bool is_watched;
};

struct vm_frame {
    const struct ir_instruction *pc; /* the call that it waits in */
    struct trace_wasm *node;
};

/* Fills in a function that the module defines. */
void ir_translate(struct vm_program *program, struct ir_function *function);

/* Gives instructions the forms that read the accumulator, where it is sure to hold an operand. */
void ir_chain(struct ir_instruction *code, size_t count);

/* Gives instructions the opcodes of the sequences that they begin. */
void ir_fuse(struct ir_instruction *code, size_t count);

/* Runs a BULK instruction, with the instance's fuel, on operands that start at `args`. A result replaces the first. */
enum vm_trap ir_run_bulk(struct vm_instance *vm, const struct ir_instruction *pc, uint64_t *args,
                         struct trace_wasm *node);

/* Gives the timeline the fuel that `node` has spent since the last cut. */
static inline void ir_cut_timeline(struct vm_instance *vm, const struct trace_wasm *node, int64_t fuel) {
    if (UNLIKELY(vm->is_timed)) {
        trace_cut_fuel(vm->trace, node, (uint64_t)(vm->timed_fuel - fuel));
        vm->timed_fuel = fuel;
    }
}

/* If a frame that has stopped could not have returned, records in the trace how it got there. */
void ir_find_cause(struct vm_instance *vm, const struct vm_frame *frame, const uint64_t *locals);

/* Records in the trace where each waiting frame stopped, and drops them all. */
void ir_unwind(struct vm_instance *vm);
