/* merge.c: merges findings as calls stream by. */
#include "advice/merge.h"

#include "advice/finding.h"

#include <inttypes.h>
#include <stdlib.h>

struct pair {
    uint32_t function, finding; /* PROFILE_NONE for all of the function's calls */
};

static const char *copy(struct arena *arena, const char *text) {
    return text ? arena_text(arena, span_of_text(text)) : NULL;
}

static uint32_t key_of(struct merger *merger, struct arena *arena, const char *text) {
    uint32_t key = intern_add(&merger->keys, arena, span_of_text(text));
    if (key == merger->owners.len)
        LIST_PUSH(arena, &merger->owners, PROFILE_NONE);
    return key;
}

static void count(struct merger *merger, struct arena *arena, struct pair pair) {
    uint32_t index = intern_add(&merger->pairs, arena, SPAN_OF(pair));
    if (index == merger->counts.len)
        LIST_PUSH(arena, &merger->counts, 0);
    merger->counts.items[index]++;
}

/* The index of the merged finding that this one belongs to, which may be new and zeroed. */
static uint32_t index_of(struct merger *merger, struct arena *arena, const struct profile_finding *finding,
                         const char *file) {
    struct buf text = {0};
    buf_printf(&text, "%d %s of %s", finding->may_be_chance, finding->kind, finding->subject);
    uint32_t subject = key_of(merger, arena, buf_text(&text)), line = subject;
    text.len = 0;
    buf_printf(&text, "%d %s at %s:%" PRIu32, finding->may_be_chance, finding->kind, file ? file : "",
               finding->place.line);
    if (finding->place.line)
        line = key_of(merger, arena, buf_text(&text));
    buf_free(&text);

    uint32_t *owners = merger->owners.items, index = MIN(owners[subject], owners[line]);
    if (index == PROFILE_NONE) {
        index = (uint32_t)merger->all.len;
        LIST_PUSH(arena, &merger->all, (struct merged_finding){0});
    }
    return owners[subject] = owners[line] = index;
}

void merger_add(struct merger *merger, struct arena *arena, const struct profile *profile, const char *id,
                const char *function) {
    if (!profile->answer.ok)
        return;
    uint32_t function_key = key_of(merger, arena, function);
    count(merger, arena, (struct pair){function_key, PROFILE_NONE});
    struct arena scratch = {0};
    struct intern seen = {0};
    for (const struct profile_finding *at = profile->findings.items; at < LIST_END(profile->findings); at++) {
        const char *file = at->place.file == PROFILE_NONE ? NULL : profile->files.items[at->place.file].path;
        uint32_t index = index_of(merger, arena, at, file);
        size_t seen_before = seen.keys.len;
        if (intern_add(&seen, &scratch, SPAN_OF(index)) < seen_before)
            continue;
        count(merger, arena, (struct pair){function_key, index});
        struct merged_finding *merged = &merger->all.items[index];
        if (merged->calls++ && saving_compare(at->saving, merged->finding.saving) >= 0)
            continue;
        *merged = (struct merged_finding){*at,
                                          copy(arena, file),
                                          at->place.line,
                                          copy(arena, id),
                                          copy(arena, function),
                                          {profile->answer.cpu, profile->fee.total},
                                          merged->calls};
        merged->finding.subject = copy(arena, at->subject);
        merged->finding.message = copy(arena, at->message);
        merged->finding.place = NO_PLACE;
    }
    arena_free(&scratch);
}

static int by_saving(const void *left, const void *right) {
    const struct merged_finding *a = left, *b = right;
    int order = saving_compare(a->finding.saving, b->finding.saving);
    return order ? order : strcmp(a->finding.message, b->finding.message);
}

/* A test often sets a value that is set already, or moves an amount of 0. So what may be chance is held against the
 * code only if over half of some function's calls have it. */
merged_findings merger_finish(const struct merger *merger, struct arena *arena) {
    bool *is_usual = ARENA_ARRAY(arena, bool, merger->all.len);
    for (size_t i = 0; i < merger->counts.len; i++) {
        struct pair pair = *(const struct pair *)merger->pairs.keys.items[i].data, all = {pair.function, PROFILE_NONE};
        if (pair.finding != PROFILE_NONE)
            is_usual[pair.finding] |=
                2 * merger->counts.items[i] > merger->counts.items[intern_find(&merger->pairs, SPAN_OF(all))];
    }
    merged_findings kept = {0};
    for (size_t i = 0; i < merger->all.len; i++)
        if (is_usual[i] || !merger->all.items[i].finding.may_be_chance)
            LIST_PUSH(arena, &kept, merger->all.items[i]);
    if (kept.len)
        qsort(kept.items, kept.len, sizeof *kept.items, by_saving);
    return kept;
}
