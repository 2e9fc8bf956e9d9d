/* search.c: --search, which searches from each call that the job measures. */
#include "uses/search.h"

#include "base/secret.h"
#include "base/text.h"
#include "shell/quote.h"

#include <inttypes.h>

#define DEFAULT_FOLDER "cost-search"

static const volatile sig_atomic_t *is_interrupted;

bool searching_is_interrupted(void) {
    return *is_interrupted;
}

struct searching *searching_begin(struct session *session, struct error *error) {
    struct job *job = &session->job;
    struct searching *searching = job->context = ARENA_NEW(session->arena, struct searching);
    const char *runs = option_value(session->options, OPTION_RUNS);
    *searching = (struct searching){session, .folder = job->save_case, .jobs.limit = session->engine.jobs};
    if (runs && !(word_to_number(runs, UINT32_MAX, &searching->runs, error) &&
                  (searching->runs || error_set(error, "it must be at least 1")))) {
        error_prefix(error, "--runs");
        return NULL;
    }
    if (!option_value(session->options, OPTION_SEARCH) || job->state_out ||
        option_value(session->options, OPTION_SWEEP)) {
        error_set(error, option_value(session->options, OPTION_SEARCH)
                             ? "--search makes many runs of its own, so it takes no --sweep and no --state-out"
                             : "--runs bounds a search, so it needs --search");
        return NULL;
    }
    searching->results.metric = session->metric == METRIC_COUNT ? METRIC_CPU : session->metric;
    searching->results.is_many = !job->only && session->options->command != COMMAND_PROFILE;
    session->report.data = &searching->results;
    session->engine.ceiling_is_networks = true;
    session->engine.view.needs = NEED_SOURCES;
    job->save_case = NULL;
    is_interrupted = jobs_catch_interrupt();
    return searching;
}

/* The command that repeats the worst input */

static bool is_repeated(enum option_id id) {
    return id != OPTION_SEARCH && id != OPTION_RUNS && id != OPTION_JOBS && id != OPTION_SAVE_CASE &&
           id != OPTION_SET && id != OPTION_INSTRUCTION_LIMIT && !option_is_for(id, COMMAND_COMPARE) &&
           strncmp(option_table[id].name, "rpc-", 4) != 0; /* which may be secret */
}

static void put_options(struct buf *command, const struct options *options, struct arena *arena) {
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        for (size_t i = 0; is_repeated(id) && i < options->values[id].len; i++) {
            const char *value = options->values[id].items[i];
            buf_printf(command, " --%s", option_table[id].name);
            if (id == OPTION_SIGNER || secret_is_in(value))
                value = arena_printf(arena, "%.*s=...", (int)strcspn(value, "="), value);
            if (option_table[id].kind != VALUE_NONE)
                put_shell_word(command, value);
        }
    }
}

/* Flags give every argument after the `--`. Any other source has arguments of its own, and --set changes them. */
static const char *repeat_command(const struct session *session, const struct found *found, uint64_t ceiling) {
    const struct options *options = session->options;
    bool has_flags = options->command == COMMAND_PROFILE && !session->job.envelope.len;
    struct buf command = {0};
    buf_put_text(&command, PACKAGE_NAME);
    if (options->command != COMMAND_PROFILE)
        put_shell_word(&command, command_table[options->command].name);
    for (size_t i = 0; i < options->operands.len; i++)
        put_shell_word(&command, options->operands.items[i]);
    put_options(&command, options, session->arena);
    if (found->id) {
        buf_put_text(&command, " --only");
        put_shell_word(&command, found->id);
    } else if (found->worst.reading.total.of[METRIC_CPU] > DEFAULT_CEILING) {
        buf_printf(&command, " --instruction-limit %" PRIu64, ceiling);
    }
    if (has_flags && !session->job.function)
        buf_printf(&command, " --fn %s", found->function);
    buf_put_text(&command, has_flags ? " --" : "");
    for (size_t i = 0; i < found->worst.args.len; i++) {
        const struct argument_text *argument = &found->worst.args.items[i];
        if (!has_flags && strcmp(argument->text, found->start.args.items[i].text) == 0 && !session->job.overrides.len)
            continue;
        buf_put_text(&command, has_flags ? "" : " --set");
        put_shell_word(&command,
                       arena_printf(session->arena, "%s%s=%s", has_flags ? "--" : "", argument->name, argument->text));
    }
    return text_safe(session->arena, buf_finish(&command, session->arena));
}

/* Searching */

struct errand {
    struct searching *searching;
    const struct search_input *input;
};

static void take_found(void *context, void *found) {
    struct searching *searching = context;
    LIST_PUSH(searching->session->arena, &searching->results.all, found);
}

static bool search(void *context, struct error *error) {
    const struct errand *errand = context;
    const struct session *session = errand->searching->session;
    const struct search_input *input = errand->input;
    struct found *found = search_call(input, session->arena, error);
    if (!found)
        return input->id && error_prefix(error, "%s", input->id);
    if (found->is_dearer && !input->is_in_scenario)
        found->repeat = repeat_command(session, found, input->ceiling);
    jobs_deliver(found_carry, found, take_found, errand->searching);
    return true;
}

bool searching_take(struct searching *searching, const struct measurement *measurement, const char *contract,
                    struct error *error) {
    struct session *session = searching->session;
    const struct invoke_contract_args *call = run_call(measurement->run);
    bool is_many = searching->results.is_many;
    if (!call || (is_many && *is_interrupted))
        return is_many || error_set(error, "--search needs a call of a contract's function");
    const char *id = measurement->step ? measurement->step->name : NULL;
    const char *folder = searching->folder ? searching->folder : DEFAULT_FOLDER;
    const char *function = arena_text(session->arena, call->function_name);
    const char *name = contract ? arena_printf(session->arena, "%s.%s", contract, function) : id ? id : function;
    if (is_many || !searching->folder)
        folder = arena_printf(session->arena, "%s/%s", folder, text_file_name(session->arena, span_of_text(name)));
    struct search_input input = {
        .world = measurement->world,
        .run = measurement->run,
        .profile = measurement->profile,
        .contract = contract,
        .id = id,
        .label = session->job.scenario ? id : "",
        .examples = &searching->examples,
        .metric = searching->results.metric,
        .ceiling = engine_verdict_ceiling(&session->engine, measurement->world),
        .runs = searching->runs,
        .seed = session->engine.seed,
        .is_interrupted = is_interrupted,
        .folder = folder,
        .wants_folder = searching->folder,
        .is_in_scenario = session->job.scenario,
    };
    struct errand errand = {searching, &input};
    if (!is_many)
        return search(&errand, error);
    jobs_start(&searching->jobs, search, &errand);
    return true;
}

bool searching_end(struct searching *searching, bool ok, struct error *error) {
    struct search_results *results = &searching->results;
    struct session *session = searching->session;
    ok = jobs_finish(&searching->jobs, session->arena, error) && ok;
    arena_free(&searching->examples.arena);
    if (!ok || !results->all.len)
        return ok && error_set(error, "no call was measured, so there is nothing to search from");
    results->was_interrupted = *is_interrupted;
    found_rank(results);
    return true;
}

static void take_example(void *searching, const struct invoke_contract_args *call) {
    examples_add(&((struct searching *)searching)->examples, call, NULL);
}

static bool take_measurement(void *searching, const struct measurement *measurement, struct error *error) {
    return searching_take(searching, measurement, NULL, error);
}

static bool run(struct session *session, struct error *error) {
    struct searching *searching = searching_begin(session, error);
    if (!searching)
        return false;
    session->engine.store.on_call = take_example;
    session->engine.store.on_call_context = searching;
    session->job.on_measure = take_measurement;
    return searching_end(searching, job_run(&session->engine, &session->job, error), error);
}

static bool applies(const struct options *options) {
    return option_value(options, OPTION_SEARCH) || option_value(options, OPTION_RUNS);
}

const struct use use_search = {applies, &search_report, run};
