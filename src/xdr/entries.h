/* entries.h: the XDR types of ledger entries and their keys. See values.h for the conventions. */
#pragma once

#include "xdr/config.h"

enum asset_type { ASSET_TYPE_NATIVE, ASSET_TYPE_CREDIT_ALPHANUM4, ASSET_TYPE_CREDIT_ALPHANUM12, ASSET_TYPE_POOL_SHARE };

struct alpha_num4 {
    uint8_t asset_code[4];
    struct hash issuer;
};

struct alpha_num12 {
    uint8_t asset_code[12];
    struct hash issuer;
};

/* Asset, and TrustLineAsset, which alone may be a pool share. */
struct asset {
    enum asset_type type;
    union {
        struct alpha_num4 alpha_num4;
        struct alpha_num12 alpha_num12;
        struct hash liquidity_pool_id;
    };
};

/* Accounts */

enum signer_key_type {
    SIGNER_KEY_TYPE_ED25519,
    SIGNER_KEY_TYPE_PRE_AUTH_TX,
    SIGNER_KEY_TYPE_HASH_X,
    SIGNER_KEY_TYPE_ED25519_SIGNED_PAYLOAD,
};

struct signed_payload {
    struct hash ed25519;
    struct span payload;
};

struct signer_key {
    enum signer_key_type type;
    union {
        struct hash ed25519, pre_auth_tx, hash_x;
        struct signed_payload ed25519_signed_payload;
    };
};

struct signer {
    struct signer_key key;
    uint32_t weight;
};

struct liabilities {
    int64_t buying, selling;
};

struct account_entry_extension_v3 {
    uint32_t seq_ledger;
    uint64_t seq_time;
};

struct account_entry_extension_v2 {
    uint32_t num_sponsored, num_sponsoring;
    XDR_ARRAY(struct hash *) signer_sponsoring_ids;
    struct account_entry_extension_v2_ext {
        int32_t v; /* 0 or 3 */
        struct account_entry_extension_v3 v3;
    } ext;
};

struct account_entry_extension_v1 {
    struct liabilities liabilities;
    struct account_entry_extension_v1_ext {
        int32_t v; /* 0 or 2 */
        struct account_entry_extension_v2 v2;
    } ext;
};

enum account_flags {
    AUTH_REQUIRED_FLAG = 1,
    AUTH_REVOCABLE_FLAG = 2,
    AUTH_IMMUTABLE_FLAG = 4,
    AUTH_CLAWBACK_ENABLED_FLAG = 8
};
enum threshold_indexes { THRESHOLD_MASTER_WEIGHT, THRESHOLD_LOW, THRESHOLD_MED, THRESHOLD_HIGH };
enum { MAX_SIGNERS = 20 };

struct account_entry {
    struct hash account_id;
    int64_t balance, seq_num;
    uint32_t num_sub_entries;
    struct hash *inflation_dest;
    uint32_t flags;
    struct span home_domain;
    uint8_t thresholds[4];
    XDR_ARRAY(struct signer) signers;
    struct account_entry_ext {
        int32_t v; /* 0 or 1 */
        struct account_entry_extension_v1 v1;
    } ext;
};

/* Trust lines */

enum trust_line_flags {
    AUTHORIZED_FLAG = 1,
    AUTHORIZED_TO_MAINTAIN_LIABILITIES_FLAG = 2,
    TRUSTLINE_CLAWBACK_ENABLED_FLAG = 4
};

struct trust_line_entry_extension_v2 {
    int32_t liquidity_pool_use_count;
};

struct trust_line_entry_v1 {
    struct liabilities liabilities;
    struct trust_line_entry_v1_ext {
        int32_t v; /* 0 or 2 */
        struct trust_line_entry_extension_v2 v2;
    } ext;
};

struct trust_line_entry {
    struct hash account_id;
    struct asset asset;
    int64_t balance, limit;
    uint32_t flags;
    struct trust_line_entry_ext {
        int32_t v; /* 0 or 1 */
        struct trust_line_entry_v1 v1;
    } ext;
};

/* Entries that no contract can touch, but that a snapshot may hold */

struct price {
    int32_t n, d;
};

struct offer_entry {
    struct hash seller_id;
    int64_t offer_id;
    struct asset selling, buying;
    int64_t amount;
    struct price price;
    uint32_t flags;
};

struct data_entry {
    struct hash account_id;
    struct span data_name, data_value;
};

enum claim_predicate_type {
    CLAIM_PREDICATE_UNCONDITIONAL,
    CLAIM_PREDICATE_AND,
    CLAIM_PREDICATE_OR,
    CLAIM_PREDICATE_NOT,
    CLAIM_PREDICATE_BEFORE_ABSOLUTE_TIME,
    CLAIM_PREDICATE_BEFORE_RELATIVE_TIME,
};

struct claim_predicate {
    enum claim_predicate_type type;
    union {
        XDR_ARRAY(struct claim_predicate) and_predicates, or_predicates;
        struct claim_predicate *not_predicate;
        int64_t abs_before, rel_before;
    };
};

struct claimant {
    struct hash destination;
    struct claim_predicate predicate;
};

struct claimable_balance_entry_extension_v1 {
    uint32_t flags;
};

struct claimable_balance_entry {
    struct hash balance_id;
    XDR_ARRAY(struct claimant) claimants;
    struct asset asset;
    int64_t amount;
    struct claimable_balance_entry_ext {
        int32_t v; /* 0 or 1 */
        struct claimable_balance_entry_extension_v1 v1;
    } ext;
};

struct constant_product_parameters {
    struct asset asset_a, asset_b;
    int32_t fee;
};

struct constant_product {
    struct constant_product_parameters params;
    int64_t reserve_a, reserve_b, total_pool_shares, pool_shares_trust_line_count;
};

struct liquidity_pool_entry {
    struct hash liquidity_pool_id;
    struct constant_product body;
};

/* Contracts */

enum contract_data_durability { TEMPORARY, PERSISTENT };

struct contract_data_entry {
    struct sc_address contract;
    struct sc_val key;
    enum contract_data_durability durability;
    struct sc_val val;
};

struct contract_code_cost_inputs {
    uint32_t n_instructions, n_functions, n_globals, n_table_entries, n_types;
    uint32_t n_data_segments, n_elem_segments, n_imports, n_exports, n_data_segment_bytes;
};

struct contract_code_entry_v1 {
    struct contract_code_cost_inputs cost_inputs;
};

struct contract_code_entry {
    struct contract_code_entry_ext {
        int32_t v; /* 0 or 1 */
        struct contract_code_entry_v1 v1;
    } ext;
    struct hash hash;
    struct span code;
};

struct ttl_entry {
    struct hash key_hash;
    uint32_t live_until_ledger_seq;
};

/* Any entry, and its key */

enum ledger_entry_type {
    ACCOUNT,
    TRUSTLINE,
    OFFER,
    DATA,
    CLAIMABLE_BALANCE,
    LIQUIDITY_POOL,
    CONTRACT_DATA,
    CONTRACT_CODE,
    CONFIG_SETTING,
    TTL,
};

struct ledger_entry_data {
    enum ledger_entry_type type;
    union {
        struct account_entry account;
        struct trust_line_entry trust_line;
        struct offer_entry offer;
        struct data_entry data;
        struct claimable_balance_entry claimable_balance;
        struct liquidity_pool_entry liquidity_pool;
        struct contract_data_entry contract_data;
        struct contract_code_entry contract_code;
        struct config_setting_entry config_setting;
        struct ttl_entry ttl;
    };
};

struct ledger_entry_extension_v1 {
    struct hash *sponsoring_id;
};

struct ledger_entry {
    uint32_t last_modified_ledger_seq;
    struct ledger_entry_data data;
    struct ledger_entry_ext {
        int32_t v; /* 0 or 1 */
        struct ledger_entry_extension_v1 v1;
    } ext;
};

struct ledger_key_account {
    struct hash account_id;
};

struct ledger_key_trust_line {
    struct hash account_id;
    struct asset asset;
};

struct ledger_key_offer {
    struct hash seller_id;
    int64_t offer_id;
};

struct ledger_key_data {
    struct hash account_id;
    struct span data_name;
};

struct ledger_key_claimable_balance {
    struct hash balance_id;
};

struct ledger_key_liquidity_pool {
    struct hash liquidity_pool_id;
};

struct ledger_key_contract_data {
    struct sc_address contract;
    struct sc_val key;
    enum contract_data_durability durability;
};

struct ledger_key_contract_code {
    struct hash hash;
};

struct ledger_key_config_setting {
    enum config_setting_id config_setting_id;
};

struct ledger_key_ttl {
    struct hash key_hash;
};

struct ledger_key {
    enum ledger_entry_type type;
    union {
        struct ledger_key_account account;
        struct ledger_key_trust_line trust_line;
        struct ledger_key_offer offer;
        struct ledger_key_data data;
        struct ledger_key_claimable_balance claimable_balance;
        struct ledger_key_liquidity_pool liquidity_pool;
        struct ledger_key_contract_data contract_data;
        struct ledger_key_contract_code contract_code;
        struct ledger_key_config_setting config_setting;
        struct ledger_key_ttl ttl;
    };
};

/* The key under which an entry is stored. It shares what the entry points to. */
struct ledger_key ledger_key_of(const struct ledger_entry_data *data);

struct ledger_key ledger_key_of_account(const struct hash *account_id);
struct ledger_key ledger_key_of_code(const struct hash *wasm_hash);
struct ledger_key ledger_key_of_instance(const struct hash *contract_id);

/* The others are classic entries, which are read from disk and never expire. */
static inline bool entry_has_ttl(enum ledger_entry_type type) {
    return type == CONTRACT_DATA || type == CONTRACT_CODE;
}

/* Whether its entry is archived when it expires, and can be restored. */
static inline bool ledger_key_is_persistent(const struct ledger_key *key) {
    return key->type == CONTRACT_CODE || (key->type == CONTRACT_DATA && key->contract_data.durability == PERSISTENT);
}

static inline bool ledger_key_is_nonce(const struct ledger_key *key) {
    return key->type == CONTRACT_DATA && key->contract_data.key.type == SCV_LEDGER_KEY_NONCE;
}
