/* file_use.c: remembers which files the process has read or written, however their paths were spelt. */
#include "base/file.h"
#include "base/intern.h"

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

bool file_is_free(const char *path, struct error *error) {
    uint64_t identity[2];
    return !identify(path, identity) || intern_find(&used, SPAN_OF(identity)) == INTERN_ABSENT ||
           error_set(error, "%s would overwrite an input, or another output; name another file", path);
}

bool file_is_same(const char *path, const char *other) {
    uint64_t first[2], second[2];
    return identify(path, first) && identify(other, second) && span_equal(SPAN_OF(first), SPAN_OF(second));
}
