/* settings.c: how a ledger's entries become settings. */
#include "xdr/settings.h"

#include "xdr/xdr.h"

enum { LEAST_RENT_FEE_1KB = 1000 };

const struct cost_type_info cost_types[COST_TYPE_COUNT] = {
#define COST(name, host_name, takes_input) {host_name, takes_input},
#include "xdr/cost_types.def"
#undef COST
};

/* Where each of our values is in a setting. */
static const struct link {
    enum config_setting_id id;
    bool may_be_negative;
    struct place {
        size_t offset, size;
    } ours, theirs;
} links[] = {
#define PLACE(type, member)                                                                                            \
    { offsetof(type, member), sizeof(((type *)0)->member) }
#define SIGNED_LINK(id, negative, ours, theirs)                                                                        \
    { CONFIG_SETTING_##id, negative, PLACE(struct network_settings, ours), PLACE(struct config_setting_entry, theirs) }
#define LINK(id, ours, theirs) SIGNED_LINK(id, false, ours, theirs)
    LINK(CONTRACT_MAX_SIZE_BYTES, limits.code_bytes, contract_max_size_bytes),
    LINK(CONTRACT_COMPUTE_V0, limits.instructions, contract_compute.tx_max_instructions),
    LINK(CONTRACT_COMPUTE_V0, limits.memory_bytes, contract_compute.tx_memory_limit),
    LINK(CONTRACT_COMPUTE_V0, fees.instructions_10k, contract_compute.fee_rate_per_instructions_increment),
    LINK(CONTRACT_LEDGER_COST_V0, limits.disk_read_entries, contract_ledger_cost.tx_max_disk_read_entries),
    LINK(CONTRACT_LEDGER_COST_V0, limits.disk_read_bytes, contract_ledger_cost.tx_max_disk_read_bytes),
    LINK(CONTRACT_LEDGER_COST_V0, limits.write_entries, contract_ledger_cost.tx_max_write_ledger_entries),
    LINK(CONTRACT_LEDGER_COST_V0, limits.write_bytes, contract_ledger_cost.tx_max_write_bytes),
    LINK(CONTRACT_LEDGER_COST_V0, fees.disk_read_entry, contract_ledger_cost.fee_disk_read_ledger_entry),
    LINK(CONTRACT_LEDGER_COST_V0, fees.write_entry, contract_ledger_cost.fee_write_ledger_entry),
    LINK(CONTRACT_LEDGER_COST_V0, fees.disk_read_1kb, contract_ledger_cost.fee_disk_read1_kb),
    LINK(CONTRACT_LEDGER_COST_V0, rent.target_size, contract_ledger_cost.soroban_state_target_size_bytes),
    SIGNED_LINK(CONTRACT_LEDGER_COST_V0, true, rent.fee_1kb_low,
                contract_ledger_cost.rent_fee1_kb_soroban_state_size_low),
    LINK(CONTRACT_LEDGER_COST_V0, rent.fee_1kb_high, contract_ledger_cost.rent_fee1_kb_soroban_state_size_high),
    LINK(CONTRACT_LEDGER_COST_V0, rent.growth_factor, contract_ledger_cost.soroban_state_rent_fee_growth_factor),
    LINK(CONTRACT_LEDGER_COST_EXT_V0, limits.footprint_entries, contract_ledger_cost_ext.tx_max_footprint_entries),
    LINK(CONTRACT_LEDGER_COST_EXT_V0, fees.write_1kb, contract_ledger_cost_ext.fee_write1_kb),
    LINK(CONTRACT_HISTORICAL_DATA_V0, fees.historical_1kb, contract_historical_data.fee_historical1_kb),
    LINK(CONTRACT_EVENTS_V0, limits.event_bytes, contract_events.tx_max_contract_events_size_bytes),
    LINK(CONTRACT_EVENTS_V0, fees.events_1kb, contract_events.fee_contract_events1_kb),
    LINK(CONTRACT_BANDWIDTH_V0, limits.transaction_bytes, contract_bandwidth.tx_max_size_bytes),
    LINK(CONTRACT_BANDWIDTH_V0, fees.transaction_1kb, contract_bandwidth.fee_tx_size1_kb),
    LINK(CONTRACT_DATA_KEY_SIZE_BYTES, limits.key_bytes, contract_data_key_size_bytes),
    LINK(CONTRACT_DATA_ENTRY_SIZE_BYTES, limits.data_entry_bytes, contract_data_entry_size_bytes),
    LINK(STATE_ARCHIVAL, ttls.max, state_archival_settings.max_entry_ttl),
    LINK(STATE_ARCHIVAL, ttls.min_temporary, state_archival_settings.min_temporary_ttl),
    LINK(STATE_ARCHIVAL, ttls.min_persistent, state_archival_settings.min_persistent_ttl),
    LINK(STATE_ARCHIVAL, rent.persistent_denominator, state_archival_settings.persistent_rent_rate_denominator),
    LINK(STATE_ARCHIVAL, rent.temporary_denominator, state_archival_settings.temp_rent_rate_denominator),
};

static int64_t load(const void *object, struct place place) {
    const void *at = (const uint8_t *)object + place.offset;
    return place.size == 4 ? *(const uint32_t *)at : *(const int64_t *)at;
}

static void store(void *object, struct place place, int64_t value) {
    void *at = (uint8_t *)object + place.offset;
    if (place.size == 4)
        *(uint32_t *)at = (uint32_t)value;
    else
        *(int64_t *)at = value;
}

/* Types past the last that we know belong to a later protocol, and no run of ours can charge them. */
static bool apply_cost_params(struct cost_term *terms, struct contract_cost_params params) {
    for (size_t i = 0; i < MIN(params.len, COST_TYPE_COUNT); i++) {
        if (params.items[i].const_term < 0 || params.items[i].linear_term < 0)
            return false;
        terms[i] = (struct cost_term){(uint64_t)params.items[i].const_term, (uint64_t)params.items[i].linear_term};
    }
    return true;
}

/* The network prices rent by the mean of its latest samples. */
static void apply_state_sizes(struct network_rent *rent, const uint64_t *sizes, size_t count) {
    unsigned __int128 sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sizes[i];
    if (count)
        rent->state_size = (int64_t)MIN(sum / count, INT64_MAX);
}

bool settings_apply(struct network_settings *settings, const struct config_setting_entry *entry, struct error *error) {
    enum config_setting_id id = entry->config_setting_id;
    bool ok = true;
    if (id == CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS)
        ok = apply_cost_params(settings->cpu, entry->contract_cost_params_cpu_insns);
    else if (id == CONFIG_SETTING_CONTRACT_COST_PARAMS_MEMORY_BYTES)
        ok = apply_cost_params(settings->memory, entry->contract_cost_params_mem_bytes);
    else if (id == CONFIG_SETTING_LIVE_SOROBAN_STATE_SIZE_WINDOW)
        apply_state_sizes(&settings->rent, entry->live_soroban_state_size_window.items,
                          entry->live_soroban_state_size_window.len);
    for (const struct link *link = links; link < links + COUNT_OF(links); link++) {
        if (link->id != id)
            continue;
        int64_t value = load(entry, link->theirs);
        ok &= value >= 0 || link->may_be_negative;
        store(settings, link->ours, value);
    }
    settings->given |= 1U << id;
    return ok || error_set(error, "%s has a negative value, which no network allows",
                           xdr_enum_name(&xdr_config_setting_id, id));
}

struct config_setting_entry settings_cost_params(const struct network_settings *settings, enum config_setting_id id,
                                                 struct arena *arena) {
    const struct cost_term *terms =
        id == CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS ? settings->cpu : settings->memory;
    struct contract_cost_params params = {ARENA_ARRAY(arena, struct contract_cost_param_entry, COST_TYPE_COUNT),
                                          COST_TYPE_COUNT};
    for (size_t i = 0; i < params.len; i++)
        params.items[i] = (struct contract_cost_param_entry){(int64_t)terms[i].constant, (int64_t)terms[i].linear};
    return (struct config_setting_entry){.config_setting_id = id, .contract_cost_params_cpu_insns = params};
}

int64_t settings_rent_fee_1kb(const struct network_settings *settings) {
    const struct network_rent *rent = &settings->rent;
    bool below = rent->state_size < rent->target_size;
    __int128 range = MAX((__int128)rent->fee_1kb_high - rent->fee_1kb_low, 0), target = MAX(rent->target_size, 1);
    __int128 size = below ? rent->state_size : (__int128)(rent->state_size - rent->target_size) * rent->growth_factor;
    if (size && range > ((__int128)1 << 126) / size)
        return INT64_MAX;
    __int128 fee = (below ? rent->fee_1kb_low : rent->fee_1kb_high) + (range * size + target - 1) / target;
    return (int64_t)MAX(MIN(fee, INT64_MAX), LEAST_RENT_FEE_1KB);
}
