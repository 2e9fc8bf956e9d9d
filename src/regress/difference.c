/* difference.c: the tables and the JSON of a difference. */
#include "regress/difference.h"

#include "profile/deployment.h"
#include "profile/figures.h"
#include "profile/ranking.h"

/* A new build shifts a few instructions between neighbouring lines. Beside a change this many times as large, they are
 * only counted. */
enum { SLIGHT = 100 };

static bool total_went(const struct difference *difference, int total, enum direction direction) {
    if (!difference->before || !difference->after || difference->before->unknown >> total & 1)
        return false;
    uint64_t before = difference->before->totals[total], after = difference->after->totals[total];
    return after > before ? direction != SHRUNK : after < before && direction != GROWN;
}

static unsigned totals_that_went(const struct difference *difference, enum direction direction) {
    unsigned totals = 0;
    for (int total = 0; total < TOTAL_COUNT; total++)
        totals |= (unsigned)total_went(difference, total, direction) << total;
    return totals;
}

static bool is_upload(const struct breakdown *breakdown) {
    for (size_t i = 0; breakdown && i < breakdown->rows.len; i++)
        if (strcmp(breakdown->rows.items[i].name, ANY_UPLOAD) == 0)
            return true;
    return false;
}

enum metric difference_choose_metric(const struct difference *difference, unsigned totals) {
    if (totals >> METRIC_FEE & 1 && is_upload(difference->after))
        return METRIC_FEE;
    return totals ? total_metric(__builtin_ctz(totals)) : METRIC_CPU;
}

enum metric difference_metric(const struct difference *difference, enum direction direction) {
    return difference_choose_metric(difference, totals_that_went(difference, direction));
}

bool difference_in_totals(const struct difference *difference, enum direction direction) {
    return totals_that_went(difference, direction);
}

static struct row keep_row(struct intern *texts, struct row row, struct arena *arena) {
    row.name = intern_text(texts, row.name, arena);
    row.file = intern_text(texts, row.file, arena);
    row.text = intern_text(texts, row.text, arena);
    return row;
}

static const struct row *keep_side(struct intern *texts, const struct row *row, struct arena *arena) {
    struct row kept = row ? keep_row(texts, *row, arena) : (struct row){0};
    return row ? arena_copy(arena, &kept, sizeof kept) : NULL;
}

static const struct breakdown *keep_totals(struct intern *texts, const struct breakdown *from, bool with_rows,
                                           struct arena *arena) {
    if (!from)
        return NULL;
    struct breakdown *kept = arena_copy(arena, from, sizeof *kept);
    kept->name = intern_text(texts, from->name, arena);
    memset(&kept->rows, 0, sizeof kept->rows);
    for (size_t i = 0; with_rows && i < from->rows.len; i++)
        LIST_PUSH(arena, &kept->rows, keep_row(texts, from->rows.items[i], arena));
    return kept;
}

void difference_keep(struct difference *difference, bool with_all_rows, struct intern *texts, struct arena *arena) {
    change_list *changes = &difference->changes;
    changes->items = arena_copy(arena, changes->items, changes->len * sizeof *changes->items);
    changes->capacity = changes->len;
    for (struct change *change = changes->items; change < LIST_END(*changes); change++)
        *change = (struct change){keep_side(texts, change->before, arena), keep_side(texts, change->after, arena)};
    difference->before = keep_totals(texts, difference->before, false, arena);
    difference->after = keep_totals(texts, difference->after, with_all_rows, arena);
}

static void put_change_cell(struct document *document, uint64_t before, uint64_t after, enum style if_grown,
                            const char *size) {
    if (before == after)
        document_cell(document, STYLE_PLAIN, "%s", "");
    else
        document_cell(document, after > before ? if_grown : STYLE_GOOD, "%c%s", after > before ? '+' : '-', size);
}

void difference_put_cells(struct document *document, uint64_t before, uint64_t after, enum style if_grown) {
    enum { MOST_TIMES = 100 };
    uint64_t size = MAX(before, after) - MIN(before, after);
    put_change_cell(document, before, after, if_grown, figure_count(size).text);
    if (size && size / MOST_TIMES >= before)
        document_cell(document, if_grown, "%s%s", before ? "x" : "new",
                      before ? figure_count(after / before).text : "");
    else if (size && size <= (before - 1) / 1000)
        document_cell(document, STYLE_FAINT, "<0.1%%");
    else
        put_change_cell(document, before, after, if_grown, figure_share(size, before).text);
}

void difference_put_total(struct document *document, const struct breakdown *breakdown, int total) {
    document_cell(document, STYLE_PLAIN, "%s%s", breakdown_bound(breakdown, total),
                  figure_count(breakdown->totals[total]).text);
}

/* A line says most, so it is named wherever it explains a fair part of the total's change. */
static const char *largest_part(const struct difference *difference, int total, struct arena *arena) {
    enum { FAIR_PART = 5 };
    enum direction direction = total_went(difference, total, GROWN) ? GROWN : SHRUNK;
    uint64_t before = difference->before->totals[total], after = difference->after->totals[total];
    const struct row *largest[ROW_KIND_COUNT] = {0};
    uint64_t sizes[ROW_KIND_COUNT] = {0};
    for (size_t i = 0; i < difference->changes.len; i++) {
        const struct row *row = change_row(&difference->changes.items[i]);
        uint64_t size = change_size(&difference->changes.items[i], total_metric(total), direction);
        if (size > sizes[row->kind]) {
            largest[row->kind] = row;
            sizes[row->kind] = size;
        }
    }
    enum row_kind kind = sizes[ROW_HOST_CALL] > sizes[ROW_FUNCTION] ? ROW_HOST_CALL : ROW_FUNCTION;
    if (sizes[ROW_LINE] > (MAX(before, after) - MIN(before, after)) / FAIR_PART || !largest[kind])
        kind = ROW_LINE;
    return largest[kind] ? row_label(largest[kind], arena) : "";
}

void difference_put_totals(struct document *document, const struct difference *difference, unsigned grave) {
    document_column(document, COLUMN_TEXT, "Total");
    document_column(document, COLUMN_NUMBER, "before");
    document_column(document, COLUMN_NUMBER, "after");
    document_column(document, COLUMN_NUMBER, "change");
    document_column(document, COLUMN_NUMBER, "");
    document_column(document, COLUMN_CODE, "largest part");
    for (int total = 0; total < TOTAL_COUNT; total++) {
        if (!total_went(difference, total, EITHER_WAY))
            continue;
        uint64_t before = difference->before->totals[total], after = difference->after->totals[total];
        document_cell(document, STYLE_PLAIN, "%s", total_info(total)->label);
        difference_put_total(document, difference->before, total);
        difference_put_total(document, difference->after, total);
        difference_put_cells(document, before, after, grave >> total & 1 ? STYLE_BAD : STYLE_WARM);
        document_cell(document, STYLE_PLACE, "%s",
                      difference->moved >> total & 1 ? "" : largest_part(difference, total, &document->arena));
    }
    document_end_table(document);
}

static ranking rank_changes(const struct difference *difference, enum row_kind kind, enum direction direction,
                            struct arena *arena) {
    ranking ranks = {0};
    for (size_t i = 0; i < difference->changes.len; i++)
        if (change_row(&difference->changes.items[i])->kind == kind)
            ranking_add(&ranks, arena, i, change_size(&difference->changes.items[i], difference->metric, direction));
    ranking_sort(&ranks);
    return ranks;
}

static void begin_rows(struct document *document, enum row_kind kind) {
    document_column(document, COLUMN_NUMBER, row_kind_table[kind].count);
    document_column(document, COLUMN_CODE, row_kind_table[kind].title);
    document_column(document, COLUMN_CODE, "");
}

/* How often it ran, and which row it is. */
static void put_row(struct document *document, struct change change, bool is_compared) {
    const struct row *row = change_row(&change);
    uint64_t before = change.before ? change.before->count : 0, after = change.after ? change.after->count : 0;
    if (is_compared && before != after)
        document_cell(document, STYLE_WARM, "%s -> %s", figure_count(before).text, figure_count(after).text);
    else
        document_cell(document, STYLE_PLAIN, "%s", after ? figure_count(after).text : "");
    document_cell(document, row->kind == ROW_LINE ? STYLE_PLACE : STYLE_PLAIN, "%s%s", row_label(row, &document->arena),
                  row->kind == ROW_LINE && !change.after ? " (gone)" : "");
    document_cell(document, STYLE_PLAIN, "%s",
                  row->kind != ROW_LINE ? ""
                  : *row_source(row)    ? row_source(row)
                                        : row->name);
}

static void end_rows(struct document *document, size_t count, size_t most) {
    for (size_t column = 0; count > most && column < document->columns.len; column++) {
        if (column + 2 == document->columns.len)
            document_cell(document, STYLE_FAINT, "and %s smaller", figure_count(count - most).text);
        else
            document_cell(document, STYLE_FAINT, "%s", "");
    }
    document_end_table(document);
}

bool difference_put_changes(struct document *document, const struct difference *difference, enum direction direction,
                            size_t most) {
    bool any = false;
    if (difference->is_uneven)
        document_paragraph(document, STYLE_WARM,
                           "Only one of the two runs had source lines, so only host calls are compared. Give both the "
                           "same debug info.");
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        ranking ranks = rank_changes(difference, kind, direction, &document->arena);
        document_column(document, COLUMN_NUMBER, metric_table[difference->metric].label);
        document_column(document, COLUMN_NUMBER, "before");
        document_column(document, COLUMN_NUMBER, "after");
        begin_rows(document, kind);
        size_t shown = MIN(ranks.len, most);
        while (direction != EITHER_WAY && shown && ranks.items[shown - 1].value < ranks.items[0].value / SLIGHT)
            shown--;
        for (size_t i = 0; i < shown; i++) {
            struct change change = difference->changes.items[ranks.items[i].row];
            uint64_t before = row_cost(change.before, difference->metric),
                     after = row_cost(change.after, difference->metric);
            put_change_cell(document, before, after, STYLE_WARM, figure_count(ranks.items[i].value).text);
            document_number(document, before);
            document_number(document, after);
            put_row(document, change, true);
        }
        end_rows(document, ranks.len, shown);
        any |= ranks.len > 0;
    }
    return any;
}

void breakdown_put_dearest(struct document *document, const struct breakdown *breakdown, enum metric metric,
                           size_t most) {
    struct difference all = {
        .after = breakdown, .changes = changes_between(NULL, breakdown, &document->arena), .metric = metric};
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        ranking ranks = rank_changes(&all, kind, GROWN, &document->arena);
        document_column(document, COLUMN_NUMBER, metric_table[metric].label);
        document_column(document, COLUMN_NUMBER, "share");
        begin_rows(document, kind);
        for (size_t i = 0; i < MIN(ranks.len, most); i++) {
            document_number(document, ranks.items[i].value);
            document_cell(document, STYLE_PLAIN, "%s",
                          figure_share(ranks.items[i].value, breakdown->totals[metric]).text);
            put_row(document, all.changes.items[ranks.items[i].row], false);
        }
        document_end_table(document);
    }
}

/* JSON */

void line_put_json(struct json_writer *json, uint32_t line) {
    json_put_optional(json_key(json, "line"), line, line);
}

void row_put_json(struct json_writer *json, const struct row *row) {
    json_put_text(json_key(json, "name"), row->name);
    json_put_text(json_key(json, "file"), *row->file ? row->file : NULL);
    line_put_json(json, row->line);
    json_put_text(json_key(json, "source"), *row_source(row) ? row_source(row) : NULL);
}

void cost_put_json(struct json_writer *json, const struct cost *cost) {
    json_begin_object(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        json_put_u64(json_key(json, metric_table[metric].name), cost->of[metric]);
    json_end_object(json);
}

void totals_put_json(struct json_writer *json, const struct breakdown *breakdown) {
    if (!breakdown) {
        json_put_null(json);
        return;
    }
    json_begin_object(json);
    for (int total = 0; total < TOTAL_COUNT; total++)
        json_put_optional(json_key(json, total_info(total)->name), !(breakdown->unknown >> total & 1),
                          breakdown->totals[total]);
    json_end_object(json);
}

static void put_change_json(struct json_writer *json, const struct change *change) {
    static const struct row nothing;
    const struct row *before = change->before ? change->before : &nothing,
                     *after = change->after ? change->after : &nothing;
    json_begin_object(json);
    bool pretty = json->pretty;
    json->pretty = false;
    row_put_json(json, change_row(change));
    json_put_text(json_key(json, "status"), !change->before ? "new" : change->after ? "changed" : "gone");
    cost_put_json(json_key(json, "before"), &before->cost);
    cost_put_json(json_key(json, "after"), &after->cost);
    json_put_u64(json_key(json, "count_before"), before->count);
    json_put_u64(json_key(json, "count_after"), after->count);
    json_end_object(json);
    json->pretty = pretty;
}

void difference_put_json(struct json_writer *json, const struct difference *difference) {
    const uint64_t no_change = UINT64_MAX / 2;
    struct arena scratch = {0};
    json_put_text(json_key(json, "metric"), metric_table[difference->metric].name);
    totals_put_json(json_key(json, "before"), difference->before);
    totals_put_json(json_key(json, "after"), difference->after);
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        ranking ranks = {0};
        for (size_t i = 0; i < difference->changes.len; i++) {
            const struct change *change = &difference->changes.items[i];
            if (change_row(change)->kind == kind)
                ranking_add_always(&ranks, &scratch, i,
                                   no_change + row_cost(change->after, difference->metric) -
                                       row_cost(change->before, difference->metric));
        }
        ranking_sort(&ranks);
        json_begin_array(json_key(json, row_kind_table[kind].key));
        for (size_t i = 0; i < ranks.len; i++)
            put_change_json(json, &difference->changes.items[ranks.items[i].row]);
        json_end_array(json);
    }
    arena_free(&scratch);
}
