/* format.h: the output formats. Each is a row of formats.def, and a file that reads only the profile. */
#pragma once

#include "base/buf.h"
#include "profile/profile.h"

struct format_options {
    enum metric metric; /* the one to show, or to show first */
    bool metric_chosen; /* by --metric */
    bool colour;        /* ANSI colours may be used */
    unsigned columns;   /* the terminal's width, or 0 */
};

typedef void format_writer(struct buf *out, const struct profile *profile, const struct format_options *options);

/* The writers that a whole report may have: see report.h. */
enum report_view { VIEW_NONE, VIEW_TEXT, VIEW_MARKDOWN, VIEW_JSON, VIEW_JUNIT, VIEW_SVG, VIEW_HTML };

struct format {
    const char *name;
    const char *extension; /* with its dot; the default output is "profile" and this */
    bool for_terminal;
    unsigned needs;
    enum report_view view;
    format_writer *write;
};

/* Ends with a row whose name is null. */
extern const struct format format_table[];

/* The format that --format names, or null. Where rows share the name, the output's path chooses; it may be null. */
const struct format *format_named(const char *name, const char *path);

/* The format that the path's extension stands for, or null. A path with no extension is text. */
const struct format *format_for_path(const char *path);

#define FORMAT(name, extension, for_terminal, needs, view, write) format_writer write;
#include "out/formats.def"
#undef FORMAT

/* The root of folded stacks whose counts are lower bounds. */
#define FOLDED_BOUND_ROOT "root (at least)"

/* Of every JSON document that is written. A key never changes its meaning without a new one: see docs/json.md. */
enum { JSON_SCHEMA = 1 };

/* Opens a document's object, and gives it its `schema`. */
struct json_writer;
void json_begin_document(struct json_writer *json);

/* The members of a `fee` object. */
void json_put_fee_parts(struct json_writer *json, const struct profile_fee *fee);

/* The JSON profile as a value inside another document. */
void json_profile_put(struct json_writer *json, const struct profile *profile);

/* One member of `sources`. */
void json_put_source(struct json_writer *json, const struct profile_file *file);
