/* asset.c: the interface of the Stellar Asset Contract, which has no code to read it from. */
#include "spec/spec.h"

enum { MAX_FIELDS = 5 };

struct field {
    const char *name;
    enum sc_spec_type type;
};

#define FIELD(name, type)                                                                                              \
    { #name, SC_SPEC_TYPE_##type }
#define ADDRESS(name) FIELD(name, ADDRESS)
#define AMOUNT FIELD(amount, I128)
#define ASSET FIELD(asset, STRING)

static const struct function {
    const char *name, *doc;
    enum sc_spec_type result;
    struct field inputs[MAX_FIELDS];
} functions[] = {
    {"admin", "Who administers the asset.", SC_SPEC_TYPE_ADDRESS, {{0}}},
    {"allowance",
     "How much of `from`'s balance `spender` may use.",
     SC_SPEC_TYPE_I128,
     {ADDRESS(from), ADDRESS(spender)}},
    {"approve",
     "Sets an allowance, which lasts until a ledger.",
     SC_SPEC_TYPE_VOID,
     {ADDRESS(from), ADDRESS(spender), AMOUNT, FIELD(live_until_ledger, U32)}},
    {"authorized", "Whether `id` may use its balance.", SC_SPEC_TYPE_BOOL, {ADDRESS(id)}},
    {"balance", "How much `id` holds.", SC_SPEC_TYPE_I128, {ADDRESS(id)}},
    {"burn", "Destroys some of a balance.", SC_SPEC_TYPE_VOID, {ADDRESS(from), AMOUNT}},
    {"burn_from", "Burns out of an allowance.", SC_SPEC_TYPE_VOID, {ADDRESS(spender), ADDRESS(from), AMOUNT}},
    {"clawback", "Destroys some of a balance, as the administrator.", SC_SPEC_TYPE_VOID, {ADDRESS(from), AMOUNT}},
    {"decimals", "How many digits of an amount are after the point.", SC_SPEC_TYPE_U32, {{0}}},
    {"mint", "Creates an amount, as the administrator.", SC_SPEC_TYPE_VOID, {ADDRESS(to), AMOUNT}},
    {"name", "The asset's code and issuer.", SC_SPEC_TYPE_STRING, {{0}}},
    {"set_admin", "Hands the asset to another administrator.", SC_SPEC_TYPE_VOID, {ADDRESS(new_admin)}},
    {"set_authorized", "Freezes or frees a balance.", SC_SPEC_TYPE_VOID, {ADDRESS(id), FIELD(authorize, BOOL)}},
    {"symbol", "The asset's code.", SC_SPEC_TYPE_STRING, {{0}}},
    {"transfer", "Moves an amount.", SC_SPEC_TYPE_VOID, {ADDRESS(from), FIELD(to, MUXED_ADDRESS), AMOUNT}},
    {"transfer_from",
     "Transfers out of an allowance.",
     SC_SPEC_TYPE_VOID,
     {ADDRESS(spender), ADDRESS(from), ADDRESS(to), AMOUNT}},
    {"trust", "Gives an account a trust line, if it has none.", SC_SPEC_TYPE_VOID, {ADDRESS(addr)}},
};

/* The parameters up to the asset are topics. One after it is the data, and several are a vector. */
static const struct event {
    const char *name, *topic;
    struct field parameters[MAX_FIELDS];
} events[] = {
    {"Approve", "approve", {ADDRESS(from), ADDRESS(spender), ASSET, AMOUNT, FIELD(live_until_ledger, U32)}},
    {"Burn", "burn", {ADDRESS(from), ASSET, AMOUNT}},
    {"Clawback", "clawback", {ADDRESS(from), ASSET, AMOUNT}},
    {"Mint", "mint", {ADDRESS(to), ASSET, AMOUNT}},
    {"SetAdmin", "set_admin", {ADDRESS(admin), ASSET, ADDRESS(new_admin)}},
    {"SetAuthorized", "set_authorized", {ADDRESS(id), ASSET, FIELD(authorize, BOOL)}},
    {"Transfer", "transfer", {ADDRESS(from), ADDRESS(to), ASSET, AMOUNT}},
};

static const char *const error_names[] = {
    [2] = "OperationNotSupportedError",
    [3] = "AlreadyInitializedError",
    [4] = "UnauthorizedError",
    [5] = "AuthenticationError",
    [6] = "AccountMissingError",
    [7] = "AccountIsNotClassic",
    [8] = "NegativeAmountError",
    [9] = "AllowanceError",
    [10] = "BalanceError",
    [11] = "BalanceDeauthorizedError",
    [12] = "OverflowError",
    [13] = "TrustlineMissingError",
    [14] = "InsufficientAccountReserve",
    [15] = "TooManyAccountSubentries",
};

static struct sc_spec_entry function_entry(struct arena *arena, const struct function *row) {
    struct sc_spec_function_v0 function = {
        .doc = span_of_text(row->doc),
        .name = span_of_text(row->name),
        .inputs = {ARENA_ARRAY(arena, struct sc_spec_field, MAX_FIELDS), 0},
        .outputs = {ARENA_NEW(arena, struct sc_spec_type_def), 1},
    };
    function.outputs.items->type = row->result;
    for (const struct field *field = row->inputs; field < row->inputs + MAX_FIELDS && field->name; field++)
        function.inputs.items[function.inputs.len++] =
            (struct sc_spec_field){.name = span_of_text(field->name), .type.type = field->type};
    return (struct sc_spec_entry){SC_SPEC_ENTRY_FUNCTION_V0, .function_v0 = function};
}

static struct sc_spec_entry event_entry(struct arena *arena, const struct event *row) {
    struct span topic = span_of_text(row->topic);
    struct sc_spec_event_v0 event = {
        .name = span_of_text(row->name),
        .prefix_topics = {arena_copy(arena, &topic, sizeof topic), 1},
        .params = {ARENA_ARRAY(arena, struct sc_spec_event_param_v0, MAX_FIELDS), 0},
    };
    enum sc_spec_event_param_location_v0 location = SC_SPEC_EVENT_PARAM_LOCATION_TOPIC_LIST;
    size_t data_count = 0;
    for (const struct field *field = row->parameters; field < row->parameters + MAX_FIELDS && field->name; field++) {
        event.params.items[event.params.len++] = (struct sc_spec_event_param_v0){
            .name = span_of_text(field->name), .type.type = field->type, .location = location};
        data_count += location == SC_SPEC_EVENT_PARAM_LOCATION_DATA;
        if (field->type == SC_SPEC_TYPE_STRING)
            location = SC_SPEC_EVENT_PARAM_LOCATION_DATA;
    }
    event.data_format = data_count > 1 ? SC_SPEC_EVENT_DATA_FORMAT_VEC : SC_SPEC_EVENT_DATA_FORMAT_SINGLE_VALUE;
    return (struct sc_spec_entry){SC_SPEC_ENTRY_EVENT_V0, .event_v0 = event};
}

static struct sc_spec_entry errors_entry(struct arena *arena) {
    struct sc_spec_udt_enum_v0 errors = {
        .name = span_of_text("ContractError"),
        .cases = {ARENA_ARRAY(arena, struct sc_spec_udt_enum_case_v0, COUNT_OF(error_names)), 0},
    };
    for (uint32_t code = 0; code < COUNT_OF(error_names); code++)
        if (error_names[code])
            errors.cases.items[errors.cases.len++] =
                (struct sc_spec_udt_enum_case_v0){.name = span_of_text(error_names[code]), .value = code};
    return (struct sc_spec_entry){SC_SPEC_ENTRY_UDT_ERROR_ENUM_V0, .udt_error_enum_v0 = errors};
}

void spec_of_asset(struct arena *arena, struct spec *spec) {
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        spec_add(arena, spec, function_entry(arena, &functions[i]));
    for (size_t i = 0; i < COUNT_OF(events); i++)
        spec_add(arena, spec, event_entry(arena, &events[i]));
    spec_add(arena, spec, errors_entry(arena));
}
