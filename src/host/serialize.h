/* serialize.h: binary XDR, with the real host's charges. */
#pragma once

#include "host/budget.h"

/* A ValSer for each piece. The bytes are in the arena. */
struct span serialize(struct host *h, const struct xdr_type *type, const void *value);

/* The same, and their SHA-256. */
struct hash serialize_and_hash(struct host *h, const struct xdr_type *type, const void *value);

/* One ValDeser. Raises if the bytes are not a value of the type. */
void deserialize(struct host *h, const struct xdr_type *type, struct span bytes, void *value);

/* The ValDeser that the real host pays to get a value that we were handed decoded. Raises if it could not. */
void charge_decoding(struct host *h, const struct xdr_type *type, const void *value);
