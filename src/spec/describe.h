/* describe.h: values, keys, errors and events as short text for people. All of it is safe to print. */
#pragma once

#include "spec/spec.h"

/* Balance(GA5Z..KZVN), {amount: 5, live: true}, "text". Past about `width` bytes the rest becomes "...". */
const char *describe_value(struct arena *arena, const struct sc_val *value, size_t width);

/* persistent Balance(GA5Z..KZVN) of CAS3..OWMA; instance of CAS3..OWMA; code e3b0c442; account GA5Z..KZVN. */
const char *describe_key(struct arena *arena, const struct ledger_key *key);

/* The same with whole addresses and hashes, for any message that the user must act on. */
const char *describe_key_in_full(struct arena *arena, const struct ledger_key *key);

/* Error(Contract, #7), Error(Budget, ExceededLimit). */
const char *describe_error(struct arena *arena, struct sc_error error);

/* Transfer {from: GA5Z..KZVN, amount: 5} if the spec has the event, and else its topics and data. `spec` may be null.
 */
const char *describe_event(struct arena *arena, const struct spec *spec, const struct contract_event *event,
                           size_t width);
