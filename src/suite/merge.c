/* merge.c: renumbers each profile's files, functions and stacks into shared tables. */
#include "suite/merge.h"

static struct place moved(struct place place, const uint32_t *files) {
    return place.file == PROFILE_NONE ? place : (struct place){files[place.file], place.line};
}

static const char *copy_of(struct tables *tables, const char *text) {
    return arena_text(tables->arena, span_of_text(text));
}

/* Two contracts may each have a function of one name. */
static uint32_t add_function(struct tables *tables, const struct profile_function *function, struct place place,
                             struct arena *scratch) {
    uint32_t row = tables_function(tables, function->name, function->kind, place);
    if (function->kind != WORK_OWN || place.file == PROFILE_NONE ||
        tables->profile->functions.items[row].place.file == place.file)
        return row;
    const char *name = arena_printf(scratch, "%s (%s)", function->name, tables->profile->files.items[place.file].path);
    return tables_function(tables, name, function->kind, place);
}

static void add_gaps(struct tables *tables, const struct profile *profile) {
    struct profile *sum = tables->profile;
    for (const struct gap *gap = profile->gaps.items; gap < LIST_END(profile->gaps); gap++) {
        bool is_known = false;
        for (size_t i = 0; i < sum->gaps.len; i++)
            is_known |= gap->is_only_fee || !sum->gaps.items[i].is_only_fee;
        if (is_known)
            continue;
        LIST_PUSH(tables->arena, &sum->gaps, (struct gap){copy_of(tables, gap->text), gap->is_only_fee});
        LIST_PUSH(tables->arena, &sum->assumptions, sum->gaps.items[sum->gaps.len - 1].text);
    }
}

static void add_totals(struct tables *tables, const struct profile *profile) {
    struct profile *sum = tables->profile;
    sum->answer.cpu += profile->answer.cpu;
    sum->answer.mem = MAX(sum->answer.mem, profile->answer.mem);
    sum->fee.total += profile->fee.total;
    for (enum fee_part part = 0; part < FEE_PART_COUNT; part++)
        sum->fee.parts[part] += profile->fee.parts[part];
    if (!sum->settings_name)
        sum->settings_name = copy_of(tables, profile->settings_name);
    add_gaps(tables, profile);
}

void merge_add(struct tables *tables, const struct profile *profile, const char *label) {
    struct profile *sum = tables->profile;
    struct arena scratch = {0};
    uint32_t *files = ARENA_ARRAY(&scratch, uint32_t, profile->files.len);
    for (size_t i = 0; i < profile->files.len; i++) {
        const struct profile_file *file = &profile->files.items[i];
        files[i] = tables_file(tables, file->path, file->own);
        struct profile_file *kept = &sum->files.items[files[i]];
        if (file->text && !kept->text)
            *kept = (struct profile_file){kept->path, file->own, file->state, copy_of(tables, file->text)};
    }
    uint32_t *functions = ARENA_ARRAY(&scratch, uint32_t, profile->functions.len);
    uint32_t *stacks = ARENA_ARRAY(&scratch, uint32_t, profile->stacks.len);
    if (label) {
        functions[PROFILE_ROOT] = tables_function(tables, label, WORK_BUILTIN, NO_PLACE);
        sum->functions.items[functions[PROFILE_ROOT]].calls++;
        stacks[PROFILE_ROOT] = tables_stack(tables, PROFILE_ROOT, functions[PROFILE_ROOT], NO_PLACE, false);
    }
    for (size_t i = 1; i < profile->functions.len; i++) {
        const struct profile_function *function = &profile->functions.items[i];
        functions[i] = add_function(tables, function, moved(function->place, files), &scratch);
        sum->functions.items[functions[i]].calls += function->calls;
    }
    for (size_t i = 0; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        if (i != PROFILE_ROOT)
            stacks[i] = tables_stack(tables, stacks[stack->parent], functions[stack->function],
                                     moved(stack->place, files), stack->inlined);
        cost_add(&sum->stacks.items[stacks[i]].self, &stack->self);
    }
    for (const struct profile_line *line = profile->lines.items; line < LIST_END(profile->lines); line++) {
        uint32_t row = tables_line(tables, functions[line->function], moved(line->place, files));
        if (row != PROFILE_NONE)
            sum->lines.items[row].hits += line->hits;
    }
    add_totals(tables, profile);
    arena_free(&scratch);
}

struct profile *merge_finish(struct tables *tables, const char *title) {
    struct profile *sum = tables->profile;
    tables_summarise(tables);
    sum->title = title;
    sum->answer.ok = true;
    sum->settings_name = sum->settings_name ? sum->settings_name : "";
    sum->result = (struct profile_value){"nothing", "null"};
    for (uint32_t i = 0; i < sum->stacks.len; i++) {
        const struct profile_stack *stack = &sum->stacks.items[i];
        if (!cost_is_zero(&stack->self))
            LIST_PUSH(tables->arena, &sum->timeline,
                      (struct profile_segment){.frame = stack->frame, .stack = i, .cost = stack->self});
    }
    return tables_end(tables);
}
