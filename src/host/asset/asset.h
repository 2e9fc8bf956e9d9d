/* asset.h: the Stellar Asset Contract, which is built into the host. */
#pragma once

#include "host/frame.h"

/* Runs the innermost frame's function on its arguments. */
val asset_invoke(struct host *h);
