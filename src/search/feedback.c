/* feedback.c: reads a trace's counters into a mark for each instruction. */
#include "search/feedback.h"

#include "vm/instruction.h"
#include "vm/module.h"

#include <stdlib.h>

enum { REACHED_IN_FAILURE = 1, REACHED_IN_SUCCESS = 2 };

/* A comparison in a recursion has a site for each path to it. */
enum { OUTCOME_LIMIT = 1 << 16 };

struct mark {
    uint64_t hits; /* in the run at hand */
    struct record_holder record;
    uint8_t reached;
};

struct module_marks {
    uint8_t hash[TRACE_ID_SIZE];
    struct mark *by_offset;
};

/* By hash, since watched code is another module to the trace. */
static struct mark *marks_of(struct feedback *feedback, const struct trace_module *module) {
    for (size_t i = 0; i < feedback->modules.len; i++)
        if (memcmp(feedback->modules.items[i].hash, module->hash, TRACE_ID_SIZE) == 0)
            return feedback->modules.items[i].by_offset;
    struct module_marks marks = {.by_offset = heap_calloc(module->bytes.len, sizeof(struct mark))};
    memcpy(marks.hash, module->hash, TRACE_ID_SIZE);
    LIST_PUSH(&feedback->arena, &feedback->modules, marks);
    return marks.by_offset;
}

static void count_hits(struct feedback *feedback, const struct trace_node *node) {
    struct mark *marks = marks_of(feedback, node->code->module);
    size_t count = trace_read(&feedback->reader, node);
    for (size_t i = 0; i < count; i++) {
        const struct trace_instruction *instruction = &feedback->reader.instructions[i];
        struct mark *mark = &marks[instruction->offset];
        if (instruction->hits && !mark->hits)
            LIST_PUSH(&feedback->arena, &feedback->touched, mark);
        mark->hits += instruction->hits;
    }
}

static void contest(struct feedback *feedback, struct record_holder *record, uint64_t count) {
    if (count <= record->most)
        return;
    if (record->most)
        feedback->holds.items[record->holder]--;
    *record = (struct record_holder){count, (uint32_t)feedback->holds.len - 1};
    feedback->holds.items[record->holder]++;
}

/* The host's work and the ledger's bytes show in no instruction's count. */
static void contest_totals(struct feedback *feedback, const struct host_result *result) {
    uint64_t written = 0, lifetimes = 0, emitted = result->value_xdr.len;
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        written += at->after_xdr.len;
        lifetimes += at->after.live_until - MIN(at->before.live_until, at->after.live_until);
    }
    for (size_t i = 0; i < result->events.len; i++)
        emitted += result->events.items[i].xdr.len;
    const uint64_t totals[FEEDBACK_TOTALS] = {result->cpu, result->peak_memory, result->entries.len,
                                              written,     lifetimes,           emitted};
    for (size_t i = 0; i < FEEDBACK_TOTALS; i++)
        contest(feedback, &feedback->totals[i], totals[i]);
}

static bool has_new_outcome(struct feedback *feedback, comparison_list comparisons) {
    size_t known = feedback->outcomes.keys.len;
    for (size_t i = 0; i < comparisons.len && known < OUTCOME_LIMIT; i++) {
        const struct comparison *at = &comparisons.items[i];
        uint64_t outcome = at->site + (uint64_t)ORDER(at->a, at->b);
        intern_add(&feedback->outcomes, &feedback->arena, SPAN_OF(outcome));
    }
    return feedback->outcomes.keys.len > known;
}

enum news feedback_take(struct feedback *feedback, const struct run *run, comparison_list comparisons, bool may_hold) {
    feedback->touched.len = 0;
    struct arena scratch = {0};
    trace_node_list functions = trace_sum_by_function(run->trace, &scratch);
    for (size_t i = 0; i < functions.len; i++)
        count_hits(feedback, functions.items[i]);
    arena_free(&scratch);
    LIST_PUSH(&feedback->arena, &feedback->holds, 0);
    uint8_t how = may_hold ? REACHED_IN_SUCCESS | REACHED_IN_FAILURE : REACHED_IN_FAILURE;
    bool is_new = has_new_outcome(feedback, comparisons);
    for (size_t i = 0; i < feedback->touched.len; i++) {
        struct mark *mark = feedback->touched.items[i];
        is_new |= (mark->reached & how) != how;
        mark->reached |= how;
        if (may_hold)
            contest(feedback, &mark->record, mark->hits);
        mark->hits = 0;
    }
    if (may_hold)
        contest_totals(feedback, run->result);
    if (is_new || feedback->holds.items[feedback->holds.len - 1])
        return is_new ? NEWS_PATH : NEWS_COUNT;
    feedback->holds.len--;
    return NEWS_NONE;
}

static uint64_t mix(uint64_t path, uint64_t step) {
    path = (path ^ step) * 0x9e3779b97f4a7c15;
    return path ^ path >> 29;
}

comparison_list comparisons_of(const struct trace *trace, struct arena *arena) {
    comparison_list found = {0};
    uint64_t *paths = ARENA_ARRAY(arena, uint64_t, trace->nodes.len);
    for (size_t i = 1; i < trace->nodes.len && found.len < OUTCOME_LIMIT; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        paths[i] = mix(paths[node->parent->id] + 1, node->offset);
        if (node->kind != TRACE_WASM)
            continue;
        const struct trace_wasm *wasm = (const struct trace_wasm *)node;
        uint64_t *flows = trace_flows(wasm);
        for (uint32_t j = 0; j < node->code->step_count; j++) {
            const struct trace_step *step = &node->code->steps[j];
            if (step->action == TRACE_STEP_COMPARE && flows[j])
                LIST_PUSH(arena, &found,
                          (struct comparison){mix(paths[i], step->offset), wasm->slots[step->slot].count,
                                              wasm->slots[step->slot + 1].count});
        }
        free(flows);
    }
    return found;
}

struct reach feedback_reach(struct feedback *feedback, const struct trace_call *call, struct pool *pool) {
    struct reach reach = {0};
    if (!call || !call->module || call->entry == TRACE_NO_FUNCTION)
        return reach;
    const struct vm_module *module = call->module->decoded;
    const struct mark *marks = marks_of(feedback, call->module);
    struct arena scratch = {0};
    struct intern functions = {0};
    intern_add(&functions, &scratch, SPAN_OF(call->entry));
    for (size_t i = 0; i < functions.keys.len; i++) {
        const struct vm_function *function = &module->functions[*(const uint32_t *)functions.keys.items[i].data];
        if (function->import)
            continue;
        struct vm_reader reader = vm_reader_of(module->bytes, function->code);
        for (struct vm_instruction in; vm_read_instruction(&reader, &in);) {
            if (in.opcode == VM_CALL)
                intern_add(&functions, &scratch, SPAN_OF(in.index));
            if (in.opcode == VM_I64_CONST)
                pool_add_word(pool, in.value);
            /* The trace has only the instructions that cost fuel, and a branch out of a function costs none. */
            if (vm_opcodes[in.opcode].fuel_class != VM_FUEL_FREE && in.opcode != VM_BR_IF && in.opcode != VM_ELSE) {
                reach.reachable++;
                reach.reached += marks[in.offset].reached != 0;
            }
        }
    }
    arena_free(&scratch);
    return reach;
}

void feedback_free(struct feedback *feedback) {
    for (size_t i = 0; i < feedback->modules.len; i++)
        free(feedback->modules.items[i].by_offset);
    trace_reader_free(&feedback->reader);
    arena_free(&feedback->arena);
}
