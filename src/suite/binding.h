/* binding.h: which package's WASM a natively registered Rust type stands for. */
#pragma once

#include "cargo/contracts.h"
#include "suite/recording.h"

/* Gives the recording its contracts and the names of other code. A contract that a test registered is built now, if it
 * has not been. */
bool bind_contracts(struct suite_recording *recording, struct contracts *contracts, struct error *error);
