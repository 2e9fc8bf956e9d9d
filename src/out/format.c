/* format.c: the table of formats, and the choice of one by name or by extension. */
#include "out/format.h"

#include <strings.h>

const struct format format_table[] = {
    {"text", ".txt", .for_terminal = true, .needs_sources = true, .write = text_write},
    {"source", ".source.txt", .for_terminal = true, .needs_sources = true, .write = source_write},
    {"folded", ".folded", .write = folded_write},
    {"speedscope", ".folded", .needs_timeline = true, .write = folded_write_in_time_order},
    {"speedscope", ".speedscope.json", .needs_timeline = true, .write = speedscope_write},
    {"svg", ".svg", .write = svg_write},
    {"html", ".html", .needs_timeline = true, .needs_sources = true, .write = html_write},
    {"pprof", ".pb.gz", .write = pprof_write},
    {"json", ".json", .needs_timeline = true, .needs_sources = true, .write = json_profile_write},
    {"markdown", ".md", .write = NULL},
    {"junit", ".xml", .write = NULL},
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
    return found ? found : format_table;
}
