/* file_use.c: remembers which files the process has read or written, however their paths were spelt. */
#include "base/file.h"
#include "base/intern.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static struct arena arena;
static struct intern used;

static bool identify(const char *path, uint64_t identity[2]) {
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    identity[0] = status.st_dev;
    identity[1] = status.st_ino;
    return true;
}

void file_note_use(const char *path) {
    uint64_t identity[2];
    if (identify(strcmp(path, "-") == 0 ? "/dev/stdin" : path, identity))
        intern_add(&used, &arena, SPAN_OF(identity));
}

size_t file_use_count(void) {
    return used.keys.len;
}

void file_pack_uses(struct buf *out, size_t known) {
    for (size_t i = known; i < used.keys.len; i++)
        buf_put(out, used.keys.items[i]);
}

void file_note_uses(struct span packed) {
    for (size_t at = 0, size = 2 * sizeof(uint64_t); at < packed.len; at += size)
        intern_add(&used, &arena, span_slice(packed, at, at + size));
}

bool file_is_free(const char *path, struct error *error) {
    uint64_t identity[2];
    return !identify(path, identity) || intern_find(&used, SPAN_OF(identity)) == INTERN_ABSENT ||
           error_set(error, "%s would overwrite an input, or another output; name another file", path);
}

static const char *last_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* A file that does not exist yet is known by its folder and its name. */
static const char *locate(const char *path, struct stat *status) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(last_name(path) - path), path);
    if (strcmp(path, "-") == 0)
        return NULL;
    if (stat(path, status) == 0)
        return S_ISREG(status->st_mode) || S_ISDIR(status->st_mode) ? "" : NULL;
    return stat(folder, status) == 0 ? last_name(path) : NULL;
}

bool file_is_same(const char *path, const char *other) {
    struct stat first, second;
    const char *name = locate(path, &first), *other_name = locate(other, &second);
    return name && other_name && strcmp(name, other_name) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
