/* interface.c: `-- --help`, which lists a contract's functions, or one function's arguments. */
#include "world/interface.h"
#include "out/profiles.h"
#include "spec/help.h"
#include "uses/use.h"
#include "world/code.h"

/* Nothing is deployed for this, so a constructor's arguments can be looked up too. */
static const struct spec *spec_of_target(struct engine *engine, const struct job *job, struct error *error) {
    struct world *world = engine_world(engine, job->state, &engine->arena, error);
    struct hash hash;
    if (!world)
        return NULL;
    if (job->target.wasm)
        return deploy_file(world, job->target.wasm, &hash, error) ? code_spec(world, &hash, error) : NULL;
    world->use_aliases = true;
    return target_for_call(world, &job->target, &hash, error) ? contract_spec(world, &hash, error) : NULL;
}

static bool run(struct session *session, struct error *error) {
    const struct job *job = &session->job;
    const struct spec *spec = spec_of_target(&session->engine, job, error);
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
    /* Help goes to stdout, wherever the call's report would have gone. */
    session->report.outputs.len = 0;
    LIST_PUSH(session->arena, &session->engine.pending, (struct pending_file){"-", buf_finish(&text, session->arena)});
    return true;
}

static bool applies(const struct options *options) {
    const char *const *words = options->tail.items;
    for (size_t i = 0; options->command == COMMAND_PROFILE && i < options->tail.len; i++)
        if (strcmp(words[i], "--help") == 0 || (strcmp(words[i], "-h") == 0 && (!i || *words[i - 1] != '-')))
            return true;
    return false;
}

const struct use use_interface = {applies, &profiles_report, run};
