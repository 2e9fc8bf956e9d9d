/* trace.h: what a run leaves behind: a tree of calling contexts with their counters, the place of a failure and, if
 * asked for, a timeline. It holds code offsets and no source names; src/profile joins those later.
 *
 *     root ─┬─ work "decode transaction"
 *           └─ contract C..., "deposit" ─┬─ work "instantiate"
 *                                        └─ WASM function 7 ── WASM function 12 ── host function "call" ── contract ...
 *
 * Every unit that the budget charges is in exactly one place. Fuel is in the WASM nodes (trace/code.h reads it), and
 * every other charge is in a tally of the node that was current. A trace points into the modules that ran, so they
 * must outlive it. */
#pragma once

#include "base/intern.h"

enum trace_mode {
    TRACE_OFF,      /* the root is always current, and nothing can be read afterwards */
    TRACE_COUNTS,   /* the tree */
    TRACE_TIMELINE, /* the tree, and the order in which its nodes spent */
};

enum trace_kind {
    TRACE_ROOT,
    TRACE_WORK,          /* named host work: "decode transaction", "instantiate", "auth", "memory.grow" */
    TRACE_HOST_FUNCTION, /* called from WASM; named as the host names it */
    TRACE_CONTRACT,      /* one function of one contract, WASM or built in */
    TRACE_WASM,          /* a WASM function. It has counters instead of tallies, and the host never sees it current. */
};

enum { TRACE_COST_TYPES = 96, TRACE_ID_SIZE = 32 };

/* Offsets count from the first byte of the module's file, so 0 is never an instruction. */
enum { TRACE_NO_OFFSET = 0 };
#define TRACE_NO_FUNCTION UINT32_MAX

struct trace_module {
    uint8_t hash[TRACE_ID_SIZE];
    struct span bytes;
    const struct vm_module *decoded;
};

struct trace_call {
    uint8_t contract[TRACE_ID_SIZE];
    struct span function;              /* as the caller gave it: untrusted text */
    const struct trace_module *module; /* null if the contract is built in, or the call failed before it had code */
    uint32_t entry;                    /* the index of the function that the module exports, or TRACE_NO_FUNCTION */
    bool is_asset;                     /* the built-in contract of an asset */
    uint32_t spare_pages,
        used_pages; /* of its first memory, above the stack and the data; the most that a call wrote */
};

struct trace_tally {
    uint64_t iterations, inputs, cpu, mem;
};

struct trace_node {
    struct trace_node *parent; /* null for the root */
    uint32_t id;               /* its index in trace.nodes; a parent's is lower than its children's */
    uint32_t offset;           /* of the instruction that led here, if the parent is a WASM node */
    uint32_t depth;            /* 0 for the root */
    enum trace_kind kind;
    uint64_t calls;
    union {
        const char *name;              /* TRACE_ROOT, TRACE_WORK, TRACE_HOST_FUNCTION */
        struct trace_call *call;       /* TRACE_CONTRACT */
        const struct trace_code *code; /* TRACE_WASM: its module and function (trace/code.h) */
    };
};

/* Every node but a WASM node is the start of one of these. */
struct trace_work {
    struct trace_node node;
    struct trace_link *children;
    struct trace_tally *tallies; /* in the order of their first charge */
    uint64_t types[2];           /* a bit for each cost type that has one */
    uint8_t tally_count;
    uint8_t places[TRACE_COST_TYPES]; /* by cost type: 1 + the index of its tally, or 0 */
    uint64_t timed_cpu, timed_mem;    /* the part of the tallies that the timeline has */
};

struct trace_place {
    const struct trace_node *node;
    uint32_t offset; /* in a WASM node; otherwise TRACE_NO_OFFSET */
};

/* A stretch of time in which one node spent. Segments that were merged belong to their nearest common ancestor. */
struct trace_segment {
    const struct trace_node *node;
    uint64_t cpu, mem;
};

struct trace {
    struct trace_node *current; /* may be remembered, to say later where something happened */
    struct trace_node *root;
    enum trace_mode mode;
    LIST(struct trace_node *) nodes; /* all of them, in the order of their first call */
    uint64_t fuel_cpu, fuel_mem;     /* the price of one fuel */
    struct trace_place failure;      /* where the run stopped; its node is null if it did not fail */
    bool has_stops;                  /* a call of a WASM function did not return, even if the run went on */

    /* What the bounds on the tree's size have cost. Self costs stay exact either way. */
    bool folded;                 /* recursion was folded, so some stacks lack the frames between two repeats */
    struct trace_node *overflow; /* if the tree filled up: the parent of one shared node for each later function */

    struct trace_segment *segments; /* after trace_finish: the timeline, which adds up to all that was charged */
    size_t segment_count;
    bool segments_merged;

    /* Private. */
    struct arena arena;
    size_t segment_capacity;
    size_t weight, recursive_nodes;
    struct intern shared_codes;
    LIST(struct trace_node *) shared_nodes;
};

struct trace *trace_new(enum trace_mode mode);
void trace_free(struct trace *trace); /* takes null too */

/* Ends the timeline, and merges its shortest segments until at most TRACE_SEGMENT_LIMIT are left. */
enum { TRACE_SEGMENT_LIMIT = 10000 };
void trace_finish(struct trace *trace);

/* Recording. To leave a node, resume the one that was current before it:
 *
 *     struct trace_node *outer = trace_enter(trace, "auth");
 *     ...
 *     trace_resume(trace, outer); */

/* Each of these counts a call of a child of the current node, makes it current, and returns the node that was. */
struct trace_node *trace_enter(struct trace *trace, const char *name); /* the name is a string constant */
struct trace_node *trace_enter_contract(struct trace *trace, const uint8_t contract[TRACE_ID_SIZE],
                                        struct span function);

void trace_cut(struct trace *trace); /* gives the timeline what the current node has spent since it last did */

/* Makes current any node that was so before, without counting a call: on leaving, after a longjmp, or to charge late
 * work to the place that caused it. Returns the node that was current. */
static inline struct trace_node *trace_resume(struct trace *trace, struct trace_node *node) {
    struct trace_node *was = trace->current;
    if (UNLIKELY(trace->mode == TRACE_TIMELINE))
        trace_cut(trace);
    trace->current = node;
    return was;
}

void trace_add_tally(struct trace *trace, unsigned cost_type);

/* The current node's tally for a cost type, valid until the next call. */
static inline struct trace_tally *trace_current_tally(struct trace *trace, unsigned cost_type) {
    struct trace_work *work = (struct trace_work *)trace->current;
    if (UNLIKELY(!work->places[cost_type]))
        trace_add_tally(trace, cost_type);
    return &work->tallies[work->places[cost_type] - 1];
}

/* Adds a charge to the current node. Not for fuel, which the WASM nodes have counted already. */
static inline void trace_charge(struct trace *trace, unsigned cost_type, uint64_t iterations, uint64_t inputs,
                                uint64_t cpu, uint64_t mem) {
    struct trace_tally *tally = trace_current_tally(trace, cost_type);
    tally->iterations += iterations;
    tally->inputs += inputs;
    tally->cpu += cpu;
    tally->mem += mem;
}

/* Records that the run fails at the current node. The first record stands, so an error may be raised again on its way
 * out, and a trap keeps the instruction that the interpreter recorded. */
static inline void trace_fail(struct trace *trace) {
    if (!trace->failure.node)
        trace->failure = (struct trace_place){trace->current, TRACE_NO_OFFSET};
}

/* Drops the record of a failure that was caught. */
static inline void trace_recover(struct trace *trace) {
    trace->failure = (struct trace_place){0};
}

/* Reading. The stack of a place is the place itself, then (node->parent, node->offset), and so on up to the root. */

/* A node's tally for a cost type; null if it has none. */
static inline const struct trace_tally *trace_tally_of(const struct trace_node *node, unsigned cost_type) {
    const struct trace_work *work = (const struct trace_work *)node;
    return node->kind != TRACE_WASM && work->places[cost_type] ? &work->tallies[work->places[cost_type] - 1] : NULL;
}

/* Adds a node's tallies to those by cost type. The sums saturate. */
void trace_add_tallies(const struct trace_node *node, struct trace_tally *by_type);

/* The sum of a node's tallies. */
struct trace_tally trace_total_of(const struct trace_node *node);

/* The innermost contract call that a node is, or is part of; null if there is none. */
struct trace_call *trace_call_of(const struct trace_node *node);
