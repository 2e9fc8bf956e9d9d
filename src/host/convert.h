/* convert.h: between vals and XDR values, with the real host's charges.
 * What goes in must last as long as the run, because what comes out shares its bytes. */
#pragma once

#include "host/object.h"

/* Whether a val can stand for the value. What is inside it is not looked at. */
bool convert_is_possible(const struct sc_val *value);

val convert_to_val(struct host *h, const struct sc_val *value);

/* For a value from the ledger: any failure but the budget's becomes Value/InternalError. */
val convert_stored_to_val(struct host *h, const struct sc_val *value);

/* A fallible list of vals, and each conversion. */
struct vals convert_to_vals(struct host *h, struct sc_vec values);

struct sc_val convert_to_xdr(struct host *h, val v);

/* For a storage key, which may hold no muxed address. */
struct sc_val convert_key_to_xdr(struct host *h, val v);

/* A fallible list of XDR values, and each conversion. */
struct sc_vec convert_vals_to_xdr(struct host *h, struct vals vals);

/* A contract's instance storage. */
struct sc_map *convert_storage_to_xdr(struct host *h, const struct val_map *map);

/* The same two, for work that is already `depth` levels deep. */
val convert_to_val_at(struct host *h, const struct sc_val *value, unsigned depth);
struct sc_vec convert_vals_to_xdr_at(struct host *h, struct vals vals, unsigned depth);
