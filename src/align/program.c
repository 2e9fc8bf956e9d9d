/* program.c: the keys of instructions, and the sketch of each function. */
#include "align/program.h"

enum { MAX_CALL_DEPTH = 200 };

/* The instruction that stands for each of those that wasm-opt may put in its place. */
static const uint16_t families[VM_OPCODE_COUNT] = {
    [VM_IF] = VM_BR_IF,          [VM_RETURN] = VM_BR,
    [VM_ELSE] = VM_BR,           [VM_LOCAL_TEE] = VM_LOCAL_SET,
    [VM_I32_NE] = VM_I32_EQ,     [VM_I64_NE] = VM_I64_EQ,
    [VM_I64_EQZ] = VM_I64_EQ,    [VM_I32_GT_S] = VM_I32_LT_S,
    [VM_I32_LE_S] = VM_I32_LT_S, [VM_I32_GE_S] = VM_I32_LT_S,
    [VM_I32_GT_U] = VM_I32_LT_U, [VM_I32_LE_U] = VM_I32_LT_U,
    [VM_I32_GE_U] = VM_I32_LT_U, [VM_I64_GT_S] = VM_I64_LT_S,
    [VM_I64_LE_S] = VM_I64_LT_S, [VM_I64_GE_S] = VM_I64_LT_S,
    [VM_I64_GT_U] = VM_I64_LT_U, [VM_I64_LE_U] = VM_I64_LT_U,
    [VM_I64_GE_U] = VM_I64_LT_U, [VM_I32_SUB] = VM_I32_ADD,
    [VM_I64_SUB] = VM_I64_ADD,
};

bool opcode_is_landmark(enum vm_opcode opcode) {
    switch (opcode) {
    case VM_UNREACHABLE:
    case VM_NOP:
    case VM_BLOCK:
    case VM_LOOP:
    case VM_ELSE:
    case VM_END:
    case VM_BR:
    case VM_RETURN:
    case VM_DROP:
    case VM_LOCAL_GET:
    case VM_LOCAL_SET:
    case VM_LOCAL_TEE:
    case VM_I32_CONST:
    case VM_I64_CONST:
    case VM_I32_EQZ: return false;
    default: return true;
    }
}

uint32_t program_key(const struct program *program, const struct vm_instruction *instruction) {
    enum vm_opcode opcode = instruction->opcode;
    if (opcode == VM_CALL)
        return program->routines[instruction->index].key;
    if (opcode_is_constant(opcode) || vm_opcodes[opcode].immediate >= VM_IMM_ACCESS1)
        return key_mix(opcode, instruction->value);
    return families[opcode] ? families[opcode] : opcode;
}

void sketch_add(struct sketch *sum, const struct sketch *part) {
    uint32_t total = 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        total += sum->counts[i] = MIN(sum->counts[i] + part->counts[i], INT16_MAX);
    sum->total = total;
}

unsigned sketch_likeness(const struct sketch *a, const struct sketch *b) {
    uint32_t shared = 0;
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        shared += MIN(a->counts[i], b->counts[i]);
    return (2 * (uint64_t)shared + 1) * SKETCH_SAME / ((uint64_t)a->total + b->total + 1);
}

static void count_key(struct sketch *sketch, uint32_t key, unsigned weight) {
    sketch->counts[key_mix(key, 0) % SKETCH_SIZE] += weight;
    sketch->total += weight;
}

static void sketch_routine(struct program *program, uint32_t function, unsigned depth) {
    struct routine *routine = &program->routines[function];
    if (routine->is_sketched || depth == MAX_CALL_DEPTH)
        return;
    routine->is_sketched = true;
    struct sketch sketch = {0}, whole = {0};
    struct vm_reader reader = vm_reader_of(program->module->bytes, program->module->functions[function].code);
    size_t size = 0;
    for (struct vm_instruction in; vm_read_instruction(&reader, &in); size++) {
        if (in.opcode == VM_CALL) {
            const struct routine *callee = &program->routines[in.index];
            sketch_routine(program, in.index, depth + 1);
            routine->calls_host |= callee->calls_host;
            sketch_add(&whole, &callee->whole);
            size += callee->likely_inlined ? callee->size : 0;
            if (callee->likely_inlined)
                sketch_add(&sketch, &callee->sketch);
            else
                count_key(&sketch, callee->key, callee->key == KEY_CALL ? 1 : CALL_WEIGHT);
        } else if (opcode_is_landmark(in.opcode) || opcode_is_constant(in.opcode)) {
            count_key(&sketch, program_key(program, &in), 1);
            count_key(&whole, program_key(program, &in), 1);
        }
    }
    routine->size = MIN(size, program->size);
    routine->sketch = sketch;
    routine->whole = whole;
}

static uint32_t key_of_text(uint32_t key, struct span text) {
    for (size_t i = 0; i < text.len; i++)
        key = key_mix(key, text.data[i]);
    return key;
}

static void survey(struct program *program, uint32_t function) {
    const struct vm_module *module = program->module;
    const struct vm_import *import = module->functions[function].import;
    struct routine *routine = &program->routines[function];
    routine->key = import ? key_of_text(key_of_text(1, import->module), import->name) : KEY_CALL;
    routine->calls_host = import;
    if (import)
        count_key(&routine->whole, routine->key, CALL_WEIGHT);
    uint32_t callee = VM_NO_FUNCTION, others = 0;
    struct vm_reader reader = vm_reader_of(module->bytes, module->functions[function].code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in); program->size++) {
        others += !opcode_is_constant(in.opcode) && in.opcode != VM_LOCAL_GET && in.opcode != VM_UNREACHABLE &&
                  in.opcode != VM_END;
        callee = in.opcode == VM_CALL ? in.index : callee;
    }
    routine->forwards_to = others == 1 && callee >= module->imported_functions ? callee : VM_NO_FUNCTION;
}

struct program program_of(struct arena *arena, const struct vm_module *module, const bool *inlined) {
    struct program program = {module, ARENA_ARRAY(arena, struct routine, module->function_count), 0};
    for (uint32_t i = 0; i < module->function_count; i++) {
        survey(&program, i);
        program.routines[i].likely_inlined = inlined && inlined[i];
    }
    for (uint32_t i = module->imported_functions; i < module->function_count; i++)
        sketch_routine(&program, i, 0);
    return program;
}
