/* budget.c: the charges that may saturate or fail, refunds, and the totals.
 *
 * What each function mirrors in the real host:
 *   budget_price = budget/model.rs: evaluate
 *   charge_on = budget.rs: charge, bulk_charge; budget/dimension.rs: charge, check_budget_limit
 *   budget_charge_fuel = vm/fuel_refillable.rs: return_fuel_to_host
 *   budget_refund = budget.rs: refund_mem_bytes
 *   charge_alloc, charge_copy = host/metered_clone.rs: charge_heap_alloc, charge_shallow_copy
 *   charge_list, charge_items = host/metered_clone.rs: charge_bulk_init_cpy, charge_for_substructure
 *   charge_fallible_list = host/metered_clone.rs: metered_collect
 *   charge_visit = host_object.rs: visit_obj_untyped */
#include "host/budget.h"

static uint64_t add(uint64_t a, uint64_t b) {
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

static uint64_t multiply(uint64_t a, uint64_t b) {
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

void budget_start(struct host *h) {
    const struct network_settings *settings = h->input->settings;
    h->budget.cpu_limit = h->input->cpu_limit;
    h->budget.memory_limit = settings->limits.memory_bytes;
    for (size_t type = 0; type < COST_TYPE_COUNT; type++)
        h->budget.models[type] = (struct cost_model){settings->cpu[type], settings->memory[type]};
}

void budget_finish(struct host *h) {
    struct host_result *result = h->result;
    result->cpu = h->budget.cpu;
    result->peak_memory = MAX(h->budget.peak_memory, h->budget.memory);
    result->costs[COST_WASM_INSN_EXEC] = h->budget.fuel;
    for (size_t i = 0; i < h->trace->nodes.len; i++)
        trace_add_tallies(h->trace->nodes.items[i], result->costs);
}

/* The network gives a linear term in 128ths. */
uint64_t budget_price(struct cost_term term, uint64_t iterations, uint64_t input) {
    return add(multiply(term.constant, iterations), multiply(multiply(term.linear, input), iterations) >> 7);
}

/* A charge that passes the CPU limit leaves its memory uncounted. */
static void charge_on(struct host *h, struct trace_tally *tally, enum cost_type type, uint64_t iterations,
                      uint64_t input) {
    struct budget *budget = &h->budget;
    tally->iterations = add(tally->iterations, iterations);
    tally->inputs = add(tally->inputs, multiply(input, iterations));

    uint64_t cpu = budget_price(budget->models[type].cpu, iterations, input);
    tally->cpu = add(tally->cpu, cpu);
    budget->cpu = add(budget->cpu, cpu);
    if (budget->cpu > budget->cpu_limit) {
        h->result->out_of_cpu = true;
        host_raise(h, SCE_BUDGET, SCEC_EXCEEDED_LIMIT, "the call ran out of CPU instructions");
    }

    uint64_t memory = budget_price(budget->models[type].memory, iterations, input);
    tally->mem = add(tally->mem, memory);
    budget->memory = add(budget->memory, memory);
    if (budget->memory > budget->memory_limit) {
        h->result->out_of_memory = true;
        host_raise(h, SCE_BUDGET, SCEC_EXCEEDED_LIMIT, "the call ran out of memory");
    }
}

void budget_charge_many(struct host *h, enum cost_type type, uint64_t iterations, uint64_t input) {
    charge_on(h, trace_current_tally(h->trace, type), type, iterations, input);
}

void budget_charge_fuel(struct host *h, uint64_t fuel) {
    struct budget *budget = &h->budget;
    const struct cost_model *model = &budget->models[COST_WASM_INSN_EXEC];
    uint64_t cpu = multiply(model->cpu.constant, fuel), memory = multiply(model->memory.constant, fuel);
    if (budget_spend(budget, cpu, memory)) {
        budget->fuel.iterations += fuel;
        budget->fuel.cpu += cpu;
        budget->fuel.mem += memory;
        return;
    }
    charge_on(h, &h->budget.fuel, COST_WASM_INSN_EXEC, fuel, 0);
}

/* Only a refund lowers the count, so only here can it have peaked. */
void budget_refund(struct host *h, uint64_t memory) {
    struct budget *budget = &h->budget;
    budget->peak_memory = MAX(budget->peak_memory, budget->memory);
    memory = MIN(memory, budget->memory);
    budget->memory -= memory;
    budget->refunded += memory;
}

void charge_alloc(struct host *h, uint64_t size) {
    budget_charge(h, COST_MEM_ALLOC, size);
}

void charge_copy(struct host *h, uint64_t size) {
    budget_charge(h, COST_MEM_CPY, size);
}

void charge_compare(struct host *h, uint64_t size) {
    budget_charge(h, COST_MEM_CMP, size);
}

void charge_visit(struct host *h) {
    budget_charge(h, COST_VISIT_OBJECT, 0);
}

void charge_items(struct host *h, uint64_t count, uint64_t item_size) {
    uint64_t size = multiply(count, item_size);
    charge_alloc(h, size);
    charge_copy(h, size);
}

void charge_list(struct host *h, uint64_t count, uint64_t item_size) {
    charge_copy(h, SIZE_LIST);
    charge_items(h, count, item_size);
}

/* Rust collects such a list as a Result of Results, and the real host charges for the error that each could hold. */
void charge_fallible_list(struct host *h, uint64_t count, uint64_t item_size) {
    charge_copy(h, SIZE_LIST + SIZE_HOST_ERROR);
    charge_items(h, count, item_size + SIZE_HOST_ERROR);
}
