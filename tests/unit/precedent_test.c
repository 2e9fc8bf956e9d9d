/* precedent_test.c: a call that is guessed from a precedent is the one that discovery makes. */
#include "scenario/play.h"
#include "suite.h"
#include "tx/discover.h"

struct stage {
    struct arena arena;
    struct store store;
    struct world world;
    size_t steps;
};

static struct world *open_world(void *context, const char *state, struct error *error) {
    (void)state, (void)error;
    struct stage *stage = context;
    world_init(&stage->world, &stage->arena, ledger_new(&stage->arena), &stage->store);
    return &stage->world;
}

static void assert_same(const char *name, const struct run *run, const struct run *plain) {
    const struct host_result *a = run->result, *b = plain->result;
    ck_assert_msg(xdr_equal(&xdr_transaction_envelope, &run->envelope, &plain->envelope), "%s: transaction", name);
    ck_assert_msg(a->ok == b->ok && span_equal(a->value_xdr, b->value_xdr), "%s: result", name);
    ck_assert_msg(a->ok || strcmp(a->cause, b->cause) == 0, "%s: cause", name);
    ck_assert_msg(a->peak_memory == b->peak_memory && !memcmp(a->costs, b->costs, sizeof a->costs), "%s: costs", name);
    ck_assert_msg(run->trace->nodes.len == plain->trace->nodes.len, "%s: trace", name);
}

static bool check_step(void *context, struct run *run, const struct measure *measure, struct error *error) {
    struct stage *stage = context;
    struct span name = span_of_text(measure->name);
    struct run plain = {.ceiling = run->ceiling};
    const struct hash *source = span_starts_with(name, "long-signed") ? run_source(run) : NULL;
    ck_assert(discover_call(&stage->world, &plain, &run_operation(run)->host_function, source, measure->name, error));
    ck_assert(run_meter(&stage->world, &plain, TRACE_COUNTS, error));
    assert_same(measure->name, run, &plain);
    run_free(&plain);
    ck_assert_msg(measure->as_expected, "%s: %s", measure->name, run->result->ok ? "no error" : run->result->cause);
    ck_assert_msg(span_starts_with(name, "any") || run->result->guess_held == span_starts_with(name, "guessed"),
                  "%s went the other way", measure->name);
    stage->steps++;
    return true;
}

START_TEST(a_guess_holds_only_if_discovery_would_find_the_same) {
    struct stage stage = {0};
    struct scenario scenario = {0};
    struct error error = {{0}};
    store_open(&stage.store);
    struct play play = {
        &scenario,         .ceiling = 100000000,     .verdict_ceiling = 100000000, .trace_mode = TRACE_COUNTS,
        .context = &stage, .open_world = open_world, .on_measure = check_step};
    bool ok = scenario_load(&scenario, "tests/unit/precedents.scenario", &stage.arena, &error) &&
              scenario_play(&play, &error);
    ck_assert_msg(ok, "%s", error.message);
    ck_assert_uint_gt(stage.steps, 40);
    store_close(&stage.store);
    arena_free(&stage.arena);
}
END_TEST

SUITE(precedent) {
    tcase_add_test(tests, a_guess_holds_only_if_discovery_would_find_the_same);
}
