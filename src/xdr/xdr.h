/* xdr.h: reads, writes and orders values of Stellar's XDR types, as binary and as XDR-JSON.
 * Each function takes a schema, such as &xdr_sc_val, and a pointer to the C type of the same name. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "base/json.h"
#include "xdr/interface.h"
#include "xdr/transactions.h"

struct xdr_type;

extern const struct xdr_type xdr_u32, xdr_i32, xdr_u64, xdr_i64;

/* All four are held in a struct hash. */
extern const struct xdr_type xdr_hash, xdr_account_id, xdr_contract_id, xdr_claimable_balance_id;

extern const struct xdr_type xdr_sc_val, xdr_sc_val_type, xdr_sc_error, xdr_sc_error_type, xdr_sc_error_code,
    xdr_sc_address, xdr_sc_vec, xdr_sc_map, xdr_sc_contract_instance, xdr_contract_executable, xdr_contract_event,
    xdr_diagnostic_event;

extern const struct xdr_type xdr_asset, xdr_trust_line_asset, xdr_signer_key, xdr_ledger_entry_type, xdr_ledger_key,
    xdr_ledger_entry, xdr_ledger_entry_data, xdr_ledger_entry_ext, xdr_ttl_entry, xdr_contract_data_durability;

extern const struct xdr_type xdr_config_setting_id, xdr_config_setting_entry, xdr_config_upgrade_set;

extern const struct xdr_type xdr_contract_id_preimage, xdr_invoke_contract_args, xdr_host_function,
    xdr_soroban_authorized_invocation, xdr_soroban_authorization_entry, xdr_ledger_footprint, xdr_soroban_resources,
    xdr_soroban_transaction_data, xdr_muxed_account, xdr_transaction, xdr_transaction_envelope, xdr_hash_id_preimage;

extern const struct xdr_type xdr_sc_spec_type, xdr_sc_spec_entry;

/* The real host's limits. Depth is counted as stellar-xdr counts it: a level for every type, typedefs included. */
enum { XDR_DEPTH_LIMIT = 500, XDR_LENGTH_LIMIT = 32 << 20 };

/* The real host is given an envelope in parts, and counts from the top of each. So a file may nest deeper. */
enum { XDR_FILE_DEPTH_LIMIT = 2 * XDR_DEPTH_LIMIT };

enum xdr_status {
    XDR_OK,
    XDR_INVALID,       /* a bad tag, flag or padding, a length past its type's maximum, or bytes left over */
    XDR_EXCEEDS_LIMIT, /* too deep or too long, or the input ends early: the host does not tell these apart */
};

/* Binary. Reading accepts exactly what stellar-xdr does. The value's spans point into `bytes`, which must outlive it.
 */

enum xdr_status xdr_decode(const struct xdr_type *type, struct arena *arena, struct span bytes, void *value);

/* The same for a file, with the cause and its byte offset in words. */
bool xdr_read(const struct xdr_type *type, struct arena *arena, struct span bytes, void *value, struct error *error);

/* Reads the first value of a stream, and moves `*bytes` past it. */
bool xdr_read_next(const struct xdr_type *type, struct arena *arena, struct span *bytes, void *value,
                   struct error *error);

bool xdr_read_base64(const struct xdr_type *type, struct arena *arena, struct span text, void *value,
                     struct error *error);

void xdr_write(const struct xdr_type *type, const void *value, struct buf *out);
void xdr_write_base64(const struct xdr_type *type, const void *value, struct buf *out);
struct span xdr_encode(const struct xdr_type *type, struct arena *arena, const void *value);
size_t xdr_size(const struct xdr_type *type, const void *value);

/* Writes within the real host's limits, and returns false past them. Before each piece that stellar-xdr would hand to
 * its writer, `on_piece` is told the size, which is never 0. It may jump out. `out` may be null, to only measure. */
bool xdr_write_metered(const struct xdr_type *type, const void *value, struct buf *out,
                       void (*on_piece)(void *context, size_t size), void *context);

/* The order that Rust derives for the type: -1, 0 or 1. */
int xdr_compare(const struct xdr_type *type, const void *a, const void *b);

static inline bool xdr_equal(const struct xdr_type *type, const void *a, const void *b) {
    return xdr_compare(type, a, b) == 0;
}

/* A copy that lives wholly in the arena. */
void xdr_copy(const struct xdr_type *type, struct arena *arena, const void *value, void *copy);

/* XDR-JSON. Reading takes the forms of every stellar-xdr since 20, and writing gives today's. An error names the path
 * to the bad value, and `*culprit`, unless that is null, is set to the value. */

bool xdr_from_json(const struct xdr_type *type, struct arena *arena, const struct json *json, void *value,
                   const struct json **culprit, struct error *error);
void xdr_to_json(const struct xdr_type *type, const void *value, struct json_writer *out);

/* The XDR-JSON name of an enum's value, such as "exceeded_limit", or null if it has none. */
const char *xdr_enum_name(const struct xdr_type *type, int32_t value);
