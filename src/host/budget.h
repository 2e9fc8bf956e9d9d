/* budget.h: prices host work in CPU instructions and memory bytes.
 * A charge is recorded before the limit is checked, so a run that goes over still shows where. It then raises
 * Budget/ExceededLimit, and so does every later charge while the total is over. */
#pragma once

#include "host/state.h"

void budget_start(struct host *h);

/* Puts the totals and the tallies into the result. */
void budget_finish(struct host *h);

/* What `iterations` with `input` each cost under one term. It saturates. */
uint64_t budget_price(struct cost_term term, uint64_t iterations, uint64_t input);

/* One charge of many iterations, which rounds once. */
void budget_charge_many(struct host *h, enum cost_type type, uint64_t iterations, uint64_t input);

/* WasmInsnExec, which the trace's WASM nodes have counted already. */
void budget_charge_fuel(struct host *h, uint64_t fuel);

void budget_refund(struct host *h, uint64_t memory);

/* The price of one iteration; false if it is too high to work out the quick way. */
static inline bool budget_quote(const struct budget *budget, enum cost_type type, uint64_t input, uint64_t *cpu,
                                uint64_t *memory) {
    const struct cost_model *model = &budget->models[type];
    if (UNLIKELY(__builtin_mul_overflow(model->cpu.linear, input, cpu) ||
                 __builtin_mul_overflow(model->memory.linear, input, memory)))
        return false;
    *cpu = model->cpu.constant + (*cpu >> 7);
    *memory = model->memory.constant + (*memory >> 7);
    return true;
}

/* Adds to the totals, if both stay within their limits. */
static inline bool budget_spend(struct budget *budget, uint64_t cpu, uint64_t memory) {
    if (UNLIKELY(__builtin_add_overflow(budget->cpu, cpu, &cpu) || cpu > budget->cpu_limit ||
                 __builtin_add_overflow(budget->memory, memory, &memory) || memory > budget->memory_limit))
        return false;
    budget->cpu = cpu;
    budget->memory = memory;
    return true;
}

/* One iteration. The input is 0 for a type that takes none. */
static inline void budget_charge(struct host *h, enum cost_type type, uint64_t input) {
    uint64_t cpu, memory;
    if (budget_quote(&h->budget, type, input, &cpu, &memory) && budget_spend(&h->budget, cpu, memory))
        trace_charge(h->trace, type, 1, input, cpu, memory);
    else
        budget_charge_many(h, type, 1, input);
}

/* The charges of which most others are made. Sizes are those of sizes.h. */

void charge_alloc(struct host *h, uint64_t size);
void charge_copy(struct host *h, uint64_t size);
void charge_compare(struct host *h, uint64_t size);
void charge_visit(struct host *h);

/* A new list of `count` items, or the clone of a list of plain items. */
void charge_list(struct host *h, uint64_t count, uint64_t item_size);

/* A new list whose items are made by steps that can fail. */
void charge_fallible_list(struct host *h, uint64_t count, uint64_t item_size);

/* The items of a list that is cloned as part of something else. */
void charge_items(struct host *h, uint64_t count, uint64_t item_size);
