/* summary.c: sums the stacks by frame, by function and by line.
 *
 * A parent comes before its children, so a pass backwards sums subtrees and a pass forwards hands things down: nothing
 * recurses. In preorder a subtree is a range, which is how a function or a line is counted once for each stack. */
#include "profile/tables.h"

#include <stdlib.h>

struct node {
    uint32_t parent;
    uint32_t size;     /* of the subtree */
    uint32_t position; /* in preorder */
};

/* Numbers a tree in preorder. `order` lists all its nodes, and siblings keep that order; null stands for 0, 1, 2... */
static void number_in_preorder(struct node *nodes, uint32_t count, const uint32_t *order, struct arena *scratch) {
    for (uint32_t i = count; i--;) {
        nodes[i].size++;
        if (i)
            nodes[nodes[i].parent].size += nodes[i].size;
    }
    uint32_t *placed = ARENA_ARRAY(scratch, uint32_t, count); /* how many descendants have a position so far */
    for (uint32_t i = 0; i < count; i++) {
        struct node *node = &nodes[order ? order[i] : i];
        if (node == nodes)
            continue;
        node->position = 1 + placed[node->parent];
        placed[node->parent] += node->size;
    }
    for (uint32_t i = 1; i < count; i++)
        nodes[i].position += nodes[nodes[i].parent].position;
}

struct named {
    const char *name;
    uint32_t row;
};

static int by_name(const void *left, const void *right) {
    const struct named *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : ORDER(a->row, b->row);
}

/* The numbers of `count` frames in order of their functions' names. Only the functions are compared. */
static uint32_t *order_by_name(struct tables *tables, const uint32_t *function_of, uint32_t count) {
    const struct profile *profile = tables->profile;
    struct named *names = ARENA_ARRAY(&tables->scratch, struct named, profile->functions.len);
    for (uint32_t i = 0; i < profile->functions.len; i++)
        names[i] = (struct named){profile->functions.items[i].name, i};
    qsort(names, profile->functions.len, sizeof *names, by_name);

    uint32_t *next = ARENA_ARRAY(&tables->scratch, uint32_t, profile->functions.len);
    for (uint32_t i = 0; i < count; i++)
        next[function_of[i]]++;
    for (uint32_t i = 0, start = 0; i < profile->functions.len; i++) {
        uint32_t frames = next[names[i].row];
        next[names[i].row] = start;
        start += frames;
    }
    uint32_t *order = ARENA_ARRAY(&tables->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[next[function_of[i]]++] = i;
    return order;
}

/* Gives each stack its frame, and each frame its position in the tree. */
static void make_frames(struct tables *tables) {
    struct profile *profile = tables->profile;
    struct profile_stack *stacks = profile->stacks.items;
    struct node *nodes = ARENA_ARRAY(&tables->scratch, struct node, profile->stacks.len);
    uint32_t *function_of = ARENA_ARRAY(&tables->scratch, uint32_t, profile->stacks.len);
    struct numbering distinct = {0};
    numbering_reserve(&distinct, &tables->scratch, profile->stacks.len);
    for (size_t i = 0; i < profile->stacks.len; i++) {
        uint32_t key[] = {i ? stacks[stacks[i].parent].frame : PROFILE_NONE, stacks[i].function};
        stacks[i].frame = numbering_add(&distinct, &tables->scratch, key[0], key[1]);
        nodes[stacks[i].frame].parent = key[0];
        function_of[stacks[i].frame] = key[1];
    }
    uint32_t count = distinct.count;
    number_in_preorder(nodes, count, order_by_name(tables, function_of, count), &tables->scratch);

    struct profile_frame *frames = ARENA_ARRAY(tables->arena, struct profile_frame, count);
    for (uint32_t i = 0; i < count; i++) {
        struct profile_frame *frame = &frames[nodes[i].position];
        frame->parent = i ? nodes[nodes[i].parent].position : PROFILE_NONE;
        frame->function = function_of[i];
        frame->depth = i ? frames[frame->parent].depth + 1 : 0;
        frame->end = nodes[i].position + nodes[i].size;
        frame->place = profile->functions.items[frame->function].place;
    }
    for (size_t i = 0; i < profile->stacks.len; i++)
        stacks[i].frame = nodes[stacks[i].frame].position;
    profile->frames.items = frames;
    profile->frames.len = profile->frames.capacity = count;
}

static void sum_frames(struct tables *tables, const struct cost *totals) {
    struct profile *profile = tables->profile;
    uint64_t *most_cpu = ARENA_ARRAY(&tables->scratch, uint64_t, profile->frames.len);
    for (size_t i = 0; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        struct profile_frame *frame = &profile->frames.items[stack->frame];
        cost_add(&frame->self, &stack->self);
        cost_add(&frame->total, &totals[i]);
        if (stack->place.line && totals[i].of[METRIC_CPU] > most_cpu[stack->frame]) {
            most_cpu[stack->frame] = totals[i].of[METRIC_CPU];
            frame->place = stack->place;
        }
    }
}

static void sum_functions(struct tables *tables) {
    struct profile *profile = tables->profile;
    uint32_t *counted_until = ARENA_ARRAY(&tables->scratch, uint32_t, profile->functions.len);
    for (uint32_t i = 0; i < profile->frames.len; i++) {
        const struct profile_frame *frame = &profile->frames.items[i];
        struct profile_function *function = &profile->functions.items[frame->function];
        cost_add(&function->self, &frame->self);
        if (i >= counted_until[frame->function]) {
            cost_add(&function->total, &frame->total);
            counted_until[frame->function] = frame->end;
        }
    }
}

static void sum_line_totals(struct tables *tables, const uint32_t *line_of, const struct cost *totals) {
    struct profile *profile = tables->profile;
    uint32_t count = (uint32_t)profile->stacks.len;
    struct node *nodes = ARENA_ARRAY(&tables->scratch, struct node, count);
    for (uint32_t i = 0; i < count; i++)
        nodes[i].parent = profile->stacks.items[i].parent;
    number_in_preorder(nodes, count, NULL, &tables->scratch);
    uint32_t *stack_at = ARENA_ARRAY(&tables->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        stack_at[nodes[i].position] = i;

    uint32_t *counted_until = ARENA_ARRAY(&tables->scratch, uint32_t, profile->lines.len);
    for (uint32_t position = 0; position < count; position++) {
        uint32_t stack = stack_at[position], line = line_of[stack];
        if (line != PROFILE_NONE && position >= counted_until[line]) {
            cost_add(&profile->lines.items[line].total, &totals[stack]);
            counted_until[line] = position + nodes[stack].size;
        }
    }
}

static void sum_lines(struct tables *tables, const struct cost *totals) {
    struct profile *profile = tables->profile;
    uint32_t *line_of = ARENA_ARRAY(&tables->scratch, uint32_t, profile->stacks.len);
    uint32_t *innermost = ARENA_ARRAY(&tables->scratch, uint32_t, profile->stacks.len);
    for (size_t i = 0; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        line_of[i] = tables_line(tables, stack->function, stack->place);
        innermost[i] = i && line_of[i] == PROFILE_NONE ? innermost[stack->parent] : line_of[i];
        if (innermost[i] != PROFILE_NONE)
            cost_add(&profile->lines.items[innermost[i]].self, &stack->self);
    }
    if (profile->lines.len)
        sum_line_totals(tables, line_of, totals);
}

struct sorted_line {
    const char *path;
    struct profile_line line;
};

static int by_place(const void *left, const void *right) {
    const struct sorted_line *a = left, *b = right;
    if (a->line.place.file == b->line.place.file)
        return ORDER(a->line.place.line, b->line.place.line);
    return by_name(&(struct named){a->path, a->line.place.file}, &(struct named){b->path, b->line.place.file});
}

static void sort_lines(struct tables *tables) {
    struct profile *profile = tables->profile;
    struct profile_line *lines = profile->lines.items;
    struct sorted_line *sorted = ARENA_ARRAY(&tables->scratch, struct sorted_line, profile->lines.len);
    for (size_t i = 0; i < profile->lines.len; i++)
        sorted[i] = (struct sorted_line){profile->files.items[lines[i].place.file].path, lines[i]};
    qsort(sorted, profile->lines.len, sizeof *sorted, by_place);
    for (size_t i = 0; i < profile->lines.len; i++)
        lines[i] = sorted[i].line;
}

void tables_summarise(struct tables *tables) {
    struct profile *profile = tables->profile;
    struct cost *totals = ARENA_ARRAY(&tables->scratch, struct cost, profile->stacks.len);
    for (size_t i = profile->stacks.len; i--;) {
        const struct profile_stack *stack = &profile->stacks.items[i];
        cost_add(&totals[i], &stack->self);
        cost_add(i ? &totals[stack->parent] : &profile->total, &totals[i]);
    }
    make_frames(tables);
    sum_frames(tables, totals);
    sum_functions(tables);
    sum_lines(tables, totals);
    sort_lines(tables);
}

void tables_summarise_briefly(struct tables *tables) {
    struct profile *profile = tables->profile;
    for (const struct profile_stack *stack = profile->stacks.items; stack < LIST_END(profile->stacks); stack++) {
        cost_add(&profile->total, &stack->self);
        cost_add(&profile->functions.items[stack->function].self, &stack->self);
        tables_line(tables, stack->function, stack->place);
    }
    sort_lines(tables);
}
