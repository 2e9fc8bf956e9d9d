/* explanation.c: writes explanations, and says why the other tool's figure is not ours. */
#include "regress/explanation.h"

#include "profile/figures.h"
#include "regress/difference.h"

static uint64_t exact_figure(const struct explanation *explanation, const struct budget_row *row) {
    enum resource resource = row->metric->resource;
    return resource == RESOURCE_COUNT ? explanation->wasm_size : explanation->profile->resources[resource].used;
}

static const char *bound_of(const struct explanation *explanation, const struct budget_row *row) {
    return row->metric->resource == RESOURCE_COUNT ? "" : profile_bound(explanation->profile, row->metric->metric);
}

static const char *explain_padding(const struct explanation *explanation, const struct budget_row *row,
                                   struct arena *arena) {
    uint64_t exact = exact_figure(explanation, row), padded = explanation->profile->simulated_instructions;
    const char *rest = "";
    if (row->value != padded)
        rest = arena_printf(
            arena,
            " The report has %s %s, because of the ledger, the signatures or the settings of the network that it "
            "ran on: --state, --network and --network-settings give those.",
            figure_count(MAX(row->value, padded) - MIN(row->value, padded)).text,
            row->value > padded ? "more" : "fewer");
    const char *bound = bound_of(explanation, row);
    bool padding_alone =
        !*bound && row->has_limit && row->value <= padded && exact <= row->limit && row->limit < padded;
    return arena_printf(arena,
                        "budget-report gives what an RPC simulation declares, and that is padded, by 4%% or by 50,000 "
                        "instructions if that is more. The call uses %s%s, which is %s with the padding.%s%s",
                        bound, figure_count(exact).text, figure_count(padded).text,
                        padding_alone ? " Only the padding is over the limit." : "", rest);
}

/* Null where there is nothing to say. */
static const char *explain_gap(const struct explanation *explanation, const struct budget_row *row,
                               struct arena *arena) {
    if (!row->has_value)
        return NULL;
    if (explanation->failure->test)
        return "The macro reads the test's own budget, where a contract that is registered natively pays for no WASM, "
               "and bytes are judged by memory. The exact figure is that of the saved call, as the network would run "
               "it.";
    if (row->metric->resource == RESOURCE_INSTRUCTIONS && explanation->profile->answer.ok)
        return explain_padding(explanation, row, arena);
    if (row->metric->resource == RESOURCE_DISK_READ_BYTES && row->value != exact_figure(explanation, row))
        return "Read bytes are those read from disk: accounts, trust lines and archived entries. A contract's live "
               "entries are in memory, and do not count.";
    return NULL;
}

static void put_optional(struct document *document, bool present, uint64_t number, const char *otherwise) {
    document_cell(document, STYLE_PLAIN, "%s", present ? figure_count(number).text : otherwise);
}

static void put_exact(struct document *document, const struct explanation *explanation, const struct budget_row *row) {
    if (explanation->profile)
        document_cell(document, STYLE_PLAIN, "%s%s", bound_of(explanation, row),
                      figure_count(exact_figure(explanation, row)).text);
    else
        document_cell(document, STYLE_PLAIN, "%s", "");
}

static void put_rows(struct document *document, const struct explanation *explanation) {
    const struct budget_failure *failure = explanation->failure;
    document_column(document, COLUMN_TEXT, "Metric");
    document_column(document, COLUMN_NUMBER, "limit");
    document_column(document, COLUMN_NUMBER, "reported");
    document_column(document, COLUMN_NUMBER, "exact");
    for (const struct budget_row *row = failure->rows.items; row < LIST_END(failure->rows); row++) {
        document_cell(document, STYLE_PLAIN, "%s", row->metric->label);
        put_optional(document, row->has_limit, row->limit, "");
        put_optional(document, row->has_value, row->value, "simulation failed");
        put_exact(document, explanation, row);
    }
    document_end_table(document);
}

static void put_explanation(struct document *document, const struct explanation *explanation,
                            const struct output *output) {
    const struct budget_failure *failure = explanation->failure;
    document_heading(document, STYLE_BAD, "%s", explanation->name);
    put_rows(document, explanation);
    if (!explanation->profile) {
        document_paragraph(document, STYLE_WARM, "It could not be profiled: %s", explanation->problem);
        return;
    }
    for (size_t i = 0; i < (failure->test ? 1 : failure->rows.len); i++) {
        const char *reason = explain_gap(explanation, &failure->rows.items[i], &document->arena);
        if (reason)
            document_paragraph(document, STYLE_PLAIN, "%s", reason);
    }
    if (failure->wasm_size && failure->wasm_size != explanation->wasm_size)
        document_paragraph(
            document, STYLE_WARM, "The report measured %s bytes of WASM, and %s has %s: it is another build.",
            figure_count(failure->wasm_size).text, explanation->wasm, figure_count(explanation->wasm_size).text);
    document_put_part(document, output, explanation->part);
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    const explanations *all = report->data;
    if (all->len)
        document_heading(document, STYLE_STRONG, "%zu %s over budget", all->len,
                         all->len == 1 ? "call is" : "calls are");
    else
        document_heading(document, STYLE_GOOD, "No budget failed, so there is nothing to explain");
    for (size_t i = 0; i < all->len; i++)
        put_explanation(document, &all->items[i], output);
}

static void put_row_json(struct json_writer *json, const struct explanation *explanation, const struct budget_row *row,
                         struct arena *arena) {
    const struct profile *profile = explanation->profile;
    json_begin_object(json);
    json_put_text(json_key(json, "metric"), row->metric->label);
    json_put_optional(json_key(json, "limit"), row->has_limit, row->limit);
    json_put_optional(json_key(json, "value"), row->has_value, row->value);
    json_put_optional(json_key(json, "exact"), profile, profile ? exact_figure(explanation, row) : 0);
    json_put_text(json_key(json, "reason"), profile ? explain_gap(explanation, row, arena) : NULL);
    json_end_object(json);
}

static void put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    const explanations *all = report->data;
    struct arena scratch = {0};
    json_begin_document(json);
    json_begin_array(json_key(json, "calls"));
    for (size_t i = 0; i < all->len; i++) {
        const struct explanation *explanation = &all->items[i];
        const struct budget_failure *failure = explanation->failure;
        json_begin_object(json);
        json_put_text(json_key(json, "name"), explanation->name);
        json_put_text(json_key(json, "package"), failure->package);
        json_put_text(json_key(json, "function"), failure->function);
        json_put_text(json_key(json, "test"), failure->test);
        json_put_text(json_key(json, "wasm"), explanation->wasm);
        json_put_text(json_key(json, "metric"), metric_table[explanation->metric].name);
        json_begin_array(json_key(json, "rows"));
        for (size_t j = 0; j < failure->rows.len; j++)
            put_row_json(json, explanation, &failure->rows.items[j], &scratch);
        json_end_array(json);
        json_put_text(json_key(json, "problem"), explanation->problem);
        if (explanation->profile)
            json_put_part(json_key(json, "profile"), output, explanation->part);
        else
            json_put_null(json_key(json, "profile"));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    arena_free(&scratch);
}

const struct report_kind explanation_report = {.document = put_document, .json = put_json, .has_profiles = true};
