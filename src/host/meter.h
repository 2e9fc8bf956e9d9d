/* meter.h: charges for comparisons, made at once or put on a bill.
 * The real host compares every neighbouring pair of a map's keys after each change, and searches for one storage key up
 * to six times in a call. We compare once, keep the bill, and pay it as often as the real host would compare. */
#pragma once

#include "host/budget.h"

enum bill_part { BILL_COPY, BILL_COMPARE, BILL_VISIT, BILL_PARTS };

static const enum cost_type bill_cost_types[BILL_PARTS] = {COST_MEM_CPY, COST_MEM_CMP, COST_VISIT_OBJECT};

/* Charges that have been priced and not made. A zeroed bill is empty. */
struct bill {
    struct trace_tally parts[BILL_PARTS];
    bool is_void; /* the work fails, or is too dear to sum, and has to be charged step by step */
};

static inline uint64_t bill_cpu(const struct bill *bill) {
    return bill->parts[BILL_COPY].cpu + bill->parts[BILL_COMPARE].cpu + bill->parts[BILL_VISIT].cpu;
}

bool bill_is_empty(const struct bill *bill);
void bill_subtract(struct bill *bill, const struct bill *part);

/* Makes all of a bill's charges, or none: false if it is void, or would pass a limit. */
bool bill_pay(struct host *h, const struct bill *bill);

struct meter {
    struct host *host;
    struct bill *bill; /* or null, to charge the budget */
    unsigned depth;    /* of the values around the one at hand */
};

ALWAYS_INLINE void meter_charge(struct meter *meter, enum bill_part part, uint64_t input) {
    if (!meter->bill) {
        budget_charge(meter->host, bill_cost_types[part], input);
        return;
    }
    /* No run has time for enough charges of this size to overflow a sum. */
    enum { LARGEST_PRICE = 1 << 28 };
    uint64_t cpu, memory;
    if (UNLIKELY(!budget_quote(&meter->host->budget, bill_cost_types[part], input, &cpu, &memory) ||
                 (cpu | memory) >= LARGEST_PRICE)) {
        meter->bill->is_void = true;
        return;
    }
    struct trace_tally *tally = &meter->bill->parts[part];
    tally->iterations++;
    tally->inputs += input;
    tally->cpu += cpu;
    tally->mem += memory;
}

/* Raises the error, or voids the bill. It returns an order that ends a comparison. */
int meter_fail(struct meter *meter, enum sc_error_type type, enum sc_error_code code, const char *cause);

/* Whether a comparison may go into one more value. It raises past the limit of depth, and stops a bill that is void or
 * that no budget could pay: values that share their parts can take longer to compare than any run lasts. */
static inline bool meter_may_descend(struct meter *meter) {
    if (UNLIKELY(meter->depth == HOST_DEPTH_LIMIT))
        meter_fail(meter, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "values nest too deep to compare");
    struct bill *bill = meter->bill;
    if (bill && UNLIKELY(bill_cpu(bill) > meter->host->budget.cpu_limit))
        bill->is_void = true;
    return !bill || !bill->is_void;
}
