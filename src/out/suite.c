/* suite.c: the report of `test` for a terminal, in Markdown and for JUnit. */
#include "out/suite.h"

#include "out/findings.h"
#include "out/pages.h"
#include "profile/figures.h"

#include <inttypes.h>

enum { REMARKS_SHOWN = 20 };

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

/* Calls that share a function and a reason. */
struct remark_group {
    const struct suite_remark *first;
    size_t count;
};

typedef LIST(struct remark_group) remark_groups;

/* A reason without its figures, but with the line that it ends with. */
static const char *kind_of(struct arena *arena, const char *reason) {
    const char *line = strrchr(reason, ':');
    char *kind = arena_text(arena, span_of_text(reason)), *end = kind;
    for (const char *at = reason; *at; at++)
        if (!strchr("0123456789,", *at) || (line && at > line))
            *end++ = *at;
    *end = '\0';
    return kind;
}

static remark_groups group_remarks(struct arena *arena, const struct suite_remark *remarks, size_t count) {
    struct intern keys = {0};
    remark_groups groups = {0};
    for (size_t i = 0; i < count; i++) {
        const struct call_site *site = &remarks[i].site;
        const char *key =
            arena_printf(arena, "%s %s %s", site->contract, site->function, kind_of(arena, remarks[i].reason));
        uint32_t number = intern_add(&keys, arena, span_of_text(key));
        if (number == groups.len)
            LIST_PUSH(arena, &groups, (struct remark_group){&remarks[i], 0});
        groups.items[number].count++;
    }
    return groups;
}

static void put_rest(struct document *document, remark_groups groups) {
    if (groups.len > REMARKS_SHOWN)
        document_paragraph(document, STYLE_FAINT, "%zu more are in --format json.", groups.len - REMARKS_SHOWN);
}

static void put_bugs(struct document *document, const struct suite_summary *summary) {
    size_t count = summary->bugs.len;
    if (!count)
        return;
    document_heading(document, STYLE_BAD, "%zu call%s would not do on the network what %s in the tests", count,
                     plural(count), count == 1 ? "it does" : "they do");
    remark_groups groups = group_remarks(&document->arena, summary->bugs.items, count);
    for (const struct remark_group *group = groups.items; group < groups.items + MIN(groups.len, REMARKS_SHOWN);
         group++) {
        const struct call_site *site = &group->first->site;
        const char *more = group->count > 1 ? arena_printf(&document->arena, " So do %zu more.", group->count - 1) : "";
        if (!site->line) {
            document_paragraph(document, STYLE_PLAIN, "%s cannot be deployed. %s.", site->contract,
                               group->first->reason);
            continue;
        }
        document_paragraph(document, STYLE_PLAIN, "%s::%s, called at %s:%" PRIu32 ". %s.%s", site->contract,
                           site->function, site->file, site->line, group->first->reason, more);
        document_verbatim(document,
                          span_of_text(arena_printf(&document->arena, "%s --only %s\n", summary->command, site->id)));
    }
    put_rest(document, groups);
}

/* Functions. */

static void put_figure(struct document *document, const struct suite_function *function, const struct cost *cost,
                       enum metric metric) {
    if (function->calls == function->failed)
        document_cell(document, STYLE_FAINT, "-");
    else
        document_cell(document, STYLE_PLAIN, "%s%s", function->is_bound[metric] ? ">=" : "",
                      figure_count(cost->of[metric]).text);
}

static void put_function(struct document *document, const struct suite_function *function, enum metric metric) {
    if (function->is_own)
        document_cell(document, STYLE_PLAIN, "%s", function->name);
    else
        document_cell(document, STYLE_PLAIN, "%s::%s", function->contract, function->name);
    document_number(document, function->calls);
    document_cell(document, STYLE_FAINT, "%s", function->failed ? figure_count(function->failed).text : "");
    put_figure(document, function, &function->min, metric);
    put_figure(document, function, &function->median, metric);
    put_figure(document, function, &function->max, metric);
    put_figure(document, function, &function->max, metric == METRIC_FEE ? METRIC_CPU : METRIC_FEE);
    const struct profile_resource *use = &function->nearest_use;
    if (function->nearest == RESOURCE_COUNT)
        document_cell(document, STYLE_PLAIN, "%s", "");
    else
        document_cell(document, use->used > use->limit / 2 ? STYLE_BAD : STYLE_PLAIN, "%5s %s",
                      figure_share(use->used, use->limit).text, resource_table[function->nearest].label);
    if (function->dearest_file)
        document_cell(document, STYLE_PLACE, "%s:%" PRIu32, function->dearest_file, function->dearest_line);
    else
        document_cell(document, STYLE_PLAIN, "%s", "");
}

static void put_columns(struct document *document, enum metric metric) {
    document_column(document, COLUMN_CODE, "Function");
    document_column(document, COLUMN_NUMBER, "calls");
    document_column(document, COLUMN_NUMBER, "failed");
    document_column(
        document, COLUMN_NUMBER,
        arena_printf(&document->arena, "least %s", metric == METRIC_CPU ? "CPU" : metric_table[metric].name));
    document_column(document, COLUMN_NUMBER, "median");
    document_column(document, COLUMN_NUMBER, "most");
    document_column(document, COLUMN_NUMBER, metric == METRIC_FEE ? "most CPU" : "most fee");
    document_column(document, COLUMN_TEXT, "nearest limit");
    document_column(document, COLUMN_CODE, "dearest line");
}

static bool share_a_table(const struct suite_function *a, const struct suite_function *b) {
    return a->is_own == b->is_own && (!a->is_own || strcmp(a->contract, b->contract) == 0);
}

static void put_functions(struct document *document, const struct suite_summary *summary) {
    const struct suite_function *end = LIST_END(summary->functions);
    for (const struct suite_function *at = summary->functions.items; at < end;) {
        const struct suite_function *first = at;
        document_heading(document, STYLE_STRONG, "%s", first->is_own ? first->contract : "Assets and other contracts");
        put_columns(document, summary->metric);
        for (; at < end && share_a_table(first, at); at++)
            put_function(document, at, summary->metric);
        document_end_table(document);
    }
}

/* The rest. */

static void put_deployments(struct document *document, const struct suite_summary *summary) {
    if (!summary->deployments.len)
        return;
    document_heading(document, STYLE_STRONG, "Deploying");
    document_column(document, COLUMN_CODE, "Contract");
    document_column(document, COLUMN_NUMBER, "bytes");
    document_column(document, COLUMN_NUMBER, "upload fee");
    document_column(document, COLUMN_NUMBER, "rent a year");
    for (const struct suite_deployment *at = summary->deployments.items; at < LIST_END(summary->deployments); at++) {
        document_cell(document, STYLE_PLAIN, "%s", at->contract);
        document_number(document, at->bytes);
        document_number(document, at->upload_fee);
        document_number(document, at->rent_per_year);
    }
    document_end_table(document);
}

static void put_uncalled(struct document *document, const struct suite_summary *summary) {
    const struct uncalled_function *end = LIST_END(summary->uncalled);
    if (summary->uncalled.len)
        document_heading(document, STYLE_STRONG, "Functions that no test calls");
    for (const struct uncalled_function *at = summary->uncalled.items; at < end;) {
        const char *contract = at->contract;
        struct buf names = {0};
        for (; at < end && strcmp(at->contract, contract) == 0; at++)
            buf_printf(&names, "%s%s", names.len ? ", " : "", at->name);
        document_paragraph(document, STYLE_PLAIN, "%s: %s", contract, buf_text(&names));
        buf_free(&names);
    }
}

static void put_unpriced(struct document *document, const struct suite_summary *summary) {
    remark_groups groups = group_remarks(&document->arena, summary->unpriced.items, summary->unpriced.len);
    if (!groups.len)
        return;
    document_heading(document, STYLE_STRONG, "Calls that were not priced");
    document_column(document, COLUMN_CODE, "Function");
    document_column(document, COLUMN_NUMBER, "calls");
    document_column(document, COLUMN_CODE, "first at");
    document_column(document, COLUMN_TEXT, "why");
    for (size_t i = 0; i < MIN(groups.len, REMARKS_SHOWN); i++) {
        const struct call_site *site = &groups.items[i].first->site;
        document_cell(document, STYLE_PLAIN, "%s::%s", site->contract, site->function);
        document_number(document, groups.items[i].count);
        document_cell(document, STYLE_PLACE, "%s:%" PRIu32, site->file, site->line);
        document_cell(document, STYLE_PLAIN, "%s", groups.items[i].first->reason);
    }
    document_end_table(document);
    put_rest(document, groups);
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    const struct suite_summary *summary = report->data;
    size_t count = summary->calls.len;
    document_heading(document, STYLE_STRONG, "Costs of %s call%s in the tests of %s", figure_count(count).text,
                     plural(count), summary->title);
    if (!summary->tests_passed)
        document_paragraph(document, STYLE_BAD, "Some tests failed. These are the calls that they made until then.");
    put_bugs(document, summary);
    if (summary->gate && document->markdown)
        summary->gate->kind->document(document, summary->gate, output);
    put_functions(document, summary);
    put_deployments(document, summary);
    put_uncalled(document, summary);
    put_unpriced(document, summary);
    document_merged_findings(document, &summary->findings);
    for (size_t i = 0; i < summary->notes.len; i++)
        document_paragraph(document, STYLE_FAINT, "%s", summary->notes.items[i]);
    if (summary->gate && !document->markdown)
        summary->gate->kind->document(document, summary->gate, output);
}

/* A case for the tests as a whole, one for each function, and those of the gate. */
static void put_junit(struct junit *junit, const struct report *report, const struct output *output) {
    const struct suite_summary *summary = report->data;
    struct arena *arena = report->arena;
    junit->name = summary->title;
    junit_add(junit, "cargo test", "failed", summary->tests_passed ? NULL : "Some tests failed", (struct span){0});
    for (const struct suite_remark *bug = summary->bugs.items; bug < LIST_END(summary->bugs); bug++)
        junit_add(junit, arena_printf(arena, "%s::%s in %s", bug->site.contract, bug->site.function, bug->site.id),
                  "failed", bug->reason,
                  span_of_text(arena_printf(arena, "Called at %s:%" PRIu32 "\n%s --only %s\n", bug->site.file,
                                            bug->site.line, summary->command, bug->site.id)));
    for (const struct suite_function *at = summary->functions.items; at < LIST_END(summary->functions); at++) {
        struct buf text = {0};
        struct document document = document_begin(&text, false, &output->options);
        put_columns(&document, summary->metric);
        put_function(&document, at, summary->metric);
        document_end_table(&document);
        document_end(&document);
        junit_add(junit, arena_printf(arena, "%s::%s", at->contract, at->name), NULL, NULL, buf_span(&text));
        buf_free(&text);
    }
    if (summary->gate)
        summary->gate->kind->junit(junit, summary->gate, output);
}

const struct report_kind suite_report = {.document = put_document,
                                         .json = suite_put_json,
                                         .junit = put_junit,
                                         .html = html_write_suite,
                                         .is_one_page = true,
                                         .has_profiles = true};
