/* settings.h: what a network's validators have voted on: cost parameters, limits, fee rates and rent. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "xdr/config.h"

enum cost_type {
#define COST(name, ...) COST_##name,
#include "xdr/cost_types.def"
#undef COST
    COST_TYPE_COUNT
};

struct cost_type_info {
    const char *name; /* the host's: "MemAlloc" */
    bool takes_input;
};

extern const struct cost_type_info cost_types[COST_TYPE_COUNT];

/* k iterations with input x cost constant*k + (linear*x*k >> 7): the linear term is in 128ths. */
struct cost_term {
    uint64_t constant, linear;
};

struct network_settings {
    struct cost_term cpu[COST_TYPE_COUNT], memory[COST_TYPE_COUNT];

    /* For one transaction. */
    struct network_limits {
        uint64_t instructions, memory_bytes;
        uint64_t footprint_entries, disk_read_entries, disk_read_bytes, write_entries, write_bytes;
        uint64_t event_bytes; /* events and the return value together */
        uint64_t key_bytes, data_entry_bytes, code_bytes, transaction_bytes;
    } limits;

    /* In stroops. */
    struct network_fees {
        int64_t instructions_10k;
        int64_t disk_read_entry, write_entry;
        int64_t disk_read_1kb, write_1kb, events_1kb, transaction_1kb, historical_1kb;
    } fees;

    /* In ledgers. A ledger's own header has these too, and it is the header that the host reads. */
    struct network_ttls {
        uint32_t min_temporary, min_persistent, max;
    } ttls;

    /* The rate runs from `low` with no state to `high` at the target size, and faster from there on. */
    struct network_rent {
        int64_t fee_1kb_low, fee_1kb_high, growth_factor;
        int64_t target_size, state_size;
        int64_t persistent_denominator, temporary_denominator;
    } rent;

    uint32_t given; /* a bit for each config_setting_id that has replaced the built-in values */
};

/* Replaces the values that the entry has. A list of cost parameters that is short leaves the later types alone. */
bool settings_apply(struct network_settings *settings, const struct config_setting_entry *entry, struct error *error);

/* One of the two settings that hold cost parameters, with a row for every cost type. */
struct config_setting_entry settings_cost_params(const struct network_settings *settings, enum config_setting_id id,
                                                 struct arena *arena);

/* The rent for 1 KiB at the network's state size, before the denominator of a durability. */
int64_t settings_rent_fee_1kb(const struct network_settings *settings);

/* What a contract can know of the ledger that it runs in. The names are a snapshot's. */
struct ledger_info {
    uint32_t protocol_version, sequence_number;
    uint64_t timestamp;
    struct hash network_id;
    uint32_t base_reserve;
    uint32_t min_persistent_entry_ttl, min_temp_entry_ttl, max_entry_ttl;
};
