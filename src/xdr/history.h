/* history.h: the XDR types in which a node tells of the past: a ledger's header, and what a transaction did.
 * Each stops after the last member that is of use here, so read them with xdr_read_next. */
#pragma once

#include "xdr/xdr.h"

/* Ledgers */

/* Each kind of value has some of these. */
struct stellar_value_details {
    uint64_t close_time_ms;
    struct hash tx_set_hash, previous_ledger_hash;
    uint32_t previous_ledger_version;
    struct hash node_id;
    struct span signature;
};

struct stellar_value {
    struct hash tx_set_hash;
    uint64_t close_time;
    XDR_ARRAY(struct span) upgrades;
    struct stellar_value_ext {
        int32_t v;
        struct stellar_value_details details;
    } ext;
};

struct ledger_header {
    uint32_t ledger_version;
    struct hash previous_ledger_hash;
    struct stellar_value scp_value;
    struct hash tx_set_result_hash, bucket_list_hash;
    uint32_t ledger_seq;
    int64_t total_coins, fee_pool;
    uint32_t inflation_seq;
    uint64_t id_pool;
    uint32_t base_fee, base_reserve;
};

struct ledger_header_history_entry {
    struct hash hash;
    struct ledger_header header;
};

/* Transactions */

enum ledger_entry_change_type {
    LEDGER_ENTRY_CREATED,
    LEDGER_ENTRY_UPDATED,
    LEDGER_ENTRY_REMOVED,
    LEDGER_ENTRY_STATE,    /* as it was before the next change */
    LEDGER_ENTRY_RESTORED, /* as it came back from the archive */
};

struct ledger_entry_change {
    enum ledger_entry_change_type type;
    union {
        struct ledger_entry entry;
        struct ledger_key removed;
    };
};

struct ledger_entry_changes {
    struct ledger_entry_change *items;
    size_t len;
};

struct contract_events {
    struct contract_event *items;
    size_t len;
};

struct operation_meta {
    struct ledger_entry_changes changes;
    struct contract_events events; /* in version 4 */
};

struct soroban_fees_charged {
    int64_t non_refundable, refundable, rent;
};

struct soroban_transaction_meta {
    struct soroban_transaction_meta_ext {
        int32_t v; /* 0 or 1 */
        struct soroban_fees_charged v1;
    } ext;
    struct contract_events events; /* in version 3 */
    struct sc_val *return_value;
};

struct transaction_meta {
    int32_t v; /* 3 or 4 */
    struct transaction_meta_body {
        struct ledger_entry_changes tx_changes_before;
        XDR_ARRAY(struct operation_meta) operations;
        struct ledger_entry_changes tx_changes_after;
        struct soroban_transaction_meta *soroban_meta;
    } body;
};

extern const struct xdr_type xdr_ledger_header, xdr_ledger_header_history_entry, xdr_transaction_meta;
