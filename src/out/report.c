/* report.c: chooses the writer for a report and a format. */
#include "out/report.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>

struct pieces {
    struct spool all;
    LIST(size_t) ends;
    struct buf at_hand;
    struct spool *file; /* that is being written */
    int lost;           /* 0, or the errno with which one could not be read back */
};

void report_add_output(struct report *report, struct output output) {
    output.pieces = ARENA_NEW(report->arena, struct pieces);
    LIST_PUSH(report->arena, &report->outputs, output);
}

void report_free(struct report *report) {
    for (struct output *output = report->outputs.items; output < LIST_END(report->outputs); output++) {
        spool_free(&output->pieces->all);
        buf_free(&output->pieces->at_hand);
    }
}

static page_writer *page_writer_of(const struct report_kind *kind, enum report_view view) {
    return view == VIEW_SVG ? kind->svg : view == VIEW_HTML ? kind->html : NULL;
}

static bool has_view(const struct report_kind *kind, enum report_view view) {
    switch (view) {
    case VIEW_TEXT:
    case VIEW_MARKDOWN: return kind->document;
    case VIEW_JSON: return kind->json;
    case VIEW_JUNIT: return kind->junit;
    default: return page_writer_of(kind, view);
    }
}

bool report_suits(const struct report_kind *kind, const struct format *format) {
    return has_view(kind, format->view) || (kind->has_profiles && format->view != VIEW_JUNIT);
}

unsigned report_needs(const struct report *report) {
    unsigned needs = 0;
    for (size_t i = 0; i < report->outputs.len; i++)
        needs |= report->outputs.items[i].format->needs;
    return needs;
}

struct named_profile *report_add_profile(struct report *report, const char *name, const struct profile *profile,
                                         enum metric metric) {
    for (struct output *output = report->outputs.items; output < LIST_END(report->outputs); output++) {
        struct format_options options = output->options;
        /* A deployment is nearly all rent. Formats that other programs read keep their usual metric. */
        if (profile->deployment && !options.metric_chosen && (output->format->for_terminal || output->format->view))
            options.metric = METRIC_FEE;
        options.metric = metric == METRIC_COUNT ? options.metric : metric;
        struct pieces *pieces = output->pieces;
        pieces->at_hand.len = 0;
        if (!page_writer_of(report->kind, output->format->view))
            output->format->write(&pieces->at_hand, profile, &options);
        spool_spill(&pieces->all);
        buf_put(&pieces->all.tail, buf_span(&pieces->at_hand));
        LIST_PUSH(report->arena, &pieces->ends, spool_size(&pieces->all));
    }
    return set_add(&report->parts, name, profile_summary(profile, report->arena), report->arena);
}

/* Parts are most of a long file, so this is where the file makes room. */
struct span report_part(const struct output *output, size_t part) {
    struct pieces *pieces = output->pieces;
    spool_spill(pieces->file);
    pieces->at_hand.len = 0;
    if (spool_read(&pieces->all, part ? pieces->ends.items[part - 1] : 0, pieces->ends.items[part], &pieces->at_hand))
        return buf_span(&pieces->at_hand);
    pieces->lost = errno;
    return span_of_text("");
}

void document_put_part(struct document *document, const struct output *output, size_t part) {
    (document->markdown ? document_verbatim : document_lines)(document, report_part(output, part));
}

/* JSON has line breaks only between values, so that indenting each line moves all of it to the writer's depth. */
void json_put_part(struct json_writer *json, const struct output *output, size_t part) {
    struct span rest = report_part(output, part);
    json_put_raw(json, text_take_line(&rest));
    while (rest.len) {
        buf_printf(json->out, "\n%*s", 2 * (int)json->depth, "");
        buf_put(json->out, text_take_line(&rest));
    }
}

void report_complain(struct report *report, const char *format, ...) {
    va_list args;
    va_start(args, format);
    LIST_PUSH(report->arena, &report->complaints,
              (struct complaint){arena_vprintf(report->arena, format, args), false});
    va_end(args);
}

void report_complain_of(struct report *report, const struct profile *profile) {
    if (!profile->answer.ok)
        report_complain(report, "%s failed: %s", profile->title, profile_failure_line(profile, report->arena));
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (profile->resources[id].needed)
            report_complain(report, "%s passed the network's limit of %" PRIu64 " %s", profile->title,
                            profile->resources[id].limit, resource_table[id].label);
    for (size_t i = 0; i < profile->hints.len; i++)
        LIST_PUSH(report->arena, &report->complaints,
                  (struct complaint){arena_text(report->arena, span_of_text(profile->hints.items[i])), true});
}

static bool is_joined(const struct report *report, const struct output *output) {
    return report->kind->is_one_text && output->format->for_terminal;
}

size_t report_file_count(const struct report *report, const struct output *output) {
    enum report_view view = output->format->view;
    bool is_whole = page_writer_of(report->kind, view) ? report->kind->is_one_page : has_view(report->kind, view);
    return is_whole || is_joined(report, output) ? 1 : report->parts.all.len;
}

static void write_view(struct buf *out, const struct report *report, const struct output *output, size_t file) {
    const struct report_kind *kind = report->kind;
    enum report_view view = output->format->view;
    if (view == VIEW_JSON) {
        kind->json(&(struct json_writer){.out = out, .pretty = true}, report, output);
        buf_put_byte(out, '\n');
    } else if (view == VIEW_JUNIT) {
        struct junit junit = {0};
        kind->junit(&junit, report, output);
        junit_finish(&junit, out);
    } else if (view == VIEW_TEXT || view == VIEW_MARKDOWN) {
        struct document document = document_begin(out, view == VIEW_MARKDOWN, &output->options);
        kind->document(&document, report, output);
        document_end(&document);
    } else {
        page_writer_of(kind, view)(out, report, file, output);
    }
}

bool report_write(struct spool *out, const struct report *report, const struct output *output, size_t file,
                  struct error *error) {
    output->pieces->file = out;
    if (has_view(report->kind, output->format->view)) {
        write_view(&out->tail, report, output, file);
    } else if (!is_joined(report, output)) {
        buf_put(&out->tail, report_part(output, file));
    } else {
        for (size_t i = 0; i < report->parts.all.len; i++) {
            buf_put_text(&out->tail, i ? "\n" : "");
            buf_put(&out->tail, report_part(output, i));
        }
    }
    return !output->pieces->lost ||
           error_set(error, "a temporary file in $TMPDIR cannot be read back: %s", strerror(output->pieces->lost));
}
