/* main.c: runs every suite that registered itself. */
#include "suite.h"

#include <stdlib.h>

enum { HANG_SECONDS = 300 };

static SRunner *runner;

void suite_register(const char *name, void (*add_tests)(TCase *tests)) {
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, HANG_SECONDS);
    add_tests(tests);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

int main(void) {
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), ran = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed || !ran ? EXIT_FAILURE : EXIT_SUCCESS;
}
