/* chain.c: has instructions take an operand from the accumulator, where that is sure to hold it. */
#include "vm/ir.h"

/* By form: how many operands, from the first, are registers that the accumulator may stand in for. */
enum { FORM_N, FORM_I = 0, FORM_A = 0, FORM_AR = 0, FORM_RA = 0, FORM_AI = 0, FORM_AS = 0 };
enum { FORM_R = 1, FORM_RI = 1, FORM_RS = 1, FORM_RR = 2 };

/* By kind: what an instruction leaves in the accumulator. */
enum effect { UNKNOWN, UNCHANGED, RESULT };
enum { KIND_PLAIN = UNKNOWN, KIND_BRANCH = UNCHANGED, KIND_STORE = UNCHANGED };
enum { KIND_UNARY = RESULT, KIND_BINARY = RESULT, KIND_DIVIDE = RESULT, KIND_LOAD = RESULT };

static const struct {
    uint8_t registers, effect;
} opcodes[IR_SEQUENCES] = {
#define FORM(kind, name, form) {FORM_##form, KIND_##kind},
#include "vm/ir.def"
};

static const bool commutes[IR_SEQUENCES] = {
    [IR_BRANCH_I64_EQ_RR] = true,
    [IR_BRANCH_I64_NE_RR] = true,
#define BINARY(name, result, commutes) [IR_BINARY_##name##_RR] = commutes,
#include "vm/operations.def"
};

static enum effect effect_of(enum ir_op op) {
    switch (op) {
    case IR_PLAIN_MOVE_R:
    case IR_PLAIN_MOVE_I:
    case IR_PLAIN_SELECT_R:
    case IR_PLAIN_GLOBAL_GET_N:
    case IR_PLAIN_CALL_N:
    case IR_PLAIN_CALL_IMPORT_N: return RESULT;
    case IR_PLAIN_GLOBAL_SET_R:
    case IR_PLAIN_PAY_N: return UNCHANGED;
    default: return (enum effect)opcodes[op].effect;
    }
}

void ir_chain(struct ir_instruction *code, size_t count) {
    uint32_t held = NO_REGISTER;
    for (struct ir_instruction *at = code; at < code + count; at++) {
        enum ir_op op = (enum ir_op)at->op;
        if (at->is_target) /* a branch arrives with whatever it had */
            held = NO_REGISTER;
        if (commutes[op] && at->b == held) { /* one form for both orders, so that fewer sequences cover more code */
            at->b = at->a;
            at->a = held;
        }
        if (opcodes[op].registers > 0 && at->a == held)
            at->op += IR_TO_FIRST_HELD;
        else if (opcodes[op].registers > 1 && at->b == held)
            at->op += IR_TO_SECOND_HELD;
        if (effect_of(op) != UNCHANGED)
            held = effect_of(op) == RESULT ? at->d : NO_REGISTER;
    }
}
