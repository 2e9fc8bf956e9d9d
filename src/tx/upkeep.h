/* upkeep.h: ExtendFootprintTTL and RestoreFootprint, which a validator applies itself, without the host. */
#pragma once

#include "tx/transaction.h"

/* As a simulation and a wallet would leave it. run_meter fills in the bytes. */
void upkeep_prepare(struct run *run, const struct hash *source);

/* Gives what the host would: a result, and in `trace`, unless that is null, a node for each entry that pays rent. Null
 * only if an entry is damaged. */
struct host_result *upkeep_apply(struct world *world, struct run *run, struct trace *trace, struct error *error);
