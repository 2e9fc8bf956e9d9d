/* tree.c: trees of authorised actions, and the matching of a request against one.
 *
 * What each function mirrors in the real host:
 *   tree_match, same_action = auth.rs: maybe_extend_invocation_match, compare
 *   action_to_xdr = auth.rs: to_xdr */
#include "host/auth/grants.h"
#include "host/clone.h"
#include "host/compare.h"
#include "host/convert.h"
#include "host/symbol.h"

struct tree *tree_add(struct host *h, struct tree *parent) {
    struct tree *node = ARENA_NEW(h->arena, struct tree);
    if (parent) {
        node->parent = parent;
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = node;
        parent->last_child = node;
        parent->child_count++;
    }
    return node;
}

static bool same_creation(struct host *h, const struct create_contract_args_v2 *a,
                          const struct create_contract_args_v2 *b) {
    charge_compare(h, SIZE_CONTRACT_ID_PREIMAGE);
    if (!xdr_equal(&xdr_contract_id_preimage, &a->contract_id_preimage, &b->contract_id_preimage))
        return false;
    charge_compare(h, SIZE_EXECUTABLE);
    if (!xdr_equal(&xdr_contract_executable, &a->executable, &b->executable))
        return false;
    for (size_t i = 0; i < MIN(a->constructor_args.len, b->constructor_args.len); i++)
        if (compare_xdr_values(h, &a->constructor_args.items[i], &b->constructor_args.items[i]))
            return false;
    return a->constructor_args.len == b->constructor_args.len;
}

static bool same_action(struct host *h, const struct action *a, const struct action *b) {
    if (a->create || b->create)
        return a->create && b->create && same_creation(h, a->create, b->create);
    /* A small symbol differs from an object for free, whatever their text. */
    if (compare_vals(h, a->contract, b->contract) || val_tag(a->function) != val_tag(b->function) ||
        compare_vals(h, a->function, b->function))
        return false;
    for (size_t i = 0; i < MIN(a->args.len, b->args.len); i++)
        if (compare_vals(h, a->args.items[i], b->args.items[i]))
            return false;
    return a->args.len == b->args.len;
}

void tree_take(struct host *h, struct grant *grant, struct tree *node) {
    node->taken_at = h->auth->stack.len;
    grant->open = node;
    LIST_PUSH(h->arena, &h->auth->taken, node);
}

bool tree_match(struct host *h, struct grant *grant, const struct action *action, bool may_start) {
    if (grant->open ? !grant_is_under_way(h, grant) : !may_start)
        return false;
    for (struct tree *node = grant->open ? grant->open->first_child : grant->root; node; node = node->next) {
        if (!node->taken_at && same_action(h, &node->action, action)) {
            tree_take(h, grant, node);
            return true;
        }
    }
    return false;
}

struct soroban_authorized_function action_to_xdr(struct host *h, const struct action *action) {
    if (action->create) {
        charge_clone_create_args(h, action->create);
        return (struct soroban_authorized_function){.type = SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_V2_HOST_FN,
                                                    .create_contract_v2_host_fn = *action->create};
    }
    struct symbol_text name = symbol_peek(h, action->function);
    if (val_is_object(action->function)) {
        charge_visit(h);
        charge_list(h, name.len, 1);
    }
    struct invoke_contract_args call = {.function_name = arena_span(h->arena, symbol_span(&name))};
    call.contract_address = *object_clone_address(h, action->contract);
    call.args = convert_vals_to_xdr(h, action->args);
    return (struct soroban_authorized_function){.type = SOROBAN_AUTHORIZED_FUNCTION_TYPE_CONTRACT_FN,
                                                .contract_fn = call};
}
