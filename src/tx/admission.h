/* admission.h: the rules by which a validator refuses a transaction before it runs anything.
 *
 * Signatures, the sequence number and the source's balance are not among them. A ledger may show an account as it was
 * before or after the fee was taken and the number used, and an envelope is often profiled before it is signed. */
#pragma once

#include "tx/run.h"

enum { BASE_FEE = 100 }; /* the least that an operation can bid for its place in a ledger */

struct objection {
    const char *text; /* a clause about the transaction: "it has a memo, ..." */
    const char *code; /* the network's name for the result */
};

typedef LIST(struct objection) objections;

/* Gives each rule that the envelope breaks, once, in the run's arena. */
bool admission_check(struct world *world, struct run *run, const struct profile *profile, objections *found,
                     struct error *error);

/* Sets the amounts of those resources that an envelope declares, whatever its run comes to use. */
void admission_declared(struct run *run, uint64_t amounts[RESOURCE_COUNT]);
