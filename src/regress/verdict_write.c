/* verdict_write.c: the report of `check`, as text, Markdown, JSON and JUnit. */
#include "base/text.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "regress/verdict.h"

#include <inttypes.h>

enum { SHOWN_STEPS = 10, LISTED_STEPS = 30, SHOWN_ROWS = 8, SHOWN_GOOD_ROWS = 3 };

static const struct {
    const char *key, *label;
    enum style style;
} statuses[STATUS_COUNT] = {
    [STATUS_FAILED] = {"failed", "failed", STYLE_BAD},
    [STATUS_OVER_LIMIT] = {"over_limit", "over a limit", STYLE_BAD},
    [STATUS_UNPROVEN] = {"unproven", "unproven", STYLE_BAD},
    [STATUS_REGRESSED] = {"regressed", "regressed", STYLE_BAD},
    [STATUS_INCOMPLETE] = {"incomplete", "incomplete", STYLE_BAD},
    [STATUS_MISSING] = {"missing", "missing", STYLE_BAD},
    [STATUS_NEW] = {"new", "new", STYLE_WARM},
    [STATUS_TOLERATED] = {"tolerated", "within tolerance", STYLE_WARM},
    [STATUS_IMPROVED] = {"improved", "improved", STYLE_GOOD},
    [STATUS_UNCHANGED] = {"unchanged", "unchanged", STYLE_FAINT},
};

static const char *describe_breach(const struct step_verdict *step, int total, struct arena *arena) {
    uint64_t used = step->difference.after->totals[total];
    return arena_printf(arena, "%s is %s%s, which is %s over --max-%s %" PRIu64, total_info(total)->label,
                        breakdown_bound(step->difference.after, total), figure_count(used).text,
                        figure_count(used - step->limits[total]).text, metric_table[total_metric(total)].name,
                        step->limits[total]);
}

const char *step_fault(const struct step_verdict *step, struct arena *arena) {
    if (step->failure)
        return step->failure;
    if (step->breached)
        return describe_breach(step, __builtin_ctz(step->breached), arena);
    if (step->status == STATUS_MISSING)
        return "The baseline has this step, and the run does not.";
    if (step->status == STATUS_UNPROVEN)
        return arena_printf(
            arena, "A lower bound cannot pass --max-%s. %s",
            metric_table[total_metric(__builtin_ctz(step->limited & step->difference.after->bounds))].name, step->gap);
    if (step->status == STATUS_INCOMPLETE)
        return arena_printf(arena, "The figures are now lower bounds, so their fall is no saving. %s", step->gap);
    int total = __builtin_ctz(step->regressed);
    uint64_t before = step->difference.before->totals[total], after = step->difference.after->totals[total];
    return arena_printf(arena, "%s grew by %s, from %s to %s", total_info(total)->label,
                        figure_count(after - before).text, figure_count(before).text, figure_count(after).text);
}

/* Text and Markdown */

static bool has_details(const struct step_verdict *step) {
    if (step->status == STATUS_MISSING ||
        (step->status >= STATUS_REGRESSED && step->difference.moved >> step->difference.metric & 1))
        return false;
    return step->status < STATUS_NEW || difference_in_totals(&step->difference, EITHER_WAY);
}

/* Larger code makes every step a little dearer, and that must not bury the step whose own work grew. */
static bool is_only_overhead(const struct step_verdict *step) {
    const change_list *changes = &step->difference.changes;
    for (size_t i = 0; i < changes->len; i++) {
        const struct row *row = change_row(&changes->items[i]);
        if (row->name[0] != '[' || span_starts_with(span_of_text(row->name), "[asset contract]"))
            return false;
    }
    return changes->len && step->status >= STATUS_REGRESSED;
}

static void put_details(struct document *document, const struct step_verdict *step) {
    const struct difference *difference = &step->difference;
    if (step->failure || step->status == STATUS_UNPROVEN || step->status == STATUS_INCOMPLETE)
        document_paragraph(document, STYLE_PLAIN, "%s", step_fault(step, &document->arena));
    for (int total = 0; total < TOTAL_COUNT; total++)
        if (step->breached >> total & 1)
            document_paragraph(document, STYLE_PLAIN, "%s.", describe_breach(step, total, &document->arena));
    if (step->failure && !step->regressed && !step->breached)
        return; /* that it stopped early is no saving */
    difference_put_totals(document, difference, step->regressed | step->breached);
    bool any = difference_put_changes(document, difference, step->status == STATUS_IMPROVED ? SHRUNK : GROWN,
                                      step->status < STATUS_NEW ? SHOWN_ROWS : SHOWN_GOOD_ROWS);
    if (step->lacks_detail)
        document_paragraph(document, STYLE_WARM,
                           "No line is named, as the file " DETAIL_SUFFIX
                           " beside the baseline is missing or is of other figures.");
    if (step->breached && !any)
        breakdown_put_dearest(document, difference->after, difference->metric, SHOWN_ROWS);
}

/* The gravest first, and among those the ones whose CPU moved most. */
static ranking rank_steps(const struct verdict *verdict, struct arena *arena) {
    enum { STATUS_SHIFT = 56 };
    ranking ranks = {0};
    for (size_t i = 0; i < verdict->steps.len; i++) {
        const struct step_verdict *step = &verdict->steps.items[i];
        const struct breakdown *before = step->difference.before, *after = step->difference.after;
        uint64_t from = before && after ? before->totals[METRIC_CPU] : 0,
                 to = before && after ? after->totals[METRIC_CPU] : 0;
        ranking_add(&ranks, arena, i,
                    (uint64_t)(STATUS_COUNT - step->status) << STATUS_SHIFT |
                        MIN(MAX(from, to) - MIN(from, to), (UINT64_C(1) << STATUS_SHIFT) - 1));
    }
    ranking_sort(&ranks);
    return ranks;
}

static void put_step_figure(struct document *document, const struct step_verdict *step, enum metric metric) {
    const struct breakdown *before = step->difference.before, *after = step->difference.after;
    uint64_t figure = after ? after->totals[metric] : 0;
    if (after)
        difference_put_total(document, after, metric);
    else
        document_cell(document, STYLE_PLAIN, "%s", "");
    difference_put_cells(document, before && after && !step->failure ? before->totals[metric] : figure, figure,
                         step->regressed >> metric & 1 ? STYLE_BAD : STYLE_WARM);
}

static void put_steps(struct document *document, const struct verdict *verdict, ranking ranks) {
    static const enum metric shown[] = {METRIC_CPU, METRIC_FEE};
    document_column(document, COLUMN_CODE, "Step");
    document_column(document, COLUMN_TEXT, "");
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        document_column(document, COLUMN_NUMBER, metric_table[shown[i]].label);
        document_column(document, COLUMN_NUMBER, "change");
        document_column(document, COLUMN_NUMBER, "");
    }
    for (size_t i = 0; i < ranks.len; i++) {
        const struct step_verdict *step = &verdict->steps.items[ranks.items[i].row];
        if (ranks.len > LISTED_STEPS && step->status == STATUS_UNCHANGED)
            break;
        document_cell(document, STYLE_PLAIN, "%s", step->name);
        document_cell(document, statuses[step->status].style, "%s", statuses[step->status].label);
        for (size_t j = 0; j < COUNT_OF(shown); j++)
            put_step_figure(document, step, shown[j]);
    }
    document_end_table(document);
}

static const char *tally(const struct verdict *verdict, struct arena *arena) {
    struct buf text = {0};
    for (enum step_status status = 0; status < STATUS_COUNT; status++)
        if (verdict->counts[status])
            buf_printf(&text, "%s%zu %s", text.len ? ", " : "", verdict->counts[status], statuses[status].label);
    return (const char *)buf_finish(&text, arena).data;
}

static const char *reason_to_update(const struct verdict *verdict) {
    if (verdict_passed(verdict))
        return "To hold later changes to these figures:";
    if (verdict->held_nothing)
        return "Record these figures, and commit the baseline:";
    if (verdict->moved)
        return "Record the baseline anew, best on code that has not changed, and commit it:";
    if (verdict->any_regressed)
        return "Costs grew. If that is meant, accept it and commit the baseline:";
    return verdict->counts[STATUS_MISSING]
               ? "A step was removed or renamed. If that is meant, accept it and commit the baseline:"
               : "Add what is left out, or accept the lower bounds and commit the baseline:";
}

static void put_settings(struct document *document, const struct verdict *verdict) {
    for (size_t i = 0; i < verdict->settings.len; i++)
        document_paragraph(document, STYLE_WARM, "%s", verdict->settings.items[i]);
    if (verdict->moved)
        document_paragraph(document, STYLE_WARM, "That alone changes %s, so no line is blamed for it.",
                           verdict->moved >> METRIC_CPU & 1 ? "CPU, memory and fees" : "fees");
}

/* Sentences that differ only in a share, such as that of the CPU which was placed by inference, count as one. */
static struct span without_shares(const char *text, struct arena *arena) {
    struct buf key = {0};
    while (*text) {
        size_t digits = strspn(text, "<0123456789.");
        if (text[digits] != '%')
            buf_put(&key, span_make(text, MAX(digits, 1)));
        text += MAX(digits, 1);
    }
    return buf_finish(&key, arena);
}

/* Each is said once, with the steps that it holds for unless that is all of them. */
static void put_assumptions(struct document *document, const struct verdict *verdict) {
    enum { NAMED_STEPS = 3 };
    struct arena *arena = &document->arena;
    struct intern keys = {0};
    struct note {
        const char *text;
        word_list steps;
        bool varies;
    };
    LIST(struct note) notes = {0};
    for (const struct step_verdict *step = verdict->steps.items; step < LIST_END(verdict->steps); step++) {
        for (size_t i = 0; i < step->assumptions.len; i++) {
            const char *text = step->assumptions.items[i];
            uint32_t number = intern_add(&keys, arena, without_shares(text, arena));
            if (number == notes.len)
                LIST_PUSH(arena, &notes, (struct note){.text = text});
            notes.items[number].varies |= strcmp(notes.items[number].text, text) != 0;
            LIST_PUSH(arena, &notes.items[number].steps, step->name);
        }
    }
    for (const struct note *note = notes.items; note < LIST_END(notes); note++) {
        bool is_for_all = !note->varies && note->steps.len == verdict->steps.len - verdict->counts[STATUS_MISSING];
        size_t named = is_for_all ? 0 : MIN(note->steps.len, note->varies ? 1 : NAMED_STEPS);
        struct buf names = {0};
        for (size_t i = 0; i < named; i++)
            buf_printf(&names, "%s%s", i ? ", " : " on ", note->steps.items[i]);
        if (named && named < note->steps.len)
            buf_printf(&names, note->varies ? ", and likewise %zu more" : " and %zu more", note->steps.len - named);
        document_note(document, note == notes.items, "note%s: %s", buf_finish(&names, arena).data, note->text);
    }
}

static void put_ending(struct document *document, const struct verdict *verdict) {
    bool passed = verdict_passed(verdict), is_stale = verdict->counts[STATUS_UNCHANGED] < verdict->steps.len;
    for (size_t i = 0; i < verdict->notes.len; i++)
        document_paragraph(document, STYLE_WARM, "%s", verdict->notes.items[i]);
    if (verdict->updated) {
        document_paragraph(document, passed ? STYLE_GOOD : STYLE_BAD, "%s %s.%s",
                           verdict->has_baseline ? "Updated" : "Recorded", verdict->baseline,
                           passed ? ""
                                  : " A limit is still not met: it is in the scenario, which an update leaves alone.");
    } else if (verdict->counts[STATUS_FAILED]) {
        document_paragraph(document, STYLE_BAD, "A measured call failed%s.",
                           verdict->updating ? ", so the baseline was left as it was" : "");
    } else if (verdict->any_breached) {
        document_paragraph(document, STYLE_BAD, "Lower the cost, or raise the limit in %s.", verdict->scenario);
    } else if (verdict->counts[STATUS_UNPROVEN]) {
        document_paragraph(document, STYLE_BAD, "Add what is left out, so that the limit can be checked.");
    } else if (is_stale || verdict->settings.len) {
        document_paragraph(document, passed ? STYLE_PLAIN : STYLE_BAD, "%s", reason_to_update(verdict));
        document_verbatim(document, span_of_text(arena_printf(&document->arena, "%s\n", verdict->update_command)));
    }
}

void verdict_put_document(struct document *document, const struct verdict *verdict) {
    bool passed = verdict_passed(verdict);
    document_heading(document, passed ? STYLE_GOOD : STYLE_BAD, "%s %s: %s", verdict->scenario,
                     passed ? "passed" : "failed", tally(verdict, &document->arena));
    put_settings(document, verdict);
    ranking ranks = rank_steps(verdict, &document->arena);
    put_steps(document, verdict, ranks);
    size_t detailed = 0, overheads = 0;
    for (size_t i = 0; i < ranks.len; i++) {
        const struct step_verdict *step = &verdict->steps.items[ranks.items[i].row];
        if (!has_details(step) || (is_only_overhead(step) && overheads++) || ++detailed > SHOWN_STEPS)
            continue;
        document_heading(document, statuses[step->status].style, "%s: %s", step->name, statuses[step->status].label);
        put_details(document, step);
    }
    if (overheads)
        document_paragraph(document, STYLE_PLAIN,
                           "In %zu step%s, no contract code changed its cost. Only the host's work "
                           "around the call did, which goes with the size of the WASM and of the entries.%s",
                           overheads, overheads > 1 ? "s" : "", overheads > 1 ? " The first stands for them all." : "");
    if (detailed > SHOWN_STEPS)
        document_paragraph(document, STYLE_FAINT, "The details of %zu more are left out: --only NAME shows a step's.",
                           detailed - SHOWN_STEPS);
    put_assumptions(document, verdict);
    put_ending(document, verdict);
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    (void)output;
    verdict_put_document(document, report->data);
}

/* JSON */

static void put_step_json(struct json_writer *json, const struct step_verdict *step, struct arena *arena) {
    json_begin_object(json);
    json_put_text(json_key(json, "name"), step->name);
    line_put_json(json, step->line);
    json_put_text(json_key(json, "status"), statuses[step->status].key);
    json_put_text(json_key(json, "message"), step->status < STATUS_NEW ? step_fault(step, arena) : NULL);
    json_begin_array(json_key(json, "regressed"));
    for (int total = 0; total < TOTAL_COUNT; total++)
        if (step->regressed >> total & 1)
            json_put_text(json, total_info(total)->name);
    json_end_array(json);
    json_begin_object(json_key(json, "breached"));
    for (int total = 0; total < TOTAL_COUNT; total++)
        if (step->breached >> total & 1)
            json_put_u64(json_key(json, total_info(total)->name), step->limits[total]);
    json_end_object(json);
    json_put_bool(json_key(json, "complete"), !step->gap);
    json_put_texts(json_key(json, "assumptions"), step->assumptions.items, step->assumptions.len);
    difference_put_json(json, &step->difference);
    json_end_object(json);
}

void verdict_put_steps(struct json_writer *json, const struct verdict *verdict) {
    struct arena scratch = {0};
    json_begin_array(json);
    for (size_t i = 0; i < verdict->steps.len; i++)
        put_step_json(json, &verdict->steps.items[i], &scratch);
    json_end_array(json);
    arena_free(&scratch);
}

static void put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    (void)output;
    const struct verdict *verdict = report->data;
    json_begin_document(json);
    json_put_bool(json_key(json, "ok"), verdict_passed(verdict));
    json_put_text(json_key(json, "scenario"), verdict->scenario);
    json_put_text(json_key(json, "baseline"), verdict->has_baseline || verdict->updated ? verdict->baseline : NULL);
    json_put_bool(json_key(json, "updated"), verdict->updated);
    json_begin_array(json_key(json, "notes"));
    for (size_t i = 0; i < verdict->settings.len; i++)
        json_put_text(json, verdict->settings.items[i]);
    for (size_t i = 0; i < verdict->notes.len; i++)
        json_put_text(json, verdict->notes.items[i]);
    json_end_array(json);
    verdict_put_steps(json_key(json, "steps"), verdict);
    json_end_object(json);
}

/* JUnit */

static void put_testcase(struct junit *junit, const struct verdict *verdict, const struct step_verdict *step) {
    struct buf details = {0};
    struct document document = document_begin(&details, false, &(struct format_options){0});
    document_heading(&document, STYLE_PLAIN, "%s: %s", step->name, statuses[step->status].label);
    put_settings(&document, verdict);
    for (size_t i = 0; i < verdict->notes.len; i++)
        document_paragraph(&document, STYLE_PLAIN, "%s", verdict->notes.items[i]);
    put_details(&document, step);
    for (size_t i = 0; i < step->assumptions.len; i++)
        document_note(&document, i == 0, "note: %s", step->assumptions.items[i]);

    bool fails = verdict_fails_with(verdict, step->status);
    junit_add(junit, step->name, statuses[step->status].key, fails ? step_fault(step, &document.arena) : NULL,
              buf_span(&details));
    document_end(&document);
    buf_free(&details);
}

void verdict_put_cases(struct junit *junit, const struct verdict *verdict) {
    for (size_t i = 0; i < verdict->steps.len; i++)
        put_testcase(junit, verdict, &verdict->steps.items[i]);
    if (verdict->held_nothing)
        junit_add(junit, "the baseline", "missing", HELD_NOTHING, span_of_text(verdict->update_command));
}

static void put_junit(struct junit *junit, const struct report *report, const struct output *output) {
    (void)output;
    const struct verdict *verdict = report->data;
    junit->name = verdict->scenario;
    verdict_put_cases(junit, verdict);
}

const struct report_kind verdict_report = {.document = put_document, .json = put_json, .junit = put_junit};
