/* discover.h: turns a call into a whole transaction, as a wallet does with a simulation.
 * A first run records who must authorise what. They sign, and a second run, which checks their signatures, records the
 * footprint. That run is repeated for as long as custom accounts' checks ask others to sign too. If the call fails on
 * the way, the transaction has what was found so far, and fails for the same cause. */
#pragma once

#include "tx/run.h"

/* Both need `run->ceiling`. The nonces are derived from `label`, so that they depend on no other transaction. */

/* With a null `source`, the source is the first account that the call asks to authorise. */
bool discover_call(struct world *world, struct run *run, const struct host_function *function,
                   const struct hash *source, const char *label, struct error *error);

/* Its first step, a transaction with only the call, and its last, which leaves the footprint to be filled in. */
void discover_begin(struct world *world, struct run *run, const struct host_function *function,
                    const struct hash *source);
struct soroban_transaction_data *discover_declare(struct run *run);

/* Finds afresh what the run's envelope must declare. Its signed entries stay if they still fit. */
bool discover_again(struct world *world, struct run *run, const struct hash *source, const char *label,
                    struct error *error);
