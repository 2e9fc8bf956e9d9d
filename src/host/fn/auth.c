/* auth.c: the host functions of authorisation.
 *
 * What each function mirrors in the real host:
 *   host_* = host.rs: each function of the same name
 *   expect_check_auth = host/frame.rs: ensure_check_auth_frame */
#include "host/auth/auth.h"

#include "host/fn/functions.h"
#include "host/symbol.h"

val host_require_auth(struct host *h, const val *arg) {
    charge_list(h, h->frame->args.len, SIZE_VAL); /* a clone of the frame's arguments */
    auth_require(h, arg[0], h->frame->args);
    return VAL_VOID;
}

val host_require_auth_for_args(struct host *h, const val *arg) {
    auth_require(h, arg[0], object_clone_vec(h, arg[1]));
    return VAL_VOID;
}

val host_authorize_as_curr_contract(struct host *h, const val *arg) {
    auth_grant(h, arg[0]);
    return VAL_VOID;
}

/* Only the host can call a function of that name, so a check is running if this returns. */
static void expect_check_auth(struct host *h) {
    charge_copy(h, SIZE_VAL);
    if (symbol_compare_text(h, h->frame->function, span_of_text("__check_auth")))
        host_raise(h, SCE_CONTEXT, SCEC_INVALID_ACTION, "only __check_auth itself may use delegated signers");
}

val host_get_delegated_signers_for_current_auth_check(struct host *h, const val *arg) {
    (void)arg;
    expect_check_auth(h);
    return auth_list_delegates(h);
}

val host_delegate_account_auth(struct host *h, const val *arg) {
    expect_check_auth(h);
    auth_delegate(h, arg[0]);
    return VAL_VOID;
}
