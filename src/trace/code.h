/* code.h: the WASM nodes of a trace. The interpreter counts only calls, taken branches and run-time fuel.
 * With a function's plan, which says how control flows between those, that gives the figures of every
 * instruction. The first half of this file is for readers, and the second for the interpreter. */
#pragma once

#include "trace/trace.h"

/* The plan of one WASM function. All its nodes share it, in every trace. */
struct trace_code {
    const struct trace_module *module;
    uint32_t function; /* its index, imports included */
    uint32_t step_count, slot_count, label_count;
    const struct trace_step *steps; /* in the order of their offsets */
    uint64_t stack_bytes;           /* what it takes off the linker's stack pointer, which is the first global */
};

/* What one instruction did in one node. The function's own charge is at the first byte of its body, before the
 * declarations of locals, and a region's is at the `loop`, `if` or `else` that opens it. */
struct trace_instruction {
    uint32_t offset;
    uint32_t step;    /* below step_count, and the same in every node of the function: a key for caches */
    uint64_t paid;    /* fuel, run-time fuel included. Over all nodes it adds up to the WasmInsnExec charged. */
    uint64_t skipped; /* the part of `paid` for the times that it did not run */
    uint64_t hits;    /* the times that it ran */
    uint64_t entries; /* the times that it was paid for */
};

/* Memory that one reader uses for node after node. A zeroed one is ready. */
struct trace_reader {
    struct trace_instruction *instructions;
    uint64_t *counts;
    size_t capacity;
};

/* Puts a WASM node's instructions in reader->instructions, by offset, and returns their count. Those that were never
 * paid for are left out, and so are those that cost no fuel, such as `block`. */
size_t trace_read(struct trace_reader *reader, const struct trace_node *node);

/* Gives one node for each function that ran, with the sum of the counters of its nodes, which is quicker to read than
 * they are. A node in which a call stopped stays apart. Only trace_read can take them. */
typedef LIST(const struct trace_node *) trace_node_list;
trace_node_list trace_sum_by_function(const struct trace *trace, struct arena *arena);

/* The steps of a function as a reader wants them. Instructions in a row, which all run if one does, can be one step
 * with the sum of their fuel and the offset of the last. That is quicker to read, but cannot show where a call stopped.
 */
struct trace_plan {
    const struct trace_step *steps;
    uint32_t step_count;
    const uint16_t *dearest; /* by step: the most fuel of one instruction in it */
    const uint32_t *starts;  /* by step, and one more: the first of the function's own steps that it stands for */
    const uint32_t *counted; /* the slots that its steps read */
    uint32_t counted_count;
};

struct trace_plan trace_plan_of(const struct trace_code *code, bool joins, struct arena *arena);

/* Whether two nodes of a plan's function, in neither of which a call stopped, are sure to read alike. */
bool trace_reads_alike(const struct trace_plan *plan, const struct trace_node *a, const struct trace_node *b);

/* Like trace_read, with each of the plan's steps as one instruction. */
size_t trace_read_by(struct trace_reader *reader, const struct trace_node *node, const struct trace_plan *plan);

void trace_reader_free(struct trace_reader *reader);

/* One comparison of a branch's condition. */
struct trace_test {
    uint32_t offset;
    bool is_certain; /* it sent control this way. Otherwise it may have: its value is no longer known. */
};

enum { TRACE_TEST_LIMIT = 16 };

/* How a call came to an instruction from which it could not return, such as the call of a panic. Compilers make one
 * such instruction serve many lines, so only the way there says which line failed. */
struct trace_cause {
    uint32_t branch; /* the last that could have gone another way, or TRACE_NO_OFFSET */
    bool is_trap;    /* the instruction is `unreachable` itself */
    bool is_shared;  /* other branches lead to it too */
    bool is_joined;  /* the condition joins several tests, of which any one would have done */
    uint32_t test_count;
    struct trace_test tests[TRACE_TEST_LIMIT];
};

/* For the instruction at which a WASM node stopped. Null if it might have returned from there. */
const struct trace_cause *trace_cause_at(const struct trace_node *node, uint32_t offset);

/* A step of a plan acts on the flow: the number of times that control got to it. An instruction may be several steps.
 */
enum trace_action {
    TRACE_STEP_PLAIN,
    TRACE_STEP_RUN_TIME, /* the slot holds the run-time fuel that it took */
    TRACE_STEP_OPEN,     /* the flow enters a region, and the step's fuel is that region's own */
    TRACE_STEP_CLOSE,    /* the innermost region ends */
    TRACE_STEP_BRANCH,   /* the slot's count goes to the label, and the rest goes on */
    TRACE_STEP_JUMP,     /* everything goes to the label, which is further on */
    TRACE_STEP_LABEL,    /* what went to the label joins the flow */
    TRACE_STEP_COMPARE,  /* in a watched program: the slot and the next hold the two values that were last compared */
};

enum { TRACE_LABEL_EXIT = 0 }; /* for flow that leaves the function */

struct trace_step {
    uint32_t offset, slot, label;
    uint16_t fuel;
    uint8_t action;
};

union trace_slot {
    uint64_t count;
    struct trace_node *callee;  /* of a call with one target; null until it is first made */
    struct trace_link *callees; /* of an indirect call */
};

struct trace_wasm {
    struct trace_node node;
    struct trace_stop *stops;
    union trace_slot slots[];
};

/* The node for a call of `code` from `parent`. `site` is a list that remembers the answer; a caller that has only one
 * target remembers the answer itself, and gives null. It does not count the call. */
struct trace_wasm *trace_wasm_callee(struct trace *trace, struct trace_node *parent, uint32_t offset,
                                     struct trace_link **site, const struct trace_code *code);

/* The site of the calls that the current node makes. */
static inline struct trace_link **trace_current_site(struct trace *trace) {
    return &((struct trace_work *)trace->current)->children;
}

/* The node for a host function or other work that an instruction calls. The name is a string constant. */
struct trace_node *trace_work_callee(struct trace *trace, struct trace_node *parent, uint32_t offset,
                                     struct trace_link **site, enum trace_kind kind, const char *name);

/* Records that a call of this node ended in the instruction at `offset`: it trapped, or what it called failed. */
void trace_stop(struct trace *trace, struct trace_wasm *wasm, uint32_t offset);

/* Room for the cause of a stop that is recorded, zeroed. Null if that stop has one already. */
struct trace_cause *trace_add_cause(struct trace *trace, struct trace_wasm *wasm, uint32_t offset);

/* By step: how often control got to it. Every call of the node must have returned or stopped. The caller frees it. */
uint64_t *trace_flows(const struct trace_wasm *wasm);

/* Gives the timeline the fuel that a node has just spent. */
void trace_cut_fuel(struct trace *trace, const struct trace_wasm *wasm, uint64_t fuel);
