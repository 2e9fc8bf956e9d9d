/* deploy.c: the upload and the creation of --wasm, for --deploy. */
#include "base/notice.h"
#include "sources/source.h"
#include "tx/deployment.h"
#include "tx/set_up.h"
#include "world/interface.h"
#include "world/names.h"

static bool applies(const struct options *options) {
    return option_value(options, OPTION_DEPLOY);
}

static bool load(struct engine *engine, struct job *job, struct error *error) {
    static const enum option_id others[] = {OPTION_FN, OPTION_ID, OPTION_TX, OPTION_TX_HASH, OPTION_RESIMULATE};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (option_value(engine->options, others[i]))
            return error_set(error, "--deploy profiles the making of a new contract, so it takes no --%s",
                             option_table[others[i]].name);
    if (!job->target.wasm)
        return error_set(error, "--deploy needs the contract's code: give it with --wasm");
    if (!job->target.constructor_args)
        return true;
    if (job->words.len)
        return error_set(error, "give the constructor's arguments after -- or in --constructor-args, but not in both");
    return words_split(job->target.constructor_args, &engine->arena, &job->words, error) ||
           error_prefix(error, "--constructor-args");
}

/* A state that an earlier run saved may have taken `contract`. Then this one is `contract2`, and so on. */
static const char *free_name(struct world *world, struct error *error) {
    const char *name = TARGET_NAME;
    for (unsigned number = 2;; name = arena_printf(world->arena, TARGET_NAME "%u", number++)) {
        struct hash id = names_contract_id(world, NAME_CONTRACT, span_of_text(name));
        const struct sc_contract_instance *instance;
        if (!contract_find(world, &id, &instance, error))
            return NULL;
        if (!instance)
            return name;
    }
}

struct playing {
    struct task *task;
    const struct measure *step;
};

static bool measure(void *context, struct run *run, bool goes_on, struct error *error) {
    const struct playing *playing = context;
    return (goes_on ? task_measure_upload : task_measure)(playing->task, run, playing->step, error);
}

static struct deployment deployment_of(struct playing *playing) {
    const struct task *task = playing->task;
    return (struct deployment){.label = "",
                               .ceiling = engine_verdict_ceiling(task->engine, task->world),
                               .trace_mode = engine_trace_mode(task->engine),
                               .on_run = measure,
                               .context = playing};
}

bool task_measure_code(struct task *task, const char *path, const struct measure *step, struct error *error) {
    struct world *usual = task->world, world;
    world_init(&world, &task->arena, usual->ledger, usual->store);
    task->world = &world;
    struct playing playing = {task, step};
    struct deployment deployment = deployment_of(&playing);
    const char *name = free_name(&world, error);
    bool ok = name && deployment_read_code(&world, &deployment, path, error);
    const struct sc_spec_function_v0 *constructor = ok ? constructor_of(deployment.spec) : NULL;
    if (constructor && constructor->inputs.len)
        assume(world.arena, &world.assumptions, "The constructor takes arguments, so this is the upload alone.");
    else
        ok = ok && deployment_read_creation(&world, &deployment, name, (word_list){0}, NULL, error);
    ok = ok && deployment_run(&world, &deployment, error);
    task->world = usual;
    return ok;
}

static bool play(struct task *task, struct error *error) {
    const struct job *job = task->job;
    struct world *world = task_open_world(task, NULL, error);
    if (!world)
        return false;
    world->use_aliases = true;
    notice(NOTICE_PROGRESS, "%srunning the deployment", job->progress);
    struct hash source;
    struct playing playing = {task, NULL};
    struct deployment deployment = deployment_of(&playing);
    deployment.is_option = word_names_option;
    deployment.source = job->account ? &source : NULL;
    if (job->account && !names_resolve_account(world, job->account, &source, error))
        return error_prefix(error, "--source");
    const char *name = free_name(world, error);
    return name && amend_all(world, &task->amendments, error) &&
           deployment_read_code(world, &deployment, job->target.wasm, error) &&
           deployment_read_creation(world, &deployment, name, task_words(task), NULL, error) &&
           deployment_run(world, &deployment, error);
}

const struct source source_deploy = {applies, load, play};
