/* built_in.c: reads mainnet's settings, once. */
#include "ledger/built_in.h"

#include "xdr/xdr.h"

#include <assert.h>

/* What the file does not say. The cost types that are newer than mainnet's protocol have the host's own prices. The
 * state's size is not voted on: this is about what it was, and any size up to 2 GB gives the least rate of rent. */
static struct network_settings settings = {
    .cpu =
        {
            [COST_ML_DSA44_DECODE_VERIFYING_KEY] = {849110, 0},
            [COST_ML_DSA65_DECODE_VERIFYING_KEY] = {1505271, 0},
            [COST_ML_DSA87_DECODE_VERIFYING_KEY] = {2625760, 0},
            [COST_ML_DSA44_DECODE_SIGNATURE] = {37888, 0},
            [COST_ML_DSA65_DECODE_SIGNATURE] = {47691, 0},
            [COST_ML_DSA87_DECODE_SIGNATURE] = {66346, 0},
            [COST_VERIFY_ML_DSA44_SIG] = {685165, 6103},
            [COST_VERIFY_ML_DSA65_SIG] = {983619, 6103},
            [COST_VERIFY_ML_DSA87_SIG] = {1437210, 6102},
        },
    .memory =
        {
            [COST_ML_DSA44_DECODE_VERIFYING_KEY] = {24656, 0},
            [COST_ML_DSA65_DECODE_VERIFYING_KEY] = {43088, 0},
            [COST_ML_DSA87_DECODE_VERIFYING_KEY] = {73808, 0},
            [COST_ML_DSA44_DECODE_SIGNATURE] = {4104, 0},
            [COST_ML_DSA65_DECODE_SIGNATURE] = {5128, 0},
            [COST_ML_DSA87_DECODE_SIGNATURE] = {7176, 0},
        },
    .rent.state_size = 1390000000,
};

const struct network_settings *built_in_settings(void) {
    if (settings.limits.instructions)
        return &settings;
    struct arena arena = {0};
    struct error error;
    struct config_upgrade_set set = {0};
    const struct json *json = json_parse(&arena, span_of_text((const char *)mainnet_json), &error);
    bool ok = json && xdr_from_json(&xdr_config_upgrade_set, &arena, json, &set, NULL, &error);
    for (size_t i = 0; ok && i < set.updated_entry.len; i++) {
        struct config_setting_entry *entry = &set.updated_entry.items[i];
        if (entry->config_setting_id == CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS)
            entry->contract_cost_params_cpu_insns = mainnet_cpu_instructions;
        if (entry->config_setting_id == CONFIG_SETTING_CONTRACT_COST_PARAMS_MEMORY_BYTES)
            entry->contract_cost_params_mem_bytes = mainnet_memory_bytes;
        ok = settings_apply(&settings, entry, &error);
    }
    assert(ok && "the file of mainnet's settings is damaged; --network-settings with it says where");
    settings.given = 0;
    arena_free(&arena);
    return &settings;
}
