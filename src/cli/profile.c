/* profile.c: the program with no subcommand, which profiles one call or one transaction. */
#include "cli/console.h"
#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/sweep.h"
#include "prepare/deploy.h"
#include "prepare/interface.h"
#include "spec/help.h"

static bool check_usage(const struct job *job, struct error *error) {
    if (job->envelope.data && (job->function || job->words.len))
        return error_set(error, "a transaction names its own function and arguments, so it takes no --fn and no --");
    if (job->envelope.data && job->target.constructor_args)
        return error_set(error, "a transaction is replayed on a ledger as it is, so it takes no --constructor-args");
    if (job->envelope.data)
        return true;
    if (job->resimulate)
        return error_set(error, "--resimulate needs a transaction: give one with --tx or --tx-hash");
    return job->target.wasm || job->target.id ||
           error_set(error, "there is nothing to run: give --wasm, --id or --tx; --help shows examples");
}

static bool asks_for_help(word_list words) {
    for (size_t i = 0; i < words.len; i++)
        if (strcmp(words.items[i], "--help") == 0 ||
            (strcmp(words.items[i], "-h") == 0 && (!i || *words.items[i - 1] != '-')))
            return true;
    return false;
}

/* Nothing is deployed for this, so a constructor's arguments can be looked up too. */
static const struct spec *spec_of_target(struct workbench *bench, const struct job *job, struct error *error) {
    struct world *world = workbench_world(bench, job->state, &bench->arena, error);
    struct hash hash;
    if (!world)
        return NULL;
    if (job->target.wasm)
        return deploy_file(world, job->target.wasm, &hash, error) ? code_spec(world, &hash, error) : NULL;
    world->use_aliases = true;
    return target_for_call(world, &job->target, &hash, error) ? contract_spec(world, &hash, error) : NULL;
}

static bool print_interface(struct workbench *bench, const struct job *job, struct error *error) {
    const struct spec *spec = spec_of_target(bench, job, error);
    if (!spec)
        return false;
    struct buf text = {0};
    if (job->function || *job->words.items[0] != '-') {
        struct call_text call = {.function = job->function, .words = job->words};
        const struct sc_spec_function_v0 *function = call_function(spec, &call, &(word_list){0}, error);
        if (!function)
            return false;
        help_put_function(&text, spec, function);
    } else {
        help_put_contract(&text, spec);
    }
    return output_write("-", buf_finish(&text, &bench->arena), true, error);
}

static bool keep_measurement(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    *(struct measurement *)context = *measurement;
    return true;
}

static int profile_job(struct workbench *bench, struct job *job, struct error *error) {
    struct outputs outputs;
    struct measurement measurement;
    if (!outputs_choose(&outputs, bench->options, &bench->arena, error))
        return EXIT_BAD_INPUT;
    bench->needs_timeline = outputs.needs_timeline;
    bench->needs_sources = outputs.needs_sources;
    job->profile_arena = &bench->arena;
    job->context = &measurement;
    job->on_measure = keep_measurement;
    if (!job_run(bench, job, error) || !outputs_write(&outputs, measurement.profile, error))
        return EXIT_BAD_INPUT;
    if (measurement.passed)
        return EXIT_DONE;
    outputs_warn(&outputs, measurement.profile);
    return EXIT_CALL_FAILED;
}

int command_profile(const struct options *options) {
    struct workbench bench;
    struct job job;
    struct error error;
    int status = EXIT_BAD_INPUT;
    if (workbench_open(&bench, options, &error) && job_from_options(&bench, NULL, &job, &error) &&
        check_usage(&job, &error)) {
        if (!asks_for_help(job.words))
            status = (option_value(options, OPTION_SWEEP) ? sweep_job : profile_job)(&bench, &job, &error);
        else if (print_interface(&bench, &job, &error))
            status = EXIT_DONE;
    }
    workbench_close(&bench);
    return status == EXIT_BAD_INPUT ? console_fail(&error) : status;
}
