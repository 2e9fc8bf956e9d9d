/* transaction.c: one transaction, from --tx or --tx-hash. */
#include "base/encoding.h"
#include "base/file.h"
#include "sources/source.h"
#include "tx/discover.h"
#include "tx/envelope.h"
#include "tx/upkeep.h"
#include "world/names.h"

#include <unistd.h>

static bool applies(const struct options *options) {
    return option_value(options, OPTION_TX) || option_value(options, OPTION_TX_HASH);
}

static bool read_envelope(struct engine *engine, struct job *job, const char *word, struct error *error) {
    bool is_file = strcmp(word, "-") == 0 || access(word, F_OK) == 0;
    if (!is_file && hex_decode_exact(span_of_text(word), &(struct hash){0}, sizeof(struct hash)))
        return error_set(error, "--tx takes an envelope or its file; a transaction's hash goes in --tx-hash");
    bool is_inline = !is_file && envelope_resembles(span_of_text(word));
    job->envelope_name = is_inline ? "--tx" : file_name(word);
    job->envelope = span_of_text(word);
    return is_inline || file_read_text(&engine->arena, word, ENVELOPE_SIZE_LIMIT, &job->envelope, error);
}

static bool load(struct engine *engine, struct job *job, struct error *error) {
    const char *word = option_value(engine->options, OPTION_TX);
    job->envelope_name = "--tx-hash";
    if (!network_envelope(&engine->network, engine->options, &engine->arena, &job->envelope, error) ||
        (word && !read_envelope(engine, job, word, error)))
        return false;
    if (job->function || job->words.len)
        return error_set(error, "a transaction names its own function and arguments, so it takes no --fn and no --");
    return !job->target.constructor_args ||
           error_set(error, "a transaction is replayed on a ledger as it is, so it takes no --constructor-args");
}

/* `--build-only` gives a call no Soroban data. It gives an extension or a restoration its keys, and no fee. */
static bool is_simulated(struct run *run) {
    const struct transaction_ext *ext = &run_transaction(run)->ext;
    return ext->v && (run_type(run) == INVOKE_HOST_FUNCTION || ext->soroban_data.resource_fee);
}

/* The bounds are opened and not dropped, as their bytes are paid for. */
static bool prepare_afresh(struct task *task, struct run *run, struct error *error) {
    const struct job *job = task->job;
    if (run_time_bounds(run))
        *run_time_bounds(run) = (struct time_bounds){0};
    if (run_ledger_bounds(run))
        *run_ledger_bounds(run) = (struct ledger_bounds){0};
    struct hash source = *run_source(run);
    if (job->account && !names_resolve_account(task->world, job->account, &source, error))
        return error_prefix(error, "--source");
    /* `save_call!` gives a source of zeros, which nobody can sign for. One is then chosen, as for a call by name. */
    if (run_type(run) == INVOKE_HOST_FUNCTION && !run_operation(run)->auth.len &&
        hash_equal(&source, &(struct hash){0}))
        return discover_call(task->world, run, &run_operation(run)->host_function, NULL, "", error);
    if (run_type(run) == INVOKE_HOST_FUNCTION)
        return discover_again(task->world, run, &source, "", error);
    upkeep_prepare(run, &source);
    return true;
}

static bool take_as_declared(struct task *task, struct run *run, struct error *error) {
    if (task->job->account)
        return error_set(error, "--source needs --resimulate, as the transaction has its authorisations already");
    uint32_t *declared = &run_transaction(run)->ext.soroban_data.resources.instructions;
    run->ceiling_is_declared = !task->engine->ceiling || run_type(run) != INVOKE_HOST_FUNCTION;
    if (run->ceiling_is_declared)
        run->ceiling = *declared;
    *declared = MIN(run->ceiling, UINT32_MAX);
    run->time_is_made_up = !task->engine->state && !task->world->store->remote;
    return network_recall(&task->engine->network, task->world, run, error);
}

static bool override_arguments(struct task *task, struct run *run, struct error *error) {
    if (!task->job->overrides.len)
        return true;
    if (!run_call(run))
        return error_set(error, "the transaction calls no contract, so it has no argument to set or sweep");
    return task_override_arguments(task, &run_operation(run)->host_function.invoke_contract, &run->arena, error);
}

static bool prepare(struct task *task, struct run *run, struct error *error) {
    const struct job *job = task->job;
    if (!envelope_parse(run, job->envelope, error))
        return error_prefix(error, "%s", job->envelope_name);
    bool afresh = job->resimulate || job->overrides.len || !is_simulated(run);
    return target_for_transaction(task->world, &job->target, run, afresh, error) &&
           amend_all(task->world, &task->amendments, error) && override_arguments(task, run, error) &&
           (afresh ? prepare_afresh : take_as_declared)(task, run, error);
}

static bool play(struct task *task, struct error *error) {
    return task_play_one(task, prepare, error);
}

const struct source source_transaction = {applies, load, play};
