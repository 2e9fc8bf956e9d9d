/* set_up.h: the transactions that lead up to a measured one, and are not reported unless they fail. */
#pragma once

#include "spec/arguments.h"
#include "tx/run.h"

/* Prepares and meters a call that is not to be reported, under the network's own ceiling. `source` may be null. */
bool run_set_up(struct world *world, struct run *run, const struct host_function *function, const struct hash *source,
                struct error *error);

/* Makes an error of a failed set-up run, which says why and where `what` failed. Returns false. */
bool run_refuse(struct world *world, struct run *run, const char *what, struct error *error);

/* Null if the contract has none. */
const struct sc_spec_function_v0 *constructor_of(const struct spec *spec);

/* Claims a name for a new contract, and reads the arguments of the constructor in the reader's spec. */
bool creation_read(struct world *world, const char *name, const struct hash *code_hash,
                   const struct argument_reader *reader, word_list arguments, struct create_contract_args_v2 *creation,
                   struct error *error);

/* Creates a named contract from uploaded code, and runs its constructor. Paths in `arguments` start at `folder`. */
bool deploy_contract(struct world *world, const char *name, const struct hash *code_hash, word_list arguments,
                     const char *folder, struct error *error);
