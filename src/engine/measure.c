/* measure.c: measures a run. */
#include "engine/measure.h"

#include "engine/caveats.h"
#include "profile/figures.h"
#include "tx/authorise.h"
#include "tx/describe.h"
#include "tx/diagnose.h"

#include <inttypes.h>

enum { BASE_FEE = 100 }; /* the least that a transaction can bid for its place in a ledger */

static const char *title_of(struct run *run, const struct measure *step) {
    const struct invoke_contract_args *call = run_call(run);
    if (!call)
        return run_operation(run)->host_function.type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM ? "The upload"
                                                                                                 : "The deployment";
    if (!step || span_is(call->function_name, step->name))
        return arena_text(&run->arena, call->function_name);
    return arena_printf(&run->arena, "%s (%.*s)", step->name, SPAN_ARGS(call->function_name));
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

bool engine_measure(struct engine *engine, struct measurement *measurement, struct arena *arena, struct error *error) {
    struct world *world = measurement->world;
    struct run *run = measurement->run;
    const struct measure *step = measurement->step;
    if (!authorise_list_stand_ins(world, run, error) || !diagnose(world, run, error))
        return false;
    caveats_of_run(world, run);
    struct profile *profile = measurement->profile = run_profile(world, run, engine->view, title_of(run, step), arena);
    measurement->passed = holds_to_declarations(run, profile, arena) &&
                          (step && step->expects_error ? step->as_expected : profile_passed(profile));
    caveats_of_simulation(world, run, profile, arena);
    network_judge(&engine->network, engine->options, run, profile, arena);
    return true;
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
