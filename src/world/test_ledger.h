/* test_ledger.h: shows a ledger that a test made as the network would have it.
 *
 *     its TTL settings                      are the network's
 *     an entry                              has had the network's lifetime
 *     a generated address with no instance  is a funded account, with a key and trust lines, if `as_accounts`
 *
 * An entry is converted when it is first asked for, so the cost does not grow with the ledger. */
#pragma once

#include "world/world.h"

/* world_init, for a test's ledger. That has the test's own TTL settings in `info`, and the network's in `settings`. */
void test_ledger_open(struct world *world, struct arena *arena, struct ledger *base, struct store *store,
                      bool as_accounts);

/* Turns `as_accounts` on, in a world that has asked for nothing yet. Those in `mocked` count as having no instance. */
void test_ledger_use_accounts(struct world *world, struct contract_ids mocked);
