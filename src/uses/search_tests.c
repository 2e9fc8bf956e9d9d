/* search_tests.c: `test --search`. A first pass over the suite gathers its calls as examples, and picks the dearest of
 * each function. A second searches from those. */
#include "sources/suite.h"
#include "uses/search.h"

struct choice {
    const char *id, *test;
    uint64_t cost;
};

struct suite_search {
    struct searching *searching;
    struct suite *suite;
    struct examples of_suite; /* the searching's own are those of the test at hand, which come first */
    const char *test;
    struct intern functions;
    LIST(struct choice) choices; /* numbered alike */
    bool has_searched;
};

static bool is_of_a_function(const struct test_call *call) {
    return !call->obstacle && call->recorded->kind == CALL_OF_FUNCTION;
}

static void take_example(struct examples *examples, const struct test_call *call) {
    if (is_of_a_function(call) && call->recorded->has_ended && call->recorded->outcome.type != SCV_ERROR)
        examples_add(examples, &call->recorded->call, call->contract);
}

/* The first pass */

static bool is_candidate(void *context, const struct test_call *call) {
    struct suite_search *search = context;
    take_example(&search->of_suite, call);
    return search->searching->results.is_many && is_of_a_function(call) && call->kind == CALLEE_OWN &&
           !searching_is_interrupted();
}

static bool weigh(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct suite_search *search = context;
    const struct test_call *call = search->suite->call;
    struct arena *arena = search->searching->session->arena;
    if (!measurement->run->result->ok || search->suite->replay->difference)
        return true;
    const char *name = arena_printf(&measurement->run->arena, "%s::%s", call->contract, call->function);
    struct choice choice = {call->id, call->full_test,
                            measurement->profile->total.of[search->searching->results.metric]};
    uint32_t index = intern_add(&search->functions, arena, span_of_text(name));
    if (index == search->choices.len)
        LIST_PUSH(arena, &search->choices, choice);
    else if (choice.cost > search->choices.items[index].cost)
        search->choices.items[index] = choice;
    return true;
}

/* The second */

static bool has_a_choice(void *context, const char *full_test) {
    const struct suite_search *search = context;
    for (size_t i = 0; i < search->choices.len && !searching_is_interrupted(); i++)
        if (strcmp(search->choices.items[i].test, full_test) == 0)
            return true;
    return false;
}

static bool is_chosen(void *context, const struct test_call *call) {
    struct suite_search *search = context;
    struct examples *examples = &search->searching->examples;
    if (!search->test || strcmp(search->test, call->full_test) != 0) {
        arena_free(&examples->arena);
        *examples = (struct examples){.wider = &search->of_suite};
    }
    search->test = call->full_test;
    take_example(examples, call);
    for (size_t i = 0; i < search->choices.len; i++)
        if (strcmp(search->choices.items[i].id, call->id) == 0)
            return true;
    return false;
}

static bool take_call(void *context, const struct measurement *measurement, struct error *error) {
    struct suite_search *search = context;
    search->has_searched = true;
    return searching_take(search->searching, measurement, search->suite->call->contract, error);
}

/* The job is played whole even for --only, as the calls before that one are wanted too. If it then comes to no call,
 * the source says why. */
static bool search_suite(struct suite_search *search, struct error *error) {
    struct session *session = search->searching->session;
    struct job *job = &session->job;
    const char *only = job->only;
    job->only = NULL;
    job->context = search;
    job->on_measure = weigh;
    search->suite->wants_call = is_candidate;
    if (!job_run(&session->engine, job, error))
        return false;
    if (only)
        LIST_PUSH(session->arena, &search->choices,
                  (struct choice){only, .test = arena_text(session->arena, span_make(only, strcspn(only, "@")))});
    job->on_measure = take_call;
    search->suite->wants_test = has_a_choice;
    search->suite->wants_call = is_chosen;
    if (!job_run(&session->engine, job, error))
        return false;
    job->only = only;
    return !only || search->has_searched || job_run(&session->engine, job, error);
}

static bool run(struct session *session, struct error *error) {
    struct suite_search search = {searching_begin(session, error), .suite = session->job.input};
    bool ok = search.searching && searching_end(search.searching, search_suite(&search, error), error);
    arena_free(&search.of_suite.arena);
    return ok;
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_TEST && use_search.applies(options);
}

const struct use use_search_tests = {applies, &search_report, run};
