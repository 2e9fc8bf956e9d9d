/* deployment.c: marks the profile of an upload or a creation as one, and sums what it leaves to be kept. */
#include "profile/deployment.h"

#include "profile/builder.h"

/* An upload's footprint has no other code, but a constructor may call other contracts. */
static bool is_deployed(const struct host_function *function, const struct ledger_key *key) {
    if (key->type != CONTRACT_CODE || function->type == HOST_FUNCTION_TYPE_INVOKE_CONTRACT)
        return false;
    if (function->type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM)
        return true;
    const struct contract_executable *executable = function->type == HOST_FUNCTION_TYPE_CREATE_CONTRACT
                                                       ? &function->create_contract.executable
                                                       : &function->create_contract_v2.executable;
    return executable->type == CONTRACT_EXECUTABLE_WASM && hash_equal(&executable->wasm_hash, &key->contract_code.hash);
}

void builder_describe_deployment(struct builder *builder) {
    const struct host_function *function = builder->input->function;
    const struct host_result *result = builder->input->result;
    for (uint32_t i = 0; function && i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        if (!entry->after.entry || !entry->first_use || !is_deployed(function, entry->key))
            continue;
        struct profile_deployment *deployment = ARENA_NEW(builder->arena, struct profile_deployment);
        deployment->bytes = (uint32_t)entry->after.entry->data.contract_code.code.len;
        deployment->code_entry = i;
        builder->profile->deployment = deployment;
        bool is_upload = function->type == HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM;
        *(is_upload ? &deployment->upload : &deployment->create) = builder->profile->fee;
        if (is_upload && result->ok)
            builder_share_upload(builder, entry->after.entry);
        return;
    }
}

bool deployment_keeps(const struct profile *profile, size_t entry) {
    const struct profile_entry *row = &profile->entries.items[entry];
    return entry == profile->deployment->code_entry ||
           (row->bytes && !row->bytes_before && row->durability && strcmp(row->durability, "persistent") == 0);
}

uint64_t deployment_rent_per_year(const struct profile *profile) {
    uint64_t rent = 0;
    for (size_t i = 0; i < profile->entries.len; i++)
        rent += deployment_keeps(profile, i) ? profile->entries.items[i].rent_per_year : 0;
    return rent;
}
