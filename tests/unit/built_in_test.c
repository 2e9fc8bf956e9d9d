/* built_in_test.c: the prices that the build turned into C are those of the file. */
#include "ledger/built_in.h"
#include "ledger/settings.h"
#include "suite.h"

START_TEST(loading_the_file_changes_no_price) {
    struct arena arena = {0};
    struct ledger *ledger = ledger_new(&arena);
    struct error error;
    ck_assert(settings_load(ledger, arena_printf(&arena, "src/ledger/mainnet-%s.json", mainnet_date), &error));
    ck_assert_mem_eq(ledger->settings.cpu, built_in_settings()->cpu, sizeof ledger->settings.cpu);
    ck_assert_mem_eq(ledger->settings.memory, built_in_settings()->memory, sizeof ledger->settings.memory);
    arena_free(&arena);
}
END_TEST

SUITE(built_in) {
    tcase_add_test(tests, loading_the_file_changes_no_price);
}
