/* suite_gate.h: holds a suite to its baseline. A step, TEST/CONTRACT::FUNCTION, is the sum of a test's calls of one of
 * the workspace's functions. Tests that draw random input are left out. */
#pragma once

#include "profile/tables.h"
#include "uses/gate.h"
#include "uses/priced_call.h"

struct suite_gate {
    struct gate gate;
    struct session *session;
    struct suite *suite;
    struct intern random; /* the full names of such tests */
    struct intern shared; /* in a run of some tests, those of threads that tests started: other tests may add to them */

    /* Private. */
    struct intern listed; /* the plain names of the tests, in a run of some */
    struct intern ran;
    word_list plain_names; /* numbered alike */
    const char *test;      /* at hand */
    struct arena arena;    /* of its steps */
    struct intern step_names;
    LIST(struct open_step *) steps;
};

/* Whether there is a baseline to hold the suite to, or to write. */
bool suite_gate_is_wanted(const struct session *session);

bool suite_gate_open(struct suite_gate *gate, struct session *session, struct error *error);

/* Takes each measured call, with its stacks. */
void suite_gate_add(struct suite_gate *gate, const struct priced_call *priced);
void suite_gate_add_deployment(struct suite_gate *gate, const struct measurement *measurement);

/* Sets `*again` if tests that failed the gate prove to have random input. The gate is then open anew, and needs the
 * calls once more. */
bool suite_gate_close(struct suite_gate *gate, bool *again, struct error *error);
