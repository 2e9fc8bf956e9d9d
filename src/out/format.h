/* format.h: the output formats. Each is a row of the table in format.c and a file that reads only the profile. */
#pragma once

#include "base/buf.h"
#include "profile/profile.h"

struct format_options {
    enum metric metric; /* the one to show, or to show first */
    bool colour;        /* ANSI colours may be used */
    unsigned columns;   /* the terminal's width, or 0 */
};

typedef void format_writer(struct buf *out, const struct profile *profile, const struct format_options *options);

struct format {
    const char *name;      /* for --format; two rows may share one */
    const char *extension; /* with its dot; the default output is "profile" and this */
    bool for_terminal;     /* without --output it goes to stdout */
    bool needs_timeline;   /* the trace must record one */
    bool needs_sources;    /* the profile must be built with `read_sources` */
    format_writer *write;  /* null for a format of other reports than a profile */
};

/* Ends with a row whose name is null. */
extern const struct format format_table[];

/* The format that --format names, or null. Where rows share the name, the output's path chooses; it may be null. */
const struct format *format_named(const char *name, const char *path);

/* The format that the path's extension stands for, else text. */
const struct format *format_for_path(const char *path);

format_writer text_write, source_write, folded_write, folded_write_in_time_order, speedscope_write, svg_write,
    html_write, pprof_write, json_profile_write;

/* The JSON profile as a value inside another document. */
struct json_writer;
void json_profile_put(struct json_writer *json, const struct profile *profile);
