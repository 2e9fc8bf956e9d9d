/* findings_test.c: merging the findings of many calls. */
#include "advice/merge.h"
#include "suite.h"

static struct profile_file files[] = {{.path = "src/lib.rs"}};

static void add(struct merger *merger, struct arena *arena, const char *id, const char *function, const char *kind,
                const char *subject, uint32_t line, uint64_t fee) {
    struct profile_finding finding = {kind, subject, {0, line}, .saving.fee = fee, .message = id};
    finding.may_be_chance = kind && strcmp(kind, "unchanged") == 0;
    struct profile profile = {.answer.ok = true, .files = {files, 1, 1}, .findings = {&finding, kind != NULL, 1}};
    merger_add(merger, arena, &profile, id, function);
}

START_TEST(one_subject_or_one_line_is_said_once_with_its_largest_saving) {
    struct arena arena = {0};
    struct merger merger = {0};
    add(&merger, &arena, "first", "bank::open", "rent", "Account", 10, 50);
    add(&merger, &arena, "same subject", "bank::move", "rent", "Account", 20, 70);
    add(&merger, &arena, "same line", "shop::open", "rent", "Account of a copy", 10, 60);
    add(&merger, &arena, "other kind", "bank::open", "rewrite", "Account", 10, 90);
    merged_findings all = merger_finish(&merger, &arena);
    ck_assert_uint_eq(all.len, 2);
    ck_assert_str_eq(all.items[0].id, "other kind");
    ck_assert_str_eq(all.items[1].id, "same subject");
    ck_assert_uint_eq(all.items[1].line, 20);
    ck_assert_uint_eq(all.items[1].calls, 3);
    arena_free(&arena);
}
END_TEST

START_TEST(a_write_is_unchanged_only_if_it_mostly_is) {
    struct arena arena = {0};
    struct merger merger = {0};
    add(&merger, &arena, "by chance", "bank::move", "unchanged", "Balance", 10, 50);
    add(&merger, &arena, "changed", "bank::move", NULL, NULL, 0, 0);
    add(&merger, &arena, "always", "bank::touch", "unchanged", "Rate", 20, 40);
    merged_findings all = merger_finish(&merger, &arena);
    ck_assert_uint_eq(all.len, 1);
    ck_assert_str_eq(all.items[0].id, "always");
    arena_free(&arena);
}
END_TEST

SUITE(findings) {
    tcase_add_test(tests, one_subject_or_one_line_is_said_once_with_its_largest_saving);
    tcase_add_test(tests, a_write_is_unchanged_only_if_it_mostly_is);
}
