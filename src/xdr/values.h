/* values.h: the XDR types of contract values, addresses and events.
 *
 * Throughout src/xdr, names are the XDR's in snake case. A union is a tag and an anonymous union, a variable array is
 * {items, len}, variable opaque data and strings are spans, and an optional is a pointer. What holds no information
 * has no member: extension points, and the tags of unions that have one case. */
#pragma once

#include "base/span.h"

#define XDR_ARRAY(type)                                                                                                \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        size_t len;                                                                                                    \
    }

/* Any 32 bytes: Hash, uint256, ContractID, PoolID, and the content of AccountID and ClaimableBalanceID. */
struct hash {
    uint8_t bytes[32];
};

static inline bool hash_equal(const struct hash *a, const struct hash *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

enum sc_val_type {
    SCV_BOOL,
    SCV_VOID,
    SCV_ERROR,
    SCV_U32,
    SCV_I32,
    SCV_U64,
    SCV_I64,
    SCV_TIMEPOINT,
    SCV_DURATION,
    SCV_U128,
    SCV_I128,
    SCV_U256,
    SCV_I256,
    SCV_BYTES,
    SCV_STRING,
    SCV_SYMBOL,
    SCV_VEC,
    SCV_MAP,
    SCV_ADDRESS,
    SCV_CONTRACT_INSTANCE,
    SCV_LEDGER_KEY_CONTRACT_INSTANCE,
    SCV_LEDGER_KEY_NONCE,
    SCV_EXECUTABLE_TAG,
};

enum { SCSYMBOL_LIMIT = 32 };

enum sc_error_type {
    SCE_CONTRACT,
    SCE_WASM_VM,
    SCE_CONTEXT,
    SCE_STORAGE,
    SCE_OBJECT,
    SCE_CRYPTO,
    SCE_EVENTS,
    SCE_BUDGET,
    SCE_VALUE,
    SCE_AUTH,
};

enum sc_error_code {
    SCEC_ARITH_DOMAIN,
    SCEC_INDEX_BOUNDS,
    SCEC_INVALID_INPUT,
    SCEC_MISSING_VALUE,
    SCEC_EXISTING_VALUE,
    SCEC_EXCEEDED_LIMIT,
    SCEC_INVALID_ACTION,
    SCEC_INTERNAL_ERROR,
    SCEC_UNEXPECTED_TYPE,
    SCEC_UNEXPECTED_SIZE,
};

struct sc_error {
    enum sc_error_type type;
    uint32_t code; /* the contract's own number for SCE_CONTRACT, and otherwise an sc_error_code */
};

struct uint128_parts {
    uint64_t hi, lo;
};

struct int128_parts {
    int64_t hi;
    uint64_t lo;
};

struct uint256_parts {
    uint64_t hi_hi, hi_lo, lo_hi, lo_lo;
};

struct int256_parts {
    int64_t hi_hi;
    uint64_t hi_lo, lo_hi, lo_lo;
};

enum sc_address_type {
    SC_ADDRESS_TYPE_ACCOUNT,
    SC_ADDRESS_TYPE_CONTRACT,
    SC_ADDRESS_TYPE_MUXED_ACCOUNT,
    SC_ADDRESS_TYPE_CLAIMABLE_BALANCE,
    SC_ADDRESS_TYPE_LIQUIDITY_POOL,
    SC_ADDRESS_TYPE_MUXED_CONTRACT,
};

struct muxed_ed25519_account {
    uint64_t id;
    struct hash ed25519;
};

struct muxed_contract {
    uint64_t id;
    struct hash contract_id;
};

struct sc_address {
    enum sc_address_type type;
    union {
        struct hash account_id;
        struct hash contract_id;
        struct muxed_ed25519_account muxed_account;
        struct hash claimable_balance_id;
        struct hash liquidity_pool_id;
        struct muxed_contract muxed_contract;
    };
};

enum contract_executable_type {
    CONTRACT_EXECUTABLE_WASM,
    CONTRACT_EXECUTABLE_STELLAR_ASSET,
    CONTRACT_EXECUTABLE_EXTERNAL_REF,
};

struct contract_executable_external_ref {
    struct sc_address executable_owner;
    struct span tag;
};

struct contract_executable {
    enum contract_executable_type type;
    union {
        struct hash wasm_hash;
        struct contract_executable_external_ref external_ref;
    };
};

/* SCVec, and every other array of values. */
struct sc_vec {
    struct sc_val *items;
    size_t len;
};

struct sc_map {
    struct sc_map_entry *items;
    size_t len;
};

struct sc_contract_instance {
    struct contract_executable executable;
    struct sc_map *storage;
};

struct sc_nonce_key {
    int64_t nonce;
};

struct sc_val {
    enum sc_val_type type;
    union {
        bool b;
        struct sc_error error;
        uint32_t u32;
        int32_t i32;
        uint64_t u64, timepoint, duration;
        int64_t i64;
        struct uint128_parts u128;
        struct int128_parts i128;
        struct uint256_parts u256;
        struct int256_parts i256;
        struct span bytes, str, sym, executable_tag;
        struct sc_vec *vec;
        struct sc_map *map;
        struct sc_address address;
        struct sc_contract_instance instance;
        struct sc_nonce_key nonce_key;
    };
};

struct sc_map_entry {
    struct sc_val key, val;
};

enum contract_event_type { SYSTEM, CONTRACT, DIAGNOSTIC };

struct contract_event_v0 {
    struct sc_vec topics;
    struct sc_val data;
};

struct contract_event {
    struct hash *contract_id;
    enum contract_event_type type;
    struct contract_event_v0 body;
};

struct diagnostic_event {
    bool in_successful_contract_call;
    struct contract_event event;
};
