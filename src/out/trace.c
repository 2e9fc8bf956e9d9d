/* trace.c: the call as a tree of its steps, in order, with a cost and a line on each. */
#include "out/story.h"
#include "profile/figures.h"
#include "profile/story.h"

enum { LEAST_NUMBER_WIDTH = 12, GAP = 2, INDENT = 2, DEEPEST_INDENT = 40, LAST_STEPS = 8, LEAST_TEXT_WIDTH = 30 };

/* A loop's rounds fold into the first if there are enough, or two that read the same. A round has at most this many
 * steps, not counting those inside them. */
enum { LONGEST_ROUND = 16 };

/* A step, which stands for `times` like it. */
struct row {
    const struct profile_step *step;
    uint64_t first, fee; /* the two columns */
    uint64_t times;
    bool varies;      /* they do not all read the same */
    bool idle_extend; /* it also stands for an extension of its key that was not needed */
    uint64_t omitted; /* steps before it that the trace lacks */
    size_t end;       /* just past the rows inside it */
};

typedef LIST(struct row) row_list;

static enum metric first_column(const struct terminal *terminal) {
    return terminal->metric == METRIC_FEE ? METRIC_CPU : terminal->metric;
}

/* Many contracts extend each key that they use, which would double their lines and say nothing. */
static bool joins(const struct row *row, const struct profile_step *step) {
    const struct profile_step *before = row->step;
    return step->is_idle && !row->idle_extend && (before->kind == DEED_READ || before->kind == DEED_WRITE) &&
           !before->in_instance && before->entry == step->entry && before->depth == step->depth;
}

static row_list rows_of(const struct terminal *terminal, struct arena *arena) {
    const struct profile *profile = terminal->profile;
    row_list rows = {0};
    for (size_t i = 0; i < profile->trace.len; i++) {
        const struct profile_step *step = &profile->trace.items[i];
        uint64_t omitted = i == profile->trace_gap ? profile->trace_omitted : 0;
        if (rows.len && !omitted && joins(&rows.items[rows.len - 1], step))
            rows.items[rows.len - 1].idle_extend = true;
        else
            LIST_PUSH(arena, &rows, (struct row){.step = step, .times = 1, .omitted = omitted});
        rows.items[rows.len - 1].first += step->total.of[first_column(terminal)];
        rows.items[rows.len - 1].fee += step->total.of[METRIC_FEE];
    }
    for (size_t i = rows.len; i--;) {
        size_t end = i + 1;
        while (end < rows.len && rows.items[end].step->depth > rows.items[i].step->depth)
            end = rows.items[end].end;
        rows.items[i].end = end;
    }
    return rows;
}

/* Lines */

/* Of each column, with the space before it. No step costs more than the whole. */
static int number_width(const struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    uint64_t largest = MAX(profile->total.of[first_column(terminal)], profile->fee.total);
    return MAX((int)strlen(figure_count(largest).text) + 1, LEAST_NUMBER_WIDTH);
}

static void put_heading(struct terminal *terminal, const char *title) {
    terminal_printf(terminal, STYLE_FAINT, "%*s%*s%*s", number_width(terminal),
                    metric_table[first_column(terminal)].name, number_width(terminal), "fee", GAP, "");
    terminal_printf(terminal, STYLE_STRONG, "%s\n", title);
}

static void indent(struct terminal *terminal, uint32_t depth) {
    terminal_pad(terminal, 2 * number_width(terminal) + GAP + INDENT * MIN(depth, DEEPEST_INDENT));
}

static void put_outcome(struct terminal *terminal, const struct profile_step *step, size_t room) {
    terminal_printf(terminal, step->failed ? STYLE_BAD : STYLE_GOOD, "%s", step->failed ? "failed: " : "returned ");
    terminal_put_cut(terminal, STYLE_PLAIN, span_of_text(step->outcome), room);
}

static void put_start(struct terminal *terminal, const struct row *row) {
    static const enum style styles[DEED_COUNT] = {
        [DEED_READ] = STYLE_FAINT,  [DEED_WRITE] = STYLE_WARM, [DEED_DELETE] = STYLE_WARM, [DEED_EXTEND] = STYLE_FAINT,
        [DEED_RESTORE] = STYLE_BAD, [DEED_EVENT] = STYLE_GOOD, [DEED_AUTH] = STYLE_GOOD};
    terminal_printf(terminal, STYLE_PLAIN, " %*s %*s", number_width(terminal) - 1, figure_count(row->first).text,
                    number_width(terminal) - 1, figure_count(row->fee).text);
    indent(terminal, row->step->depth);
    if (row->step->kind != DEED_CALL)
        terminal_printf(terminal, styles[row->step->kind], "%s ", deed_names[row->step->kind]);
}

static enum style text_style(const struct profile_step *step) {
    return step->kind == DEED_CALL ? STYLE_STRONG : STYLE_PLAIN;
}

/* A call that has its steps under it ends with a line of its own, so this one is without its outcome. A place is left
 * out where it is that of the step around it. */
static void put_row(struct terminal *terminal, const struct row *row, bool with_outcome, struct place around) {
    const struct profile_step *step = row->step;
    put_start(terminal, row);
    terminal_printf(terminal, text_style(step), "%s ", step->text);
    if (with_outcome && step->outcome) {
        put_outcome(terminal, step, SIZE_MAX);
        terminal_printf(terminal, STYLE_PLAIN, " ");
    }
    if (row->idle_extend)
        terminal_printf(terminal, STYLE_FAINT, " (extend not needed) ");
    if (row->times > 1)
        terminal_printf(terminal, STYLE_STRONG, row->varies ? " (the first of %s) " : " (%s times) ",
                        figure_count(row->times).text);
    if (step->rolled_back && step->kind != DEED_CALL && step->kind != DEED_AUTH)
        terminal_printf(terminal, STYLE_BAD, " (rolled back) ");
    if (step->place.line && memcmp(&step->place, &around, sizeof around) != 0) {
        terminal_printf(terminal, STYLE_PLAIN, " ");
        terminal_put_place(terminal, step->place);
    }
    terminal_end_line(terminal);
}

/* The same within the terminal's width. The text and the outcome share what the place leaves. */
static void put_short_row(struct terminal *terminal, const struct row *row, bool with_outcome, struct arena *scratch) {
    const struct profile_step *step = row->step;
    put_start(terminal, row);
    const char *place = story_short_place(terminal->profile, step->place, scratch);
    size_t room = terminal_room(terminal), words = strlen(" returned ");
    room -= room >= LEAST_TEXT_WIDTH + strlen(place) + GAP ? strlen(place) + GAP : 0;
    size_t outcome = with_outcome && step->outcome ? words + strlen(step->outcome) : 0;
    outcome = MIN(outcome, MAX(room / 2, room - MIN(room, strlen(step->text))));
    terminal_put_cut(terminal, text_style(step), span_of_text(step->text), room - outcome);
    if (outcome > words) {
        terminal_printf(terminal, STYLE_PLAIN, " ");
        put_outcome(terminal, step, outcome - words);
    }
    if (strlen(place) + GAP <= terminal_room(terminal))
        terminal_printf(terminal, STYLE_PLACE, "%*s%s", *place ? GAP : 0, "", place);
    terminal_end_line(terminal);
}

static void put_gap(struct terminal *terminal, uint32_t depth, uint64_t steps) {
    indent(terminal, depth);
    terminal_printf(terminal, STYLE_FAINT, "... %s more step%s\n", figure_count(steps).text, steps == 1 ? "" : "s");
}

/* Folding */

/* No fold reaches across the steps that were left out. */
static bool is_alike(const struct row *earlier, const struct row *later) {
    const struct profile_step *a = earlier->step, *b = later->step;
    return !later->omitted && earlier->idle_extend == later->idle_extend && a->kind == b->kind &&
           a->depth == b->depth && a->stack == b->stack && a->failed == b->failed && a->rolled_back == b->rolled_back;
}

static bool reads_the_same(const struct row *a, const struct row *b) {
    return !a->varies && !b->varies && strcmp(a->step->text, b->step->text) == 0 &&
           (!a->step->outcome || strcmp(a->step->outcome, b->step->outcome) == 0);
}

/* How many rounds of `len` rows there are from `start` on that are worth folding, or else 1. */
static size_t count_rounds(const struct row *rows, size_t start, size_t len, size_t end) {
    size_t alike = 0, same = 0;
    for (size_t at = start + len; at < end && is_alike(&rows[at - len], &rows[at]); at++) {
        same += same == alike && reads_the_same(&rows[at - len], &rows[at]);
        alike++;
    }
    size_t rounds = 1 + (1 + alike / len >= STORY_LEAST_FOLD ? alike : same) / len, after = start + rounds * len;
    /* The last round may have more steps inside it than the others. */
    return rounds > 1 && after < end && rows[after].step->depth > rows[start].step->depth ? rounds - 1 : rounds;
}

/* Adds the later rounds of a loop that starts here to its first. Returns the end of that round, and sets `*next` to the
 * end of the loop. */
static size_t fold(struct row *rows, size_t start, size_t end, size_t *next) {
    size_t round_end = rows[start].end;
    for (size_t steps = 0; steps < LONGEST_ROUND && round_end < end; steps++, round_end = rows[round_end].end) {
        size_t len = round_end - start, rounds = count_rounds(rows, start, len, end);
        if (rounds == 1)
            continue;
        *next = start + rounds * len;
        for (size_t at = round_end; at < *next; at++) {
            struct row *first = &rows[start + (at - start) % len];
            first->varies = !reads_the_same(first, &rows[at]);
            first->first += rows[at].first;
            first->fee += rows[at].fee;
            first->times += rows[at].times;
        }
        return round_end;
    }
    return *next = rows[start].end;
}

/* The tree */

static void put_rows(struct terminal *terminal, struct row *rows, size_t start, size_t end, struct place around);

static void put_subtree(struct terminal *terminal, struct row *rows, size_t at, struct place around) {
    const struct profile_step *step = rows[at].step;
    bool is_leaf = rows[at].end == at + 1;
    put_row(terminal, &rows[at], is_leaf, around);
    put_rows(terminal, rows, at + 1, rows[at].end, step->depth ? step->place : NO_PLACE);
    if (!is_leaf && step->outcome) {
        indent(terminal, step->depth + 1);
        put_outcome(terminal, step, SIZE_MAX);
        terminal_end_line(terminal);
    }
}

static void put_rows(struct terminal *terminal, struct row *rows, size_t start, size_t end, struct place around) {
    for (size_t next; start < end; start = next) {
        if (rows[start].omitted)
            put_gap(terminal, rows[start].step->depth, rows[start].omitted);
        size_t round_end = fold(rows, start, end, &next);
        put_subtree(terminal, rows, start, around);
        if (round_end < next)
            put_rows(terminal, rows, rows[start].end, round_end, around);
    }
}

void trace_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    struct terminal terminal = terminal_of(out, profile, options);
    struct arena scratch = {0};
    if (profile->verdict)
        terminal_put_wrapped(&terminal, STYLE_STRONG, profile->verdict, 0);
    put_heading(&terminal, profile->title);
    row_list rows = rows_of(&terminal, &scratch);
    put_rows(&terminal, rows.items, 0, rows.len, NO_PLACE);
    terminal_end_line(&terminal);
    terminal_printf(&terminal, STYLE_STRONG, " %*s %*s", number_width(&terminal) - 1,
                    figure_count(profile->total.of[first_column(&terminal)]).text, number_width(&terminal) - 1,
                    figure_count(profile->fee.total).text);
    terminal_printf(&terminal, STYLE_PLAIN, "%*s%sin all, with the transaction's own costs\n", GAP, "",
                    profile_bound(profile, METRIC_FEE));
    if (!profile->answer.ok) {
        terminal_printf(&terminal, STYLE_BAD, "%s failed: ", profile->title);
        terminal_printf(&terminal, STYLE_PLAIN, "%s\n", profile_failure_line(profile, &scratch));
    }
    for (size_t i = 0; i < profile->hints.len; i++)
        terminal_printf(&terminal, STYLE_WARM, "  %s\n", profile->hints.items[i]);
    terminal_put_entries(&terminal, options);
    if (profile->assumptions.len)
        terminal_end_line(&terminal);
    for (size_t i = 0; i < profile->assumptions.len; i++)
        terminal_printf(&terminal, STYLE_FAINT, "note: %s\n", profile->assumptions.items[i]);
    arena_free(&scratch);
}

/* A call that has ended is one line, with its result, so that few lines reach far back. Only the calls that the failure
 * passed through are opened. */
void terminal_put_last_steps(struct terminal *terminal) {
    const struct profile *profile = terminal->profile;
    if (profile->answer.ok || profile->trace.len < 2)
        return;
    struct arena scratch = {0};
    row_list all = rows_of(terminal, &scratch);
    const struct row *rows = all.items;
    LIST(size_t) shown = {0};
    for (size_t at = 0, end = 0; at < all.len;) {
        LIST_PUSH(&scratch, &shown, at);
        end = rows[at].step->depth ? end : rows[at].end;
        at = rows[at].step->failed && rows[at].end == end ? at + 1 : rows[at].end;
    }

    terminal_end_line(terminal);
    put_heading(terminal, "Last steps (--format trace has them all)");
    size_t first = shown.len > LAST_STEPS + 2 ? shown.len - LAST_STEPS : 1;
    const struct profile_step *failed = NULL;
    for (size_t i = 0; i < shown.len; i = MAX(i + 1, first)) {
        size_t at = shown.items[i];
        if (i == first && first > 1)
            put_gap(terminal, 1, (size_t)(rows[at].step - profile->trace.items) - 1 + profile->trace_omitted);
        bool is_opened = i + 1 < shown.len && shown.items[i + 1] < rows[at].end;
        put_short_row(terminal, &rows[at], !is_opened, &scratch);
        failed = is_opened ? rows[at].step : rows[at].step->failed ? NULL : failed;
    }
    if (failed) {
        indent(terminal, failed->depth + 1);
        put_outcome(terminal, failed, terminal_room(terminal) - MIN(terminal_room(terminal), strlen("failed: ")));
        terminal_end_line(terminal);
    }
    arena_free(&scratch);
}
