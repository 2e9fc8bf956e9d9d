/* instruction.h: reads a function body one instruction at a time.
 *
 *     struct vm_reader reader = vm_reader_of(module->bytes, function->code);
 *     for (struct vm_instruction in; vm_read_instruction(&reader, &in);)
 *         ...
 *     if (reader.problem) ... */
#pragma once

#include "vm/reader.h"

enum vm_opcode {
#define OP(name, code, ...) VM_##name = code,
#include "vm/opcodes.def"
#undef OP
    VM_FLOAT = 0x110, /* any other instruction on floats: it can be read, but no valid module has it */
    VM_OPCODE_COUNT,
};

enum vm_immediate {
    VM_IMM_UNKNOWN, /* there is no such instruction */
    VM_IMM_NONE,
    VM_IMM_BLOCK,    /* index: the byte of the block's type */
    VM_IMM_INDEX,    /* index */
    VM_IMM_INDEXES,  /* index and second */
    VM_IMM_INDIRECT, /* index: the type; second: the first byte of the table's index */
    VM_IMM_ZERO,     /* second: the first byte of the memory's index */
    VM_IMM_TARGETS,  /* index: how many labels come before the default one; targets: them all */
    VM_IMM_I32,      /* value, zero-extended */
    VM_IMM_I64,      /* value */
    VM_IMM_ACCESS1,  /* index: the alignment; second: the memory; value: the offset. The number is the width. */
    VM_IMM_ACCESS2,
    VM_IMM_ACCESS4,
    VM_IMM_ACCESS8,
};

enum vm_fuel_class {
    VM_FUEL_FREE,
    VM_FUEL_BASE,
    VM_FUEL_ENTITY,
    VM_FUEL_LOAD,
    VM_FUEL_STORE,
    VM_FUEL_CALL,
    VM_FUEL_CLASS_COUNT,
};

struct vm_opcode_info {
    const char *text;
    uint8_t immediate, fuel_class, pop_count;
    char pops[4], pushes;
};

extern const struct vm_opcode_info vm_opcodes[VM_OPCODE_COUNT];

struct vm_instruction {
    enum vm_opcode opcode;
    uint32_t offset; /* in the file */
    uint32_t index, second;
    uint64_t value;
    struct span targets; /* for vm_reader_of and vm_read_u32 */
};

/* False at the reader's end, or if the instruction is malformed or unknown. Fields that it lacks are zero. */
bool vm_read_instruction(struct vm_reader *reader, struct vm_instruction *instruction);
