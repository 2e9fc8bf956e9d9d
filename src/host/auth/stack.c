/* stack.c: keeps the grants in step with the stack of calls, and rolls them back.
 *
 * What each function mirrors in the real host:
 *   auth_push_frame, push = auth.rs: push_frame, push_tracker_frame
 *   auth_push_create = auth.rs: push_create_contract_host_fn_frame
 *   take_snapshot, roll_back, auth_pop_frame = auth.rs: snapshot, rollback, pop_frame */
#include "host/auth/grants.h"

struct auth_snapshot {
    size_t taken;
};

static void charge_tree_snapshot(struct host *h, const struct tree *node) {
    charge_fallible_list(h, node->child_count, SIZE_NODE_SNAPSHOT);
    for (const struct tree *child = node->first_child; child; child = child->next)
        charge_tree_snapshot(h, child);
}

static void charge_delegates_snapshot(struct host *h, const struct delegate *signer) {
    charge_fallible_list(h, signer->nested_count, SIZE_NODE_SNAPSHOT);
    for (size_t i = 0; i < signer->nested_count; i++)
        charge_delegates_snapshot(h, &signer->nested[i]);
}

/* The real host clones the path to the delegate whose turn it is, which is empty outside a check. */
static void charge_delegate_path(struct host *h) {
    charge_list(h, 0, SIZE_INDEX);
}

/* The real host copies the state of every tree at each call, so each call costs more as the trees grow. We pay for
 * that, and remember only how many nodes were taken. An entry whose signature is being checked is borrowed there, and
 * is passed over. */
static struct auth_snapshot *take_snapshot(struct host *h) {
    const struct auth *auth = h->auth;
    charge_list(h, auth->entries.len, SIZE_ENTRY_GRANT_SNAPSHOT);
    for (size_t i = 0; i < auth->entries.len; i++) {
        const struct grant *grant = &auth->entries.items[i];
        if (grant->checking)
            continue;
        charge_tree_snapshot(h, grant->root);
        if (grant_has_delegates(grant)) {
            charge_delegates_snapshot(h, &grant->signer);
            charge_delegate_path(h);
        }
    }
    charge_fallible_list(h, auth->granted.len, SIZE_NODE_SNAPSHOT);
    for (size_t i = 0; i < auth->granted.len; i++)
        charge_tree_snapshot(h, auth->granted.items[i].root);

    struct auth_snapshot *snapshot = ARENA_NEW(h->arena, struct auth_snapshot);
    snapshot->taken = auth->taken.len;
    return snapshot;
}

/* Each tree keeps a stack of its own there, which grows by one with each frame. */
static void push(struct host *h, struct action action, size_t size) {
    struct auth *auth = h->auth;
    charge_list(h, 1, size);
    LIST_PUSH(h->arena, &auth->stack, action);
    for (size_t i = 0; i < auth->entries.len; i++)
        if (!auth->entries.items[i].checking)
            charge_list(h, 1, SIZE_INDEX);
    for (size_t i = 0; i < auth->granted.len; i++)
        charge_list(h, 1, SIZE_INDEX);
}

struct auth_snapshot *auth_push_frame(struct host *h, const struct frame *frame) {
    if (frame->contract) {
        charge_copy(h, SIZE_HASH);
        val contract = object_new_contract_address(h, frame->contract);
        push(h, (struct action){.contract = contract, .function = frame->function}, SIZE_AUTH_FRAME);
    }
    return take_snapshot(h);
}

void auth_push_create(struct host *h, const struct create_contract_args_v2 *args) {
    push(h, (struct action){.create = args}, SIZE_CREATE_CONTRACT_ARGS);
}

static void close_nodes(struct grant *grants, size_t count, size_t depth) {
    for (size_t i = 0; i < count; i++)
        if (grants[i].open && grants[i].open->taken_at >= depth)
            grants[i].open = grants[i].open->parent;
}

static void roll_back(struct host *h, const struct auth_snapshot *snapshot) {
    struct auth *auth = h->auth;
    while (auth->taken.len > snapshot->taken)
        auth->taken.items[--auth->taken.len]->taken_at = 0;
    for (size_t i = 0; i < auth->entries.len; i++)
        if (!auth->entries.items[i].checking && grant_has_delegates(&auth->entries.items[i]))
            charge_delegate_path(h);
}

void auth_pop_frame(struct host *h, const struct auth_snapshot *snapshot) {
    struct auth *auth = h->auth;
    if (auth->stack.len) { /* the transaction's own frame is not on it */
        close_nodes(auth->entries.items, auth->entries.len, auth->stack.len);
        close_nodes(auth->granted.items, auth->granted.len, auth->stack.len);
        auth->stack.len--;
        while (auth->granted.len && auth->granted.items[auth->granted.len - 1].made_at >= auth->stack.len)
            auth->granted.len--;
    }
    if (snapshot)
        roll_back(h, snapshot);
}
