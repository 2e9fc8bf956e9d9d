/* stack.h: how much of the stack in linear memory a contract can use, and how much a run did.
 * LLVM keeps the stack's pointer in the first global, and each function lowers it once, by a constant, as it starts. */
#pragma once

#include "shell/words.h"
#include "trace/trace.h"
#include "vm/module.h"

struct stack_use {
    uint64_t size;    /* that the module reserves */
    uint64_t *frames; /* by function */

    /* For any input. It holds after wasm-opt too, which inlines a function with its frame. */
    uint64_t bound;
    const char *unbounded; /* null, or why there is no bound, with the names of the functions at fault */
};

/* The module must be as the linker wrote it, and valid. */
struct stack_use stack_analyse(const struct vm_module *module, struct arena *arena);

/* Whether no input can overflow it. */
static inline bool stack_fits(const struct stack_use *use) {
    return !use->unbounded && use->bound <= use->size;
}

/* The most that a trace had on the stack of the module with this hash. It is a lower bound if the trace is folded. */
uint64_t stack_deepest(const struct stack_use *use, const uint8_t hash[TRACE_ID_SIZE], const struct trace *trace);
