/* fee.h: the network's prices. The arithmetic, with its rounding and saturation, is that of soroban-env-host's
 * compute_transaction_resource_fee and compute_rent_fee. */
#pragma once

#include "profile/profile.h"
#include "xdr/settings.h"

/* The pace that the network aims at. */
enum { SECONDS_PER_LEDGER = 5, LEDGERS_PER_DAY = 86400 / SECONDS_PER_LEDGER, LEDGERS_PER_YEAR = 365 * LEDGERS_PER_DAY };

/* `stellar snapshot create` gives every entry this last ledger, as it does not know the true one. */
#define UNKNOWN_TTL UINT32_MAX

/* Every part but rent, for these amounts of each resource. */
struct profile_fee fee_of_resources(const struct network_settings *settings, const uint64_t used[RESOURCE_COUNT]);

/* How a transaction changed a contract's entry. One that is new or restored had size 0 and lived until 0. */
struct rent_change {
    bool persistent, code;
    uint32_t old_size, new_size; /* as rent counts them */
    uint32_t old_live_until, new_live_until;
};

uint64_t fee_of_rent(const struct network_settings *settings, const struct rent_change *change, uint32_t ledger);

/* The rent for keeping that many bytes, as rent counts them, for that many more ledgers. */
uint64_t fee_of_keeping(const struct network_settings *settings, bool persistent, bool code, uint32_t size,
                        uint32_t ledgers);

/* The rest of the rent: writing the TTL of each entry whose life was extended. */
uint64_t fee_of_ttl_writes(const struct network_settings *settings, uint64_t extended_entries);

/* Adds to one part and to the total. */
void fee_add(struct profile_fee *fee, enum fee_part part, uint64_t stroops);
