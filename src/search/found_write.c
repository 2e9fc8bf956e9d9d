/* found_write.c: the report of a search as text, Markdown and HTML. */
#include "base/text.h"
#include "out/pages.h"
#include "profile/figures.h"
#include "regress/difference.h"
#include "search/sentences.h"

enum { ARGUMENT_WIDTH = 56, ARGUMENT_CONTEXT = 20, LINES_SHOWN = 6, COMMAND_WIDTH = 600 };

/* Either may be null. */
static void put_commands(struct document *document, const char *first, const char *second) {
    document_paragraph(document, STYLE_PLAIN, "To repeat it:");
    document_verbatim(document, span_of_text(arena_printf(&document->arena, "%s%s%s\n", first ? first : "",
                                                          first && second ? "\n" : "", second ? second : "")));
}

/* The arguments */

/* A long text is shown from a little before where it differs from the other. */
static void put_cut_cell(struct document *document, enum style style, const char *text, const char *other) {
    struct buf cut = {0};
    size_t same = 0;
    while (text[same] && text[same] == other[same])
        same++;
    if (strlen(text) > ARGUMENT_WIDTH && same > ARGUMENT_WIDTH - ARGUMENT_CONTEXT) {
        buf_put_text(&cut, "...");
        text += same - ARGUMENT_CONTEXT;
    }
    text_put_cut(&cut, span_of_text(text), ARGUMENT_WIDTH);
    document_cell(document, style, "%s", buf_text(&cut));
    buf_free(&cut);
}

static void put_changed_arguments(struct document *document, const struct found *found) {
    document_column(document, COLUMN_CODE, "Argument");
    document_column(document, COLUMN_CODE, "Start");
    document_column(document, COLUMN_CODE, "Worst");
    for (size_t i = 0; i < found->worst.args.len; i++) {
        const struct argument_text *start = &found->start.args.items[i], *worst = &found->worst.args.items[i];
        if (strcmp(start->text, worst->text) == 0)
            continue;
        document_cell(document, STYLE_PLAIN, "%s", start->name);
        put_cut_cell(document, STYLE_PLAIN, start->text, worst->text);
        put_cut_cell(document, STYLE_STRONG, worst->text, start->text);
    }
    document_end_table(document);
}

static void put_arguments(struct document *document, const struct found *found, enum metric metric) {
    struct arena *arena = &document->arena;
    const struct reading *worst = &found->worst.reading;
    const char *verdict = say_arguments(found, metric, arena);
    if (!verdict)
        return;
    document_heading(document, worst->excesses.len ? STYLE_BAD : STYLE_STRONG, "%s", verdict);
    if (worst->excesses.len)
        document_paragraph(document, STYLE_PLAIN, "%s", say_need(worst, arena));
    if (!found->is_dearer)
        return;
    struct difference difference = {found->start.lines, found->worst.lines,
                                    changes_between(found->start.lines, found->worst.lines, arena), .metric = metric};
    put_changed_arguments(document, found);
    difference_put_totals(document, &difference, 0);
    difference.changes = found_changes(found, arena);
    difference_put_changes(document, &difference, GROWN, LINES_SHOWN);
    bool is_short = found->repeat && strlen(found->repeat) <= COMMAND_WIDTH;
    if (is_short || found->evidence.replay) {
        put_commands(document, is_short ? found->repeat : NULL, found->evidence.replay);
    } else {
        document_paragraph(document, STYLE_PLAIN,
                           "Its arguments are long: --save-case DIR writes a case that replays.");
    }
}

/* The other calls */

static void put_rate(struct buf *out, const struct cost *rate) {
    static const struct {
        enum metric metric;
        const char *one, *many;
    } shown[] = {{METRIC_CPU, "CPU instruction", "CPU instructions"},
                 {METRIC_READS, "entry", "entries"},
                 {METRIC_WRITES, "write", "writes"},
                 {METRIC_READ_BYTES, "byte read", "bytes read"},
                 {METRIC_EVENT_BYTES, "byte of events or result", "bytes of events or result"},
                 {METRIC_FEE, "stroop", "stroops"}};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        uint64_t amount = rate->of[shown[i].metric];
        if (amount)
            buf_printf(out, "%s%s %s", out->len ? ", " : " Each call adds ", figure_count(amount).text,
                       amount == 1 ? shown[i].one : shown[i].many);
    }
    buf_put_text(out, out->len ? "." : "");
}

static void put_growth(struct document *document, const struct found *found, const struct found_growth *growth) {
    struct arena *arena = &document->arena;
    struct buf text = {0};
    document_heading(document, growth->end == GROWTH_BREAKS ? STYLE_BAD : STYLE_STRONG, "%s",
                     say_growth(found, growth, arena));
    put_rate(&text, &growth->per_call);
    document_paragraph(document, STYLE_PLAIN, "%s%s", say_end(growth, arena), buf_text(&text));
    text.len = 0;
    for (size_t i = 0; i < growth->moves.len; i++) {
        text_put_cut(&text, span_of_text(growth->moves.items[i]), COMMAND_WIDTH);
        buf_put_byte(&text, '\n');
    }
    if (text.len)
        document_verbatim(document, buf_span(&text));
    buf_free(&text);
    if (growth->evidence.replay)
        put_commands(document, growth->evidence.scenario, growth->evidence.replay);
}

/* The whole */

static void put_found(struct document *document, const struct found *found, enum metric metric, bool only_breaks) {
    bool has_arguments = !only_breaks || found->worst.reading.excesses.len;
    if (has_arguments && !found_breaks_by_growth(found))
        put_arguments(document, found, metric);
    for (size_t i = 0; i < found->growths.len; i++)
        if (!only_breaks || found->growths.items[i].end == GROWTH_BREAKS)
            put_growth(document, found, &found->growths.items[i]);
    if (has_arguments && found_breaks_by_growth(found))
        put_arguments(document, found, metric);
    if (found->start.lines->bounds >> METRIC_CPU & 1)
        document_paragraph(document, STYLE_WARM,
                           "Some of the work of %s was not priced. It costs at least this, and may break sooner.",
                           found->function);
}

static void put_one(struct document *document, const struct found *found, enum metric metric) {
    put_found(document, found, metric, false);
    if (!found->growths.len && reading_fits(&found->start.reading))
        document_heading(document, STYLE_STRONG, "No other call was found that makes %s dearer each time",
                         found->function);
    if (found->start.reading.failure)
        document_heading(document, STYLE_BAD, "The call that it started from fails: %s", found->start.reading.failure);
    document_paragraph(document, STYLE_FAINT, "The search made %s%s. What it did not find may still be there.",
                       say_count(found->runs, "run", &document->arena),
                       found->reachable
                           ? arena_printf(&document->arena, ", and reached %s of the %s WASM instructions of %s",
                                          figure_share(found->reached, found->reachable).text,
                                          figure_count(found->reachable).text, found->function)
                           : "");
    for (size_t i = 0; i < found->notes.len; i++)
        document_note(document, !i, "%s", found->notes.items[i]);
}

static void put_many(struct document *document, const struct search_results *results) {
    struct arena *arena = &document->arena;
    size_t broken = 0;
    uint64_t runs = 0;
    for (size_t i = 0; i < results->all.len; i++) {
        broken += found_breaks_by_growth(results->all.items[i]) || results->all.items[i]->worst.reading.excesses.len;
        runs += results->all.items[i]->runs;
    }
    document_heading(document, broken ? STYLE_BAD : STYLE_STRONG, "The search broke %zu of %s", broken,
                     say_count(results->all.len, "call", arena));
    document_column(document, COLUMN_CODE, "Call");
    document_column(document, COLUMN_NUMBER, arena_printf(arena, "%s at start", metric_table[results->metric].label));
    document_column(document, COLUMN_NUMBER, "Worst arguments");
    document_column(document, COLUMN_NUMBER, "Reached");
    document_column(document, COLUMN_TEXT, "Found");
    for (size_t i = 0; i < results->all.len; i++) {
        const struct found *found = results->all.items[i];
        document_cell(document, STYLE_STRONG, "%s", say_name(found, arena));
        document_number(document, found->start.reading.total.of[results->metric]);
        document_number(document, found->worst.reading.total.of[results->metric]);
        document_cell(document, STYLE_PLAIN, "%s",
                      found->reachable ? figure_share(found->reached, found->reachable).text : "");
        document_cell(document, i < broken ? STYLE_BAD : STYLE_PLAIN, "%s", say_summary(found, arena));
    }
    document_end_table(document);
    for (size_t i = 0; i < broken; i++)
        put_found(document, results->all.items[i], results->metric, true);
    document_paragraph(document, STYLE_FAINT,
                       "The search made %s. What it did not find may still be there. --only shows all of one call's.",
                       say_count(runs, "run", arena));
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    (void)output;
    const struct search_results *results = report->data;
    if (results->is_many)
        put_many(document, results);
    else
        put_one(document, results->all.items[0], results->metric);
    if (results->was_interrupted)
        document_paragraph(document, STYLE_WARM, "The search was interrupted, so this is what it had found by then.");
}

static void write_page(struct buf *out, const struct report *report, size_t part, const struct output *output) {
    (void)part;
    const struct search_results *results = report->data;
    struct buf text = {0};
    found_put_json(&(struct json_writer){.out = &text}, report, output);
    html_write_json(out, results->is_many ? "searches" : "search",
                    results->is_many ? "Searches" : results->all.items[0]->function, buf_span(&text), &output->options);
    buf_free(&text);
}

const struct report_kind search_report = {
    .document = put_document, .json = found_put_json, .html = write_page, .is_one_page = true};
