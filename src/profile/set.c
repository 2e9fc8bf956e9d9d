/* set.c: sets of named profiles. */
#include "profile/set.h"

#include "base/text.h"

struct named_profile *set_add(struct profile_set *set, const char *name, const struct profile *profile,
                              struct arena *arena) {
    const char *stem = text_file_name(arena, span_of_text(name ? name : "")), *unique = stem;
    uint32_t first = intern_add(&set->names, arena, span_of_text(stem));
    for (uint32_t number = first; number < set->all.len; number = intern_add(&set->names, arena, span_of_text(unique)))
        unique = arena_printf(arena, "%s.%zu", stem, ++set->all.items[first].namesakes + 1);
    LIST_PUSH(arena, &set->all, (struct named_profile){.name = name ? unique : NULL, .profile = profile});
    return &set->all.items[set->all.len - 1];
}

const struct named_profile *set_find(const struct profile_set *set, const char *name) {
    uint32_t number = intern_find(&set->names, span_of_text(name ? name : ""));
    return number == INTERN_ABSENT ? NULL : &set->all.items[number];
}

struct profile *profile_summary(const struct profile *profile, struct arena *arena) {
    struct profile *summary = ARENA_NEW(arena, struct profile);
    *summary = (struct profile){
        .title = arena_text(arena, span_of_text(profile->title)),
        .answer = {.ok = profile->answer.ok, .cpu = profile->answer.cpu, .mem = profile->answer.mem},
        .refusal = profile->refusal ? arena_text(arena, span_of_text(profile->refusal)) : NULL,
        .total = profile->total,
        .simulated_instructions = profile->simulated_instructions,
        .fee = profile->fee,
        .declared_fee = profile->declared_fee,
    };
    for (enum resource id = 0; id < RESOURCE_COUNT; id++) {
        summary->resources[id] = profile->resources[id];
        summary->resources[id].place = NO_PLACE;
    }
    for (const struct gap *gap = profile->gaps.items; gap < LIST_END(profile->gaps); gap++)
        LIST_PUSH(arena, &summary->gaps, (struct gap){arena_text(arena, span_of_text(gap->text)), gap->is_only_fee});
    return summary;
}
