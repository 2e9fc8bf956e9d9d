/* validator.c: prices what an envelope declares, and holds the run to it. */
#include "tx/validator.h"

#include "profile/fee.h"
#include "tx/admission.h"

#include <inttypes.h>

enum {
    PRICES_OF_RESOURCES = 1 << CONFIG_SETTING_CONTRACT_COMPUTE_V0 | 1 << CONFIG_SETTING_CONTRACT_LEDGER_COST_V0 |
                          1 << CONFIG_SETTING_CONTRACT_LEDGER_COST_EXT_V0 |
                          1 << CONFIG_SETTING_CONTRACT_HISTORICAL_DATA_V0 | 1 << CONFIG_SETTING_CONTRACT_BANDWIDTH_V0,
    PRICES_OF_EVERYTHING = PRICES_OF_RESOURCES | 1 << CONFIG_SETTING_CONTRACT_EVENTS_V0 |
                           1 << CONFIG_SETTING_STATE_ARCHIVAL | 1 << CONFIG_SETTING_LIVE_SOROBAN_STATE_SIZE_WINDOW,
};

/* Only events and rent are charged as they turn out. */
static void price_declarations(const struct world *world, struct run *run, struct profile *profile) {
    uint64_t amounts[RESOURCE_COUNT] = {[RESOURCE_EVENT_BYTES] = profile->resources[RESOURCE_EVENT_BYTES].used};
    admission_declared(run, amounts);
    profile->declared_fee = fee_of_resources(&world->ledger->settings, amounts);
    fee_add(&profile->declared_fee, FEE_RENT, profile->fee.parts[FEE_RENT]);
}

static void pay(struct run *run, uint64_t resource_fee) {
    struct transaction *transaction = run_transaction(run);
    transaction->ext.soroban_data.resource_fee = (int64_t)resource_fee;
    transaction->fee = MIN(resource_fee + BASE_FEE, UINT32_MAX);
    if (run->envelope.type == ENVELOPE_TYPE_TX_FEE_BUMP)
        run->envelope.fee_bump.tx.fee = (int64_t)MIN(resource_fee, INT64_MAX / 2) + 2 * (int64_t)BASE_FEE;
}

struct hearing {
    struct run *run;
    struct profile *profile;
    struct arena *arena;
};

static void end(struct hearing *hearing, enum ending ending) {
    if (hearing->run->ending == ENDING_SUCCESS)
        hearing->run->ending = ending;
}

static void reject(struct hearing *hearing, enum ending ending, const char *text, const char *code) {
    const char *line = arena_printf(hearing->arena, "The network would %s the transaction: %s (%s)",
                                    ending == ENDING_NOT_RUN ? "refuse" : "fail", text, code);
    LIST_PUSH(hearing->arena, &hearing->profile->hints, arena_printf(hearing->arena, "%s.", line));
    if (!hearing->run->refusal)
        hearing->run->refusal = line;
    end(hearing, ending);
}

static void hold_bytes(struct hearing *hearing, enum resource id, uint64_t declared) {
    uint64_t needed = hearing->profile->resources[id].used;
    if (needed > declared)
        reject(hearing, ENDING_RESOURCE_LIMIT_EXCEEDED,
               arena_printf(hearing->arena, "it declares %" PRIu64 " %s, and needs %" PRIu64, declared,
                            resource_table[id].label, needed),
               "RESOURCE_LIMIT_EXCEEDED");
}

/* In the order in which a validator comes to them. It reads the footprint before the host starts. */
static void hold_resources(struct hearing *hearing) {
    const struct host_result *result = hearing->run->result;
    const struct soroban_resources *declared = &run_transaction(hearing->run)->ext.soroban_data.resources;
    hold_bytes(hearing, RESOURCE_DISK_READ_BYTES, declared->disk_read_bytes);
    if (!result->ok) {
        bool exceeded = result->out_of_cpu || result->out_of_memory;
        end(hearing, result->archived ? ENDING_ENTRY_ARCHIVED
                     : exceeded       ? ENDING_RESOURCE_LIMIT_EXCEEDED
                                      : ENDING_TRAPPED);
        return;
    }
    hold_bytes(hearing, RESOURCE_WRITE_BYTES, declared->write_bytes);
    if (!profile_passed(hearing->profile))
        end(hearing, ENDING_RESOURCE_LIMIT_EXCEEDED);
}

/* Whether the resource fee is known to be too small by the prices of those settings. The built-in prices may not be
 * those of the transaction's network, and today's may not be those of a past transaction's time. */
static bool falls_short(const struct world *world, struct run *run, uint64_t needed, uint32_t prices) {
    int64_t declared = run_transaction(run)->ext.soroban_data.resource_fee;
    bool is_known = run->is_past
                        ? prices == PRICES_OF_EVERYTHING && run->past_ending == ENDING_INSUFFICIENT_REFUNDABLE_FEE
                        : !(prices & ~world->ledger->settings.given);
    return is_known && run->ceiling_is_declared && declared >= 0 && (uint64_t)declared < needed;
}

bool validator_judge(struct world *world, struct run *run, struct profile *profile, struct arena *arena,
                     struct error *error) {
    struct hearing hearing = {run, profile, arena};
    const struct profile_fee *fee = &profile->declared_fee;
    price_declarations(world, run, profile);
    if (run_type(run) != INVOKE_HOST_FUNCTION)
        profile->simulated_instructions = 0;
    if (run->prepared)
        pay(run, fee->total);
    run->ending = ENDING_SUCCESS;
    run->refusal = NULL;
    objections found = {0};
    if ((!run->is_past || run->past_ending == ENDING_NOT_RUN) && !admission_check(world, run, profile, &found, error))
        return false;
    for (size_t i = 0; i < found.len; i++)
        reject(&hearing, ENDING_NOT_RUN, found.items[i].text, found.items[i].code);

    int64_t declared = run_transaction(run)->ext.soroban_data.resource_fee;
    const char *shortfall =
        arena_printf(&run->arena, "declares a resource fee of %" PRId64 " stroops, and at these prices needs %" PRIu64,
                     declared, fee->total);
    bool refused = falls_short(world, run, validator_fixed_fee(fee), PRICES_OF_RESOURCES);
    if (refused)
        reject(&hearing, ENDING_NOT_RUN, arena_printf(&run->arena, "it %s", shortfall), "txSOROBAN_INVALID");
    hold_resources(&hearing);
    if (refused || !run->result->ok || (uint64_t)MAX(declared, 0) >= fee->total)
        return true;
    if (falls_short(world, run, fee->total, PRICES_OF_EVERYTHING))
        reject(&hearing, ENDING_INSUFFICIENT_REFUNDABLE_FEE, arena_printf(&run->arena, "it %s", shortfall),
               "INSUFFICIENT_REFUNDABLE_FEE");
    else
        LIST_PUSH(arena, &profile->hints, arena_printf(arena, "The transaction %s.", shortfall));
    return true;
}
