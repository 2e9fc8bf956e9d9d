/* tuning.c: ranks the builds, and writes the lines to paste. */
#include "tune/tuning.h"

#include "profile/figures.h"
#include "regress/difference.h"

#include <ctype.h>
#include <inttypes.h>

static bool is_cheaper(const struct tuning *tuning, const struct trial *a, const struct trial *b) {
    int order = ORDER(a->fault != NULL, b->fault != NULL);
    order = order ? order : ORDER(b->has_run, a->has_run);
    order = order ? order : ORDER(a->totals.of[tuning->metric], b->totals.of[tuning->metric]);
    order = order ? order : ORDER(a->totals.of[METRIC_FEE], b->totals.of[METRIC_FEE]);
    order = order ? order : ORDER(a->deploy_fee, b->deploy_fee);
    return order ? order < 0 : a < b;
}

const struct trial *tuning_best(const struct tuning *tuning, bool spares_deployment) {
    const struct trial *own = tuning->trials.items, *best = own;
    for (const struct trial *trial = own; trial < LIST_END(tuning->trials); trial++)
        if (!trial->fault && is_cheaper(tuning, trial, best) &&
            (!spares_deployment || trial->deploy_fee <= own->deploy_fee))
            best = trial;
    return best;
}

/* What to paste */

static void put_setting(struct buf *out, const char *key, const char *own, const char *value) {
    bool is_bare = isdigit((uint8_t)*value) || strcmp(value, "true") == 0 || strcmp(value, "false") == 0;
    if (strcmp(own, value) != 0)
        buf_printf(out, is_bare ? "%s = %s\n" : "%s = \"%s\"\n", key, value);
}

static void put_profile_lines(struct buf *out, const struct tuner *tuner, struct tune_settings settings) {
    size_t start = out->len;
    buf_printf(out, "# %s\n[profile.%s]\n", tuner->origin.file, tuner->workspace->request.profile);
    size_t heading = out->len;
    put_setting(out, "opt-level", tuner->own.opt_level, settings.opt_level);
    put_setting(out, "lto", tuner->own.lto, settings.lto);
    put_setting(out, "codegen-units", tuner->own.codegen_units, settings.codegen_units);
    out->len = out->len == heading ? start : out->len;
}

/* Cargo takes rustflags from only one place. So a line of them could hide the user's, or the one with which stellar-cli
 * keeps the user's home folder out of the code. It would also reach contracts that were not shown to fit. */
static void put_stack_lines(struct buf *out, const struct trial *trial) {
    buf_put_text(out, out->len ? "\n" : "");
    buf_put_text(out, "// build.rs, beside the Cargo.toml of");
    for (size_t i = 0, named = 0; i < trial->contracts.len; i++)
        if (!trial->contracts.items[i].keeps_stack)
            buf_printf(out, "%s %s", named++ ? "," : "", trial->contracts.items[i].package->name);
    buf_printf(out,
               "\nfn main() {\n    if std::env::var(\"TARGET\").unwrap().starts_with(\"wasm32\") {\n"
               "        println!(\"cargo:rustc-link-arg=-zstack-size=%" PRIu64 "\");\n    }\n}\n",
               trial->settings.stack_size);
}

static struct span lines_to_paste(const struct tuning *tuning, const struct trial *trial, struct arena *arena) {
    struct buf out = {0};
    put_profile_lines(&out, tuning->tuner, trial->settings);
    if (trial->settings.stack_size)
        put_stack_lines(&out, trial);
    if (trial->settings.wasm_opt)
        buf_printf(&out,
                   "%s# To build, for each contract:\nstellar contract build --optimize=false\n%s CONTRACT.wasm -o "
                   "CONTRACT.wasm\n",
                   out.len ? "\n" : "", wasm_opt_command(trial->settings.wasm_opt, arena));
    return buf_finish(&out, arena);
}

/* Text and Markdown */

static const char *change_of(uint64_t before, uint64_t after, const char *less, const char *more, struct arena *arena) {
    return arena_printf(arena, "%s %s", figure_share(MAX(before, after) - MIN(before, after), before).text,
                        after <= before ? less : more);
}

static void put_change(struct document *document, uint64_t before, uint64_t after) {
    struct figure share = figure_share(MAX(before, after) - MIN(before, after), before);
    const char *sign = before == after || *share.text == '<' ? "" : after > before ? "+" : "-";
    document_cell(document, after > before ? STYLE_WARM : STYLE_GOOD, "%s%s", sign, before == after ? "" : share.text);
}

static void put_trial(struct document *document, const struct tuning *tuning, const struct trial *trial) {
    const struct trial *own = tuning->trials.items;
    enum metric first = tuning->metric == METRIC_FEE ? METRIC_CPU : tuning->metric;
    uint64_t figures[][2] = {{own->totals.of[first], trial->totals.of[first]},
                             {own->totals.of[METRIC_FEE], trial->totals.of[METRIC_FEE]}};
    document_cell(document, trial == tuning_best(tuning, false) ? STYLE_STRONG : STYLE_PLAIN, "%s", trial->name);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        document_cell(document, STYLE_PLAIN, "%s", trial->has_run ? figure_count(figures[i][1]).text : "");
        put_change(document, figures[i][0], figures[i][trial->has_run]);
    }
    document_cell(document, STYLE_PLAIN, "%s", trial->has_run ? figure_count(trial->bytes).text : "");
    document_cell(document, STYLE_PLAIN, "%s", trial->deploy_fee ? figure_xlm(trial->deploy_fee).text : "");
    document_cell(document, STYLE_BAD, "%s", trial->fault ? trial->fault : "");
}

static void put_trials(struct document *document, const struct tuning *tuning) {
    const char *titles[] = {metric_table[tuning->metric == METRIC_FEE ? METRIC_CPU : tuning->metric].label,
                            "",
                            "Fee",
                            "",
                            "bytes",
                            "XLM to upload"};
    document_column(document, COLUMN_TEXT, "Build");
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        document_column(document, COLUMN_NUMBER, titles[i]);
    document_column(document, COLUMN_TEXT, "");
    const struct trial *first = tuning->trials.items, *end = LIST_END(tuning->trials);
    for (size_t rank = 0; rank < tuning->trials.len; rank++) {
        for (const struct trial *trial = first; trial < end; trial++) {
            size_t cheaper = 0;
            for (const struct trial *other = first; other < end; other++)
                cheaper += is_cheaper(tuning, other, trial);
            if (cheaper == rank)
                put_trial(document, tuning, trial);
        }
    }
    document_end_table(document);
}

static void put_stacks(struct document *document, const struct trial *trial) {
    static const char *const titles[] = {"reserved", "used", "for any input"};
    document_column(document, COLUMN_CODE, "Bytes of stack");
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        document_column(document, COLUMN_NUMBER, titles[i]);
    document_column(document, COLUMN_TEXT, "");
    for (size_t i = 0; i < trial->contracts.len; i++) {
        const struct stack_use *stack = &trial->contracts.items[i].stack;
        document_cell(document, STYLE_PLAIN, "%s", trial->contracts.items[i].package->name);
        document_number(document, stack->size);
        document_cell(document, STYLE_PLAIN, "%s%s", stack->unbounded && trial->is_stack_folded ? "at least " : "",
                      figure_count(trial->stack_used[i]).text);
        document_cell(document, STYLE_PLAIN, "%s", stack->unbounded ? "no bound" : figure_count(stack->bound).text);
        document_cell(document, STYLE_WARM, "%s", stack->unbounded ? stack->unbounded : "");
    }
    document_end_table(document);
}

static void put_advice(struct document *document, const struct tuning *tuning, const struct trial *trial,
                       const char *lead) {
    const struct trial *own = tuning->trials.items;
    struct arena *arena = &document->arena;
    uint64_t fee = trial->totals.of[METRIC_FEE], own_fee = own->totals.of[METRIC_FEE];
    const char *repaid = "";
    if (trial->deploy_fee > own->deploy_fee && fee < own_fee)
        repaid = arena_printf(
            arena, " The fees repay that after about %s calls.",
            figure_count((trial->deploy_fee - own->deploy_fee) * tuning->calls / (own_fee - fee) + 1).text);
    document_paragraph(document, STYLE_GOOD, "%s %s: the calls take %s CPU and %s fee, and the upload costs %s.%s",
                       lead, trial->name,
                       change_of(own->totals.of[METRIC_CPU], trial->totals.of[METRIC_CPU], "less", "more", arena),
                       change_of(own_fee, fee, "less", "more", arena),
                       change_of(own->deploy_fee, trial->deploy_fee, "less", "more", arena), repaid);
    document_verbatim(document, lines_to_paste(tuning, trial, arena));
}

static void put_document(struct document *document, const struct report *report, const struct output *output) {
    (void)output;
    const struct tuning *tuning = report->data;
    const struct trial *own = tuning->trials.items, *best = tuning_best(tuning, false),
                       *thrifty = tuning_best(tuning, true);
    document_heading(document, STYLE_STRONG, "%zu builds, on %s call%s%s", tuning->trials.len,
                     figure_count(tuning->calls).text, tuning->calls == 1 ? "" : "s",
                     tuning->is_complete ? "" : ", which cost at least this much");
    put_trials(document, tuning);
    put_stacks(document, best);
    if (best == own)
        document_paragraph(document, STYLE_GOOD, "No build that gives the same results is cheaper than your own.");
    else
        put_advice(document, tuning, best, "The cheapest is");
    if (thrifty != best && thrifty != own)
        put_advice(document, tuning, thrifty, "With no dearer upload, it is");
    if (best->settings.stack_size)
        document_paragraph(
            document, STYLE_PLAIN,
            "Where there is a build.rs already, add the `if` to its `main`. The stack's bound is for this code and "
            "this compiler: run `tune` again when either changes.");
    for (size_t i = 0; i < tuning->notes.len; i++)
        document_note(document, i == 0, "note: %s", tuning->notes.items[i]);
}

/* JSON */

static void put_settings_json(struct json_writer *json, struct tune_settings settings) {
    json_begin_object(json);
    json_put_text(json_key(json, "opt-level"), settings.opt_level);
    json_put_text(json_key(json, "lto"), settings.lto);
    json_put_text(json_key(json, "codegen-units"), settings.codegen_units);
    json_put_optional(json_key(json, "stack-size"), settings.stack_size, settings.stack_size);
    json_put_text(json_key(json, "wasm-opt"), settings.wasm_opt);
    json_end_object(json);
}

static void put_contracts_json(struct json_writer *json, const struct trial *trial) {
    json_begin_array(json);
    for (size_t i = 0; trial->has_run && i < trial->contracts.len; i++) {
        const struct tuned_contract *contract = &trial->contracts.items[i];
        json_begin_object(json);
        json_put_text(json_key(json, "name"), contract->package->name);
        json_put_text(json_key(json, "wasm"), contract->deployed.path);
        json_put_u64(json_key(json, "stack_size"), contract->stack.size);
        json_put_u64(json_key(json, "stack_bytes"), trial->stack_used[i]);
        json_put_optional(json_key(json, "stack_bound"), !contract->stack.unbounded, contract->stack.bound);
        json_put_text(json_key(json, "unbounded"), contract->stack.unbounded);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_trial_json(struct json_writer *json, const struct tuning *tuning, const struct trial *trial,
                           struct arena *arena) {
    uint64_t deepest = 0;
    for (size_t i = 0; trial->has_run && i < trial->contracts.len; i++)
        deepest = MAX(deepest, trial->stack_used[i]);
    json_begin_object(json);
    json_put_text(json_key(json, "name"), trial->name);
    put_settings_json(json_key(json, "settings"), trial->settings);
    json_put_optional(json_key(json, "bytes"), trial->has_run, trial->bytes);
    json_put_optional(json_key(json, "deploy_fee"), trial->deploy_fee, trial->deploy_fee);
    if (trial->has_run)
        cost_put_json(json_key(json, "totals"), &trial->totals);
    else
        json_put_null(json_key(json, "totals"));
    json_put_bool(json_key(json, "same_results"), trial->same_results);
    json_put_optional(json_key(json, "stack_bytes"), trial->has_run, deepest);
    json_put_text(json_key(json, "problem"), trial->fault);
    json_put_string(json_key(json, "paste"), lines_to_paste(tuning, trial, arena));
    put_contracts_json(json_key(json, "contracts"), trial);
    json_end_object(json);
}

static void put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    (void)output;
    const struct tuning *tuning = report->data;
    json_begin_document(json);
    json_put_u64(json_key(json, "best"), tuning_best(tuning, false) - tuning->trials.items);
    json_put_u64(json_key(json, "calls"), tuning->calls);
    json_put_bool(json_key(json, "complete"), tuning->is_complete);
    json_begin_array(json_key(json, "builds"));
    for (const struct trial *trial = tuning->trials.items; trial < LIST_END(tuning->trials); trial++)
        put_trial_json(json, tuning, trial, report->arena);
    json_end_array(json);
    json_put_texts(json_key(json, "notes"), tuning->notes.items, tuning->notes.len);
    json_end_object(json);
}

const struct report_kind tuning_report = {.document = put_document, .json = put_json};
