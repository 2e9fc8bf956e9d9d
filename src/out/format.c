/* format.c: the table of formats, and the choice of one by name or by extension. */
#include "out/format.h"

#include <strings.h>

const struct format format_table[] = {
#define FORMAT(...) {__VA_ARGS__},
#include "out/formats.def"
#undef FORMAT
    {0},
};

static bool ends_with(const char *path, const char *extension) {
    size_t len = strlen(path), tail = strlen(extension);
    return len >= tail && strcasecmp(path + len - tail, extension) == 0;
}

const struct format *format_named(const char *name, const char *path) {
    const struct format *found = NULL;
    for (const struct format *format = format_table; format->name; format++)
        if (strcasecmp(format->name, name) == 0 &&
            (!found || (path && ends_with(path, strrchr(format->extension, '.')))))
            found = format;
    return found;
}

const struct format *format_for_path(const char *path) {
    const struct format *found = NULL;
    for (const struct format *format = format_table; format->name; format++)
        if (ends_with(path, format->extension) && (!found || strlen(format->extension) > strlen(found->extension)))
            found = format;
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return found || strchr(name, '.') ? found : format_table;
}
