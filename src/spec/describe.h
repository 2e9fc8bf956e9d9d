/* describe.h: values, keys, errors and events as short text for people. All of it is safe to print. */
#pragma once

#include "spec/spec.h"

/* The name by which the user knows an address, or null. */
typedef const char *address_name_fn(void *context, const struct sc_address *address);

/* How things are put into words. Only the width is needed. */
struct wording {
    size_t width;            /* past about this many bytes the rest becomes "..." */
    bool in_full;            /* addresses and bytes are not shortened */
    const struct spec *spec; /* of the contract whose values they are */
    address_name_fn *name;
    void *context;
};

/* Balance(alice), {amount: 5, side: Buy}, "text". Without a type, the spec's is used if the value shows which it is. */
const char *wording_value(const struct wording *wording, struct arena *arena, const struct sc_spec_type_def *type,
                          const struct sc_val *value);

/* 5 -> 7, or only the parts that differ: {debt: 0 -> 800, ..}, [.., +alice]. */
const char *wording_change(const struct wording *wording, struct arena *arena, const struct sc_val *before,
                           const struct sc_val *after);

/* from: alice, amount: 5. The values go without names if `function` is null or takes another number of them. */
const char *wording_arguments(const struct wording *wording, struct arena *arena,
                              const struct sc_spec_function_v0 *function, struct sc_vec values);

/* persistent Balance(alice), instance, code e3b0c442, account alice, USDC trust line of alice. With `owner`, contract
 * data ends in " of vault". */
const char *wording_key(const struct wording *wording, struct arena *arena, const struct ledger_key *key, bool owner);

/* Transfer {from: alice, amount: 5} if the spec has the event, and else its topics and data. */
const char *wording_event(const struct wording *wording, struct arena *arena, const struct contract_event_v0 *event);

/* The same with no names for addresses, which are shortened: GA5Z..KZVN. */

const char *describe_value(struct arena *arena, const struct sc_val *value, size_t width);
const char *describe_key(struct arena *arena, const struct ledger_key *key);

/* With whole addresses and hashes, for any message that the user must act on. */
const char *describe_key_in_full(struct arena *arena, const struct ledger_key *key);

/* Error(Contract, #7), Error(Budget, ExceededLimit). */
const char *describe_error(struct arena *arena, struct sc_error error);
