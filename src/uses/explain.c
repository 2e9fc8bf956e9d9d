/* explain.c: the subcommand `explain`, which finds the calls behind a failed budget of soroban-budget-assert, and
 * profiles them. It looks for budget.toml and for Cargo's target folder as that tool does, upwards from here. */
#include "base/file.h"
#include "base/notice.h"
#include "base/secret.h"
#include "base/text.h"
#include "base/toml.h"
#include "cargo/workspace.h"
#include "regress/explanation.h"
#include "sources/source.h"
#include "tx/envelope.h"
#include "uses/use.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { SMALL_FILE_LIMIT = 4 << 20, SAVED_CALL_SCHEMA = 1 };

/* What a test says of a call that it saved. */
struct saved_call {
    const char *folder;
    const struct json *json;
};

typedef LIST(struct saved_call) saved_calls;

struct build {
    const char *path;
    uint64_t size;
};

struct inquiry {
    struct session *session;
    struct arena *arena;
    struct job job;          /* what the options say of every call */
    const char *target;      /* Cargo's folder */
    const char *config_path; /* null if there is no budget.toml */
    const struct json *config;
    LIST(struct build) builds[2]; /* by target */
    const char *calls_folder;     /* null until it is read */
    struct intern tests;
    LIST(saved_calls) saved; /* numbered alike */
    explanations all;
    struct explanation *current;
};

/* Files */

static bool exists(const char *path) {
    return stat(path, &(struct stat){0}) == 0;
}

static uint64_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* The path is relative, so that a report does not depend on where the project is. */
static const char *find_upwards(struct arena *arena, const char *folder, const char *name) {
    for (struct stat here, above;; folder = arena_printf(arena, "%s../", folder)) {
        const char *path = arena_printf(arena, "%s%s", folder, name);
        if (exists(path))
            return path;
        if (stat(arena_printf(arena, "%s.", folder), &here) != 0 ||
            stat(arena_printf(arena, "%s..", folder), &above) != 0 ||
            (here.st_dev == above.st_dev && here.st_ino == above.st_ino))
            return NULL;
    }
}

/* From the current folder, and then from the report's. */
static const char *find_near(const struct inquiry *inquiry, const char *name) {
    const char *report = inquiry->session->options->operands.items[0], *slash = strrchr(report, '/');
    const char *found = find_upwards(inquiry->arena, "", name);
    if (found || !slash)
        return found;
    return find_upwards(inquiry->arena, arena_text(inquiry->arena, span_make(report, slash + 1 - report)), name);
}

/* Shorter first, so that numbered folders are in order. */
static int by_length_and_name(const struct dirent **a, const struct dirent **b) {
    int order = ORDER(strlen((*a)->d_name), strlen((*b)->d_name));
    return order ? order : strcmp((*a)->d_name, (*b)->d_name);
}

/* The paths that are `depth` levels below a folder. */
static void list_below(struct arena *arena, const char *folder, int depth, word_list *paths) {
    if (!depth) {
        LIST_PUSH(arena, paths, folder);
        return;
    }
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, by_length_and_name);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            list_below(arena, arena_printf(arena, "%s/%s", folder, entries[i]->d_name), depth - 1, paths);
        free(entries[i]);
    }
    free((void *)entries);
}

static void list_builds(struct inquiry *inquiry) {
    static const char *const targets[] = {"wasm32-unknown-unknown", "wasm32v1-none"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        word_list paths = {0};
        list_below(inquiry->arena, arena_printf(inquiry->arena, "%s/%s", inquiry->target, targets[i]), 2, &paths);
        for (const char **path = paths.items; path < LIST_END(paths); path++)
            if (strrchr(*path, '.') && strcmp(strrchr(*path, '.'), ".wasm") == 0)
                LIST_PUSH(inquiry->arena, &inquiry->builds[i], (struct build){*path, size_of(*path)});
    }
}

/* The size says which build was measured, even of a library that is not named after its package. */
static const char *find_wasm(const struct inquiry *inquiry, const char *package, uint64_t size, bool for_test,
                             struct error *error) {
    if (inquiry->job.target.wasm)
        return inquiry->job.target.wasm;
    const char *name = arena_printf(inquiry->arena, "%s.wasm", crate_name_of(inquiry->arena, span_of_text(package)));
    const char *best = NULL;
    int best_score = 1;
    for (size_t i = 0; i < COUNT_OF(inquiry->builds); i++) {
        size_t target = for_test ? 1 - i : i;
        for (const struct build *at = inquiry->builds[target].items; at < LIST_END(inquiry->builds[target]); at++) {
            int score = 4 * (size && at->size == size) + 2 * (strcmp(strrchr(at->path, '/') + 1, name) == 0) +
                        !!strstr(at->path + strlen(inquiry->target), "/release/");
            best = score > best_score ? at->path : best;
            best_score = MAX(best_score, score);
        }
    }
    if (!best)
        error_set(error, "there is no %s in %s/wasm32*/*: build it, or name it with --wasm", name, inquiry->target);
    return best;
}

static bool load_config(struct inquiry *inquiry, struct error *error) {
    struct span text;
    inquiry->config_path = find_near(inquiry, "budget.toml");
    return !inquiry->config_path ||
           (file_read_text(inquiry->arena, inquiry->config_path, SMALL_FILE_LIMIT, &text, error) &&
            ((inquiry->config = toml_parse(inquiry->arena, text, error)) ||
             error_prefix(error, "%s", inquiry->config_path)));
}

/* Profiling */

static enum metric metric_of(const struct inquiry *inquiry, const struct budget_failure *failure) {
    return inquiry->session->metric == METRIC_COUNT ? failure->rows.items[0].metric->metric : inquiry->session->metric;
}

static bool keep_profile(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct inquiry *inquiry = context;
    struct explanation *explanation = inquiry->current;
    struct report *report = &inquiry->session->report;
    enum metric metric = metric_of(inquiry, explanation->failure);
    explanation->part = report->parts.all.len;
    explanation->profile = report_add_profile(report, explanation->name, measurement->profile, metric)->profile;
    if (!profile_passed(measurement->profile)) {
        report->outcome = MAX(report->outcome, OUTCOME_CALL_FAILED);
        report_complain_of(report, measurement->profile);
    }
    return true;
}

static bool profile(struct inquiry *inquiry, struct job *job, struct explanation *explanation, struct error *error) {
    explanation->wasm = job->target.wasm;
    explanation->wasm_size = explanation->wasm ? size_of(explanation->wasm) : 0;
    job->progress = arena_printf(inquiry->arena, "%s: ", explanation->name);
    inquiry->current = explanation;
    job->context = inquiry;
    job->on_measure = keep_profile;
    return job_run(&inquiry->session->engine, job, error);
}

/* Adds the explanation, with the error unless it was profiled. */
static void conclude(struct inquiry *inquiry, struct explanation explanation, const struct error *error) {
    if (!explanation.profile) {
        explanation.problem = text_safe(inquiry->arena, span_of_text(error->message));
        inquiry->session->report.outcome = OUTCOME_BAD_INPUT;
        notice(NOTICE_ERROR, "%s: %s", explanation.name, explanation.problem);
    }
    explanation.metric = metric_of(inquiry, explanation.failure);
    LIST_PUSH(inquiry->arena, &inquiry->all, explanation);
}

/* budget-report deploys the code afresh, and makes one call. */
static void explain_function(struct inquiry *inquiry, const struct budget_failure *failure) {
    struct explanation explanation = {
        failure, .name = arena_printf(inquiry->arena, "%s::%s", failure->package, failure->function)};
    struct job job = inquiry->job;
    struct budget_call call;
    struct error error;
    if (!budget_call_read(inquiry->config, failure->function, &call, inquiry->arena, &error) ||
        !error_refuse_secrets(call.words.items, call.words.len, &error)) {
        error_prefix(&error, "%s: [functions.%s]", inquiry->config_path, failure->function);
    } else if ((job.target.wasm = find_wasm(inquiry, failure->package, failure->wasm_size, false, &error))) {
        job.function = failure->function;
        job.source = &source_call;
        /* That tool signs with the source, so it may well be a key. The default source costs the same. */
        job.account = call.source && !secret_is_in(call.source) ? call.source : NULL;
        job.words = (word_list){call.words.items, call.words.len, call.words.len};
        if (!profile(inquiry, &job, &explanation, &error) && !inquiry->config)
            error_prefix(&error, "no budget.toml was found here or above, to give the arguments");
    }
    conclude(inquiry, explanation, &error);
}

static const char *text_at(struct arena *arena, const struct json *object, const char *key) {
    return arena_text(arena, json_text(json_get(object, key)));
}

static bool prepare_saved_call(struct inquiry *inquiry, const char *folder, const struct json *call, struct job *job,
                               struct error *error) {
    struct arena *arena = inquiry->arena;
    uint64_t schema;
    if (!json_get(call, "schema") || !json_to_u64(json_get(call, "schema"), &schema) || schema != SAVED_CALL_SCHEMA)
        return error_set(error, "%s was saved by a later release of the Rust helper: install a newer profiler", folder);
    job->amendments.capacity = job->amendments.len; /* so that the shared list is not added to */
    JSON_EACH(code, json_get(call, "code"))
        LIST_PUSH(arena, &job->amendments,
                  (struct amendment){AMEND_CODE, "replace", arena_text(arena, code->key), arena_text(arena, code->text),
                                     false});
    bool has_code = json_first(json_get(call, "code"));
    job->target.wasm = has_code ? NULL : find_wasm(inquiry, text_at(arena, call, "package"), 0, true, error);
    job->source = &source_transaction;
    job->state = arena_printf(arena, "%s/state.json", folder);
    job->envelope_name = arena_printf(arena, "%s/tx.xdr", folder);
    return (has_code || job->target.wasm) &&
           file_read_text(arena, job->envelope_name, ENVELOPE_SIZE_LIMIT, &job->envelope, error);
}

/* They are in PACKAGE/PROGRAM.TEST/NUMBER. */
static void list_saved_calls(struct inquiry *inquiry) {
    struct arena *arena = inquiry->arena;
    const char *calls = getenv("SOROBAN_COST_CALLS");
    word_list folders = {0};
    inquiry->calls_folder = calls && *calls ? calls : arena_printf(arena, "%s/cost-calls", inquiry->target);
    list_below(arena, inquiry->calls_folder, 3, &folders);
    for (size_t i = 0; i < folders.len; i++) {
        struct span text;
        struct error error;
        const char *path = arena_printf(arena, "%s/call.json", folders.items[i]);
        const struct json *call =
            file_read_text(arena, path, SMALL_FILE_LIMIT, &text, &error) ? json_parse(arena, text, &error) : NULL;
        if (!call)
            continue;
        uint32_t test = intern_add(&inquiry->tests, arena, json_text(json_get(call, "test")));
        if (test == inquiry->saved.len)
            LIST_PUSH(arena, &inquiry->saved, (saved_calls){0});
        LIST_PUSH(arena, &inquiry->saved.items[test], (struct saved_call){folders.items[i], call});
    }
}

/* A macro names no call, so each that the test saved is profiled. */
static void explain_test(struct inquiry *inquiry, const struct budget_failure *failure) {
    struct arena *arena = inquiry->arena;
    struct error error;
    if (!inquiry->calls_folder)
        list_saved_calls(inquiry);
    uint32_t test = intern_find(&inquiry->tests, span_of_text(failure->test));
    if (test == INTERN_ABSENT) {
        error_set(&error,
                  "a budget macro names no call, and this test saved none in %s: wrap the call in save_call!, "
                  "and run the test again",
                  inquiry->calls_folder);
        conclude(inquiry, (struct explanation){failure, .name = failure->test}, &error);
        return;
    }
    saved_calls calls = inquiry->saved.items[test];
    for (const struct saved_call *call = calls.items; call < LIST_END(calls); call++) {
        struct explanation explanation = {
            failure, .name = arena_printf(arena, "%s: %s", failure->test, text_at(arena, call->json, "function"))};
        struct job job = inquiry->job;
        if (prepare_saved_call(inquiry, call->folder, call->json, &job, &error))
            profile(inquiry, &job, &explanation, &error);
        conclude(inquiry, explanation, &error);
    }
}

static bool investigate(struct inquiry *inquiry, struct error *error) {
    const char *path = inquiry->session->options->operands.items[0], *target = getenv("CARGO_TARGET_DIR");
    struct span text;
    budget_failures failures;
    if (!file_read_text(inquiry->arena, path, BUDGET_REPORT_SIZE_LIMIT, &text, error))
        return false;
    if (!budget_report_read(text, &failures, inquiry->arena, error))
        return error_prefix(error, "%s", file_name(path));
    if (failures.len && !load_config(inquiry, error))
        return false;
    target = target && *target ? target : find_near(inquiry, "target");
    inquiry->target = target ? target : "target";
    list_builds(inquiry);
    for (size_t i = 0; i < failures.len; i++)
        (failures.items[i].test ? explain_test : explain_function)(inquiry, &failures.items[i]);
    return true;
}

static bool run(struct session *session, struct error *error) {
    struct inquiry *inquiry = ARENA_NEW(session->arena, struct inquiry);
    *inquiry = (struct inquiry){.session = session, .arena = session->arena, .job = session->job};
    session->report.data = &inquiry->all;
    session->engine.ceiling_is_networks = true;
    return investigate(inquiry, error);
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_EXPLAIN;
}

const struct use use_explain = {applies, &explanation_report, run};
