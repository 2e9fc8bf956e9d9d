/* diagnose.c: a function for each thing that can be missing. */
#include "tx/diagnose.h"

#include "spec/describe.h"
#include "tx/cached.h"
#include "world/aliases.h"
#include "world/interface.h"
#include "world/names.h"

#include <inttypes.h>

enum { KEYS_SHOWN = 4 };

#define NOTE(run, ...) LIST_PUSH(&(run)->arena, &(run)->notes, arena_printf(&(run)->arena, __VA_ARGS__))

static bool note_instructions(struct world *world, struct run *run, struct error *error) {
    uint64_t most = world->ledger->settings.limits.instructions;
    if (run->ceiling >= most)
        return true;
    if (!run->ceiling_is_declared) {
        NOTE(run,
             "The ceiling is %" PRIu64 " instructions, and the network allows %" PRIu64
             "; --instruction-limit raises it.",
             run->ceiling, most);
        return true;
    }
    struct host_result *roomy = run_try(world, run, RECORD_NOTHING, most, error);
    if (!roomy)
        return false;
    const char *need = roomy->out_of_cpu ? "more than the network allows"
                                         : arena_printf(&run->arena, "%" PRIu64 "%s", roomy->cpu,
                                                        roomy->ok ? "" : " to get as far as another failure");
    NOTE(run, "The transaction declares %" PRIu64 " instructions, and needs %s.", run->ceiling, need);
    host_result_free(roomy);
    return true;
}

static const struct host_entry *find_entry(const struct host_result *result, const struct ledger_key *key) {
    for (size_t i = 0; i < result->entries.len; i++)
        if (xdr_equal(&xdr_ledger_key, result->entries.items[i].key, key))
            return &result->entries.items[i];
    return NULL;
}

static bool note_footprint(struct world *world, struct run *run, struct error *error) {
    struct host_result *needed = run_try(world, run, RECORD_FOOTPRINT, run->ceiling, error);
    if (!needed)
        return false;
    size_t faults = 0;
    for (size_t i = 0; i < needed->entries.len; i++) {
        const struct host_entry *wanted = &needed->entries.items[i], *declared = find_entry(run->result, wanted->key);
        if ((declared && (declared->writable || !wanted->writable || wanted->restored)) || ++faults > KEYS_SHOWN)
            continue;
        const char *key = describe_key_in_full(&run->arena, wanted->key);
        if (declared)
            NOTE(run, "The footprint has as read-only a key that is written: %s.", key);
        else
            NOTE(run, "The footprint lacks the %s key: %s.", wanted->writable ? "read-write" : "read-only", key);
    }
    if (faults > KEYS_SHOWN)
        NOTE(run, "It is wrong about %zu more.", faults - KEYS_SHOWN);
    if (faults)
        NOTE(run, "--resimulate finds the footprint afresh.");
    host_result_free(needed);
    return true;
}

static void note_unsigned(struct world *world, struct run *run) {
    const struct invoke_host_function_op *operation = run_operation(run);
    for (size_t i = 0; i < operation->auth.len; i++) {
        const struct soroban_credentials *credentials = &operation->auth.items[i].credentials;
        if (credentials->type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT &&
            !credentials->address.signature_expiration_ledger)
            NOTE(run, "The authorisation of %s is not signed yet; --resimulate signs it with a stand-in.",
                 names_label(world, &run->arena, &credentials->address.address));
    }
}

static void note_native(struct world *world, struct run *run) {
    for (size_t i = 0; i < run->result->entries.len; i++) {
        const struct ledger_entry *entry = run->result->entries.items[i].before.entry;
        const struct contract_data_entry *data =
            entry && entry->data.type == CONTRACT_DATA ? &entry->data.contract_data : NULL;
        if (data && data->val.type == SCV_CONTRACT_INSTANCE && ledger_is_native(world->ledger, &data->val.instance))
            NOTE(run, "A test registered a contract natively, so it has no code; --replace %s=FILE gives it some.",
                 names_label(world, &run->arena, &data->contract));
    }
}

/* An entry that is merely absent is the contract's business, but a contract, its code or an account is the state's. */
static void note_absent(const struct world *world, struct run *run) {
    const struct ledger_key *key = run->result->culprit_key;
    if (!key || run->result->archived ||
        (key->type == CONTRACT_DATA && key->contract_data.key.type != SCV_LEDGER_KEY_CONTRACT_INSTANCE))
        return;
    const struct host_entry *entry = find_entry(run->result, key);
    if (entry && !entry->before.entry)
        NOTE(run, "The ledger lacks the %s; --state or --network supplies entries%s.",
             describe_key_in_full(&run->arena, key), alias_network_hint(world));
}

bool diagnose(struct world *world, struct run *run, struct error *error) {
    const struct host_result *result = run->result;
    if (!cached_state_assumptions(world, run, error))
        return false;
    if (result->ok)
        return true;
    note_native(world, run);
    note_absent(world, run);
    if (result->out_of_cpu)
        return note_instructions(world, run, error);
    if (run->prepared)
        return true;
    if (result->error.type == SCE_AUTH)
        note_unsigned(world, run);
    if (result->archived) {
        NOTE(run, "The %s is archived; --resimulate lists such entries for restoring.",
             describe_key_in_full(&run->arena, result->culprit_key));
        return true;
    }
    bool undeclared = result->error.type == SCE_STORAGE && result->error.code == SCEC_EXCEEDED_LIMIT;
    return !undeclared || note_footprint(world, run, error);
}
