/* bulk.h: what makes a value large, and what its bytes cost. Sizes are those of XDR. */
#pragma once

#include "xdr/settings.h"
#include "xdr/xdr.h"

/* A BytesN<32>, which can stand for a longer value. */
enum { HASH_BYTES = 40 };

struct bulk {
    size_t names; /* of the fields of structs */
    size_t name_count;
    struct span longest_name; /* for an example */
    size_t blob;              /* the largest Bytes or String */
    size_t tags;              /* what packing would take off the long lists of numbers */
    bool has_stake;           /* an address or an amount */
};

/* Adds what a value has, at any depth. Takes null too. */
void bulk_add(struct bulk *bulk, const struct sc_val *value);

static inline size_t bulk_size(const struct sc_val *value) {
    return value ? xdr_size(&xdr_sc_val, value) : 0;
}

/* A struct is a map from its fields' names. This takes any map for one whose keys are all written as such names are. */
bool bulk_is_struct(const struct sc_val *value);

/* How many items a Vec or a Map has; 0 for any other value. */
size_t bulk_items(const struct sc_val *value);

/* Whether a value, or a part of it, equals `part`. */
bool bulk_holds(const struct sc_val *value, const struct sc_val *part);

/* The CPU that the host charges to write a value as XDR. */
uint64_t bulk_encoding_cpu(const struct network_settings *settings, const struct xdr_type *type, const void *value);

/* At a rate for a KiB. */
static inline uint64_t bulk_fee(size_t bytes, int64_t rate) {
    return (uint64_t)((unsigned __int128)bytes * (uint64_t)MAX(rate, 0) / 1024);
}

/* What a key costs in the transaction that declares it. */
static inline uint64_t bulk_footprint_fee(const struct network_settings *settings, size_t bytes) {
    return bulk_fee(bytes, settings->fees.transaction_1kb) + bulk_fee(bytes, settings->fees.historical_1kb);
}
