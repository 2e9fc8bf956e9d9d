/* deployment.h: an upload and a creation as real transactions, in the way of `stellar contract deploy`.
 *
 *     struct deployment deployment = {.ceiling = ..., .label = ..., .on_run = ...};
 *     deployment_read_code(...)      gives it an upload
 *     deployment_read_creation(...)  gives it a creation too, if one is wanted
 *     deployment_run(...)
 */
#pragma once

#include "tx/run.h"

struct deployment {
    const struct hash *source; /* null, or the account that sends both, and from which the address is derived */
    const char *label;         /* as discover_call takes it */
    bool (*is_option)(const char *word); /* for arguments from the command line: as an argument_reader has it */
    uint64_t ceiling;
    enum trace_mode trace_mode; /* not TRACE_OFF */

    /* Gets each run when it is metered, and not yet committed. `goes_on` marks an upload that a creation follows. */
    bool (*on_run)(void *context, struct run *run, bool goes_on, struct error *error);
    void *context;

    struct span code;
    struct hash hash;
    const struct spec *spec;
    const struct create_contract_args_v2 *creation; /* null for an upload alone */

    bool passed; /* after deployment_run: all its transactions did, and the world has their changes */
};

/* Fails if the network would refuse the code, and says why. */
bool deployment_read_code(struct world *world, struct deployment *deployment, const char *path, struct error *error);

/* The arguments are the constructor's, and their paths start at `folder`. Without a source, the contract gets the name.
 */
bool deployment_read_creation(struct world *world, struct deployment *deployment, const char *name, word_list arguments,
                              const char *folder, struct error *error);

/* A creation leaves out the upload of code that the ledger has. A transaction that fails is the last, and no error. */
bool deployment_run(struct world *world, struct deployment *deployment, struct error *error);
