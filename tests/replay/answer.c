/* answer.c: see answer.h. Writes and TTLs are left in the footprint's order, for the oracle to sort. */
#include "answer.h"

#include "xdr/errors.h"

static void put_error(struct json_writer *json, const struct host_result *result) {
    if (result->ok) {
        json_put_null(json);
        return;
    }
    json_begin_object(json);
    json_put_text(json_key(json, "type"), error_type_name(result->error).text);
    if (result->error.type == SCE_CONTRACT)
        json_put_u64(json_key(json, "code"), result->error.code);
    else
        json_put_text(json_key(json, "code"), error_code_name(result->error).text);
    json_end_object(json);
}

static void put_cost_types(struct json_writer *json, const struct host_result *result) {
    json_begin_object(json);
    for (int type = 0; type < COST_TYPE_COUNT; type++) {
        const struct trace_tally *tally = &result->costs[type];
        if (!tally->iterations && !tally->cpu && !tally->mem)
            continue;
        json_begin_object(json_key(json, cost_types[type].name));
        json_put_u64(json_key(json, "iterations"), tally->iterations);
        if (cost_types[type].takes_input)
            json_put_u64(json_key(json, "inputs"), tally->inputs);
        json_put_u64(json_key(json, "cpu"), tally->cpu);
        json_put_u64(json_key(json, "mem"), tally->mem);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_writes(struct json_writer *json, const struct host_result *result) {
    json_begin_array(json);
    for (size_t i = 0; result->ok && i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        if (!entry->writable)
            continue;
        json_begin_object(json);
        json_put_base64(json_key(json, "key_xdr"), entry->key_xdr);
        if (entry->after.entry)
            json_put_base64(json_key(json, "entry_xdr"), entry->after_xdr);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_ttls(struct json_writer *json, const struct host_result *result) {
    json_begin_array(json);
    for (size_t i = 0; result->ok && i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        if (!entry->after.entry || (!entry->restored && entry->after.live_until <= entry->before.live_until))
            continue;
        json_begin_object(json);
        json_put_base64(json_key(json, "key_xdr"), entry->key_xdr);
        json_put_u64(json_key(json, "live_until"), MAX(entry->after.live_until, entry->before.live_until));
        json_end_object(json);
    }
    json_end_array(json);
}

void answer_write(const struct host_result *result, const char *fault, struct buf *out) {
    struct json_writer *json = &(struct json_writer){.out = out};
    json_begin_object(json);
    json_put_bool(json_key(json, "ok"), result->ok);
    if (result->ok)
        json_put_base64(json_key(json, "result_xdr"), result->value_xdr);
    if (fault)
        json_put_text(json_key(json, "error"), fault);
    else
        put_error(json_key(json, "error"), result);
    json_put_text(json_key(json, "cause"), result->cause);
    json_put_u64(json_key(json, "cpu"), result->cpu);
    json_put_u64(json_key(json, "mem"), result->peak_memory);
    put_cost_types(json_key(json, "cost_types"), result);
    json_begin_array(json_key(json, "events_xdr"));
    for (size_t i = 0; result->ok && i < result->events.len; i++)
        json_put_base64(json, result->events.items[i].xdr);
    json_end_array(json);
    put_writes(json_key(json, "writes"), result);
    put_ttls(json_key(json, "ttls"), result);
    json_end_object(json);
    buf_put_byte(out, '\n');
}
