/* priced_call.h: what a suite's summary and its baseline need of one call, so that a job can deliver it. */
#pragma once

#include "shell/packet.h"
#include "sources/suite.h"

/* It lasts only while it is taken. */
struct priced_call {
    struct test_call call;         /* only its names, its place and its obstacle */
    const struct profile *profile; /* null after an obstacle; only its totals, assumptions, lines and findings */
    bool has_stacks;               /* the profile has all that merge_add reads too */
    const char *bug;               /* null, or why the network would not do with the call what its test did */
    const char *difference;        /* as a replay's */
    bool is_excused;
};

/* The call that the suite has just measured. */
struct priced_call priced_call_of(const struct suite *suite, const struct measurement *measurement);

void *priced_call_carry(struct packet *packet, void *priced_call);
