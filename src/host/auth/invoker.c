/* invoker.c: turns the trees that a contract authorises, in the SDK's InvokerContractAuthEntry, into grants.
 *
 * What each function mirrors in the real host:
 *   auth_grant = auth.rs: add_invoker_contract_auth_with_curr_contract_as_invoker, new_with_curr_contract_as_invoker
 *   read_tree = builtin_contracts/invoker_contract_auth.rs: to_authorized_invocation */
#include "host/auth/grants.h"
#include "host/convert.h"
#include "host/typed.h"

enum { NODE_CONTEXT, NODE_CHILDREN, NODE_FIELDS };
static const char *const node_fields[NODE_FIELDS] = {"context", "sub_invocations"};

static struct tree *read_tree(struct host *h, val entry, struct tree *parent, unsigned depth);

/* A node's shape is checked before its depth is. */
static void check_depth(struct host *h, unsigned depth) {
    if (depth > HOST_DEPTH_LIMIT)
        host_raise(h, SCE_CONTEXT, SCEC_EXCEEDED_LIMIT, "authorised calls nest more than %d deep", HOST_DEPTH_LIMIT);
}

static void read_call(struct host *h, val content, struct tree *node, unsigned depth) {
    val field[NODE_FIELDS], call[CALL_FIELDS];
    typed_read_struct(h, content, NODE_FIELDS, node_fields, field);
    typed_read_struct(h, field[NODE_CONTEXT], CALL_FIELDS, call_fields, call);
    object_expect(h, call[CALL_ARGS], TAG_VEC);
    node->action.contract = object_expect(h, call[CALL_CONTRACT], TAG_ADDRESS);
    node->action.function = typed_expect_symbol(h, call[CALL_FUNCTION]);
    object_expect(h, field[NODE_CHILDREN], TAG_VEC);
    check_depth(h, depth);

    node->action.args = object_clone_vec(h, call[CALL_ARGS]);
    struct vals children = object_visit(h, field[NODE_CHILDREN])->vec;
    charge_list(h, children.len, SIZE_TREE_NODE);
    for (size_t i = 0; i < children.len; i++)
        read_tree(h, children.items[i], node, depth + 1);
}

/* Checks an executable's shape, and gives its hash or its reference's fields. */
static enum contract_executable_type read_executable(struct host *h, val executable, val *parts) {
    size_t type = typed_read_case(h, executable, EXECUTABLE_CASES, executable_cases);
    if (type == CONTRACT_EXECUTABLE_WASM) {
        parts[0] = typed_expect_bytes(h, typed_read_content(h, executable), sizeof(struct hash));
    } else if (type == CONTRACT_EXECUTABLE_EXTERNAL_REF) {
        typed_read_struct(h, typed_read_content(h, executable), REFERENCE_FIELDS, reference_fields, parts);
        object_expect(h, parts[REFERENCE_OWNER], TAG_ADDRESS);
        object_expect(h, parts[REFERENCE_TAG], TAG_STRING);
    }
    return (enum contract_executable_type)type;
}

static struct contract_executable executable_to_xdr(struct host *h, enum contract_executable_type type,
                                                    const val *parts) {
    struct contract_executable executable = {.type = type};
    if (type == CONTRACT_EXECUTABLE_STELLAR_ASSET)
        host_raise(h, SCE_AUTH, SCEC_INVALID_INPUT,
                   "a contract authorises an asset's contract, which anyone may create");
    if (type == CONTRACT_EXECUTABLE_WASM) {
        executable.wasm_hash = object_hash(h, parts[0], "the hash of the code");
    } else {
        executable.external_ref.executable_owner = *object_clone_address(h, parts[REFERENCE_OWNER]);
        executable.external_ref.tag = object_visit(h, parts[REFERENCE_TAG])->bytes;
        charge_list(h, executable.external_ref.tag.len, 1);
    }
    return executable;
}

static const struct create_contract_args_v2 *read_creation(struct host *h, val content, bool has_args, unsigned depth) {
    val field[CREATE_FIELDS], parts[REFERENCE_FIELDS] = {0};
    size_t first = has_args ? CREATE_ARGS : CREATE_EXECUTABLE;
    typed_read_struct(h, content, CREATE_FIELDS - first, create_fields + first, field + first);
    if (has_args)
        object_expect(h, field[CREATE_ARGS], TAG_VEC);
    enum contract_executable_type type = read_executable(h, field[CREATE_EXECUTABLE], parts);
    typed_expect_bytes(h, field[CREATE_SALT], sizeof(struct hash));
    check_depth(h, depth);

    struct create_contract_args_v2 *create = ARENA_NEW(h->arena, struct create_contract_args_v2);
    create->executable = executable_to_xdr(h, type, parts);
    charge_copy(h, SIZE_ADDRESS);
    create->contract_id_preimage.from_address = (struct contract_id_preimage_from_address){
        .address = {.type = SC_ADDRESS_TYPE_CONTRACT, .contract_id = *h->frame->contract},
        .salt = object_hash(h, field[CREATE_SALT], "the salt"),
    };
    if (has_args)
        create->constructor_args = convert_vals_to_xdr_at(h, object_visit(h, field[CREATE_ARGS])->vec, depth);
    return create;
}

static struct tree *read_tree(struct host *h, val entry, struct tree *parent, unsigned depth) {
    size_t kind = typed_read_case(h, entry, CONTEXT_CASES, context_cases);
    val content = typed_read_content(h, entry);
    struct tree *node = tree_add(h, parent);
    if (kind == CASE_CALL)
        read_call(h, content, node, depth);
    else
        node->action.create = read_creation(h, content, kind == CASE_CREATE_WITH_ARGS, depth);
    return node;
}

void auth_grant(struct host *h, val trees) {
    struct trace_node *outer = trace_enter(h->trace, "auth");
    struct vals roots = object_clone_vec(h, trees);
    charge_list(h, roots.len, SIZE_CONTRACT_GRANT);
    for (size_t i = 0; i < roots.len; i++) {
        const struct hash *contract = frame_contract(h);
        struct grant grant = {.root = read_tree(h, roots.items[i], NULL, 1), .made_at = h->auth->stack.len};
        grant.address = object_new_contract_address(h, contract);
        LIST_PUSH(h->arena, &h->auth->granted, grant);
    }
    trace_resume(h->trace, outer);
}
