/* translate.c: turns a valid function into register code, and into the plan from which the trace works out what each
 * instruction did. One pass does both, so the two agree on every region, price and counter. */
#include "base/buf.h"
#include "vm/ir.h"

enum { NO_INSTRUCTION = -1 };

/* Only the top operands are left where they are, so that setting a local need not search a deep stack for it. */
enum { LAZY_OPERANDS = 8 };

/* How a computing instruction is translated. */
enum lowering_kind {
    LOWER_SPECIAL,
    LOWER_UNARY,
    LOWER_BINARY,
    LOWER_COMPARE,
    LOWER_MIRROR,
    LOWER_LOAD,
    LOWER_STORE,
    LOWER_ALIAS,
};

static const struct lowering {
    enum lowering_kind kind;
    uint16_t op;       /* of its first form. For a mirror or an alias, the WASM opcode. */
    uint16_t negation; /* of a comparison, on swapped operands */
    bool commutes;
} lowerings[VM_OPCODE_COUNT] = {
#define UNARY(name, result) [VM_##name] = {.kind = LOWER_UNARY, .op = IR_UNARY_##name##_R},
#define BINARY(name, result, commutes) [VM_##name] = {LOWER_BINARY, IR_BINARY_##name##_RR, 0, commutes},
#define DIVIDE(name, result, overflows) [VM_##name] = {.kind = LOWER_BINARY, .op = IR_DIVIDE_##name##_RR},
#define COMPARE(name, result, negation, ...) [VM_##name] = {LOWER_COMPARE, IR_BINARY_##name##_RR, VM_##negation, false},
#define MIRROR(name, same) [VM_##name] = {.kind = LOWER_MIRROR, .op = VM_##same},
#define LOAD(name, stored, extended) [VM_##name] = {.kind = LOWER_LOAD, .op = IR_LOAD_##name##_R},
#define STORE(name, stored) [VM_##name] = {.kind = LOWER_STORE, .op = IR_STORE_##name##_RR},
#define ALIAS(name, of_kind, same) [VM_##name] = {.kind = LOWER_ALIAS, .op = VM_##same},
#include "vm/operations.def"
};

/* A value on the operand stack: a constant, a local, or what its own slot holds. */
struct operand {
    uint32_t reg; /* NO_REGISTER for a constant */
    uint64_t value;
};

struct construct {
    enum vm_opcode opcode; /* block, loop, if or else; the body is a block */
    bool has_result;
    uint32_t height;
    uint32_t label, else_label; /* in the plan */
    int32_t branches;           /* the last instruction that goes to the label; each has the one before it in x */
    int32_t payer;              /* the instruction that pays for the construct's region */
    int32_t test;               /* of an `if`: the branch around its first arm */
    uint32_t outer_price;       /* so far, of the region around this one */
    uint32_t table_offset, table_slot; /* of the last br_table that went here */
};

struct translator {
    struct vm_program *program;
    const struct vm_function *function;
    struct vm_instruction in;
    struct buf code, steps, operands, constructs;
    uint32_t greatest_height;
    uint32_t slot_count, label_count;
    uint32_t price;         /* so far, of the innermost region */
    bool fresh;             /* the last instruction computed a value into its slot, and no label has come since */
    enum vm_opcode compare; /* if fresh: the comparison that it is, or 0 */
    bool at_label;          /* a label has come since the last instruction */
    bool dead;
    struct buf dead_results; /* for each open construct that began in dead code: whether it has a result */
};

#define STACK_OF(name, type)                                                                                           \
    static inline type *name##_at(const struct translator *t, size_t index) {                                          \
        return (type *)t->name.data + index;                                                                           \
    }                                                                                                                  \
    static inline uint32_t name##_count(const struct translator *t) {                                                  \
        return (uint32_t)(t->name.len / sizeof(type));                                                                 \
    }                                                                                                                  \
    static inline type *name##_push(struct translator *t, type item) {                                                 \
        type *place = (type *)buf_extend(&t->name, sizeof item);                                                       \
        *place = item;                                                                                                 \
        return place;                                                                                                  \
    }
STACK_OF(code, struct ir_instruction)
STACK_OF(operands, struct operand)
STACK_OF(constructs, struct construct)

/* The plan */

static void add_step(struct translator *t, enum trace_action action, uint32_t fuel, uint32_t slot, uint32_t label) {
    *(struct trace_step *)buf_extend(&t->steps, sizeof(struct trace_step)) =
        (struct trace_step){t->in.offset, slot, label, (uint16_t)fuel, (uint8_t)action};
    t->price += fuel;
}

static uint32_t fuel_of(const struct translator *t, enum vm_opcode opcode) {
    return t->program->policy->fuel[vm_opcodes[opcode].fuel_class];
}

static void open_region(struct translator *t, struct construct *construct, uint32_t extra_fuel) {
    construct->outer_price = t->price;
    t->price = 0;
    add_step(t, TRACE_STEP_OPEN, t->program->policy->fuel[VM_FUEL_BASE] + extra_fuel, 0, 0);
}

/* Returns the region's price. */
static uint32_t close_region(struct translator *t, const struct construct *construct) {
    uint32_t price = t->price;
    code_at(t, construct->payer)->price = price;
    t->price = construct->outer_price;
    add_step(t, TRACE_STEP_CLOSE, 0, 0, 0);
    return price;
}

/* Instructions and operands */

static struct ir_instruction *emit(struct translator *t, struct ir_instruction instruction) {
    instruction.offset = t->in.offset;
    instruction.is_target = t->at_label;
    t->fresh = t->at_label = false;
    return code_push(t, instruction);
}

static int32_t last_index(const struct translator *t) {
    return (int32_t)code_count(t) - 1;
}

static uint32_t slot_at(const struct translator *t, uint32_t height) {
    return t->function->local_count + height;
}

static uint32_t next_slot(const struct translator *t) {
    return slot_at(t, operands_count(t));
}

static void emit_move(struct translator *t, uint32_t reg, struct operand from) {
    if (from.reg == reg)
        return;
    if (from.reg == NO_REGISTER)
        emit(t, (struct ir_instruction){.op = IR_PLAIN_MOVE_I, .d = reg, .immediate = from.value});
    else
        emit(t, (struct ir_instruction){.op = IR_PLAIN_MOVE_R, .d = reg, .a = from.reg});
}

/* Puts the operand at that height in its own slot. */
static void settle(struct translator *t, uint32_t height) {
    emit_move(t, slot_at(t, height), *operands_at(t, height));
    operands_at(t, height)->reg = slot_at(t, height);
}

static uint32_t first_lazy(const struct translator *t) {
    return operands_count(t) - MIN(operands_count(t), LAZY_OPERANDS);
}

static void push(struct translator *t, struct operand operand) {
    operands_push(t, operand);
    uint32_t count = operands_count(t);
    t->greatest_height = MAX(t->greatest_height, count);
    if (count > LAZY_OPERANDS && !t->dead)
        settle(t, count - LAZY_OPERANDS - 1);
}

static void push_register(struct translator *t, uint32_t reg) {
    push(t, (struct operand){.reg = reg});
}

static void drop_operands_to(struct translator *t, uint32_t height) {
    t->operands.len = height * sizeof(struct operand);
}

static struct operand *top_operand(const struct translator *t) {
    return operands_at(t, operands_count(t) - 1);
}

static struct operand pop(struct translator *t) {
    t->operands.len -= sizeof(struct operand);
    return *operands_at(t, operands_count(t));
}

/* Pops an operand, and returns a register that has it. */
static uint32_t pop_register(struct translator *t) {
    uint32_t top = operands_count(t) - 1;
    if (operands_at(t, top)->reg == NO_REGISTER)
        settle(t, top);
    return pop(t).reg;
}

/* Pops `count` operands into their slots, and returns the first of those. */
static uint32_t pop_arguments(struct translator *t, uint32_t count) {
    uint32_t first = operands_count(t) - count;
    for (uint32_t height = first; height < first + count; height++)
        settle(t, height);
    drop_operands_to(t, first);
    return next_slot(t);
}

static void emit_result(struct translator *t, struct ir_instruction instruction, enum vm_opcode compare) {
    instruction.d = next_slot(t);
    emit(t, instruction);
    t->fresh = true;
    t->compare = compare;
    push_register(t, instruction.d);
}

/* Whether the last instruction made the operand that was just popped, and nothing else needs it. */
static bool is_fresh(const struct translator *t, struct operand operand) {
    return t->fresh && operand.reg == code_at(t, last_index(t))->d;
}

/* Like emit_move, but where it can, it has the last instruction put its result there. */
static void assign(struct translator *t, uint32_t reg, struct operand from) {
    if (is_fresh(t, from)) {
        code_at(t, last_index(t))->d = reg;
        t->fresh = false;
    } else {
        emit_move(t, reg, from);
    }
}

/* Computing instructions */

static struct ir_instruction pop_one(struct translator *t, enum ir_op op) {
    return (struct ir_instruction){.op = op, .a = pop_register(t)};
}

/* Pops two operands, and chooses the form for them. Where two forms would do, the translation keeps to one, so that
 * fewer sequences cover more code: here `1 + a` becomes `a + 1`, and `a - 1` becomes `a + -1`. */
static struct ir_instruction pop_two(struct translator *t, enum vm_opcode opcode) {
    struct operand b = pop(t), a = *top_operand(t);
    if (lowerings[opcode].commutes && a.reg == NO_REGISTER && b.reg != NO_REGISTER)
        return (struct ir_instruction){
            .op = lowerings[opcode].op + IR_TO_IMMEDIATE, .a = b.reg, .immediate = pop(t).value};
    if (b.reg != NO_REGISTER)
        return (struct ir_instruction){.op = lowerings[opcode].op, .a = pop_register(t), .b = b.reg};
    if (opcode == VM_I32_SUB || opcode == VM_I64_SUB) {
        opcode = opcode == VM_I32_SUB ? VM_I32_ADD : VM_I64_ADD;
        b.value = -b.value;
    }
    return (struct ir_instruction){
        .op = lowerings[opcode].op + IR_TO_IMMEDIATE, .a = pop_register(t), .immediate = b.value};
}

/* `a - first <= last - first` without sign covers every comparison with a constant, so they need only one opcode. */
static struct ir_instruction within(uint32_t a, uint64_t first, uint64_t last) {
    return (struct ir_instruction){.op = IR_BINARY_WITHIN_RS, .a = a, .immediate = first, .span = last - first};
}

#define COMPARE(name, result, negation, first, last)                                                                   \
    case VM_##name: return within(a, first, last);

static struct ir_instruction compare_with_constant(enum vm_opcode opcode, uint32_t a, uint64_t b) {
    switch (opcode) {
#include "vm/operations.def"
    default: __builtin_unreachable();
    }
}

/* Returns the comparison that the instruction has become. */
static enum vm_opcode negate(struct ir_instruction *compare, enum vm_opcode opcode) {
    uint32_t a = compare->a;
    if (compare->op == IR_BINARY_WITHIN_RS) {
        compare->immediate += compare->span + 1;
        compare->span = UINT64_MAX - 1 - compare->span;
        return opcode;
    }
    compare->op = lowerings[lowerings[opcode].negation].op;
    compare->a = compare->b;
    compare->b = a;
    return (enum vm_opcode)lowerings[opcode].negation;
}

static void translate_comparison(struct translator *t, enum vm_opcode opcode, bool mirrored) {
    uint32_t height = operands_count(t) - 2;
    struct operand *a = operands_at(t, height + mirrored), *b = operands_at(t, height + !mirrored);
    struct ir_instruction compare = {.span = UINT64_MAX};
    if (a->reg != NO_REGISTER && b->reg == NO_REGISTER) {
        compare = compare_with_constant(opcode, a->reg, b->value);
    } else if (a->reg == NO_REGISTER && b->reg != NO_REGISTER) {
        compare = compare_with_constant((enum vm_opcode)lowerings[opcode].negation, b->reg, a->value);
        negate(&compare, opcode);
    }
    if (compare.span == UINT64_MAX) { /* also if it holds always or never, which a span cannot tell apart */
        uint32_t second = pop_register(t), first = pop_register(t);
        compare = (struct ir_instruction){
            .op = lowerings[opcode].op, .a = mirrored ? second : first, .b = mirrored ? first : second};
    }
    drop_operands_to(t, height);
    emit_result(t, compare, opcode);
}

/* Compilers test wide numbers for equality with an exclusive or of each word. */
static bool compares(enum vm_opcode opcode) {
    if (lowerings[opcode].kind == LOWER_ALIAS)
        return compares((enum vm_opcode)lowerings[opcode].op);
    return lowerings[opcode].kind == LOWER_COMPARE || lowerings[opcode].kind == LOWER_MIRROR || opcode == VM_I64_XOR;
}

/* A test for zero and a table of branches have one operand, so they are watched as comparisons with 0. */
static void watch_comparison(struct translator *t) {
    bool is_with_zero = t->in.opcode == VM_I32_EQZ || t->in.opcode == VM_I64_EQZ || t->in.opcode == VM_BR_IF ||
                        t->in.opcode == VM_BR_TABLE;
    if (is_with_zero ? t->fresh && t->compare : !compares(t->in.opcode))
        return;
    uint32_t count = operands_count(t), first = count - (is_with_zero ? 1 : 2);
    for (uint32_t height = first; height < count; height++)
        settle(t, height);
    if (is_with_zero) /* into the room that every frame has after it */
        emit_move(t, next_slot(t), (struct operand){NO_REGISTER, 0});
    add_step(t, TRACE_STEP_COMPARE, 0, t->slot_count, 0);
    emit(t, (struct ir_instruction){.op = IR_PLAIN_WATCH_N, .d = t->slot_count, .a = slot_at(t, first)});
    t->slot_count += 2;
}

static void translate_operation(struct translator *t, enum vm_opcode opcode) {
    const struct lowering *lowering = &lowerings[opcode];
    struct ir_instruction instruction;
    switch (lowering->kind) {
    case LOWER_ALIAS: translate_operation(t, (enum vm_opcode)lowering->op); return;
    case LOWER_MIRROR: translate_comparison(t, (enum vm_opcode)lowering->op, true); return;
    case LOWER_COMPARE: translate_comparison(t, opcode, false); return;
    case LOWER_UNARY:
    case LOWER_LOAD: instruction = pop_one(t, (enum ir_op)lowering->op); break;
    default: instruction = pop_two(t, opcode); break;
    }
    instruction.x = (int32_t)t->in.value;
    if (lowering->kind == LOWER_STORE)
        emit(t, instruction);
    else
        emit_result(t, instruction, 0);
}

/* An i32 is kept zero-extended, so narrowing is a mask, and widening without sign is nothing. */
static void translate_wrap(struct translator *t) {
    struct ir_instruction mask = pop_one(t, IR_BINARY_I64_AND_RI);
    mask.immediate = UINT32_MAX;
    emit_result(t, mask, 0);
}

/* Makes the top operand the result of a comparison that is the last instruction: true if the operand was, or if it
 * was not. */
static void compare_top(struct translator *t, bool negated) {
    if (!t->compare || !is_fresh(t, *top_operand(t)))
        emit_result(t, compare_with_constant(VM_I64_NE, pop_register(t), 0), VM_I64_NE);
    if (negated)
        t->compare = negate(code_at(t, last_index(t)), t->compare);
}

static void translate_select(struct translator *t) {
    struct ir_instruction select = pop_one(t, IR_PLAIN_SELECT_R);
    select.x = (int32_t)pop_register(t);
    select.b = pop_register(t);
    emit_result(t, select, 0);
}

/* An operand that was read from the local earlier must keep the old value, so it moves to its own slot first. */
static void translate_local_set(struct translator *t) {
    struct operand value = pop(t);
    for (uint32_t height = first_lazy(t); height < operands_count(t); height++)
        if (operands_at(t, height)->reg == t->in.index)
            settle(t, height);
    assign(t, t->in.index, value);
    if (t->in.opcode == VM_LOCAL_TEE)
        push(t, value.reg == NO_REGISTER ? value : (struct operand){.reg = t->in.index});
}

static void translate_call(struct translator *t) {
    const struct vm_module *module = t->program->module;
    struct ir_instruction call = {.x = (int32_t)t->slot_count++};
    const struct vm_type *type;
    if (t->in.opcode == VM_CALL) {
        type = module->functions[t->in.index].type;
        call.op = module->functions[t->in.index].import ? IR_PLAIN_CALL_IMPORT_N : IR_PLAIN_CALL_N;
        call.callee = &t->program->functions[t->in.index];
    } else {
        type = &module->types[t->in.index];
        call.op = IR_PLAIN_CALL_INDIRECT_N;
        call.b = pop_register(t);
        call.c = type->canonical;
    }
    call.d = call.a = pop_arguments(t, (uint32_t)type->params.len);
    if (type->results.len)
        emit_result(t, call, 0);
    else
        emit(t, call);
}

static void translate_bulk(struct translator *t) {
    const struct vm_opcode_info *info = &vm_opcodes[t->in.opcode];
    struct ir_instruction bulk = {.op = IR_PLAIN_BULK_N, .x = (int32_t)t->slot_count, .b = t->in.opcode};
    bulk.c = t->in.index;
    bulk.a = pop_arguments(t, info->pop_count);
    add_step(t, TRACE_STEP_RUN_TIME, fuel_of(t, t->in.opcode), t->slot_count, 0);
    t->slot_count += t->in.opcode == VM_MEMORY_GROW ? 2 : 1;
    emit(t, bulk);
    if (info->pushes)
        push_register(t, bulk.a);
}

/* Control */

static struct construct *construct_at(const struct translator *t, uint32_t label) {
    return constructs_at(t, constructs_count(t) - 1 - label);
}

static bool takes_value(const struct construct *target) {
    return target->has_result && target->opcode != VM_LOOP;
}

static void place_label(struct translator *t, uint32_t label) {
    add_step(t, TRACE_STEP_LABEL, 0, 0, label);
    t->fresh = false;
    t->at_label = true;
}

static void aim(struct translator *t, int32_t branch, int32_t target) {
    code_at(t, branch)->x = (target - branch) * (int32_t)sizeof(struct ir_instruction);
}

/* Has the last instruction go to the construct's label, once that is known. */
static void aim_last_at(struct translator *t, struct construct *target) {
    code_at(t, last_index(t))->x = target->branches;
    target->branches = last_index(t);
}

/* A slot for a branch to count in, and the step that sends that count to the label. */
static uint32_t count_branch(struct translator *t, uint32_t label) {
    add_step(t, TRACE_STEP_BRANCH, 0, t->slot_count, label);
    return t->slot_count++;
}

/* Pops a condition, and makes the last instruction a branch on it that counts in `slot`. */
static void emit_branch(struct translator *t, bool negated, uint32_t slot) {
    compare_top(t, negated);
    pop(t);
    struct ir_instruction *branch = code_at(t, last_index(t));
    branch->op = branch->op == IR_BINARY_WITHIN_RS ? IR_BRANCH_WITHIN_RS : branch->op + IR_TO_BRANCH;
    branch->d = slot;
    branch->offset = t->in.offset;
    t->fresh = false;
}

static void emit_return(struct translator *t) {
    bool has_result = constructs_at(t, 0)->has_result;
    emit(t, has_result ? pop_one(t, IR_PLAIN_RETURN_R) : (struct ir_instruction){.op = IR_PLAIN_RETURN_R});
}

static void end_path(struct translator *t, uint32_t label) {
    add_step(t, TRACE_STEP_JUMP, 0, 0, label);
    t->dead = true;
}

/* A branch forward needs no counter, since all the flow takes it. One back needs it, and pays for the loop again. */
static void translate_br(struct translator *t, struct construct *target) {
    if (target == constructs_at(t, 0)) {
        emit_return(t);
        end_path(t, TRACE_LABEL_EXIT);
    } else if (target->opcode == VM_LOOP) {
        emit(t, (struct ir_instruction){.op = IR_PLAIN_TAKE_N, .d = count_branch(t, target->label)});
        aim_last_at(t, target);
        t->dead = true;
    } else {
        if (target->has_result)
            assign(t, slot_at(t, target->height), pop(t));
        emit(t, (struct ir_instruction){.op = IR_PLAIN_JUMP_N});
        aim_last_at(t, target);
        end_path(t, target->label);
    }
}

static void translate_br_if(struct translator *t, struct construct *target) {
    /* The network's engine makes a br_if out of the function a conditional return, and forgets to charge for it. */
    add_step(t, TRACE_STEP_PLAIN, target == constructs_at(t, 0) ? 0 : fuel_of(t, VM_BR_IF), 0, 0);
    uint32_t slot = count_branch(t, target->label), result = slot_at(t, target->height);
    if (!takes_value(target) || operands_at(t, operands_count(t) - 2)->reg == result) {
        emit_branch(t, false, slot);
    } else {
        emit_branch(t, true, t->slot_count++); /* around the move; nothing reads its count */
        int32_t around = last_index(t);
        emit_move(t, result, *top_operand(t));
        emit(t, (struct ir_instruction){.op = IR_PLAIN_TAKE_N, .d = slot});
        aim(t, around, last_index(t) + 1);
    }
    aim_last_at(t, target);
}

/* Entries with one target share a counter, so a large table costs each node no more than its distinct targets. */
static void translate_br_table(struct translator *t) {
    struct vm_reader labels = vm_reader_of(t->program->module->bytes, t->in.targets), first = labels;
    struct ir_instruction table = pop_one(t, IR_PLAIN_TABLE_R);
    table.x = (int32_t)t->in.index;
    if (takes_value(construct_at(t, vm_read_u32(&first)))) {
        table.op = IR_PLAIN_TABLE_WITH_VALUE_N;
        table.b = pop_register(t);
    }
    emit(t, table);
    while (vm_reader_left(&labels)) {
        struct construct *target = construct_at(t, vm_read_u32(&labels));
        if (target->table_offset != t->in.offset) {
            target->table_offset = t->in.offset;
            target->table_slot = count_branch(t, target->label);
        }
        emit(t,
             (struct ir_instruction){.op = IR_PLAIN_TAKE_N, .d = target->table_slot, .a = slot_at(t, target->height)});
        aim_last_at(t, target);
    }
    t->dead = true;
}

static void translate_block(struct translator *t) {
    struct construct construct = {.opcode = t->in.opcode,
                                  .has_result = t->in.index != VM_TYPE_NONE,
                                  .label = t->label_count++,
                                  .branches = NO_INSTRUCTION};
    /* An operand that was settled inside the construct would be so on only some paths. */
    for (uint32_t height = first_lazy(t); height + (construct.opcode == VM_IF) < operands_count(t); height++)
        settle(t, height);
    if (construct.opcode == VM_IF) {
        construct.else_label = t->label_count++;
        emit_branch(t, true, count_branch(t, construct.else_label));
        construct.test = last_index(t);
    }
    if (construct.opcode != VM_BLOCK) {
        emit(t, (struct ir_instruction){.op = IR_PLAIN_PAY_N});
        construct.payer = last_index(t);
        if (construct.opcode == VM_LOOP)
            place_label(t, construct.label);
        open_region(t, &construct, 0);
    }
    construct.height = operands_count(t);
    constructs_push(t, construct);
}

/* The test's branch pays for the second arm, so control never falls into it. */
static void translate_else(struct translator *t, struct construct *construct) {
    close_region(t, construct);
    if (!t->dead) {
        add_step(t, TRACE_STEP_PLAIN, fuel_of(t, VM_ELSE), 0, 0);
        translate_br(t, construct);
    }
    t->dead = false;
    drop_operands_to(t, construct->height);
    aim(t, construct->test, last_index(t) + 1);
    place_label(t, construct->else_label);
    construct->opcode = VM_ELSE;
    construct->payer = construct->test;
    open_region(t, construct, 0);
}

static void aim_branches(struct translator *t, const struct construct *construct, int32_t target, uint32_t price) {
    for (int32_t branch = construct->branches, next; branch != NO_INSTRUCTION; branch = next) {
        next = code_at(t, branch)->x;
        code_at(t, branch)->price = price;
        aim(t, branch, target);
    }
}

static void translate_end(struct translator *t, const struct construct *construct) {
    uint32_t price = construct->opcode == VM_BLOCK ? 0 : close_region(t, construct);
    if (construct->opcode == VM_LOOP) /* a branch back pays for itself, and lands after the first payment */
        aim_branches(t, construct, construct->payer + 1, price);
    bool joins = construct->opcode == VM_IF || (construct->opcode != VM_LOOP && construct->branches != NO_INSTRUCTION);
    if (!joins && !t->dead)
        return;

    if (construct->has_result && !t->dead)
        assign(t, slot_at(t, construct->height), pop(t));
    if (construct->opcode == VM_IF) {
        aim(t, construct->test, last_index(t) + 1);
        place_label(t, construct->else_label);
    }
    if (construct->opcode != VM_LOOP) {
        aim_branches(t, construct, last_index(t) + 1, 0);
        place_label(t, construct->label);
    }
    t->dead = false; /* to the network's engine it is live even if no path leads here */
    drop_operands_to(t, construct->height);
    if (construct->has_result)
        push_register(t, next_slot(t));
}

static void translate_last_end(struct translator *t, const struct construct *body) {
    if (!t->dead) {
        add_step(t, TRACE_STEP_PLAIN, fuel_of(t, VM_RETURN), 0, 0);
        emit_return(t);
    }
    t->greatest_height = MAX(t->greatest_height, (uint32_t)body->has_result);
    aim_branches(t, body, last_index(t) + 1, 0);
    if (body->branches != NO_INSTRUCTION)
        emit(t, (struct ir_instruction){.op = IR_PLAIN_RETURN_R, .a = slot_at(t, 0)});
}

/* Dead code is free. Returns false for the `else` or `end` at which it stops. */
static bool skip_dead(struct translator *t) {
    switch (t->in.opcode) {
    case VM_BLOCK:
    case VM_LOOP:
    case VM_IF: buf_put_byte(&t->dead_results, t->in.index != VM_TYPE_NONE); return true;
    case VM_ELSE: return t->dead_results.len > 0;
    case VM_END:
        if (!t->dead_results.len)
            return false;
        if (t->dead_results.data[--t->dead_results.len]) /* the network's engine counts it towards the frame's size */
            push_register(t, next_slot(t));
        return true;
    default: return true;
    }
}

/* The instructions that make their own steps in the plan. */
static bool translate_irregular(struct translator *t) {
    switch (t->in.opcode) {
    case VM_NOP: break;
    case VM_BLOCK:
    case VM_LOOP: translate_block(t); break;
    case VM_ELSE: translate_else(t, construct_at(t, 0)); break;
    case VM_END:
        (constructs_count(t) > 1 ? translate_end : translate_last_end)(t, construct_at(t, 0));
        t->constructs.len -= sizeof(struct construct);
        break;
    case VM_BR_IF: translate_br_if(t, construct_at(t, t->in.index)); break;
    case VM_MEMORY_SIZE:
    case VM_MEMORY_GROW:
    case VM_MEMORY_INIT:
    case VM_MEMORY_COPY:
    case VM_MEMORY_FILL:
    case VM_DATA_DROP:
    case VM_TABLE_INIT:
    case VM_TABLE_COPY:
    case VM_ELEM_DROP: translate_bulk(t); break;
    default: return false;
    }
    return true;
}

static void translate_instruction(struct translator *t) {
    const struct vm_instruction *in = &t->in;
    if (t->dead && skip_dead(t))
        return;
    if (t->program->is_watched)
        watch_comparison(t);
    if (translate_irregular(t))
        return;
    add_step(t, TRACE_STEP_PLAIN, fuel_of(t, in->opcode), 0, 0);
    switch (in->opcode) {
    case VM_UNREACHABLE:
        emit(t, (struct ir_instruction){.op = IR_PLAIN_UNREACHABLE_N});
        t->dead = true;
        break;
    case VM_IF: translate_block(t); break;
    case VM_BR: translate_br(t, construct_at(t, in->index)); break;
    case VM_RETURN: translate_br(t, constructs_at(t, 0)); break;
    case VM_BR_TABLE: translate_br_table(t); break;
    case VM_CALL:
    case VM_CALL_INDIRECT: translate_call(t); break;
    case VM_DROP: pop(t); break;
    case VM_SELECT: translate_select(t); break;
    case VM_LOCAL_GET: push_register(t, in->index); break;
    case VM_LOCAL_SET:
    case VM_LOCAL_TEE: translate_local_set(t); break;
    case VM_GLOBAL_GET:
        emit_result(t, (struct ir_instruction){.op = IR_PLAIN_GLOBAL_GET_N, .x = (int32_t)in->index}, 0);
        break;
    case VM_GLOBAL_SET: emit(t, pop_one(t, IR_PLAIN_GLOBAL_SET_R))->x = (int32_t)in->index; break;
    case VM_I32_CONST:
    case VM_I64_CONST: push(t, (struct operand){NO_REGISTER, in->value}); break;
    case VM_I32_EQZ:
    case VM_I64_EQZ: compare_top(t, true); break;
    case VM_I32_WRAP_I64: translate_wrap(t); break;
    case VM_I64_EXTEND_I32_U: break;
    default: translate_operation(t, in->opcode); break;
    }
}

/* Follows `global.get 0`, `i32.const` and the sum or difference of the two. A function has several where wasm-opt has
 * inlined others. */
struct stack_count {
    enum { SAW_NOTHING, SAW_POINTER, SAW_AMOUNT } seen;
    int64_t amount;
    uint64_t bytes;
};

static void count_stack(struct stack_count *count, const struct vm_instruction *in) {
    if (count->seen == SAW_AMOUNT && (in->opcode == VM_I32_SUB || in->opcode == VM_I32_ADD))
        count->bytes += (uint64_t)MAX(in->opcode == VM_I32_SUB ? count->amount : -count->amount, 0);
    count->amount = (int32_t)in->value;
    count->seen = in->opcode == VM_GLOBAL_GET && !in->index                  ? SAW_POINTER
                  : count->seen == SAW_POINTER && in->opcode == VM_I32_CONST ? SAW_AMOUNT
                                                                             : SAW_NOTHING;
}

void ir_translate(struct vm_program *program, struct ir_function *function) {
    const struct vm_module *module = program->module;
    const struct vm_function *source = &module->functions[function->plan.function];
    struct translator t = {.program = program, .function = source, .label_count = 1};
    struct construct body = {.opcode = VM_BLOCK,
                             .has_result = source->type->results.len > 0,
                             .label = TRACE_LABEL_EXIT,
                             .branches = NO_INSTRUCTION};
    t.in.offset = vm_offset_of(module, source->body);
    open_region(&t, constructs_push(&t, body), source->local_count / program->policy->locals_per_fuel);
    struct stack_count stack = {0};
    for (struct vm_reader reader = vm_reader_of(module->bytes, source->code); vm_read_instruction(&reader, &t.in);) {
        count_stack(&stack, &t.in);
        translate_instruction(&t);
    }
    ir_chain(code_at(&t, 0), code_count(&t));
    ir_fuse(code_at(&t, 0), code_count(&t));

    function->code = arena_copy(program->arena, t.code.data, t.code.len);
    function->price = t.price;
    function->frame_size = source->local_count + t.greatest_height;
    function->first_zeroed = (uint32_t)source->type->params.len;
    function->end_zeroed = source->local_count;
    function->plan.steps = arena_copy(program->arena, t.steps.data, t.steps.len);
    function->plan.step_count = (uint32_t)(t.steps.len / sizeof(struct trace_step));
    function->plan.stack_bytes = stack.bytes;
    function->plan.slot_count = t.slot_count;
    function->plan.label_count = t.label_count;
    buf_free(&t.code);
    buf_free(&t.steps);
    buf_free(&t.operands);
    buf_free(&t.constructs);
    buf_free(&t.dead_results);
}
