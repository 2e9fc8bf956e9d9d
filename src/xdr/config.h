/* config.h: the XDR types of the settings that validators vote on. See values.h for the conventions. */
#pragma once

#include "xdr/values.h"

enum config_setting_id {
    CONFIG_SETTING_CONTRACT_MAX_SIZE_BYTES,
    CONFIG_SETTING_CONTRACT_COMPUTE_V0,
    CONFIG_SETTING_CONTRACT_LEDGER_COST_V0,
    CONFIG_SETTING_CONTRACT_HISTORICAL_DATA_V0,
    CONFIG_SETTING_CONTRACT_EVENTS_V0,
    CONFIG_SETTING_CONTRACT_BANDWIDTH_V0,
    CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS,
    CONFIG_SETTING_CONTRACT_COST_PARAMS_MEMORY_BYTES,
    CONFIG_SETTING_CONTRACT_DATA_KEY_SIZE_BYTES,
    CONFIG_SETTING_CONTRACT_DATA_ENTRY_SIZE_BYTES,
    CONFIG_SETTING_STATE_ARCHIVAL,
    CONFIG_SETTING_CONTRACT_EXECUTION_LANES,
    CONFIG_SETTING_LIVE_SOROBAN_STATE_SIZE_WINDOW,
    CONFIG_SETTING_EVICTION_ITERATOR,
    CONFIG_SETTING_CONTRACT_PARALLEL_COMPUTE_V0,
    CONFIG_SETTING_CONTRACT_LEDGER_COST_EXT_V0,
    CONFIG_SETTING_SCP_TIMING,
    CONFIG_SETTING_FROZEN_LEDGER_KEYS,
    CONFIG_SETTING_FROZEN_LEDGER_KEYS_DELTA,
    CONFIG_SETTING_FREEZE_BYPASS_TXS,
    CONFIG_SETTING_FREEZE_BYPASS_TXS_DELTA,
};

struct config_setting_contract_compute_v0 {
    int64_t ledger_max_instructions, tx_max_instructions, fee_rate_per_instructions_increment;
    uint32_t tx_memory_limit;
};

struct config_setting_contract_ledger_cost_v0 {
    uint32_t ledger_max_disk_read_entries, ledger_max_disk_read_bytes;
    uint32_t ledger_max_write_ledger_entries, ledger_max_write_bytes;
    uint32_t tx_max_disk_read_entries, tx_max_disk_read_bytes;
    uint32_t tx_max_write_ledger_entries, tx_max_write_bytes;
    int64_t fee_disk_read_ledger_entry, fee_write_ledger_entry, fee_disk_read1_kb;
    int64_t soroban_state_target_size_bytes;
    int64_t rent_fee1_kb_soroban_state_size_low, rent_fee1_kb_soroban_state_size_high;
    uint32_t soroban_state_rent_fee_growth_factor;
};

struct config_setting_contract_ledger_cost_ext_v0 {
    uint32_t tx_max_footprint_entries;
    int64_t fee_write1_kb;
};

struct config_setting_contract_historical_data_v0 {
    int64_t fee_historical1_kb;
};

struct config_setting_contract_events_v0 {
    uint32_t tx_max_contract_events_size_bytes;
    int64_t fee_contract_events1_kb;
};

struct config_setting_contract_bandwidth_v0 {
    uint32_t ledger_max_txs_size_bytes, tx_max_size_bytes;
    int64_t fee_tx_size1_kb;
};

struct contract_cost_param_entry {
    int64_t const_term, linear_term;
};

struct contract_cost_params {
    struct contract_cost_param_entry *items;
    size_t len;
};

struct state_archival_settings {
    uint32_t max_entry_ttl, min_temporary_ttl, min_persistent_ttl;
    int64_t persistent_rent_rate_denominator, temp_rent_rate_denominator;
    uint32_t max_entries_to_archive;
    uint32_t live_soroban_state_size_window_sample_size, live_soroban_state_size_window_sample_period;
    uint32_t eviction_scan_size, starting_eviction_scan_level;
};

struct config_setting_contract_execution_lanes_v0 {
    uint32_t ledger_max_tx_count;
};

struct eviction_iterator {
    uint32_t bucket_list_level;
    bool is_curr_bucket;
    uint64_t bucket_file_offset;
};

struct config_setting_contract_parallel_compute_v0 {
    uint32_t ledger_max_dependent_tx_clusters;
};

struct config_setting_scp_timing {
    uint32_t ledger_target_close_time_milliseconds;
    uint32_t nomination_timeout_initial_milliseconds, nomination_timeout_increment_milliseconds;
    uint32_t ballot_timeout_initial_milliseconds, ballot_timeout_increment_milliseconds;
};

struct frozen_ledger_keys {
    XDR_ARRAY(struct span) keys;
};

struct frozen_ledger_keys_delta {
    XDR_ARRAY(struct span) keys_to_freeze, keys_to_unfreeze;
};

struct freeze_bypass_txs {
    XDR_ARRAY(struct hash) tx_hashes;
};

struct freeze_bypass_txs_delta {
    XDR_ARRAY(struct hash) add_txs, remove_txs;
};

struct config_setting_entry {
    enum config_setting_id config_setting_id;
    union {
        uint32_t contract_max_size_bytes, contract_data_key_size_bytes, contract_data_entry_size_bytes;
        struct config_setting_contract_compute_v0 contract_compute;
        struct config_setting_contract_ledger_cost_v0 contract_ledger_cost;
        struct config_setting_contract_historical_data_v0 contract_historical_data;
        struct config_setting_contract_events_v0 contract_events;
        struct config_setting_contract_bandwidth_v0 contract_bandwidth;
        struct contract_cost_params contract_cost_params_cpu_insns, contract_cost_params_mem_bytes;
        struct state_archival_settings state_archival_settings;
        struct config_setting_contract_execution_lanes_v0 contract_execution_lanes;
        XDR_ARRAY(uint64_t) live_soroban_state_size_window;
        struct eviction_iterator eviction_iterator;
        struct config_setting_contract_parallel_compute_v0 contract_parallel_compute;
        struct config_setting_contract_ledger_cost_ext_v0 contract_ledger_cost_ext;
        struct config_setting_scp_timing contract_scp_timing;
        struct frozen_ledger_keys frozen_ledger_keys;
        struct frozen_ledger_keys_delta frozen_ledger_keys_delta;
        struct freeze_bypass_txs freeze_bypass_txs;
        struct freeze_bypass_txs_delta freeze_bypass_txs_delta;
    };
};

struct config_upgrade_set {
    XDR_ARRAY(struct config_setting_entry) updated_entry;
};
