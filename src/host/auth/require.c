/* require.c: finds the grant that serves a request, or says why there is none.
 *
 * What each function mirrors in the real host:
 *   auth_require = auth.rs: require_auth, require_auth_internal
 *   granted_by_contract = auth.rs: maybe_check_invoker_contract_auth
 *   granted_by_entry = auth.rs: require_auth_enforcing, maybe_authorize_invocation */
#include "host/account.h"
#include "host/auth/grants.h"
#include "host/clone.h"
#include "host/compare.h"
#include "host/journal.h"
#include "host/symbol.h"

/* A contract authorises the calls that it makes itself, and the deeper ones that it has granted. */
static bool granted_by_contract(struct host *h, val address, const struct action *action) {
    struct auth *auth = h->auth;
    if (auth->stack.len < 2)
        return false;
    const struct action *caller = &auth->stack.items[auth->stack.len - 2];
    if (!caller->create && !compare_vals(h, caller->contract, address))
        return true;
    for (size_t i = 0; i < auth->granted.len; i++) {
        struct grant *grant = &auth->granted.items[i];
        if (!action->create && !compare_vals(h, grant->address, action->contract))
            continue;
        if (!compare_vals(h, grant->address, address) && tree_match(h, grant, action, true))
            return true;
    }
    return false;
}

static bool is_entry_of(struct host *h, const struct grant *grant, val address) {
    return !grant->checking && !compare_vals(h, grant->address, address);
}

/* While one of an address's trees is under way, no other may start. */
static bool granted_by_entry(struct host *h, val address, const struct action *action) {
    struct auth *auth = h->auth;
    bool may_start = true;
    for (size_t i = 0; i < auth->entries.len && may_start; i++)
        may_start =
            !(is_entry_of(h, &auth->entries.items[i], address) && grant_is_under_way(h, &auth->entries.items[i]));
    for (size_t i = 0; i < auth->entries.len; i++) {
        struct grant *grant = &auth->entries.items[i];
        if (!is_entry_of(h, grant, address) || !tree_match(h, grant, action, may_start))
            continue;
        if (grant->open == grant->root && grant->credentials->type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT)
            signature_verify(h, grant);
        return true;
    }
    return false;
}

void auth_require(struct host *h, val address, struct vals args) {
    JOURNAL(h, auth, address);
    struct trace_node *outer = trace_enter(h->trace, "auth");
    struct action action = h->auth->stack.items[h->auth->stack.len - 1];
    action.args = args;
    if (action.create)
        charge_clone_create_args(h, action.create);
    else
        charge_copy(h, SIZE_VAL); /* the function's name */

    if (!granted_by_contract(h, address, &action)) {
        if (h->input->record_auth) {
            record_request(h, address, &action);
        } else if (h->input->is_guess) {
            record_check_guess(h, granted_by_entry(h, address, &action));
        } else if (!granted_by_entry(h, address, &action)) {
            if (h->input->record_footprint && h->auth->check)
                record_refusal(h, address, &action);
            auth_refuse(h, address, &action);
        }
    }
    trace_resume(h->trace, outer);
    JOURNAL(h, grant);
}

/* Explaining a refusal, which charges nothing */

static bool same_address(const struct host *h, val a, val b) {
    return xdr_equal(&xdr_sc_address, object_at(h, a)->address, object_at(h, b)->address);
}

bool auth_is_waiting(const struct host *h, val address) {
    for (size_t i = 0; i + 1 < h->auth->stack.len; i++) {
        const struct action *frame = &h->auth->stack.items[i];
        if (!frame->create && same_address(h, frame->contract, address))
            return true;
    }
    return false;
}

static const char *describe(struct host *h, const struct action *action) {
    if (action->create)
        return "the creation of a contract";
    struct symbol_text name = symbol_peek(h, action->function);
    return arena_printf(h->arena, "%.*s on %s", SPAN_ARGS(symbol_span(&name)), ADDRESS_TEXT(h, action->contract));
}

static bool same_but_for_arguments(struct host *h, const struct action *a, const struct action *b) {
    if (a->create || b->create)
        return a->create && b->create;
    struct symbol_text a_name = symbol_peek(h, a->function), b_name = symbol_peek(h, b->function);
    return same_address(h, a->contract, b->contract) && span_equal(symbol_span(&a_name), symbol_span(&b_name));
}

/* The entry that comes nearest to serving the address: one that is under way, or else the first that is unused. */
static const struct grant *nearest_entry(const struct host *h, val address) {
    const struct grant *nearest = NULL;
    for (size_t i = 0; i < h->auth->entries.len; i++) {
        const struct grant *grant = &h->auth->entries.items[i];
        if (grant->checking || !same_address(h, grant->address, address))
            continue;
        if (grant_is_under_way(h, grant))
            return grant;
        if (!nearest || (nearest->root->taken_at && !grant->root->taken_at))
            nearest = grant;
    }
    return nearest;
}

static const char *explain(struct host *h, val address, const struct action *action) {
    const struct grant *grant = nearest_entry(h, address);
    if (!grant && auth_is_waiting(h, address))
        return "it is not the direct caller, so it must first list this call, with these arguments, in "
               "authorize_as_current_contract";
    if (!grant)
        return "the transaction has no authorisation entry for it";
    if (grant_is_under_way(h, grant))
        return arena_printf(h->arena, "its entry has no unused sub-invocation with these arguments under %s",
                            describe(h, &grant->open->action));
    if (grant->root->taken_at)
        return "each of its entries has been used already";
    if (same_but_for_arguments(h, &grant->root->action, action))
        return "its entry has other arguments";
    return arena_printf(h->arena, "its entry is for %s", describe(h, &grant->root->action));
}

void auth_refuse(struct host *h, val address, const struct action *action) {
    host_raise(h, SCE_AUTH, SCEC_INVALID_ACTION, "%s has not authorised %s: %s", ADDRESS_TEXT(h, address),
               describe(h, action), explain(h, address, action));
}
