/* compare.c: `compare`, which pairs the profiles of two saved files. */
#include "base/file.h"
#include "base/notice.h"
#include "base/suggest.h"
#include "regress/comparison.h"
#include "regress/renames.h"
#include "regress/saved.h"
#include "uses/use.h"

static bool has_steps(const struct saved *saved) {
    return saved->profiles.all.items[0].name;
}

/* Leaves one profile, which no longer counts as a step. */
static bool choose_step(struct saved *saved, const char *path, const char *only, struct arena *arena,
                        struct error *error) {
    struct profile_set steps = saved->profiles;
    if (!has_steps(saved))
        return true;
    const struct named_profile *found = only ? set_find(&steps, only) : steps.all.len == 1 ? steps.all.items : NULL;
    if (found) {
        saved->profiles = (struct profile_set){0};
        return set_add(&saved->profiles, NULL, found->profile, arena);
    }
    if (!only)
        return error_set(error, "%s has several steps, and the other file one profile: choose with --only", path);
    struct suggestion best = {.typed = span_of_text(only)};
    for (size_t i = 0; i < steps.all.len; i++)
        suggest_offer(&best, span_of_text(steps.all.items[i].name));
    return error_set(error, "%s has no step `%s`%s", path, only, suggest_text(&best));
}

static void pair_steps(struct comparison *comparison, const struct profile_set *before, const struct profile_set *after,
                       struct arena *arena) {
    for (int has_both = 1; has_both >= 0; has_both--) {
        for (const struct named_profile *step = after->all.items; step < LIST_END(after->all); step++) {
            const struct named_profile *old = set_find(before, step->name);
            if ((old != NULL) == has_both)
                LIST_PUSH(
                    arena, &comparison->pairs,
                    (struct pair){.step = step->name, .before = old ? old->profile : NULL, .after = step->profile});
        }
    }
    for (const struct named_profile *step = before->all.items; step < LIST_END(before->all); step++)
        if (!set_find(after, step->name))
            LIST_PUSH(arena, &comparison->pairs, (struct pair){.step = step->name, .before = step->profile});
}

/* Both sides must hold the same kind of figures: where one has only folded stacks, so has the other. */
static void level(struct comparison *comparison, struct saved sides[2], enum metric metric, struct arena *arena) {
    for (int i = 0; i < 2; i++) {
        struct named_profile *first = sides[i].profiles.all.items;
        if (sides[i].is_folded || !sides[!i].is_folded)
            continue;
        first->profile = saved_as_folded(first->profile, metric, arena);
        LIST_PUSH(arena, &comparison->notes,
                  "Folded stacks have no lines and one metric. Compare two JSON profiles to see the rest.");
    }
}

#define NOTE(comparison, arena, ...) LIST_PUSH(arena, &(comparison)->notes, arena_printf(arena, __VA_ARGS__))

static void note_faults(struct comparison *comparison, const char *path, const struct profile *profile,
                        struct arena *arena) {
    if (!profile->answer.ok)
        NOTE(comparison, arena, "In %s, %s failed: its costs are those up to the failure. The cause: %s", path,
             profile->title, profile->cause);
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (profile->resources[id].needed)
            NOTE(comparison, arena, "In %s, %s passed the network's limit on %s.", path, profile->title,
                 resource_table[id].label);
    if (!profile_is_complete(profile))
        NOTE(comparison, arena, "In %s, %s leaves work out, so its costs are lower bounds.", path, profile->title);
}

static void note_answers(struct comparison *comparison, const struct profile *before, const struct profile *after,
                         struct arena *arena) {
    const struct profile_answer *old = &before->answer, *new = &after->answer;
    if (!old->result_xdr || !new->result_xdr)
        return;
    if (strcmp(old->result_xdr, new->result_xdr) != 0)
        NOTE(comparison, arena, "The results of %s differ: it returned %.200s, and now returns %.200s.", after->title,
             before->result.text ? before->result.text : old->result_xdr,
             after->result.text ? after->result.text : new->result_xdr);
    size_t same = 0, fewest = MIN(old->events_xdr.len, new->events_xdr.len);
    while (same < fewest && strcmp(old->events_xdr.items[same], new->events_xdr.items[same]) == 0)
        same++;
    if (same < MAX(old->events_xdr.len, new->events_xdr.len))
        NOTE(comparison, arena, "The events of %s differ, from number %zu on: it had %zu, and now has %zu.",
             after->title, same + 1, old->events_xdr.len, new->events_xdr.len);
}

/* A saving means little if the call no longer does the same. */
static void note_endings(struct comparison *comparison, const struct saved sides[2], struct arena *arena) {
    for (int i = 0; i < 2; i++)
        for (size_t j = 0; j < sides[i].profiles.all.len; j++)
            note_faults(comparison, comparison->paths[i], sides[i].profiles.all.items[j].profile, arena);
    for (const struct named_profile *step = sides[1].profiles.all.items; step < LIST_END(sides[1].profiles.all); step++)
        if (set_find(&sides[0].profiles, step->name))
            note_answers(comparison, set_find(&sides[0].profiles, step->name)->profile, step->profile, arena);
}

static bool load(struct comparison *comparison, const struct session *session, struct error *error) {
    struct arena *arena = session->arena;
    const char *only = session->job.only, *const *paths = session->options->operands.items;
    enum metric metric = session->metric == METRIC_COUNT ? METRIC_CPU : session->metric;
    struct saved sides[2];
    for (int i = 0; i < 2; i++) {
        comparison->paths[i] = file_name(paths[i]);
        if (!saved_load(&sides[i], paths[i], metric, arena, error))
            return false;
    }
    bool had_steps[] = {has_steps(&sides[0]), has_steps(&sides[1])};
    if (only && !had_steps[0] && !had_steps[1])
        return error_set(error, "--only chooses a step of a run's JSON, and each of these files has one profile");
    for (int i = 0; i < 2; i++) {
        const struct profile_set *set = &sides[i].profiles;
        if ((only || !had_steps[!i]) && !choose_step(&sides[i], comparison->paths[i], only, arena, error))
            return false;
        if (sides[i].is_folded && set->all.items[0].profile->stacks.len == 1)
            notice(NOTICE_WARNING, "%s has no stacks", comparison->paths[i]);
    }
    note_endings(comparison, sides, arena);
    level(comparison, sides, metric, arena);
    pair_steps(comparison, &sides[0].profiles, &sides[1].profiles, arena);
    return true;
}

static void follow_renames(struct comparison *comparison, struct pair *pair, struct arena *arena) {
    struct renaming renaming = renames_apply(pair->before, pair->after, arena);
    pair->before = renaming.before;
    for (size_t i = 0; i < renaming.notes.len; i++)
        LIST_PUSH(arena, &comparison->notes,
                  arena_printf(arena, "%s%s%s", pair->step ? pair->step : "", pair->step ? ": " : "",
                               renaming.notes.items[i]));
}

static bool run(struct session *session, struct error *error) {
    struct arena *arena = session->arena;
    struct report *report = &session->report;
    struct comparison *comparison = ARENA_NEW(arena, struct comparison);
    report->data = comparison;
    if (!load(comparison, session, error))
        return false;
    for (struct pair *pair = comparison->pairs.items; pair < LIST_END(comparison->pairs); pair++) {
        struct difference *difference = &pair->difference;
        if (pair->before && pair->after)
            follow_renames(comparison, pair, arena);
        difference->before = pair->before ? breakdown_of(pair->before, "", arena) : NULL;
        difference->after = pair->after ? breakdown_of(pair->after, "", arena) : NULL;
        difference->metric =
            session->metric == METRIC_COUNT ? difference_metric(difference, EITHER_WAY) : session->metric;
        if (pair->before && pair->after) {
            difference->changes = changes_between(difference->before, difference->after, arena);
            difference->is_uneven = only_one_has_lines(difference->before, difference->after);
            set_add(&report->parts, pair->step, pair->after, arena);
        }
    }
    return report->parts.all.len ||
           error_set(error, "%s and %s have no step in common", comparison->paths[0], comparison->paths[1]);
}

static bool applies(const struct options *options) {
    return options->command == COMMAND_COMPARE;
}

const struct use use_compare = {applies, &comparison_report, run};
