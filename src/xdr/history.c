/* history.c: the schemas of the types in history.h. */
#include "xdr/history.h"

#include "xdr/define.h"

/* Ledgers */

#define T struct stellar_value_details
#define TIME MEMBER(close_time_ms, xdr_u64)
#define PROPOSAL                                                                                                       \
    MEMBER(tx_set_hash, xdr_hash), MEMBER(previous_ledger_hash, xdr_hash), MEMBER(previous_ledger_version, xdr_u32)
#define SIGNATURE MEMBER(node_id, xdr_account_id), MEMBER(signature, INLINE(OPAQUE(1, 64)))
static const struct xdr_type signed_value = {STRUCT(SIGNATURE)};
static const struct xdr_type proposed_value = {STRUCT(PROPOSAL, SIGNATURE)};
static const struct xdr_type signed_ms_value = {STRUCT(TIME, SIGNATURE)};
static const struct xdr_type proposed_ms_value = {STRUCT(TIME, PROPOSAL, SIGNATURE)};

#undef T
#define T struct stellar_value_ext
static const struct xdr_field value_cases[] = {
    VALUE(0, "basic"),
    CASE(1, "signed", details, signed_value),
    CASE(2, "empty_tx_set", details, proposed_value),
    CASE(3, "signed_ms", details, signed_ms_value),
    CASE(4, "empty_tx_set_ms", details, proposed_ms_value),
};
static const struct xdr_type value_ext = {UNION("consensus value"), TABLE(value_cases)};

#undef T
#define T struct stellar_value
static const struct xdr_type stellar_value = {STRUCT(MEMBER(tx_set_hash, xdr_hash), MEMBER(close_time, xdr_time_point),
                                                     MEMBER(upgrades, ARRAY_OF(INLINE(OPAQUE(1, 128)), 6)),
                                                     MEMBER(ext, value_ext))};

#undef T
#define T struct ledger_header
const struct xdr_type xdr_ledger_header = {
    STRUCT(MEMBER(ledger_version, xdr_u32), MEMBER(previous_ledger_hash, xdr_hash), MEMBER(scp_value, stellar_value),
           MEMBER(tx_set_result_hash, xdr_hash), MEMBER(bucket_list_hash, xdr_hash), MEMBER(ledger_seq, xdr_u32),
           MEMBER(total_coins, xdr_i64), MEMBER(fee_pool, xdr_i64), MEMBER(inflation_seq, xdr_u32),
           MEMBER(id_pool, xdr_u64), MEMBER(base_fee, xdr_u32), MEMBER(base_reserve, xdr_u32))};

#undef T
#define T struct ledger_header_history_entry
const struct xdr_type xdr_ledger_header_history_entry = {
    STRUCT(MEMBER(hash, xdr_hash), MEMBER(header, xdr_ledger_header))};

/* Transactions */

#undef T
#define T struct ledger_entry_change
static const struct xdr_field change_cases[] = {
    CASE(LEDGER_ENTRY_CREATED, "created", entry, xdr_ledger_entry),
    CASE(LEDGER_ENTRY_UPDATED, "updated", entry, xdr_ledger_entry),
    CASE(LEDGER_ENTRY_REMOVED, "removed", removed, xdr_ledger_key),
    CASE(LEDGER_ENTRY_STATE, "state", entry, xdr_ledger_entry),
    CASE(LEDGER_ENTRY_RESTORED, "restored", entry, xdr_ledger_entry),
};
static const struct xdr_type change = {UNION("change of an entry"), TABLE(change_cases)};
static const struct xdr_type changes = {ARRAY(1, change, UNBOUNDED)};
static const struct xdr_type events = {ARRAY(0, xdr_contract_event, UNBOUNDED)};

#undef T
#define T struct operation_meta
static const struct xdr_type operation_v3 = {STRUCT(MEMBER(changes, changes))};
static const struct xdr_type operation_v4 = {STRUCT(EXTENSION_POINT, MEMBER(changes, changes), MEMBER(events, events))};

#undef T
#define T struct soroban_fees_charged
static const struct xdr_type fees_charged = {
    STRUCT(EXTENSION_POINT, MEMBER(non_refundable, xdr_i64), MEMBER(refundable, xdr_i64), MEMBER(rent, xdr_i64))};

#undef T
#define T struct soroban_transaction_meta_ext
static const struct xdr_type soroban_ext = {EXTENSION(1, v1, fees_charged)};

#undef T
#define T struct soroban_transaction_meta
static const struct xdr_type soroban_v3 = {
    STRUCT(MEMBER(ext, soroban_ext), MEMBER(events, events), MEMBER(return_value, INLINE(BOX(xdr_sc_val))))};
static const struct xdr_type soroban_v4 = {
    STRUCT(MEMBER(ext, soroban_ext), MEMBER(return_value, OPTIONAL(xdr_sc_val)))};

#undef T
#define T struct transaction_meta_body
#define BODY(operation, soroban)                                                                                       \
    STRUCT(EXTENSION_POINT, MEMBER(tx_changes_before, changes), MEMBER(operations, ARRAY_OF(operation, UNBOUNDED)),    \
           MEMBER(tx_changes_after, changes), MEMBER(soroban_meta, OPTIONAL(soroban)))
static const struct xdr_type meta_v3 = {BODY(operation_v3, soroban_v3)};
static const struct xdr_type meta_v4 = {BODY(operation_v4, soroban_v4)};

#undef T
#define T struct transaction_meta
const struct xdr_type xdr_transaction_meta = {UNION("transaction meta"),
                                              FIELDS(CASE(3, "v3", body, meta_v3), CASE(4, "v4", body, meta_v4))};
