/* deployment.c: reads a deployment, and runs its transactions. */
#include "tx/deployment.h"

#include "tx/describe.h"
#include "tx/discover.h"
#include "tx/set_up.h"
#include "world/code.h"
#include "world/interface.h"

bool deployment_read_code(struct world *world, struct deployment *deployment, const char *path, struct error *error) {
    /* The code is tried on an overlay, as the world must not have it before its upload. */
    struct world trial;
    world_init(&trial, world->arena, world->ledger, world->store);
    if (!store_code(world->store, path, &deployment->code, error) ||
        !deploy_file(&trial, path, &deployment->hash, error))
        return false;
    world->code_protocol = MAX(world->code_protocol, trial.code_protocol);
    deployment->spec = code_spec(&trial, &deployment->hash, error);
    return deployment->spec;
}

bool deployment_read_creation(struct world *world, struct deployment *deployment, const char *name, word_list arguments,
                              const char *folder, struct error *error) {
    struct create_contract_args_v2 *creation = ARENA_NEW(world->arena, struct create_contract_args_v2);
    struct argument_reader reader = contract_reader(world, deployment->spec, world->arena, folder);
    reader.is_option = deployment->is_option;
    if (!creation_read(world, name, &deployment->hash, &reader, arguments, creation, error))
        return false;
    if (deployment->source)
        creation->contract_id_preimage.from_address.address = address_of_account(deployment->source);
    deployment->creation = creation;
    return true;
}

static bool send(struct world *world, struct deployment *deployment, const struct host_function *function,
                 const char *assumption, struct error *error) {
    struct run run = {.ceiling = deployment->ceiling};
    if (assumption)
        LIST_PUSH(&run.arena, &run.assumptions, assumption);
    bool ok = discover_call(world, &run, function, deployment->source, deployment->label, error) &&
              run_meter(world, &run, deployment->trace_mode, error);
    deployment->passed = ok && run_is_within_limits(world, &run);
    bool is_upload = function->type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM;
    if (is_upload && deployment->creation && !deployment->passed)
        LIST_PUSH(&run.arena, &run.assumptions, "The network would not take the upload, so no contract was created.");
    ok = ok &&
         deployment->on_run(deployment->context, &run, is_upload && deployment->passed && deployment->creation, error);
    if (ok && deployment->passed)
        world_commit(world, run.result);
    run_free(&run);
    return ok;
}

bool deployment_run(struct world *world, struct deployment *deployment, struct error *error) {
    struct ledger_key key = ledger_key_of_code(&deployment->hash);
    struct ledger_item item;
    if (!world_get(world, &key, &item, error))
        return false;
    const char *known = item.entry ? "The ledger has this code already, so no rent is paid for a new copy." : NULL;
    struct host_function function = {HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM, .wasm = deployment->code};
    deployment->passed = true;
    if ((!known || !deployment->creation) && !send(world, deployment, &function, known, error))
        return false;
    if (!deployment->passed || !deployment->creation)
        return true;
    function =
        (struct host_function){HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2, .create_contract_v2 = *deployment->creation};
    return send(world, deployment, &function, known ? "The ledger has this code already, so it is not uploaded." : NULL,
                error);
}
