/* vm.h: runs a validated module. Fuel, the limits of the stacks and the trace's counters are all in the interpreter's
 * loop; what they cost and allow is a policy that the embedder gives. docs/interpreter.md explains the design. */
#pragma once

#include "trace/code.h"
#include "vm/instruction.h"
#include "vm/memory.h"
#include "vm/module.h"

/* Fuel is prepaid by region: a function's body, a loop's, or an arm of an `if`. Divisions round down. */
struct vm_policy {
    uint16_t fuel[VM_FUEL_CLASS_COUNT]; /* of an instruction. A region adds that of VM_FUEL_BASE. */
    uint32_t locals_per_fuel;           /* on entry to a function, parameters included; at least 1 */
    uint32_t bytes_per_fuel;            /* at run time, for memory.fill, .copy, .init and .grow */
    uint32_t elements_per_fuel;         /* at run time, for table.copy and table.init */
    uint32_t caller_limit;              /* a call traps when this many callers are waiting */
    uint32_t value_limit;               /* of the locals and operands of all live calls */
};

enum vm_trap {
    VM_OK,
    VM_TRAP_UNREACHABLE,
    VM_TRAP_MEMORY_BOUNDS,
    VM_TRAP_TABLE_BOUNDS,
    VM_TRAP_NULL_CALL,
    VM_TRAP_SIGNATURE,
    VM_TRAP_DIVISION_BY_ZERO,
    VM_TRAP_OVERFLOW,
    VM_TRAP_STACK,
    VM_TRAP_FUEL,
    VM_TRAP_GROWTH,
    VM_TRAP_ELEMENT_SEGMENT, /* only on instantiation */
};

/* A module and what has been translated of it so far. It lives in the arena, with everything that it is given. */
struct vm_program *vm_program_new(struct arena *arena, const struct trace_module *traced,
                                  const struct vm_policy *policy);

/* Has a program that has not run yet leave the operands of its comparisons in the trace. No charge changes. */
void vm_program_watch(struct vm_program *program);

struct vm_instance;

/* What an instance reaches outside itself. Each callback runs with a node of its own current in the trace, and may
 * longjmp; after that the instance can only be freed. */
struct vm_embedder {
    const char *const *import_names; /* by function index, for the trace: string constants */
    const uint64_t *imported_globals;
    struct vm_spares *spares; /* or null */
    uint64_t (*call_import)(struct vm_instance *vm, uint32_t function, const uint64_t *args);

    /* Whether a memory.grow of `bytes` goes on, or traps. Unless it `fits` the maximum, going on gives -1. */
    bool (*allow_growth)(struct vm_instance *vm, uint64_t bytes, bool fits);
};

struct vm_instance {
    struct vm_embedder embedder;
    int64_t fuel; /* what is left. The embedder sets it before a call, and may in call_import. */
    struct pages memory;
    struct vm_window written; /* the embedder makes it cover what it writes itself */
    uint64_t *globals;

    /* Private. */
    struct vm_program *program;
    struct trace *trace;
    uint32_t *table;
    struct span *elements, *data; /* the segments' contents; empty once dropped */
    uint64_t *values, *values_end;
    struct vm_frame *frames, *frames_end, *top;
    bool is_timed;      /* the trace has a timeline */
    int64_t timed_fuel; /* what was left when the timeline was last cut */
};

/* Makes the memory, the table and the globals at their declared sizes, which the embedder has found acceptable, and
 * copies the active segments in. It does not run the start function. The instance must be freed even after a trap. */
enum vm_trap vm_instantiate(struct vm_instance *vm, struct vm_program *program, const struct vm_embedder *embedder,
                            struct trace *trace);

/* Takes a zeroed instance too. If a callback jumped out of a call, the trace learns here where that call stopped. */
void vm_instance_free(struct vm_instance *vm);

/* Calls a function with as many arguments as it has parameters; an i32 is zero-extended. The call hangs under the
 * trace's current node, which is current again on return. A trap is recorded as the trace's failure. */
enum vm_trap vm_call(struct vm_instance *vm, uint32_t function, const uint64_t *args, uint64_t *result);
