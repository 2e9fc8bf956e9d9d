/* config.c: the schemas of the types in config.h. */
#include "xdr/define.h"

#define T struct config_setting_contract_compute_v0
static const struct xdr_type compute = {
    STRUCT(MEMBER(ledger_max_instructions, xdr_i64), MEMBER(tx_max_instructions, xdr_i64),
           MEMBER(fee_rate_per_instructions_increment, xdr_i64), MEMBER(tx_memory_limit, xdr_u32))};

#undef T
#define T struct config_setting_contract_ledger_cost_v0
static const struct xdr_type ledger_cost = {
    STRUCT(RENAMED(ledger_max_disk_read_entries, xdr_u32, "ledger_max_read_ledger_entries"),
           RENAMED(ledger_max_disk_read_bytes, xdr_u32, "ledger_max_read_bytes"),
           MEMBER(ledger_max_write_ledger_entries, xdr_u32), MEMBER(ledger_max_write_bytes, xdr_u32),
           RENAMED(tx_max_disk_read_entries, xdr_u32, "tx_max_read_ledger_entries"),
           RENAMED(tx_max_disk_read_bytes, xdr_u32, "tx_max_read_bytes"), MEMBER(tx_max_write_ledger_entries, xdr_u32),
           MEMBER(tx_max_write_bytes, xdr_u32), RENAMED(fee_disk_read_ledger_entry, xdr_i64, "fee_read_ledger_entry"),
           MEMBER(fee_write_ledger_entry, xdr_i64), RENAMED(fee_disk_read1_kb, xdr_i64, "fee_read1_kb"),
           RENAMED(soroban_state_target_size_bytes, xdr_i64, "bucket_list_target_size_bytes"),
           RENAMED(rent_fee1_kb_soroban_state_size_low, xdr_i64, "write_fee1_kb_bucket_list_low"),
           RENAMED(rent_fee1_kb_soroban_state_size_high, xdr_i64, "write_fee1_kb_bucket_list_high"),
           RENAMED(soroban_state_rent_fee_growth_factor, xdr_u32, "bucket_list_write_fee_growth_factor"))};

#undef T
#define T struct config_setting_contract_ledger_cost_ext_v0
static const struct xdr_type ledger_cost_ext = {
    STRUCT(MEMBER(tx_max_footprint_entries, xdr_u32), MEMBER(fee_write1_kb, xdr_i64))};

#undef T
#define T struct config_setting_contract_historical_data_v0
static const struct xdr_type historical_data = {STRUCT(MEMBER(fee_historical1_kb, xdr_i64))};

#undef T
#define T struct config_setting_contract_events_v0
static const struct xdr_type events = {
    STRUCT(MEMBER(tx_max_contract_events_size_bytes, xdr_u32), MEMBER(fee_contract_events1_kb, xdr_i64))};

#undef T
#define T struct config_setting_contract_bandwidth_v0
static const struct xdr_type bandwidth = {STRUCT(MEMBER(ledger_max_txs_size_bytes, xdr_u32),
                                                 MEMBER(tx_max_size_bytes, xdr_u32), MEMBER(fee_tx_size1_kb, xdr_i64))};

#undef T
#define T struct contract_cost_param_entry
static const struct xdr_type cost_param = {
    STRUCT(EXTENSION_POINT, MEMBER(const_term, xdr_i64), MEMBER(linear_term, xdr_i64))};
static const struct xdr_type cost_params = {ARRAY(1, cost_param, 1024)};

#undef T
#define T struct state_archival_settings
static const struct xdr_type state_archival = {
    STRUCT(MEMBER(max_entry_ttl, xdr_u32), MEMBER(min_temporary_ttl, xdr_u32), MEMBER(min_persistent_ttl, xdr_u32),
           MEMBER(persistent_rent_rate_denominator, xdr_i64), MEMBER(temp_rent_rate_denominator, xdr_i64),
           MEMBER(max_entries_to_archive, xdr_u32),
           RENAMED(live_soroban_state_size_window_sample_size, xdr_u32, "bucket_list_size_window_sample_size"),
           RENAMED(live_soroban_state_size_window_sample_period, xdr_u32, "bucket_list_window_sample_period"),
           MEMBER(eviction_scan_size, xdr_u32), MEMBER(starting_eviction_scan_level, xdr_u32))};

#undef T
#define T struct config_setting_contract_execution_lanes_v0
static const struct xdr_type execution_lanes = {STRUCT(MEMBER(ledger_max_tx_count, xdr_u32))};

#undef T
#define T struct eviction_iterator
static const struct xdr_type eviction_iterator = {
    STRUCT(MEMBER(bucket_list_level, xdr_u32), MEMBER(is_curr_bucket, xdr_bool), MEMBER(bucket_file_offset, xdr_u64))};

#undef T
#define T struct config_setting_contract_parallel_compute_v0
static const struct xdr_type parallel_compute = {STRUCT(MEMBER(ledger_max_dependent_tx_clusters, xdr_u32))};

#undef T
#define T struct config_setting_scp_timing
static const struct xdr_type scp_timing = {STRUCT(
    MEMBER(ledger_target_close_time_milliseconds, xdr_u32), MEMBER(nomination_timeout_initial_milliseconds, xdr_u32),
    MEMBER(nomination_timeout_increment_milliseconds, xdr_u32), MEMBER(ballot_timeout_initial_milliseconds, xdr_u32),
    MEMBER(ballot_timeout_increment_milliseconds, xdr_u32))};

static const struct xdr_type encoded_keys = {ARRAY(0, INLINE(OPAQUE(1, UNBOUNDED)), UNBOUNDED)};
static const struct xdr_type hashes = {ARRAY(0, xdr_hash, UNBOUNDED)};
static const struct xdr_type sizes = {ARRAY(0, xdr_u64, UNBOUNDED)};

#undef T
#define T struct frozen_ledger_keys
static const struct xdr_type frozen_keys = {STRUCT(MEMBER(keys, encoded_keys))};

#undef T
#define T struct frozen_ledger_keys_delta
static const struct xdr_type frozen_keys_delta = {
    STRUCT(MEMBER(keys_to_freeze, encoded_keys), MEMBER(keys_to_unfreeze, encoded_keys))};

#undef T
#define T struct freeze_bypass_txs
static const struct xdr_type bypass_txs = {STRUCT(MEMBER(tx_hashes, hashes))};

#undef T
#define T struct freeze_bypass_txs_delta
static const struct xdr_type bypass_txs_delta = {STRUCT(MEMBER(add_txs, hashes), MEMBER(remove_txs, hashes))};

#undef T
#define T struct config_setting_entry
static const struct xdr_field setting_cases[] = {
    CASE(CONFIG_SETTING_CONTRACT_MAX_SIZE_BYTES, "contract_max_size_bytes", contract_max_size_bytes, xdr_u32),
    CASE(CONFIG_SETTING_CONTRACT_COMPUTE_V0, "contract_compute_v0", contract_compute, compute),
    CASE(CONFIG_SETTING_CONTRACT_LEDGER_COST_V0, "contract_ledger_cost_v0", contract_ledger_cost, ledger_cost),
    CASE(CONFIG_SETTING_CONTRACT_HISTORICAL_DATA_V0, "contract_historical_data_v0", contract_historical_data,
         historical_data),
    CASE(CONFIG_SETTING_CONTRACT_EVENTS_V0, "contract_events_v0", contract_events, events),
    CASE(CONFIG_SETTING_CONTRACT_BANDWIDTH_V0, "contract_bandwidth_v0", contract_bandwidth, bandwidth),
    CASE(CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS, "contract_cost_params_cpu_instructions",
         contract_cost_params_cpu_insns, cost_params),
    CASE(CONFIG_SETTING_CONTRACT_COST_PARAMS_MEMORY_BYTES, "contract_cost_params_memory_bytes",
         contract_cost_params_mem_bytes, cost_params),
    CASE(CONFIG_SETTING_CONTRACT_DATA_KEY_SIZE_BYTES, "contract_data_key_size_bytes", contract_data_key_size_bytes,
         xdr_u32),
    CASE(CONFIG_SETTING_CONTRACT_DATA_ENTRY_SIZE_BYTES, "contract_data_entry_size_bytes",
         contract_data_entry_size_bytes, xdr_u32),
    CASE(CONFIG_SETTING_STATE_ARCHIVAL, "state_archival", state_archival_settings, state_archival),
    CASE(CONFIG_SETTING_CONTRACT_EXECUTION_LANES, "contract_execution_lanes", contract_execution_lanes,
         execution_lanes),
    {"live_soroban_state_size_window", &sizes, offsetof(T, live_soroban_state_size_window),
     CONFIG_SETTING_LIVE_SOROBAN_STATE_SIZE_WINDOW, "bucketlist_size_window"},
    CASE(CONFIG_SETTING_EVICTION_ITERATOR, "eviction_iterator", eviction_iterator, eviction_iterator),
    CASE(CONFIG_SETTING_CONTRACT_PARALLEL_COMPUTE_V0, "contract_parallel_compute_v0", contract_parallel_compute,
         parallel_compute),
    CASE(CONFIG_SETTING_CONTRACT_LEDGER_COST_EXT_V0, "contract_ledger_cost_ext_v0", contract_ledger_cost_ext,
         ledger_cost_ext),
    CASE(CONFIG_SETTING_SCP_TIMING, "scp_timing", contract_scp_timing, scp_timing),
    CASE(CONFIG_SETTING_FROZEN_LEDGER_KEYS, "frozen_ledger_keys", frozen_ledger_keys, frozen_keys),
    CASE(CONFIG_SETTING_FROZEN_LEDGER_KEYS_DELTA, "frozen_ledger_keys_delta", frozen_ledger_keys_delta,
         frozen_keys_delta),
    CASE(CONFIG_SETTING_FREEZE_BYPASS_TXS, "freeze_bypass_txs", freeze_bypass_txs, bypass_txs),
    CASE(CONFIG_SETTING_FREEZE_BYPASS_TXS_DELTA, "freeze_bypass_txs_delta", freeze_bypass_txs_delta, bypass_txs_delta),
};
const struct xdr_type xdr_config_setting_id = {ENUM("setting"), TABLE(setting_cases)};
const struct xdr_type xdr_config_setting_entry = {UNION("setting"), TABLE(setting_cases)};

#undef T
#define T struct config_upgrade_set
const struct xdr_type xdr_config_upgrade_set = {
    STRUCT(MEMBER(updated_entry, ARRAY_OF(xdr_config_setting_entry, UNBOUNDED)))};
