/* meter.c: paying bills. */
#include "host/meter.h"

bool bill_is_empty(const struct bill *bill) {
    const struct trace_tally *parts = bill->parts;
    return !(bill->is_void || parts[BILL_COPY].iterations || parts[BILL_COMPARE].iterations ||
             parts[BILL_VISIT].iterations);
}

void bill_subtract(struct bill *bill, const struct bill *part) {
    bill->is_void |= part->is_void;
    for (size_t i = 0; i < BILL_PARTS; i++) {
        bill->parts[i].iterations -= part->parts[i].iterations;
        bill->parts[i].inputs -= part->parts[i].inputs;
        bill->parts[i].cpu -= part->parts[i].cpu;
        bill->parts[i].mem -= part->parts[i].mem;
    }
}

bool bill_pay(struct host *h, const struct bill *bill) {
    const struct trace_tally *parts = bill->parts;
    uint64_t memory = parts[BILL_COPY].mem + parts[BILL_COMPARE].mem + parts[BILL_VISIT].mem;
    if (bill->is_void || !budget_spend(&h->budget, bill_cpu(bill), memory))
        return false;
    for (size_t i = 0; i < BILL_PARTS; i++)
        if (parts[i].iterations)
            trace_charge(h->trace, bill_cost_types[i], parts[i].iterations, parts[i].inputs, parts[i].cpu,
                         parts[i].mem);
    return true;
}

int meter_fail(struct meter *meter, enum sc_error_type type, enum sc_error_code code, const char *cause) {
    if (!meter->bill)
        host_raise(meter->host, type, code, "%s", cause);
    meter->bill->is_void = true;
    return 1;
}
