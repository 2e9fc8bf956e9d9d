/* delegates.c: lets a custom account hand its check to the signers that its entry lists.
 *
 * What each function mirrors in the real host:
 *   auth_list_delegates = auth.rs: get_current_delegated_signer_addresses
 *   auth_delegate, take_delegate = auth.rs: delegate_account_auth, try_push_delegated_auth_frame */
#include "host/account.h"
#include "host/auth/grants.h"
#include "host/call.h"
#include "host/compare.h"
#include "host/fn/functions.h"
#include "host/journal.h"

val auth_list_delegates(struct host *h) {
    const struct check *check = h->auth->check;
    if (!grant_has_delegates(check->grant))
        return HOST_CALL(h, vec_new, 0);
    size_t count = check->signer->nested_count;
    for (size_t len = 1; len <= count; len++) /* the real host pushes them one by one */
        charge_list(h, len, SIZE_VAL);
    val *addresses = ARENA_ARRAY(h->arena, val, count);
    for (size_t i = 0; i < count; i++)
        addresses[i] = check->signer->nested[i].address;
    return object_new_vec(h, (struct vals){addresses, count});
}

static struct delegate *take_delegate(struct host *h, const struct delegate *signer, val address) {
    for (size_t i = 0; i < signer->nested_count; i++) {
        struct delegate *delegate = &signer->nested[i];
        if (compare_vals(h, delegate->address, address))
            continue;
        if (delegate->used)
            host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT, "%s delegates to %s a second time",
                       ADDRESS_TEXT(h, signer->address), ADDRESS_TEXT(h, address));
        delegate->used = true;
        return delegate;
    }
    host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT, "%s delegates to %s, for which its entry has no signature",
               ADDRESS_TEXT(h, signer->address), ADDRESS_TEXT(h, address));
}

/* A failure ends the whole check, so only a success has to hand the turn back. */
void auth_delegate(struct host *h, val address) {
    struct check *check = h->auth->check;
    struct delegate *signer = check->signer;
    JOURNAL(h, auth, address);
    struct trace_node *outer = trace_enter(h->trace, "auth");
    check->signer = take_delegate(h, signer, address);
    signature_check(h, check, object_clone_address(h, address), CALL_RESERVED);
    check->signer = signer;
    trace_resume(h->trace, outer);
    JOURNAL(h, grant);
}
