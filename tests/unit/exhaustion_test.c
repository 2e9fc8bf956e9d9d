/* exhaustion_test.c: runs out of budget at each charge of a transaction in turn. Every run has to roll back and give a
 * profile that adds up, and under the sanitizers leak nothing. That is what keeps the host's longjmp safe. */
#include "../replay/audit.h"
#include "../replay/case.h"
#include "suite.h"

/* Every charge but fuel costs this. It is more than all of a run's fuel, and than any linear memory. */
enum { STEP = 1 << 24 };

static const char *const folders[] = {"tests/cases/sdk/call-with-auth", "tests/cases/sdk/token-transfer",
                                      "tests/cases/sdk/try-call"};

struct sweep {
    struct arena arena;
    struct test_case test;
    struct symbols *symbols;
};

static void start(struct sweep *sweep, const char *folder) {
    struct error error;
    ck_assert_msg(case_load(&sweep->test, &sweep->arena, folder, &error), "%s", error.message);
    sweep->test.input.modules = module_cache_new();
    sweep->symbols = symbols_new();
}

static void finish(struct sweep *sweep) {
    symbols_free(sweep->symbols);
    module_cache_free(sweep->test.input.modules);
    arena_free(&sweep->arena);
}

static void price_in_steps(struct cost_term *terms) {
    for (int type = 0; type < COST_TYPE_COUNT; type++)
        terms[type] = (struct cost_term){.constant = type == COST_WASM_INSN_EXEC ? terms[type].constant : STEP};
}

struct outcome {
    bool ok;
    uint64_t charges, fuel_cpu;
};

static struct outcome run(struct sweep *sweep, uint64_t cpu_limit, uint64_t memory_limit) {
    struct host_input input = sweep->test.input;
    input.cpu_limit = cpu_limit;
    sweep->test.ledger->settings.limits.memory_bytes = memory_limit;
    input.trace = trace_new(TRACE_TIMELINE);
    struct host_result *result = host_run(&input);
    const char *fault = audit_rollback(result);
    fault = fault ? fault : audit_profile(&input, result, sweep->symbols);
    if (!result->ok && !(result->error.type == SCE_BUDGET && (result->out_of_cpu || result->out_of_memory)))
        fault = result->cause;
    if (fault)
        ck_abort_msg("with %ju CPU and %ju memory: %s", (uintmax_t)cpu_limit, (uintmax_t)memory_limit, fault);

    struct outcome outcome = {result->ok, .fuel_cpu = result->costs[COST_WASM_INSN_EXEC].cpu};
    for (int type = 0; type < COST_TYPE_COUNT; type++)
        outcome.charges += type == COST_WASM_INSN_EXEC ? 0 : result->costs[type].iterations;
    host_result_free(result);
    trace_free(input.trace);
    return outcome;
}

START_TEST(cpu_runs_out_at_each_charge) {
    struct sweep sweep = {0};
    start(&sweep, folders[_i]);
    price_in_steps(sweep.test.ledger->settings.cpu);
    struct outcome whole = run(&sweep, UINT64_MAX, UINT64_MAX);
    ck_assert(whole.ok && whole.fuel_cpu < STEP);
    for (uint64_t paid = 0, fuel_cpu = 0; paid < whole.charges; paid++) {
        struct outcome cut = run(&sweep, paid * STEP + whole.fuel_cpu, UINT64_MAX);
        ck_assert(!cut.ok && cut.charges > paid);
        if (cut.fuel_cpu > fuel_cpu) /* WASM ran since the charge before, so let its fuel run out too */
            ck_assert(!run(&sweep, paid * STEP + cut.fuel_cpu - 1, UINT64_MAX).ok);
        fuel_cpu = cut.fuel_cpu;
    }
    ck_assert(run(&sweep, whole.charges * STEP + whole.fuel_cpu, UINT64_MAX).ok);
    finish(&sweep);
}
END_TEST

/* Linear memory is given back, so after a call a few charges fit that set no new peak. */
START_TEST(memory_runs_out_at_each_charge) {
    struct sweep sweep = {0};
    start(&sweep, folders[_i]);
    price_in_steps(sweep.test.ledger->settings.memory);
    struct outcome whole = run(&sweep, UINT64_MAX, UINT64_MAX);
    uint64_t paid = 0;
    while (paid <= whole.charges && !run(&sweep, UINT64_MAX, paid * STEP).ok)
        paid++;
    ck_assert(paid <= whole.charges && paid + 10 > whole.charges);
    finish(&sweep);
}
END_TEST

SUITE(exhaustion) {
    tcase_add_loop_test(tests, cpu_runs_out_at_each_charge, 0, COUNT_OF(folders));
    tcase_add_loop_test(tests, memory_runs_out_at_each_charge, 0, COUNT_OF(folders));
}
