/* module.h: a WASM module's sections, decoded. Every span points into the file's bytes, which must outlive the module.
 * Decoding checks the format and every index outside function bodies; vm_validate checks the rest. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum vm_section_id {
    VM_SECTION_CUSTOM,
    VM_SECTION_TYPE,
    VM_SECTION_IMPORT,
    VM_SECTION_FUNCTION,
    VM_SECTION_TABLE,
    VM_SECTION_MEMORY,
    VM_SECTION_GLOBAL,
    VM_SECTION_EXPORT,
    VM_SECTION_START,
    VM_SECTION_ELEMENT,
    VM_SECTION_CODE,
    VM_SECTION_DATA,
    VM_SECTION_DATA_COUNT,
};

enum vm_value_type { VM_TYPE_I32 = 0x7f, VM_TYPE_I64 = 0x7e, VM_TYPE_NONE = 0x40 };
enum vm_extern_kind { VM_EXTERN_FUNCTION, VM_EXTERN_TABLE, VM_EXTERN_MEMORY, VM_EXTERN_GLOBAL };
enum { VM_PAGE_SIZE = 65536, VM_PAGE_LIMIT = 65536 };

#define VM_NO_FUNCTION UINT32_MAX

struct vm_section {
    enum vm_section_id id;
    struct span whole;   /* from its id on */
    struct span name;    /* of a custom section */
    struct span payload; /* after the size and any name */
};

struct vm_type {
    struct span params, results; /* a byte for each: enum vm_value_type */
    uint32_t canonical;          /* the same number for equal types */
};

struct vm_import {
    struct span module, name;
    enum vm_extern_kind kind;
};

struct vm_export {
    struct span name;
    enum vm_extern_kind kind;
    uint32_t index;
};

struct vm_function {
    const struct vm_type *type;
    const struct vm_import *import; /* null if the module defines it; then the two spans are set */
    struct span body;               /* after its size: the declarations of locals, then the code */
    struct span code;               /* the instructions, with the last `end` */
    uint32_t local_count;           /* parameters included */
};

struct vm_limits {
    bool present, has_maximum;
    uint32_t initial, maximum;
};

/* The value of a constant expression: a number, or what an imported global holds. */
struct vm_constant {
    bool is_global;
    uint64_t value;
};

struct vm_global {
    uint8_t type;
    bool is_mutable;
    struct vm_constant initial;
};

enum vm_segment_mode { VM_SEGMENT_ACTIVE, VM_SEGMENT_PASSIVE, VM_SEGMENT_DECLARED };

struct vm_segment {
    enum vm_segment_mode mode;
    struct vm_constant offset; /* if active */
    struct span content;       /* bytes of data, or an array of uint32_t function indexes */
};

/* Functions and globals are listed by index, the imported ones first. */
struct vm_module {
    struct span bytes;
    LIST(struct vm_section) sections; /* in the file's order */
    struct span code_section;         /* its payload, from which DWARF counts addresses; empty if there is none */
    struct vm_type *types;
    struct vm_import *imports;
    struct vm_function *functions;
    struct vm_global *globals;
    struct vm_export *exports;
    struct vm_segment *elements, *data;
    uint32_t type_count, import_count, function_count, global_count, export_count, element_count, data_count;
    uint32_t imported_functions, imported_globals;
    struct vm_limits table, memory;
    uint32_t start; /* or VM_NO_FUNCTION */
    bool has_data_count;
    bool has_element_expressions; /* `ref.func` or `ref.null` in an element segment */
};

/* Whether the bytes begin as a WASM file does. */
bool vm_is_wasm(struct span bytes);

/* Null if the module is malformed. The message gives the place as a byte offset. */
struct vm_module *vm_decode(struct arena *arena, struct span bytes, struct error *error);

/* What vm_validate counts on its way. */
struct vm_census {
    uint64_t instructions;  /* `end` and dead code included */
    uint64_t table_targets; /* of all the br_tables, without their defaults */
};

/* Checks the types of a decoded module, and that it uses only the features that the network has on: mutable globals,
 * sign extension and bulk memory, without floats. */
bool vm_validate(const struct vm_module *module, struct vm_census *census, struct error *error);

/* The first custom section or export of that name, or null. */
const struct vm_section *vm_custom_section(const struct vm_module *module, const char *name);
const struct vm_export *vm_find_export(const struct vm_module *module, struct span name);

/* The offset in the file of one of the module's spans. */
static inline uint32_t vm_offset_of(const struct vm_module *module, struct span part) {
    return (uint32_t)(part.data - module->bytes.data);
}

/* A name for each function, from the name section; empty where it has none. Damage to that section is no error. */
struct span *vm_function_names(struct arena *arena, const struct vm_module *module);
