/* compare.h: the host's order of values, and what it charges to find it. Each function gives -1, 0 or 1.
 *
 * The real host compares every neighbouring pair of a map's keys after each change, and searches for one storage key
 * up to six times in a call. So a comparison can also be quoted: its charges go on a bill, which can be paid at once,
 * and as often as needed. */
#pragma once

#include "host/object.h"

enum { BILL_COPY, BILL_COMPARE, BILL_VISIT, BILL_PARTS };

/* Charges that have been priced and not made. A zeroed bill is empty. */
struct bill {
    struct trace_tally parts[BILL_PARTS];
    bool is_void; /* the work fails, or is too dear to sum, and has to be charged step by step */
};

/* Makes all of a bill's charges, or none: false if it is void, or would pass a limit. */
bool bill_pay(struct host *h, const struct bill *bill);

void bill_subtract(struct bill *bill, const struct bill *part);

/* Where a comparison's charges go. With a bill it never raises: it voids the bill, and gives any answer but 0. */
struct meter {
    struct host *host;
    struct bill *bill; /* or null, to charge the budget */
    unsigned depth;    /* how deep in other values the work began */
};

int compare_vals_on(struct meter *meter, val a, val b);
int compare_keys_on(struct meter *meter, const struct ledger_key *a, const struct ledger_key *b);

int compare_vals(struct host *h, val a, val b);

/* The body of obj_cmp: one of the two is an object, and both have been checked. */
int compare_with_object(struct host *h, val a, val b);

int compare_xdr_values(struct host *h, const struct sc_val *a, const struct sc_val *b);
int compare_bytes(struct host *h, struct span a, struct span b);
