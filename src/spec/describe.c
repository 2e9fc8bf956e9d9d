/* describe.c: short text for values, keys, errors and events. */
#include "spec/describe.h"

#include "spec/phrase.h"

enum { KEY_WIDTH = 80, FULL_KEY_WIDTH = 400 };

const char *wording_value(const struct wording *wording, struct arena *arena, const struct sc_spec_type_def *type,
                          const struct sc_val *value) {
    struct phrase phrase = {.wording = wording};
    phrase_put_value(&phrase, type, value);
    return phrase_finish(&phrase, arena);
}

const char *wording_change(const struct wording *wording, struct arena *arena, const struct sc_val *before,
                           const struct sc_val *after) {
    struct phrase phrase = {.wording = wording};
    phrase_put_change(&phrase, NULL, before, after);
    return phrase_finish(&phrase, arena);
}

/* Each has the whole width, so that a long one does not hide those after it. */
const char *wording_arguments(const struct wording *wording, struct arena *arena,
                              const struct sc_spec_function_v0 *function, struct sc_vec values) {
    struct phrase all = {.wording = wording};
    for (size_t i = 0; i < values.len; i++) {
        struct phrase one = {.wording = wording};
        const struct sc_spec_field *input =
            function && function->inputs.len == values.len ? &function->inputs.items[i] : NULL;
        if (input) {
            phrase_put_text(&one, input->name);
            buf_put_text(&one.text, ": ");
        }
        phrase_put_value(&one, input ? &input->type : NULL, &values.items[i]);
        buf_printf(&all.text, "%s%s", i ? ", " : "", buf_text(&one.text));
        buf_free(&one.text);
    }
    return phrase_finish(&all, arena);
}

const char *describe_value(struct arena *arena, const struct sc_val *value, size_t width) {
    return wording_value(&(struct wording){.width = width}, arena, NULL, value);
}

const char *describe_error(struct arena *arena, struct sc_error error) {
    return describe_value(arena, &(struct sc_val){SCV_ERROR, .error = error}, 0);
}

/* Keys */

static void put_account(struct phrase *phrase, const struct hash *account_id) {
    phrase_put_address(phrase, (struct sc_address){SC_ADDRESS_TYPE_ACCOUNT, .account_id = *account_id});
}

static void put_data_key(struct phrase *phrase, const struct ledger_key_contract_data *data, bool owner) {
    if (data->key.type != SCV_LEDGER_KEY_CONTRACT_INSTANCE && data->key.type != SCV_LEDGER_KEY_NONCE)
        buf_printf(&phrase->text, "%s ", xdr_enum_name(&xdr_contract_data_durability, data->durability));
    phrase_put_value(phrase, NULL, &data->key);
    if (owner) {
        buf_put_text(&phrase->text, " of ");
        phrase_put_address(phrase, data->contract);
    }
}

static void put_trust_line(struct phrase *phrase, const struct ledger_key_trust_line *key) {
    const char *code = (const char *)key->asset.alpha_num12.asset_code;
    size_t size = key->asset.type == ASSET_TYPE_CREDIT_ALPHANUM4    ? sizeof key->asset.alpha_num4.asset_code
                  : key->asset.type == ASSET_TYPE_CREDIT_ALPHANUM12 ? sizeof key->asset.alpha_num12.asset_code
                                                                    : 0;
    phrase_put_text(phrase, span_make(code, strnlen(code, size)));
    buf_put_text(&phrase->text, size ? " trust line of " : "trust line of ");
    put_account(phrase, &key->account_id);
}

const char *wording_key(const struct wording *wording, struct arena *arena, const struct ledger_key *key, bool owner) {
    struct phrase phrase = {.wording = wording};
    switch (key->type) {
    case CONTRACT_DATA: put_data_key(&phrase, &key->contract_data, owner); break;
    case TRUSTLINE: put_trust_line(&phrase, &key->trust_line); break;
    case CONTRACT_CODE: phrase_put_code(&phrase, &key->contract_code.hash); break;
    case ACCOUNT:
        buf_put_text(&phrase.text, "account ");
        put_account(&phrase, &key->account.account_id);
        break;
    default: xdr_to_json(&xdr_ledger_key, key, &(struct json_writer){.out = &phrase.text}); break;
    }
    return phrase_finish(&phrase, arena);
}

const char *describe_key(struct arena *arena, const struct ledger_key *key) {
    return wording_key(&(struct wording){.width = KEY_WIDTH}, arena, key, true);
}

const char *describe_key_in_full(struct arena *arena, const struct ledger_key *key) {
    return wording_key(&(struct wording){.width = FULL_KEY_WIDTH, .in_full = true}, arena, key, true);
}

/* Events */

static const struct sc_val *map_get(const struct sc_map *map, struct span name) {
    for (size_t i = 0; i < map->len; i++)
        if (map->items[i].key.type == SCV_SYMBOL && span_equal(map->items[i].key.sym, name))
            return &map->items[i].val;
    return NULL;
}

/* How much of an event its description has accounted for. */
struct event_cursor {
    const struct contract_event_v0 *body;
    size_t topics, data;
};

/* Null if the event lacks it. */
static const struct sc_val *next_parameter(struct event_cursor *at, enum sc_spec_event_data_format format,
                                           const struct sc_spec_event_param_v0 *parameter) {
    const struct sc_val *data = &at->body->data;
    if (parameter->location == SC_SPEC_EVENT_PARAM_LOCATION_TOPIC_LIST)
        return at->topics < at->body->topics.len ? &at->body->topics.items[at->topics++] : NULL;
    if (format == SC_SPEC_EVENT_DATA_FORMAT_SINGLE_VALUE)
        return at->data++ ? NULL : data;
    if (format == SC_SPEC_EVENT_DATA_FORMAT_VEC)
        return data->type == SCV_VEC && data->vec && at->data < data->vec->len ? &data->vec->items[at->data++] : NULL;
    const struct sc_val *value = data->type == SCV_MAP && data->map ? map_get(data->map, parameter->name) : NULL;
    at->data += value != NULL;
    return value;
}

static size_t data_count(enum sc_spec_event_data_format format, const struct sc_val *data, size_t taken) {
    if (format == SC_SPEC_EVENT_DATA_FORMAT_VEC && data->type == SCV_VEC && data->vec)
        return data->vec->len;
    if (format == SC_SPEC_EVENT_DATA_FORMAT_MAP && data->type == SCV_MAP && data->map)
        return data->map->len;
    return data->type == SCV_VOID ? taken : 1;
}

static bool event_fits(const struct sc_spec_event_v0 *described, const struct contract_event_v0 *body) {
    struct event_cursor at = {.body = body, .topics = described->prefix_topics.len};
    if (at.topics > body->topics.len)
        return false;
    for (size_t i = 0; i < at.topics; i++)
        if (body->topics.items[i].type != SCV_SYMBOL ||
            !span_equal(body->topics.items[i].sym, described->prefix_topics.items[i]))
            return false;
    for (size_t i = 0; i < described->params.len; i++) {
        const struct sc_spec_event_param_v0 *parameter = &described->params.items[i];
        const struct sc_val *value = next_parameter(&at, described->data_format, parameter);
        /* A map may leave out what is None. */
        bool optional = parameter->type.type == SC_SPEC_TYPE_OPTION && body->data.type == SCV_MAP &&
                        parameter->location == SC_SPEC_EVENT_PARAM_LOCATION_DATA;
        enum sc_val_type wanted;
        if (value ? spec_value_type(&parameter->type, &wanted) && value->type != wanted : !optional)
            return false;
    }
    return at.topics == body->topics.len && at.data == data_count(described->data_format, &body->data, at.data);
}

static void put_event(struct phrase *phrase, const struct sc_spec_event_v0 *described,
                      const struct contract_event_v0 *body) {
    struct event_cursor at = {.body = body, .topics = described->prefix_topics.len};
    phrase_put_text(phrase, described->name);
    buf_put_text(&phrase->text, " {");
    for (size_t i = 0; i < described->params.len && phrase_begin_item(phrase, i); i++) {
        const struct sc_spec_event_param_v0 *parameter = &described->params.items[i];
        const struct sc_val *value = next_parameter(&at, described->data_format, parameter);
        phrase_put_text(phrase, parameter->name);
        buf_put_text(&phrase->text, ": ");
        phrase_put_value(phrase, &parameter->type, value ? value : &(struct sc_val){.type = SCV_VOID});
    }
    buf_put_byte(&phrase->text, '}');
}

const char *wording_event(const struct wording *wording, struct arena *arena, const struct contract_event_v0 *event) {
    struct phrase phrase = {.wording = wording};
    for (size_t i = 0; wording->spec && i < wording->spec->entries.len; i++) {
        const struct sc_spec_entry *entry = &wording->spec->entries.items[i];
        if (entry->kind == SC_SPEC_ENTRY_EVENT_V0 && event_fits(&entry->event_v0, event)) {
            put_event(&phrase, &entry->event_v0, event);
            return phrase_finish(&phrase, arena);
        }
    }
    buf_put_byte(&phrase.text, '[');
    for (size_t i = 0; i < event->topics.len && phrase_begin_item(&phrase, i); i++)
        phrase_put_value(&phrase, NULL, &event->topics.items[i]);
    buf_put_text(&phrase.text, "] ");
    phrase_put_value(&phrase, NULL, &event->data);
    return phrase_finish(&phrase, arena);
}
