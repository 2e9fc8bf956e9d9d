/* sequences.c: runs every sequence of the interpreter on random operands, fused and one instruction at a time, and
 * compares all that the two leave behind. It has its own copy of the loop, with the sequences that a build with
 * sanitizers leaves out. .ci/checks/21-sequences builds it with those. */
#include "vm/ir.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *kind, *name, *form;
} opcodes[] = {
#define FORM(kind, name, form) {#kind, #name, #form},
#include "vm/ir.def"
};

static const struct ir_instruction *watched;
static bool was_reached;

/* Validation sees to it that an address or a narrow divisor is an i32, and random operands may break that. */
#define ILL_TYPED VM_TRAP_SIGNATURE

static bool observe(const struct ir_instruction *pc, const uint64_t *fp, uint64_t acc) {
    if (pc->op >= IR_SEQUENCES)
        return true;
    const char *kind = opcodes[pc->op].kind, *form = opcodes[pc->op].form;
    uint64_t narrow = 0;
    if (!strcmp(kind, "LOAD") || !strcmp(kind, "STORE"))
        narrow = form[0] == 'A' ? acc : fp[pc->a];
    if (!strcmp(kind, "DIVIDE") && !strncmp(opcodes[pc->op].name, "I32", 3))
        narrow = form[1] == 'A' ? acc : form[1] == 'I' ? pc->immediate : fp[pc->b];
    was_reached |= pc == watched && narrow <= UINT32_MAX;
    return narrow <= UINT32_MAX;
}

#define ALL_SEQUENCES
#define OBSERVE(pc)                                                                                                    \
    if (!observe(pc, fp, acc))                                                                                         \
    return ILL_TYPED
#include "vm/run.c" /* NOLINT(bugprone-suspicious-include) */

enum { LONGEST = 4, ROUNDS = 300, REGISTERS = 6, MEMORY_SIZE = 64, SLOTS = REGISTERS + LONGEST + 1 };

#undef DO
#undef SEQUENCE
static const struct sequence {
    unsigned line;
    uint16_t ops[LONGEST + 1]; /* each 1 too high, and then 0 */
} sequences[] = {
#define DO(...) 1 + IR_OP(__VA_ARGS__),
#define SEQUENCE(steps) {__LINE__, {steps}},
#include "vm/sequences.def"
};

static uint64_t roll(uint64_t *seed, uint64_t sides) {
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return (*seed >> 33) % sides;
}

/* Mostly small, so that it can be an address or equal another. */
static uint64_t random_value(uint64_t *seed) {
    static const uint64_t edges[] = {INT32_MAX, 1ULL << 31, UINT32_MAX, INT64_MAX, 1ULL << 63, UINT64_MAX};
    uint64_t choice = roll(seed, 8);
    return choice == 0 ? edges[roll(seed, COUNT_OF(edges))] : roll(seed, choice < 3 ? MEMORY_SIZE + 8 : 4);
}

static uint64_t call_import(struct vm_instance *vm, uint32_t function, const uint64_t *args) {
    vm->fuel--;
    return args[0] + function + 1;
}

/* The function that calls go to, after one that is imported. */
static const struct ir_instruction callee_code[] = {{.op = IR_BINARY_I64_ADD_RI, .immediate = 3},
                                                    {.op = IR_PLAIN_RETURN_A}};
static struct ir_function functions[] = {{.frame_size = 2},
                                         {.code = callee_code, .price = 2, .frame_size = 2, .plan.function = 1}};

/* Fills the accumulator, runs the sequence, and returns it; or, after a branch, a register. Returns the length. */
static size_t write_code(const struct sequence *sequence, uint64_t *seed, struct ir_instruction *code) {
    size_t len = 0;
    while (sequence->ops[len])
        len++;
    size_t end = len + 1, landing = end + 2;
    for (size_t i = 0; i <= landing; i++) {
        struct ir_instruction *in = &code[i];
        *in = (struct ir_instruction){.d = roll(seed, REGISTERS), .a = roll(seed, REGISTERS), .offset = i + 1};
        in->op = !i         ? IR_PLAIN_MOVE_R
                 : i < end  ? sequence->ops[i - 1] - 1
                 : i == end ? IR_PLAIN_RETURN_A
                            : IR_PLAIN_RETURN_R;
        in->x = (int32_t)roll(seed, REGISTERS);
        in->price = roll(seed, 3);
        in->span = random_value(seed);
        in->immediate = strpbrk(opcodes[in->op].form, "IS") ? random_value(seed) : roll(seed, REGISTERS);
        /* A table is followed by its entries. */
        if (i >= end && i < landing && (code[len].op == IR_PLAIN_TABLE_R || code[len].op == IR_PLAIN_TABLE_A))
            in->op = IR_PLAIN_TAKE_N;
        if (in->op == IR_PLAIN_TABLE_R || in->op == IR_PLAIN_TABLE_A)
            in->x = 1;
        if (!strcmp(opcodes[in->op].kind, "BRANCH") || in->op == IR_PLAIN_TAKE_N || in->op == IR_PLAIN_JUMP_N)
            in->x = (int32_t)((landing - i) * sizeof *in);
        if (in->op == IR_PLAIN_CALL_N || in->op == IR_PLAIN_CALL_IMPORT_N) {
            in->callee = &functions[in->op == IR_PLAIN_CALL_N];
            in->a = REGISTERS;
            in->x = (int32_t)(REGISTERS + i);
        }
    }
    return len;
}

/* It has no padding, so that two can be compared as bytes. */
struct outcome {
    uint64_t trap, offset, result, fuel;
    uint64_t registers[REGISTERS], globals[REGISTERS], counts[REGISTERS];
    uint8_t memory[MEMORY_SIZE];
};

static struct outcome run_once(const struct sequence *sequence, uint64_t seed, bool fused) {
    struct ir_instruction code[LONGEST + 4];
    watched = &code[write_code(sequence, &seed, code)];
    if (fused)
        code[1].op = IR_SEQUENCES + sequence->line;

    static const struct vm_module module = {.imported_functions = 1};
    static const struct vm_policy policy = {.value_limit = 2 * REGISTERS};
    static const struct trace_code plan = {.slot_count = SLOTS};
    static const char *const names[] = {"import"};
    struct outcome outcome = {0};
    struct vm_frame frames[3];
    uint8_t *memory = heap_calloc(MEMORY_SIZE, 1); /* on its own, so that ASan guards both its ends */
    struct vm_instance vm = {.embedder = {.import_names = names, .call_import = call_import},
                             .fuel = (int64_t)roll(&seed, 20),
                             .memory = {.data = memory, .size = MEMORY_SIZE},
                             .globals = outcome.globals,
                             .program = &(struct vm_program){.module = &module, .policy = &policy},
                             .trace = trace_new(TRACE_OFF),
                             .frames = frames,
                             .frames_end = frames + 2};
    uint64_t *registers = memset(reserve_values(&vm, NULL, REGISTERS + 2), 0, (REGISTERS + 2) * sizeof *registers);
    for (size_t i = 0; i < REGISTERS; i++) {
        registers[i] = random_value(&seed);
        outcome.globals[i] = random_value(&seed);
        memory[roll(&seed, MEMORY_SIZE)] = (uint8_t)random_value(&seed);
    }
    struct trace_wasm *node = trace_wasm_callee(vm.trace, vm.trace->root, TRACE_NO_OFFSET, NULL, &plan);
    outcome.trap = run(&vm, code, node, &outcome.result);
    outcome.offset = vm.trace->failure.offset;
    outcome.fuel = (uint64_t)vm.fuel;
    memcpy(outcome.registers, vm.values, sizeof outcome.registers);
    memcpy(outcome.counts, node->slots, sizeof outcome.counts);
    memcpy(outcome.memory, memory, MEMORY_SIZE);
    trace_free(vm.trace);
    free(vm.values);
    free(memory);
    return outcome;
}

static const char *fault_of(const struct sequence *sequence) {
    was_reached = false;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        struct outcome apart = run_once(sequence, round, false);
        struct outcome fused = apart.trap == ILL_TYPED ? apart : run_once(sequence, round, true);
        if (memcmp(&apart, &fused, sizeof apart) != 0)
            return "differs from its instructions";
    }
    return was_reached ? NULL : "never ran to its last instruction";
}

int main(void) {
    size_t faults = 0;
    for (const struct sequence *sequence = sequences; sequence < sequences + COUNT_OF(sequences); sequence++) {
        const char *fault = fault_of(sequence);
        if (fault)
            printf("src/vm/sequences.def:%u: the sequence %s\n", sequence->line, fault);
        faults += fault != NULL;
    }
    printf("%zu sequences, %zu with faults\n", COUNT_OF(sequences), faults);
    return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
