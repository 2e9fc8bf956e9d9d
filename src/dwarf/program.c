/* program.c: counts references, guesses what wasm-opt inlined, and sketches each function. */
#include "dwarf/program.h"

#include "base/intern.h"

/* wasm-opt inlines a function with one reference, and one of two instructions. It counts after its own passes, which
 * take a few more away. */
enum { TINY_FUNCTION = 3, WORTH_MERGING = 12 };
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
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        sum->counts[i] += part->counts[i];
    sum->total += part->total;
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
    struct sketch sketch = {0};
    struct vm_reader reader = vm_reader_of(program->module->bytes, program->module->functions[function].code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
        if (in.opcode == VM_CALL) {
            const struct routine *callee = &program->routines[in.index];
            sketch_routine(program, in.index, depth + 1);
            routine->calls_host |= callee->calls_host;
            if (callee->likely_inlined)
                sketch_add(&sketch, &callee->sketch);
            else
                count_key(&sketch, callee->key, callee->key == KEY_CALL ? 1 : CALL_WEIGHT);
        } else if (opcode_is_landmark(in.opcode) || opcode_is_constant(in.opcode)) {
            count_key(&sketch, program_key(program, &in), 1);
        }
    }
    routine->sketch = sketch;
}

static uint32_t key_of_text(uint32_t key, struct span text) {
    for (size_t i = 0; i < text.len; i++)
        key = key_mix(key, text.data[i]);
    return key;
}

/* Returns a hash that is the same for functions that wasm-opt is likely to make one: those that are equal, and larger
 * ones that differ only in constants. */
static uint32_t survey(struct program *program, uint32_t function) {
    const struct vm_module *module = program->module;
    const struct vm_import *import = module->functions[function].import;
    struct routine *routine = &program->routines[function];
    routine->key = import ? key_of_text(key_of_text(1, import->module), import->name) : KEY_CALL;
    routine->calls_host = import;
    uint32_t callee = VM_NO_FUNCTION, others = 0, shape = 0, constants = 0;
    struct vm_reader reader = vm_reader_of(module->bytes, module->functions[function].code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
        bool is_constant = opcode_is_constant(in.opcode);
        routine->size += in.opcode != VM_END;
        others += !is_constant && in.opcode != VM_LOCAL_GET && in.opcode != VM_UNREACHABLE && in.opcode != VM_END;
        callee = in.opcode == VM_CALL ? in.index : callee;
        shape = key_mix(shape, in.opcode + ((uint64_t)in.index << 9) + (is_constant ? 0 : in.value << 32));
        constants = key_mix(constants, in.value);
    }
    routine->forwards_to = others == 1 && callee >= module->imported_functions ? callee : VM_NO_FUNCTION;
    program->size += routine->size + 1;
    return routine->size < WORTH_MERGING ? key_mix(shape, constants) : shape;
}

static void count_calls(const struct vm_module *module, uint32_t function, uint32_t *references) {
    struct vm_reader reader = vm_reader_of(module->bytes, module->functions[function].code);
    for (struct vm_instruction in; vm_read_instruction(&reader, &in);)
        if (in.opcode == VM_CALL)
            references[in.index]++;
}

static void foretell_inlining(struct arena *arena, struct program *program, const uint32_t *shapes) {
    const struct vm_module *module = program->module;
    uint32_t *references = ARENA_ARRAY(arena, uint32_t, module->function_count);
    struct intern seen = {0};
    for (uint32_t i = module->imported_functions; i < module->function_count; i++) {
        size_t count = seen.keys.len;
        if (intern_add(&seen, arena, SPAN_OF(shapes[i])) == count)
            count_calls(module, i, references);
    }
    for (uint32_t i = 0; i < module->export_count; i++)
        if (module->exports[i].kind == VM_EXTERN_FUNCTION)
            references[module->exports[i].index]++;
    for (uint32_t i = 0; i < module->element_count; i++) {
        const uint32_t *slots = (const void *)module->elements[i].content.data;
        for (size_t slot = 0; slot < module->elements[i].content.len / sizeof *slots; slot++)
            if (slots[slot] < module->function_count)
                references[slots[slot]]++;
    }
    for (uint32_t i = module->imported_functions; i < module->function_count; i++)
        program->routines[i].likely_inlined = references[i] == 1 || program->routines[i].size <= TINY_FUNCTION;
}

struct program program_of(struct arena *arena, const struct vm_module *module, bool is_twin) {
    struct program program = {module, ARENA_ARRAY(arena, struct routine, module->function_count), 0};
    uint32_t *shapes = ARENA_ARRAY(arena, uint32_t, module->function_count);
    for (uint32_t i = 0; i < module->function_count; i++)
        shapes[i] = survey(&program, i);
    if (is_twin)
        foretell_inlining(arena, &program, shapes);
    for (uint32_t i = module->imported_functions; i < module->function_count; i++)
        sketch_routine(&program, i, 0);
    return program;
}
