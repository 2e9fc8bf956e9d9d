/* breakdown.c: sums a profile's stacks into rows. */
#include "regress/breakdown.h"

#include "base/intern.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define HOST_PREFIX "[host] "

enum { SOURCE_WIDTH = 120 };

const struct row_kind_info row_kind_table[ROW_KIND_COUNT] = {
    [ROW_LINE] = {"line", "lines", "Line", "hits"},
    [ROW_FUNCTION] = {"function", "functions", "Function", "calls"},
    [ROW_HOST_CALL] = {"host call", "host_functions", "Host call", "calls"},
};

const struct metric_info *total_info(int total) {
    static const struct metric_info peak = {"peak-memory", "bytes", "Peak memory", RESOURCE_MEM_BYTES};
    return total == TOTAL_PEAK_MEMORY ? &peak : &metric_table[total];
}

int total_named(struct span name) {
    int total = 0;
    while (total < TOTAL_COUNT && !span_is(name, total_info(total)->name))
        total++;
    return total;
}

static const char *copy_trimmed(struct arena *arena, const char *text) {
    return arena_text(arena, text_trim(span_of_text(text)));
}

/* As in the profile, a stack's cost goes to the innermost line of the user's. The work of entering another contract
 * also counts in its own rows, such as [instantiate], since it grows with the callee and not with the line. */
static void sum_stacks(const struct profile *profile, enum entering entering, struct row *functions, struct row *lines,
                       struct arena *scratch) {
    struct intern places = {0};
    for (size_t i = 0; i < profile->lines.len; i++)
        intern_add(&places, scratch, SPAN_OF(profile->lines.items[i].place));
    uint32_t *line_of = ARENA_ARRAY(scratch, uint32_t, profile->stacks.len);
    bool *is_entering = ARENA_ARRAY(scratch, bool, profile->stacks.len);
    for (size_t i = 0; i < profile->stacks.len; i++) {
        const struct profile_stack *stack = &profile->stacks.items[i],
                                   *parent = &profile->stacks.items[i ? stack->parent : 0];
        enum work_kind kind = profile->functions.items[stack->function].kind;
        if (kind == WORK_OWN && stack->place.line) {
            line_of[i] = intern_find(&places, SPAN_OF(stack->place));
        } else {
            line_of[i] = i ? line_of[stack->parent] : INTERN_ABSENT;
            is_entering[i] =
                i && (is_entering[stack->parent] || (kind == WORK_BUILTIN && !parent->place.line &&
                                                     profile->functions.items[parent->function].kind == WORK_OWN));
        }
        bool is_on_line = line_of[i] != INTERN_ABSENT && (!is_entering[i] || entering == ENTERING_ON_LINES);
        if (is_on_line)
            cost_add(&lines[line_of[i]].cost, &stack->self);
        else
            cost_add(&functions[stack->function].unplaced, &stack->self);
        if (!is_on_line || is_entering[i])
            cost_add(&functions[stack->function].cost, &stack->self);
    }
}

/* Reads through the files as their lines come, which is in order. */
struct source_cursor {
    struct place place;
    const char *text;
};

static const char *source_at(const struct profile *profile, struct source_cursor *cursor, struct place place,
                             struct arena *arena) {
    const struct profile_file *file = &profile->files.items[place.file];
    if (cursor->place.file != place.file)
        *cursor = (struct source_cursor){{place.file, 1}, file->text ? file->text : ""};
    for (; cursor->place.line < place.line && *cursor->text; cursor->place.line++) {
        cursor->text += strcspn(cursor->text, "\n");
        cursor->text += *cursor->text != '\0';
    }
    struct buf text = {0};
    text_put_cut(&text, text_trim(span_make(cursor->text, strcspn(cursor->text, "\n"))), SOURCE_WIDTH);
    return (const char *)buf_finish(&text, arena).data;
}

void row_name_function(struct row *row, const struct profile_function *function, struct arena *arena) {
    bool is_host = span_starts_with(span_of_text(function->name), HOST_PREFIX);
    row->kind = is_host ? ROW_HOST_CALL : ROW_FUNCTION;
    row->name = copy_trimmed(arena, function->name + (is_host ? strlen(HOST_PREFIX) : 0));
    row->file = row->text = "";
    row->count = function->calls;
    if (is_host)
        row->cost = function->self;
}

struct breakdown *breakdown_with(const struct profile *profile, const char *name, enum entering entering,
                                 struct arena *arena) {
    struct breakdown *breakdown = ARENA_NEW(arena, struct breakdown);
    breakdown->name = text_safe(arena, span_of_text(name));
    memcpy(breakdown->totals, profile->total.of, sizeof profile->total.of);
    breakdown->totals[TOTAL_PEAK_MEMORY] = profile->answer.mem;
    for (int total = 0; total < TOTAL_COUNT; total++)
        breakdown->bounds |= (unsigned)(profile_gap(profile, total_metric(total)) != NULL) << total;

    breakdown->rows.capacity = profile->functions.len + profile->lines.len;
    breakdown->rows.items = arena_alloc(arena, breakdown->rows.capacity * sizeof(struct row));

    struct arena scratch = {0};
    struct row *functions = ARENA_ARRAY(&scratch, struct row, profile->functions.len + profile->lines.len),
               *lines = functions + profile->functions.len;
    const char **paths = ARENA_ARRAY(&scratch, const char *, profile->files.len);
    sum_stacks(profile, entering, functions, lines, &scratch);
    for (size_t i = 0; i < profile->functions.len; i++)
        row_name_function(&functions[i], &profile->functions.items[i], arena);
    for (size_t i = 0; i < profile->files.len; i++)
        paths[i] = copy_trimmed(arena, profile->files.items[i].path);

    struct source_cursor cursor = {NO_PLACE, ""};
    for (size_t i = 0; i < profile->lines.len; i++) {
        const struct profile_line *line = &profile->lines.items[i];
        struct place start = profile->functions.items[line->function].place;
        if (cost_is_zero(&lines[i].cost))
            continue;
        cost_add(&functions[line->function].cost, &lines[i].cost);
        LIST_PUSH(arena, &breakdown->rows,
                  (struct row){.kind = ROW_LINE,
                               .name = functions[line->function].name,
                               .file = paths[line->place.file],
                               .line = line->place.line,
                               .offset = (int64_t)line->place.line - (start.file == line->place.file ? start.line : 0),
                               .text = source_at(profile, &cursor, line->place, arena),
                               .is_stale = profile->files.items[line->place.file].state == FILE_NEWER,
                               .count = line->hits,
                               .cost = lines[i].cost});
    }
    for (size_t i = 0; i < profile->functions.len; i++)
        if (!cost_is_zero(&functions[i].cost))
            LIST_PUSH(arena, &breakdown->rows, functions[i]);
    arena_free(&scratch);
    breakdown_sort(breakdown);
    return breakdown;
}

static int by_function_and_place(const void *left, const void *right) {
    const struct row *a = left, *b = right;
    int order = ORDER(a->kind == ROW_HOST_CALL, b->kind == ROW_HOST_CALL);
    order = order ? order : strcmp(a->name, b->name);
    order = order ? order : ORDER(a->kind == ROW_LINE, b->kind == ROW_LINE);
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : ORDER(a->offset, b->offset);
    return order ? order : ORDER(a->cost.of[METRIC_CPU], b->cost.of[METRIC_CPU]);
}

void breakdown_sort(struct breakdown *breakdown) {
    if (breakdown->rows.len)
        qsort(breakdown->rows.items, breakdown->rows.len, sizeof(struct row), by_function_and_place);
}

const char *row_label(const struct row *row, struct arena *arena) {
    if (row->kind != ROW_LINE)
        return row->name;
    return row->line ? arena_printf(arena, "%s:%" PRIu32, row->file, row->line) : row->file;
}

bool breakdown_has_lines(const struct breakdown *breakdown) {
    for (size_t i = 0; i < breakdown->rows.len; i++)
        if (breakdown->rows.items[i].kind == ROW_LINE)
            return true;
    return false;
}
