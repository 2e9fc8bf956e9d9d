/* profile.c: builds a profile step by step. */
#include "base/text.h"
#include "profile/builder.h"
#include "profile/figures.h"

#include <inttypes.h>

const char *const file_state_names[FILE_STATE_COUNT] = {"unread", "read", "newer", "missing"};

void builder_assume(struct builder *builder, const char *text) {
    text = text_safe(builder->arena, span_of_text(text));
    for (size_t i = 0; i < builder->profile->assumptions.len; i++)
        if (strcmp(builder->profile->assumptions.items[i], text) == 0)
            return;
    LIST_PUSH(builder->arena, &builder->profile->assumptions, text);
}

uint32_t builder_root_work(struct builder *builder, const char *name) {
    uint32_t function = tables_function(&builder->tables, name, WORK_BUILTIN, NO_PLACE);
    builder->profile->functions.items[function].calls = 1;
    return tables_stack(&builder->tables, PROFILE_ROOT, function, NO_PLACE, false);
}

struct place builder_own_place(const struct builder *builder, uint32_t stack) {
    const struct profile *profile = builder->profile;
    struct place start = NO_PLACE;
    for (; stack != PROFILE_NONE; stack = profile->stacks.items[stack].parent) {
        const struct profile_function *function = &profile->functions.items[profile->stacks.items[stack].function];
        if (function->kind == WORK_OWN && profile->stacks.items[stack].place.line)
            return profile->stacks.items[stack].place;
        if (function->kind == WORK_OWN && !start.line)
            start = function->place;
    }
    return start;
}

const char *profile_inference_note(const struct profile *profile, struct arena *arena) {
    if (!profile->inferred_cpu && !profile->unplaced_cpu)
        return NULL;
    return arena_printf(arena,
                        "%s of the CPU is placed on lines by inference from a debug build, and %s could not be placed. "
                        "Totals are exact.",
                        figure_share(profile->inferred_cpu, profile->answer.cpu).text,
                        figure_share(profile->unplaced_cpu, profile->answer.cpu).text);
}

static void state_approximations(struct builder *builder) {
    const struct profile *profile = builder->profile;
    const struct trace *trace = builder->input->trace;
    const char *inference = profile_inference_note(profile, builder->scratch);
    if (inference)
        builder_assume(builder, inference);
    if (trace->folded)
        builder_assume(builder, "Recursion was folded: some stacks lack the frames between two repeats of a call. Self "
                                "costs are exact.");
    if (trace->overflow || builder->tables.shortened != PROFILE_NONE)
        builder_assume(builder, "There were too many call paths to keep apart: the later ones lack their callers. The "
                                "self costs of functions are exact.");
    if (trace->segments_merged)
        builder_assume(builder, "The shortest stretches of the timeline were merged. Their sums are exact.");
    builder_assume(builder, arena_printf(builder->scratch, "Limits and prices: %s.", profile->settings_name));
}

/* What a brief profile does without. */
static void tell_the_rest(struct builder *builder) {
    const struct profile_input *input = builder->input;
    tables_summarise(&builder->tables);
    if (input->trace->mode == TRACE_TIMELINE)
        builder_make_timeline(builder);
    builder_sum_host_functions(builder);
    builder_list_entries(builder);
    if (input->view.needs & NEED_JOURNAL || !input->result->ok)
        builder_tell_steps(builder);
    if (!input->result->ok)
        builder_name_missing_keys(builder);
}

void builder_run(struct builder *builder, const struct profile_input *input, struct arena *arena) {
    *builder = (struct builder){.input = input, .arena = arena, .scratch = &builder->tables.scratch};
    tables_begin(&builder->tables, arena);
    struct profile *profile = builder->profile = builder->tables.profile;

    for (const struct gap *gap = input->gaps; gap && gap < input->gaps + input->gap_count; gap++) {
        LIST_PUSH(arena, &profile->gaps, (struct gap){text_safe(arena, span_of_text(gap->text)), gap->is_only_fee});
        builder_assume(builder, gap->text);
    }
    profile->has_all_frames = input->view.all_frames;
    builder_copy_answer(builder);
    builder_attribute_trace(builder);
    builder_attribute_resources(builder);
    builder_describe_deployment(builder);
    if (builder_is_brief(builder))
        tables_summarise_briefly(&builder->tables);
    else
        tell_the_rest(builder);
    if (input->view.needs & NEED_SOURCES)
        builder_read_sources(builder);
    state_approximations(builder);
}

struct profile *profile_build(const struct profile_input *input, struct arena *arena) {
    struct builder builder;
    builder_run(&builder, input, arena);
    return tables_end(&builder.tables);
}

void profile_place_cpu_limit(struct profile *profile, const struct profile *stopped) {
    struct place there = stopped->resources[RESOURCE_INSTRUCTIONS].place;
    struct place *here = &profile->resources[RESOURCE_INSTRUCTIONS].place;
    *here = NO_PLACE;
    for (uint32_t file = 0; there.file != PROFILE_NONE && file < profile->files.len; file++)
        if (strcmp(profile->files.items[file].path, stopped->files.items[there.file].path) == 0)
            *here = (struct place){file, there.line};
}

const char *profile_gap(const struct profile *profile, enum metric metric) {
    for (size_t i = 0; i < profile->gaps.len; i++)
        if (metric == METRIC_FEE || !profile->gaps.items[i].is_only_fee)
            return profile->gaps.items[i].text;
    return NULL;
}

bool profile_passed(const struct profile *profile) {
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (profile->resources[i].needed)
            return false;
    return profile->answer.ok;
}

const char *profile_failure_line(const struct profile *profile, struct arena *arena) {
    for (size_t i = 0; i < profile->failure.len; i++) {
        struct place place = profile->failure.items[i].place;
        if (place.line && profile->files.items[place.file].own)
            return arena_printf(arena, "%s, at %s:%" PRIu32, profile->cause, profile->files.items[place.file].path,
                                place.line);
    }
    return arena_text(arena, span_of_text(profile->cause));
}

const char *profile_failure_stack(const struct profile *profile, struct arena *arena) {
    enum { MOST_LEVELS = 8 };
    struct buf text = {0};
    buf_put_text(&text, profile->cause);
    for (size_t i = 0, shown = 0; i < profile->failure.len && shown < MOST_LEVELS; i++) {
        struct profile_level level = profile->failure.items[i];
        const struct profile_function *function = &profile->functions.items[level.function];
        if (function->kind != WORK_OWN || (!level.place.line && shown && profile->lines.len))
            continue;
        buf_put_text(&text, shown++ ? ", called" : ",");
        if (level.place.line)
            buf_printf(&text, " at %s:%" PRIu32, profile->files.items[level.place.file].path, level.place.line);
        buf_printf(&text, " in %s", function->name);
    }
    return (const char *)buf_finish(&text, arena).data;
}
