/* serialize.c: charges for the XDR walkers.
 *
 * What each function mirrors in the real host:
 *   serialize, serialize_and_hash = host/metered_xdr.rs: metered_write_xdr, metered_hash_xdr
 *   deserialize, charge_decoding = host/metered_xdr.rs: metered_from_xdr_with_budget */
#include "host/serialize.h"

#include "crypto/hash.h"

static void charge_piece(void *h, size_t size) {
    budget_charge(h, COST_VAL_SER, size);
}

static struct span serialize_to_scratch(struct host *h, const struct xdr_type *type, const void *value) {
    h->scratch.len = 0;
    /* The real host reports every failure of its writer as the budget's. */
    if (!xdr_write_metered(type, value, &h->scratch, charge_piece, h))
        host_raise(h, SCE_BUDGET, SCEC_EXCEEDED_LIMIT, "a value is too deep or too long to serialise");
    return buf_span(&h->scratch);
}

struct span serialize(struct host *h, const struct xdr_type *type, const void *value) {
    return arena_span(h->arena, serialize_to_scratch(h, type, value));
}

struct hash serialize_and_hash(struct host *h, const struct xdr_type *type, const void *value) {
    struct span bytes = serialize_to_scratch(h, type, value);
    budget_charge(h, COST_COMPUTE_SHA256_HASH, bytes.len);
    struct hash hash;
    hash_sha256(bytes, hash.bytes);
    return hash;
}

void deserialize(struct host *h, const struct xdr_type *type, struct span bytes, void *value) {
    budget_charge(h, COST_VAL_DESER, bytes.len);
    enum xdr_status status = xdr_decode(type, h->arena, bytes, value);
    if (status == XDR_INVALID)
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "the bytes are not valid XDR");
    if (status == XDR_EXCEEDS_LIMIT)
        host_raise(h, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "the XDR ends early, or nests too deep");
}

void charge_decoding(struct host *h, const struct xdr_type *type, const void *value) {
    budget_charge(h, COST_VAL_DESER, xdr_size(type, value));
    if (!xdr_write_metered(type, value, NULL, NULL, NULL))
        host_raise(h, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "a part of the transaction nests too deep to decode");
}
