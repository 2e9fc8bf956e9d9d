/* events.c: events and results that make much of the fee, or come near their limit. */
#include "advice/bulk.h"
#include "advice/rules.h"
#include "profile/figures.h"
#include "profile/share.h"
#include "profile/words.h"

enum {
    LEAST_BATCH = 4,
    LARGE_PART = 256,
    LARGE_RESULT = 1024,
    LONGEST_TUPLE = 12,
    NAMES_PERCENT = 30,
    LIST_BYTES = 12, /* of a Vec, without its items */
};

/* Wallets and indexers read these in the form that the token standards give them. */
static const char *const standard_events[] = {"approve", "burn", "clawback", "mint", "transfer"};

/* The events that one line publishes under one name. */
struct series {
    const struct host_event *first;
    struct span name;
    uint64_t count, bytes;
    uint64_t batch_bytes; /* as items of a list, which need only what differs from the first */
    uint64_t large, large_count;
    struct bulk bulk;
};

static struct span name_of(const struct contract_event_v0 *body) {
    return body->topics.len && body->topics.items[0].type == SCV_SYMBOL ? body->topics.items[0].sym : span_of_text("");
}

static bool is_standard(struct span name) {
    for (size_t i = 0; i < COUNT_OF(standard_events); i++)
        if (span_is(name, standard_events[i]))
            return true;
    return false;
}

/* The largest value in the data that is no struct or tuple. Nor is it a list of tuples, which a batch should be. */
static size_t largest_part(const struct sc_val *data) {
    size_t count = bulk_items(data), largest = 0;
    const struct sc_val *items = data->type == SCV_VEC && count ? data->vec->items : NULL;
    if (items && count > LONGEST_TUPLE && items->type == SCV_VEC)
        return 0;
    if (!bulk_is_struct(data) && !(items && count <= LONGEST_TUPLE))
        return bulk_size(data);
    for (size_t i = 0; i < count; i++) {
        size_t part = largest_part(items ? &items[i] : &data->map->items[i].val);
        largest = MAX(largest, part);
    }
    return largest;
}

static void add_event(struct series *series, const struct host_event *event) {
    const struct contract_event_v0 *body = &event->event.body, *first = &series->first->event.body;
    size_t names = series->bulk.names, part = largest_part(&body->data);
    bulk_add(&series->bulk, &body->data);
    series->count++;
    series->bytes += event->xdr.len;
    series->batch_bytes += bulk_size(&body->data) - (series->bulk.names - names);
    for (size_t i = 0; i < body->topics.len; i++)
        if (i >= first->topics.len || !xdr_equal(&xdr_sc_val, &body->topics.items[i], &first->topics.items[i]))
            series->batch_bytes += bulk_size(&body->topics.items[i]) + (bulk_items(&body->data) ? 0 : LIST_BYTES);
    series->large += part >= LARGE_PART ? part : 0;
    series->large_count += part >= LARGE_PART;
}

/* Adds what every finding here says of the limit. */
static void note(struct scene *scene, struct finding finding, uint64_t saved_bytes) {
    const struct profile_resource *all = &scene->profile->resources[RESOURCE_EVENT_BYTES];
    finding.saving.fee = bulk_fee(saved_bytes, scene->settings->fees.events_1kb);
    finding.recurs = true;
    finding.is_near_limit = all->limit && all->used >= all->limit / 2 && saved_bytes >= all->used / 10;
    finding.facts[FACT_LIMIT - 2] =
        (struct fact){finding.is_near_limit ? "limit" : NULL,
                      arena_printf(scene->scratch, "%s", figure_share(all->used, all->limit).text), 0};
    scene_note(scene, finding);
}

static void examine_series(struct scene *scene, const struct series *series) {
    uint64_t batch = series->first->xdr.len + series->batch_bytes;
    uint64_t by_batch = series->count >= LEAST_BATCH ? series->bytes - MIN(series->bytes, batch) : 0;
    uint64_t by_hash = series->large - series->large_count * HASH_BYTES;
    uint64_t by_names = series->bulk.names >= share_of(series->bytes, NAMES_PERCENT, 100) ? series->bulk.names : 0;
    uint64_t most = MAX(by_batch, MAX(by_hash, by_names));
    enum pattern pattern = most == by_batch  ? PATTERN_EVENT_BATCH
                           : most == by_hash ? PATTERN_EVENT_LARGE
                                             : PATTERN_EVENT_NAMES;
    const char *name = series->name.len ? arena_text(scene->scratch, series->name) : "without a name";
    if (most)
        note(scene,
             (struct finding){pattern, name, scene_place(scene, series->first->node),
                              .facts = {{"count", .number = series->count},
                                        {"bytes", .number = series->bytes},
                                        {"large", .number = series->large},
                                        {"names", .number = series->bulk.names}}},
             most);
}

/* A call that changes nothing is only ever simulated, and then its result is free. */
static void examine_result(struct scene *scene) {
    const struct host_result *result = scene->result;
    const struct host_step *call = result->journal.steps.items;
    const struct profile_resource *all = &scene->profile->resources[RESOURCE_EVENT_BYTES];
    bool is_sent = scene->profile->resources[RESOURCE_WRITE_ENTRIES].used || result->events.len;
    if (result->value_xdr.len < LARGE_RESULT || !result->journal.steps.len || call->kind != HOST_STEP_CALL ||
        !scene_is_editable(scene, call->node))
        return;
    if (is_sent || all->used >= all->limit / 2)
        note(scene,
             (struct finding){PATTERN_EVENT_RESULT, arena_text(scene->scratch, call->node->call->function),
                              scene_place(scene, call->node), .facts = {{"bytes", .number = result->value_xdr.len}}},
             result->value_xdr.len);
}

void advise_on_events(struct scene *scene) {
    const struct host_result *result = scene->result;
    struct intern keys = {0};
    LIST(struct series) all = {0};
    for (const struct host_event *event = result->events.items; event < LIST_END(result->events); event++) {
        struct span name = name_of(&event->event.body);
        if (!scene_is_editable(scene, event->node) || event->event.type != CONTRACT || is_standard(name))
            continue;
        struct place place = scene_place(scene, event->node);
        const char *key = arena_printf(scene->scratch, "%u %u %.*s", place.file, place.line, SPAN_ARGS(name));
        uint32_t index = intern_add(&keys, scene->scratch, span_of_text(key));
        if (index == all.len)
            LIST_PUSH(scene->scratch, &all, (struct series){.first = event, .name = name});
        add_event(&all.items[index], event);
    }
    for (size_t i = 0; i < all.len; i++)
        examine_series(scene, &all.items[i]);
    examine_result(scene);
}
