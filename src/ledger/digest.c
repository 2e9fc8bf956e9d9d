/* digest.c: hashes of values and of names. */
#include "ledger/digest.h"

#include "crypto/hash.h"

struct hash hash_of_xdr(const struct xdr_type *type, const void *value) {
    struct buf xdr = {0};
    struct hash hash;
    xdr_write(type, value, &xdr);
    hash_sha256(buf_span(&xdr), hash.bytes);
    buf_free(&xdr);
    return hash;
}

struct hash hash_of_name(const char *purpose, struct span name) {
    struct span parts[] = {span_of_text("soroban-cost-profiler "), span_of_text(purpose), span_of_text(" "), name};
    struct hash hash;
    hash_sha256_parts(parts, COUNT_OF(parts), hash.bytes);
    return hash;
}
