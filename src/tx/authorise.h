/* authorise.h: makes and signs the authorisation entries that a discovery run was asked for.
 *
 *     the transaction's source           needs no signature
 *     a named account                    signs with its key
 *     any other account                  gets as many stand-in signatures as its threshold needs
 *     a custom account with a signer     gets that signer's value, and its __check_auth runs
 *     any other custom account           gets a stand-in signature, and its __check_auth does not run
 *     an address with no code            gets a stand-in contract, which accepts anything
 *     a contract with no __check_auth    gets no entry, so the call fails as it would on the network, unless a test
 * signed for it
 */
#pragma once

#include "tx/run.h"

/* Adds a stand-in for each account that was asked to authorise, and that the call then missed in the ledger. Returns
 * whether there was any: the run must then be repeated. */
bool authorise_add_accounts(struct world *world, const struct host_result *found);

/* Whether a contract, which may be null, is the stand-in that accepts anything. */
bool authorise_is_stand_in(const struct sc_contract_instance *instance);

/* Whether the address is among the world's `unsigned_by`. */
bool authorise_is_withheld(struct world *world, const struct sc_address *address);

/* Replaces the operation's entries. */
bool authorise(struct world *world, struct run *run, const struct host_result *found, const char *label,
               struct error *error);

/* Adds to them. */
bool authorise_more(struct world *world, struct run *run, const struct host_result *found, const char *label,
                    struct error *error);

/* Adds each stand-in in the operation's entries, however they were made, to the run's assumptions. */
bool authorise_list_stand_ins(struct world *world, struct run *run, struct error *error);
