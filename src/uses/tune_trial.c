/* tune_trial.c: gives the job a build's files in place of its own, and adds up what its calls cost. */
#include "uses/tune_trial.h"

#include "shell/jobs.h"
#include "sources/suite.h"
#include "symbols/offers.h"
#include "tune/ending.h"
#include "tx/deployment.h"
#include "tx/describe.h"

/* Other code */

static const char *path_of(const struct tuned_contract *contract, bool is_linked) {
    return is_linked ? contract->linked.path : contract->deployed.path;
}

static bool is_named_after(const char *word, const char *crate) {
    static const char *const endings[] = {".wasm", ".optimized.wasm", TWIN_SUFFIX};
    const char *name = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
    name += strspn(name, "'\"");
    if (!span_starts_with(span_of_text(name), crate))
        return false;
    name += strlen(crate);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_is(span_make(name, strcspn(name, "'\"")), endings[i]))
            return true;
    return false;
}

/* Cargo's folders for WASM are named after the target. */
static bool is_from_cargo(const char *word) {
    return strstr(word, "wasm32");
}

static bool names_cargos_file(const struct scenario *scenario, const char *crate) {
    for (const struct step *step = scenario->steps.items; step < LIST_END(scenario->steps); step++)
        for (size_t i = 0; i < step->operands.len; i++)
            if (is_from_cargo(step->operands.items[i]) && is_named_after(step->operands.items[i], crate))
                return true;
    return false;
}

/* Beside Cargo's file, another of the same name is other code, such as the release that an upgrade starts from. */
static const struct tuned_contract *contract_in(const struct scenario *scenario, const char *word,
                                                tuned_contracts contracts) {
    for (const struct tuned_contract *contract = contracts.items; contract < LIST_END(contracts); contract++)
        if (is_named_after(word, contract->package->crate) &&
            (is_from_cargo(word) || !names_cargos_file(scenario, contract->package->crate)))
            return contract;
    return NULL;
}

static const char *as_word(const char *path, struct arena *arena) {
    struct buf word = {0};
    for (; *path; path++)
        buf_printf(&word, "\\%c", *path);
    return (const char *)buf_finish(&word, arena).data;
}

/* Null if it names none of the contracts. */
static const struct scenario *with_other_code(const struct scenario *own, tuned_contracts contracts, bool is_linked,
                                              struct arena *arena) {
    struct scenario *scenario = arena_copy(arena, own, sizeof *own);
    scenario->steps.items = arena_copy(arena, own->steps.items, own->steps.len * sizeof *own->steps.items);
    bool any = false;
    for (struct step *step = scenario->steps.items; step < LIST_END(scenario->steps); step++) {
        step->operands.items =
            arena_copy(arena, step->operands.items, step->operands.len * sizeof *step->operands.items);
        for (const char **word = step->operands.items; word < LIST_END(step->operands); word++) {
            const struct tuned_contract *contract = contract_in(own, *word, contracts);
            *word = contract ? as_word(path_of(contract, is_linked), arena) : *word;
            any |= contract != NULL;
        }
    }
    return any ? scenario : NULL;
}

static void prepare_suite(struct suite *suite, tuned_contracts contracts, bool is_linked) {
    struct suite_recording *recording = &suite->recording;
    suite->may_share = true;
    for (struct suite_contract *recorded = recording->contracts.items; recorded < LIST_END(recording->contracts);
         recorded++)
        for (const struct tuned_contract *contract = contracts.items; contract < LIST_END(contracts); contract++)
            if (strcmp(recorded->name, contract->package->name) == 0)
                recorded->code = path_of(contract, is_linked);
}

/* The calls */

struct playing {
    struct tuning *tuning;
    struct trial *trial;
    ending_list *endings;
    struct arena *arena;
    bool counts_costs, counts_stack;
    size_t calls;
};

/* What a job delivers of one call. */
struct sample {
    LIST(uint64_t) depths; /* of each contract's stack, if those count */
    bool is_stack_folded;
    const char *name; /* null unless its costs count */
    struct hash ending;
    struct cost total;
    bool is_complete;
};

static void *carry_sample(struct packet *packet, void *data) {
    struct sample *sample = packet_bytes(packet, data, sizeof *sample);
    PACKET_LIST(packet, sample->depths);
    packet_text(packet, &sample->name);
    return sample;
}

static void take_sample(void *context, void *data) {
    struct playing *playing = context;
    const struct sample *sample = data;
    struct trial *trial = playing->trial;
    ending_list *endings = playing->endings;
    for (size_t i = 0; i < sample->depths.len; i++)
        trial->stack_used[i] = MAX(trial->stack_used[i], sample->depths.items[i]);
    trial->is_stack_folded |= sample->is_stack_folded;
    if (!sample->name)
        return;
    if (trial == playing->tuning->trials.items)
        LIST_PUSH(playing->arena, endings, sample->ending);
    if (!trial->fault &&
        (playing->calls >= endings->len || !hash_equal(&sample->ending, &endings->items[playing->calls])))
        trial->fault = arena_printf(playing->arena, "%s ends otherwise", sample->name);
    playing->calls++;
    playing->tuning->is_complete &= sample->is_complete;
    cost_add(&trial->totals, &sample->total);
}

/* Deployment is priced apart, for every contract. */
static bool count_call(void *context, const struct measurement *measurement, struct error *error) {
    (void)error;
    struct playing *playing = context;
    struct run *run = measurement->run;
    tuned_contracts contracts = playing->trial->contracts;
    struct sample sample = {.is_stack_folded = playing->counts_stack && (run->trace->folded || run->trace->overflow),
                            .total = measurement->profile->total,
                            .is_complete = profile_is_complete(measurement->profile)};
    for (const struct tuned_contract *at = contracts.items; playing->counts_stack && at < LIST_END(contracts); at++)
        LIST_PUSH(&run->arena, &sample.depths, stack_deepest(&at->stack, at->linked.hash.bytes, run->trace));
    if (playing->counts_costs && run_call(run)) {
        sample.name = measurement->step->name;
        sample.ending = ending_digest(run->result, contracts);
        sample.ending.bytes[0] ^= measurement->passed; /* a build may push a call past a limit */
    }
    jobs_deliver(carry_sample, &sample, take_sample, playing);
    return true;
}

static bool play(struct session *session, struct playing *playing, bool is_linked, struct error *error) {
    struct job job = session->job;
    job.context = playing;
    job.on_measure = count_call;
    job.progress = arena_printf(session->arena, "%s: ", playing->trial->name);
    if (!job.scenario)
        prepare_suite(job.input, playing->trial->contracts, is_linked);
    else if (!(job.scenario = with_other_code(job.scenario, playing->trial->contracts, is_linked, session->arena)))
        return error_set(error, "%s names none of this workspace's contracts, such as %s.wasm",
                         session->job.scenario->path, playing->trial->contracts.items[0].package->crate);
    return job_run(&session->engine, &job, error);
}

/* The upload */

struct uploading {
    struct world world;
    struct trial *trial;
};

static bool count_upload(void *context, struct run *run, bool goes_on, struct error *error) {
    (void)goes_on;
    struct uploading *uploading = context;
    const struct profile *profile = run_profile(&uploading->world, run, (struct profile_view){0}, NULL, &run->arena);
    uploading->trial->deploy_fee += profile->fee.total;
    return profile_passed(profile) || error_set(error, "it is too large to upload");
}

static bool price_upload(struct engine *engine, struct trial *trial, const struct tuned_contract *contract,
                         struct error *error) {
    struct arena scratch = {0};
    struct ledger *empty = ledger_new(&scratch);
    struct uploading uploading = {.trial = trial};
    empty->settings = engine->ledger->settings;
    world_init(&uploading.world, &scratch, empty, &engine->store);
    struct deployment deployment = {.label = "",
                                    .ceiling = empty->settings.limits.instructions,
                                    .trace_mode = TRACE_COUNTS,
                                    .on_run = count_upload,
                                    .context = &uploading};
    bool ok = deployment_read_code(&uploading.world, &deployment, contract->deployed.path, error) &&
              deployment_run(&uploading.world, &deployment, error);
    arena_free(&scratch);
    return ok || error_prefix(error, "%s", contract->package->name);
}

/* wasm-opt merges frames, so the stack is measured on the code as it was linked. */
bool trial_run(struct session *session, struct tuning *tuning, struct trial *trial, ending_list *endings,
               struct error *error) {
    const struct tuned_contract *first = trial->contracts.items;
    bool is_optimised = first->linked.path != first->deployed.path;
    struct playing playing = {
        tuning, trial, endings, session->arena, .counts_costs = true, .counts_stack = !is_optimised};
    trial->stack_used = ARENA_ARRAY(session->arena, uint64_t, trial->contracts.len);
    if (!play(session, &playing, false, error) ||
        (is_optimised && !play(session, &(struct playing){tuning, trial, .counts_stack = true}, true, error)))
        return false;
    if (!trial->fault && playing.calls != endings->len)
        trial->fault = "some calls could not be made";
    trial->has_run = true;
    trial->same_results = !trial->fault;
    for (const struct tuned_contract *contract = first; contract < LIST_END(trial->contracts); contract++) {
        trial->bytes += contract->deployed.bytes;
        if (!price_upload(&session->engine, trial, contract, error) && !trial->fault)
            trial->fault = arena_text(session->arena, span_of_text(error->message));
    }
    return true;
}
