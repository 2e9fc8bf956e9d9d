/* join.c: makes one profile of an upload and a creation.
 * The creation's files, functions and stacks keep their numbers, so all that refers to them holds as it is. The
 * upload's follow, on a frame of their own. */
#include "profile/builder.h"
#include "profile/deployment.h"
#include "profile/fee.h"

#include <stdlib.h>

/* The new numbers of one profile's rows. */
struct rows {
    uint32_t *files, *functions, *stacks;
};

static struct place moved(const struct rows *rows, struct place place) {
    return (struct place){place.file == PROFILE_NONE ? PROFILE_NONE : rows->files[place.file], place.line};
}

/* `base` takes the place of the profile's root. */
static struct rows add_tables(struct tables *tables, const struct profile *from, uint32_t base) {
    struct profile *to = tables->profile;
    struct rows rows = {ARENA_ARRAY(&tables->scratch, uint32_t, from->files.len),
                        ARENA_ARRAY(&tables->scratch, uint32_t, from->functions.len),
                        ARENA_ARRAY(&tables->scratch, uint32_t, from->stacks.len)};
    for (size_t i = 0; i < from->files.len; i++) {
        rows.files[i] = tables_file(tables, from->files.items[i].path, from->files.items[i].own);
        to->files.items[rows.files[i]] = from->files.items[i];
    }
    for (size_t i = 1; i < from->functions.len; i++) {
        const struct profile_function *function = &from->functions.items[i];
        rows.functions[i] = tables_function(tables, function->name, function->kind, moved(&rows, function->place));
        to->functions.items[rows.functions[i]].calls += function->calls;
    }
    for (size_t i = 0; i < from->stacks.len; i++) {
        const struct profile_stack *stack = &from->stacks.items[i];
        rows.stacks[i] = i ? tables_stack(tables, rows.stacks[stack->parent], rows.functions[stack->function],
                                          moved(&rows, stack->place), stack->inlined)
                           : base;
        cost_add(&to->stacks.items[rows.stacks[i]].self, &stack->self);
    }
    for (const struct profile_line *line = from->lines.items; line < LIST_END(from->lines); line++) {
        uint32_t row = tables_line(tables, rows.functions[line->function], moved(&rows, line->place));
        if (row != PROFILE_NONE)
            to->lines.items[row].hits += line->hits;
    }
    return rows;
}

static void add_timeline(struct tables *tables, const struct profile *from, const struct rows *rows) {
    for (size_t i = 0; i < from->timeline.len; i++) {
        struct profile_segment segment = from->timeline.items[i];
        segment.stack = rows->stacks[segment.stack];
        segment.frame = tables->profile->stacks.items[segment.stack].frame;
        LIST_PUSH(tables->arena, &tables->profile->timeline, segment);
    }
}

/* Figures. */

static void add_charge(profile_charges *charges, struct arena *arena, const struct profile_charge *charge) {
    struct profile_charge *sum = charges->items;
    while (sum < LIST_END(*charges) && strcmp(sum->cost_type, charge->cost_type) != 0)
        sum++;
    if (sum == LIST_END(*charges)) {
        LIST_PUSH(arena, charges, *charge);
        return;
    }
    sum->iterations += charge->iterations;
    sum->inputs += charge->inputs;
    sum->cpu += charge->cpu;
    sum->mem += charge->mem;
}

/* Both a write and a TTL start with their key. */
static int by_key(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The constructor may extend the code's life again. */
static bool has_ttl(const struct profile_answer *answer, const char *key_xdr) {
    for (size_t i = 0; i < answer->ttls.len; i++)
        if (strcmp(answer->ttls.items[i].key_xdr, key_xdr) == 0)
            return true;
    return false;
}

static void add_answer(struct profile_answer *answer, struct arena *arena, const struct profile_answer *upload) {
    answer->cpu += upload->cpu;
    answer->mem = MAX(answer->mem, upload->mem);
    for (size_t i = 0; i < upload->charges.len; i++)
        add_charge(&answer->charges, arena, &upload->charges.items[i]);
    for (size_t i = 0; i < upload->writes.len; i++) {
        LIST_PUSH(arena, &answer->writes, upload->writes.items[i]);
        qsort(answer->writes.items, answer->writes.len, sizeof *answer->writes.items, by_key);
    }
    for (size_t i = 0; i < upload->ttls.len; i++) {
        if (!has_ttl(answer, upload->ttls.items[i].key_xdr))
            LIST_PUSH(arena, &answer->ttls, upload->ttls.items[i]);
        qsort(answer->ttls.items, answer->ttls.len, sizeof *answer->ttls.items, by_key);
    }
}

static void add_figures(struct profile *joined, const struct profile *upload) {
    for (enum fee_part part = 0; part < FEE_PART_COUNT; part++) {
        fee_add(&joined->fee, part, upload->fee.parts[part]);
        fee_add(&joined->declared_fee, part, upload->declared_fee.parts[part]);
    }
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        joined->resources[id].used = MAX(joined->resources[id].used, upload->resources[id].used);
    joined->simulated_instructions = MAX(joined->simulated_instructions, upload->simulated_instructions);
}

/* The story. */

/* The upload's one entry is the code, which the creation has too, unless it failed before it came to that. */
static uint32_t add_code_entry(struct profile *joined, struct arena *arena, const struct profile *upload,
                               const struct rows *rows) {
    struct profile_entry code = upload->entries.items[upload->deployment->code_entry];
    code.stack = rows->stacks[code.stack];
    uint32_t row = 0;
    while (row < joined->entries.len && strcmp(joined->entries.items[row].key_xdr, code.key_xdr) != 0)
        row++;
    if (row == joined->entries.len) {
        LIST_PUSH(arena, &joined->entries, code);
        return row;
    }
    struct profile_entry *later = &joined->entries.items[row];
    code.key = later->key;
    code.contract = later->contract;
    code.live_until = later->live_until;
    code.life = later->life;
    code.expires = later->expires;
    code.fee += later->fee;
    code.rent += later->rent;
    *later = code;
    return row;
}

static void add_steps(struct profile *joined, struct arena *arena, const struct profile *upload,
                      const struct profile *create, const struct rows *rows) {
    memset(&joined->trace, 0, sizeof joined->trace);
    for (size_t i = 0; i < upload->trace.len; i++) {
        struct profile_step step = upload->trace.items[i];
        step.stack = rows->stacks[step.stack];
        step.entry = step.entry == PROFILE_NONE ? PROFILE_NONE : joined->deployment->code_entry;
        LIST_PUSH(arena, &joined->trace, step);
    }
    for (size_t i = 0; i < create->trace.len; i++)
        LIST_PUSH(arena, &joined->trace, create->trace.items[i]);
    joined->trace_gap += upload->trace.len;
}

static void add_assumption(struct profile *joined, struct arena *arena, const char *text) {
    for (size_t i = 0; i < joined->assumptions.len; i++)
        if (strcmp(joined->assumptions.items[i], text) == 0)
            return;
    LIST_PUSH(arena, &joined->assumptions, text);
}

static void add_words(struct profile *joined, struct arena *arena, const struct profile *upload,
                      const struct profile *create, const struct rows *rows) {
    memset(&joined->assumptions, 0, sizeof joined->assumptions);
    add_assumption(joined, arena, "Limits hold for each transaction, so each is shown for the one that uses more.");
    const char *outdated = profile_inference_note(create, arena);
    for (size_t i = 0; i < create->assumptions.len; i++) {
        const char *text = create->assumptions.items[i];
        add_assumption(joined, arena,
                       outdated && strcmp(text, outdated) == 0 ? profile_inference_note(joined, arena) : text);
    }
    for (size_t i = 0; i < upload->assumptions.len; i++)
        add_assumption(joined, arena, upload->assumptions.items[i]);
    for (size_t i = 0; i < upload->hints.len; i++)
        LIST_PUSH(arena, &joined->hints, upload->hints.items[i]);
    for (size_t i = 0; i < upload->gaps.len; i++)
        LIST_PUSH(arena, &joined->gaps, upload->gaps.items[i]);
    for (size_t i = 0; i < upload->findings.len; i++) {
        struct profile_finding finding = upload->findings.items[i];
        finding.place = moved(rows, finding.place);
        LIST_PUSH(arena, &joined->findings, finding);
        struct profile_finding *at = LIST_END(joined->findings) - 1;
        for (; at > joined->findings.items && at[-1].saving.fee < finding.saving.fee; at--)
            at[0] = at[-1];
        *at = finding;
    }
}

void profile_join(struct profile *create, const struct profile *upload, struct arena *arena) {
    struct profile before = *create;
    struct tables tables;
    tables_begin(&tables, arena);
    struct rows own_rows = add_tables(&tables, &before, PROFILE_ROOT);
    uint32_t function = tables_function(&tables, "[upload]", WORK_BUILTIN, NO_PLACE);
    tables.profile->functions.items[function].calls = 1;
    struct rows rows = add_tables(&tables, upload, tables_stack(&tables, PROFILE_ROOT, function, NO_PLACE, false));
    tables_summarise(&tables);
    add_timeline(&tables, upload, &rows);
    add_timeline(&tables, &before, &own_rows);

    create->total = tables.profile->total;
    create->files = tables.profile->files;
    create->functions = tables.profile->functions;
    create->lines = tables.profile->lines;
    create->stacks = tables.profile->stacks;
    create->frames = tables.profile->frames;
    create->timeline = tables.profile->timeline;
    create->deployment = arena_copy(arena, upload->deployment, sizeof *upload->deployment);
    create->deployment->create = before.fee;
    create->deployment->code_entry = add_code_entry(create, arena, upload, &rows);
    add_answer(&create->answer, arena, &upload->answer);
    add_figures(create, upload);
    add_steps(create, arena, upload, &before, &rows);
    add_words(create, arena, upload, &before, &rows);
    tables_end(&tables);
}
