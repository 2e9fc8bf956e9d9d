/* reader.c: the numbers, names and vectors of WASM's binary format. */
#include "vm/reader.h"

#include "base/text.h"

enum { NAME_LIMIT = 100000 }; /* as the network's parser has it */

uint8_t vm_reader_fail_at(struct vm_reader *reader, uint32_t offset, const char *problem) {
    if (!reader->problem) {
        reader->problem = problem;
        reader->problem_offset = offset;
    }
    reader->at = reader->end;
    return 0;
}

uint8_t vm_reader_fail(struct vm_reader *reader, const char *problem) {
    return vm_reader_fail_at(reader, vm_reader_offset(reader), problem);
}

uint64_t vm_read_number(struct vm_reader *reader, unsigned bits, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = vm_read_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (bits - shift <= 7) {
            /* In the last byte that the width allows, the spare bits are zero or copies of the sign. */
            unsigned used = bits - shift - is_signed, spare = byte >> used;
            if (spare != 0 && !(is_signed && spare == 0x7fU >> used))
                return vm_reader_fail(reader, "a number is too long");
        }
        if (byte < 0x80)
            return is_signed && (byte & 0x40) && shift + 7 < 64 ? value | UINT64_MAX << (shift + 7) : value;
    }
}

struct span vm_read_bytes(struct vm_reader *reader, size_t len) {
    if (len > vm_reader_left(reader))
        len = vm_reader_fail(reader, "the data ends too early");
    struct span bytes = span_make(reader->at, len);
    reader->at += len;
    return bytes;
}

struct span vm_read_sized(struct vm_reader *reader) {
    return vm_read_bytes(reader, vm_read_u32(reader));
}

struct span vm_read_name(struct vm_reader *reader) {
    struct span name = vm_read_sized(reader);
    if (name.len > NAME_LIMIT)
        name.len = vm_reader_fail(reader, "a name is too long");
    if (!utf8_is_valid(name))
        name.len = vm_reader_fail(reader, "a name is not UTF-8");
    return name;
}

uint32_t vm_read_count(struct vm_reader *reader) {
    uint32_t count = vm_read_u32(reader);
    return count <= vm_reader_left(reader) ? count : vm_reader_fail(reader, "a list has more entries than bytes");
}
