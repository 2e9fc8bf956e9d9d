/* instruction.c: the table of opcodes, and the decoding of their immediates. */
#include "vm/instruction.h"

enum { PREFIX = 0xfc, PREFIXED = 0x100, ACCESS_HAS_MEMORY = 0x40, TARGET_LIMIT = 128 * 1024 };

const struct vm_opcode_info vm_opcodes[VM_OPCODE_COUNT] = {
#define OP(name, code, text, immediate, pops, pushes, fuel)                                                            \
    [code] = {text, VM_IMM_##immediate, VM_FUEL_##fuel, sizeof(pops) - 1, pops, (pushes)[0]},
#include "vm/opcodes.def"
#undef OP
    [VM_FLOAT] = {"float", VM_IMM_NONE, VM_FUEL_BASE, 0, "", 0},
};

static void read_access(struct vm_reader *reader, struct vm_instruction *instruction) {
    instruction->index = vm_read_u32(reader);
    if (instruction->index & ACCESS_HAS_MEMORY) {
        instruction->index ^= ACCESS_HAS_MEMORY;
        instruction->second = vm_read_u32(reader);
    }
    instruction->value = vm_read_u32(reader);
}

static void read_targets(struct vm_reader *reader, struct vm_instruction *instruction) {
    instruction->index = vm_read_count(reader);
    if (instruction->index > TARGET_LIMIT)
        vm_reader_fail(reader, "a br_table has too many targets");
    const uint8_t *start = reader->at;
    for (uint32_t i = 0; i <= instruction->index; i++)
        vm_read_u32(reader);
    instruction->targets = span_make(start, (size_t)(reader->at - start));
}

/* The first byte of an index: where the index must be 0, the network wants it in one byte. */
static uint32_t read_first_byte(struct vm_reader *reader) {
    const uint8_t *start = reader->at;
    vm_read_u32(reader);
    return reader->problem ? 0 : *start;
}

/* An instruction that opcodes.def lacks. */
static void read_other(struct vm_reader *reader, uint32_t code, struct vm_instruction *instruction) {
    instruction->opcode = VM_FLOAT;
    if (code == 0x2a || code == 0x2b || code == 0x38 || code == 0x39)
        read_access(reader, instruction);
    else if (code == 0x43 || code == 0x44)
        vm_read_bytes(reader, code == 0x43 ? 4 : 8);
    else if (!(code >= 0x5b && code <= 0xbf) && !(code >= PREFIXED && code < VM_MEMORY_INIT))
        vm_reader_fail_at(reader, instruction->offset, "an instruction is unknown, or of a feature that is off");
}

/* Most constants fit one byte. */
static inline uint64_t read_constant(struct vm_reader *reader, unsigned bits) {
    if (reader->at != reader->end && *reader->at < 0x40)
        return *reader->at++;
    return vm_read_number(reader, bits, true);
}

bool vm_read_instruction(struct vm_reader *reader, struct vm_instruction *instruction) {
    if (reader->at == reader->end)
        return false;
    *instruction = (struct vm_instruction){.offset = vm_reader_offset(reader)};
    uint32_t code = *reader->at++;
    if (UNLIKELY(code == PREFIX)) {
        code = vm_read_u32(reader);
        code = code <= (uint32_t)VM_TABLE_COPY - PREFIXED ? PREFIXED + code : PREFIX;
    }
    instruction->opcode = (enum vm_opcode)code;
    switch ((enum vm_immediate)vm_opcodes[code].immediate) {
    case VM_IMM_UNKNOWN: read_other(reader, code, instruction); break;
    case VM_IMM_NONE: break;
    case VM_IMM_BLOCK: instruction->index = vm_read_byte(reader); break;
    case VM_IMM_INDEX: instruction->index = vm_read_u32(reader); break;
    case VM_IMM_INDEXES:
        instruction->index = vm_read_u32(reader);
        instruction->second = vm_read_u32(reader);
        break;
    case VM_IMM_INDIRECT:
        instruction->index = vm_read_u32(reader);
        instruction->second = read_first_byte(reader);
        break;
    case VM_IMM_ZERO: instruction->second = read_first_byte(reader); break;
    case VM_IMM_TARGETS: read_targets(reader, instruction); break;
    case VM_IMM_I32: instruction->value = (uint32_t)read_constant(reader, 32); break;
    case VM_IMM_I64: instruction->value = read_constant(reader, 64); break;
    case VM_IMM_ACCESS1:
    case VM_IMM_ACCESS2:
    case VM_IMM_ACCESS4:
    case VM_IMM_ACCESS8: read_access(reader, instruction); break;
    }
    return !reader->problem;
}
