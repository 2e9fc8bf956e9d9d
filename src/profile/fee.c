/* fee.c: prices resources and rent. Rates are never negative on a network, and such a rate counts as zero here. */
#include "profile/fee.h"

enum {
    INSTRUCTION_STEP = 10000,
    KIB = 1024,
    RESULT_BYTES = 300, /* what history keeps of a transaction beside its envelope */
    TTL_ENTRY_BYTES = 48,
    CODE_RENT_DIVISOR = 3,
};

const struct resource_info fee_part_table[FEE_PART_COUNT] = {
    [FEE_INSTRUCTIONS] = {"instructions", "CPU"},
    [FEE_DISK_READ_ENTRIES] = {"disk_read_entries", "disk read entries"},
    [FEE_WRITE_ENTRIES] = {"write_entries", "write entries"},
    [FEE_DISK_READ_BYTES] = {"disk_read_bytes", "disk read bytes"},
    [FEE_WRITE_BYTES] = {"write_bytes", "write bytes"},
    [FEE_HISTORY] = {"history", "history"},
    [FEE_BANDWIDTH] = {"bandwidth", "bandwidth"},
    [FEE_EVENTS] = {"contract_events", "events"},
    [FEE_RENT] = {"rent", "rent"},
};

static uint64_t capped(unsigned __int128 value) {
    return (uint64_t)MIN(value, INT64_MAX);
}

static uint64_t times(uint64_t amount, int64_t rate) {
    return capped((unsigned __int128)amount * (uint64_t)MAX(rate, 0));
}

static uint64_t divide_up(uint64_t dividend, uint64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

/* The network keeps each amount in 32 bits. */
static uint64_t price(uint64_t amount, int64_t rate, uint64_t unit) {
    return divide_up(times(MIN(amount, UINT32_MAX), rate), unit);
}

void fee_add(struct profile_fee *fee, enum fee_part part, uint64_t stroops) {
    uint64_t added = MIN(stroops, INT64_MAX - fee->total);
    fee->parts[part] += added;
    fee->total += added;
}

struct profile_fee fee_of_resources(const struct network_settings *settings, const uint64_t used[RESOURCE_COUNT]) {
    const struct network_fees *rates = &settings->fees;
    struct profile_fee fee = {0};
    fee_add(&fee, FEE_INSTRUCTIONS, price(used[RESOURCE_INSTRUCTIONS], rates->instructions_10k, INSTRUCTION_STEP));
    fee_add(&fee, FEE_DISK_READ_ENTRIES, price(used[RESOURCE_DISK_READ_ENTRIES], rates->disk_read_entry, 1));
    fee_add(&fee, FEE_WRITE_ENTRIES, price(used[RESOURCE_WRITE_ENTRIES], rates->write_entry, 1));
    fee_add(&fee, FEE_DISK_READ_BYTES, price(used[RESOURCE_DISK_READ_BYTES], rates->disk_read_1kb, KIB));
    fee_add(&fee, FEE_WRITE_BYTES, price(used[RESOURCE_WRITE_BYTES], rates->write_1kb, KIB));
    fee_add(&fee, FEE_HISTORY, price(used[RESOURCE_TRANSACTION_BYTES] + RESULT_BYTES, rates->historical_1kb, KIB));
    fee_add(&fee, FEE_BANDWIDTH, price(used[RESOURCE_TRANSACTION_BYTES], rates->transaction_1kb, KIB));
    fee_add(&fee, FEE_EVENTS, price(used[RESOURCE_EVENT_BYTES], rates->events_1kb, KIB));
    return fee;
}

static uint64_t rent_for(const struct network_settings *settings, bool persistent, uint32_t bytes, uint64_t ledgers) {
    int64_t denominator = persistent ? settings->rent.persistent_denominator : settings->rent.temporary_denominator;
    uint64_t dividend = times(times(bytes, settings_rent_fee_1kb(settings)), (int64_t)MIN(ledgers, UINT32_MAX));
    return divide_up(dividend, MAX(times(KIB, denominator), 1));
}

/* All of the entry pays for the ledgers that it gains, and what it grew by pays for those that it had already. */
uint64_t fee_of_rent(const struct network_settings *settings, const struct rent_change *change, uint32_t ledger) {
    bool is_new = !change->old_size && !change->old_live_until;
    uint32_t paid_until = is_new ? MAX(ledger, 1) - 1 : change->old_live_until;
    uint64_t rent = 0;
    if (change->new_live_until > paid_until)
        rent += rent_for(settings, change->persistent, change->new_size, change->new_live_until - paid_until);
    if (!is_new && paid_until >= ledger && paid_until != UNKNOWN_TTL && change->new_size > change->old_size)
        rent += rent_for(settings, change->persistent, change->new_size - change->old_size, paid_until - ledger + 1ULL);
    return divide_up(capped(rent), change->code ? CODE_RENT_DIVISOR : 1);
}

uint64_t fee_of_keeping(const struct network_settings *settings, bool persistent, bool code, uint32_t size,
                        uint32_t ledgers) {
    return fee_of_rent(settings, &(struct rent_change){persistent, code, 0, size, 0, ledgers}, 1);
}

uint64_t fee_of_ttl_writes(const struct network_settings *settings, uint64_t extended_entries) {
    return capped(price(extended_entries, settings->fees.write_entry, 1) +
                  price(extended_entries * TTL_ENTRY_BYTES, settings->fees.write_1kb, KIB));
}
