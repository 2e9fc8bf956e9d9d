/* decode.c: turns the bytes of a WASM file into a struct vm_module, a function for each section. */
#include "base/intern.h"
#include "vm/instruction.h"
#include "vm/module.h"

/* The limits of the network's parser that a module of a plausible size can reach. */
enum {
    FILE_LIMIT = 1 << 30,
    PARAM_LIMIT = 1000,
    LOCAL_LIMIT = 50000,
    TABLE_LIMIT = 10000000,
    SEGMENT_LIMIT = 100000,
    INTERFACE_SIZE_LIMIT = 100000, /* of 1, and 1 for each import and export, and its parameters and results */
};

enum { FUNCTION_FORM = 0x60, FUNCREF = 0x70, REF_NULL = 0xd0, REF_FUNC = 0xd2 };
enum { SEGMENT_INACTIVE = 1, SEGMENT_EXPLICIT = 2, SEGMENT_EXPRESSIONS = 4 };

struct decoder {
    struct vm_reader in;
    struct arena *arena;
    struct vm_module *module;
    size_t interface_size;
    uint32_t body_count, declared_data_count;
};

static void require(struct decoder *d, bool condition, const char *problem) {
    if (!condition)
        vm_reader_fail(&d->in, problem);
}

/* An index below `count`. After a failure it is 0, which need not be one. */
static uint32_t read_index(struct decoder *d, uint32_t count, const char *problem) {
    uint32_t index = vm_read_u32(&d->in);
    return index < count ? index : vm_reader_fail(&d->in, problem);
}

static uint32_t read_function_index(struct decoder *d) {
    return read_index(d, d->module->function_count, "there is no such function");
}

static bool read_flag(struct decoder *d, const char *problem) {
    uint8_t flag = vm_read_byte(&d->in);
    require(d, flag <= 1, problem);
    return flag == 1;
}

/* A copy of `count` items with room for `more`, zeroed. */
static void *extend(struct decoder *d, const void *items, size_t count, size_t more, size_t size) {
    void *all = arena_calloc(d->arena, count + more, size);
    span_copy_to(span_make(items, count * size), all);
    return all;
}

static struct vm_constant read_constant(struct decoder *d, uint8_t type) {
    const struct vm_module *module = d->module;
    struct vm_instruction in = {0};
    vm_read_instruction(&d->in, &in);
    struct vm_constant constant = {.value = in.value};
    if (in.opcode == VM_GLOBAL_GET) {
        constant = (struct vm_constant){.is_global = true, .value = in.index};
        require(d,
                in.index < module->imported_globals && !module->globals[in.index].is_mutable &&
                    module->globals[in.index].type == type,
                "a constant reads a global that is not an imported constant of its type");
    } else {
        require(d, in.opcode != VM_FLOAT, "floating point is not allowed");
        require(
            d, (in.opcode == VM_I32_CONST && type == VM_TYPE_I32) || (in.opcode == VM_I64_CONST && type == VM_TYPE_I64),
            "a constant of another type is needed");
    }
    require(d, vm_read_byte(&d->in) == VM_END, "a constant has more than one instruction");
    return constant;
}

static void read_limits(struct decoder *d, struct vm_limits *limits) {
    require(d, !limits->present, "only one table and one memory are allowed");
    limits->present = true;
    limits->has_maximum = read_flag(d, "shared and 64-bit limits are not allowed");
    limits->initial = vm_read_u32(&d->in);
    limits->maximum = limits->has_maximum ? vm_read_u32(&d->in) : 0;
    require(d, !limits->has_maximum || limits->initial <= limits->maximum, "an initial size is above its maximum");
}

static void read_table(struct decoder *d) {
    require(d, vm_read_byte(&d->in) == FUNCREF, "a table must hold functions");
    read_limits(d, &d->module->table);
    require(d, d->module->table.initial <= TABLE_LIMIT, "the table is too large");
}

static void read_memory(struct decoder *d) {
    read_limits(d, &d->module->memory);
    require(d, MAX(d->module->memory.initial, d->module->memory.maximum) <= VM_PAGE_LIMIT, "the memory is over 4 GiB");
}

static struct vm_function *read_function(struct decoder *d) {
    struct vm_function *function = &d->module->functions[d->module->function_count++];
    function->type = &d->module->types[read_index(d, d->module->type_count, "there is no such type")];
    return function;
}

static struct vm_global *read_global_type(struct decoder *d) {
    struct vm_global *global = &d->module->globals[d->module->global_count++];
    global->type = vm_read_byte(&d->in);
    global->is_mutable = read_flag(d, "a global's mutability is malformed");
    return global;
}

static void add_to_interface(struct decoder *d, const struct vm_function *function) {
    d->interface_size +=
        1 + (function && !d->in.problem ? function->type->params.len + function->type->results.len : 0);
    require(d, 1 + d->interface_size < INTERFACE_SIZE_LIMIT, "the imports and exports are too many");
}

static void read_types(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    struct intern distinct = {0};
    module->types = ARENA_ARRAY(d->arena, struct vm_type, count + 1);
    while (module->type_count < count && !d->in.problem) {
        struct vm_type *type = &module->types[module->type_count++];
        require(d, vm_read_byte(&d->in) == FUNCTION_FORM, "a type is not a function's");
        type->params = vm_read_sized(&d->in);
        type->results = vm_read_sized(&d->in);
        require(d, type->params.len <= PARAM_LIMIT && type->results.len <= PARAM_LIMIT, "a type has over 1,000 values");
        if (d->in.problem)
            return;
        uint8_t key[2 * PARAM_LIMIT + 1];
        span_copy_to(type->params, key);
        key[type->params.len] = VM_TYPE_NONE;
        span_copy_to(type->results, key + type->params.len + 1);
        type->canonical = intern_add(&distinct, d->arena, span_make(key, type->params.len + 1 + type->results.len));
    }
}

static void read_imports(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    module->imports = ARENA_ARRAY(d->arena, struct vm_import, count);
    module->functions = ARENA_ARRAY(d->arena, struct vm_function, count);
    module->globals = ARENA_ARRAY(d->arena, struct vm_global, count);
    while (module->import_count < count && !d->in.problem) {
        struct vm_import *import = &module->imports[module->import_count++];
        struct vm_function *function = NULL;
        import->module = vm_read_name(&d->in);
        import->name = vm_read_name(&d->in);
        import->kind = (enum vm_extern_kind)vm_read_byte(&d->in);
        switch (import->kind) {
        case VM_EXTERN_FUNCTION: (function = read_function(d))->import = import; break;
        case VM_EXTERN_TABLE: read_table(d); break;
        case VM_EXTERN_MEMORY: read_memory(d); break;
        case VM_EXTERN_GLOBAL: read_global_type(d); break;
        default: vm_reader_fail(&d->in, "an import is of an unknown kind");
        }
        add_to_interface(d, function);
    }
    module->imported_functions = module->function_count;
    module->imported_globals = module->global_count;
}

static void read_functions(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    module->functions = extend(d, module->functions, module->function_count, count, sizeof *module->functions);
    for (; count && !d->in.problem; count--)
        read_function(d);
}

static void read_tables(struct decoder *d, uint32_t count) {
    for (; count && !d->in.problem; count--)
        read_table(d);
}

static void read_memories(struct decoder *d, uint32_t count) {
    for (; count && !d->in.problem; count--)
        read_memory(d);
}

static void read_globals(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    module->globals = extend(d, module->globals, module->global_count, count, sizeof *module->globals);
    for (; count && !d->in.problem; count--) {
        struct vm_global *global = read_global_type(d);
        global->initial = read_constant(d, global->type);
    }
}

static void read_exports(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    const uint32_t counts[] = {module->function_count, module->table.present, module->memory.present,
                               module->global_count};
    struct intern names = {0};
    module->exports = ARENA_ARRAY(d->arena, struct vm_export, count);
    while (module->export_count < count && !d->in.problem) {
        struct vm_export *export = &module->exports[module->export_count];
        export->name = vm_read_name(&d->in);
        require(d, intern_add(&names, d->arena, export->name) == module->export_count++, "two exports have one name");
        uint8_t kind = vm_read_byte(&d->in);
        export->kind = (enum vm_extern_kind)kind;
        export->index = read_index(d, kind < COUNT_OF(counts) ? counts[kind] : 0, "an export names nothing");
        add_to_interface(d, kind == VM_EXTERN_FUNCTION && !d->in.problem ? &module->functions[export->index] : NULL);
    }
}

static void read_start(struct decoder *d, uint32_t index) {
    struct vm_module *module = d->module;
    const struct vm_type *type = index < module->function_count ? module->functions[index].type : NULL;
    require(d, type && !type->params.len && !type->results.len, "the start function is missing or of the wrong type");
    module->start = index;
}

/* The part that element and data segments share, after their flags. */
static void read_placement(struct decoder *d, uint32_t flags, bool has_target, struct vm_segment *segment) {
    if (flags & SEGMENT_INACTIVE) {
        segment->mode = flags & SEGMENT_EXPLICIT ? VM_SEGMENT_DECLARED : VM_SEGMENT_PASSIVE;
        return;
    }
    uint32_t target = flags & SEGMENT_EXPLICIT ? vm_read_u32(&d->in) : 0;
    require(d, has_target && target == 0, "a segment's table or memory does not exist");
    segment->offset = read_constant(d, VM_TYPE_I32);
}

static uint32_t read_element(struct decoder *d, uint32_t flags) {
    if (!(flags & SEGMENT_EXPRESSIONS))
        return read_function_index(d);
    d->module->has_element_expressions = true;
    uint8_t opcode = vm_read_byte(&d->in);
    uint32_t function = opcode == REF_FUNC ? read_function_index(d) : VM_NO_FUNCTION;
    require(d, opcode == REF_FUNC || (opcode == REF_NULL && vm_read_byte(&d->in) == FUNCREF),
            "an element is not a function");
    require(d, vm_read_byte(&d->in) == VM_END, "an element has more than one instruction");
    return function;
}

static void read_elements(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    require(d, count <= SEGMENT_LIMIT, "the element segments are too many");
    module->elements = ARENA_ARRAY(d->arena, struct vm_segment, MIN(count, SEGMENT_LIMIT));
    while (module->element_count < count && !d->in.problem) {
        struct vm_segment *segment = &module->elements[module->element_count++];
        uint32_t flags = read_index(d, 8, "an element segment's flags are unknown");
        read_placement(d, flags, module->table.present, segment);
        if (flags & (SEGMENT_INACTIVE | SEGMENT_EXPLICIT))
            require(d, vm_read_byte(&d->in) == (flags & SEGMENT_EXPRESSIONS ? FUNCREF : VM_EXTERN_FUNCTION),
                    "an element segment must hold functions");
        uint32_t len = vm_read_count(&d->in);
        uint32_t *functions = ARENA_ARRAY(d->arena, uint32_t, len);
        for (uint32_t i = 0; i < len; i++)
            functions[i] = read_element(d, flags);
        segment->content = span_make(functions, len * sizeof *functions);
    }
}

static void read_data_count(struct decoder *d, uint32_t count) {
    d->module->has_data_count = true;
    d->declared_data_count = count;
}

static void read_body(struct decoder *d, struct vm_function *function) {
    function->body = vm_read_sized(&d->in);
    struct vm_reader body = vm_reader_of(d->module->bytes, function->body);
    uint64_t locals = function->type->params.len;
    for (uint32_t groups = vm_read_count(&body); groups; groups--) {
        locals += vm_read_u32(&body);
        vm_read_byte(&body);
    }
    if (locals > LOCAL_LIMIT)
        vm_reader_fail(&body, "a function has over 50,000 locals");
    if (body.problem)
        vm_reader_fail_at(&d->in, body.problem_offset, body.problem);
    function->local_count = (uint32_t)locals;
    function->code = vm_read_bytes(&body, vm_reader_left(&body));
}

static void read_code(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    require(d, count == module->function_count - module->imported_functions, "functions and bodies differ in number");
    while (d->body_count < count && !d->in.problem)
        read_body(d, &module->functions[module->imported_functions + d->body_count++]);
}

static void read_data(struct decoder *d, uint32_t count) {
    struct vm_module *module = d->module;
    require(d, count <= SEGMENT_LIMIT, "the data segments are too many");
    module->data = ARENA_ARRAY(d->arena, struct vm_segment, MIN(count, SEGMENT_LIMIT));
    while (module->data_count < count && !d->in.problem) {
        struct vm_segment *segment = &module->data[module->data_count++];
        read_placement(d, read_index(d, 3, "a data segment's flags are unknown"), module->memory.present, segment);
        segment->content = vm_read_sized(&d->in);
    }
}

/* Each section but a custom one begins with a number, which for most is a count of entries. */
static const struct {
    void (*read)(struct decoder *d, uint32_t number);
    int rank; /* in the order that sections must keep */
    bool is_list;
} section_readers[] = {
    [VM_SECTION_TYPE] = {read_types, 1, true},         [VM_SECTION_IMPORT] = {read_imports, 2, true},
    [VM_SECTION_FUNCTION] = {read_functions, 3, true}, [VM_SECTION_TABLE] = {read_tables, 4, true},
    [VM_SECTION_MEMORY] = {read_memories, 5, true},    [VM_SECTION_GLOBAL] = {read_globals, 6, true},
    [VM_SECTION_EXPORT] = {read_exports, 7, true},     [VM_SECTION_START] = {read_start, 8, false},
    [VM_SECTION_ELEMENT] = {read_elements, 9, true},   [VM_SECTION_DATA_COUNT] = {read_data_count, 10, false},
    [VM_SECTION_CODE] = {read_code, 11, true},         [VM_SECTION_DATA] = {read_data, 12, true},
};

/* No list of a module that the network could hold is this long, and each entry takes memory before it is read. */
enum { ENTRY_LIMIT = 1000000 };

static void read_section(struct decoder *d, int *rank) {
    const uint8_t *start = d->in.at, *file_end = d->in.end;
    uint8_t id = vm_read_byte(&d->in);
    require(d, id < COUNT_OF(section_readers), "a section is of an unknown kind");
    struct span payload = vm_read_sized(&d->in);
    if (d->in.problem)
        return;
    struct vm_section section = {(enum vm_section_id)id, span_make(start, (size_t)(d->in.at - start)), {0}, payload};
    d->in = vm_reader_of(d->module->bytes, payload);
    if (id == VM_SECTION_CUSTOM) {
        section.name = vm_read_name(&d->in);
        section.payload = vm_read_bytes(&d->in, vm_reader_left(&d->in));
    } else {
        require(d, section_readers[id].rank > *rank, "a section is out of order or repeated");
        *rank = section_readers[id].rank;
        uint32_t number = section_readers[id].is_list ? vm_read_count(&d->in) : vm_read_u32(&d->in);
        require(d, number <= ENTRY_LIMIT, "a section has over 1,000,000 entries");
        if (!d->in.problem)
            section_readers[id].read(d, number);
        require(d, !vm_reader_left(&d->in), "a section is longer than its entries");
    }
    if (id == VM_SECTION_CODE)
        d->module->code_section = payload;
    require(d, d->module->sections.len < ENTRY_LIMIT, "there are over 1,000,000 sections");
    LIST_PUSH(d->arena, &d->module->sections, section);
    d->in.end = file_end;
}

bool vm_is_wasm(struct span bytes) {
    return bytes.len >= 4 && memcmp(bytes.data, "\0asm", 4) == 0;
}

struct vm_module *vm_decode(struct arena *arena, struct span bytes, struct error *error) {
    if (!vm_is_wasm(bytes)) {
        error_set(error, "not a WASM module: it does not begin with \\0asm");
        return NULL;
    }
    struct vm_module *module = ARENA_NEW(arena, struct vm_module);
    module->bytes = bytes;
    module->start = VM_NO_FUNCTION;
    module->types = ARENA_NEW(arena, struct vm_type);     /* what a failed index names */
    module->exports = ARENA_NEW(arena, struct vm_export); /* never null, so that a loop may add 0 to it */
    struct decoder d = {.in = vm_reader_of(bytes, bytes), .arena = arena, .module = module};
    require(&d, bytes.len <= FILE_LIMIT, "the file is over 1 GiB");
    require(&d, span_equal(vm_read_bytes(&d.in, 8), span_make("\0asm\1\0\0\0", 8)), "the format's version is not 1");
    for (int rank = 0; vm_reader_left(&d.in) && !d.in.problem;)
        read_section(&d, &rank);
    require(&d, d.body_count == module->function_count - module->imported_functions, "functions lack their bodies");
    require(&d, !module->has_data_count || d.declared_data_count == module->data_count,
            "the data count differs from the number of segments");
    if (!d.in.problem)
        return module;
    error_set(error, "malformed WASM at byte %u: %s", d.in.problem_offset, d.in.problem);
    return NULL;
}
