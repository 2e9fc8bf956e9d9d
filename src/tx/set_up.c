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

const struct sc_spec_function_v0 *constructor_of(const struct spec *spec) {
    return spec_function(spec, span_of_text("__constructor"));
}

bool creation_read(struct world *world, const char *name, const struct hash *code_hash,
                   const struct argument_reader *reader, word_list arguments, struct create_contract_args_v2 *creation,
                   struct error *error) {
    bool exists;
    if (!names_claim(world, NAME_CONTRACT, name, &(struct hash){0}, &exists, error))
        return false;
    if (exists)
        return error_set(error, "`%s` is deployed already; `replace` gives it other code", name);
    *creation =
        (struct create_contract_args_v2){.contract_id_preimage = names_preimage(NAME_CONTRACT, span_of_text(name)),
                                         .executable = {CONTRACT_EXECUTABLE_WASM, .wasm_hash = *code_hash}};
    const struct sc_spec_function_v0 *constructor = constructor_of(reader->spec);
    if (constructor)
        return arguments_read(reader, constructor, arguments.items, arguments.len, &creation->constructor_args, error);
    return !arguments.len || error_set(error, "the contract has no constructor to take `%s`", arguments.items[0]);
}

bool deploy_contract(struct world *world, const char *name, const struct hash *code_hash, word_list arguments,
                     const char *folder, struct error *error) {
    const struct spec *spec = code_spec(world, code_hash, error);
    if (!spec)
        return false;
    struct run run = {0};
    struct create_contract_args_v2 creation;
    struct argument_reader reader = contract_reader(world, spec, &run.arena, folder);
    struct hash id = names_contract_id(world, NAME_CONTRACT, span_of_text(name));
    bool ok = creation_read(world, name, code_hash, &reader, arguments, &creation, error) &&
              (constructor_of(spec) ? create(world, &run, &creation, error)
                                    : deploy_executable(world, &id, code_hash, error));
    run_free(&run);
    return ok;
}
