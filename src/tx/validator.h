/* validator.h: what a validator does around the host: it admits a transaction or refuses it, holds it to what it
 * declares, and charges for that. */
#pragma once

#include "tx/run.h"

/* Gives the profile its declared fee and a hint for each rule that is broken, and the run its ending and its refusal.
 * A prepared envelope gets the fees that it needs. */
bool validator_judge(struct world *world, struct run *run, struct profile *profile, struct arena *arena,
                     struct error *error);

/* The part of a fee that is due before the transaction runs, and that is never refunded. */
static inline uint64_t validator_fixed_fee(const struct profile_fee *fee) {
    return fee->total - MIN(fee->total, fee->parts[FEE_EVENTS] + fee->parts[FEE_RENT]);
}
