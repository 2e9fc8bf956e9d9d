/* report.h: the one way from any command's answer to any format that suits it.
 * A kind of report says how it is written as a whole. If it also has profiles, every format of one profile suits it
 * too, with a file for each. A profile is written when it is added, and spooled, so that it need not be kept. */
#pragma once

#include "base/json.h"
#include "base/spool.h"
#include "out/document.h"
#include "out/junit.h"
#include "profile/set.h"

struct output {
    const char *path; /* "-" is stdout */
    const struct format *format;
    struct format_options options;
    struct pieces *pieces; /* private: each part's profile in this format */
};

enum outcome {
    OUTCOME_DONE,
    OUTCOME_CALL_FAILED, /* or it passed a network limit */
    OUTCOME_BAD_INPUT,
    OUTCOME_REGRESSION,
};

/* What went wrong, for a user who is not shown the text report. */
struct complaint {
    const char *text;
    bool is_hint; /* about the one before */
};

struct report {
    const struct report_kind *kind;
    struct arena *arena;
    LIST(struct output) outputs; /* the one for stdout, if any, is last */

    const void *data; /* the kind's own */
    struct profile_set parts;
    enum outcome outcome;
    LIST(struct complaint) complaints;
};

typedef void page_writer(struct buf *out, const struct report *report, size_t part, const struct output *output);

/* Any writer may be null. */
struct report_kind {
    void (*document)(struct document *document, const struct report *report, const struct output *output);
    void (*json)(struct json_writer *json, const struct report *report, const struct output *output);
    void (*junit)(struct junit *junit, const struct report *report, const struct output *output);
    page_writer *svg, *html;
    bool is_one_page; /* those two show all the parts at once */
    bool has_profiles;
    bool is_one_text; /* in a format for a terminal, the profiles follow each other and share a file */
};

void report_add_output(struct report *report, struct output output);

bool report_suits(const struct report_kind *kind, const struct format *format);

/* The parts of a profile that the outputs show. */
unsigned report_needs(const struct report *report);

/* Writes the profile for each output, ranked by `metric` unless that is METRIC_COUNT, and keeps its summary. */
struct named_profile *report_add_profile(struct report *report, const char *name, const struct profile *profile,
                                         enum metric metric);

/* For a kind's writers: a part's profile, as the output has it. */
struct span report_part(const struct output *output, size_t part); /* valid until the next one is asked for */
void document_put_part(struct document *document, const struct output *output, size_t part);
void json_put_part(struct json_writer *json, const struct output *output, size_t part);

void report_complain(struct report *report, const char *format, ...) PRINTF_LIKE(2);

/* Complains of a call's failure and of each limit that it passed. */
void report_complain_of(struct report *report, const struct profile *profile);

/* How many files the output has: one, or one for each part. */
size_t report_file_count(const struct report *report, const struct output *output);

bool report_write(struct spool *out, const struct report *report, const struct output *output, size_t file,
                  struct error *error);

void report_free(struct report *report);
