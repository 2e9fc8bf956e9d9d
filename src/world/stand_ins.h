/* stand_ins.h: the accounts that stand for the addresses of `Address::generate`.
 * An account's key depends on the address alone. Saved states rely on that: the derivation must never change.
 * In a world that has no such accounts, each function here changes nothing. */
#pragma once

#include "world/world.h"

/* Each gives a copy, in the arena, in which maps are sorted again. To convert twice is to convert once. */
struct sc_address stand_ins_address(struct world *world, const struct sc_address *address);
struct sc_val stand_ins_value(struct world *world, struct arena *arena, const struct sc_val *value);
struct invoke_contract_args stand_ins_call(struct world *world, struct arena *arena,
                                           const struct invoke_contract_args *call);
struct host_function stand_ins_function(struct world *world, struct arena *arena, const struct host_function *function);

/* The way back, to the addresses that the test knows. */
struct sc_address stand_ins_test_address(struct world *world, const struct sc_address *address);
struct sc_val stand_ins_test_value(struct world *world, struct arena *arena, const struct sc_val *value);

/* A test may put a contract at any address, but a deployment cannot. Wherever the test has the one, the other stands.
 */
struct moved_contract {
    struct hash in_test, deployed;
};

struct stand_in {
    struct hash generated, account_id;
    struct hash seed; /* of the account's key */
};

/* Null for any other account. In a saved state, such an account has its address's count as its sequence number. */
const struct stand_in *stand_ins_find(struct world *world, const struct hash *account_id);

/* Says, in a world that has no such accounts, that the call ended otherwise with them. */
void stand_ins_say_kept(struct world *world);
