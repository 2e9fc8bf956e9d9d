/* diagnose.h: says what a metered transaction, or its ledger, should have had. The host only says where it stopped. */
#pragma once

#include "tx/run.h"

/* Adds sentences to the run's notes and assumptions. It may run the transaction again, with more room. */
bool diagnose(struct world *world, struct run *run, struct error *error);
