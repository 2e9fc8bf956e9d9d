/* comparison_read.c: reads two profiles to be compared. A saving means little if the call no longer does the same, so
 * that is noted first. */
#include "regress/comparison.h"
#include "regress/renames.h"

#define NOTE(notes, arena, ...) LIST_PUSH(arena, notes, arena_printf(arena, __VA_ARGS__))

static void note_faults(word_list *notes, const char *path, const struct profile *profile, struct arena *arena) {
    if (!profile->answer.ok)
        NOTE(notes, arena, "In %s, %s failed: its costs are those up to the failure. The cause: %s", path,
             profile->title, profile->cause);
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (profile->resources[id].needed)
            NOTE(notes, arena, "In %s, %s passed the network's limit on %s.", path, profile->title,
                 resource_table[id].label);
    if (profile->refusal)
        NOTE(notes, arena, "In %s, %s is refused. %s", path, profile->title, profile->refusal);
    if (!profile_is_complete(profile))
        NOTE(notes, arena, "In %s, %s leaves work out, so its costs are lower bounds.", path, profile->title);
}

static void note_answers(word_list *notes, const struct profile *before, const struct profile *after,
                         struct arena *arena) {
    const struct profile_answer *old = &before->answer, *new = &after->answer;
    if (!old->result_xdr || !new->result_xdr)
        return;
    if (strcmp(old->result_xdr, new->result_xdr) != 0)
        NOTE(notes, arena, "The results of %s differ: it returned %.200s, and now returns %.200s.", after->title,
             before->result.text ? before->result.text : old->result_xdr,
             after->result.text ? after->result.text : new->result_xdr);
    size_t same = 0, fewest = MIN(old->events_xdr.len, new->events_xdr.len);
    while (same < fewest && strcmp(old->events_xdr.items[same], new->events_xdr.items[same]) == 0)
        same++;
    if (same < MAX(old->events_xdr.len, new->events_xdr.len))
        NOTE(notes, arena, "The events of %s differ, from number %zu on: it had %zu, and now has %zu.", after->title,
             same + 1, old->events_xdr.len, new->events_xdr.len);
}

static void note_settings(word_list *notes, const char *before, const char *after, struct arena *arena) {
    if (before && after && strcmp(before, after) != 0)
        NOTE(notes, arena, "The settings were %s, and are now %s. That alone can change any line's cost.", before,
             after);
}

bool comparison_read(const struct comparison *comparison, const struct pair *pair, const struct profile *profiles[2],
                     word_list *notes, struct arena *arena, struct error *error) {
    const struct saved *files = comparison->files;
    for (int i = 0; i < 2; i++) {
        profiles[i] = NULL;
        if (pair->sides[i] && !(profiles[i] = saved_read(&files[i], pair->sides[i], comparison->folding, arena, error)))
            return false;
        if (profiles[i])
            note_faults(notes, files[i].name, profiles[i], arena);
    }
    if (!profiles[0] || !profiles[1])
        return true;
    note_answers(notes, profiles[0], profiles[1], arena);
    note_settings(notes, profiles[0]->settings_name, profiles[1]->settings_name, arena);
    if (files[0].is_folded != files[1].is_folded) {
        profiles[files[0].is_folded] = saved_as_folded(profiles[files[0].is_folded], comparison->folding, arena);
        NOTE(notes, arena, "Folded stacks have no lines and one metric. Compare two JSON profiles to see the rest.");
    }
    if (comparison->folding.only_leaves) /* a renamed function is known by its caller */
        return true;
    struct renaming renaming = renames_apply(profiles[0], profiles[1], arena);
    profiles[0] = renaming.before;
    for (size_t i = 0; i < renaming.notes.len; i++)
        NOTE(notes, arena, "%s%s%s", pair->step ? pair->step : "", pair->step ? ": " : "", renaming.notes.items[i]);
    return true;
}
