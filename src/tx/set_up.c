/* set_up.c: set-up calls, and constructors. */
#include "tx/set_up.h"

#include "tx/describe.h"
#include "tx/diagnose.h"
#include "tx/discover.h"
#include "world/code.h"
#include "world/interface.h"
#include "world/names.h"

#include <inttypes.h>

bool run_set_up(struct world *world, struct run *run, const struct host_function *function, const struct hash *source,
                struct error *error) {
    run->ceiling = MAX(run->ceiling, world->ledger->settings.limits.instructions);
    const char *label = arena_printf(&run->arena, "set-up %" PRIu64, world->set_up_count++);
    return discover_call(world, run, function, source, label, error) && run_meter(world, run, TRACE_OFF, error);
}

bool run_refuse(struct world *world, struct run *run, const char *what, struct error *error) {
    if (!run_meter(world, run, TRACE_COUNTS, error) || !diagnose(world, run, error))
        return false;
    const struct profile *profile = run_profile(world, run, (struct profile_view){0}, NULL, &run->arena);
    return error_set(error, "%s failed: %s%s%s", what, profile_failure_stack(profile, &run->arena),
                     profile->hints.len ? ". " : "", profile->hints.len ? profile->hints.items[0] : "");
}

static bool create(struct world *world, struct run *run, const struct create_contract_args_v2 *creation,
                   struct error *error) {
    struct host_function function = {HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2, .create_contract_v2 = *creation};
    if (!run_set_up(world, run, &function, NULL, error))
        return false;
    if (!run->result->ok)
        return run_refuse(world, run, "the deployment", error);
    world_commit(world, run->result);
    return true;
}

bool deploy_contract(struct world *world, const char *name, const struct hash *code_hash, word_list arguments,
                     const char *folder, struct error *error) {
    struct hash id;
    bool exists;
    const struct spec *spec = code_spec(world, code_hash, error);
    if (!spec || !names_claim(world, NAME_CONTRACT, name, &id, &exists, error))
        return false;
    if (exists)
        return error_set(error, "`%s` is deployed already; `replace` gives it other code", name);
    const struct sc_spec_function_v0 *constructor = spec_function(spec, span_of_text("__constructor"));
    if (!constructor && arguments.len)
        return error_set(error, "the contract has no constructor to take `%s`", arguments.items[0]);
    if (!constructor)
        return deploy_executable(world, &id, code_hash, error);

    struct run run = {0};
    struct create_contract_args_v2 creation = {.contract_id_preimage =
                                                   names_preimage(NAME_CONTRACT, span_of_text(name)),
                                               .executable = {CONTRACT_EXECUTABLE_WASM, .wasm_hash = *code_hash}};
    struct argument_reader reader = contract_reader(world, spec, &run.arena, folder);
    bool ok = arguments_read(&reader, constructor, arguments.items, arguments.len, &creation.constructor_args, error) &&
              create(world, &run, &creation, error);
    run_free(&run);
    return ok;
}
