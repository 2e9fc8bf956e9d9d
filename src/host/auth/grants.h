/* grants.h: what the files of src/host/auth share.
 *
 * A grant is an address's consent to a tree of calls. It comes from an entry of the transaction, or from a contract
 * for its own next call. Each node of the tree serves one request, and its children serve only while the frame that
 * took it is running. The real host copies every tree at each call. We pay for that, and keep a log of the nodes that
 * were taken. */
#pragma once

#include "host/auth/auth.h"

/* Declared sizes, as in sizes.h. */
enum {
    SIZE_INDEX = 8,
    SIZE_AUTH_FRAME = 16,
    SIZE_TREE_NODE = 208,
    SIZE_TREE_NODE_XDR = 200,
    SIZE_NODE_SNAPSHOT = 32, /* of a tree's node, or of a delegate */
    SIZE_ENTRY_GRANT = 328,
    SIZE_ENTRY_GRANT_SNAPSHOT = SIZE_OPTION(96),
    SIZE_CONTRACT_GRANT = 264,
    SIZE_DELEGATE = 48,
};

/* What is authorised: the creation of a contract if `create` is set, and otherwise a call. */
struct action {
    const struct create_contract_args_v2 *create;
    val contract, function;
    struct vals args;
};

struct tree {
    struct action action;
    struct tree *parent, *first_child, *last_child, *next;
    size_t child_count;
    size_t taken_at;                                    /* the depth of the frame that took it; 0 while it is unused */
    const struct soroban_authorized_function *recorded; /* the action as XDR, in a discovery run */
};

/* A signer on which a custom account's check may call. The account itself is the root of their tree. */
struct delegate {
    val address, signature;
    struct delegate *nested;
    size_t nested_count;
    bool used;
};

struct grant {
    val address;
    struct tree *root;
    struct tree *open; /* the innermost node whose frame is still running, or null */

    /* Of an entry. */
    const struct soroban_credentials *credentials;
    struct delegate signer;
    bool checking; /* its signature is being checked, and meanwhile the real host acts as if it were not there */

    /* Of a contract's grant: the depth of the frame that made it. */
    size_t made_at;
};

/* The check of an entry's signature, while it runs. */
struct check {
    const struct grant *grant;
    val payload, contexts;
    struct delegate *signer; /* whose turn it is */
};

struct auth {
    LIST(struct action) stack; /* without arguments. Its length is the depth of the innermost frame. */
    LIST(struct grant) entries;
    LIST(struct grant) granted; /* by contracts, oldest first */
    LIST(struct tree *) taken;  /* in time order */
    struct check *check;        /* the innermost */
    const struct tree *guessed; /* the last node of a guessed entry that was asked for */
    struct {
        uint64_t cpu, memory;
    } unbilled; /* what a discovery run has spent on taking notes */
};

static inline bool grant_has_delegates(const struct grant *grant) {
    return grant->credentials->type == SOROBAN_CREDENTIALS_ADDRESS_WITH_DELEGATES;
}

/* Whether the grant's tree was entered by an outer frame, and may have a node for the innermost. */
static inline bool grant_is_under_way(const struct host *h, const struct grant *grant) {
    return grant->open && grant->open->taken_at < h->auth->stack.len;
}

/* tree.c */

/* A node with no action yet, as the last child of `parent` unless that is null. */
struct tree *tree_add(struct host *h, struct tree *parent);

/* Gives the innermost frame a node for the action, if the grant has one: an unused child of its open node or, when it
 * has no open node and `may_start`, its unused root. */
bool tree_match(struct host *h, struct grant *grant, const struct action *action, bool may_start);
void tree_take(struct host *h, struct grant *grant, struct tree *node);

struct soroban_authorized_function action_to_xdr(struct host *h, const struct action *action);

/* require.c */

/* Raises the error of a request that nothing grants. */
_Noreturn void auth_refuse(struct host *h, val address, const struct action *action);

/* Whether the address is a contract that waits for the running one to return. It charges nothing. */
bool auth_is_waiting(const struct host *h, val address);

/* signature.c */

/* Raises unless an entry is signed and in date and its nonce is new. Uses up the nonce. */
void signature_verify(struct host *h, struct grant *grant);

/* Has the current signer's account or contract check its signature. `flags` are those of a contract's call. */
void signature_check(struct host *h, const struct check *check, const struct sc_address *address, unsigned flags);

/* multisig.c */

/* Raises unless the signatures of the payload reach a classic account's medium threshold. */
void multisig_check(struct host *h, const struct hash *account_id, val payload, val signatures);
bool is_stand_in(const struct host *h, val signature);

/* contexts.c */

/* A tree's actions as __check_auth takes them: a vector of the SDK's auth::Context, parents first. */
val contexts_of_tree(struct host *h, const struct tree *root);

/* record.c */

/* Grants a request in a discovery run. */
void record_request(struct host *h, val address, const struct action *action);

/* Ends the run unless a guessed entry granted the request, by the very node that a discovery run would have added. */
void record_check_guess(struct host *h, bool was_granted);

/* Reports a request that a custom account's check made in vain, if a new entry would serve it. */
void record_refusal(struct host *h, val address, const struct action *action);

/* The names of the SDK's types, which a contract both receives and passes. Fields are in order. */

enum { CASE_CALL, CASE_CREATE, CASE_CREATE_WITH_ARGS, CONTEXT_CASES };
extern const char *const context_cases[CONTEXT_CASES];

enum { CALL_ARGS, CALL_CONTRACT, CALL_FUNCTION, CALL_FIELDS };
extern const char *const call_fields[CALL_FIELDS];

/* CASE_CREATE lacks the first. */
enum { CREATE_ARGS, CREATE_EXECUTABLE, CREATE_SALT, CREATE_FIELDS };
extern const char *const create_fields[CREATE_FIELDS];

enum { EXECUTABLE_CASES = CONTRACT_EXECUTABLE_EXTERNAL_REF + 1 };
extern const char *const executable_cases[EXECUTABLE_CASES];

enum { REFERENCE_OWNER, REFERENCE_TAG, REFERENCE_FIELDS };
extern const char *const reference_fields[REFERENCE_FIELDS];
