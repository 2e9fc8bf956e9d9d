/* renames.c: walks two flame graphs together. A name that is gone and a name that is new are one function if they have
 * the same caller, and either cost the same or are defined on the same line. */
#include "regress/renames.h"

#include "base/intern.h"

/* Of a caller's callees, no more are tried for one name, so that the time stays linear. */
enum { CANDIDATE_LIMIT = 1000 };

struct pairing {
    const struct profile *before, *after;
    uint32_t *partner; /* by function of `before`: its function of `after`, or PROFILE_NONE */
    bool *taken;       /* by function of `after` */
    struct arena scratch;
};

static struct span name_key(const struct profile_function *function, struct arena *arena) {
    return span_of_text(arena_printf(arena, "%d%s", function->kind, function->name));
}

static void pair_by_name(struct pairing *p) {
    struct intern names = {0};
    LIST(uint32_t) named = {0};
    for (uint32_t i = 0; i < p->after->functions.len; i++)
        if (intern_add(&names, &p->scratch, name_key(&p->after->functions.items[i], &p->scratch)) == named.len)
            LIST_PUSH(&p->scratch, &named, i);
    bool *is_kept = ARENA_ARRAY(&p->scratch, bool, named.len);
    for (uint32_t i = 0; i < p->before->functions.len; i++) {
        uint32_t name = intern_find(&names, name_key(&p->before->functions.items[i], &p->scratch));
        p->partner[i] = name < named.len ? named.items[name] : PROFILE_NONE;
        if (name < named.len)
            is_kept[name] = true;
    }
    for (uint32_t i = 0; i < p->after->functions.len; i++)
        p->taken[i] = is_kept[intern_find(&names, name_key(&p->after->functions.items[i], &p->scratch))];
}

/* How much speaks for two functions being one; 0 if too little does. The host's names never change. */
static int evidence(const struct pairing *p, uint32_t old_row, uint32_t new_row) {
    const struct profile_function *old = &p->before->functions.items[old_row],
                                  *new = &p->after->functions.items[new_row];
    if (p->taken[new_row] || old->kind != new->kind || old->kind == WORK_HOST || old->kind == WORK_BUILTIN)
        return 0;
    bool same_self = old->self.of[METRIC_CPU] && old->self.of[METRIC_CPU] == new->self.of[METRIC_CPU];
    bool same_total = old->total.of[METRIC_CPU] && old->total.of[METRIC_CPU] == new->total.of[METRIC_CPU];
    bool same_place = old->place.line && old->place.line ==
                                             new->place.line &&strcmp(p->before->files.items[old->place.file].path,
                                                                      p->after->files.items[new->place.file].path) == 0;
    return (old->calls == new->calls ? same_self + same_total : 0) + same_place;
}

static void pair_among_callees(struct pairing *p, uint32_t function, uint32_t caller) {
    const struct profile_frame *frames = p->after->frames.items;
    int most = 0;
    for (uint32_t callee = caller + 1, tried = 0; callee < frames[caller].end && tried < CANDIDATE_LIMIT;
         callee = frames[callee].end, tried++) {
        int found = evidence(p, function, frames[callee].function);
        if (found > most) {
            most = found;
            p->partner[function] = frames[callee].function;
        }
    }
    if (most)
        p->taken[p->partner[function]] = true;
}

static void pair_by_caller(struct pairing *p) {
    struct intern calls = {0}; /* numbered as the frames of `after` are */
    for (const struct profile_frame *frame = p->after->frames.items; frame < LIST_END(p->after->frames); frame++) {
        uint32_t call[] = {frame->parent, frame->function};
        intern_add(&calls, &p->scratch, SPAN_OF(call));
    }
    uint32_t *twins = ARENA_ARRAY(&p->scratch, uint32_t, p->before->frames.len);
    for (size_t i = 1; i < p->before->frames.len; i++) {
        const struct profile_frame *frame = &p->before->frames.items[i];
        if (twins[frame->parent] != INTERN_ABSENT && p->partner[frame->function] == PROFILE_NONE)
            pair_among_callees(p, frame->function, twins[frame->parent]);
        uint32_t call[] = {twins[frame->parent], p->partner[frame->function]};
        twins[i] = intern_find(&calls, SPAN_OF(call));
    }
}

struct renaming renames_apply(const struct profile *before, const struct profile *after, struct arena *arena) {
    struct pairing p = {.before = before, .after = after};
    p.partner = ARENA_ARRAY(&p.scratch, uint32_t, before->functions.len);
    p.taken = ARENA_ARRAY(&p.scratch, bool, after->functions.len);
    pair_by_name(&p);
    pair_by_caller(&p);

    struct profile *renamed = ARENA_NEW(arena, struct profile);
    struct renaming renaming = {.before = renamed};
    *renamed = *before;
    renamed->functions.items = ARENA_ARRAY(arena, struct profile_function, before->functions.len);
    for (size_t i = 0; i < before->functions.len; i++) {
        struct profile_function function = before->functions.items[i];
        const char *name = p.partner[i] == PROFILE_NONE ? function.name : after->functions.items[p.partner[i]].name;
        if (function.kind == WORK_OWN && strcmp(name, function.name) != 0)
            LIST_PUSH(arena, &renaming.notes,
                      arena_printf(arena, "`%s` is taken to be `%s` under a new name.", name, function.name));
        function.name = name;
        renamed->functions.items[i] = function;
    }
    arena_free(&p.scratch);
    return renaming;
}
