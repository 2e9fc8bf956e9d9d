/* baseline_write.c: writes a baseline's two files. The same steps give the same bytes, in whatever order they came. */
#include "regress/baseline.h"

#include <inttypes.h>
#include <stdlib.h>

static int by_step_name(const void *left, const void *right) {
    return strcmp(((const struct baseline_step *)left)->totals.name,
                  ((const struct baseline_step *)right)->totals.name);
}

static int by_setting_name(const void *left, const void *right) {
    return strcmp(((const struct setting *)left)->name, ((const struct setting *)right)->name);
}

static void *sorted_copy(struct arena *arena, const void *items, size_t count, size_t size,
                         int (*order)(const void *, const void *)) {
    void *copy = arena_copy(arena, items, count * size);
    if (count)
        qsort(copy, count, size, order);
    return copy;
}

static void put_totals(struct buf *out, const struct breakdown *step) {
    buf_printf(out, "step %s |", step->name);
    for (int total = 0; total < TOTAL_COUNT; total++)
        if (!(step->unknown >> total & 1))
            buf_printf(out, " %s%s%" PRIu64, total_info(total)->name, step->bounds >> total & 1 ? ">=" : "=",
                       step->totals[total]);
    buf_put_byte(out, '\n');
}

static void put_rows(struct buf *out, const struct detail *detail) {
    const char *function = NULL, *file = NULL;
    for (const struct row *row = detail->rows.items; row < LIST_END(detail->rows); row++) {
        if (row->kind != ROW_LINE) {
            buf_printf(out, "%s %s\n", baseline_keywords[row->kind], row->name);
            function = row->kind == ROW_FUNCTION ? row->name : NULL;
            continue;
        }
        if (!function || strcmp(function, row->name) != 0)
            buf_printf(out, "in %s\n", function = row->name);
        if (!file || strcmp(file, row->file) != 0)
            buf_printf(out, "file %s\n", file = row->file);
        buf_printf(out, "line %+" PRId64 "%s%s\n", row->offset, *row->text ? " " : "", row->text);
    }
}

/* Packing the steps anew, in their order, numbers the rows alike however the baseline was put together. */
static void put_detail(struct buf *out, const struct baseline *baseline, const struct baseline_step *steps,
                       struct arena *scratch) {
    struct baseline sorted = {0};
    for (size_t i = 0; i < baseline->steps.len; i++)
        baseline_copy_step(&sorted, baseline, &steps[i], scratch);
    buf_printf(out,
               DETAIL_SIGNATURE
               " %d\n# @generated with the baseline, to name the lines that grow. It needs no review.\nmetrics",
               BASELINE_VERSION);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        buf_printf(out, " %s", metric_table[metric].name);
    buf_put_byte(out, '\n');
    put_rows(out, &sorted.detail);
    for (size_t i = 0; i < sorted.detail.texts.keys.len; i++)
        buf_printf(out, "costs %.*s\n", SPAN_ARGS(sorted.detail.texts.keys.items[i]));
    for (const struct baseline_step *step = sorted.steps.items; step < LIST_END(sorted.steps); step++)
        if (step->rows)
            buf_printf(out, "step %s | %" PRIu32 " %" PRIu64 " %" PRIu64 "\n", step->totals.name,
                       intern_find(&sorted.detail.texts, span_of_text(step->rows)), step->totals.totals[METRIC_CPU],
                       step->totals.totals[METRIC_FEE]);
}

void baseline_write(const struct baseline *baseline, struct buf *totals, struct buf *detail) {
    struct arena scratch = {0};
    const struct setting *settings =
        sorted_copy(&scratch, baseline->settings.items, baseline->settings.len, sizeof *settings, by_setting_name);
    const struct baseline_step *steps =
        sorted_copy(&scratch, baseline->steps.items, baseline->steps.len, sizeof *steps, by_step_name);
    buf_printf(totals, BASELINE_SIGNATURE " %d\n# --update writes this file, and the one of detail beside it.\n\n",
               BASELINE_VERSION);
    for (size_t i = 0; i < baseline->settings.len; i++)
        buf_printf(totals, "setting %s %s\n", settings[i].name, settings[i].value);
    buf_put_byte(totals, '\n');
    for (size_t i = 0; i < baseline->steps.len; i++)
        put_totals(totals, &steps[i].totals);
    put_detail(detail, baseline, steps, &scratch);
    arena_free(&scratch);
}
