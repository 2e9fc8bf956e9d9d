/* ending.c: hashes a result's XDR. */
#include "tune/ending.h"

#include "crypto/hash.h"

static void put_entry(struct buf *out, const struct host_entry *entry) {
    if (entry->key->type == CONTRACT_CODE)
        return;
    xdr_write(&xdr_ledger_key, entry->key, out);
    buf_put(out, SPAN_OF(entry->after.live_until));
    if (entry->writable && entry->after.entry)
        xdr_write(&xdr_ledger_entry_data, &entry->after.entry->data, out);
}

/* Everything in XDR starts at a multiple of four bytes. */
static void number_hashes(struct buf *xdr, tuned_contracts contracts) {
    for (size_t at = 0; at + sizeof(struct hash) <= xdr->len; at += 4)
        for (size_t i = 0; i < contracts.len; i++)
            if (memcmp(xdr->data + at, &contracts.items[i].deployed.hash, sizeof(struct hash)) == 0)
                memset(xdr->data + at, (int)i, sizeof(struct hash));
}

struct hash ending_digest(const struct host_result *result, tuned_contracts contracts) {
    struct buf xdr = {0};
    if (result->ok) {
        buf_put(&xdr, result->value_xdr);
        for (size_t i = 0; i < result->events.len; i++)
            buf_put(&xdr, result->events.items[i].xdr);
        for (size_t i = 0; i < result->entries.len; i++)
            put_entry(&xdr, &result->entries.items[i]);
    } else {
        xdr_write(&xdr_sc_error, &result->error, &xdr);
    }
    number_hashes(&xdr, contracts);
    struct hash digest;
    hash_sha256(buf_span(&xdr), digest.bytes);
    buf_free(&xdr);
    return digest;
}
