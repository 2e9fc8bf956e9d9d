/* comparison.c: writes a comparison. */
#include "regress/comparison.h"

#include "out/pages.h"

enum { SHOWN_ROWS = 20, SHOWN_ROWS_OF_A_STEP = 8 };

static void put_pair(struct document *document, const struct pair *pair, size_t rows) {
    const struct difference *difference = &pair->difference;
    bool same_totals = !difference_in_totals(difference, EITHER_WAY);
    const char *state = !difference->before                       ? "new"
                        : !difference->after                      ? "missing"
                        : same_totals && !difference->changes.len ? "unchanged"
                        : same_totals                             ? "the same in total"
                                                                  : NULL;
    if (pair->step)
        document_heading(document, STYLE_STRONG, "%s%s%s", pair->step, state ? ": " : "", state ? state : "");
    else if (state)
        document_paragraph(document, STYLE_PLAIN, "The cost is %s.", state);
    difference_put_totals(document, difference, 0);
    difference_put_changes(document, difference, EITHER_WAY, rows);
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    (void)output;
    const struct comparison *comparison = report->data;
    document_heading(document, STYLE_STRONG, "From %s to %s", comparison->files[0].name, comparison->files[1].name);
    for (size_t i = 0; i < comparison->notes.len; i++)
        document_paragraph(document, STYLE_WARM, "%s", comparison->notes.items[i]);
    for (size_t i = 0; i < comparison->pairs.len; i++)
        put_pair(document, &comparison->pairs.items[i], comparison->pairs.len > 1 ? SHOWN_ROWS_OF_A_STEP : SHOWN_ROWS);
}

static void put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    (void)output;
    const struct comparison *comparison = report->data;
    json_begin_document(json);
    json_put_texts(json_key(json, "notes"), comparison->notes.items, comparison->notes.len);
    if (comparison->pairs.items[0].step) {
        json_begin_array(json_key(json, "steps"));
        for (size_t i = 0; i < comparison->pairs.len; i++) {
            json_begin_object(json);
            json_put_text(json_key(json, "name"), comparison->pairs.items[i].step);
            difference_put_json(json, &comparison->pairs.items[i].difference);
            json_end_object(json);
        }
        json_end_array(json);
    } else {
        difference_put_json(json, &comparison->pairs.items[0].difference);
    }
    json_end_object(json);
}

static void write_page(struct buf *out, const struct report *report, size_t part, const struct output *output) {
    const struct comparison *comparison = report->data;
    const struct pair *pair = &comparison->pairs.items[part];
    struct arena scratch = {0};
    LIST(struct page_change) changes = {0};
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        for (size_t i = 0; i < pair->difference.changes.len; i++) {
            const struct change *change = &pair->difference.changes.items[i];
            const struct row *row = change_row(change);
            if (row->kind == kind)
                LIST_PUSH(&scratch, &changes,
                          (struct page_change){row_kind_table[kind].name,
                                               *row_source(row) ? row_source(row) : row->name,
                                               *row->file ? row->file : NULL, row->line,
                                               change->before ? change->before->cost : (struct cost){{0}},
                                               change->after ? change->after->cost : (struct cost){{0}}});
        }
    }
    const struct profile *profiles[2];
    comparison_read(comparison, pair, profiles, &(word_list){0}, &scratch,
                    &(struct error){0}); /* it did once already */
    struct format_options options = output->options;
    options.metric = pair->difference.metric;
    struct page_comparison page = {
        profiles[0], profiles[1], changes.items, changes.len, comparison->notes.items, comparison->notes.len};
    (output->format->view == VIEW_SVG ? svg_write_comparison : html_write_comparison)(out, &page, &options);
    arena_free(&scratch);
}

const struct report_kind comparison_report = {
    .document = put_document, .json = put_json, .svg = write_page, .html = write_page};
