/* missing.c: says which keys a failed call looked for and did not find.
 *
 * The host's error seldom does. In `storage().get(&key).unwrap()` the SDK asks whether the key is there, and it is the
 * contract that panics, so only the order of steps connects the two. */
#include "profile/words.h"

enum { SHOWN_EXPIRED = 3 };

#define HINT(builder, ...)                                                                                             \
    LIST_PUSH((builder)->arena, &(builder)->profile->hints, arena_printf((builder)->arena, __VA_ARGS__))

static bool is_expired(const struct host_entry *entry) {
    return entry->lapsed_after && !entry->restored && !entry->before.entry;
}

/* The errors that a contract may end with for want of a value. */
static bool may_follow_a_miss(struct sc_error error) {
    return error.type == SCE_CONTRACT || (error.type == SCE_WASM_VM && error.code == SCEC_INVALID_ACTION) ||
           (error.type == SCE_STORAGE && error.code == SCEC_MISSING_VALUE);
}

/* The last step but for logs, if it is a read that found nothing and the call around it then failed. */
static const struct host_step *last_miss(const struct host_journal *journal) {
    size_t end = journal->steps.len;
    while (end && (journal->steps.items[end - 1].kind == HOST_STEP_LOG ||
                   journal->steps.items[end - 1].kind == HOST_STEP_RESTORE))
        end--;
    const struct host_step *last = end ? &journal->steps.items[end - 1] : NULL;
    if (!last || last->kind != HOST_STEP_READ || last->found)
        return NULL;
    for (uint32_t depth = last->depth; end--;) {
        const struct host_step *around = &journal->steps.items[end];
        if (around->depth >= depth)
            continue;
        if (around->failed)
            return may_follow_a_miss(around->error) ? last : NULL;
        depth = around->depth;
    }
    return NULL;
}

/* A missing contract, code or account is the ledger's fault, and whoever gave the ledger explains it. */
static bool is_contracts_own(const struct host_step *step, const struct ledger_key *key) {
    return step->subject ||
           (key->type == CONTRACT_DATA && key->contract_data.key.type != SCV_LEDGER_KEY_CONTRACT_INSTANCE);
}

void builder_name_missing_keys(struct builder *builder) {
    const struct host_result *result = builder->input->result;
    const struct host_step *miss = last_miss(&result->journal);
    const struct host_entry *missed = miss ? &result->entries.items[miss->entry] : NULL;
    if (miss && is_contracts_own(miss, missed->key) && !is_expired(missed))
        HINT(builder, "The last key that it looked for is missing: %s.", words_step_key(builder, miss, true));
    else if (miss && is_expired(missed))
        HINT(builder, "The last key that it looked for expired %s: %s.", words_lapse(builder, missed),
             words_step_key(builder, miss, true));

    size_t shown = 0;
    for (const struct host_entry *entry = result->entries.items; entry < LIST_END(result->entries); entry++)
        if (entry != missed && is_expired(entry) && entry->first_use && !entry->writes &&
            result->error.type != SCE_BUDGET && shown++ < SHOWN_EXPIRED)
            HINT(builder, "It looked for a key that expired %s: %s.", words_lapse(builder, entry),
                 words_key(builder, entry->key, true));
}
