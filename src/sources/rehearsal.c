/* rehearsal.c: compares the endings of two plays. */
#include "sources/rehearsal.h"

#include "ledger/generated.h"
#include "tx/authorise.h"
#include "world/interface.h"
#include "world/stand_ins.h"
#include "world/test_ledger.h"

struct rehearsed_call {
    bool ok, out_of_budget;
    struct sc_val value; /* or the error, with the test's addresses */
};

void rehearsal_open(struct rehearsal *rehearsal, struct world *world) {
    if (!world->ledger->is_a_tests)
        return;
    rehearsal->is_silent = rehearsal->stage < PLAY_WITH_ACCOUNTS;
    if (rehearsal->stage == REHEARSE_WITH_ACCOUNTS || rehearsal->stage == PLAY_WITH_ACCOUNTS)
        test_ledger_use_accounts(world, rehearsal->mocked);
    if (rehearsal->says_kept)
        stand_ins_say_kept(world);
}

void rehearsal_note(struct rehearsal *rehearsal, struct world *world, const struct run *run) {
    const struct host_result *result = run->result;
    struct rehearsed_call call = {
        result->ok, result->out_of_cpu || result->out_of_memory, {SCV_ERROR, .error = result->error}};
    if (result->ok)
        call.value = stand_ins_test_value(world, &rehearsal->arena, &result->value);
    LIST_PUSH(&rehearsal->arena, &rehearsal->plays[rehearsal->stage].calls, call);
    rehearsal->has_declared |= !run->prepared;
}

/* `mock_auths` registers a native contract with no storage at the address. What tells it from one of the test's own is
 * that it has authorised something: in the test, which left a nonce, or in the play. */
static void find_mocked(struct rehearsal *rehearsal, struct ledger *base, struct world *world) {
    struct arena *arena = &rehearsal->arena;
    struct error left_for_the_play;
    struct contract_ids natives;
    if (!ledger_native_contracts(base, arena, &natives, &left_for_the_play) || !natives.len)
        return;
    struct intern with_nonces = {0};
    struct ledger_keys keys = ledger_all_keys(base, arena);
    for (size_t i = 0; i < keys.len; i++)
        if (ledger_key_is_nonce(&keys.items[i]))
            intern_add(&with_nonces, arena, SPAN_OF(keys.items[i].contract_data.contract.contract_id));
    rehearsal->mocked.items = natives.items;
    for (size_t i = 0; i < natives.len; i++) {
        struct hash id = natives.items[i];
        const struct sc_contract_instance *instance;
        if (!generated_number(&id) || !contract_find(world, &id, &instance, &left_for_the_play) || !instance ||
            (instance->storage && instance->storage->len))
            continue;
        if (authorise_is_stand_in(instance) ||
            (ledger_is_native(world->ledger, instance) && intern_find(&with_nonces, SPAN_OF(id)) != INTERN_ABSENT))
            rehearsal->mocked.items[rehearsal->mocked.len++] = id;
    }
}

/* Running out of budget is no sign of a difference: what the two plays cost is what is being asked. */
static bool accounts_will_do(const struct rehearsed *as_test, const struct rehearsed *with_accounts) {
    for (size_t i = 0; i < MIN(as_test->calls.len, with_accounts->calls.len); i++) {
        const struct rehearsed_call *a = &as_test->calls.items[i], *b = &with_accounts->calls.items[i];
        if (a->out_of_budget || b->out_of_budget)
            return true;
        if (a->ok != b->ok || !xdr_equal(&xdr_sc_val, &a->value, &b->value))
            return false;
    }
    return with_accounts->finished || (!as_test->finished && with_accounts->calls.len >= as_test->calls.len);
}

/* A state that was saved with accounts has no test's form to go back to. */
static bool has_accounts_already(struct rehearsal *rehearsal, struct ledger *base, struct world *world) {
    struct ledger_keys keys = ledger_all_keys(base, &rehearsal->arena);
    for (size_t i = 0; i < keys.len && keys.items[i].type == ACCOUNT; i++)
        if (stand_ins_find(world, &keys.items[i].account.account_id))
            return true;
    return false;
}

void rehearsal_next(struct rehearsal *rehearsal, struct ledger *base, struct world *world, bool finished) {
    rehearsal->plays[rehearsal->stage].finished = finished;
    rehearsal->is_silent = false;
    if (rehearsal->stage == REHEARSE_AS_TEST) {
        find_mocked(rehearsal, base, world);
        rehearsal->stage = rehearsal->has_declared ? PLAY_AS_TEST : REHEARSE_WITH_ACCOUNTS;
        return;
    }
    rehearsal->says_kept =
        !accounts_will_do(&rehearsal->plays[REHEARSE_AS_TEST], &rehearsal->plays[REHEARSE_WITH_ACCOUNTS]) &&
        !has_accounts_already(rehearsal, base, world);
    rehearsal->stage = rehearsal->says_kept ? PLAY_AS_TEST : PLAY_WITH_ACCOUNTS;
}

void rehearsal_free(struct rehearsal *rehearsal) {
    arena_free(&rehearsal->arena);
}
