/* examples.h: a few of the calls that a scenario or a test suite makes of each function. */
#pragma once

#include "search/bench.h"

/* A zeroed one is empty. */
struct examples {
    struct arena arena;
    struct intern callees; /* a contract's id, and a function's name */
    LIST(struct example_group) groups;
    const struct examples *wider; /* null, or more to fall back on */
};

/* `contract` is null, or the source's name for the contract that is called. It must outlive the examples. */
void examples_add(struct examples *examples, const struct invoke_contract_args *call, const char *contract);

/* That name, or null. The wider examples are not asked, as their addresses are of other ledgers. */
const char *examples_name(const struct examples *examples, const struct hash *contract);

/* The arguments of the callee's own calls, and then of those of other contracts' functions that have its name and its
 * types, as a contract has another address in each test. They are copies, as the world has them. */
struct sc_vec examples_of(const struct examples *examples, struct world *world, const struct callee *callee,
                          struct arena *arena);

/* The contracts that were called, some of them more than once. */
address_list examples_contracts(const struct examples *examples, struct arena *arena);
