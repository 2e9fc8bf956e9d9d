/* file_write.c: writes files so that a failure loses nothing. The helpers leave the cause in errno. */
#include "base/file.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <zlib.h>

enum { CHUNK = 1 << 20 };

static bool write_span(FILE *file, struct span bytes) {
    return !bytes.len || fwrite(bytes.data, 1, bytes.len, file) == bytes.len;
}

static bool write_all(FILE *file, const struct spool *content) {
    struct buf chunk = {0};
    bool ok = true;
    for (size_t at = 0, end = spool_size(content) - content->tail.len; ok && at < end; at += CHUNK, chunk.len = 0)
        ok = spool_read(content, at, MIN(at + CHUNK, end), &chunk) && write_span(file, buf_span(&chunk));
    buf_free(&chunk);
    return ok && write_span(file, buf_span(&content->tail)) && fflush(file) == 0;
}

static bool write_and_close(FILE *file, const struct spool *content) {
    if (!file)
        return false;
    int cause = write_all(file, content) ? 0 : errno;
    if (fclose(file) != 0)
        return false;
    errno = cause;
    return !cause;
}

static bool write_and_rename(const char *path, mode_t mode, const struct spool *content) {
    const char *slash = strrchr(path, '/');
    char temporary[PATH_MAX + 32];
    snprintf(temporary, sizeof temporary, "%.*s.unfinished-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    fchmod(descriptor, mode); /* a file system that has no modes refuses, and that does no harm */
    if (write_and_close(fdopen(descriptor, "wb"), content) && rename(temporary, path) == 0)
        return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

/* An interrupt waits until the temporary file is gone. */
static bool replace(const char *path, mode_t mode, const struct spool *content) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool ok = write_and_rename(path, mode, content);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (ok)
        file_note_use(path);
    return ok;
}

static bool is_open_as(const struct stat *status, FILE *file) {
    struct stat other;
    return fstat(fileno(file), &other) == 0 && other.st_dev == status->st_dev && other.st_ino == status->st_ino;
}

static bool write_path(const char *path, const struct spool *content) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return replace(path, 0666 & ~mask, content);
    }
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wb"), content);
    /* As with /dev/stdout under a redirection: a new file would part from the stream. */
    if (is_open_as(&status, stdout))
        return write_all(stdout, content);
    if (is_open_as(&status, stderr))
        return write_all(stderr, content);
    char real_path[PATH_MAX];
    return access(path, W_OK) == 0 && realpath(path, real_path) && replace(real_path, status.st_mode & 0777, content);
}

bool file_write_spool(const char *path, const struct spool *content, struct error *error) {
    if (strcmp(path, "-") == 0)
        return write_all(stdout, content) || error_set(error, "stdout: cannot write: %s", strerror(errno));
    return write_path(path, content) || error_set(error, "%s: cannot write: %s", path,
                                                  errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

bool file_write(const char *path, struct span content, struct error *error) {
    return file_write_spool(path, &(struct spool){.tail = {(uint8_t *)content.data, content.len, 0}}, error);
}

/* A lock on the file itself would be lost when it is replaced. */
int file_lock_folder(const char *path) {
    char folder[PATH_MAX];
    if (!realpath(path, folder))
        snprintf(folder, sizeof folder, "%s", path);
    int descriptor = open(dirname(folder), O_RDONLY | O_CLOEXEC);
    flock(descriptor, LOCK_EX);
    return descriptor;
}

static bool make_folder(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return mkdir(path, 0777) == 0;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

bool file_make_folder(const char *path, struct error *error) {
    char above[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(above, sizeof above, "%.*s", (int)(slash + 1 - path), path);
        mkdir(above, 0777); /* if this matters, the last step fails too */
    }
    return make_folder(path) || error_set(error, "%s: cannot make the folder: %s", path, strerror(errno));
}

static void *zlib_alloc(void *arena, unsigned count, unsigned size) {
    return arena_calloc(arena, count, size);
}

static void zlib_free(void *arena, void *memory) {
    (void)arena;
    (void)memory;
}

void gzip_put(struct buf *out, struct span content) {
    struct arena arena = {0};
    z_stream stream = {.zalloc = zlib_alloc, .zfree = zlib_free, .opaque = &arena};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    gz_header header = {.os = 255}; /* "unknown", so that every system writes the same bytes */
    deflateSetHeader(&stream, &header);
    stream.next_in = content.data;
    stream.avail_in = (uInt)content.len;
    stream.avail_out = (uInt)deflateBound(&stream, content.len);
    stream.next_out = buf_extend(out, stream.avail_out);
    deflate(&stream, Z_FINISH);
    out->len -= stream.avail_out;
    arena_free(&arena);
}
