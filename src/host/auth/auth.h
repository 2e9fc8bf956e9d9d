/* auth.h: who has authorised what, as the call stack grows and shrinks. */
#pragma once

#include "host/frame.h"

/* Sets h->auth from the operation's entries, whose decoding has been charged, or to record. */
void auth_start(struct host *h);

/* Puts what a discovery run recorded into the result. It never raises. */
void auth_finish(struct host *h);

/* Whether every node of a guessed entry has been asked for. */
bool auth_is_exact(const struct host *h);

/* Is told of a frame before it is pushed, and gives what a rollback needs. */
struct auth_snapshot *auth_push_frame(struct host *h, const struct frame *frame);

/* Creating a contract counts as a frame too. The arguments last until it is popped, and their clone is charged. */
void auth_push_create(struct host *h, const struct create_contract_args_v2 *args);

/* Is told after a frame was popped. With a snapshot, it rolls back first. */
void auth_pop_frame(struct host *h, const struct auth_snapshot *snapshot);

/* Raises unless the address has authorised the innermost frame with these arguments. */
void auth_require(struct host *h, val address, struct vals args);

/* The running contract authorises trees of calls, which hold until its next call returns. */
void auth_grant(struct host *h, val trees);

/* For a running __check_auth: the addresses to which it may delegate, and the check of one of them. */
val auth_list_delegates(struct host *h);
void auth_delegate(struct host *h, val address);
