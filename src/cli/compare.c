/* compare.c: the subcommand `compare`, which shows what changed between two saved profiles, or two runs step by step.
 */
#include "base/file.h"
#include "base/intern.h"
#include "base/suggest.h"
#include "cli/console.h"
#include "cli/outputs.h"
#include "out/pages.h"
#include "regress/difference.h"
#include "regress/saved.h"

enum { SCHEMA = 1, SHOWN_ROWS = 20, SHOWN_ROWS_OF_A_STEP = 8 };

struct pair {
    const char *step;                     /* null outside a scenario */
    const struct profile *before, *after; /* one is null for a step that only one side has */
    struct difference difference;
};

struct comparison {
    const char *paths[2];
    LIST(struct pair) pairs; /* those that have both sides come first */
    LIST(const char *) notes;
    struct arena arena;
};

/* Writing */

static void put_pair(struct document *document, const struct pair *pair, size_t rows) {
    const struct difference *difference = &pair->difference;
    bool same_totals = !difference_in_totals(difference, EITHER_WAY);
    const char *state = !pair->before                             ? "new"
                        : !pair->after                            ? "missing"
                        : same_totals && !difference->changes.len ? "unchanged"
                        : same_totals                             ? "the same in total"
                                                                  : NULL;
    if (pair->step)
        document_heading(document, STYLE_STRONG, "%s%s%s", pair->step, state ? ": " : "", state ? state : "");
    else if (state)
        document_paragraph(document, STYLE_PLAIN, "The cost is %s.", state);
    difference_put_totals(document, difference, 0);
    difference_put_changes(document, difference, EITHER_WAY, rows);
}

static void write_document(struct buf *out, const struct comparison *comparison, const struct output *output) {
    struct document document = document_begin(out, output_is(output, "markdown"), &output->options);
    document_heading(&document, STYLE_STRONG, "From %s to %s", comparison->paths[0], comparison->paths[1]);
    for (size_t i = 0; i < comparison->pairs.len; i++)
        put_pair(&document, &comparison->pairs.items[i], comparison->pairs.len > 1 ? SHOWN_ROWS_OF_A_STEP : SHOWN_ROWS);
    for (size_t i = 0; i < comparison->notes.len; i++)
        document_paragraph(&document, STYLE_WARM, "%s", comparison->notes.items[i]);
    document_end(&document);
}

static void write_json(struct buf *out, const struct comparison *comparison) {
    struct json_writer *json = &(struct json_writer){.out = out, .pretty = true};
    json_begin_object(json);
    json_put_u64(json_key(json, "schema"), SCHEMA);
    json_put_texts(json_key(json, "notes"), comparison->notes.items, comparison->notes.len);
    if (comparison->pairs.items[0].step) {
        json_begin_array(json_key(json, "steps"));
        for (size_t i = 0; i < comparison->pairs.len; i++) {
            json_begin_object(json);
            json_put_text(json_key(json, "name"), comparison->pairs.items[i].step);
            difference_put_json(json, &comparison->pairs.items[i].difference);
            json_end_object(json);
        }
        json_end_array(json);
    } else {
        difference_put_json(json, &comparison->pairs.items[0].difference);
    }
    json_end_object(json);
    buf_put_byte(out, '\n');
}

static void write_page(struct buf *out, const struct pair *pair, const struct output *output) {
    struct arena scratch = {0};
    LIST(struct page_change) changes = {0};
    for (enum row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        for (size_t i = 0; i < pair->difference.changes.len; i++) {
            const struct change *change = &pair->difference.changes.items[i];
            const struct row *row = change_row(change);
            if (row->kind == kind)
                LIST_PUSH(&scratch, &changes,
                          (struct page_change){row_kind_table[kind].name,
                                               *row_source(row) ? row_source(row) : row->name,
                                               *row->file ? row->file : NULL, row->line,
                                               change->before ? change->before->cost : (struct cost){{0}},
                                               change->after ? change->after->cost : (struct cost){{0}}});
        }
    }
    struct format_options options = output->options;
    options.metric = pair->difference.metric;
    (output_is(output, "svg") ? svg_write_comparison : html_write_comparison)(
        out, &(struct page_comparison){pair->before, pair->after, changes.items, changes.len}, &options);
    arena_free(&scratch);
}

static void write_comparison(struct buf *out, const void *data, size_t part, const struct output *output) {
    const struct comparison *comparison = data;
    if (output_is(output, "json"))
        write_json(out, comparison);
    else if (output_is(output, "svg") || output_is(output, "html"))
        write_page(out, &comparison->pairs.items[part], output);
    else
        write_document(out, comparison, output);
}

/* Pairing */

/* Leaves one profile, which no longer counts as a step. */
static bool choose_step(struct saved *saved, const char *path, const char *only, struct error *error) {
    if (!saved->profiles.items[0].step)
        return true;
    struct suggestion best = {.typed = span_of_text(only ? only : "")};
    for (size_t i = 0; i < saved->profiles.len; i++) {
        struct saved_profile found = saved->profiles.items[i];
        if (only ? strcmp(found.step, only) == 0 : saved->profiles.len == 1) {
            saved->profiles.items[0] = (struct saved_profile){NULL, found.profile};
            saved->profiles.len = 1;
            return true;
        }
        suggest_offer(&best, span_of_text(found.step));
    }
    return only ? error_set(error, "%s has no step `%s`%s", path, only, suggest_text(&best))
                : error_set(error, "%s has several steps, and the other file one profile: choose with --only", path);
}

static void pair_steps(struct comparison *comparison, const struct saved *before, const struct saved *after) {
    struct arena *arena = &comparison->arena;
    struct intern names = {0};
    LIST(struct pair) all = {0};
    for (const struct saved *side = after; side; side = side == after ? before : NULL) {
        for (size_t i = 0; i < side->profiles.len; i++) {
            struct saved_profile saved = side->profiles.items[i];
            uint32_t number = intern_add(&names, arena, span_of_text(saved.step ? saved.step : ""));
            if (number == all.len)
                LIST_PUSH(arena, &all, (struct pair){.step = saved.step});
            *(side == after ? &all.items[number].after : &all.items[number].before) = saved.profile;
        }
    }
    for (int has_both = 1; has_both >= 0; has_both--)
        for (size_t i = 0; i < all.len; i++)
            if ((all.items[i].before && all.items[i].after) == has_both)
                LIST_PUSH(arena, &comparison->pairs, all.items[i]);
}

/* Both sides must hold the same kind of figures: where one has only folded stacks, so has the other. */
static void level(struct comparison *comparison, struct saved sides[2], enum metric metric) {
    for (int i = 0; i < 2; i++) {
        struct saved_profile *first = sides[i].profiles.items;
        if (sides[i].is_folded || !sides[!i].is_folded)
            continue;
        first->profile = saved_as_folded(first->profile, metric, &comparison->arena);
        LIST_PUSH(&comparison->arena, &comparison->notes,
                  "Folded stacks have no lines and one metric. Compare two JSON profiles to see the rest.");
    }
}

static bool load(struct comparison *comparison, const struct options *options, enum metric metric,
                 struct error *error) {
    const char *only = option_value(options, OPTION_ONLY);
    struct saved sides[2];
    for (int i = 0; i < 2; i++) {
        comparison->paths[i] = file_name(options->operands.items[i]);
        if (!saved_load(&sides[i], options->operands.items[i], metric, &comparison->arena, error))
            return false;
    }
    bool has_steps[] = {sides[0].profiles.items[0].step, sides[1].profiles.items[0].step};
    if (only && !has_steps[0] && !has_steps[1])
        return error_set(error, "--only chooses a step of a run's JSON, and each of these files has one profile");
    for (int i = 0; i < 2; i++) {
        if ((only || !has_steps[!i]) && !choose_step(&sides[i], comparison->paths[i], only, error))
            return false;
        if (sides[i].is_folded && sides[i].profiles.items[0].profile->stacks.len == 1)
            console_warning("%s has no stacks", comparison->paths[i]);
        for (size_t j = 0; !sides[i].is_folded && j < sides[i].profiles.len; j++)
            if (!sides[i].profiles.items[j].profile->answer.ok)
                LIST_PUSH(&comparison->arena, &comparison->notes,
                          arena_printf(&comparison->arena, "In %s, %s failed: its costs are those up to the failure.",
                                       comparison->paths[i], sides[i].profiles.items[j].profile->title));
    }
    level(comparison, sides, metric);
    pair_steps(comparison, &sides[0], &sides[1]);
    return true;
}

static bool compare(struct comparison *comparison, const struct options *options, struct error *error) {
    struct arena *arena = &comparison->arena;
    struct writable report = {.data = comparison, .write = write_comparison};
    struct outputs outputs;
    enum metric metric;
    if (!outputs_choose_among(&outputs, options, "text, json, markdown, svg, html", arena, error) ||
        !outputs_metric(options, &metric, error) || !load(comparison, options, metric, error))
        return false;
    for (size_t i = 0; i < comparison->pairs.len; i++) {
        struct pair *pair = &comparison->pairs.items[i];
        struct difference *difference = &pair->difference;
        difference->before = pair->before ? breakdown_of(pair->before, "", arena) : NULL;
        difference->after = pair->after ? breakdown_of(pair->after, "", arena) : NULL;
        difference->metric = option_value(options, OPTION_METRIC) ? metric : difference_metric(difference, EITHER_WAY);
        if (pair->before && pair->after) {
            difference->changes = changes_between(difference->before, difference->after, arena);
            LIST_PUSH(arena, &report.parts, pair->step);
        }
    }
    if (!report.parts.len)
        return error_set(error, "%s and %s have no step in common", comparison->paths[0], comparison->paths[1]);
    return outputs_write_report(&outputs, &report, error);
}

int command_compare(const struct options *options) {
    struct comparison comparison = {0};
    struct error error;
    int status = compare(&comparison, options, &error) ? EXIT_DONE : console_fail(&error);
    arena_free(&comparison.arena);
    return status;
}
