/* suite.h: how a test file joins the one test program, and what all of them share.
 *
 *     SUITE(vec) {
 *         tcase_add_test(tests, push_appends);
 *     }
 *
 * CK_RUN_SUITE=vec runs that suite alone. Tests run in the top folder of the source. */
#pragma once

#include <check.h>
#include <stdint.h>

void suite_register(const char *name, void (*add_tests)(TCase *tests));

#define SUITE(name)                                                                                                    \
    static void add_tests(TCase *tests);                                                                               \
    __attribute__((constructor)) static void register_suite(void) {                                                    \
        suite_register(#name, add_tests);                                                                              \
    }                                                                                                                  \
    static void add_tests(TCase *tests)

/* The next number of a seeded sequence, for property tests. */
static inline uint64_t random_next(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}
