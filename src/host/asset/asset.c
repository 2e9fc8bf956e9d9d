/* asset.c: the functions of the asset contract, and their events.
 *
 * What each function mirrors in the real host:
 *   asset_* = asset/contract.rs: each function of the same name
 *   emit_amount, emit_transfer = asset/event.rs: transfer, mint, burn, clawback, transfer_maybe_with_issuer
 *   asset_invoke = macros/derive_fn.rs: derive_contract_function_set */
#include "host/asset/asset.h"

#include "host/asset/token.h"

/* A call's checked arguments. No function takes more than one amount. */
struct call {
    const val *arg;
    i128 amount;
};

/* Events. The topics are a name, one or two addresses and the asset's name. */

static val new_topics(struct host *h, const char *name, val first, val second) {
    val topics[4] = {symbol_of(h, name), first, second};
    size_t last = second == VAL_VOID ? 2 : 3;
    topics[last] = instance_metadata(h, METADATA_NAME);
    return object_copy_vec(h, topics, last + 1);
}

/* `muxed_id` may be null. */
static void emit_amount(struct host *h, const char *name, val first, val second, i128 amount,
                        const uint64_t *muxed_id) {
    val topics = new_topics(h, name, first, second);
    val data = muxed_id ? HOST_CALL(h, map_new, 0) : amount_to_val(h, amount);
    if (muxed_id) {
        data = HOST_CALL(h, map_put, data, symbol_of(h, "amount"), amount_to_val(h, amount));
        val key = symbol_of(h, "to_muxed_id");
        data = HOST_CALL(h, map_put, data, key, number_u64_to_val(h, *muxed_id));
    }
    HOST_CALL(h, contract_event, topics, data);
}

/* What comes from the issuer is minted, and what goes to it is burnt. */
static void emit_transfer(struct host *h, val from, val to, i128 amount, const uint64_t *muxed_id) {
    bool moved = compare_vals(h, from, to) != 0;
    if (moved && is_issuer(h, from))
        emit_amount(h, "mint", to, VAL_VOID, amount, muxed_id);
    else if (moved && is_issuer(h, to))
        emit_amount(h, "burn", from, VAL_VOID, amount, NULL);
    else
        emit_amount(h, "transfer", from, to, amount, muxed_id);
}

/* Steps that several functions take */

static void authorize(struct host *h, val address) {
    HOST_CALL(h, require_auth, address);
    instance_extend(h);
}

static void refuse_issuer(struct host *h, val holder) {
    if (is_issuer(h, holder))
        host_raise(h, SCE_CONTRACT, BUILTIN_NOT_SUPPORTED, "%s is the issuer, which has no balance of its own asset",
                   ADDRESS_TEXT(h, holder));
}

static void check_burnable(struct host *h, val holder) {
    if (instance_asset_info(h).type == ASSET_TYPE_NATIVE)
        host_raise(h, SCE_CONTRACT, BUILTIN_NOT_SUPPORTED, "the native asset cannot be burnt");
    refuse_issuer(h, holder);
}

static void destroy(struct host *h, val from, i128 amount) {
    balance_spend(h, holder_clone(h, from), amount);
    emit_amount(h, "burn", from, VAL_VOID, amount, NULL);
}

static void move(struct host *h, val from, val to, i128 amount) {
    balance_spend(h, holder_clone(h, from), amount);
    balance_receive(h, holder_clone(h, to), amount);
}

/* The functions */

static val asset_init_asset(struct host *h, const struct call *call) {
    instance_create(h, call->arg[0]);
    return VAL_VOID;
}

static val asset_allowance(struct host *h, const struct call *call) {
    instance_extend(h);
    return amount_to_val(h, allowance_of(h, call->arg[0], call->arg[1]));
}

static val asset_approve(struct host *h, const struct call *call) {
    val from = call->arg[0], spender = call->arg[1], live_until = call->arg[3];
    authorize(h, from);
    allowance_set(h, holder_clone(h, from), holder_clone(h, spender), call->amount, val_u32(live_until));
    val topics = new_topics(h, "approve", from, spender);
    val data[] = {amount_to_val(h, call->amount), live_until};
    HOST_CALL(h, contract_event, topics, object_copy_vec(h, data, COUNT_OF(data)));
    return VAL_VOID;
}

static val asset_balance(struct host *h, const struct call *call) {
    instance_extend(h);
    return amount_to_val(h, balance_of(h, call->arg[0]));
}

static val asset_authorized(struct host *h, const struct call *call) {
    instance_extend(h);
    return val_of_bool(balance_is_authorized(h, call->arg[0]));
}

static val asset_transfer(struct host *h, const struct call *call) {
    val from = call->arg[0], target = call->arg[1];
    bool is_muxed = val_tag(target) == TAG_MUXED_ADDRESS;
    val to = is_muxed ? HOST_CALL(h, get_address_from_muxed_address, target) : target;
    authorize(h, from);
    move(h, from, to, call->amount);
    uint64_t id = is_muxed ? number_of_val(h, TAG_U64, HOST_CALL(h, get_id_from_muxed_address, target)).words[0] : 0;
    emit_transfer(h, from, to, call->amount, is_muxed ? &id : NULL);
    return VAL_VOID;
}

static val asset_transfer_from(struct host *h, const struct call *call) {
    val spender = call->arg[0], from = call->arg[1], to = call->arg[2];
    authorize(h, spender);
    allowance_spend(h, holder_clone(h, from), spender, call->amount);
    move(h, from, to, call->amount);
    emit_transfer(h, from, to, call->amount, NULL);
    return VAL_VOID;
}

static val asset_burn(struct host *h, const struct call *call) {
    val from = call->arg[0];
    check_burnable(h, from);
    authorize(h, from);
    destroy(h, from, call->amount);
    return VAL_VOID;
}

static val asset_burn_from(struct host *h, const struct call *call) {
    val spender = call->arg[0], from = call->arg[1];
    check_burnable(h, from);
    authorize(h, spender);
    allowance_spend(h, holder_clone(h, from), spender, call->amount);
    destroy(h, from, call->amount);
    return VAL_VOID;
}

static val asset_clawback(struct host *h, const struct call *call) {
    val from = call->arg[0];
    balance_check_seizable(h, holder_clone(h, from));
    refuse_issuer(h, from);
    authorize(h, instance_admin(h));
    balance_seize(h, holder_clone(h, from), call->amount);
    emit_amount(h, "clawback", from, VAL_VOID, call->amount, NULL);
    return VAL_VOID;
}

static val asset_set_authorized(struct host *h, const struct call *call) {
    val holder = call->arg[0], authorized = call->arg[1];
    authorize(h, instance_admin(h));
    balance_set_authorized(h, holder_clone(h, holder), authorized == TAG_TRUE);
    return HOST_CALL(h, contract_event, new_topics(h, "set_authorized", holder, VAL_VOID), authorized);
}

static val asset_mint(struct host *h, const struct call *call) {
    val to = call->arg[0];
    refuse_issuer(h, to);
    authorize(h, instance_admin(h));
    balance_receive(h, holder_clone(h, to), call->amount);
    emit_amount(h, "mint", to, VAL_VOID, call->amount, NULL);
    return VAL_VOID;
}

static val asset_set_admin(struct host *h, const struct call *call) {
    val admin = instance_admin(h), successor = call->arg[0];
    authorize(h, admin);
    instance_set_admin(h, holder_clone(h, successor));
    return HOST_CALL(h, contract_event, new_topics(h, "set_admin", admin, VAL_VOID), successor);
}

static val asset_admin(struct host *h, const struct call *call) {
    (void)call;
    return instance_admin(h);
}

static val asset_decimals(struct host *h, const struct call *call) {
    (void)h, (void)call;
    return val_of_u32(ASSET_DECIMALS);
}

static val asset_name(struct host *h, const struct call *call) {
    (void)call;
    return instance_metadata(h, METADATA_NAME);
}

static val asset_symbol(struct host *h, const struct call *call) {
    (void)call;
    return instance_metadata(h, METADATA_SYMBOL);
}

static val asset_trust(struct host *h, const struct call *call) {
    instance_extend(h);
    const struct sc_address *address = object_clone_address(h, call->arg[0]);
    if (address->type == SC_ADDRESS_TYPE_ACCOUNT)
        classic_trust(h, &address->account_id, call->arg[0]);
    return VAL_VOID;
}

/* Dispatch */

enum parameter { P_NONE, P_ADDRESS, P_MUXABLE_ADDRESS, P_AMOUNT, P_U32, P_BOOL, P_BYTES };
enum { MAX_PARAMETERS = 4 };

#define FUNCTION(name, ...)                                                                                            \
    {                                                                                                                  \
#name, asset_##name, {                                                                                         \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

/* In the order in which the real host compares their names. */
static const struct function {
    const char *name;
    val (*run)(struct host *h, const struct call *call);
    enum parameter parameters[MAX_PARAMETERS + 1];
} functions[] = {
    FUNCTION(init_asset, P_BYTES),
    FUNCTION(allowance, P_ADDRESS, P_ADDRESS),
    FUNCTION(approve, P_ADDRESS, P_ADDRESS, P_AMOUNT, P_U32),
    FUNCTION(balance, P_ADDRESS),
    FUNCTION(authorized, P_ADDRESS),
    FUNCTION(transfer, P_ADDRESS, P_MUXABLE_ADDRESS, P_AMOUNT),
    FUNCTION(transfer_from, P_ADDRESS, P_ADDRESS, P_ADDRESS, P_AMOUNT),
    FUNCTION(burn, P_ADDRESS, P_AMOUNT),
    FUNCTION(burn_from, P_ADDRESS, P_ADDRESS, P_AMOUNT),
    FUNCTION(clawback, P_ADDRESS, P_AMOUNT),
    FUNCTION(set_authorized, P_ADDRESS, P_BOOL),
    FUNCTION(mint, P_ADDRESS, P_AMOUNT),
    FUNCTION(set_admin, P_ADDRESS),
    FUNCTION(admin, P_NONE),
    FUNCTION(decimals, P_NONE),
    FUNCTION(name, P_NONE),
    FUNCTION(symbol, P_NONE),
    FUNCTION(trust, P_ADDRESS),
};

static struct call read_arguments(struct host *h, const struct function *function, struct vals args) {
    size_t arity = 0;
    while (function->parameters[arity] != P_NONE)
        arity++;
    if (args.len != arity)
        host_raise(h, SCE_CONTEXT, SCEC_UNEXPECTED_SIZE, "an asset's %s takes %zu arguments, and got %zu",
                   function->name, arity, args.len);

    static const enum tag tags[] = {
        [P_ADDRESS] = TAG_ADDRESS, [P_MUXABLE_ADDRESS] = TAG_ADDRESS, [P_U32] = TAG_U32, [P_BYTES] = TAG_BYTES};
    struct call call = {.arg = args.items};
    for (size_t i = 0; i < arity; i++) {
        enum parameter parameter = function->parameters[i];
        if (parameter == P_AMOUNT)
            call.amount = amount_of_val(h, args.items[i]);
        else if (parameter == P_BOOL)
            typed_expect_bool(h, args.items[i]);
        else if (parameter != P_MUXABLE_ADDRESS || val_tag(args.items[i]) != TAG_MUXED_ADDRESS)
            object_expect(h, args.items[i], tags[parameter]);
    }
    if (call.amount < 0)
        host_raise(h, SCE_CONTRACT, BUILTIN_NEGATIVE_AMOUNT, "the amount %s is negative", AMOUNT_TEXT(call.amount));
    return call;
}

val asset_invoke(struct host *h) {
    size_t index = typed_find_name(h, h->frame->function, &functions->name, COUNT_OF(functions), sizeof *functions);
    if (index == COUNT_OF(functions)) {
        struct symbol_text name = symbol_peek(h, h->frame->function);
        host_raise(h, SCE_VALUE, SCEC_INVALID_INPUT, "an asset's contract has no function %.*s",
                   SPAN_ARGS(symbol_span(&name)));
    }
    struct call call = read_arguments(h, &functions[index], h->frame->args);
    return functions[index].run(h, &call);
}
