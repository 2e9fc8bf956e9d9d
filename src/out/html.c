/* html.c: the reports as pages. Each is only data, and the script of web/ that shows it. */
#include "out/graph.h"
#include "out/markup.h"
#include "out/pages.h"
#include "out/web/assets.h"

static void put_labels(struct json_writer *json, const struct resource_info *table, size_t count) {
    json_begin_object(json);
    for (size_t i = 0; i < count; i++)
        json_put_text(json_key(json, table[i].key), table[i].label);
    json_end_object(json);
}

/* Returns the writer, at the place for the report. The policy lets the page load nothing and send nothing. */
static struct json_writer *begin_page(struct buf *out, struct page_data *data, const char *view, const char *title,
                                      const struct format_options *options) {
    buf_put_text(out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                      "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
                      "<link rel=\"icon\" href=\"data:,\">\n<title>");
    markup_put_text(out, span_of_text(title));
    buf_printf(out,
               "</title>\n<style>\n%s</style>\n</head>\n<body>\n<div id=\"page\"></div>\n"
               "<noscript>This page draws itself with a script. Save it and open it in a browser.</noscript>\n",
               asset_page_css);
    struct json_writer *json = page_data_begin(data, options->metric);
    json_put_text(json_key(json, "view"), view);
    graph_put_style(json_key(json, "flame"));
    graph_put_metrics(json_key(json, "metrics"), METRIC_COUNT);
    put_labels(json_key(json, "resource_labels"), resource_table, RESOURCE_COUNT);
    put_labels(json_key(json, "fee_labels"), fee_part_table, FEE_PART_COUNT);
    return json_key(json, "report");
}

static void end_page(struct buf *out, struct page_data *data) {
    page_data_end(data, out, asset_page_js);
    buf_put_text(out, "</body>\n</html>\n");
}

void html_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct page_data data;
    json_profile_put(begin_page(out, &data, "profile", profile->title, options), profile);
    end_page(out, &data);
}

void html_write_json(struct buf *out, const char *view, const char *title, struct span json,
                     const struct format_options *options) {
    struct page_data data;
    json_put_raw(begin_page(out, &data, view, title, options), json);
    end_page(out, &data);
}

static void put_change(struct json_writer *json, const struct page_change *change) {
    json_begin_object(json);
    json_put_text(json_key(json, "kind"), change->kind);
    json_put_text(json_key(json, "name"), change->name);
    json_put_text(json_key(json, "file"), change->file);
    json_put_u64(json_key(json, "line"), change->line);
    graph_put_cost(json_key(json, "before"), &change->before, METRIC_COUNT);
    graph_put_cost(json_key(json, "after"), &change->after, METRIC_COUNT);
    json_end_object(json);
}

void html_write_comparison(struct buf *out, const struct page_comparison *comparison,
                           const struct format_options *options) {
    struct arena arena = {0};
    struct graph graph = graph_of_comparison(comparison, &arena);
    struct page_data data;
    struct json_writer *json = begin_page(out, &data, "comparison", graph.title, options);
    json_begin_object(json);
    graph_put(json_key(json, "graph"), &graph, METRIC_COUNT);
    json_begin_array(json_key(json, "changes"));
    for (size_t i = 0; i < comparison->change_count; i++)
        put_change(json, &comparison->changes[i]);
    json_end_array(json);
    json_end_object(json);
    end_page(out, &data);
    arena_free(&arena);
}

static void put_point(struct json_writer *json, const struct page_point *point) {
    json_begin_object(json);
    json_put_text(json_key(json, "value"), point->value);
    graph_put_cost(json_key(json, "total"), &point->total, METRIC_COUNT);
    json_put_u64(json_key(json, "peak"), point->peak);
    json_begin_array(json_key(json, "lower_bounds"));
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (point->bounds >> metric & 1)
            json_put_text(json, metric_table[metric].name);
    json_end_array(json);
    json_put_text(json_key(json, "failure"), point->failure);
    json_end_object(json);
}

static void put_series(struct json_writer *json, const struct page_series *series, size_t point_count) {
    json_begin_object(json);
    json_put_text(json_key(json, "name"), series->name);
    json_put_text(json_key(json, "source"), series->source);
    json_begin_object(json_key(json, "growth"));
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (series->growth[metric])
            json_put_text(json_key(json, metric_table[metric].name), series->growth[metric]);
    json_end_object(json);
    json_begin_array(json_key(json, "costs"));
    for (size_t i = 0; i < point_count; i++)
        graph_put_cost(json, &series->costs[i], METRIC_COUNT);
    json_end_array(json);
    json_end_object(json);
}

void html_write_sweep(struct buf *out, const struct page_sweep *sweep, const struct format_options *options) {
    struct page_data data;
    struct json_writer *json = begin_page(out, &data, "sweep", sweep->title, options);
    json_begin_object(json);
    json_put_text(json_key(json, "title"), sweep->title);
    json_put_text(json_key(json, "variable"), sweep->variable);
    json_put_text(json_key(json, "verdict"), sweep->verdict);
    json_put_text(json_key(json, "breaks_at"), sweep->breaks_at);
    json_put_texts(json_key(json, "assumptions"), sweep->notes, sweep->note_count);
    graph_put_cost(json_key(json, "limits"), &sweep->limits, METRIC_COUNT);
    json_put_u64(json_key(json, "peak_limit"), sweep->peak_limit);
    json_begin_array(json_key(json, "points"));
    for (size_t i = 0; i < sweep->point_count; i++)
        put_point(json, &sweep->points[i]);
    json_end_array(json);
    json_begin_array(json_key(json, "series"));
    for (size_t i = 0; i < sweep->series_count; i++)
        put_series(json, &sweep->series[i], sweep->point_count);
    json_end_array(json);
    json_end_object(json);
    end_page(out, &data);
}
