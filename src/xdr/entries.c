/* entries.c: the schemas of the types in entries.h. */
#include "xdr/define.h"

static const struct xdr_type asset_code4 = {FIXED(1, 4), .form = &xdr_form_asset_code};
static const struct xdr_type asset_code12 = {FIXED(1, 12), .form = &xdr_form_asset_code};
static const struct xdr_type string64 = {STRING(1, 64)};
static const struct xdr_type sponsorship = {OPTION(1, xdr_account_id)};

#define T struct alpha_num4
static const struct xdr_type alpha_num4 = {STRUCT(MEMBER(asset_code, asset_code4), MEMBER(issuer, xdr_account_id))};

#undef T
#define T struct alpha_num12
static const struct xdr_type alpha_num12 = {STRUCT(MEMBER(asset_code, asset_code12), MEMBER(issuer, xdr_account_id))};

#undef T
#define T struct asset
static const struct xdr_field asset_cases[] = {
    VALUE(ASSET_TYPE_NATIVE, "native"),
    CASE(ASSET_TYPE_CREDIT_ALPHANUM4, "credit_alphanum4", alpha_num4, alpha_num4),
    CASE(ASSET_TYPE_CREDIT_ALPHANUM12, "credit_alphanum12", alpha_num12, alpha_num12),
    CASE(ASSET_TYPE_POOL_SHARE, "pool_share", liquidity_pool_id, xdr_pool_id),
};
const struct xdr_type xdr_asset = {UNION("asset"), .fields = asset_cases, .field_count = ASSET_TYPE_POOL_SHARE};
const struct xdr_type xdr_trust_line_asset = {UNION("asset"), TABLE(asset_cases)};

/* Accounts */

#undef T
#define T struct signed_payload
static const struct xdr_type signed_payload = {
    STRUCT(MEMBER(ed25519, xdr_hash), MEMBER(payload, INLINE(OPAQUE(0, 64))))};

#undef T
#define T struct signer_key
static const struct xdr_field signer_cases[] = {
    CASE(SIGNER_KEY_TYPE_ED25519, "ed25519", ed25519, xdr_hash),
    CASE(SIGNER_KEY_TYPE_PRE_AUTH_TX, "pre_auth_tx", pre_auth_tx, xdr_hash),
    CASE(SIGNER_KEY_TYPE_HASH_X, "hash_x", hash_x, xdr_hash),
    CASE(SIGNER_KEY_TYPE_ED25519_SIGNED_PAYLOAD, "ed25519_signed_payload", ed25519_signed_payload, signed_payload),
};
const struct xdr_type xdr_signer_key = {UNION("signer"), TABLE(signer_cases), .form = &xdr_form_signer};

#undef T
#define T struct signer
static const struct xdr_type signer = {STRUCT(MEMBER(key, xdr_signer_key), MEMBER(weight, xdr_u32))};

#undef T
#define T struct liabilities
static const struct xdr_type liabilities = {STRUCT(MEMBER(buying, xdr_i64), MEMBER(selling, xdr_i64))};

#undef T
#define T struct account_entry_extension_v3
static const struct xdr_type account_v3 = {
    STRUCT(EXTENSION_POINT, MEMBER(seq_ledger, xdr_u32), MEMBER(seq_time, xdr_time_point))};

#undef T
#define T struct account_entry_extension_v2_ext
static const struct xdr_type account_v2_ext = {EXTENSION(3, v3, account_v3)};

#undef T
#define T struct account_entry_extension_v2
static const struct xdr_type account_v2 = {
    STRUCT(MEMBER(num_sponsored, xdr_u32), MEMBER(num_sponsoring, xdr_u32),
           CASE(0, "signer_sponsoring_i_ds", signer_sponsoring_ids, ARRAY_OF(sponsorship, MAX_SIGNERS)),
           MEMBER(ext, account_v2_ext))};

#undef T
#define T struct account_entry_extension_v1_ext
static const struct xdr_type account_v1_ext = {EXTENSION(2, v2, account_v2)};

#undef T
#define T struct account_entry_extension_v1
static const struct xdr_type account_v1 = {STRUCT(MEMBER(liabilities, liabilities), MEMBER(ext, account_v1_ext))};

#undef T
#define T struct account_entry_ext
static const struct xdr_type account_ext = {EXTENSION(1, v1, account_v1)};

#undef T
#define T struct account_entry
static const struct xdr_type account = {
    STRUCT(MEMBER(account_id, xdr_account_id), MEMBER(balance, xdr_i64), MEMBER(seq_num, xdr_sequence_number),
           MEMBER(num_sub_entries, xdr_u32), MEMBER(inflation_dest, OPTIONAL(xdr_account_id)), MEMBER(flags, xdr_u32),
           MEMBER(home_domain, INLINE(STRING(1, 32))), MEMBER(thresholds, INLINE(FIXED(1, 4))),
           MEMBER(signers, ARRAY_OF(signer, MAX_SIGNERS)), MEMBER(ext, account_ext))};

/* Trust lines */

#undef T
#define T struct trust_line_entry_extension_v2
static const struct xdr_type trust_line_v2 = {STRUCT(MEMBER(liquidity_pool_use_count, xdr_i32), EXTENSION_POINT)};

#undef T
#define T struct trust_line_entry_v1_ext
static const struct xdr_type trust_line_v1_ext = {EXTENSION(2, v2, trust_line_v2)};

#undef T
#define T struct trust_line_entry_v1
static const struct xdr_type trust_line_v1 = {STRUCT(MEMBER(liabilities, liabilities), MEMBER(ext, trust_line_v1_ext))};

#undef T
#define T struct trust_line_entry_ext
static const struct xdr_type trust_line_ext = {EXTENSION(1, v1, trust_line_v1)};

#undef T
#define T struct trust_line_entry
static const struct xdr_type trust_line = {
    STRUCT(MEMBER(account_id, xdr_account_id), MEMBER(asset, xdr_trust_line_asset), MEMBER(balance, xdr_i64),
           MEMBER(limit, xdr_i64), MEMBER(flags, xdr_u32), MEMBER(ext, trust_line_ext))};

/* Entries that no contract can touch */

#undef T
#define T struct price
static const struct xdr_type price = {STRUCT(MEMBER(n, xdr_i32), MEMBER(d, xdr_i32))};

#undef T
#define T struct offer_entry
static const struct xdr_type offer = {STRUCT(
    MEMBER(seller_id, xdr_account_id), MEMBER(offer_id, xdr_i64), MEMBER(selling, xdr_asset), MEMBER(buying, xdr_asset),
    MEMBER(amount, xdr_i64), MEMBER(price, price), MEMBER(flags, xdr_u32), EXTENSION_POINT)};

#undef T
#define T struct data_entry
static const struct xdr_type data = {STRUCT(MEMBER(account_id, xdr_account_id), MEMBER(data_name, string64),
                                            MEMBER(data_value, INLINE(OPAQUE(1, 64))), EXTENSION_POINT)};

#undef T
#define T struct claim_predicate
static const struct xdr_type predicate;
static const struct xdr_field predicate_cases[] = {
    VALUE(CLAIM_PREDICATE_UNCONDITIONAL, "unconditional"),
    CASE(CLAIM_PREDICATE_AND, "and", and_predicates, ARRAY_OF(predicate, 2)),
    CASE(CLAIM_PREDICATE_OR, "or", or_predicates, ARRAY_OF(predicate, 2)),
    CASE(CLAIM_PREDICATE_NOT, "not", not_predicate, INLINE(OPTION(1, predicate))),
    CASE(CLAIM_PREDICATE_BEFORE_ABSOLUTE_TIME, "before_absolute_time", abs_before, xdr_i64),
    CASE(CLAIM_PREDICATE_BEFORE_RELATIVE_TIME, "before_relative_time", rel_before, xdr_i64),
};
static const struct xdr_type predicate = {UNION("predicate"), TABLE(predicate_cases)};

#undef T
#define T struct claimant
static const struct xdr_type claimant_v0 = {STRUCT(MEMBER(destination, xdr_account_id), MEMBER(predicate, predicate))};
static const struct xdr_type claimant = {ONE_CASE("claimant", T, 0, "claimant_type_v0", claimant_v0)};

#undef T
#define T struct claimable_balance_entry_extension_v1
static const struct xdr_type balance_v1 = {STRUCT(EXTENSION_POINT, MEMBER(flags, xdr_u32))};

#undef T
#define T struct claimable_balance_entry_ext
static const struct xdr_type balance_ext = {EXTENSION(1, v1, balance_v1)};

#undef T
#define T struct claimable_balance_entry
static const struct xdr_type balance = {STRUCT(MEMBER(balance_id, xdr_claimable_balance_id),
                                               MEMBER(claimants, ARRAY_OF(claimant, 10)), MEMBER(asset, xdr_asset),
                                               MEMBER(amount, xdr_i64), MEMBER(ext, balance_ext))};

#undef T
#define T struct constant_product_parameters
static const struct xdr_type pool_parameters = {
    STRUCT(MEMBER(asset_a, xdr_asset), MEMBER(asset_b, xdr_asset), MEMBER(fee, xdr_i32))};

#undef T
#define T struct constant_product
static const struct xdr_type constant_product = {STRUCT(MEMBER(params, pool_parameters), MEMBER(reserve_a, xdr_i64),
                                                        MEMBER(reserve_b, xdr_i64), MEMBER(total_pool_shares, xdr_i64),
                                                        MEMBER(pool_shares_trust_line_count, xdr_i64))};
static const struct xdr_type pool_body = {
    ONE_CASE("liquidity pool", T, 0, "liquidity_pool_constant_product", constant_product)};

#undef T
#define T struct liquidity_pool_entry
static const struct xdr_type pool = {STRUCT(MEMBER(liquidity_pool_id, xdr_pool_id), MEMBER(body, pool_body))};

/* Contracts */

const struct xdr_type xdr_contract_data_durability = {
    ENUM("durability"), FIELDS(VALUE(TEMPORARY, "temporary"), VALUE(PERSISTENT, "persistent"))};

#undef T
#define T struct contract_data_entry
static const struct xdr_type contract_data = {
    STRUCT(EXTENSION_POINT, MEMBER(contract, xdr_sc_address), MEMBER(key, xdr_sc_val),
           MEMBER(durability, xdr_contract_data_durability), MEMBER(val, xdr_sc_val))};

#undef T
#define T struct contract_code_cost_inputs
static const struct xdr_type cost_inputs = {
    STRUCT(EXTENSION_POINT, MEMBER(n_instructions, xdr_u32), MEMBER(n_functions, xdr_u32), MEMBER(n_globals, xdr_u32),
           MEMBER(n_table_entries, xdr_u32), MEMBER(n_types, xdr_u32), MEMBER(n_data_segments, xdr_u32),
           MEMBER(n_elem_segments, xdr_u32), MEMBER(n_imports, xdr_u32), MEMBER(n_exports, xdr_u32),
           MEMBER(n_data_segment_bytes, xdr_u32))};

#undef T
#define T struct contract_code_entry_v1
static const struct xdr_type code_v1 = {STRUCT(EXTENSION_POINT, MEMBER(cost_inputs, cost_inputs))};

#undef T
#define T struct contract_code_entry_ext
static const struct xdr_type code_ext = {EXTENSION(1, v1, code_v1)};

#undef T
#define T struct contract_code_entry
static const struct xdr_type contract_code = {
    STRUCT(MEMBER(ext, code_ext), MEMBER(hash, xdr_hash), MEMBER(code, INLINE(OPAQUE(0, UNBOUNDED))))};

#undef T
#define T struct ttl_entry
const struct xdr_type xdr_ttl_entry = {STRUCT(MEMBER(key_hash, xdr_hash), MEMBER(live_until_ledger_seq, xdr_u32))};

/* Any entry */

#undef T
#define T struct ledger_entry_data
static const struct xdr_field entry_cases[] = {
    CASE(ACCOUNT, "account", account, account),
    CASE(TRUSTLINE, "trustline", trust_line, trust_line),
    CASE(OFFER, "offer", offer, offer),
    CASE(DATA, "data", data, data),
    CASE(CLAIMABLE_BALANCE, "claimable_balance", claimable_balance, balance),
    CASE(LIQUIDITY_POOL, "liquidity_pool", liquidity_pool, pool),
    CASE(CONTRACT_DATA, "contract_data", contract_data, contract_data),
    CASE(CONTRACT_CODE, "contract_code", contract_code, contract_code),
    CASE(CONFIG_SETTING, "config_setting", config_setting, xdr_config_setting_entry),
    CASE(TTL, "ttl", ttl, xdr_ttl_entry),
};
const struct xdr_type xdr_ledger_entry_type = {ENUM("ledger entry"), TABLE(entry_cases)};
const struct xdr_type xdr_ledger_entry_data = {UNION("ledger entry"), TABLE(entry_cases)};

#undef T
#define T struct ledger_entry_extension_v1
static const struct xdr_type entry_v1 = {STRUCT(MEMBER(sponsoring_id, sponsorship), EXTENSION_POINT)};

#undef T
#define T struct ledger_entry_ext
const struct xdr_type xdr_ledger_entry_ext = {EXTENSION(1, v1, entry_v1)};

#undef T
#define T struct ledger_entry
const struct xdr_type xdr_ledger_entry = {STRUCT(
    MEMBER(last_modified_ledger_seq, xdr_u32), MEMBER(data, xdr_ledger_entry_data), MEMBER(ext, xdr_ledger_entry_ext))};

/* Keys */

#undef T
#define T struct ledger_key_account
static const struct xdr_type account_key = {STRUCT(MEMBER(account_id, xdr_account_id))};

#undef T
#define T struct ledger_key_trust_line
static const struct xdr_type trust_line_key = {
    STRUCT(MEMBER(account_id, xdr_account_id), MEMBER(asset, xdr_trust_line_asset))};

#undef T
#define T struct ledger_key_offer
static const struct xdr_type offer_key = {STRUCT(MEMBER(seller_id, xdr_account_id), MEMBER(offer_id, xdr_i64))};

#undef T
#define T struct ledger_key_data
static const struct xdr_type data_key = {STRUCT(MEMBER(account_id, xdr_account_id), MEMBER(data_name, string64))};

#undef T
#define T struct ledger_key_claimable_balance
static const struct xdr_type balance_key = {STRUCT(MEMBER(balance_id, xdr_claimable_balance_id))};

#undef T
#define T struct ledger_key_liquidity_pool
static const struct xdr_type pool_key = {STRUCT(MEMBER(liquidity_pool_id, xdr_pool_id))};

#undef T
#define T struct ledger_key_contract_data
static const struct xdr_type contract_data_key = {STRUCT(MEMBER(contract, xdr_sc_address), MEMBER(key, xdr_sc_val),
                                                         MEMBER(durability, xdr_contract_data_durability))};

#undef T
#define T struct ledger_key_contract_code
static const struct xdr_type contract_code_key = {STRUCT(MEMBER(hash, xdr_hash))};

#undef T
#define T struct ledger_key_config_setting
static const struct xdr_type config_setting_key = {STRUCT(MEMBER(config_setting_id, xdr_config_setting_id))};

#undef T
#define T struct ledger_key_ttl
static const struct xdr_type ttl_key = {STRUCT(MEMBER(key_hash, xdr_hash))};

#undef T
#define T struct ledger_key
static const struct xdr_field key_cases[] = {
    CASE(ACCOUNT, "account", account, account_key),
    CASE(TRUSTLINE, "trustline", trust_line, trust_line_key),
    CASE(OFFER, "offer", offer, offer_key),
    CASE(DATA, "data", data, data_key),
    CASE(CLAIMABLE_BALANCE, "claimable_balance", claimable_balance, balance_key),
    CASE(LIQUIDITY_POOL, "liquidity_pool", liquidity_pool, pool_key),
    CASE(CONTRACT_DATA, "contract_data", contract_data, contract_data_key),
    CASE(CONTRACT_CODE, "contract_code", contract_code, contract_code_key),
    CASE(CONFIG_SETTING, "config_setting", config_setting, config_setting_key),
    CASE(TTL, "ttl", ttl, ttl_key),
};
const struct xdr_type xdr_ledger_key = {UNION("ledger key"), TABLE(key_cases)};
