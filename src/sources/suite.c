/* suite.c: the calls that a workspace's tests make. */
#include "sources/suite.h"

#include "base/notice.h"
#include "base/suggest.h"
#include "base/text.h"
#include "shell/jobs.h"
#include "sources/source.h"
#include "spec/spec.h"
#include "symbols/symbols.h"

struct playing {
    struct task *task;
    struct suite *suite;
    size_t count; /* of calls so far */
    struct cast cast;
    size_t journals, modules; /* that it has come to, and that the first process knows of */
};

static bool applies(const struct options *options) {
    return options->command == COMMAND_TEST || (options->command == COMMAND_TUNE && !options->operands.len);
}

/* Cargo. */

static word_list values_of(const struct options *options, enum option_id id) {
    return (word_list){options->values[id].items, options->values[id].len, options->values[id].len};
}

/* `testutils` is the SDK's for tests, and does not compile to WASM. */
static void add_features(const char *features, struct arena *arena, struct cargo_request *request) {
    for (const char *at = features; *at; at += strspn(at, ", ")) {
        const char *feature = arena_text(arena, span_make(at, strcspn(at, ", ")));
        at += strlen(feature);
        if (!strstr(feature, "testutils"))
            LIST_PUSH(arena, &request->features, feature);
    }
}

void suite_requests(const struct options *options, struct arena *arena, struct cargo_request *request,
                    struct test_request *tests) {
    *request = (struct cargo_request){.packages = values_of(options, OPTION_PACKAGE),
                                      .excluded = values_of(options, OPTION_EXCLUDE),
                                      .whole_workspace = option_value(options, OPTION_WORKSPACE),
                                      .manifest_path = option_value(options, OPTION_MANIFEST_PATH),
                                      .profile = option_value(options, OPTION_CARGO_PROFILE)};
    *tests = (struct test_request){.filter = options->operands.len ? options->operands.items[0] : NULL,
                                   .arguments = {options->tail.items, options->tail.len, options->tail.len}};
    word_list features = values_of(options, OPTION_FEATURES);
    for (size_t i = 0; i < features.len; i++) {
        add_features(features.items[i], arena, request);
        WORDS_ADD(arena, &tests->flags, "--features", features.items[i]);
    }
    static const enum option_id flags[] = {OPTION_NO_DEFAULT_FEATURES, OPTION_LOCKED, OPTION_OFFLINE, OPTION_RELEASE};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        const char *flag = arena_printf(arena, "--%s", option_table[flags[i]].name);
        if (option_value(options, flags[i]))
            LIST_PUSH(arena, &tests->flags, flag);
        if (option_value(options, flags[i]) && flags[i] != OPTION_RELEASE)
            LIST_PUSH(arena, &request->others, flag);
    }
}

static bool record(struct engine *engine, const struct job *job, struct suite *suite, struct error *error) {
    struct cargo_request request;
    struct test_request tests;
    suite_requests(engine->options, &engine->arena, &request, &tests);
    suite->is_partial = test_request_is_partial(&tests);
    suite->recorder = ARENA_NEW(&engine->arena, struct recorder);
    if (!recorder_open(suite->recorder, &engine->arena, &request, &tests, error))
        return false;
    symbols_trust(engine->store.symbols, suite->recorder->workspace.root);
    return recorder_record(suite->recorder, job->only, &suite->recording, error);
}

/* A stored recording is priced whole. */
static bool chooses_tests(const struct options *options) {
    return options->operands.len || options->tail.len || option_value(options, OPTION_PACKAGE) ||
           option_value(options, OPTION_EXCLUDE);
}

/* Playing. */

static struct replay *replay_of(const struct playing *playing, const struct test_call *call, enum trace_mode mode,
                                struct error *error) {
    struct task *task = playing->task;
    struct engine *engine = task->engine;
    struct replay_input input = {call,         &engine->store, engine_ceiling(engine, task->world),
                                 engine->seed, mode,           task->amendments};
    struct replay *replay = replay_call(&input, error);
    if (!replay)
        error_prefix(error, "%s", call->id);
    return replay;
}

static bool override_arguments(struct task *task, struct replay *replay, struct error *error) {
    const struct recorded_call *recorded = replay->input.call->recorded;
    struct invoke_contract_args call = recorded->call;
    if (recorded->kind != CALL_OF_FUNCTION)
        return error_set(error, "a constructor's arguments cannot be varied");
    return task_override_arguments(task, &call, &replay->arena, error) && replay_with(replay, call.args, error);
}

/* A call that ends otherwise than in its test says so first, and has only lower bounds. */
static bool measure(struct task *task, struct replay *replay, struct error *error) {
    const struct test_call *call = replay->input.call;
    struct world *usual = task->world;
    task->world = &replay->world;
    bool ok = !task->job->overrides.len || override_arguments(task, replay, error);
    struct measure step = {.name = call->id, .expects_error = replay->test_failed, .as_expected = true};
    step.failure = replay->difference;
    if (replay->difference)
        run_leave_out(&replay->run, false, "These are not the figures of the call that the test made.");
    ok = ok && task_measure(task, &replay->run, &step, error);
    task->world = usual;
    return ok;
}

static void pass_on_callees(const struct playing *playing, const struct trace *trace) {
    for (size_t i = 0; playing->suite->on_reached && i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        if (node->kind != TRACE_CONTRACT || !node->call->module)
            continue;
        const struct role *role = cast_code(&playing->cast, SPAN_OF(node->call->module->hash));
        if (role)
            playing->suite->on_reached(playing->task->job->context, role->name, node->call->function, true);
    }
}

static void *carry_code(struct packet *packet, void *data) {
    struct known_code *code = packet_bytes(packet, data, sizeof *code);
    code->wasm.data = packet_bytes(packet, code->wasm.data, code->wasm.len);
    return code;
}

static void name_code(void *symbols, void *data) {
    const struct known_code *code = data;
    symbols_of(symbols, code->wasm, code->hash);
}

/* The first process warns at the end of each module's twin, so it has to know of those that only a job ran. */
static void pass_on_modules(struct playing *playing) {
    struct symbols *symbols = playing->task->engine->store.symbols;
    for (struct known_code code; symbols_known_code(symbols, playing->modules, &code); playing->modules++)
        jobs_deliver(carry_code, &code, name_code, symbols);
}

static bool play_call(void *context, const struct test_call *call, struct error *error) {
    struct playing *playing = context;
    struct task *task = playing->task;
    const struct job *job = task->job;
    struct suite *suite = playing->suite;
    if ((job->only && strcmp(call->id, job->only) != 0) ||
        (suite->wants_call && !suite->wants_call(job->context, call)) || !jobs_claim())
        return true;
    playing->count++;
    if (call->obstacle && job->only)
        return error_set(error, "%s cannot be priced. %s", call->id, call->obstacle);
    if (call->obstacle) {
        if (suite->on_obstacle)
            suite->on_obstacle(job->context, call);
        return true;
    }
    suite->call = call;
    suite->replay = replay_of(playing, call, engine_trace_mode(task->engine), error);
    bool ok = suite->replay && measure(task, suite->replay, error);
    if (ok)
        pass_on_callees(playing, suite->replay->run.trace);
    pass_on_modules(playing);
    replay_free(suite->replay);
    suite->call = NULL;
    return ok;
}

static bool is_asked_for(const struct playing *playing, const char *full_test) {
    const struct job *job = playing->task->job;
    if (job->only)
        return span_starts_with(span_of_text(job->only), full_test) && job->only[strlen(full_test)] == '@';
    return !playing->suite->wants_test || playing->suite->wants_test(job->context, full_test);
}

static bool wants_test(void *context, const char *full_test) {
    struct playing *playing = context;
    playing->journals++;
    if (!is_asked_for(playing, full_test))
        return false;
    notice(NOTICE_PROGRESS, "%spricing test %zu of %zu, %s", playing->task->job->progress, playing->journals,
           playing->suite->recording.journals.len, full_test);
    return true;
}

static void pass_on_reached(void *context, const char *contract, struct span function) {
    const struct playing *playing = context;
    if (playing->suite->on_reached)
        playing->suite->on_reached(playing->task->job->context, contract, function, false);
}

static bool play_deployments(struct task *task, struct cast *cast, struct error *error) {
    struct suite *suite = task->job->input;
    for (const struct suite_contract *at = suite->recording.contracts.items; at < LIST_END(suite->recording.contracts);
         at++) {
        struct measure step = {.name = arena_printf(cast->arena, "%s::(deploy)", at->name), .as_expected = true};
        suite->deployed = at;
        if (at->is_chosen && !cast_contract(cast, at)->fault && !task_measure_code(task, at->code, &step, error))
            return false;
    }
    return true;
}

static bool begin(struct playing *playing, struct error *error) {
    struct task *task = playing->task;
    playing->cast = (struct cast){&task->engine->arena, &playing->suite->recording, .store = &task->engine->store};
    task->world = engine_world(task->engine, NULL, &task->arena, error);
    return task->world;
}

static bool play_tests(void *context, struct error *error) {
    struct playing *playing = context;
    return calls_visit(&playing->cast, playing->task->engine->ledger,
                       &(struct call_visitor){playing, wants_test, play_call, pass_on_reached}, error);
}

/* With any of these options, a call acts on the world outside, or what it says depends on the code that ran before. */
static bool can_share(const struct playing *playing) {
    const struct engine *engine = playing->task->engine;
    const struct job *job = playing->task->job;
    return playing->suite->may_share && !job->only && !job->save_case && !job->amendments.len &&
           !engine->store.remote && !option_value(engine->options, OPTION_DEBUG);
}

/* The contracts are paired with their twins and their source first. So that is done once, and each job knows the same
 * of them, whichever calls it gets. Each job reads every journal, which is little beside the calls. */
static bool share_calls(struct playing *playing, struct error *error) {
    const struct suite_recording *recording = &playing->suite->recording;
    const struct engine *engine = playing->task->engine;
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++)
        cast_contract(&playing->cast, at);
    for (const struct suite_contract *at = recording->contracts.items; at < LIST_END(recording->contracts); at++) {
        const struct role *role = cast_contract(&playing->cast, at);
        if (role->module)
            symbols_of(engine->store.symbols, role->code.code, role->code.hash.bytes);
    }
    symbols_warning(engine->store.symbols, 0);
    while (symbols_known_code(engine->store.symbols, playing->modules, &(struct known_code){0}))
        playing->modules++;
    return jobs_share(engine->jobs, play_tests, playing, error);
}

static bool play(struct task *task, struct error *error) {
    struct playing playing = {.task = task, .suite = task->job->input};
    if (!begin(&playing, error) || !(can_share(&playing) ? share_calls(&playing, error) : play_tests(&playing, error)))
        return false;
    if (task->job->only && !playing.count)
        return error_set(error, "the tests made no call %s; `test --format json` lists their ids",
                         text_excerpt(&task->arena, span_of_text(task->job->only)));
    return !playing.suite->wants_deployments || play_deployments(task, &playing.cast, error);
}

/* --only CONTRACT::FUNCTION. */

struct choosing {
    struct playing playing;
    struct span wanted;
    enum metric metric;
    struct suggestion nearest;
    const char *id;
    int rank; /* of that call: one that succeeded outranks one that failed, and so on */
    uint64_t cost;
};

static bool is_named(struct choosing *choosing, const struct test_call *call) {
    struct buf name = {0};
    buf_printf(&name, "%s::%s", call->contract, call->function);
    suggest_offer(&choosing->nearest, buf_span(&name));
    bool matches =
        spec_name_matches(buf_span(&name), choosing->wanted) || spec_name_matches(choosing->wanted, buf_span(&name));
    buf_free(&name);
    return matches;
}

static bool weigh_call(void *context, const struct test_call *call, struct error *error) {
    struct choosing *choosing = context;
    if (!is_named(choosing, call))
        return true;
    int rank = 1;
    uint64_t cost = 0;
    if (!call->obstacle) {
        struct replay *replay = replay_of(&choosing->playing, call, TRACE_COUNTS, error);
        struct measurement measurement = {.world = replay ? &replay->world : NULL, .run = replay ? &replay->run : NULL};
        bool ok = replay && engine_measure(choosing->playing.task->engine, &measurement, &replay->arena, error);
        if (ok) {
            rank = replay->difference ? 2 : replay->test_failed ? 3 : 4;
            cost = measurement.profile->total.of[choosing->metric];
        }
        replay_free(replay);
        if (!ok)
            return false;
    }
    if (rank > choosing->rank || (rank == choosing->rank && cost > choosing->cost)) {
        choosing->id = call->id;
        choosing->rank = rank;
        choosing->cost = cost;
    }
    return true;
}

static bool choose_call(struct engine *engine, struct job *job, struct error *error) {
    const char *metric = option_value(engine->options, OPTION_METRIC);
    struct task task = {.engine = engine, .job = job};
    struct choosing choosing = {{.task = &task, .suite = job->input},
                                span_of_text(job->only),
                                metric ? metric_named(span_of_text(metric)) : METRIC_CPU,
                                .nearest.typed = span_of_text(job->only)};
    for (size_t i = 0; i < job->amendments.len; i++)
        LIST_PUSH(&task.arena, &task.amendments, job->amendments.items[i]);
    struct call_visitor visitor = {&choosing, wants_test, weigh_call, NULL};
    job->only = NULL;
    bool ok = begin(&choosing.playing, error) && calls_visit(&choosing.playing.cast, engine->ledger, &visitor, error) &&
              (choosing.id ||
               error_set(error, "no test calls `%s`%s", text_excerpt(&task.arena, choosing.wanted),
                         *suggest_text(&choosing.nearest) ? suggest_text(&choosing.nearest)
                                                          : "; --only takes CONTRACT::FUNCTION, or the id of a call"));
    job->only = choosing.id;
    arena_free(&task.arena);
    return ok;
}

static bool load(struct engine *engine, struct job *job, struct error *error) {
    struct suite *suite = job->input = ARENA_NEW(&engine->arena, struct suite);
    const char *folder = option_value(engine->options, OPTION_RECORDING);
    engine->ceiling_is_networks = true;
    if ((option_value(engine->options, OPTION_SWEEP) || job->overrides.len) && !job->only)
        return error_set(error, "--set and --sweep vary one call: choose it with --only CONTRACT::FUNCTION");
    if (job->only && (option_value(engine->options, OPTION_UPDATE) || option_value(engine->options, OPTION_BASELINE)))
        return error_set(error,
                         "--only shows one call, and has no baseline; a FILTER or -p holds some tests to theirs");
    if (folder && chooses_tests(engine->options))
        return error_set(error, "--recording runs no tests, so it takes no FILTER, -p, --exclude or words after `--`; "
                                "--only chooses one of its calls");
    if (folder ? !recording_load(&suite->recording, &engine->arena, folder, error) : !record(engine, job, suite, error))
        return false;
    return !job->only || strchr(job->only, '@') || choose_call(engine, job, error);
}

const struct source source_suite = {applies, load, play};
