/* entries.c: turns a transaction's authorisation entries into grants.
 *
 * What each function mirrors in the real host:
 *   auth_start, read_entry = auth.rs: new_enforcing, from_authorization_entry
 *   read_action, read_tree, read_delegates = auth.rs: from_xdr */
#include "host/account.h"
#include "host/auth/grants.h"
#include "host/convert.h"
#include "host/symbol.h"

static struct action read_action(struct host *h, const struct soroban_authorized_function *function) {
    struct action action = {0};
    if (function->type == SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN) {
        action.contract = object_new_address(h, &function->contract_fn.contract_address);
        action.function = symbol_new(h, function->contract_fn.function_name);
        action.args = convert_to_vals(h, function->contract_fn.args);
    } else if (function->type == SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_HOST_FN) {
        struct create_contract_args_v2 *create = ARENA_NEW(h->arena, struct create_contract_args_v2);
        create->contract_id_preimage = function->create_contract_host_fn.contract_id_preimage;
        create->executable = function->create_contract_host_fn.executable;
        action.create = create;
    } else {
        action.create = &function->create_contract_v2_host_fn;
    }
    return action;
}

static struct tree *read_tree(struct host *h, const struct soroban_authorized_invocation *invocation,
                              struct tree *parent) {
    struct tree *node = tree_add(h, parent);
    charge_fallible_list(h, invocation->sub_invocations.len, SIZE_TREE_NODE);
    for (size_t i = 0; i < invocation->sub_invocations.len; i++)
        read_tree(h, &invocation->sub_invocations.items[i], node);
    node->action = read_action(h, &invocation->function);
    return node;
}

static void check_delegates(struct host *h, struct soroban_delegate_signatures list) {
    for (size_t i = 1; i < list.len; i++) {
        charge_compare(h, SIZE_ADDRESS);
        int order = xdr_compare(&xdr_sc_address, &list.items[i - 1].address, &list.items[i].address);
        if (order >= 0)
            host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT, "the delegated signer %s is %s",
                       strkey_of_address(&list.items[i].address).text, order ? "out of order" : "listed twice");
    }
}

/* Each level of delegates counts towards the depth of their signatures, which is what bounds their nesting. */
static void read_delegates(struct host *h, struct soroban_delegate_signatures list, struct delegate *signer,
                           unsigned depth) {
    charge_fallible_list(h, list.len, SIZE_DELEGATE);
    signer->nested = ARENA_ARRAY(h->arena, struct delegate, list.len);
    signer->nested_count = list.len;
    for (size_t i = 0; i < list.len; i++) {
        const struct soroban_delegate_signature *item = &list.items[i];
        check_delegates(h, item->nested_delegates);
        signer->nested[i].address = object_new_address(h, &item->address);
        signer->nested[i].signature = convert_to_val_at(h, &item->signature, depth + 1);
        read_delegates(h, item->nested_delegates, &signer->nested[i], depth + 1);
    }
}

static struct grant read_entry(struct host *h, const struct soroban_authorization_entry *entry) {
    const struct soroban_credentials *credentials = &entry->credentials;
    struct grant grant = {.credentials = credentials};
    if (credentials->type == SOROBAN_CREDENTIALS_SOURCE_ACCOUNT) {
        grant.address = account_address(h, &h->input->source);
    } else {
        grant.address = grant.signer.address = object_new_address(h, &credentials->address.address);
        grant.signer.signature = convert_to_val(h, &credentials->address.signature);
    }
    if (grant_has_delegates(&grant)) {
        check_delegates(h, credentials->address_with_delegates.delegates);
        read_delegates(h, credentials->address_with_delegates.delegates, &grant.signer, 1);
    }
    grant.root = read_tree(h, &entry->root_invocation, NULL);
    return grant;
}

void auth_start(struct host *h) {
    h->auth = ARENA_NEW(h->arena, struct auth);
    size_t count = h->input->record_auth ? 0 : h->input->operation->auth.len;
    charge_list(h, count, SIZE_ENTRY_GRANT);
    if (!count)
        return;
    struct trace_node *outer = trace_enter(h->trace, "auth");
    for (size_t i = 0; i < count; i++)
        LIST_PUSH(h->arena, &h->auth->entries, read_entry(h, &h->input->operation->auth.items[i]));
    trace_resume(h->trace, outer);
}
