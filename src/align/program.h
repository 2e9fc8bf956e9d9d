/* program.h: what alignment knows of a module before it looks inside a pair of functions: a sketch
 * of each function by which its optimised form can be recognised. */
#pragma once

#include "vm/instruction.h"
#include "vm/module.h"

enum { SKETCH_SIZE = 128, SKETCH_SAME = 256 };
enum { CALL_WEIGHT = 4 }; /* a call of the host counts as this many instructions */

/* Counts of instructions, hashed by what they do. */
struct sketch {
    uint16_t counts[SKETCH_SIZE];
    uint32_t total;
};

struct routine {
    uint32_t key;         /* of a call to it: an import's is its name's, and all others share KEY_CALL */
    uint32_t forwards_to; /* the function that it calls, if all else that it does is to push arguments */
    uint32_t size;       /* in instructions, with the likely_inlined functions that it calls, up to the module's size */
    bool likely_inlined; /* in a twin: wasm-opt's rules say that it is gone from the deployed code */
    bool calls_host;     /* itself, or through others */
    bool is_sketched;
    struct sketch sketch; /* with the likely_inlined functions that it calls */
    struct sketch whole;  /* with all that it calls, so that inlining does not change it */
};

struct program {
    const struct vm_module *module;
    struct routine *routines; /* by function index */
    size_t size;              /* in instructions */
};

/* The module must be valid. `inlined` is null for deployed code. */
struct program program_of(struct arena *arena, const struct vm_module *module, const bool *inlined);

/* From 0 to SKETCH_SAME. */
unsigned sketch_likeness(const struct sketch *a, const struct sketch *b);
void sketch_add(struct sketch *sum, const struct sketch *part);

/* A key is the same for instructions that wasm-opt turns into each other, such as `if` and `br_if`, or `<` and `>=`. */
enum { KEY_CALL = VM_CALL };
uint32_t program_key(const struct program *program, const struct vm_instruction *instruction);

/* Whether an instruction computes or decides something. The others, which name values and shape the flow of control,
 * are the ones that wasm-opt rewrites freely. */
bool opcode_is_landmark(enum vm_opcode opcode);

static inline bool opcode_is_constant(enum vm_opcode opcode) {
    return opcode == VM_I32_CONST || opcode == VM_I64_CONST;
}

static inline bool opcode_is_local(enum vm_opcode opcode) {
    return opcode == VM_LOCAL_GET || opcode == VM_LOCAL_SET || opcode == VM_LOCAL_TEE;
}

static inline uint32_t key_mix(uint32_t key, uint64_t more) {
    uint64_t mixed = (more ^ (uint64_t)key << 29 ^ key) * 0x9e3779b97f4a7c15 + key;
    return (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9 >> 32;
}
