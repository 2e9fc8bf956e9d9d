/* json_story.c: a profile's entries and steps as JSON, each on one line. docs/trace.md has their keys. */
#include "out/story.h"
#include "profile/story.h"

static void put_party(struct json_writer *json, struct profile_party party) {
    json_put_text(json_key(json, "contract"), party.name);
    json_put_text(json_key(json, "contract_id"), party.id);
}

static void put_source(struct json_writer *json, const struct profile *profile, struct place place, uint32_t stack) {
    json_put_text(json_key(json, "file"), place.file == PROFILE_NONE ? NULL : profile->files.items[place.file].path);
    json_put_optional(json_key(json, "line"), place.line, place.line);
    json_put_optional(json_key(json, "stack"), stack != PROFILE_NONE, stack);
}

static void put_entry(struct json_writer *json, const struct profile *profile, size_t index) {
    const struct profile_entry *entry = &profile->entries.items[index];
    json_put_text(json_key(json, "key"), entry->key);
    json_put_text(json_key(json, "key_xdr"), entry->key_xdr);
    json_put_text(json_key(json, "kind"), entry->kind);
    put_party(json, entry->contract);
    json_put_text(json_key(json, "durability"), entry->durability);
    json_put_text(json_key(json, "access"), entry->writable ? "write" : "read");
    json_put_text(json_key(json, "action"), entry->action);
    json_put_bool(json_key(json, "changed"), entry->changed);
    json_put_bool(json_key(json, "restored"), entry->restored);
    json_put_u64(json_key(json, "bytes_before"), entry->bytes_before);
    json_put_u64(json_key(json, "bytes"), entry->bytes);
    json_put_optional(json_key(json, "live_until_before"), entry->live_until_before, entry->live_until_before);
    json_put_optional(json_key(json, "live_until"), entry->live_until, entry->live_until);
    json_put_text(json_key(json, "lives"), entry->life);
    json_put_text(json_key(json, "expires"), entry->expires);
    json_put_u64(json_key(json, "fee"), entry->fee);
    json_put_u64(json_key(json, "rent"), entry->rent);
    json_put_u64(json_key(json, "rent_per_year"), entry->rent_per_year);
    put_source(json, profile, entry->place, entry->stack);
}

static void put_step(struct json_writer *json, const struct profile *profile, size_t index) {
    const struct profile_step *step = &profile->trace.items[index];
    json_put_text(json_key(json, "kind"), deed_names[step->kind]);
    json_put_u64(json_key(json, "depth"), step->depth);
    put_party(json, step->contract);
    json_put_text(json_key(json, "text"), step->text);
    if (step->function)
        json_put_text(json_key(json, "function"), step->function);
    if (step->outcome)
        json_put_text(json_key(json, "outcome"), step->outcome);
    if (step->entry != PROFILE_NONE)
        json_put_u64(json_key(json, "entry"), step->entry);
    if (step->rolled_back)
        json_put_bool(json_key(json, "rolled_back"), true);
    if (step->json)
        json_put_raw(json, span_of_text(step->json));
    put_source(json, profile, step->place, step->stack);
    json_begin_object(json_key(json, "total"));
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        json_put_u64(json_key(json, metric_table[metric].name), step->total.of[metric]);
    json_end_object(json);
}

static void put_table(struct json_writer *json, const struct profile *profile, size_t count,
                      void (*put_row)(struct json_writer *, const struct profile *, size_t)) {
    bool pretty = json->pretty;
    json_begin_array(json);
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json);
        json->pretty = false;
        put_row(json, profile, i);
        json_end_object(json);
        json->pretty = pretty;
    }
    json_end_array(json);
}

void json_put_story(struct json_writer *json, const struct profile *profile) {
    put_table(json_key(json, "entries"), profile, profile->entries.len, put_entry);
    json_begin_object(json_key(json, "rent_per_kib_day"));
    json_put_u64(json_key(json, "persistent"), profile->rent_rate.persistent);
    json_put_u64(json_key(json, "temporary"), profile->rent_rate.temporary);
    json_end_object(json);
    put_table(json_key(json, "trace"), profile, profile->trace.len, put_step);
    json_put_u64(json_key(json, "trace_omitted"), profile->trace_omitted);
    json_put_optional(json_key(json, "trace_gap"), profile->trace_omitted, profile->trace_gap);
}
