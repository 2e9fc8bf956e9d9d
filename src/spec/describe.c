/* describe.c: short text for values, keys, errors and events. */
#include "spec/describe.h"

#include "base/encoding.h"
#include "base/text.h"
#include "xdr/number.h"
#include "xdr/strkey.h"

#include <ctype.h>

enum { KEY_WIDTH = 80, FULL_KEY_WIDTH = 400, SHOWN_LETTERS = 4, SHOWN_BYTES = 4 };

struct line {
    struct buf text;
    size_t width;
    bool in_full; /* addresses and bytes are not shortened */
};

static void put_value(struct line *line, const struct sc_val *value);

static const char *finish(struct line *line, struct arena *arena) {
    return (const char *)buf_finish(&line->text, arena).data;
}

/* Puts what goes before the item of a list. False if there is no room for it, and then the list ends. */
static bool begin_item(struct line *line, size_t index) {
    bool room = line->text.len < line->width;
    buf_printf(&line->text, "%s%s", index ? ", " : "", room ? "" : "...");
    return room;
}

static void put_text(struct line *line, struct span text) {
    text_put_cut(&line->text, text, MAX(line->width - MIN(line->width, line->text.len), SCSYMBOL_LIMIT));
}

static void put_address(struct line *line, struct sc_address address) {
    struct strkey key = strkey_of_address(&address);
    if (line->in_full)
        buf_put_text(&line->text, key.text);
    else
        buf_printf(&line->text, "%.*s..%s", SHOWN_LETTERS, key.text, key.text + strlen(key.text) - SHOWN_LETTERS);
}

static void put_account(struct line *line, const struct hash *account_id) {
    put_address(line, (struct sc_address){SC_ADDRESS_TYPE_ACCOUNT, .account_id = *account_id});
}

static void put_bytes(struct line *line, struct span bytes) {
    struct buf *out = &line->text;
    buf_put_text(out, "0x");
    if (bytes.len > (line->in_full ? line->width / 2 : (size_t)3 * SHOWN_BYTES)) {
        hex_encode(out, span_slice(bytes, 0, SHOWN_BYTES));
        buf_put_text(out, "..");
        bytes = span_slice(bytes, bytes.len - SHOWN_BYTES, bytes.len);
    }
    hex_encode(out, bytes);
}

/* exceeded_limit as ExceededLimit. */
static void put_camel_case(struct buf *out, const char *name) {
    for (const char *at = name; *at; at++)
        if (*at != '_')
            buf_put_byte(out, at == name || at[-1] == '_' ? toupper(*at) : *at);
}

static void put_error(struct buf *out, struct sc_error error) {
    const char *type = xdr_enum_name(&xdr_sc_error_type, error.type);
    const char *code = error.type == SCE_CONTRACT ? NULL : xdr_enum_name(&xdr_sc_error_code, (int32_t)error.code);
    buf_put_text(out, "Error(");
    put_camel_case(out, type ? type : "unknown");
    buf_put_text(out, ", ");
    if (code)
        put_camel_case(out, code);
    else
        buf_printf(out, "#%u", error.code);
    buf_put_byte(out, ')');
}

static void put_items(struct line *line, const char *brackets, struct sc_vec items) {
    buf_put_byte(&line->text, brackets[0]);
    for (size_t i = 0; i < items.len && begin_item(line, i); i++)
        put_value(line, &items.items[i]);
    buf_put_byte(&line->text, brackets[1]);
}

/* One that is led by a capitalised symbol is taken for the case of an enum. */
static void put_vec(struct line *line, struct sc_vec items) {
    const struct sc_val *first = items.items;
    if (!items.len || first->type != SCV_SYMBOL || !first->sym.len || !isupper(first->sym.data[0])) {
        put_items(line, "[]", items);
        return;
    }
    put_text(line, first->sym);
    if (items.len > 1)
        put_items(line, "()", (struct sc_vec){items.items + 1, items.len - 1});
}

static void put_map(struct line *line, const struct sc_map *map) {
    buf_put_byte(&line->text, '{');
    for (size_t i = 0; map && i < map->len && begin_item(line, i); i++) {
        put_value(line, &map->items[i].key);
        buf_put_text(&line->text, ": ");
        put_value(line, &map->items[i].val);
    }
    buf_put_byte(&line->text, '}');
}

static void put_value(struct line *line, const struct sc_val *value) {
    struct buf *out = &line->text;
    switch (value->type) {
    case SCV_BOOL: buf_put_text(out, value->b ? "true" : "false"); break;
    case SCV_VOID: buf_put_text(out, "()"); break;
    case SCV_ERROR: put_error(out, value->error); break;
    case SCV_BYTES: put_bytes(line, value->bytes); break;
    case SCV_SYMBOL: put_text(line, value->sym); break;
    case SCV_STRING:
    case SCV_EXECUTABLE_TAG:
        buf_put_text(out, value->type == SCV_STRING ? "\"" : "tag \"");
        put_text(line, value->str);
        buf_put_byte(out, '"');
        break;
    case SCV_VEC: put_vec(line, value->vec ? *value->vec : (struct sc_vec){0}); break;
    case SCV_MAP: put_map(line, value->map); break;
    case SCV_ADDRESS: put_address(line, value->address); break;
    case SCV_CONTRACT_INSTANCE:
    case SCV_LEDGER_KEY_CONTRACT_INSTANCE: buf_put_text(out, "instance"); break;
    case SCV_LEDGER_KEY_NONCE: buf_printf(out, "nonce %lld", (long long)value->nonce_key.nonce); break;
    default: buf_put_text(out, number_format(value).text); break;
    }
}

const char *describe_value(struct arena *arena, const struct sc_val *value, size_t width) {
    struct line line = {.width = width};
    put_value(&line, value);
    return finish(&line, arena);
}

const char *describe_error(struct arena *arena, struct sc_error error) {
    return describe_value(arena, &(struct sc_val){SCV_ERROR, .error = error}, 0);
}

/* Keys */

static void put_data_key(struct line *line, const struct ledger_key_contract_data *data) {
    if (data->key.type != SCV_LEDGER_KEY_CONTRACT_INSTANCE && data->key.type != SCV_LEDGER_KEY_NONCE)
        buf_printf(&line->text, "%s ", xdr_enum_name(&xdr_contract_data_durability, data->durability));
    put_value(line, &data->key);
    buf_put_text(&line->text, " of ");
    put_address(line, data->contract);
}

static void put_trust_line(struct line *line, const struct ledger_key_trust_line *key) {
    const char *code = (const char *)key->asset.alpha_num12.asset_code;
    size_t size = key->asset.type == ASSET_TYPE_CREDIT_ALPHANUM4    ? sizeof key->asset.alpha_num4.asset_code
                  : key->asset.type == ASSET_TYPE_CREDIT_ALPHANUM12 ? sizeof key->asset.alpha_num12.asset_code
                                                                    : 0;
    put_text(line, span_make(code, strnlen(code, size)));
    buf_put_text(&line->text, size ? " trust line of " : "trust line of ");
    put_account(line, &key->account_id);
}

static const char *key_text(struct arena *arena, const struct ledger_key *key, struct line line) {
    switch (key->type) {
    case CONTRACT_DATA: put_data_key(&line, &key->contract_data); break;
    case TRUSTLINE: put_trust_line(&line, &key->trust_line); break;
    case CONTRACT_CODE:
        buf_put_text(&line.text, "code ");
        hex_encode(&line.text, span_make(&key->contract_code.hash, line.in_full ? sizeof(struct hash) : SHOWN_BYTES));
        break;
    case ACCOUNT:
        buf_put_text(&line.text, "account ");
        put_account(&line, &key->account.account_id);
        break;
    default: xdr_to_json(&xdr_ledger_key, key, &(struct json_writer){.out = &line.text}); break;
    }
    return finish(&line, arena);
}

const char *describe_key(struct arena *arena, const struct ledger_key *key) {
    return key_text(arena, key, (struct line){.width = KEY_WIDTH});
}

const char *describe_key_in_full(struct arena *arena, const struct ledger_key *key) {
    return key_text(arena, key, (struct line){.width = FULL_KEY_WIDTH, .in_full = true});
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

/* The case of an enum of numbers goes by its name. */
static void put_parameter(struct line *line, const struct spec *spec, const struct sc_spec_type_def *type,
                          const struct sc_val *value) {
    const struct sc_spec_type_def *inner = spec_unwrap(type);
    const struct sc_spec_entry *entry = inner->type == SC_SPEC_TYPE_UDT ? spec_type(spec, inner->udt.name) : NULL;
    bool is_enum = value && value->type == SCV_U32 && entry && entry->kind == SC_SPEC_ENTRY_UDT_ENUM_V0;
    const struct sc_spec_udt_enum_case_v0 *chosen = is_enum ? spec_enum_case(&entry->udt_enum_v0, value->u32) : NULL;
    if (chosen)
        put_text(line, chosen->name);
    else if (!value || (value->type == SCV_VOID && type->type == SC_SPEC_TYPE_OPTION))
        buf_put_text(&line->text, "None");
    else
        put_value(line, value);
}

static void put_event(struct line *line, const struct spec *spec, const struct sc_spec_event_v0 *described,
                      const struct contract_event_v0 *body) {
    struct event_cursor at = {.body = body, .topics = described->prefix_topics.len};
    put_text(line, described->name);
    buf_put_text(&line->text, " {");
    for (size_t i = 0; i < described->params.len && begin_item(line, i); i++) {
        const struct sc_spec_event_param_v0 *parameter = &described->params.items[i];
        put_text(line, parameter->name);
        buf_put_text(&line->text, ": ");
        put_parameter(line, spec, &parameter->type, next_parameter(&at, described->data_format, parameter));
    }
    buf_put_byte(&line->text, '}');
}

const char *describe_event(struct arena *arena, const struct spec *spec, const struct contract_event *event,
                           size_t width) {
    struct line line = {.width = width};
    for (size_t i = 0; spec && i < spec->entries.len; i++) {
        const struct sc_spec_entry *entry = &spec->entries.items[i];
        if (entry->kind == SC_SPEC_ENTRY_EVENT_V0 && event_fits(&entry->event_v0, &event->body)) {
            put_event(&line, spec, &entry->event_v0, &event->body);
            return finish(&line, arena);
        }
    }
    put_items(&line, "[]", event->body.topics);
    buf_put_byte(&line.text, ' ');
    put_value(&line, &event->body.data);
    return finish(&line, arena);
}
