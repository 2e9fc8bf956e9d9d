/* rent.c: entries that pay much rent: what fills them, and whether they have to live so long. */
#include "advice/bulk.h"
#include "advice/rules.h"
#include "profile/fee.h"
#include "profile/share.h"
#include "profile/words.h"

#include <strings.h>

enum {
    DATA_STEP =
        30 * LEDGERS_PER_DAY,      /* the extensions that are advised: what the SDK's example token gives a balance, */
    SHARED_STEP = LEDGERS_PER_DAY, /* and how far its instance's threshold is below the target */
    LEAST_FILLING = 15,            /* percent of the entry */
    LEAST_BLOB = 128,
    LEAST_LIST = 3,
};

/* Parts of the names of keys. The loss of some entries would cost someone money or a right, and others pass anyway. */
static const char *const lasting_words[] = {"admin", "balance", "claim", "config", "owner",
                                            "role",  "share",   "stake", NULL};
static const char *const passing_words[] = {"cache", "quote", "scratch", "session", "temp", "tmp", NULL};

/* An entry that pays rent in this call. */
struct tenant {
    const struct host_entry *entry;
    const struct profile_entry *row;
    struct rent_change change;
    uint32_t given_until;               /* its last ledger, had no contract extended it */
    const struct trace_node *extension; /* the last that gave it more */
    uint32_t stride;                    /* of that extension: see host/step.h */
    bool is_extended;                   /* a contract asks for that, even if it was not yet needed */
};

static uint64_t rent_of(const struct scene *scene, struct rent_change change) {
    return fee_of_rent(scene->settings, &change, scene->builder->input->ledger_sequence);
}

static bool is_instance(const struct ledger_key *key) {
    return key->type == CONTRACT_DATA && key->contract_data.key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE;
}

static const struct sc_val *value_of(struct host_version version) {
    return version.entry ? &version.entry->data.contract_data.val : NULL;
}

/* Extensions. */

/* The rent for a day is the same however it is bought. But a long extension falls on one caller, and is lost if the
 * entry is not wanted for so long. */
static bool examine_extension(struct scene *scene, const struct tenant *tenant) {
    const struct ledger_key *key = tenant->entry->key;
    bool is_shared = key->type == CONTRACT_CODE || is_instance(key);
    uint32_t gain = tenant->change.new_live_until - tenant->given_until, step = is_shared ? SHARED_STEP : DATA_STEP;
    if (!scene_is_editable(scene, tenant->extension))
        return false;
    /* No threshold spares the first caller after a long silence. And a temporary entry, such as an allowance, may have
     * to live exactly as long as it does. */
    uint32_t spare = is_shared ? MIN(gain, tenant->stride) : gain;
    if (spare <= 2 * step || !tenant->change.persistent)
        return false;
    struct rent_change shorter = tenant->change;
    shorter.new_live_until -= spare - step;
    struct ledger_key instance = {CONTRACT_DATA, .contract_data.key.type = SCV_LEDGER_KEY_CONTRACT_INSTANCE};
    scene_note(scene, (struct finding){
                          is_shared ? PATTERN_RENT_SHARED_EXTENSION : PATTERN_RENT_EXTENSION,
                          scene_subject(scene, is_shared ? &instance : key, NULL, tenant->extension),
                          scene_place(scene, tenant->extension),
                          .saving.fee = rent_of(scene, tenant->change) - rent_of(scene, shorter),
                          .facts = {{"key", .text = tenant->row->key},
                                    {"stride", .text = words_duration(scene->builder, tenant->stride)},
                                    {"gain", .text = words_duration(scene->builder, gain)},
                                    {"bytes", .number = tenant->row->rent_bytes},
                                    {"rent", .number = tenant->row->rent}},
                      });
    return true;
}

/* Sizes. */

/* With `persistent()` changed to `temporary()`, it would live as long as the contract asks, or else the least time. */
static struct rent_change as_temporary(const struct scene *scene, const struct tenant *tenant) {
    struct rent_change change = tenant->change;
    change.persistent = false;
    if (!tenant->entry->before.entry && !tenant->is_extended)
        change.new_live_until = scene->builder->input->ledger_sequence + scene->settings->ttls.min_temporary - 1;
    return change;
}

/* With the facts that every finding on an entry's size has, and room for two more. */
static struct finding finding_on(const struct scene *scene, const struct tenant *tenant, enum pattern pattern,
                                 struct fact first, struct fact second) {
    const struct host_entry *entry = tenant->entry;
    const struct profile_entry *row = tenant->row;
    struct rent_change temporary = as_temporary(scene, tenant);
    const char *done = !entry->before.entry ? "is new" : row->bytes > row->bytes_before ? "grows" : "is extended";
    const struct trace_node *node = entry->last_write ? entry->last_write : tenant->extension;
    bool could_be_temporary = tenant->change.persistent && !is_instance(entry->key);
    uint64_t ttl_write = row->rent - MIN(row->rent, rent_of(scene, tenant->change));
    return (struct finding){
        pattern,
        scene_subject(scene, entry->key, NULL, node),
        scene_place(scene, node),
        .facts = {{"key", .text = row->key},
                  {"done", .text = done},
                  {"rent", .number = row->rent},
                  {"life", .text = words_life(scene->builder, row->live_until)},
                  {"bytes", .number = row->bytes},
                  {could_be_temporary ? "temporary" : NULL, .number = rent_of(scene, temporary) + ttl_write},
                  {"temporary_life", .text = words_life(scene->builder, temporary.new_live_until)},
                  first,
                  second},
    };
}

/* The item that a call added to the end of a list, or null. In an instance, any key's list will do. */
static const struct sc_val *appended(const struct sc_val *before, const struct sc_val *after, size_t *count) {
    if (before->type != after->type)
        return NULL;
    if (after->type == SCV_VEC) {
        *count = bulk_items(after);
        return *count > bulk_items(before) && *count >= LEAST_LIST ? &after->vec->items[*count - 1] : NULL;
    }
    const struct sc_map *was = after->type == SCV_CONTRACT_INSTANCE ? before->instance.storage : NULL,
                        *is = was ? after->instance.storage : NULL;
    const struct sc_val *item = NULL;
    for (size_t i = 0; is && is->len == was->len && i < is->len && !item; i++)
        item = appended(&was->items[i].val, &is->items[i].val, count);
    return item;
}

static bool examine_list(struct scene *scene, const struct tenant *tenant) {
    const struct host_entry *entry = tenant->entry;
    const struct profile_entry *row = tenant->row;
    size_t count = 0;
    const struct sc_val *item =
        entry->before.entry ? appended(value_of(entry->before), value_of(entry->after), &count) : NULL;
    if (!item)
        return false;
    enum { EVENT_BYTES = 96 }; /* of one with a short name and one field, without that field's value */
    uint64_t limit = scene->settings->limits.data_entry_bytes, size = bulk_size(item);
    uint64_t event = bulk_fee(EVENT_BYTES + size, scene->settings->fees.events_1kb);
    uint64_t fee = is_instance(entry->key) ? row->rent : row->fee;
    struct finding finding = finding_on(scene, tenant, PATTERN_RENT_LIST, (struct fact){"items", .number = count},
                                        (struct fact){"room", .number = (limit - MIN(limit, row->bytes)) / size});
    finding.saving.fee = fee - MIN(fee, event);
    scene_note(scene, finding);
    return true;
}

/* The contract looked for the entry before it wrote it, so it copes with one that is absent. */
static bool examine_zero(struct scene *scene, const struct tenant *tenant) {
    const struct host_entry *entry = tenant->entry;
    if (entry->before.entry || entry->first_use == entry->first_write ||
        !xdr_equal(&xdr_sc_val, value_of(entry->after), &(struct sc_val){SCV_I128, .i128 = {0}}))
        return false;
    struct finding finding = finding_on(scene, tenant, PATTERN_RENT_ZERO, (struct fact){0}, (struct fact){0});
    finding.saving.fee = tenant->row->fee;
    finding.may_be_chance = true;
    scene_note(scene, finding);
    return true;
}

/* Bytes that an entry could do without. */
struct filling {
    enum pattern pattern;
    size_t part;          /* its size */
    size_t before, after; /* what the cure takes off each version of the entry */
    size_t in_key;        /* how much of that is in the key */
    struct span example;
};

static size_t over_hash(size_t bytes) {
    return bytes >= LEAST_BLOB ? bytes - HASH_BYTES : 0;
}

static struct filling largest_filling(const struct host_entry *entry) {
    const struct sc_val *key = &entry->key->contract_data.key;
    struct bulk in_key = {0};
    bulk_add(&in_key, key);
    struct bulk before = in_key, after = in_key;
    before.blob = after.blob = before.tags = after.tags = 0;
    bulk_add(&before, value_of(entry->before));
    bulk_add(&after, value_of(entry->after));
    /* A hash stands for the one long part of a key, or else for all of it. */
    size_t key_cut =
        over_hash(in_key.blob) ? over_hash(in_key.blob) : over_hash(bulk_size(key) - MIN(bulk_size(key), HASH_BYTES));
    const struct filling fillings[] = {
        {PATTERN_RENT_NAMES, after.names, before.names, after.names, in_key.names, after.longest_name},
        {PATTERN_RENT_KEY, bulk_size(key), key_cut, key_cut, key_cut, {0}},
        {PATTERN_RENT_NUMBERS, after.tags, before.tags, after.tags, 0, {0}},
        {PATTERN_RENT_BLOB, after.blob, over_hash(before.blob), over_hash(after.blob), 0, {0}},
    };
    const struct filling *largest = fillings;
    for (const struct filling *filling = fillings; filling < fillings + COUNT_OF(fillings); filling++)
        largest = filling->after > largest->after ? filling : largest;
    return *largest;
}

static bool examine_filling(struct scene *scene, const struct tenant *tenant) {
    struct filling filling = largest_filling(tenant->entry);
    if (filling.after < share_of(tenant->row->bytes, LEAST_FILLING, 100))
        return false;
    struct rent_change smaller = tenant->change;
    smaller.old_size -= MIN(smaller.old_size, filling.before);
    smaller.new_size -= filling.after;
    uint64_t rent = rent_of(scene, tenant->change);
    struct finding finding = finding_on(scene, tenant, filling.pattern, (struct fact){"part", .number = filling.part},
                                        (struct fact){"example", arena_text(scene->scratch, filling.example), 0});
    finding.saving.fee = rent - MIN(rent, rent_of(scene, smaller)) +
                         bulk_fee(tenant->entry->writable ? filling.after : 0, scene->settings->fees.write_1kb) +
                         bulk_footprint_fee(scene->settings, filling.in_key);
    scene_note(scene, finding);
    return true;
}

/* Durability. */

static bool speaks_of(const char *key, const char *const *words) {
    for (const char *at = key; *at && *at != '('; at++)
        for (const char *const *word = words; *word; word++)
            if ((*at | ' ') == **word && strncasecmp(at, *word, strlen(*word)) == 0)
                return true;
    return false;
}

/* Wrong advice here would lose a user's data, so any sign that the entry is meant to stay is enough. In real contracts
 * a small value is nearly always a count, an index, or a flag that keeps something from being done twice. */
static bool must_last(const struct scene *scene, const struct tenant *tenant) {
    const struct sc_val *value = value_of(tenant->entry->after);
    const char *name = describe_value(scene->scratch, &tenant->entry->key->contract_data.key, 80);
    struct bulk bulk = {0};
    bulk_add(&bulk, value);
    return speaks_of(name, lasting_words) || (!speaks_of(name, passing_words) &&
                                              (tenant->is_extended || bulk.has_stake || bulk_size(value) < LEAST_BLOB));
}

static void examine_durability(struct scene *scene, const struct tenant *tenant) {
    const struct host_entry *entry = tenant->entry;
    if (entry->before.entry || !tenant->change.persistent || must_last(scene, tenant))
        return;
    struct finding finding = finding_on(scene, tenant, PATTERN_RENT_DURABILITY,
                                        (struct fact){"key_bytes", .number = bulk_size(&entry->key->contract_data.key)},
                                        (struct fact){"value_bytes", .number = bulk_size(value_of(entry->after))});
    uint64_t rent = rent_of(scene, tenant->change);
    finding.saving.fee = rent - MIN(rent, rent_of(scene, as_temporary(scene, tenant)));
    scene_note(scene, finding);
}

/* An entry gets one finding: the first of these that fits. */
static void examine(struct scene *scene, const struct tenant *tenant) {
    const struct host_entry *entry = tenant->entry;
    if (examine_extension(scene, tenant) || entry->key->type != CONTRACT_DATA ||
        entry->key->contract_data.key.type == SCV_LEDGER_KEY_NONCE ||
        !scene_is_editable(scene, entry->last_write ? entry->last_write : tenant->extension))
        return;
    if (!examine_list(scene, tenant) && !examine_zero(scene, tenant) && !examine_filling(scene, tenant) &&
        !is_instance(entry->key))
        examine_durability(scene, tenant);
}

void advise_on_rent(struct scene *scene) {
    const struct host_result *result = scene->result;
    struct tenant *tenants = ARENA_ARRAY(scene->scratch, struct tenant, result->entries.len);
    for (size_t i = 0; i < result->entries.len; i++)
        tenants[i].given_until = tenants[i].change.new_live_until = result->entries.items[i].before.live_until;
    for (const struct host_change *change = result->changes.items; change < LIST_END(result->changes); change++) {
        struct tenant *tenant = &tenants[change->entry];
        if (!tenant->change.new_live_until)
            tenant->given_until = change->version.live_until;
        else if (change->version.live_until > tenant->change.new_live_until)
            tenant->extension = change->node;
        tenant->change.new_live_until = change->version.entry ? change->version.live_until : 0;
    }
    for (const struct host_step *step = result->journal.steps.items; step < LIST_END(result->journal.steps); step++)
        if (step->kind == HOST_STEP_EXTEND) {
            tenants[step->entry].is_extended = true;
            if (step->after.live_until > step->before.live_until)
                tenants[step->entry].stride = step->stride;
        }

    for (size_t i = 0; i < result->entries.len; i++) {
        struct tenant *tenant = &tenants[i];
        const struct host_entry *entry = tenant->entry = &result->entries.items[i];
        tenant->row = &scene->profile->entries.items[i];
        if (!tenant->row->rent || !entry->after.entry || entry->restored)
            continue;
        bool is_code = entry->key->type == CONTRACT_CODE;
        tenant->change = (struct rent_change){is_code || entry->key->contract_data.durability == PERSISTENT,
                                              is_code,
                                              host_rent_size(scene->settings, entry->before.entry),
                                              tenant->row->rent_bytes,
                                              entry->before.live_until,
                                              entry->after.live_until};
        examine(scene, tenant);
    }
}
