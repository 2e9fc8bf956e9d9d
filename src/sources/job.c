/* job.c: reads a job from the options, and plays its source. */
#include "sources/source.h"

#include "base/notice.h"
#include "profile/deployment.h"
#include "tx/envelope.h"
#include "world/interface.h"

static const struct source *const sources[] = {
#define SOURCE(name) &source_##name,
#include "sources/sources.def"
#undef SOURCE
};

static bool split_pair(struct engine *engine, enum option_id id, size_t index, struct override *pair,
                       struct error *error) {
    const char *text = engine->options->values[id].items[index], *equals = strchr(text, '=');
    if (!equals || equals == text)
        return error_refuse_secrets(&text, 1, error) &&
               error_set(error, "--%s takes %s, and not `%.80s`", option_table[id].name, option_table[id].value_name,
                         text);
    *pair = (struct override){arena_text(&engine->arena, span_make(text, equals - text)), equals + 1};
    return true;
}

static bool read_pairs(struct engine *engine, struct job *job, struct error *error) {
    static const enum option_id amending[] = {
        [AMEND_CODE] = OPTION_REPLACE, [AMEND_SIGNATURE] = OPTION_AUTH, [AMEND_SIGNER] = OPTION_SIGNER};
    const struct options *options = engine->options;
    struct override pair;
    for (enum amendment_kind kind = 0; kind < COUNT_OF(amending); kind++) {
        for (size_t i = 0; i < options->values[amending[kind]].len; i++) {
            if (!split_pair(engine, amending[kind], i, &pair, error))
                return false;
            LIST_PUSH(&engine->arena, &job->amendments,
                      (struct amendment){kind, option_table[amending[kind]].name, pair.name, pair.value, false});
        }
    }
    for (size_t i = 0; i < options->values[OPTION_SET].len; i++) {
        if (!split_pair(engine, OPTION_SET, i, &pair, error))
            return false;
        LIST_PUSH(&engine->arena, &job->overrides, pair);
    }
    return true;
}

bool job_from_options(struct engine *engine, struct job *job, struct error *error) {
    const struct options *options = engine->options;
    *job = (struct job){
        .target = {option_value(options, OPTION_WASM), option_value(options, OPTION_ID),
                   option_value(options, OPTION_CONSTRUCTOR_ARGS)},
        .function = option_value(options, OPTION_FN),
        .account = option_value(options, OPTION_SOURCE),
        .words = {options->tail.items, options->tail.len, options->tail.len},
        .resimulate = option_value(options, OPTION_RESIMULATE),
        .only = option_value(options, OPTION_ONLY),
        .state = option_value(options, OPTION_STATE),
        .state_out = option_value(options, OPTION_STATE_OUT),
        .save_case = option_value(options, OPTION_SAVE_CASE),
        .progress = "",
    };
    for (size_t i = 0; !job->source && i < COUNT_OF(sources); i++)
        job->source = sources[i]->applies(options) ? sources[i] : NULL;
    return read_pairs(engine, job, error) && (!job->source || job->source->load(engine, job, error));
}

static bool play(struct engine *engine, struct job *job, struct rehearsal *rehearsal, bool *is_real,
                 struct error *error) {
    struct task task = {.engine = engine, .job = job, .rehearsal = rehearsal};
    job->stopped_by_call = false;
    for (size_t i = 0; i < job->amendments.len; i++)
        LIST_PUSH(&task.arena, &task.amendments, job->amendments.items[i]);
    bool ok = job->source->play(&task, error);
    *is_real = !rehearsal->is_silent;
    if (!*is_real)
        rehearsal_next(rehearsal, engine->ledger, task.world, ok);
    else if (ok && job->state_out)
        ok = engine_save_state(engine, task.world, job->state_out, error);
    arena_free(&task.arena);
    return ok;
}

bool job_run(struct engine *engine, struct job *job, struct error *error) {
    struct rehearsal rehearsal = {0};
    bool ok = false;
    for (bool is_real = false; !is_real;)
        ok = play(engine, job, &rehearsal, &is_real, error);
    rehearsal_free(&rehearsal);
    return ok;
}

struct world *task_open_world(struct task *task, const char *state, struct error *error) {
    task->world = engine_world(task->engine, task->job->state ? task->job->state : state, &task->arena, error);
    if (task->world)
        rehearsal_open(task->rehearsal, task->world);
    return task->world;
}

/* `part` is empty, or the folder of the run's case among those of one deployment. */
static bool measure(struct task *task, struct measurement *measurement, const char *part, struct arena *arena,
                    struct error *error) {
    const struct job *job = task->job;
    const char *folder = job->save_case;
    if (folder && measurement->step && !job->only)
        folder = arena_printf(arena, "%s/%s", folder, measurement->step->name);
    if (!engine_measure(task->engine, measurement, arena, error))
        return false;
    task->has_passed = measurement->passed;
    return !folder ||
           envelope_save_case(task->world, measurement->run, arena_printf(arena, "%s%s", folder, part), error);
}

bool task_measure_upload(struct task *task, struct run *run, const struct measure *step, struct error *error) {
    struct measurement measurement = {.step = step, .world = task->world, .run = run};
    bool ok = task->rehearsal->is_silent || measure(task, &measurement, "/upload", &task->arena, error);
    task->upload = measurement.profile;
    return ok;
}

bool task_measure(struct task *task, struct run *run, const struct measure *step, struct error *error) {
    if (task->rehearsal->is_silent) {
        rehearsal_note(task->rehearsal, task->world, run);
        return true;
    }
    struct measurement measurement = {.step = step, .world = task->world, .run = run};
    if (!measure(task, &measurement, task->upload ? "/create" : "", &run->arena, error))
        return false;
    if (task->upload)
        profile_join(measurement.profile, task->upload, &run->arena);
    task->upload = NULL;
    return task->job->on_measure(task->job->context, &measurement, error);
}

word_list task_words(struct task *task) {
    const struct job *job = task->job;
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
            LIST_PUSH(&task->arena, &words, word);
        else if (!strchr(word, '=') && i + 1 < job->words.len &&
                 !span_starts_with(span_of_text(job->words.items[i + 1]), "--"))
            i++;
    }
    for (size_t j = 0; j < job->overrides.len; j++)
        LIST_PUSH(&task->arena, &words,
                  arena_printf(&task->arena, "--%s=%s", job->overrides.items[j].name, job->overrides.items[j].value));
    return words;
}

bool task_override_arguments(struct task *task, struct invoke_contract_args *call, struct arena *arena,
                             struct error *error) {
    for (const struct override *set = task->job->overrides.items; set < LIST_END(task->job->overrides); set++) {
        const struct spec *spec = contract_spec(task->world, &call->contract_address.contract_id, error);
        if (!spec)
            return false;
        const struct sc_spec_function_v0 *function = spec_function(spec, call->function_name);
        size_t index = 0, count = function ? MIN(function->inputs.len, call->args.len) : 0;
        while (index < count && !spec_name_matches(function->inputs.items[index].name, span_of_text(set->name)))
            index++;
        if (index == count)
            return error_set(error, "`%.*s` has no argument `%s`", SPAN_ARGS(call->function_name), set->name);
        struct argument_reader reader = contract_reader(task->world, spec, arena, NULL);
        call->args.items = arena_copy(arena, call->args.items, call->args.len * sizeof *call->args.items);
        if (!argument_read(&reader, &function->inputs.items[index].type, set->name, span_of_text(set->value),
                           &call->args.items[index], error))
            return false;
    }
    return true;
}

bool task_play_one(struct task *task, bool (*prepare)(struct task *, struct run *, struct error *),
                   struct error *error) {
    struct world *world = task_open_world(task, NULL, error);
    if (!world)
        return false;
    world->use_aliases = true;
    notice(NOTICE_PROGRESS, "%srunning the call", task->job->progress);
    struct run run = {.ceiling = engine_ceiling(task->engine, world)};
    bool ok = amend_existing(world, &task->amendments, error) && prepare(task, &run, error) &&
              run_meter(world, &run, engine_trace_mode(task->engine), error) && task_measure(task, &run, NULL, error);
    if (ok && task->job->state_out && task->has_passed)
        world_commit(world, run.result);
    run_free(&run);
    return ok;
}
