/* snapshot_write.c: writes snapshots in the forms of SDK 23 and later. */
#include "host/host.h"
#include "ledger/snapshot.h"

enum { FIRST_PROTOCOL_WITHOUT_PAIRS = 25 };

#define FIELD(name, type)                                                                                              \
    { #name, &(type), offsetof(struct ledger_info, name) }

const struct snapshot_field snapshot_header[] = {
    FIELD(protocol_version, xdr_u32),   FIELD(sequence_number, xdr_u32), FIELD(timestamp, xdr_u64),
    FIELD(network_id, xdr_hash),        FIELD(base_reserve, xdr_u32),    FIELD(min_persistent_entry_ttl, xdr_u32),
    FIELD(min_temp_entry_ttl, xdr_u32), FIELD(max_entry_ttl, xdr_u32),   {0},
};

static void put_header(struct json_writer *writer, const struct ledger_info *info) {
    for (const struct snapshot_field *field = snapshot_header; field->name; field++) {
        const void *value = (const uint8_t *)info + field->offset;
        json_key(writer, field->name);
        if (field->type == &xdr_u64) /* the SDK wants a bare number here, where XDR-JSON has a string */
            json_put_u64(writer, *(const uint64_t *)value);
        else
            xdr_to_json(field->type, value, writer);
    }
}

static void put_live_until(struct json_writer *writer, const struct ledger_item *item) {
    if (entry_has_ttl(item->entry->data.type))
        json_put_u64(writer, item->live_until);
    else
        json_put_null(writer);
}

static void put_item(struct json_writer *writer, const struct ledger_item *item) {
    json_begin_object(writer);
    xdr_to_json(&xdr_ledger_entry, item->entry, json_key(writer, "entry"));
    put_live_until(json_key(writer, "live_until"), item);
    json_end_object(writer);
}

static void put_pair(struct json_writer *writer, const struct ledger_key *key, const struct ledger_item *item) {
    json_begin_array(writer);
    xdr_to_json(&xdr_ledger_key, key, writer);
    json_begin_array(writer);
    xdr_to_json(&xdr_ledger_entry, item->entry, writer);
    put_live_until(writer, item);
    json_end_array(writer);
    json_end_array(writer);
}

static bool write_keys(struct ledger *ledger, struct ledger_keys keys, struct buf *out, struct error *error) {
    struct json_writer writer = {.out = out, .pretty = true};
    json_begin_object(&writer);
    put_header(&writer, &ledger->info);
    json_begin_array(json_key(&writer, "ledger_entries"));
    bool ok = true;
    for (size_t i = 0; ok && i < keys.len; i++) {
        struct arena scratch = {0};
        struct ledger_item item;
        ok = ledger_peek(ledger, &keys.items[i], &scratch, &item, error);
        if (ok && item.entry && ledger->info.protocol_version < FIRST_PROTOCOL_WITHOUT_PAIRS)
            put_pair(&writer, &keys.items[i], &item);
        else if (ok && item.entry)
            put_item(&writer, &item);
        arena_free(&scratch);
    }
    json_end_array(&writer);
    json_end_object(&writer);
    buf_put_byte(out, '\n');
    return ok;
}

bool snapshot_write(struct ledger *ledger, uint32_t protocol, struct buf *out, struct error *error) {
    struct arena arena = {0};
    struct ledger *labelled = ledger_overlay(&arena, ledger);
    labelled->info.protocol_version = protocol;
    bool ok = write_keys(labelled, ledger_all_keys(ledger, &arena), out, error);
    arena_free(&arena);
    return ok;
}

static void put_cost_params(struct ledger *ledger, enum config_setting_id id) {
    struct ledger_entry entry = {.data.type = CONFIG_SETTING};
    entry.data.config_setting = settings_cost_params(&ledger->settings, id, ledger->arena);
    ledger_put(ledger, &entry, 0);
}

bool snapshot_write_case(struct ledger *ledger, struct ledger_keys keys, struct buf *out, struct error *error) {
    struct arena arena = {0};
    struct ledger *as_run = ledger_overlay(&arena, ledger);
    as_run->info.protocol_version = HOST_PROTOCOL;
    put_cost_params(as_run, CONFIG_SETTING_CONTRACT_COST_PARAMS_CPU_INSTRUCTIONS);
    put_cost_params(as_run, CONFIG_SETTING_CONTRACT_COST_PARAMS_MEMORY_BYTES);

    LIST(struct ledger_key) wanted = {0};
    for (size_t i = 0; i < keys.len; i++)
        LIST_PUSH(&arena, &wanted, keys.items[i]);
    for (int32_t id = 0; xdr_enum_name(&xdr_config_setting_id, id); id++)
        LIST_PUSH(&arena, &wanted, (struct ledger_key){.type = CONFIG_SETTING, .config_setting = {id}});

    bool ok = write_keys(as_run, (struct ledger_keys){wanted.items, wanted.len}, out, error);
    arena_free(&arena);
    return ok;
}
