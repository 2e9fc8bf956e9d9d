/* network.h: what the network's options add to the engine. Without those options, each function does nothing. */
#pragma once

#include "options/options.h"
#include "past/past.h"
#include "profile/profile.h"

struct network {
    struct endpoint endpoint; /* its URL is null if there is no network */
    struct remote remote;
    struct past *past; /* null, or the transaction of --tx-hash */
};

/* Checks the options, and gives the store a way to fetch. It sends nothing yet. */
bool network_open(struct network *network, const struct options *options, struct store *store, struct arena *arena,
                  struct error *error);
void network_close(struct network *network);

/* Fetches the envelope of --tx-hash. */
bool network_envelope(struct network *network, const struct options *options, struct arena *arena,
                      struct span *envelope, struct error *error);

/* Gives a new ledger the settings that it lacks. It gets the past transaction's header and entries if there is one,
 * and otherwise the network's header, unless it has a state's. */
bool network_fill(struct network *network, struct ledger *ledger, bool has_state, struct error *error);

/* Gives a world the past transaction's seed, unless --seed has. */
void network_seed(const struct network *network, const struct options *options, struct world *world);

/* Tells a run of the past transaction, as it was declared, what is known of the network's run. */
bool network_recall(const struct network *network, struct world *world, struct run *run, struct error *error);

/* Gives the profile of the past transaction its verdict, once the run has its ending. */
void network_judge(const struct network *network, const struct options *options, struct run *run,
                   struct profile *profile, struct arena *arena);
