/* signature.c: checks an entry's signature and its dates, and uses up its nonce.
 *
 * What each function mirrors in the real host:
 *   authenticate = auth.rs: authenticate
 *   new_payload, tree_to_xdr = auth.rs: get_signature_payload, root_invocation_to_xdr
 *   signature_check = builtin_contracts/account_contract.rs: check_account_contract_auth
 *   check_expiry, use_nonce = auth.rs: verify_and_consume_nonce, consume_nonce */
#include "host/account.h"
#include "host/auth/grants.h"
#include "host/call.h"
#include "host/serialize.h"
#include "host/symbol.h"

static void tree_to_xdr(struct host *h, const struct tree *node, struct soroban_authorized_invocation *invocation) {
    invocation->function = action_to_xdr(h, &node->action);
    charge_fallible_list(h, node->child_count, SIZE_TREE_NODE_XDR);
    struct soroban_authorized_invocation *items = arena_alloc(h->arena, node->child_count * sizeof *items);
    invocation->sub_invocations.items = items;
    invocation->sub_invocations.len = node->child_count;
    for (const struct tree *child = node->first_child; child; child = child->next)
        tree_to_xdr(h, child, items++);
}

/* What is signed. It has the tree as the host holds it, so a creation is always in its second form. */
static val new_payload(struct host *h, const struct grant *grant) {
    const struct soroban_address_credentials *credentials = &grant->credentials->address;
    struct soroban_authorized_invocation invocation;
    charge_copy(h, SIZE_HASH); /* the network's id */
    tree_to_xdr(h, grant->root, &invocation);

    struct hash_id_preimage preimage;
    if (grant->credentials->type == SOROBAN_CREDENTIALS_ADDRESS) {
        preimage.type = ENVELOPE_TYPE_SOROBAN_AUTHORIZATION;
        preimage.soroban_authorization = (struct hash_id_preimage_soroban_authorization){
            h->input->ledger.network_id, credentials->nonce, credentials->signature_expiration_ledger, invocation};
    } else {
        preimage.type = ENVELOPE_TYPE_SOROBAN_AUTHORIZATION_WITH_ADDRESS;
        preimage.soroban_authorization_with_address = (struct hash_id_preimage_soroban_authorization_with_address){
            h->input->ledger.network_id, credentials->nonce, credentials->signature_expiration_ledger,
            *object_clone_address(h, grant->address), invocation};
    }
    struct hash payload = serialize_and_hash(h, &xdr_hash_id_preimage, &preimage);
    return object_copy_bytes(h, TAG_BYTES, SPAN_OF(payload));
}

void signature_check(struct host *h, const struct check *check, const struct sc_address *address, unsigned flags) {
    val signature = check->signer->signature;
    if (address->type == SC_ADDRESS_TYPE_ACCOUNT) {
        struct trace_node *outer = trace_enter(h->trace, "verify signature");
        multisig_check(h, &address->account_id, check->payload, signature);
        trace_resume(h->trace, outer);
    } else if (!is_stand_in(h, signature)) {
        val function = symbol_of(h, "__check_auth");
        val args[] = {check->payload, signature, check->contexts};
        if (call_contract(h, &address->contract_id, function, (struct vals){args, COUNT_OF(args)}, flags) != VAL_VOID)
            host_raise(h, SCE_VALUE, SCEC_UNEXPECTED_TYPE, "__check_auth returned a value, and must return none");
    }
}

static void run_check(struct host *h, void *data) {
    struct check *check = data;
    struct trace_node *outer = trace_enter(h->trace, "signature payload");
    const struct sc_address *address = object_clone_address(h, check->grant->address);
    check->payload = new_payload(h, check->grant);
    check->contexts = contexts_of_tree(h, check->grant->root);
    trace_resume(h->trace, outer);
    signature_check(h, check, address, CALL_RESERVED | CALL_SELF);
}

/* An entry is checked again after a rollback. */
static void reset_delegates(struct delegate *signer) {
    signer->used = false;
    for (size_t i = 0; i < signer->nested_count; i++)
        reset_delegates(&signer->nested[i]);
}

/* Any error that could be recovered from becomes Auth/InvalidAction, so that the contract that asked cannot take an
 * account's error for one of its own. */
static void authenticate(struct host *h, struct grant *grant) {
    struct check check = {.grant = grant, .signer = &grant->signer}, *outer = h->auth->check;
    reset_delegates(&grant->signer);
    h->auth->check = &check;
    grant->checking = true;
    bool accepted = host_try(h, run_check, &check);
    grant->checking = false;
    h->auth->check = outer;
    if (accepted)
        return;
    if (!host_can_recover(h))
        host_raise_again(h);
    host_recode(h, SCE_AUTH, SCEC_INVALID_ACTION,
                arena_printf(h->arena, "the signature for %s was not accepted", ADDRESS_TEXT(h, grant->address)));
}

static void check_expiry(struct host *h, val address, uint32_t last_ledger) {
    uint32_t now = h->input->ledger.sequence_number;
    if (last_ledger < now)
        host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT, "the signature for %s was good until ledger %u, and this is %u",
                   ADDRESS_TEXT(h, address), last_ledger, now);
    uint32_t latest = storage_max_live_until(h);
    if (last_ledger > latest)
        host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT,
                   "the signature for %s is good until ledger %u, and the network allows no later than %u",
                   ADDRESS_TEXT(h, address), last_ledger, latest);
}

/* A nonce is a temporary entry of the address, which lives as long as the signature is good. */
static void use_nonce(struct host *h, val address, int64_t nonce, uint32_t last_ledger) {
    struct ledger_entry entry = {.data.type = CONTRACT_DATA};
    entry.data.contract_data = (struct contract_data_entry){
        .contract = *object_clone_address(h, address),
        .key = {.type = SCV_LEDGER_KEY_NONCE, .nonce_key = {nonce}},
        .durability = TEMPORARY,
        .val = {.type = SCV_VOID},
    };
    charge_copy(h, SIZE_ADDRESS);
    charge_copy(h, SIZE_SC_VAL);
    struct storage_key key = storage_key(h, ledger_key_of(&entry.data));
    uint32_t earliest = storage_min_live_until(h, TEMPORARY);
    if (storage_has(h, &key))
        host_raise(h, SCE_AUTH, SCEC_EXISTING_VALUE, "%s has used the nonce %lld already", ADDRESS_TEXT(h, address),
                   (long long)nonce);
    storage_put(h, &key, storage_new_entry(h, &entry), MAX(last_ledger, earliest));
}

/* The signature is checked before its date and its nonce, so a stale one pays for the whole check. */
void signature_verify(struct host *h, struct grant *grant) {
    const struct soroban_address_credentials *credentials = &grant->credentials->address;
    authenticate(h, grant);
    check_expiry(h, grant->address, credentials->signature_expiration_ledger);
    struct trace_node *outer = trace_enter(h->trace, "nonce");
    use_nonce(h, grant->address, credentials->nonce, credentials->signature_expiration_ledger);
    trace_resume(h->trace, outer);
}
