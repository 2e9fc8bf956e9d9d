/* step_json.c: a step's values as JSON, whole. */
#include "profile/telling.h"
#include "spec/guess.h"
#include "spec/results.h"
#include "xdr/errors.h"

static void put_stored(const struct telling *t, struct json_writer *json, const struct sc_val *value,
                       struct host_version version) {
    const struct spec *spec = t->wording.spec;
    if (value)
        result_put_json(json, spec, spec_guess_type(spec, value, &(struct sc_spec_type_def){0}), value);
    else if (version.entry && !entry_has_ttl(version.entry->data.type))
        xdr_to_json(&xdr_ledger_entry_data, &version.entry->data, json);
    else
        json_put_null(json);
}

static void put_values(const struct telling *t, struct json_writer *json) {
    json_begin_array(json);
    for (size_t i = 0; i < t->step->values.len; i++)
        put_stored(t, json, &t->step->values.items[i], (struct host_version){0});
    json_end_array(json);
}

/* Without a spec, arguments are named as the command line names them. */
static void put_arguments(const struct telling *t, struct json_writer *json) {
    struct sc_vec values = t->step->values;
    json_begin_object(json);
    for (size_t i = 0; i < values.len; i++) {
        const struct sc_spec_field *input =
            t->function && t->function->inputs.len == values.len ? &t->function->inputs.items[i] : NULL;
        json_key_span(json, input ? input->name : span_of_text(arena_printf(t->builder->scratch, "arg%zu", i)));
        result_put_json(json, t->wording.spec, input ? &input->type : NULL, &values.items[i]);
    }
    json_end_object(json);
}

static void put_error(const struct telling *t, struct json_writer *json) {
    struct sc_error error = t->step->error;
    json_begin_object(json);
    json_put_text(json_key(json, "type"), error_type_name(error).text);
    if (error.type == SCE_CONTRACT)
        json_put_u64(json_key(json, "code"), error.code);
    else
        json_put_text(json_key(json, "code"), error_code_name(error).text);
    if (t->error_name)
        json_put_text(json_key(json, "name"), t->error_name);
    json_end_object(json);
}

static void put_storage(const struct telling *t, struct json_writer *json) {
    const struct host_step *step = t->step;
    const struct ledger_key *key = t->builder->input->result->entries.items[step->entry].key;
    bool is_data = key->type == CONTRACT_DATA && key->contract_data.key.type <= SCV_ADDRESS;
    if (step->subject || is_data)
        put_stored(t, json_key(json, "key"), step->subject ? step->subject : &key->contract_data.key, step->after);
    if (step->kind == HOST_STEP_EXTEND || step->kind == HOST_STEP_RESTORE) {
        json_put_u64(json_key(json, "live_until"), step->after.live_until);
        return;
    }
    json_put_bool(json_key(json, "found"), step->found);
    if (step->kind != HOST_STEP_READ)
        put_stored(t, json_key(json, "old_value"), step->old_value, step->before);
    if (step->kind != HOST_STEP_DELETE)
        put_stored(t, json_key(json, "value"), step->value, step->after);
}

const char *telling_json(const struct telling *t) {
    const struct host_step *step = t->step;
    struct json_writer *json = &(struct json_writer){.out = &(struct buf){0}};
    json_begin_object(json);
    switch (step->kind) {
    case HOST_STEP_CALL:
        put_arguments(t, json_key(json, "args"));
        if (!step->failed)
            result_put_json(json_key(json, "result"), t->wording.spec, telling_result_type(t), step->value);
        break;
    case HOST_STEP_AUTH: result_put_json(json_key(json, "address"), NULL, NULL, step->subject); break;
    case HOST_STEP_EVENT:
        put_values(t, json_key(json, "topics"));
        put_stored(t, json_key(json, "data"), step->value, step->after);
        break;
    case HOST_STEP_LOG:
        json_put_string(json_key(json, "message"), step->message);
        put_values(t, json_key(json, "values"));
        break;
    default: put_storage(t, json); break;
    }
    if (step->failed)
        put_error(t, json_key(json, "error"));
    return (const char *)buf_finish(json->out, t->arena).data + 1; /* without its braces */
}
