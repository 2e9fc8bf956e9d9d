/* sweep_write.c: the report of a sweep, as text, Markdown, JSON and HTML. */
#include "out/pages.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "regress/difference.h"
#include "regress/sweep.h"

#include <inttypes.h>

enum { SHOWN_SERIES = 8 };

static const char *headline(const struct sweep *sweep, struct arena *arena) {
    const struct sweep_break *at = sweep->breaks_at;
    if (at)
        return arena_printf(arena, "breaks at %s = %s: %s%s%s%s", sweep->variable, at->value,
                            resource_table[at->resource].label,
                            at->file ? arena_printf(arena, ", %s:%" PRIu32, at->file, at->line) : "",
                            at->step ? ", in step " : "", at->step ? at->step : "");
    if (sweep->fails_at)
        return arena_printf(arena, "fails at %s = %s, before any network limit", sweep->variable, sweep->fails_at);
    return arena_printf(arena, "no network limit is passed for %s from %s to %s%s", sweep->variable, sweep->first,
                        sweep->last, sweep->is_bound ? ", by the work that was priced" : "");
}

static uint64_t rise(const struct sweep_curve *curve, const struct sweep_series *series, enum metric metric) {
    uint64_t first = series->costs[curve->first].of[metric], last = series->costs[curve->last].of[metric];
    return last - MIN(first, last);
}

static ranking rank_series(const struct sweep_curve *curve, enum metric metric, struct arena *arena) {
    ranking ranks = {0};
    for (size_t i = 0; i < curve->series.len; i++)
        ranking_add_always(&ranks, arena, i, rise(curve, &curve->series.items[i], metric));
    ranking_sort(&ranks);
    return ranks;
}

/* Text and Markdown */

static void put_points(struct document *document, const struct sweep *sweep, const struct sweep_curve *curve) {
    static const int shown[] = {METRIC_CPU,    TOTAL_PEAK_MEMORY,  METRIC_READS,
                                METRIC_WRITES, METRIC_WRITE_BYTES, METRIC_FEE};
    document_column(document, COLUMN_NUMBER, sweep->variable);
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        document_column(document, COLUMN_NUMBER, total_info(shown[i])->label);
    document_column(document, COLUMN_TEXT, "");
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct sweep_point *point = &curve->points.items[i];
        document_cell(document, STYLE_STRONG, "%s", point->value);
        for (size_t j = 0; j < COUNT_OF(shown); j++)
            document_cell(document, STYLE_PLAIN, "%s%s", breakdown_bound(point->costs, shown[j]),
                          figure_count(point->costs->totals[shown[j]]).text);
        document_cell(document, STYLE_BAD, "%s",
                      !point->failure        ? ""
                      : point->is_over_limit ? "over a limit"
                                             : "fails");
    }
    document_end_table(document);
}

/* The largest rises, and any other that is faster than linear, since it will overtake them. */
static void put_growth(struct document *document, const struct sweep_curve *curve, enum metric metric) {
    const char *first = curve->points.items[curve->first].value, *last = curve->points.items[curve->last].value;
    ranking ranks = rank_series(curve, metric, &document->arena);
    if (curve->first == curve->last)
        return;
    document_paragraph(document, STYLE_PLAIN, "%s in all: %s.", metric_table[metric].label,
                       curve->growth[metric] ? growth_names[curve->growth[metric]]
                                             : "it takes three values to tell how it grows");
    document_column(document, COLUMN_TEXT, "Growth");
    document_column(document, COLUMN_NUMBER, arena_printf(&document->arena, "at %s", first));
    document_column(document, COLUMN_NUMBER, arena_printf(&document->arena, "at %s", last));
    document_column(document, COLUMN_CODE, "Line");
    document_column(document, COLUMN_CODE, "");
    for (size_t i = 0, shown = 0; i < ranks.len && ranks.items[i].value; i++) {
        const struct sweep_series *series = &curve->series.items[ranks.items[i].row];
        bool is_faster = series->growth[metric] == GROWTH_FASTER;
        if (shown >= (is_faster ? 2 : 1) * SHOWN_SERIES)
            continue;
        shown++;
        document_cell(document, is_faster ? STYLE_BAD : STYLE_PLAIN, "%s",
                      series->growth[metric] ? growth_names[series->growth[metric]] : "");
        document_number(document, series->costs[curve->first].of[metric]);
        document_number(document, series->costs[curve->last].of[metric]);
        document_cell(document, STYLE_PLACE, "%s", row_label(series->row, &document->arena));
        document_cell(document, STYLE_PLAIN, "%s", row_source(series->row));
    }
    document_end_table(document);
}

static void put_curve(struct document *document, const struct sweep *sweep, const struct sweep_curve *curve) {
    const struct sweep_break *at = sweep->breaks_at;
    bool is_level = curve->growth[METRIC_CPU] == GROWTH_CONSTANT && curve->growth[METRIC_FEE] == GROWTH_CONSTANT;
    bool breaks = at && (!at->step || strcmp(at->step, curve->step) == 0);
    if (sweep->curves.len > 1 && is_level && !breaks) {
        document_heading(document, STYLE_STRONG, "%s: constant", curve->title);
        return;
    }
    document_heading(document, STYLE_STRONG, "%s", curve->title);
    put_points(document, sweep, curve);
    put_growth(document, curve, document->terminal.metric);
    for (enum metric metric = 0; breaks && metric < METRIC_COUNT; metric++)
        if (metric != document->terminal.metric && metric_table[metric].resource == at->resource)
            put_growth(document, curve, metric);
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    (void)output;
    const struct sweep *sweep = report->data;
    const struct sweep_break *at = sweep->breaks_at;
    document_heading(document, at || sweep->fails_at ? STYLE_BAD : STYLE_GOOD, "%s", headline(sweep, &document->arena));
    if (at)
        document_paragraph(document, STYLE_PLAIN, "That needs %s%s %s, and the network allows %s.%s",
                           at->was_stopped ? "at least " : "", figure_count(at->used).text,
                           resource_table[at->resource].label, figure_count(at->limit).text,
                           at->fits ? arena_printf(&document->arena, " The most that %s is %s.",
                                                   sweep->is_bound ? "may fit" : "fits", at->fits)
                                    : "");
    if (sweep->fails_at)
        document_paragraph(document, STYLE_PLAIN, "At %s = %s: %s", sweep->variable, sweep->fails_at, sweep->failure);
    for (size_t i = 0; i < sweep->curves.len; i++)
        put_curve(document, sweep, &sweep->curves.items[i]);
    for (size_t i = 0; i < sweep->notes.len; i++)
        document_paragraph(document, STYLE_FAINT, "%s", sweep->notes.items[i]);
}

/* JSON */

static void put_value(struct json_writer *json, const char *value) {
    json_put_raw(json_key(json, "value"), span_of_text(value));
}

static void put_points_json(struct json_writer *json, const struct sweep_curve *curve) {
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct sweep_point *point = &curve->points.items[i];
        json_begin_object(json);
        put_value(json, point->value);
        json_put_text(json_key(json, "step"), curve->step);
        json_put_bool(json_key(json, "ok"), !point->failure);
        json_put_bool(json_key(json, "complete"), !point->costs->bounds);
        json_put_text(json_key(json, "failure"), point->failure);
        json_put_u64(json_key(json, "cpu"), point->costs->totals[METRIC_CPU]);
        json_put_u64(json_key(json, "mem"), point->costs->totals[TOTAL_PEAK_MEMORY]);
        totals_put_json(json_key(json, "totals"), point->costs);
        json_end_object(json);
    }
}

static void put_growth_json(struct json_writer *json, const struct sweep_curve *curve, enum metric metric) {
    struct arena scratch = {0};
    ranking ranks = rank_series(curve, metric, &scratch);
    for (size_t i = 0; i < ranks.len; i++) {
        const struct sweep_series *series = &curve->series.items[ranks.items[i].row];
        json_begin_object(json);
        json->pretty = false;
        json_put_text(json_key(json, "step"), curve->step);
        row_put_json(json, series->row);
        json_put_text(json_key(json, "growth"), growth_names[series->growth[metric]]);
        json_begin_array(json_key(json, "costs"));
        for (size_t point = 0; point < curve->points.len; point++)
            json_put_u64(json, series->costs[point].of[metric]);
        json_end_array(json);
        json_end_object(json);
        json->pretty = true;
    }
    arena_free(&scratch);
}

static void put_break_json(struct json_writer *json, const struct sweep_break *at) {
    json_begin_object(json);
    put_value(json, at->value);
    json_put_text(json_key(json, "step"), at->step);
    json_put_text(json_key(json, "resource"), resource_table[at->resource].key);
    json_put_u64(json_key(json, "used"), at->used);
    json_put_u64(json_key(json, "limit"), at->limit);
    json_put_text(json_key(json, "file"), at->file);
    line_put_json(json, at->line);
    json_end_object(json);
}

static void put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    const struct sweep *sweep = report->data;
    enum metric metric = output->options.metric;
    json_begin_document(json);
    json_put_text(json_key(json, "variable"), sweep->variable);
    json_put_text(json_key(json, "metric"), metric_table[metric].name);
    if (sweep->breaks_at)
        put_break_json(json_key(json, "breaks_at"), sweep->breaks_at);
    else
        json_put_null(json_key(json, "breaks_at"));
    if (sweep->fails_at) {
        json_begin_object(json_key(json, "fails_at"));
        put_value(json, sweep->fails_at);
        json_put_text(json_key(json, "failure"), sweep->failure);
        json_end_object(json);
    } else {
        json_put_null(json_key(json, "fails_at"));
    }
    json_begin_array(json_key(json, "points"));
    for (size_t i = 0; i < sweep->curves.len; i++)
        put_points_json(json, &sweep->curves.items[i]);
    json_end_array(json);
    json_begin_array(json_key(json, "growth"));
    for (size_t i = 0; i < sweep->curves.len; i++)
        put_growth_json(json, &sweep->curves.items[i], metric);
    json_end_array(json);
    json_put_texts(json_key(json, "assumptions"), sweep->notes.items, sweep->notes.len);
    json_end_object(json);
}

/* HTML */

/* The metric whose growth explains a limit. */
static enum metric metric_behind(enum resource resource) {
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_table[metric].resource == resource)
            return metric;
    switch (resource) {
    case RESOURCE_DISK_READ_ENTRIES: return METRIC_READS;
    case RESOURCE_DISK_READ_BYTES: return METRIC_READ_BYTES;
    case RESOURCE_TRANSACTION_BYTES: return METRIC_FEE;
    default: return METRIC_WRITE_BYTES; /* the size of one key or entry */
    }
}

static void write_page(struct buf *out, const struct report *report, size_t part, const struct output *output) {
    const struct sweep *sweep = report->data;
    const struct sweep_curve *curve = &sweep->curves.items[part];
    struct arena scratch = {0};
    struct page_point *points = ARENA_ARRAY(&scratch, struct page_point, curve->points.len);
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct sweep_point *point = &curve->points.items[i];
        points[i] = (struct page_point){.value = point->value,
                                        .failure = point->failure,
                                        .peak = point->costs->totals[TOTAL_PEAK_MEMORY],
                                        .bounds = point->costs->bounds};
        memcpy(points[i].total.of, point->costs->totals, sizeof points[i].total.of);
    }
    struct page_series *series = ARENA_ARRAY(&scratch, struct page_series, curve->series.len);
    for (size_t i = 0; i < curve->series.len; i++) {
        const struct sweep_series *from = &curve->series.items[i];
        series[i] = (struct page_series){
            .name = row_label(from->row, &scratch), .source = row_source(from->row), .costs = from->costs};
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            series[i].growth[metric] = from->growth[metric] ? growth_names[from->growth[metric]] : NULL;
    }
    const struct sweep_break *at = sweep->breaks_at;
    struct format_options options = output->options;
    if (at && !options.metric_chosen)
        options.metric = metric_behind(at->resource);
    struct page_sweep page = {
        .title = curve->title,
        .variable = sweep->variable,
        .verdict = headline(sweep, &scratch),
        .breaks_at = at ? at->value : NULL,
        .limits = curve->limits,
        .points = points,
        .point_count = curve->points.len,
        .series = series,
        .series_count = curve->series.len,
        .peak_limit = at && at->resource == RESOURCE_MEM_BYTES ? at->limit : 0,
        .notes = sweep->notes.items,
        .note_count = sweep->notes.len,
    };
    html_write_sweep(out, &page, &options);
    arena_free(&scratch);
}

const struct report_kind sweep_report = {.document = put_document, .json = put_json, .html = write_page};
