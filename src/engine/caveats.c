/* caveats.c: endless TTLs, mocks, and the two things that a simulation cannot send. */
#include "engine/caveats.h"

#include "profile/figures.h"
#include "world/interface.h"
#include "world/names.h"
#include "world/signer.h"

/* Rent depends on an entry's TTL if the entry grows, or is restored or extended. An extension of an endless TTL changes
 * nothing, so only the journal has it, and that may have left steps out. A past transaction's record has the TTL of
 * each entry that it did restore or extend. */
static bool rent_is_unknown(struct run *run) {
    const struct host_result *result = run->result;
    bool is_on_record = run->is_past && !run->prepared;
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        if (at->before.live_until != ENDLESS_TTL || !at->before.entry || !at->after.entry)
            continue;
        if (xdr_size(&xdr_ledger_entry, at->after.entry) > xdr_size(&xdr_ledger_entry, at->before.entry) ||
            (!is_on_record && (result->journal.omitted || run_asks_to_restore(run, at->key))))
            return true;
    }
    for (const struct host_step *step = result->journal.steps.items; step < LIST_END(result->journal.steps); step++)
        if (step->kind == HOST_STEP_EXTEND && !step->rolled_back && step->before.live_until == ENDLESS_TTL)
            return !is_on_record;
    return false;
}

void caveats_of_run(struct world *world, struct run *run) {
    if (run->result->ok && rent_is_unknown(run))
        run_leave_out(run, true,
                      arena_printf(&run->arena, "The transaction extends, restores or enlarges entries whose TTLs %s",
                                   world->store->remote
                                       ? "the server does not give, so their rent is missing."
                                       : "are endless, as `stellar snapshot create` writes them, so their rent is "
                                         "missing. --network fetches the true TTLs."));
    if (run->result->mock_calls)
        run_leave_out(run, false,
                      "A contract with no WASM was answered from the test's recording, so its own work is missing.");
    if (world->stand_in_count)
        assume(&run->arena, &run->assumptions,
               "Each address from Address::generate is priced as a funded account with trust lines, and is shown as "
               "that account.");
}

/* No contract is entered twice, so one that is the top call's is that call. A simulation does not run a __check_auth,
 * and never sees what that asks for. */
static bool is_below_the_top(struct run *run, const struct soroban_authorized_function *root) {
    const struct invoke_contract_args *top = run_call(run);
    if (root->type != SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN)
        return top;
    return !span_is(root->contract_fn.function_name, CHECK_AUTH) &&
           !(top && xdr_equal(&xdr_sc_address, &top->contract_address, &root->contract_fn.contract_address));
}

static const char *unrooted_hint(struct world *world, struct run *run, const struct soroban_authorization_entry *entry,
                                 struct arena *arena) {
    const struct soroban_authorized_function *root = &entry->root_invocation.function;
    struct sc_address who = entry->credentials.type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT
                                ? address_of_account(run_source(run))
                                : entry->credentials.address.address;
    if (!run_call(run))
        return arena_printf(arena,
                            "The constructor needs %s to authorise it, which a wallet's simulation allows only of the "
                            "deployer. It is priced here with a signature of its own.",
                            names_label(world, &run->arena, &who));
    const char *what = root->type == SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN
                           ? arena_printf(&run->arena, "`%.*s`", SPAN_ARGS(root->contract_fn.function_name))
                           : "a deployment";
    return arena_printf(arena,
                        "A wallet's simulation would refuse this call: the authorisation of %s is rooted at %s, and "
                        "not at the top call. Call require_auth for that address in the top function too.",
                        names_label(world, &run->arena, &who), what);
}

/* A user's own envelope is past its simulation. */
void caveats_of_simulation(struct world *world, struct run *run, struct profile *profile, struct arena *arena) {
    if (!run->prepared || !run->result->ok)
        return;
    uint64_t limit = world->ledger->settings.limits.instructions;
    if (run->result->cpu <= limit && profile->simulated_instructions > limit)
        LIST_PUSH(arena, &profile->hints,
                  arena_printf(arena,
                               "The call fits, but a wallet's simulation pads its instructions to %s, and the network "
                               "refuses more than %s. It can be sent only with instructions set by hand.",
                               figure_count(profile->simulated_instructions).text, figure_count(limit).text));
    const struct invoke_host_function_op *operation = run_operation(run);
    for (size_t i = 0; i < operation->auth.len; i++) {
        if (is_below_the_top(run, &operation->auth.items[i].root_invocation.function)) {
            LIST_PUSH(arena, &profile->hints, unrooted_hint(world, run, &operation->auth.items[i], arena));
            break;
        }
    }
}
