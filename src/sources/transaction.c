/* transaction.c: one transaction, from --tx or --tx-hash. */
#include "base/file.h"
#include "sources/source.h"
#include "tx/discover.h"
#include "tx/envelope.h"
#include "world/names.h"

static bool applies(const struct options *options) {
    return option_value(options, OPTION_TX) || option_value(options, OPTION_TX_HASH);
}

static bool load(struct engine *engine, struct job *job, struct error *error) {
    const char *path = option_value(engine->options, OPTION_TX);
    job->envelope_name = path ? file_name(path) : "--tx-hash";
    if (!network_envelope(&engine->network, engine->options, &engine->arena, &job->envelope, error) ||
        (path && !file_read_text(&engine->arena, path, ENVELOPE_SIZE_LIMIT, &job->envelope, error)))
        return false;
    if (job->function || job->words.len)
        return error_set(error, "a transaction names its own function and arguments, so it takes no --fn and no --");
    return !job->target.constructor_args ||
           error_set(error, "a transaction is replayed on a ledger as it is, so it takes no --constructor-args");
}

static bool prepare(struct task *task, struct run *run, struct error *error) {
    const struct job *job = task->job;
    struct world *world = task->world;
    if (!envelope_parse(run, job->envelope, error))
        return error_prefix(error, "%s", job->envelope_name);
    const struct invoke_contract_args *call = run_call(run);
    if (!target_for_transaction(world, &job->target, call ? &call->contract_address.contract_id : NULL, error) ||
        !amend_all(world, &task->amendments, error))
        return false;
    struct transaction *transaction = run_transaction(run);
    if (job->resimulate || !transaction->ext.v) {
        struct hash source = *run_source(run);
        return (!job->account || names_resolve_account(world, job->account, &source, error) ||
                error_prefix(error, "--source")) &&
               discover_again(world, run, &source, "", error);
    }
    if (job->account)
        return error_set(error, "--source needs --resimulate, as the transaction has its authorisations already");
    uint32_t *declared = &transaction->ext.soroban_data.resources.instructions;
    run->ceiling_is_declared = !task->engine->ceiling;
    if (run->ceiling_is_declared)
        run->ceiling = *declared;
    *declared = MIN(run->ceiling, UINT32_MAX);
    return true;
}

static bool play(struct task *task, struct error *error) {
    return task_play_one(task, prepare, error);
}

const struct source source_transaction = {applies, load, play};
