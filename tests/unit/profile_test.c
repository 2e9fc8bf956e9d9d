/* profile_test.c: sharing out, figures, and the sums over stacks, against the plainest way to work them out. */
#include "out/format.h"
#include "profile/figures.h"
#include "profile/ranking.h"
#include "profile/share.h"
#include "profile/tables.h"
#include "suite.h"

#include <time.h>

START_TEST(leftovers_go_to_the_largest_remainders) {
    uint64_t weights[] = {1, 0, 5, 1, 3};
    ck_assert(share_out(6, weights, COUNT_OF(weights))); /* 0.6, 0, 3, 0.6, 1.8 */
    ck_assert_mem_eq(weights, ((uint64_t[]){1, 0, 3, 0, 2}), sizeof weights);
    ck_assert(!share_out(6, (uint64_t[]){0, 0}, 2));
}
END_TEST

START_TEST(shares_add_up_at_any_size) {
    uint64_t seed = _i, amount = random_next(&seed) >> (1 + _i), weights[9], shares[9], whole = 0, sum = 0;
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        whole += shares[i] = weights[i] = random_next(&seed) >> (4 + _i);
    ck_assert(share_out(amount, shares, COUNT_OF(shares)));
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        ck_assert_uint_le(shares[i] - share_of(amount, weights[i], whole), 1);
        sum += shares[i];
    }
    ck_assert_uint_eq(sum, amount);
}
END_TEST

/* Odd turns rise and then fall, which gives the worst pivots. */
START_TEST(a_selection_has_the_rows_that_a_sort_puts_first) {
    enum { ROWS = 300 };
    struct rank sorted[ROWS], selected[ROWS];
    uint64_t seed = _i, count = _i * ROWS / 20, is_first[ROWS] = {0};
    for (uint32_t row = 0; row < ROWS; row++)
        sorted[row] = selected[row] = (struct rank){row, _i % 2 ? MIN(row, ROWS - row) : random_next(&seed) % 50};
    ranking_sort(&(ranking){sorted, ROWS, ROWS});
    ranking_select(&(ranking){selected, ROWS, ROWS}, count);
    for (size_t i = 0; i < count; i++)
        is_first[selected[i].row] = true;
    for (size_t i = 0; i < count; i++)
        ck_assert(is_first[sorted[i].row]);
}
END_TEST

START_TEST(figures_read_well) {
    const struct figure figures[] = {figure_count(0),    figure_count(1000),     figure_count(UINT64_MAX),
                                     figure_share(2, 3), figure_share(1, 10000), figure_share(0, 0)};
    const char *const texts[] = {"0", "1,000", "18,446,744,073,709,551,615", "66.7%", "<0.1%", "0.0%"};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        ck_assert_str_eq(figures[i].text, texts[i]);
}
END_TEST

START_TEST(dates_are_the_c_librarys_for_five_centuries) {
    for (time_t when = 0; when < 500LL * 366 * 86400; when += 86399) {
        char day[sizeof "YYYY-MM-DD"];
        strftime(day, sizeof day, "%F", gmtime(&when));
        if (strcmp(figure_date(when).text, day) != 0)
            ck_abort_msg("%s is given as %s", day, figure_date(when).text);
    }
}
END_TEST

static uint32_t add_stack(struct tables *tables, uint32_t parent, const char *name, enum work_kind kind,
                          uint32_t line) {
    struct place place = {tables_file(tables, name, kind == WORK_OWN), line};
    uint32_t stack = tables_stack(tables, parent, tables_function(tables, name, kind, place), place, false);
    tables->profile->stacks.items[stack].self.of[METRIC_CPU] += 1 + line;
    return stack;
}

static const struct profile *summarised(struct tables *tables) {
    tables_summarise(tables);
    return tables_end(tables);
}

/* The CPU of the stacks that have this function, and this line if one is given. */
static uint64_t cpu_under(const struct profile *profile, uint32_t function, uint32_t line) {
    uint64_t cpu = 0;
    for (uint32_t top = 0; top < profile->stacks.len; top++) {
        bool found = false;
        for (uint32_t at = top; at != PROFILE_NONE; at = profile->stacks.items[at].parent)
            found |= profile->stacks.items[at].function == function &&
                     (!line || profile->stacks.items[at].place.line == line);
        cpu += found ? profile->stacks.items[top].self.of[METRIC_CPU] : 0;
    }
    return cpu;
}

START_TEST(a_total_counts_each_stack_once) {
    struct arena arena = {0};
    struct tables tables;
    tables_begin(&tables, &arena);
    uint64_t seed = _i;
    for (int i = 0; i < 300; i++) {
        uint64_t dice = random_next(&seed);
        add_stack(&tables, (dice >> 8) % tables.profile->stacks.len, (const char *[]){"d", "b", "a", "c"}[dice % 4],
                  dice % 4 ? WORK_OWN : WORK_SDK, dice / 4 % 3);
    }
    const struct profile *profile = summarised(&tables);

    for (uint32_t i = 0; i < profile->functions.len; i++)
        ck_assert_uint_eq(profile->functions.items[i].total.of[METRIC_CPU], cpu_under(profile, i, 0));
    ck_assert_uint_eq(profile->lines.len, 6);
    for (const struct profile_line *line = profile->lines.items; line < profile->lines.items + 6; line++)
        ck_assert_uint_eq(line->total.of[METRIC_CPU], cpu_under(profile, line->function, line->place.line));
    for (uint32_t i = 1; i < profile->frames.len; i++) {
        const struct profile_frame *frames = profile->frames.items, *frame = &frames[i];
        if (frame->end < frames[frame->parent].end)
            ck_assert_str_lt(profile->functions.items[frame->function].name,
                             profile->functions.items[frames[frame->end].function].name);
    }
    arena_free(&arena);
}
END_TEST

START_TEST(stacks_are_bounded_and_keep_their_lines) {
    struct arena arena = {0};
    struct tables tables;
    tables_begin(&tables, &arena);
    const uint64_t depth = STACK_LIMIT;
    for (uint32_t i = 0, top = PROFILE_ROOT; i < depth; i++) {
        top = add_stack(&tables, top, "deep", WORK_OWN, 1 + i % 2);
        add_stack(&tables, top, "[host] leaf", WORK_HOST, 0);
    }
    const struct profile *profile = summarised(&tables);
    ck_assert_uint_le(profile->stacks.len, STACK_LIMIT + 8);
    ck_assert_uint_eq(profile->lines.items[0].self.of[METRIC_CPU], depth / 2 * 3);
    ck_assert_uint_eq(profile->lines.items[1].self.of[METRIC_CPU], depth / 2 * 4);
    arena_free(&arena);
}
END_TEST

START_TEST(a_path_chooses_its_format) {
    ck_assert(format_for_path("a.json")->write == json_profile_write);
    ck_assert(format_for_path("a.SpeedScope.JSON")->write == speedscope_write);
    ck_assert(format_for_path("a.folded")->write == folded_write);
    ck_assert(format_for_path("json")->write == text_write);
    ck_assert(format_named("speedscope", "a.json")->write == speedscope_write);
    ck_assert(format_named("speedscope", NULL)->write == folded_write_in_time_order);
    ck_assert_ptr_null(format_named("flame", NULL));
}
END_TEST

SUITE(profile) {
    tcase_add_test(tests, leftovers_go_to_the_largest_remainders);
    tcase_add_loop_test(tests, shares_add_up_at_any_size, 0, 50);
    tcase_add_loop_test(tests, a_selection_has_the_rows_that_a_sort_puts_first, 0, 21);
    tcase_add_test(tests, figures_read_well);
    tcase_add_test(tests, dates_are_the_c_librarys_for_five_centuries);
    tcase_add_loop_test(tests, a_total_counts_each_stack_once, 0, 10);
    tcase_add_test(tests, stacks_are_bounded_and_keep_their_lines);
    tcase_add_test(tests, a_path_chooses_its_format);
}
