/* tests.h: runs `cargo test` with the recorder of contrib/cargo-test/recorder inside the SDK. It builds in a target
 * folder of its own, so the user's ordinary tests are not compiled again. */
#pragma once

#include "base/intern.h"
#include "cargo/imports.h"

struct test_request {
    const char *filter;  /* or null */
    word_list flags;     /* for Cargo, such as --release */
    word_list arguments; /* for the test programs */
};

/* Whether it may leave out some tests of its packages. */
static inline bool test_request_is_partial(const struct test_request *request) {
    return request->filter || request->arguments.len;
}

struct tests {
    struct arena *arena;
    word_list variables, command;
    struct test_request request;
};

/* The files that `imports` names must be up to date. */
bool tests_open(struct tests *tests, const struct workspace *workspace, const struct test_request *request,
                import_list imports, const char *folder, struct error *error);

/* `*were_fresh` says that there was nothing to compile. */
bool tests_compile(const struct tests *tests, bool *were_fresh, struct error *error);

/* Whether they all passed. They print to stderr, and write their journals to the folder. */
bool tests_run(const struct tests *tests, const char *journals);

/* Adds the name of every test, whether the request chooses it or not. */
bool tests_list(const struct tests *tests, struct intern *names, struct error *error);

/* Runs the named ones, or else all, with nothing shown. */
void tests_repeat(const struct tests *tests, word_list names, const char *journals);
