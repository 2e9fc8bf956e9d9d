/* baseline_read.c: reads a baseline's files. A line is a keyword, a text, and for some a bar and figures. */
#include "regress/baseline.h"

#include "base/text.h"

#include <inttypes.h>

struct parser {
    struct baseline *baseline;
    struct arena *arena;
    struct error *error;
    const char *function, *file; /* that a line would belong to */

    /* The step at hand, in version 1. It has no name before the first. */
    struct breakdown step;
    struct arena scratch;

    LIST(const char *) costs; /* in the detail */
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
    parser->baseline->version = version;
    return version <= BASELINE_VERSION ||
           error_set(parser->error, "its version is %" PRIu64 ", and this release reads up to %d: install a newer one",
                     version, BASELINE_VERSION);
}

/* Leaves what is before the last bar, and gives what is after it. */
static bool take_figures(struct parser *parser, struct span *text, struct span *figures) {
    size_t start = text->len;
    while (start && text->data[start - 1] != '|')
        start--;
    if (!start)
        return error_set(parser->error, "a `|` and the figures are missing");
    *figures = text_trim(span_slice(*text, start, text->len));
    *text = text_trim(span_slice(*text, 0, start - 1));
    return true;
}

/* NAME=N, or NAME>=N for a lower bound. */
struct figure_word {
    struct span name;
    bool is_bound;
    uint64_t value;
};

static bool take_figure(struct parser *parser, struct span *text, struct figure_word *figure) {
    struct span word = take_word(text);
    const uint8_t *equals = memchr(word.data, '=', word.len);
    size_t len = equals ? (size_t)(equals - word.data) : 0;
    figure->is_bound = len && word.data[len - 1] == '>';
    figure->name = span_slice(word, 0, len - figure->is_bound);
    return (len && text_to_u64(span_slice(word, len + 1, word.len), &figure->value)) ||
           refuse(parser, word, "a figure such as cpu=120");
}

static bool begin_step(struct parser *parser, struct span text, struct breakdown *step) {
    *step = (struct breakdown){.name = text_safe(&parser->scratch, text), .unknown = ALL_TOTALS};
    return !baseline_step(parser->baseline, step->name) ||
           error_set(parser->error, "step `%.100s` is there twice", step->name);
}

static bool set_total(struct parser *parser, struct breakdown *step, int total, uint64_t value) {
    if (!(step->unknown >> total & 1))
        return error_set(parser->error, "`%s` is there twice", total_info(total)->name);
    step->unknown &= ~(1U << total);
    step->totals[total] = value;
    return true;
}

/* A later metric may be missing. One that was always there can only have been lost, and would go unheld. */
static bool check_totals(struct parser *parser, const struct breakdown *step) {
    static const char *const first[] = {"cpu",    "memory",     "hostcalls",   "reads",
                                        "writes", "read-bytes", "write-bytes", "event-bytes",
                                        "fee",    "skipped",    "peak-memory"};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (step->unknown >> total_named(span_of_text(first[i])) & 1)
            return error_set(parser->error, "step `%s` has no total of `%s`", step->name, first[i]);
    return true;
}

/* A metric that is not known is a later release's. */
static bool read_step(struct parser *parser, struct span text) {
    struct span figures;
    struct breakdown step;
    if (!take_figures(parser, &text, &figures) || !begin_step(parser, text, &step))
        return false;
    for (struct figure_word figure; figures.len;) {
        if (!take_figure(parser, &figures, &figure))
            return false;
        int total = total_named(figure.name);
        if (total < TOTAL_COUNT && !set_total(parser, &step, total, figure.value))
            return false;
        step.bounds |= (unsigned)figure.is_bound << total & ALL_TOTALS;
    }
    baseline_put_step(parser->baseline, &step, parser->arena)->rows = NULL;
    return check_totals(parser, &step);
}

/* What a row is, without its figures. ROW_KIND_COUNT for any other keyword. */
static enum row_kind row_kind_named(struct span keyword) {
    enum row_kind kind = 0;
    while (kind < ROW_KIND_COUNT && !span_is(keyword, baseline_keywords[kind]))
        kind++;
    return kind;
}

static bool read_row(struct parser *parser, enum row_kind kind, struct span text, struct row *row) {
    *row = (struct row){.kind = kind, .file = "", .text = ""};
    if (kind != ROW_LINE) {
        row->name = text_safe(&parser->scratch, text);
        parser->function = kind == ROW_FUNCTION ? row->name : NULL;
        return true;
    }
    struct span offset = take_word(&text);
    if (!parser->function || !parser->file)
        return error_set(parser->error, "a line comes after its `function` and its `file`");
    row->name = parser->function;
    row->file = parser->file;
    row->text = text_safe(&parser->scratch, text);
    return text_to_i64(span_slice(offset, span_starts_with(offset, "+"), offset.len), &row->offset) ||
           refuse(parser, offset, "a distance such as +3");
}

/* Version 1 has one file, in which a step has a line for each total and for each row. */

static bool end_old_step(struct parser *parser) {
    if (parser->step.name && !check_totals(parser, &parser->step))
        return false;
    if (parser->step.name)
        baseline_put_step(parser->baseline, &parser->step, parser->arena);
    parser->step.name = parser->function = parser->file = NULL;
    arena_free(&parser->scratch);
    return true;
}

static bool read_old_total(struct parser *parser, struct span text) {
    struct span name = take_word(&text);
    uint64_t value;
    return (total_named(name) < TOTAL_COUNT || refuse(parser, name, "a metric")) &&
           (text_to_u64(text, &value) || refuse(parser, text, "a whole number")) &&
           set_total(parser, &parser->step, total_named(name), value);
}

static bool read_old_row(struct parser *parser, enum row_kind kind, struct span text) {
    struct span figures;
    struct row row;
    if (!take_figures(parser, &text, &figures) || !read_row(parser, kind, text, &row))
        return false;
    for (struct figure_word figure; figures.len;) {
        if (!take_figure(parser, &figures, &figure))
            return false;
        enum metric metric = metric_named(figure.name);
        if (metric == METRIC_COUNT && !span_is(figure.name, row_kind_table[kind].count))
            return refuse(parser, figure.name, "a metric");
        *(metric == METRIC_COUNT ? &row.count : &row.cost.of[metric]) = figure.value;
    }
    if (kind == ROW_HOST_CALL)
        row.count = row.cost.of[METRIC_HOSTCALLS];
    LIST_PUSH(&parser->scratch, &parser->step.rows, row);
    return true;
}

static bool read_old_line(struct parser *parser, struct span keyword, struct span text) {
    if (span_is(keyword, "total"))
        return read_old_total(parser, text);
    if (span_is(keyword, "file")) {
        parser->file = text_safe(&parser->scratch, text);
        return true;
    }
    enum row_kind kind = row_kind_named(keyword);
    return kind < ROW_KIND_COUNT ? read_old_row(parser, kind, text)
                                 : refuse(parser, keyword, "a keyword of a baseline");
}

/* Any version */

static bool read_line(struct parser *parser, struct span text) {
    if (span_starts_with(text, "<<<<<<<"))
        return error_set(parser->error, "a merge left a conflict here");
    if (!parser->baseline->version)
        return read_signature(parser, text);
    struct span keyword = take_word(&text);
    if (span_is(keyword, "setting")) {
        const char *name = text_safe(parser->arena, take_word(&text));
        LIST_PUSH(parser->arena, &parser->baseline->settings, (struct setting){name, text_safe(parser->arena, text)});
        return true;
    }
    if (span_is(keyword, "step"))
        return parser->baseline->version > 1 ? read_step(parser, text)
                                             : end_old_step(parser) && begin_step(parser, text, &parser->step);
    return parser->step.name ? read_old_line(parser, keyword, text) : refuse(parser, keyword, "`setting` or `step`");
}

/* Gives the number of the last line that was read. */
static bool read_lines(struct parser *parser, struct span text, bool (*read)(struct parser *, struct span),
                       size_t *number) {
    bool ok = true;
    for (*number = 0; ok && text.len; ++*number) {
        struct span line = text_trim(text_take_line(&text));
        ok = !line.len || line.data[0] == '#' || read(parser, line);
    }
    return ok;
}

bool baseline_parse(struct baseline *baseline, const char *path, struct span text, struct arena *arena,
                    struct error *error) {
    *baseline = (struct baseline){0};
    struct parser parser = {.baseline = baseline, .arena = arena, .error = error};
    size_t number;
    bool ok = read_lines(&parser, text, read_line, &number) &&
              (baseline->version || read_signature(&parser, span_of_text(""))) && end_old_step(&parser);
    arena_free(&parser.scratch);
    return ok || error_prefix(error, "%s:%zu", path, MAX(number, 1));
}

/* The detail */

/* Two totals show whether the rows are those of the step as the baseline has it, and not as another branch did. */
static bool read_detail_step(struct parser *parser, struct span text) {
    struct span figures;
    uint64_t costs, cpu, fee;
    if (!take_figures(parser, &text, &figures) || !text_to_u64(take_word(&figures), &costs) ||
        costs >= parser->costs.len || !text_to_u64(take_word(&figures), &cpu) || !text_to_u64(figures, &fee))
        return false;
    uint32_t number = intern_find(&parser->baseline->step_names, text);
    struct baseline_step *step = number == INTERN_ABSENT ? NULL : &parser->baseline->steps.items[number];
    if (step && step->totals.totals[METRIC_CPU] == cpu && step->totals.totals[METRIC_FEE] == fee)
        step->rows = parser->costs.items[costs];
    return true;
}

static bool read_detail_line(struct parser *parser, struct span text) {
    struct detail *detail = &parser->baseline->detail;
    if (span_starts_with(text, DETAIL_SIGNATURE))
        return true;
    struct span keyword = take_word(&text);
    enum row_kind kind = row_kind_named(keyword);
    struct row row;
    size_t count = detail->rows.len;
    if (kind < ROW_KIND_COUNT)
        return read_row(parser, kind, text, &row) && detail_row(detail, &row, parser->arena) == count;
    if (span_is(keyword, "in") || span_is(keyword, "file")) {
        *(span_is(keyword, "in") ? &parser->function : &parser->file) = text_safe(&parser->scratch, text);
        return true;
    }
    if (span_is(keyword, "step"))
        return read_detail_step(parser, text);
    if (span_is(keyword, "costs"))
        LIST_PUSH(&parser->scratch, &parser->costs, arena_text(parser->arena, text));
    while (span_is(keyword, "metrics") && text.len)
        LIST_PUSH(parser->arena, &detail->columns, metric_named(take_word(&text)));
    return span_is(keyword, "costs") || span_is(keyword, "metrics");
}

/* The steps come last, so after damage above them none has rows. */
void baseline_parse_detail(struct baseline *baseline, struct span text, struct arena *arena) {
    struct parser parser = {.baseline = baseline, .arena = arena, .error = &(struct error){{0}}};
    read_lines(&parser, text, read_detail_line, &(size_t){0});
    arena_free(&parser.scratch);
}
