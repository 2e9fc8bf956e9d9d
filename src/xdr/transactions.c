/* transactions.c: the schemas of the types in transactions.h. */
#include "xdr/define.h"

/* Host functions */

#define T struct contract_id_preimage_from_address
static const struct xdr_type from_address = {STRUCT(MEMBER(address, xdr_sc_address), MEMBER(salt, xdr_hash))};

#undef T
#define T struct contract_id_preimage
static const struct xdr_field contract_id_cases[] = {
    CASE(CONTRACT_ID_PREIMAGE_FROM_ADDRESS, "address", from_address, from_address),
    CASE(CONTRACT_ID_PREIMAGE_FROM_ASSET, "asset", from_asset, xdr_asset),
};
const struct xdr_type xdr_contract_id_preimage = {UNION("contract id preimage"), TABLE(contract_id_cases)};

#undef T
#define T struct invoke_contract_args
const struct xdr_type xdr_invoke_contract_args = {
    STRUCT(MEMBER(contract_address, xdr_sc_address), MEMBER(function_name, xdr_sc_symbol), MEMBER(args, xdr_sc_vals))};

#undef T
#define T struct create_contract_args
static const struct xdr_type create_args = {
    STRUCT(MEMBER(contract_id_preimage, xdr_contract_id_preimage), MEMBER(executable, xdr_contract_executable))};

#undef T
#define T struct create_contract_args_v2
static const struct xdr_type create_args_v2 = {STRUCT(MEMBER(contract_id_preimage, xdr_contract_id_preimage),
                                                      MEMBER(executable, xdr_contract_executable),
                                                      MEMBER(constructor_args, xdr_sc_vals))};

#undef T
#define T struct host_function
static const struct xdr_field host_function_cases[] = {
    CASE(HOST_FUNCTION_TYPE_INVOKE_CONTRACT, "invoke_contract", invoke_contract, xdr_invoke_contract_args),
    CASE(HOST_FUNCTION_TYPE_CREATE_CONTRACT, "create_contract", create_contract, create_args),
    CASE(HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM, "upload_contract_wasm", wasm, INLINE(OPAQUE(0, UNBOUNDED))),
    CASE(HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2, "create_contract_v2", create_contract_v2, create_args_v2),
};
const struct xdr_type xdr_host_function = {UNION("host function"), TABLE(host_function_cases)};

/* Authorisation */

#undef T
#define T struct soroban_authorized_function
static const struct xdr_field authorized_function_cases[] = {
    CASE(SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN, "contract_fn", contract_fn, xdr_invoke_contract_args),
    CASE(SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_HOST_FN, "create_contract_host_fn", create_contract_host_fn,
         create_args),
    CASE(SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_V2_HOST_FN, "create_contract_v2_host_fn",
         create_contract_v2_host_fn, create_args_v2),
};
static const struct xdr_type authorized_function = {UNION("authorised function"), TABLE(authorized_function_cases)};

#undef T
#define T struct soroban_authorized_invocation
const struct xdr_type xdr_soroban_authorized_invocation = {
    STRUCT(MEMBER(function, authorized_function),
           MEMBER(sub_invocations, ARRAY_OF(xdr_soroban_authorized_invocation, UNBOUNDED)))};

#undef T
#define T struct soroban_address_credentials
static const struct xdr_type address_credentials = {STRUCT(MEMBER(address, xdr_sc_address), MEMBER(nonce, xdr_i64),
                                                           MEMBER(signature_expiration_ledger, xdr_u32),
                                                           MEMBER(signature, xdr_sc_val))};

#undef T
#define T struct soroban_delegate_signature
static const struct xdr_type delegate = {STRUCT(MEMBER(address, xdr_sc_address), MEMBER(signature, xdr_sc_val),
                                                MEMBER(nested_delegates, ARRAY_OF(delegate, UNBOUNDED)))};

#undef T
#define T struct soroban_address_credentials_with_delegates
static const struct xdr_type with_delegates = {
    STRUCT(MEMBER(address_credentials, address_credentials), MEMBER(delegates, ARRAY_OF(delegate, UNBOUNDED)))};

#undef T
#define T struct soroban_credentials
static const struct xdr_field credentials_cases[] = {
    VALUE(SOROBAN_CREDENTIALS_SOURCE_ACCOUNT, "source_account"),
    CASE(SOROBAN_CREDENTIALS_ADDRESS, "address", address, address_credentials),
    CASE(SOROBAN_CREDENTIALS_ADDRESS_V2, "address_v2", address_v2, address_credentials),
    CASE(SOROBAN_CREDENTIALS_ADDRESS_WITH_DELEGATES, "address_with_delegates", address_with_delegates, with_delegates),
};
static const struct xdr_type credentials = {UNION("credentials"), TABLE(credentials_cases)};

#undef T
#define T struct soroban_authorization_entry
const struct xdr_type xdr_soroban_authorization_entry = {
    STRUCT(MEMBER(credentials, credentials), MEMBER(root_invocation, xdr_soroban_authorized_invocation))};

/* Resources */

#undef T
#define T struct ledger_footprint
static const struct xdr_type ledger_keys = {ARRAY(0, xdr_ledger_key, UNBOUNDED)};
const struct xdr_type xdr_ledger_footprint = {STRUCT(MEMBER(read_only, ledger_keys), MEMBER(read_write, ledger_keys))};

#undef T
#define T struct soroban_resources
const struct xdr_type xdr_soroban_resources = {
    STRUCT(MEMBER(footprint, xdr_ledger_footprint), MEMBER(instructions, xdr_u32),
           RENAMED(disk_read_bytes, xdr_u32, "read_bytes"), MEMBER(write_bytes, xdr_u32))};

#undef T
#define T struct soroban_resources_ext_v0
static const struct xdr_type resources_ext = {STRUCT(MEMBER(archived_soroban_entries, ARRAY_OF(xdr_u32, UNBOUNDED)))};

#undef T
#define T struct soroban_transaction_data_ext
static const struct xdr_type data_ext = {EXTENSION(1, resource_ext, resources_ext)};

#undef T
#define T struct soroban_transaction_data
const struct xdr_type xdr_soroban_transaction_data = {
    STRUCT(MEMBER(ext, data_ext), MEMBER(resources, xdr_soroban_resources), MEMBER(resource_fee, xdr_i64))};

/* Operations */

#undef T
#define T struct muxed_account
static const struct xdr_field muxed_account_cases[] = {
    CASE(KEY_TYPE_ED25519, "ed25519", ed25519, xdr_hash),
    CASE(KEY_TYPE_MUXED_ED25519, "muxed_ed25519", med25519, xdr_muxed_ed25519_account),
};
const struct xdr_type xdr_muxed_account = {UNION("account"), TABLE(muxed_account_cases),
                                           .form = &xdr_form_muxed_account};

#undef T
#define T struct invoke_host_function_op
static const struct xdr_type invoke_op = {STRUCT(MEMBER(host_function, xdr_host_function),
                                                 MEMBER(auth, ARRAY_OF(xdr_soroban_authorization_entry, UNBOUNDED)))};

#undef T
#define T struct extend_footprint_ttl_op
static const struct xdr_type extend_op = {STRUCT(EXTENSION_POINT, MEMBER(extend_to, xdr_u32))};
static const struct xdr_type restore_op = {.kind = XDR_STRUCT, .levels = 1, FIELDS(EXTENSION_POINT)};

#undef T
#define T struct operation_body
static const struct xdr_field operation_cases[] = {
    CASE(INVOKE_HOST_FUNCTION, "invoke_host_function", invoke_host_function_op, invoke_op),
    CASE(EXTEND_FOOTPRINT_TTL, "extend_footprint_ttl", extend_footprint_ttl_op, extend_op),
    WHOLE(RESTORE_FOOTPRINT, "restore_footprint", restore_op),
};
static const struct xdr_type operation_body = {UNION("Soroban operation"), TABLE(operation_cases)};

#undef T
#define T struct operation
static const struct xdr_type operation = {
    STRUCT(MEMBER(source_account, OPTIONAL(xdr_muxed_account)), MEMBER(body, operation_body))};

/* Transactions */

#undef T
#define T struct memo
static const struct xdr_field memo_cases[] = {
    VALUE(MEMO_NONE, "none"),
    CASE(MEMO_TEXT, "text", text, INLINE(STRING(0, 28))),
    CASE(MEMO_ID, "id", id, xdr_u64),
    CASE(MEMO_HASH, "hash", hash, xdr_hash),
    CASE(MEMO_RETURN, "return", ret_hash, xdr_hash),
};
static const struct xdr_type memo = {UNION("memo"), TABLE(memo_cases)};

#undef T
#define T struct time_bounds
static const struct xdr_type time_bounds = {STRUCT(MEMBER(min_time, xdr_time_point), MEMBER(max_time, xdr_time_point))};

#undef T
#define T struct ledger_bounds
static const struct xdr_type ledger_bounds = {STRUCT(MEMBER(min_ledger, xdr_u32), MEMBER(max_ledger, xdr_u32))};

#undef T
#define T struct preconditions_v2
static const struct xdr_type preconditions_v2 = {
    STRUCT(MEMBER(time_bounds, OPTIONAL(time_bounds)), MEMBER(ledger_bounds, OPTIONAL(ledger_bounds)),
           MEMBER(min_seq_num, OPTIONAL(xdr_sequence_number)), MEMBER(min_seq_age, xdr_time_point),
           MEMBER(min_seq_ledger_gap, xdr_u32), MEMBER(extra_signers, ARRAY_OF(xdr_signer_key, 2)))};

#undef T
#define T struct preconditions
static const struct xdr_field precondition_cases[] = {
    VALUE(PRECOND_NONE, "none"),
    CASE(PRECOND_TIME, "time", time_bounds, time_bounds),
    CASE(PRECOND_V2, "v2", v2, preconditions_v2),
};
static const struct xdr_type preconditions = {UNION("precondition"), TABLE(precondition_cases)};

#undef T
#define T struct transaction_ext
static const struct xdr_type transaction_ext = {EXTENSION(1, soroban_data, xdr_soroban_transaction_data)};

#undef T
#define T struct transaction
const struct xdr_type xdr_transaction = {STRUCT(MEMBER(source_account, xdr_muxed_account), MEMBER(fee, xdr_u32),
                                                MEMBER(seq_num, xdr_sequence_number), MEMBER(cond, preconditions),
                                                MEMBER(memo, memo), MEMBER(operations, ARRAY_OF(operation, 100)),
                                                MEMBER(ext, transaction_ext))};

#undef T
#define T struct decorated_signature
static const struct xdr_type signature = {
    STRUCT(MEMBER(hint, INLINE(FIXED(1, 4))), MEMBER(signature, INLINE(OPAQUE(1, 64))))};
static const struct xdr_type signatures = {ARRAY(0, signature, 20)};

#undef T
#define T struct transaction_v1_envelope
static const struct xdr_type v1_envelope = {STRUCT(MEMBER(tx, xdr_transaction), MEMBER(signatures, signatures))};
static const struct xdr_type inner_tx = {ONE_CASE("inner transaction", T, ENVELOPE_TYPE_TX, "tx", v1_envelope)};

#undef T
#define T struct fee_bump_transaction
static const struct xdr_type fee_bump = {
    STRUCT(MEMBER(fee_source, xdr_muxed_account), MEMBER(fee, xdr_i64), MEMBER(inner_tx, inner_tx), EXTENSION_POINT)};

#undef T
#define T struct fee_bump_transaction_envelope
static const struct xdr_type fee_bump_envelope = {STRUCT(MEMBER(tx, fee_bump), MEMBER(signatures, signatures))};

#undef T
#define T struct transaction_envelope
static const struct xdr_field envelope_cases[] = {
    CASE(ENVELOPE_TYPE_TX, "tx", v1, v1_envelope),
    CASE(ENVELOPE_TYPE_TX_FEE_BUMP, "tx_fee_bump", fee_bump, fee_bump_envelope),
};
const struct xdr_type xdr_transaction_envelope = {UNION("Soroban envelope"), TABLE(envelope_cases)};

/* What is hashed */

#undef T
#define T struct hash_id_preimage_contract_id
static const struct xdr_type contract_id_hash = {
    STRUCT(MEMBER(network_id, xdr_hash), MEMBER(contract_id_preimage, xdr_contract_id_preimage))};

#undef T
#define T struct hash_id_preimage_soroban_authorization
static const struct xdr_type authorization_hash = {STRUCT(MEMBER(network_id, xdr_hash), MEMBER(nonce, xdr_i64),
                                                          MEMBER(signature_expiration_ledger, xdr_u32),
                                                          MEMBER(invocation, xdr_soroban_authorized_invocation))};

#undef T
#define T struct hash_id_preimage_soroban_authorization_with_address
static const struct xdr_type with_address_hash = {
    STRUCT(MEMBER(network_id, xdr_hash), MEMBER(nonce, xdr_i64), MEMBER(signature_expiration_ledger, xdr_u32),
           MEMBER(address, xdr_sc_address), MEMBER(invocation, xdr_soroban_authorized_invocation))};

#undef T
#define T struct hash_id_preimage
static const struct xdr_field preimage_cases[] = {
    CASE(ENVELOPE_TYPE_CONTRACT_ID, "contract_id", contract_id, contract_id_hash),
    CASE(ENVELOPE_TYPE_SOROBAN_AUTHORIZATION, "soroban_authorization", soroban_authorization, authorization_hash),
    CASE(ENVELOPE_TYPE_SOROBAN_AUTHORIZATION_WITH_ADDRESS, "soroban_authorization_with_address",
         soroban_authorization_with_address, with_address_hash),
};
const struct xdr_type xdr_hash_id_preimage = {UNION("Soroban preimage"), TABLE(preimage_cases)};
