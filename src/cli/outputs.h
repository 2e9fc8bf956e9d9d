/* outputs.h: where reports go and in which formats, as --output, --format, --metric and --quiet say. */
#pragma once

#include "base/buf.h"
#include "cli/options.h"
#include "out/format.h"

struct output {
    const char *path; /* "-" is stdout */
    const struct format *format;
    struct format_options options;
};

struct outputs {
    LIST(struct output) list; /* the one for stdout, if any, is last */
    bool quiet;
    bool needs_timeline, needs_sources;
};

/* The metric of --metric. */
bool outputs_metric(const struct options *options, enum metric *metric, struct error *error);

/* Chooses among the formats of a single profile. */
bool outputs_choose(struct outputs *outputs, const struct options *options, struct arena *arena, struct error *error);

/* Refuses outputs that would overwrite an input or each other. outputs_choose does so itself. */
bool outputs_check_paths(const struct options *options, struct error *error);

static inline bool output_is_stdout(const char *path) {
    return strcmp(path, "-") == 0;
}

/* Writes a file all at once, and names it on stderr unless `quiet`; or writes to stdout. */
bool output_write(const char *path, struct span content, bool quiet, struct error *error);

/* Writes the profile to each output. */
bool outputs_write(const struct outputs *outputs, const struct profile *profile, struct error *error);

/* Says on stderr why a call did not pass, unless stdout gets a report that does. */
void outputs_warn(const struct outputs *outputs, const struct profile *profile);
