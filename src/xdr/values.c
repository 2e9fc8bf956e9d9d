/* values.c: the schemas of the basic types and of those in values.h. */
#include "xdr/define.h"

const struct xdr_type xdr_void = {.kind = XDR_VOID};
const struct xdr_type xdr_bool = {.kind = XDR_BOOL, .levels = 1, .reach = 1, .size = sizeof(bool)};
const struct xdr_type xdr_u32 = {.kind = XDR_U32, .levels = 1, .size = 4};
const struct xdr_type xdr_i32 = {.kind = XDR_I32, .levels = 1, .size = 4};
const struct xdr_type xdr_u64 = {.kind = XDR_U64, .levels = 1, .size = 8};
const struct xdr_type xdr_i64 = {.kind = XDR_I64, .levels = 1, .size = 8};
const struct xdr_type xdr_time_point = {.kind = XDR_U64, .levels = 2, .size = 8};
const struct xdr_type xdr_sequence_number = {.kind = XDR_I64, .levels = 2, .size = 8};
const struct xdr_type xdr_extension_point = {
    .kind = XDR_ONE_CASE, .levels = 1, .reach = 1, .name = "extension", FIELDS(VALUE(0, "v0"))};

/* Addresses */

const struct xdr_type xdr_hash = {FIXED(1, 32)};
const struct xdr_type xdr_contract_id = {FIXED(2, 32), .form = &xdr_form_contract};
const struct xdr_type xdr_pool_id = {FIXED(2, 32), .form = &xdr_form_pool};
const struct xdr_type xdr_account_id = {
    .kind = XDR_ONE_CASE,
    .levels = 2,
    .reach = 2,
    .size = sizeof(struct hash),
    .name = "public key",
    FIELDS(WHOLE(0, "public_key_type_ed25519", xdr_hash)),
    .form = &xdr_form_account,
};
const struct xdr_type xdr_claimable_balance_id = {
    ONE_CASE("claimable balance id", struct hash, 0, "claimable_balance_id_type_v0", xdr_hash),
    .form = &xdr_form_balance,
};

#define T struct muxed_ed25519_account
const struct xdr_type xdr_muxed_ed25519_account = {STRUCT(MEMBER(id, xdr_u64), MEMBER(ed25519, xdr_hash))};

#undef T
#define T struct muxed_contract
static const struct xdr_type muxed_contract = {STRUCT(MEMBER(id, xdr_u64), MEMBER(contract_id, xdr_contract_id))};

#undef T
#define T struct sc_address
static const struct xdr_field address_cases[] = {
    CASE(SC_ADDRESS_TYPE_ACCOUNT, "account", account_id, xdr_account_id),
    CASE(SC_ADDRESS_TYPE_CONTRACT, "contract", contract_id, xdr_contract_id),
    CASE(SC_ADDRESS_TYPE_MUXED_ACCOUNT, "muxed_account", muxed_account, xdr_muxed_ed25519_account),
    CASE(SC_ADDRESS_TYPE_CLAIMABLE_BALANCE, "claimable_balance", claimable_balance_id, xdr_claimable_balance_id),
    CASE(SC_ADDRESS_TYPE_LIQUIDITY_POOL, "liquidity_pool", liquidity_pool_id, xdr_pool_id),
    CASE(SC_ADDRESS_TYPE_MUXED_CONTRACT, "muxed_contract", muxed_contract, muxed_contract),
};
const struct xdr_type xdr_sc_address = {UNION("address"), TABLE(address_cases), .form = &xdr_form_address};

/* Errors */

static const struct xdr_field error_codes[] = {
    VALUE(SCEC_ARITH_DOMAIN, "arith_domain"),       VALUE(SCEC_INDEX_BOUNDS, "index_bounds"),
    VALUE(SCEC_INVALID_INPUT, "invalid_input"),     VALUE(SCEC_MISSING_VALUE, "missing_value"),
    VALUE(SCEC_EXISTING_VALUE, "existing_value"),   VALUE(SCEC_EXCEEDED_LIMIT, "exceeded_limit"),
    VALUE(SCEC_INVALID_ACTION, "invalid_action"),   VALUE(SCEC_INTERNAL_ERROR, "internal_error"),
    VALUE(SCEC_UNEXPECTED_TYPE, "unexpected_type"), VALUE(SCEC_UNEXPECTED_SIZE, "unexpected_size"),
};
const struct xdr_type xdr_sc_error_code = {ENUM("error code"), TABLE(error_codes)};

#undef T
#define T struct sc_error
static const struct xdr_field error_cases[] = {
    CASE(SCE_CONTRACT, "contract", code, xdr_u32),         CASE(SCE_WASM_VM, "wasm_vm", code, xdr_sc_error_code),
    CASE(SCE_CONTEXT, "context", code, xdr_sc_error_code), CASE(SCE_STORAGE, "storage", code, xdr_sc_error_code),
    CASE(SCE_OBJECT, "object", code, xdr_sc_error_code),   CASE(SCE_CRYPTO, "crypto", code, xdr_sc_error_code),
    CASE(SCE_EVENTS, "events", code, xdr_sc_error_code),   CASE(SCE_BUDGET, "budget", code, xdr_sc_error_code),
    CASE(SCE_VALUE, "value", code, xdr_sc_error_code),     CASE(SCE_AUTH, "auth", code, xdr_sc_error_code),
};
const struct xdr_type xdr_sc_error_type = {ENUM("error"), TABLE(error_cases)};
const struct xdr_type xdr_sc_error = {UNION("error"), TABLE(error_cases)};

/* Wide integers */

#undef T
#define T struct uint128_parts
static const struct xdr_type uint128_parts = {STRUCT(MEMBER(hi, xdr_u64), MEMBER(lo, xdr_u64)), .form = &xdr_form_u128};

#undef T
#define T struct int128_parts
static const struct xdr_type int128_parts = {STRUCT(MEMBER(hi, xdr_i64), MEMBER(lo, xdr_u64)), .form = &xdr_form_i128};

#undef T
#define T struct uint256_parts
static const struct xdr_type uint256_parts = {
    STRUCT(MEMBER(hi_hi, xdr_u64), MEMBER(hi_lo, xdr_u64), MEMBER(lo_hi, xdr_u64), MEMBER(lo_lo, xdr_u64)),
    .form = &xdr_form_u256,
};

#undef T
#define T struct int256_parts
static const struct xdr_type int256_parts = {
    STRUCT(MEMBER(hi_hi, xdr_i64), MEMBER(hi_lo, xdr_u64), MEMBER(lo_hi, xdr_u64), MEMBER(lo_lo, xdr_u64)),
    .form = &xdr_form_i256,
};

/* Values */

static const struct xdr_type sc_bytes = {OPAQUE(1, UNBOUNDED)};
static const struct xdr_type sc_string = {STRING(1, UNBOUNDED)};
const struct xdr_type xdr_sc_symbol = {STRING(1, SCSYMBOL_LIMIT)};
const struct xdr_type xdr_sc_vec = {ARRAY(1, xdr_sc_val, UNBOUNDED)};
const struct xdr_type xdr_sc_vals = {ARRAY(0, xdr_sc_val, UNBOUNDED)};

#undef T
#define T struct sc_map_entry
static const struct xdr_type sc_map_entry = {STRUCT(MEMBER(key, xdr_sc_val), MEMBER(val, xdr_sc_val))};
const struct xdr_type xdr_sc_map = {ARRAY(1, sc_map_entry, UNBOUNDED)};

#undef T
#define T struct contract_executable_external_ref
static const struct xdr_type external_ref = {STRUCT(MEMBER(executable_owner, xdr_sc_address), MEMBER(tag, sc_string))};

#undef T
#define T struct contract_executable
static const struct xdr_field executable_cases[] = {
    CASE(CONTRACT_EXECUTABLE_WASM, "wasm", wasm_hash, xdr_hash),
    VALUE(CONTRACT_EXECUTABLE_STELLAR_ASSET, "stellar_asset"),
    CASE(CONTRACT_EXECUTABLE_EXTERNAL_REF, "external_ref", external_ref, external_ref),
};
const struct xdr_type xdr_contract_executable = {UNION("executable"), TABLE(executable_cases)};

#undef T
#define T struct sc_contract_instance
const struct xdr_type xdr_sc_contract_instance = {
    STRUCT(MEMBER(executable, xdr_contract_executable), MEMBER(storage, OPTIONAL(xdr_sc_map)))};

#undef T
#define T struct sc_nonce_key
static const struct xdr_type sc_nonce_key = {STRUCT(MEMBER(nonce, xdr_i64))};

#undef T
#define T struct sc_val
static const struct xdr_field value_cases[] = {
    CASE(SCV_BOOL, "bool", b, xdr_bool),
    VALUE(SCV_VOID, "void"),
    CASE(SCV_ERROR, "error", error, xdr_sc_error),
    CASE(SCV_U32, "u32", u32, xdr_u32),
    CASE(SCV_I32, "i32", i32, xdr_i32),
    CASE(SCV_U64, "u64", u64, xdr_u64),
    CASE(SCV_I64, "i64", i64, xdr_i64),
    CASE(SCV_TIMEPOINT, "timepoint", timepoint, xdr_time_point),
    CASE(SCV_DURATION, "duration", duration, xdr_time_point),
    CASE(SCV_U128, "u128", u128, uint128_parts),
    CASE(SCV_I128, "i128", i128, int128_parts),
    CASE(SCV_U256, "u256", u256, uint256_parts),
    CASE(SCV_I256, "i256", i256, int256_parts),
    CASE(SCV_BYTES, "bytes", bytes, sc_bytes),
    CASE(SCV_STRING, "string", str, sc_string),
    CASE(SCV_SYMBOL, "symbol", sym, xdr_sc_symbol),
    CASE(SCV_VEC, "vec", vec, OPTIONAL(xdr_sc_vec)),
    CASE(SCV_MAP, "map", map, OPTIONAL(xdr_sc_map)),
    CASE(SCV_ADDRESS, "address", address, xdr_sc_address),
    CASE(SCV_CONTRACT_INSTANCE, "contract_instance", instance, xdr_sc_contract_instance),
    VALUE(SCV_LEDGER_KEY_CONTRACT_INSTANCE, "ledger_key_contract_instance"),
    CASE(SCV_LEDGER_KEY_NONCE, "ledger_key_nonce", nonce_key, sc_nonce_key),
    CASE(SCV_EXECUTABLE_TAG, "executable_tag", executable_tag, sc_string),
};
const struct xdr_type xdr_sc_val_type = {ENUM("ScVal"), TABLE(value_cases)};
const struct xdr_type xdr_sc_val = {UNION("ScVal"), TABLE(value_cases)};

/* Events */

static const struct xdr_type event_type = {
    ENUM("event"), FIELDS(VALUE(SYSTEM, "system"), VALUE(CONTRACT, "contract"), VALUE(DIAGNOSTIC, "diagnostic"))};

#undef T
#define T struct contract_event_v0
static const struct xdr_type event_v0 = {STRUCT(MEMBER(topics, xdr_sc_vals), MEMBER(data, xdr_sc_val))};
static const struct xdr_type event_body = {ONE_CASE("event body", T, 0, "v0", event_v0)};

#undef T
#define T struct contract_event
const struct xdr_type xdr_contract_event = {STRUCT(EXTENSION_POINT, MEMBER(contract_id, OPTIONAL(xdr_contract_id)),
                                                   RENAMED(type, event_type, "type_"), MEMBER(body, event_body))};

#undef T
#define T struct diagnostic_event
const struct xdr_type xdr_diagnostic_event = {
    STRUCT(MEMBER(in_successful_contract_call, xdr_bool), MEMBER(event, xdr_contract_event))};
