/* call.c: one call, from --wasm or --id, --fn and the words after --. */
#include "sources/source.h"
#include "tx/discover.h"
#include "world/interface.h"
#include "world/names.h"

static bool applies(const struct options *options) {
    return options->command == COMMAND_PROFILE;
}

static bool load(struct engine *engine, struct job *job, struct error *error) {
    (void)engine;
    if (job->resimulate)
        return error_set(error, "--resimulate needs a transaction: give one with --tx or --tx-hash");
    return job->target.wasm || job->target.id ||
           error_set(error, "there is nothing to run: give --wasm, --id or --tx; --help shows examples");
}

bool word_names_option(const char *word) {
    struct span name = span_make(word, strcspn(word, "="));
    for (const struct option_info *option = option_table; option < option_table + OPTION_COUNT; option++)
        if (span_starts_with(name, "--") ? span_is(span_slice(name, 2, name.len), option->name)
                                         : name.len == 2 && word[0] == '-' && word[1] == option->letter)
            return true;
    return false;
}

static bool prepare(struct task *task, struct run *run, struct error *error) {
    const struct job *job = task->job;
    struct world *world = task->world;
    struct call_text call = {.function = job->function, .words = task_words(task), .is_option = word_names_option};
    struct host_function function;
    struct hash source;
    return target_for_call(world, &job->target, &call.contract_id, error) &&
           amend_all(world, &task->amendments, error) &&
           (!job->account || names_resolve_account(world, job->account, &source, error) ||
            error_prefix(error, "--source")) &&
           call_read(world, &call, &run->arena, &function, error) &&
           discover_call(world, run, &function, job->account ? &source : NULL, "", error);
}

static bool play(struct task *task, struct error *error) {
    return task_play_one(task, prepare, error);
}

const struct source source_call = {applies, load, play};
