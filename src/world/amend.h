/* amend.h: what the command line says about single contracts: --replace, --auth and --signer.
 * Each takes effect as soon as its contract exists, so it can name one that a scenario deploys. */
#pragma once

#include "world/world.h"

enum amendment_kind { AMEND_CODE, AMEND_SIGNATURE, AMEND_SIGNER };

struct amendment {
    enum amendment_kind kind;
    const char *option; /* for errors */
    const char *contract, *value;
    bool applied;
};

typedef LIST(struct amendment) amendment_list;

/* Applies those whose contracts the ledger has by now. */
bool amend_existing(struct world *world, amendment_list *amendments, struct error *error);

/* Applies the rest, so that a contract that never came to exist is an error. */
bool amend_all(struct world *world, amendment_list *amendments, struct error *error);
