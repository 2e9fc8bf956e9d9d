/* random.h: finds the tests that draw random input, by running them again and seeing whether they do the same. */
#pragma once

#include "suite/recorder.h"

/* Adds their full names to `found`. `suspects`, by the names that their programs give them, are the tests to look at;
 * if it is empty, all are. */
bool find_random_tests(struct recorder *recorder, const struct suite_recording *recording, word_list suspects,
                       struct intern *found, struct error *error);
