/* run.h: one transaction on its way through the host.
 *
 *     struct run run = {0};
 *     envelope_parse(...) or discover_call(...)  gives it a transaction
 *     run_meter(...)                             gives it a result
 *     world_commit(...)                          gives the world its changes
 *     run_free(&run);
 */
#pragma once

#include "tx/transaction.h"

enum recording { RECORD_NOTHING, RECORD_FOOTPRINT, RECORD_EVERYTHING };

/* Runs the transaction with no trace, and leaves the run's own result alone. A run that records is repeated until the
 * ledger knows all that it asks for. The caller frees the result. */
struct host_result *run_try(struct world *world, struct run *run, enum recording recording, uint64_t ceiling,
                            struct error *error);

/* Runs the transaction as a validator does. A call that fails is a result, not an error. */
bool run_meter(struct world *world, struct run *run, enum trace_mode mode, struct error *error);

/* The name of a traced run's error in the spec of the contract that raised it, which may be a callee; or null. */
const char *run_error_name(struct world *world, struct run *run);

void run_free(struct run *run);
