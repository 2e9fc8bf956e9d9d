/* spool.h: bytes that grow at the end, and that may be too many for memory. The older ones move to a file with no name
 * in $TMPDIR, or stay in memory where that cannot be written. A zeroed spool is empty and ready. */
#pragma once

#include "base/buf.h"

struct spool {
    struct buf tail; /* the newest bytes; write here */

    /* Private. */
    int file; /* if any bytes are spilt */
    size_t spilt;
    bool is_stuck;
};

static inline size_t spool_size(const struct spool *spool) {
    return spool->spilt + spool->tail.len;
}

/* Moves the tail to the file, if it is long. */
void spool_spill(struct spool *spool);

/* Appends the bytes from `start` to `end`. A failure leaves its cause in errno. */
bool spool_read(const struct spool *spool, size_t start, size_t end, struct buf *out);

void spool_free(struct spool *spool);
