/* compare.c: `compare`, which pairs the profiles of two saved files. */
#include "base/notice.h"
#include "base/suggest.h"
#include "base/text.h"
#include "regress/comparison.h"
#include "uses/use.h"

/* Folded stacks of more bytes than this are read whole only for a flame graph. */
enum { LARGE_FOLDED_FILE = 1 << 20 };

static bool has_steps(const struct saved *saved) {
    return saved->steps.all.items[0].name;
}

/* The one profile of a file that is to be compared, which no longer counts as a step. */
static const struct named_profile *choose_step(const struct saved *saved, const char *only, struct error *error) {
    const struct profile_set *steps = &saved->steps;
    if (!has_steps(saved) || (!only && steps->all.len == 1))
        return steps->all.items;
    if (only && set_find(steps, only))
        return set_find(steps, only);
    struct suggestion best = {.typed = span_of_text(only ? only : "")};
    for (size_t i = 0; i < steps->all.len; i++)
        suggest_offer(&best, span_of_text(steps->all.items[i].name));
    if (only)
        error_set(error, "%s has no step `%s`%s", saved->name, only, suggest_text(&best));
    else
        error_set(error, "%s has several steps, and the other file one profile: choose with --only", saved->name);
    return NULL;
}

static void pair_steps(struct comparison *comparison, struct arena *arena) {
    const struct profile_set *before = &comparison->files[0].steps, *after = &comparison->files[1].steps;
    for (int has_both = 1; has_both >= 0; has_both--)
        for (const struct named_profile *step = after->all.items; step < LIST_END(after->all); step++)
            if ((set_find(before, step->name) != NULL) == has_both)
                LIST_PUSH(arena, &comparison->pairs,
                          (struct pair){.step = step->name, .sides = {set_find(before, step->name), step}});
    for (const struct named_profile *step = before->all.items; step < LIST_END(before->all); step++)
        if (!set_find(after, step->name))
            LIST_PUSH(arena, &comparison->pairs, (struct pair){.step = step->name, .sides = {step}});
}

static bool open_files(struct comparison *comparison, const struct session *session, struct error *error) {
    const char *only = session->job.only;
    struct saved *files = comparison->files;
    for (int i = 0; i < 2; i++) {
        if (!saved_open(&files[i], session->options->operands.items[i], session->arena, error))
            return false;
        if (files[i].is_folded && !text_trim(files[i].texts.items[0]).len)
            notice(NOTICE_WARNING, "%s has no stacks", files[i].name);
        comparison->folding.only_leaves |= files[i].is_folded && files[i].texts.items[0].len > LARGE_FOLDED_FILE;
    }
    comparison->folding.metric = session->metric == METRIC_COUNT ? METRIC_CPU : session->metric;
    for (const struct output *output = session->report.outputs.items; output < LIST_END(session->report.outputs);
         output++)
        comparison->folding.only_leaves &= output->format->view != VIEW_SVG && output->format->view != VIEW_HTML;
    if (only && !has_steps(&files[0]) && !has_steps(&files[1]))
        return error_set(error, "--only chooses a step of a run's JSON, and each of these files has one profile");
    if (!only && has_steps(&files[0]) && has_steps(&files[1])) {
        pair_steps(comparison, session->arena);
        return true;
    }
    struct pair pair = {0};
    for (int i = 0; i < 2; i++)
        if (!(pair.sides[i] = choose_step(&files[i], only, error)))
            return false;
    LIST_PUSH(session->arena, &comparison->pairs, pair);
    return true;
}

static const struct breakdown *break_down(const struct comparison *comparison, const struct pair *pair, int side,
                                          const struct profile *profile, struct arena *arena) {
    if (profile && comparison->folding.only_leaves)
        return saved_leaves(&comparison->files[side], pair->sides[side], comparison->folding, arena);
    return profile ? breakdown_of(profile, "", arena) : NULL;
}

/* Of several pairs only the changes are kept. For a lone one, that copy would save nothing. */
static bool compare_pair(struct comparison *comparison, struct pair *pair, struct session *session,
                         struct intern *texts, struct error *error) {
    struct arena *arena = session->arena, scratch = {0}, *rows = comparison->pairs.len > 1 ? &scratch : arena;
    struct difference *difference = &pair->difference;
    const struct profile *profiles[2];
    word_list notes = {0};
    bool ok = comparison_read(comparison, pair, profiles, &notes, &scratch, error);
    if (ok) {
        difference->before = break_down(comparison, pair, 0, profiles[0], rows);
        difference->after = break_down(comparison, pair, 1, profiles[1], rows);
        difference->metric =
            session->metric == METRIC_COUNT ? difference_metric(difference, EITHER_WAY) : session->metric;
    }
    if (difference->before && difference->after) {
        difference->changes = changes_between(difference->before, difference->after, rows);
        difference->is_uneven = only_one_has_lines(difference->before, difference->after);
        set_add(&session->report.parts, pair->step, NULL, arena);
    }
    if (rows == &scratch)
        difference_keep(difference, false, texts, arena);
    for (size_t i = 0; i < notes.len; i++)
        if (intern_find(texts, span_of_text(notes.items[i])) == INTERN_ABSENT) /* each pair may say the same */
            LIST_PUSH(arena, &comparison->notes, intern_text(texts, notes.items[i], arena));
    arena_free(&scratch);
    return ok;
}

static bool run(struct session *session, struct error *error) {
    struct comparison *comparison = ARENA_NEW(session->arena, struct comparison);
    struct intern texts = {0};
    session->report.data = comparison;
    if (!open_files(comparison, session, error))
        return false;
    for (struct pair *pair = comparison->pairs.items; pair < LIST_END(comparison->pairs); pair++)
        if (!compare_pair(comparison, pair, session, &texts, error))
            return false;
    return session->report.parts.all.len ||
           error_set(error, "%s and %s have no step in common", comparison->files[0].name, comparison->files[1].name);
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_COMPARE;
}

const struct use use_compare = {applies, &comparison_report, run};
