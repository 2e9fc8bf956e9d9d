/* transactions.h: the XDR types of Soroban transactions, their authorisations, and what is hashed to sign them.
 * Of the operations, only Soroban's three are here. See values.h for the conventions. */
#pragma once

#include "xdr/entries.h"

/* Host functions */

enum contract_id_preimage_type { CONTRACT_ID_PREIMAGE_FROM_ADDRESS, CONTRACT_ID_PREIMAGE_FROM_ASSET };

struct contract_id_preimage_from_address {
    struct sc_address address;
    struct hash salt;
};

struct contract_id_preimage {
    enum contract_id_preimage_type type;
    union {
        struct contract_id_preimage_from_address from_address;
        struct asset from_asset;
    };
};

struct invoke_contract_args {
    struct sc_address contract_address;
    struct span function_name;
    struct sc_vec args;
};

struct create_contract_args {
    struct contract_id_preimage contract_id_preimage;
    struct contract_executable executable;
};

struct create_contract_args_v2 {
    struct contract_id_preimage contract_id_preimage;
    struct contract_executable executable;
    struct sc_vec constructor_args;
};

enum host_function_type {
    HOST_FUNCTION_TYPE_INVOKE_CONTRACT,
    HOST_FUNCTION_TYPE_CREATE_CONTRACT,
    HOST_FUNCTION_TYPE_UPLOAD_CONTRACT_WASM,
    HOST_FUNCTION_TYPE_CREATE_CONTRACT_V2,
};

struct host_function {
    enum host_function_type type;
    union {
        struct invoke_contract_args invoke_contract;
        struct create_contract_args create_contract;
        struct span wasm;
        struct create_contract_args_v2 create_contract_v2;
    };
};

/* Authorisation */

enum soroban_authorized_function_type {
    SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN,
    SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_HOST_FN,
    SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_V2_HOST_FN,
};

struct soroban_authorized_function {
    enum soroban_authorized_function_type type;
    union {
        struct invoke_contract_args contract_fn;
        struct create_contract_args create_contract_host_fn;
        struct create_contract_args_v2 create_contract_v2_host_fn;
    };
};

struct soroban_authorized_invocation {
    struct soroban_authorized_function function;
    XDR_ARRAY(struct soroban_authorized_invocation) sub_invocations;
};

struct soroban_address_credentials {
    struct sc_address address;
    int64_t nonce;
    uint32_t signature_expiration_ledger;
    struct sc_val signature;
};

struct soroban_delegate_signatures {
    struct soroban_delegate_signature *items;
    size_t len;
};

struct soroban_delegate_signature {
    struct sc_address address;
    struct sc_val signature;
    struct soroban_delegate_signatures nested_delegates;
};

struct soroban_address_credentials_with_delegates {
    struct soroban_address_credentials address_credentials;
    struct soroban_delegate_signatures delegates;
};

enum soroban_credentials_type {
    SOROBAN_CREDENTIALS_SOURCE_ACCOUNT,
    SOROBAN_CREDENTIALS_ADDRESS,
    SOROBAN_CREDENTIALS_ADDRESS_V2,
    SOROBAN_CREDENTIALS_ADDRESS_WITH_DELEGATES,
};

/* The three cases with an address begin alike, so `address` may be read for any of them. */
struct soroban_credentials {
    enum soroban_credentials_type type;
    union {
        struct soroban_address_credentials address, address_v2;
        struct soroban_address_credentials_with_delegates address_with_delegates;
    };
};

struct soroban_authorization_entry {
    struct soroban_credentials credentials;
    struct soroban_authorized_invocation root_invocation;
};

/* Resources */

struct ledger_keys {
    struct ledger_key *items;
    size_t len;
};

struct ledger_footprint {
    struct ledger_keys read_only, read_write;
};

struct soroban_resources {
    struct ledger_footprint footprint;
    uint32_t instructions, disk_read_bytes, write_bytes;
};

struct soroban_resources_ext_v0 {
    XDR_ARRAY(uint32_t) archived_soroban_entries; /* indexes into the read-write keys */
};

struct soroban_transaction_data {
    struct soroban_transaction_data_ext {
        int32_t v; /* 0 or 1 */
        struct soroban_resources_ext_v0 resource_ext;
    } ext;
    struct soroban_resources resources;
    int64_t resource_fee;
};

/* Operations */

enum crypto_key_type { KEY_TYPE_ED25519, KEY_TYPE_MUXED_ED25519 = 0x100 };

struct muxed_account {
    enum crypto_key_type type;
    union {
        struct hash ed25519;
        struct muxed_ed25519_account med25519;
    };
};

/* The account behind a source, with any multiplexing id dropped. */
static inline const struct hash *muxed_account_id(const struct muxed_account *account) {
    return account->type == KEY_TYPE_ED25519 ? &account->ed25519 : &account->med25519.ed25519;
}

struct invoke_host_function_op {
    struct host_function host_function;
    XDR_ARRAY(struct soroban_authorization_entry) auth;
};

struct extend_footprint_ttl_op {
    uint32_t extend_to;
};

enum operation_type { INVOKE_HOST_FUNCTION = 24, EXTEND_FOOTPRINT_TTL, RESTORE_FOOTPRINT };

struct operation {
    struct muxed_account *source_account;
    struct operation_body {
        enum operation_type type;
        /* No union, so that the one that is not in use can be read, and is empty. */
        struct invoke_host_function_op invoke_host_function_op;
        struct extend_footprint_ttl_op extend_footprint_ttl_op;
    } body;
};

/* Transactions */

enum memo_type { MEMO_NONE, MEMO_TEXT, MEMO_ID, MEMO_HASH, MEMO_RETURN };

struct memo {
    enum memo_type type;
    union {
        struct span text;
        uint64_t id;
        struct hash hash, ret_hash;
    };
};

struct time_bounds {
    uint64_t min_time, max_time;
};

struct ledger_bounds {
    uint32_t min_ledger, max_ledger;
};

struct preconditions_v2 {
    struct time_bounds *time_bounds;
    struct ledger_bounds *ledger_bounds;
    int64_t *min_seq_num;
    uint64_t min_seq_age;
    uint32_t min_seq_ledger_gap;
    XDR_ARRAY(struct signer_key) extra_signers;
};

enum precondition_type { PRECOND_NONE, PRECOND_TIME, PRECOND_V2 };

struct preconditions {
    enum precondition_type type;
    union {
        struct time_bounds time_bounds;
        struct preconditions_v2 v2;
    };
};

struct transaction {
    struct muxed_account source_account;
    uint32_t fee;
    int64_t seq_num;
    struct preconditions cond;
    struct memo memo;
    XDR_ARRAY(struct operation) operations;
    struct transaction_ext {
        int32_t v; /* 0 or 1 */
        struct soroban_transaction_data soroban_data;
    } ext;
};

struct decorated_signature {
    uint8_t hint[4];
    struct span signature;
};

struct transaction_v1_envelope {
    struct transaction tx;
    XDR_ARRAY(struct decorated_signature) signatures;
};

struct fee_bump_transaction {
    struct muxed_account fee_source;
    int64_t fee;
    struct transaction_v1_envelope inner_tx;
};

struct fee_bump_transaction_envelope {
    struct fee_bump_transaction tx;
    XDR_ARRAY(struct decorated_signature) signatures;
};

/* Those that Soroban uses. A version 0 envelope has no room for Soroban's resources. */
enum envelope_type {
    ENVELOPE_TYPE_TX = 2,
    ENVELOPE_TYPE_TX_FEE_BUMP = 5,
    ENVELOPE_TYPE_CONTRACT_ID = 8,
    ENVELOPE_TYPE_SOROBAN_AUTHORIZATION,
    ENVELOPE_TYPE_SOROBAN_AUTHORIZATION_WITH_ADDRESS,
};

struct transaction_envelope {
    enum envelope_type type;
    union {
        struct transaction_v1_envelope v1;
        struct fee_bump_transaction_envelope fee_bump;
    };
};

/* What is hashed */

struct hash_id_preimage_contract_id {
    struct hash network_id;
    struct contract_id_preimage contract_id_preimage;
};

struct hash_id_preimage_soroban_authorization {
    struct hash network_id;
    int64_t nonce;
    uint32_t signature_expiration_ledger;
    struct soroban_authorized_invocation invocation;
};

struct hash_id_preimage_soroban_authorization_with_address {
    struct hash network_id;
    int64_t nonce;
    uint32_t signature_expiration_ledger;
    struct sc_address address;
    struct soroban_authorized_invocation invocation;
};

struct hash_id_preimage {
    enum envelope_type type;
    union {
        struct hash_id_preimage_contract_id contract_id;
        struct hash_id_preimage_soroban_authorization soroban_authorization;
        struct hash_id_preimage_soroban_authorization_with_address soroban_authorization_with_address;
    };
};
