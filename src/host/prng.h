/* prng.h: the generator of random numbers from which each frame draws its own. */
#pragma once

#include "host/budget.h"

/* Sets h->prng from the transaction's seed, with its charge. */
void prng_start(struct host *h);
