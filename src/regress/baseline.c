/* baseline.c: writes and reads a baseline. A line is a keyword, a text, and for some a bar and figures. */
#include "regress/baseline.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *const keywords[ROW_KIND_COUNT] = {
    [ROW_LINE] = "line", [ROW_FUNCTION] = "function", [ROW_HOST_CALL] = "host"};

void baseline_put_step(struct baseline *baseline, struct breakdown *step, struct arena *arena) {
    uint32_t number = intern_add(&baseline->step_names, arena, span_of_text(step->name));
    if (number == baseline->steps.len)
        LIST_PUSH(arena, &baseline->steps, step);
    baseline->steps.items[number] = step;
}

const struct breakdown *baseline_step(const struct baseline *baseline, const char *name) {
    uint32_t number = intern_find(&baseline->step_names, span_of_text(name));
    return number == INTERN_ABSENT ? NULL : baseline->steps.items[number];
}

const char *baseline_setting(const struct baseline *baseline, const char *name) {
    for (size_t i = 0; i < baseline->settings.len; i++)
        if (strcmp(baseline->settings.items[i].name, name) == 0)
            return baseline->settings.items[i].value;
    return NULL;
}

/* Writing */

static void put_row(struct buf *out, const struct row *row) {
    if (row->kind == ROW_LINE)
        buf_printf(out, "      line %+" PRId64 "%s%s |", row->offset, *row->text ? " " : "", row->text);
    else
        buf_printf(out, "  %s %s |", keywords[row->kind], row->name);
    if (row->count && row->kind != ROW_HOST_CALL)
        buf_printf(out, " %s=%" PRIu64, row_kind_table[row->kind].count, row->count);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (row->cost.of[metric])
            buf_printf(out, " %s=%" PRIu64, metric_table[metric].name, row->cost.of[metric]);
    buf_put_byte(out, '\n');
}

static void put_step(struct buf *out, const struct breakdown *step) {
    buf_printf(out, "\nstep %s\n", step->name);
    for (int total = 0; total < TOTAL_COUNT; total++)
        buf_printf(out, "  total %s %" PRIu64 "\n", total_info(total)->name, step->totals[total]);
    for (size_t i = 0; i < step->rows.len; i++) {
        const struct row *row = &step->rows.items[i];
        if (row->kind == ROW_LINE && (row[-1].kind != ROW_LINE || strcmp(row[-1].file, row->file) != 0))
            buf_printf(out, "    file %s\n", row->file);
        put_row(out, row);
    }
}

static int by_step_name(const void *left, const void *right) {
    return strcmp((*(struct breakdown *const *)left)->name, (*(struct breakdown *const *)right)->name);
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

void baseline_write(struct buf *out, const struct baseline *baseline) {
    struct arena scratch = {0};
    const struct setting *settings =
        sorted_copy(&scratch, baseline->settings.items, baseline->settings.len, sizeof *settings, by_setting_name);
    struct breakdown **steps =
        sorted_copy(&scratch, baseline->steps.items, baseline->steps.len, sizeof *steps, by_step_name);
    buf_printf(out, BASELINE_SIGNATURE " %d\n# `soroban-cost-profiler check --update` writes this file.\n\n",
               BASELINE_VERSION);
    for (size_t i = 0; i < baseline->settings.len; i++)
        buf_printf(out, "setting %s %s\n", settings[i].name, settings[i].value);
    for (size_t i = 0; i < baseline->steps.len; i++)
        put_step(out, steps[i]);
    arena_free(&scratch);
}

/* Reading */

struct parser {
    struct baseline *baseline;
    struct arena *arena;
    struct error *error;
    bool has_signature;
    struct breakdown *step;
    unsigned totals_read;        /* a bit for each */
    const char *function, *file; /* that a line would belong to */
};

/* Takes the first word off a trimmed text. */
static struct span take_word(struct span *text) {
    size_t len = 0;
    while (len < text->len && text->data[len] != ' ' && text->data[len] != '\t')
        len++;
    struct span word = span_slice(*text, 0, len);
    *text = text_trim(span_slice(*text, len, text->len));
    return word;
}

static bool refuse(struct parser *parser, struct span word, const char *wanted) {
    return error_set(parser->error, "`%s` is not %s", text_excerpt(parser->arena, word), wanted);
}

static bool read_signature(struct parser *parser, struct span line) {
    uint64_t version;
    if (!span_starts_with(line, BASELINE_SIGNATURE) ||
        !text_to_u64(text_trim(span_slice(line, strlen(BASELINE_SIGNATURE), line.len)), &version) || !version)
        return error_set(parser->error, "a baseline starts with `" BASELINE_SIGNATURE " %d`", BASELINE_VERSION);
    parser->has_signature = true;
    parser->baseline->is_too_new = version > BASELINE_VERSION;
    return !parser->baseline->is_too_new ||
           error_set(parser->error, "its version is %" PRIu64 ", and this release reads up to %d: install a newer one",
                     version, BASELINE_VERSION);
}

static bool end_step(struct parser *parser) {
    for (int total = 0; parser->step && total < TOTAL_COUNT; total++)
        if (!(parser->totals_read >> total & 1))
            return error_set(parser->error, "step `%s` has no `total %s`", parser->step->name, total_info(total)->name);
    if (parser->step)
        breakdown_sort(parser->step);
    return true;
}

static bool read_step(struct parser *parser, struct span text) {
    const char *name = text_safe(parser->arena, text);
    if (!end_step(parser))
        return false;
    if (baseline_step(parser->baseline, name))
        return error_set(parser->error, "step `%.100s` is there twice", name);
    parser->step = ARENA_NEW(parser->arena, struct breakdown);
    parser->step->name = name;
    parser->totals_read = 0;
    parser->function = parser->file = NULL;
    baseline_put_step(parser->baseline, parser->step, parser->arena);
    return true;
}

static bool read_total(struct parser *parser, struct span text) {
    struct span name = take_word(&text);
    int total = 0;
    while (total < TOTAL_COUNT && !span_is(name, total_info(total)->name))
        total++;
    if (total == TOTAL_COUNT)
        return refuse(parser, name, "a metric");
    if (parser->totals_read >> total & 1)
        return error_set(parser->error, "`total %s` is there twice", total_info(total)->name);
    parser->totals_read |= 1U << total;
    return text_to_u64(text, &parser->step->totals[total]) || refuse(parser, text, "a whole number");
}

static bool read_figures(struct parser *parser, struct span text, struct row *row) {
    while (text.len) {
        struct span word = take_word(&text);
        const uint8_t *equals = memchr(word.data, '=', word.len);
        size_t len = equals ? (size_t)(equals - word.data) : word.len - 1;
        enum metric metric = metric_named(span_slice(word, 0, len));
        bool is_count = span_is(span_slice(word, 0, len), row_kind_table[row->kind].count);
        if (!equals || (metric == METRIC_COUNT && !is_count) ||
            !text_to_u64(span_slice(word, len + 1, word.len), is_count ? &row->count : &row->cost.of[metric]))
            return refuse(parser, word, "a figure such as cpu=120");
    }
    if (row->kind == ROW_HOST_CALL)
        row->count = row->cost.of[METRIC_HOSTCALLS];
    return true;
}

static bool read_row(struct parser *parser, enum row_kind kind, struct span text) {
    size_t figures = text.len;
    while (figures && text.data[figures - 1] != '|')
        figures--;
    if (!figures)
        return error_set(parser->error, "a `|` and the figures are missing");
    struct span head = text_trim(span_slice(text, 0, figures - 1));
    struct row row = {.kind = kind, .file = "", .text = ""};
    if (kind == ROW_LINE) {
        struct span offset = take_word(&head);
        if (!parser->function || !parser->file)
            return error_set(parser->error, "a line comes after its `function` and its `file`");
        if (!text_to_i64(span_slice(offset, span_starts_with(offset, "+"), offset.len), &row.offset))
            return refuse(parser, offset, "a distance such as +3");
        row.name = parser->function;
        row.file = parser->file;
        row.text = text_safe(parser->arena, head);
    } else {
        row.name = text_safe(parser->arena, head);
        parser->function = kind == ROW_FUNCTION ? row.name : NULL;
        parser->file = NULL;
    }
    if (!read_figures(parser, text_trim(span_slice(text, figures, text.len)), &row))
        return false;
    LIST_PUSH(parser->arena, &parser->step->rows, row);
    return true;
}

static bool read_line(struct parser *parser, struct span text) {
    if (span_starts_with(text, "<<<<<<<"))
        return error_set(parser->error, "a merge left a conflict here");
    if (!parser->has_signature)
        return read_signature(parser, text);
    struct span keyword = take_word(&text);
    if (span_is(keyword, "setting")) {
        const char *name = text_safe(parser->arena, take_word(&text));
        LIST_PUSH(parser->arena, &parser->baseline->settings, (struct setting){name, text_safe(parser->arena, text)});
        return true;
    }
    if (span_is(keyword, "step"))
        return read_step(parser, text);
    if (!parser->step)
        return refuse(parser, keyword, "`setting` or `step`");
    if (span_is(keyword, "total"))
        return read_total(parser, text);
    if (span_is(keyword, "file")) {
        parser->file = text_safe(parser->arena, text);
        return true;
    }
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++)
        if (span_is(keyword, keywords[kind]))
            return read_row(parser, kind, text);
    return refuse(parser, keyword, "a keyword of a baseline");
}

bool baseline_parse(struct baseline *baseline, const char *path, struct span text, struct arena *arena,
                    struct error *error) {
    *baseline = (struct baseline){0};
    struct parser parser = {.baseline = baseline, .arena = arena, .error = error};
    size_t number = 0;
    bool ok = true;
    for (; ok && text.len; number++) {
        struct span line = text_trim(text_take_line(&text));
        ok = !line.len || line.data[0] == '#' || read_line(&parser, line);
    }
    return (ok && (parser.has_signature || read_signature(&parser, text)) && end_step(&parser)) ||
           error_prefix(error, "%s:%zu", path, MAX(number, 1));
}
