/* compare.h: the host's order of values, and what it charges to find it. Each function gives -1, 0 or 1. */
#pragma once

#include "host/meter.h"
#include "host/object.h"

/* With a meter that has a bill, these never raise: they void the bill, and their answer then means nothing. */
int compare_vals_on(struct meter *meter, val a, val b);
int compare_keys_on(struct meter *meter, const struct ledger_key *a, const struct ledger_key *b);

/* For lists of vals, or of pairs that start with one. */
static inline int compare_vals_at(struct meter *meter, const void *a, const void *b) {
    return compare_vals_on(meter, *(const val *)a, *(const val *)b);
}

int compare_vals(struct host *h, val a, val b);

/* The body of obj_cmp: one of the two is an object, and both have been checked. */
int compare_with_object(struct host *h, val a, val b);

int compare_xdr_values(struct host *h, const struct sc_val *a, const struct sc_val *b);
int compare_bytes(struct host *h, struct span a, struct span b);
