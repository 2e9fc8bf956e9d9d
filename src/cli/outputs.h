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

/* Chooses among `formats`, a list such as "text, json", or if that is null among those of a single profile. */
bool outputs_choose_among(struct outputs *outputs, const struct options *options, const char *formats,
                          struct arena *arena, struct error *error);

static inline bool outputs_choose(struct outputs *outputs, const struct options *options, struct arena *arena,
                                  struct error *error) {
    return outputs_choose_among(outputs, options, NULL, arena, error);
}

static inline bool output_is(const struct output *output, const char *format) {
    return strcmp(output->format->name, format) == 0;
}

static inline bool output_is_stdout(const char *path) {
    return strcmp(path, "-") == 0;
}

/* Writes a file all at once, and names it on stderr unless `quiet`; or writes to stdout. It never replaces an input. */
bool output_write(const char *path, struct span content, bool quiet, struct error *error);

/* Writes the profile to each output. */
bool outputs_write(const struct outputs *outputs, const struct profile *profile, struct error *error);

/* flame.svg becomes flame.STEP.svg. */
const char *output_path_for(struct arena *arena, const struct output *output, const char *step);

/* A report of another kind than a profile. Text, JSON, Markdown and JUnit hold all of it. Any other format has a file
 * for each of its parts. */
struct writable {
    const void *data;
    void (*write)(struct buf *out, const void *data, size_t part, const struct output *output);
    LIST(const char *) parts; /* their names, which must be fit for a file's */
};

bool outputs_write_report(const struct outputs *outputs, const struct writable *report, struct error *error);

/* Whether stdout gets the text report. */
bool outputs_show_text(const struct outputs *outputs);

/* Says on stderr why a call did not pass, unless stdout gets a report that does. */
void outputs_warn(const struct outputs *outputs, const struct profile *profile);
