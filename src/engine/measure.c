/* measure.c: measures a run. */
#include "engine/measure.h"

#include "base/text.h"
#include "engine/caveats.h"
#include "profile/figures.h"
#include "tx/authorise.h"
#include "tx/describe.h"
#include "tx/diagnose.h"
#include "tx/validator.h"

#include <inttypes.h>

static const char *title_of(struct run *run, const struct measure *step) {
    const struct invoke_contract_args *call = run_call(run);
    if (!call)
        return step ? arena_printf(&run->arena, "%s `%s`", run_title(run), step->name) : run_title(run);
    if (!step || span_is(call->function_name, step->name))
        return arena_text(&run->arena, call->function_name);
    return arena_printf(&run->arena, "%s (%.*s)", step->name, SPAN_ARGS(call->function_name));
}

bool engine_measure(struct engine *engine, struct measurement *measurement, struct arena *arena, struct error *error) {
    struct world *world = measurement->world;
    struct run *run = measurement->run;
    const struct measure *step = measurement->step;
    if (!authorise_list_stand_ins(world, run, error) || !diagnose(world, run, error))
        return false;
    caveats_of_run(world, run);
    struct profile *profile = measurement->profile = run_profile(world, run, engine->view, title_of(run, step), arena);
    if (!validator_judge(world, run, profile, arena, error))
        return false;
    profile->refusal = run->refusal ? text_safe(arena, span_of_text(run->refusal)) : NULL;
    measurement->passed = !run->refusal && !(step && step->failure) &&
                          (step && step->expects_error ? step->as_expected : profile_passed(profile));
    if (step && step->failure)
        profile->verdict = arena_printf(arena, "%s.", step->failure);
    caveats_of_simulation(world, run, profile, arena);
    network_judge(&engine->network, engine->options, run, profile, arena);
    return true;
}

const char *measurement_failure(const struct measurement *measurement, struct arena *arena) {
    const struct profile *profile = measurement->profile;
    bool expects_error = measurement->step && measurement->step->expects_error;
    if (measurement->passed)
        return NULL;
    if (measurement->step && measurement->step->failure)
        return arena_text(arena, span_of_text(measurement->step->failure));
    if (measurement->run->refusal)
        return arena_text(arena, span_of_text(measurement->run->refusal));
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
    return "The call succeeded, and was expected to fail";
}
