/* validate.c: checks the types of every function body in one pass, by the algorithm of the specification's appendix. */
#include "vm/instruction.h"
#include "vm/module.h"

#include <stdlib.h>

/* Types are the letters of opcodes.def. */
enum { NO_TYPE = 0, ANY_TYPE = '?' };

struct construct {
    uint32_t height;
    uint8_t opcode; /* block, loop, if or else; a function's body is a block */
    char result;
    bool unreachable;
};

/* Each instruction pushes at most one operand and one construct, so stacks as long as the code cannot overflow. */
struct validator {
    struct vm_reader in;
    struct vm_instruction instruction;
    const struct vm_module *module;
    char *locals, *operands;
    struct construct *constructs, *top;
    uint32_t local_count, height, depth;
};

static bool require(struct validator *v, bool condition, const char *problem) {
    if (UNLIKELY(!condition))
        vm_reader_fail_at(&v->in, v->instruction.offset, problem);
    return condition;
}

static char letter_of(struct validator *v, uint8_t type) {
    enum { F32 = 0x7d, F64 = 0x7c };
    require(v, type != F32 && type != F64, "floating point is not allowed");
    require(v, type == VM_TYPE_I32 || type == VM_TYPE_I64, "only the types i32 and i64 are allowed");
    return type == VM_TYPE_I32 ? 'i' : 'I';
}

static void push(struct validator *v, char type) {
    if (type != NO_TYPE)
        v->operands[v->height++] = type;
}

static char pop(struct validator *v, char expected) {
    if (expected == NO_TYPE)
        return NO_TYPE;
    if (v->height == v->top->height) {
        require(v, v->top->unreachable, "an operand is missing");
        return ANY_TYPE;
    }
    char type = v->operands[--v->height];
    require(v, type == expected || type == ANY_TYPE || expected == ANY_TYPE, "an operand is of the wrong type");
    return type;
}

static void open_construct(struct validator *v, enum vm_opcode opcode, char result) {
    v->top = &v->constructs[v->depth++];
    *v->top = (struct construct){.height = v->height, .opcode = (uint8_t)opcode, .result = result};
}

static struct construct close_construct(struct validator *v) {
    struct construct closed = *v->top;
    pop(v, closed.result);
    require(v, v->height == closed.height, "operands are left at the end of a block");
    if (--v->depth)
        v->top--;
    return closed;
}

static void end_path(struct validator *v) {
    v->height = v->top->height;
    v->top->unreachable = true;
}

static char label_type(struct validator *v, uint32_t label) {
    if (!require(v, label < v->depth, "there is no such label"))
        return NO_TYPE;
    const struct construct *target = v->top - label;
    return target->opcode == VM_LOOP ? NO_TYPE : target->result;
}

static char result_of(struct validator *v, const struct vm_type *type) {
    return type->results.len ? letter_of(v, type->results.data[0]) : NO_TYPE;
}

static void check_call(struct validator *v, const struct vm_type *type) {
    for (size_t i = type->params.len; i > 0; i--)
        pop(v, letter_of(v, type->params.data[i - 1]));
    push(v, result_of(v, type));
}

static void check_table_targets(struct validator *v) {
    struct vm_reader targets = vm_reader_of(v->module->bytes, v->instruction.targets);
    bool first_has_value = false;
    for (uint32_t i = 0; i <= v->instruction.index; i++) {
        char type = label_type(v, vm_read_u32(&targets));
        if (i == 0)
            first_has_value = type != NO_TYPE;
        require(v, first_has_value == (type != NO_TYPE), "the targets of a br_table differ in type");
        push(v, pop(v, type));
    }
    end_path(v);
}

static void check_block(struct validator *v) {
    uint32_t type = v->instruction.index;
    require(v, type >= VM_TYPE_NONE, "blocks with parameters or several results are not allowed");
    open_construct(v, v->instruction.opcode, type == VM_TYPE_NONE ? NO_TYPE : letter_of(v, (uint8_t)type));
}

static char local_type(struct validator *v) {
    uint32_t index = v->instruction.index;
    return require(v, index < v->local_count, "there is no such local") ? v->locals[index] : ANY_TYPE;
}

static char global_type(struct validator *v) {
    if (!require(v, v->instruction.index < v->module->global_count, "there is no such global"))
        return ANY_TYPE;
    const struct vm_global *global = &v->module->globals[v->instruction.index];
    require(v, global->is_mutable || v->instruction.opcode == VM_GLOBAL_GET, "a constant global is set");
    return letter_of(v, global->type);
}

static void check_memory(struct validator *v, uint32_t index) {
    require(v, v->module->memory.present && index == 0, "there is no such memory");
}

static void check_table(struct validator *v, uint32_t index) {
    require(v, v->module->table.present && index == 0, "there is no such table");
}

/* What the instruction's row in opcodes.def cannot say. The operands of the row have been popped. */
static void check_special(struct validator *v) {
    const struct vm_instruction *in = &v->instruction;
    const struct vm_module *module = v->module;
    switch (in->opcode) {
    case VM_UNREACHABLE: end_path(v); break;
    case VM_BLOCK:
    case VM_LOOP:
    case VM_IF: check_block(v); break;
    case VM_ELSE:
        if (require(v, v->top->opcode == VM_IF, "an else has no if"))
            open_construct(v, VM_ELSE, close_construct(v).result);
        break;
    case VM_END:
        require(v, v->top->opcode != VM_IF || v->top->result == NO_TYPE, "an if with a result has no else");
        push(v, close_construct(v).result);
        break;
    case VM_BR:
    case VM_RETURN:
        pop(v, label_type(v, in->opcode == VM_BR ? in->index : v->depth - 1));
        end_path(v);
        break;
    case VM_BR_IF:
        pop(v, label_type(v, in->index));
        push(v, label_type(v, in->index));
        break;
    case VM_BR_TABLE: check_table_targets(v); break;
    case VM_CALL:
        if (require(v, in->index < module->function_count, "there is no such function"))
            check_call(v, module->functions[in->index].type);
        break;
    case VM_CALL_INDIRECT:
        require(v, in->second == 0, "reference types are not allowed: build for the target wasm32v1-none");
        check_table(v, 0);
        if (require(v, in->index < module->type_count, "there is no such type"))
            check_call(v, &module->types[in->index]);
        break;
    case VM_DROP: pop(v, ANY_TYPE); break;
    case VM_SELECT: {
        char second = pop(v, ANY_TYPE), first = pop(v, second);
        push(v, first == ANY_TYPE ? second : first);
        break;
    }
    case VM_LOCAL_GET: push(v, local_type(v)); break;
    case VM_LOCAL_SET: pop(v, local_type(v)); break;
    case VM_LOCAL_TEE:
        pop(v, local_type(v));
        push(v, local_type(v));
        break;
    case VM_GLOBAL_GET: push(v, global_type(v)); break;
    case VM_GLOBAL_SET: pop(v, global_type(v)); break;
    case VM_MEMORY_SIZE:
    case VM_MEMORY_GROW:
    case VM_MEMORY_COPY:
    case VM_MEMORY_FILL: check_memory(v, in->index | in->second); break;
    case VM_MEMORY_INIT:
    case VM_DATA_DROP:
        if (in->opcode == VM_MEMORY_INIT)
            check_memory(v, in->second);
        require(v, module->has_data_count && in->index < module->data_count, "there is no such data segment");
        break;
    case VM_TABLE_INIT:
    case VM_ELEM_DROP:
        if (in->opcode == VM_TABLE_INIT)
            check_table(v, in->second);
        require(v, in->index < module->element_count, "there is no such element segment");
        break;
    case VM_TABLE_COPY: check_table(v, in->index | in->second); break;
    case VM_FLOAT: require(v, false, "floating point is not allowed"); break;
    default: break;
    }
}

static void check_instruction(struct validator *v) {
    const struct vm_opcode_info *info = &vm_opcodes[v->instruction.opcode];
    for (size_t i = info->pop_count; i > 0; i--)
        pop(v, info->pops[i - 1]);
    if (info->immediate >= VM_IMM_ACCESS1) {
        check_memory(v, v->instruction.second);
        require(v, v->instruction.index <= (uint32_t)(info->immediate - VM_IMM_ACCESS1), "an alignment is too large");
    } else {
        check_special(v);
    }
    push(v, info->pushes);
}

/* The length of the number at `at`, if it is short enough to be valid whatever its type; otherwise 0. */
static inline size_t short_number(const uint8_t *at) {
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return (size_t)__builtin_ffs((int)(~bytes & 0x80808080)) / 8;
}

/* Passes over the commonest instructions, for as long as they are plainly valid, in a third of the time that reading
 * and checking them takes. It refuses nothing: it stops at whatever it is not sure of. Returns how many it passed. */
static size_t skim(struct validator *v) {
    enum { LONGEST = 6 };
    const uint8_t *at = v->in.at, *end = v->in.end;
    const char *locals = v->locals, *floor = v->operands + v->top->height;
    char *top = v->operands + v->height;
    size_t count = 0, short_locals = MIN(v->local_count, 0x80);
    for (size_t len; end - at >= LONGEST; at += len, count++) {
        const struct vm_opcode_info *info = &vm_opcodes[*at];
        len = 2;
        if (*at == VM_LOCAL_GET && at[1] < short_locals) {
            *top++ = locals[at[1]];
        } else if (*at == VM_LOCAL_SET || *at == VM_LOCAL_TEE) {
            if (at[1] >= short_locals || top == floor || top[-1] != locals[at[1]])
                break;
            top -= *at == VM_LOCAL_SET;
        } else if (*at == VM_I32_CONST || *at == VM_I64_CONST) {
            len += short_number(at + 1) - 1;
            if (len == 1)
                break;
            *top++ = info->pushes;
        } else {
            if (info->immediate == VM_IMM_NONE && info->pushes)
                len = 1;
            else if (at[1] <= info->immediate - VM_IMM_ACCESS1 && v->module->memory.present)
                len += short_number(at + 2);
            if (len == 2 || top - floor < info->pop_count || top[-1] != info->pops[info->pop_count - 1] ||
                top[-info->pop_count] != info->pops[0])
                break;
            top -= info->pop_count;
            *top = info->pushes;
            top += info->pushes != NO_TYPE;
        }
    }
    v->in.at = at;
    v->height = (uint32_t)(top - v->operands);
    return count;
}

static void check_function(struct validator *v, const struct vm_function *function, struct vm_census *census) {
    v->in = vm_reader_of(v->module->bytes, function->body);
    v->instruction.offset = vm_reader_offset(&v->in);
    v->local_count = v->height = 0;
    for (size_t i = 0; i < function->type->params.len; i++)
        v->locals[v->local_count++] = letter_of(v, function->type->params.data[i]);
    for (uint32_t groups = vm_read_u32(&v->in); groups; groups--) {
        uint32_t count = vm_read_u32(&v->in);
        memset(v->locals + v->local_count, letter_of(v, vm_read_byte(&v->in)), count);
        v->local_count += count;
    }
    open_construct(v, VM_BLOCK, result_of(v, function->type));
    while (v->depth) {
        census->instructions += skim(v);
        if (!vm_read_instruction(&v->in, &v->instruction))
            break;
        check_instruction(v);
        census->instructions++;
        census->table_targets += v->instruction.opcode == VM_BR_TABLE ? v->instruction.index : 0;
    }
    require(v, !v->depth && !vm_reader_left(&v->in), "the body does not end with its last block");
}

static void check_declarations(struct validator *v) {
    const struct vm_module *module = v->module;
    for (const struct vm_type *type = module->types; type < module->types + module->type_count; type++) {
        for (size_t i = 0; i < type->params.len; i++)
            letter_of(v, type->params.data[i]);
        require(v, type->results.len <= 1, "functions with several results are not allowed");
        result_of(v, type);
    }
    for (uint32_t i = 0; i < module->global_count; i++)
        letter_of(v, module->globals[i].type);
}

bool vm_validate(const struct vm_module *module, struct vm_census *census, struct error *error) {
    *census = (struct vm_census){0};
    struct validator v = {.module = module};
    check_declarations(&v);
    if (v.in.problem)
        return error_set(error, "invalid WASM in a type or a global: %s", v.in.problem);

    size_t most_code = 0, most_locals = 0;
    for (uint32_t i = module->imported_functions; i < module->function_count; i++) {
        most_code = MAX(most_code, module->functions[i].code.len);
        most_locals = MAX(most_locals, module->functions[i].local_count);
    }
    v.locals = heap_calloc(most_locals + 1, 1);
    v.operands = heap_calloc(most_code + 1, 1);
    v.constructs = heap_calloc(most_code / 2 + 1, sizeof *v.constructs);
    uint32_t index = module->imported_functions;
    for (; index < module->function_count && !v.in.problem; index++)
        check_function(&v, &module->functions[index], census);
    free(v.locals);
    free(v.operands);
    free(v.constructs);
    return !v.in.problem || error_set(error, "invalid WASM at byte %u, in function %u: %s", v.in.problem_offset,
                                      index - 1, v.in.problem);
}
