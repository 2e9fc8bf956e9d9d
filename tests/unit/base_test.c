/* base_test.c: arenas, buffers, errors and the hash map. */
#include "base/buf.h"
#include "base/error.h"
#include "base/intern.h"
#include "suite.h"

START_TEST(allocations_are_aligned_and_do_not_overlap) {
    struct arena arena = {0};
    LIST(struct span) pieces = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2000; i++) {
        size_t len = random_next(&seed) % (i % 50 ? 40 : 70000);
        LIST_PUSH(&arena, &pieces, span_make(memset(arena_alloc(&arena, len), (int)i, len), len));
    }
    for (size_t i = 0; i < pieces.len; i++) {
        struct span piece = pieces.items[i];
        ck_assert_uint_eq((uintptr_t)piece.data % ARENA_ALIGNMENT, 0);
        ck_assert(!piece.len || (piece.data[0] == (uint8_t)i && piece.data[piece.len - 1] == (uint8_t)i));
    }
    arena_free(&arena);
}
END_TEST

START_TEST(a_buffer_grows_to_fit_what_is_printed) {
    struct buf buf = {0};
    ck_assert_str_eq(buf_text(&buf), "");
    buf_printf(&buf, "%1000d", 7);
    buf_put_text(&buf, "!");
    ck_assert_str_eq(buf_text(&buf) + 998, " 7!");
    buf_free(&buf);
}
END_TEST

START_TEST(keys_are_numbered_in_the_order_that_they_came) {
    struct arena arena = {0};
    struct intern table = {0};
    ck_assert_uint_eq(intern_find(&table, span_of_text("")), INTERN_ABSENT);
    for (uint32_t i = 0; i < 3000; i++)
        ck_assert_uint_eq(intern_add(&table, &arena, span_of_text(arena_printf(&arena, "key %u", i % 1000))), i % 1000);
    ck_assert_uint_eq(intern_find(&table, span_of_text("key 999")), 999);
    ck_assert_uint_eq(intern_find(&table, span_of_text("key 1000")), INTERN_ABSENT);
    arena_free(&arena);
}
END_TEST

START_TEST(an_error_gains_its_place_on_the_way_out) {
    struct error error;
    ck_assert(!error_set(&error, "no %s", "comma"));
    ck_assert(!error_prefix(&error, "line %d", 3));
    ck_assert_str_eq(error.message, "line 3: no comma");
}
END_TEST

SUITE(base) {
    tcase_add_test(tests, allocations_are_aligned_and_do_not_overlap);
    tcase_add_test(tests, a_buffer_grows_to_fit_what_is_printed);
    tcase_add_test(tests, keys_are_numbered_in_the_order_that_they_came);
    tcase_add_test(tests, an_error_gains_its_place_on_the_way_out);
}
