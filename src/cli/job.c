/* job.c: takes a job through src/prepare, and its runs on to profiles. */
#include "cli/job.h"

#include "base/file.h"
#include "base/suggest.h"
#include "cli/console.h"
#include "prepare/authorise.h"
#include "prepare/diagnose.h"
#include "prepare/discover.h"
#include "prepare/envelope.h"
#include "prepare/interface.h"
#include "prepare/names.h"
#include "prepare/snapshot.h"
#include "profile/figures.h"

#include <inttypes.h>

enum { BASE_FEE = 100 }; /* the least that a transaction can bid for its place in a ledger */

/* From the options */

static bool split_pair(struct workbench *bench, enum option_id id, size_t index, struct override *pair,
                       struct error *error) {
    const char *text = bench->options->values[id].items[index], *equals = strchr(text, '=');
    if (!equals || equals == text)
        return error_set(error, "--%s takes %s, and not `%.80s`", option_table[id].name, option_table[id].value_name,
                         text);
    *pair = (struct override){arena_text(&bench->arena, span_make(text, equals - text)), equals + 1};
    return true;
}

static bool read_pairs(struct workbench *bench, struct job *job, struct error *error) {
    static const enum option_id amending[] = {
        [AMEND_CODE] = OPTION_REPLACE, [AMEND_SIGNATURE] = OPTION_AUTH, [AMEND_SIGNER] = OPTION_SIGNER};
    const struct options *options = bench->options;
    struct override pair;
    for (enum amendment_kind kind = 0; kind < COUNT_OF(amending); kind++) {
        for (size_t i = 0; i < options->values[amending[kind]].len; i++) {
            if (!split_pair(bench, amending[kind], i, &pair, error))
                return false;
            LIST_PUSH(&bench->arena, &job->amendments,
                      (struct amendment){kind, option_table[amending[kind]].name, pair.name, pair.value, false});
        }
    }
    for (size_t i = 0; i < options->values[OPTION_SET].len; i++) {
        if (!split_pair(bench, OPTION_SET, i, &pair, error))
            return false;
        LIST_PUSH(&bench->arena, &job->overrides, pair);
    }
    return true;
}

bool job_from_options(struct workbench *bench, const char *scenario, struct job *job, struct error *error) {
    const struct options *options = bench->options;
    const char *envelope = option_value(options, OPTION_TX);
    *job = (struct job){
        .only = option_value(options, OPTION_ONLY),
        .envelope_name = envelope ? file_name(envelope) : "--tx-hash",
        .resimulate = option_value(options, OPTION_RESIMULATE),
        .target = {option_value(options, OPTION_WASM), option_value(options, OPTION_ID),
                   option_value(options, OPTION_CONSTRUCTOR_ARGS)},
        .function = option_value(options, OPTION_FN),
        .source = option_value(options, OPTION_SOURCE),
        .words = {options->tail.items, options->tail.len, options->tail.len},
        .state = option_value(options, OPTION_STATE),
        .state_out = option_value(options, OPTION_STATE_OUT),
        .save_case = option_value(options, OPTION_SAVE_CASE),
    };
    if (scenario) {
        struct scenario *loaded = ARENA_NEW(&bench->arena, struct scenario);
        job->scenario = loaded;
        if (!scenario_load(loaded, scenario, &bench->arena, error))
            return false;
    }
    return read_pairs(bench, job, error) &&
           network_envelope(&bench->network, options, &bench->arena, &job->envelope, error) &&
           (!envelope || file_read_text(&bench->arena, envelope, ENVELOPE_SIZE_LIMIT, &job->envelope, error));
}

/* A job that is running */

struct work {
    struct workbench *bench;
    const struct job *job;
    struct arena arena;
    struct world *world;
    struct play play;
};

static struct world *open_world(void *context, const char *scenario_state, struct error *error) {
    struct work *work = context;
    struct workbench *bench = work->bench;
    work->world = workbench_world(bench, work->job->state ? work->job->state : scenario_state, &work->arena, error);
    if (!work->world)
        return NULL;
    work->world->use_aliases = !work->job->scenario;
    uint64_t usual = bench->ceiling_is_networks ? work->world->ledger->settings.limits.instructions : DEFAULT_CEILING;
    work->play.ceiling = bench->ceiling ? bench->ceiling : usual;
    return work->world;
}

static const char *title_of(struct run *run, const struct measure *step) {
    const struct invoke_contract_args *call = run_call(run);
    if (!call)
        return run_operation(run)->host_function.type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM ? "The upload"
                                                                                                 : "The deployment";
    if (!step || span_is(call->function_name, step->name))
        return arena_text(&run->arena, call->function_name);
    return arena_printf(&run->arena, "%s (%.*s)", step->name, SPAN_ARGS(call->function_name));
}

static bool read_maxima(struct measurement *measurement, struct error *error) {
    for (size_t i = 0; measurement->step && i < measurement->step->limits.len; i++) {
        const struct step_limit *limit = &measurement->step->limits.items[i];
        enum metric metric = metric_named(span_of_text(limit->metric));
        if (metric == METRIC_COUNT) {
            struct suggestion best = {.typed = span_of_text(limit->metric), .prefix = "--max-"};
            for (metric = 0; metric < METRIC_COUNT; metric++)
                suggest_offer(&best, span_of_text(metric_table[metric].name));
            return error_set(error, "`--max-%.80s` names no metric%s", limit->metric, suggest_text(&best));
        }
        if (measurement->has_max[metric])
            return error_set(error, "`--max-%s` is given twice", limit->metric);
        measurement->has_max[metric] = true;
        measurement->max[metric] = limit->most;
    }
    return true;
}

static bool holds(struct profile *profile, struct arena *arena, const char *what, uint64_t declared, uint64_t needed) {
    if (needed > declared)
        LIST_PUSH(arena, &profile->hints,
                  arena_printf(arena,
                               "The network would fail the transaction: it declares %" PRIu64 " %s, and needs %" PRIu64
                               ".",
                               declared, what, needed));
    return needed <= declared;
}

/* The host ignores these declarations, but a validator does not. Rent is priced by an estimate of the network's state
 * size, so too small a fee is only pointed out. */
static bool holds_to_declarations(struct run *run, struct profile *profile, struct arena *arena) {
    struct transaction *transaction = run_transaction(run);
    struct soroban_transaction_data *data = &transaction->ext.soroban_data;
    if (run->prepared) {
        transaction->fee = MIN(profile->declared_fee.total + BASE_FEE, UINT32_MAX);
        data->resource_fee = (int64_t)profile->declared_fee.total;
    }
    if (run->prepared || !run->result->ok)
        return true;
    if ((uint64_t)MAX(data->resource_fee, 0) < profile->declared_fee.total)
        LIST_PUSH(arena, &profile->hints,
                  arena_printf(arena,
                               "The transaction declares a resource fee of %" PRId64
                               " stroops, and at these prices needs %" PRIu64 ".",
                               data->resource_fee, profile->declared_fee.total));
    const struct profile_resource *used = profile->resources;
    bool reads =
        holds(profile, arena, "disk read bytes", data->resources.disk_read_bytes, used[RESOURCE_DISK_READ_BYTES].used);
    return holds(profile, arena, "write bytes", data->resources.write_bytes, used[RESOURCE_WRITE_BYTES].used) && reads;
}

static bool save_case(struct work *work, struct run *run, const struct measure *step, struct error *error) {
    const char *folder = work->job->save_case;
    if (folder && step && !work->job->only)
        folder = arena_printf(&run->arena, "%s/%s", folder, step->name);
    return !folder || envelope_save_case(work->world, run, folder, error);
}

static bool hand_over(void *context, struct run *run, const struct measure *step, struct error *error) {
    struct work *work = context;
    const struct job *job = work->job;
    struct measurement measurement = {.step = step, .world = work->world, .run = run};
    if (!read_maxima(&measurement, error) || !authorise_list_stand_ins(work->world, run, error) ||
        !diagnose(work->world, run, error))
        return false;
    struct arena *arena = job->profile_arena ? job->profile_arena : &run->arena;
    measurement.profile = workbench_profile(work->bench, run, title_of(run, step), arena);
    measurement.passed = holds_to_declarations(run, measurement.profile, arena) &&
                         (step && step->expects_error ? step->as_expected : profile_passed(measurement.profile));
    network_judge(&work->bench->network, work->bench->options, run, measurement.profile, arena);
    return save_case(work, run, step, error) && job->on_measure(job->context, &measurement, error);
}

static void show_step(void *context, const struct step *step) {
    const struct work *work = context;
    progress_show("%s%s:%" PRIu32, work->job->progress ? work->job->progress : "", work->job->scenario->path,
                  step->line);
}

/* The job's words, in which each overridden argument has its new value. */
static word_list overridden_words(struct work *work) {
    const struct job *job = work->job;
    word_list words = {0};
    for (size_t i = 0; i < job->words.len; i++) {
        const char *word = job->words.items[i];
        bool is_flag = span_starts_with(span_of_text(word), "--"), overridden = false;
        for (size_t j = 0; is_flag && j < job->overrides.len; j++) {
            struct span name = span_of_text(job->overrides.items[j].name),
                        flag = span_make(word + 2, strcspn(word + 2, "="));
            overridden |= spec_name_matches(name, flag) || spec_name_matches(flag, name);
        }
        if (!overridden)
            LIST_PUSH(&work->arena, &words, word);
        else if (!strchr(word, '=') && i + 1 < job->words.len &&
                 !span_starts_with(span_of_text(job->words.items[i + 1]), "--"))
            i++;
    }
    for (size_t j = 0; j < job->overrides.len; j++)
        LIST_PUSH(&work->arena, &words,
                  arena_printf(&work->arena, "--%s=%s", job->overrides.items[j].name, job->overrides.items[j].value));
    return words;
}

static bool prepare_call(struct work *work, struct run *run, struct error *error) {
    const struct job *job = work->job;
    struct world *world = work->world;
    struct call_text call = {.function = job->function, .words = overridden_words(work)};
    struct host_function function;
    struct hash source;
    run->ceiling = work->play.ceiling;
    return target_for_call(world, &job->target, &call.contract_id, error) &&
           amend_all(world, &work->play.amendments, error) &&
           (!job->source || names_resolve_account(world, job->source, &source, error) ||
            error_prefix(error, "--source")) &&
           call_read(world, &call, &run->arena, &function, error) &&
           discover_call(world, run, &function, job->source ? &source : NULL, "", error);
}

static bool prepare_transaction(struct work *work, struct run *run, struct error *error) {
    const struct job *job = work->job;
    struct world *world = work->world;
    if (!envelope_parse(run, job->envelope, error))
        return error_prefix(error, "%s", job->envelope_name);
    const struct invoke_contract_args *call = run_call(run);
    if (!target_for_transaction(world, &job->target, call ? &call->contract_address.contract_id : NULL, error) ||
        !amend_all(world, &work->play.amendments, error))
        return false;
    struct transaction *transaction = run_transaction(run);
    run->ceiling = work->play.ceiling;
    if (job->resimulate || !transaction->ext.v) {
        struct hash source = *run_source(run);
        return (!job->source || names_resolve_account(world, job->source, &source, error) ||
                error_prefix(error, "--source")) &&
               discover_again(world, run, &source, "", error);
    }
    if (job->source)
        return error_set(error, "--source needs --resimulate, as the transaction has its authorisations already");
    uint32_t *declared = &transaction->ext.soroban_data.resources.instructions;
    run->ceiling_is_declared = !work->bench->ceiling;
    if (run->ceiling_is_declared)
        run->ceiling = *declared;
    *declared = MIN(run->ceiling, UINT32_MAX);
    return true;
}

static bool run_one(struct work *work, struct error *error) {
    struct run run = {0};
    bool ok = open_world(work, NULL, error) && amend_existing(work->world, &work->play.amendments, error);
    progress_show("%srunning the call", work->job->progress ? work->job->progress : "");
    ok = ok && (work->job->envelope.data ? prepare_transaction : prepare_call)(work, &run, error) &&
         run_meter(work->world, &run, work->play.trace_mode, error) && hand_over(work, &run, NULL, error);
    if (ok && work->job->state_out)
        run_commit(work->world, &run);
    run_free(&run);
    return ok;
}

/* An SDK loads only a snapshot of its own protocol. With no state to tell which that is, the user's code does. */
static uint32_t sdk_protocol(const struct work *work) {
    uint32_t of_code = work->world->code_protocol;
    return of_code && !work->bench->state ? of_code : work->bench->ledger->info.protocol_version;
}

static bool write_state(struct work *work, struct error *error) {
    const char *path = work->job->state_out, *extension = strrchr(path, '.');
    struct buf snapshot = {0}, packed = {0};
    progress_show("writing %s", path);
    bool ok = names_add_trust_lines(work->world, error) &&
              snapshot_write(work->world->ledger, sdk_protocol(work), &snapshot, error);
    if (ok && extension && strcmp(extension, ".gz") == 0)
        gzip_put(&packed, buf_span(&snapshot));
    progress_clear();
    bool is_update = work->bench->state && file_is_same(path, work->bench->state);
    ok = ok && (is_update || file_is_free(path, error)) &&
         file_write(path, buf_span(packed.len ? &packed : &snapshot), error);
    buf_free(&packed);
    buf_free(&snapshot);
    return ok;
}

bool job_run(struct workbench *bench, const struct job *job, struct error *error) {
    struct work work = {.bench = bench, .job = job};
    work.play = (struct play){.scenario = job->scenario,
                              .overrides = job->overrides,
                              .only = job->only,
                              .trace_mode = bench->needs_timeline ? TRACE_TIMELINE : TRACE_COUNTS,
                              .context = &work,
                              .open_world = open_world,
                              .on_step = show_step,
                              .on_measure = hand_over};
    for (size_t i = 0; i < job->amendments.len; i++)
        LIST_PUSH(&work.arena, &work.play.amendments, job->amendments.items[i]);
    bool ok = (job->scenario ? scenario_play(&work.play, error) : run_one(&work, error)) &&
              (!job->state_out || write_state(&work, error));
    bench->world = NULL;
    bench->stopped_by_call = work.play.stopped_by_call;
    arena_free(&work.arena);
    return ok;
}

int job_command(const struct options *options, int (*use)(struct workbench *, struct job *, struct error *)) {
    struct workbench bench;
    struct job job;
    struct error error;
    int status = EXIT_BAD_INPUT;
    if (workbench_open(&bench, options, &error) && job_from_options(&bench, options->operands.items[0], &job, &error))
        status = use(&bench, &job, &error);
    workbench_close(&bench);
    return status == EXIT_BAD_INPUT ? console_fail(&error) : status;
}

const char *measurement_failure(const struct measurement *measurement, struct arena *arena) {
    const struct profile *profile = measurement->profile;
    bool expects_error = measurement->step && measurement->step->expects_error;
    if (measurement->passed)
        return NULL;
    if (!profile->answer.ok)
        return arena_printf(arena, "The call failed%s: %s", expects_error ? ", but not as expected" : "",
                            profile_failure_line(profile, arena));
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        const struct profile_resource *resource = &profile->resources[id];
        if (!resource->needed)
            continue;
        const char *text =
            arena_printf(arena, "The call needs %s %s, and the network allows %s", figure_count(resource->needed).text,
                         resource_table[id].label, figure_count(resource->limit).text);
        return resource->place.line
                   ? arena_printf(arena, "%s, at %s:%" PRIu32, text, profile->files.items[resource->place.file].path,
                                  resource->place.line)
                   : text;
    }
    return expects_error ? "The call succeeded, and was expected to fail" : "The call needs more than it declares";
}
