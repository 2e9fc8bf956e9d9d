/* envelope.h: transactions in files: one to replay, and a case that replays a run. */
#pragma once

#include "tx/run.h"

enum { ENVELOPE_SIZE_LIMIT = 4 << 20 };

/* Whether text starts as one of the forms of an envelope does. */
bool envelope_resembles(struct span text);

/* Gives the run a TransactionEnvelope in base64, hex, binary or XDR-JSON, which must hold one of Soroban's operations.
 * `bytes` must outlive the run. */
bool envelope_parse(struct run *run, struct span bytes, struct error *error);

/* Writes tx.b64 and state.json.gz into the folder. Call it before the run is committed. */
bool envelope_save_case(struct world *world, struct run *run, const char *folder, struct error *error);
