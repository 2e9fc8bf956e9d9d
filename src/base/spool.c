/* spool.c: the file is unlinked as soon as it is made, so no ending of the process leaves it behind. */
#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONG_TAIL = 2 << 20 };

static int nameless_file(void) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" PACKAGE_NAME "-XXXXXX", folder && *folder ? folder : "/tmp");
    int file = mkstemp(path);
    if (file >= 0) {
        unlink(path);
        fcntl(file, F_SETFD, FD_CLOEXEC);
    }
    return file;
}

void spool_spill(struct spool *spool) {
    struct buf *tail = &spool->tail;
    if (tail->len < LONG_TAIL || spool->is_stuck)
        return;
    if (!spool->spilt)
        spool->file = nameless_file();
    spool->is_stuck = write(spool->file, tail->data, tail->len) != (ssize_t)tail->len;
    if (!spool->is_stuck) {
        spool->spilt += tail->len;
        tail->len = 0;
    } else if (!spool->spilt) {
        close(spool->file);
    }
}

bool spool_read(const struct spool *spool, size_t start, size_t end, struct buf *out) {
    size_t middle = MAX(start, MIN(end, spool->spilt)), len = middle - start;
    errno = EIO;
    if (len && pread(spool->file, buf_extend(out, len), len, (off_t)start) != (ssize_t)len)
        return false;
    if (middle < end)
        buf_put(out, span_slice(buf_span(&spool->tail), middle - spool->spilt, end - spool->spilt));
    return true;
}

void spool_free(struct spool *spool) {
    if (spool->spilt)
        close(spool->file);
    buf_free(&spool->tail);
    *spool = (struct spool){0};
}
