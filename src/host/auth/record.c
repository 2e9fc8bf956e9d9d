/* record.c: in a discovery run, grows the entries that the real run will need.
 *
 * A request is matched as the real run will match it, and gets a new node where there is none. A rollback makes nodes
 * unused but keeps them: without its node, a call that fails and is caught would fail sooner in the real run, and for
 * another cause. */
#include "host/auth/grants.h"
#include "host/compare.h"

struct note {
    struct action action;
    struct soroban_authorized_function xdr;
};

static void write_note(struct host *h, void *data) {
    struct note *note = data;
    note->xdr = action_to_xdr(h, &note->action);
}

static void swap_totals(struct host *h) {
    uint64_t cpu = h->budget.cpu, memory = h->budget.memory;
    h->budget.cpu = h->auth->unbilled.cpu;
    h->budget.memory = h->auth->unbilled.memory;
    h->auth->unbilled.cpu = cpu;
    h->auth->unbilled.memory = memory;
}

/* The real run need not convert the action, so that is counted apart, though against the same limits. */
static struct tree *add_node(struct host *h, struct tree *parent, const struct action *action) {
    struct note *note = ARENA_NEW(h->arena, struct note);
    note->action = *action;
    swap_totals(h);
    bool written = host_try(h, write_note, note);
    swap_totals(h);
    if (!written)
        host_raise_again(h);

    struct tree *node = tree_add(h, parent);
    node->action = *action;
    node->recorded = &note->xdr;
    if (action->create)
        node->action.create = &note->xdr.create_contract_v2_host_fn;
    else
        node->action.args.items = arena_copy(h->arena, action->args.items, action->args.len * sizeof(val));
    return node;
}

void record_request(struct host *h, val address, const struct action *action) {
    static const struct soroban_credentials cheapest = {.type = SOROBAN_CREDENTIALS_SOURCE_ACCOUNT};
    struct auth *auth = h->auth;
    for (size_t i = 0; i < auth->entries.len; i++) {
        struct grant *grant = &auth->entries.items[i];
        if (!grant_is_under_way(h, grant) || compare_vals(h, grant->address, address))
            continue;
        if (!tree_match(h, grant, action, false))
            tree_take(h, grant, add_node(h, grant->open, action));
        return;
    }
    /* No signature could help: its __check_auth would be a re-entry. */
    if (auth_is_waiting(h, address))
        auth_refuse(h, address, action);
    for (size_t i = 0; i < auth->entries.len; i++) {
        struct grant *grant = &auth->entries.items[i];
        if (!compare_vals(h, grant->address, address) && tree_match(h, grant, action, true))
            return;
    }
    struct tree *root = add_node(h, NULL, action);
    LIST_PUSH(h->arena, &auth->entries, (struct grant){.address = address, .root = root, .credentials = &cheapest});
    tree_take(h, &auth->entries.items[auth->entries.len - 1], root);
}

void record_refusal(struct host *h, val address, const struct action *action) {
    for (const struct grant *grant = h->auth->entries.items; grant < LIST_END(h->auth->entries); grant++)
        if ((grant->checking || grant_is_under_way(h, grant)) && !compare_vals(h, grant->address, address))
            return;
    struct host_authorization wanted = {*object_at(h, address)->address, {*add_node(h, NULL, action)->recorded, {0}}};
    LIST_PUSH(h->arena, &h->result->authorizations, wanted);
}

/* The node of a guessed entry that is to be asked for next, or null. They come in preorder, as they would be added. */
static const struct tree *next_guessed(const struct auth *auth) {
    const struct tree *node = auth->guessed;
    if (!node)
        return auth->entries.len ? auth->entries.items->root : NULL;
    if (node->first_child)
        return node->first_child;
    while (node && !node->next)
        node = node->parent;
    return node ? node->next : NULL;
}

void record_check_guess(struct host *h, bool was_granted) {
    struct auth *auth = h->auth;
    if (!was_granted || auth->entries.items->open != next_guessed(auth))
        host_raise(h, SCE_AUTH, SCEC_INTERNAL_ERROR, "the call needs another authorisation than was guessed");
    auth->guessed = auth->entries.items->open;
}

bool auth_is_exact(const struct host *h) {
    return h->auth && h->auth->entries.len == h->input->operation->auth.len && !next_guessed(h->auth);
}

static struct soroban_authorized_invocation recorded_tree(struct arena *arena, const struct tree *node) {
    struct soroban_authorized_invocation *items =
        ARENA_ARRAY(arena, struct soroban_authorized_invocation, node->child_count);
    size_t len = 0;
    for (const struct tree *child = node->first_child; child; child = child->next)
        items[len++] = recorded_tree(arena, child);
    return (struct soroban_authorized_invocation){*node->recorded, {items, len}};
}

void auth_finish(struct host *h) {
    if (!h->auth || !h->input->record_auth)
        return;
    for (size_t i = 0; i < h->auth->entries.len; i++) {
        const struct grant *grant = &h->auth->entries.items[i];
        struct host_authorization found = {*object_at(h, grant->address)->address,
                                           recorded_tree(h->arena, grant->root)};
        LIST_PUSH(h->arena, &h->result->authorizations, found);
    }
}
