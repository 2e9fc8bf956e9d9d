/* writes.c: bytes that a call loads or writes back, and has no use for. */
#include "advice/bulk.h"
#include "advice/rules.h"
#include "profile/share.h"
#include "profile/words.h"

enum { LARGE_ENTRY = 1024, SMALL_PERCENT = 10, LARGE_INSTANCE = 2048 };

/* What the journal has on one entry. */
struct usage {
    const struct host_step *write; /* the last write or deletion */
    uint64_t read_cpu, write_cpu;  /* of them all */
    bool was_changed;              /* by one of them, even if it was changed back */
    bool is_shared;                /* they are in several calls, of which none sees the whole */
    bool is_flag;                  /* one of them wrote a bool */
    bool holds_clock;              /* one of them wrote the time or the ledger's number */
    struct intern keys;            /* of an instance: those that were used, in XDR */
    uint64_t load_cpu;             /* of an instance: to decode it, and each time that it is converted, either way */
};

static bool is_instance(const struct ledger_key *key) {
    return key->contract_data.key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE;
}

static uint64_t cpu_of_writing(const struct scene *scene, const struct sc_val *value) {
    return bulk_encoding_cpu(scene->settings, &xdr_sc_val, value);
}

/* A value with the clock in it is the same only for two calls in one ledger, as a test makes them. */
static void examine_unchanged(struct scene *scene, const struct host_entry *entry, const struct profile_entry *row,
                              const struct usage *usage) {
    const struct host_step *write = usage->write;
    bool is_upgrade = is_instance(entry->key) && !write->subject;
    if (is_upgrade || usage->holds_clock || entry->restored || (usage->was_changed && usage->is_shared))
        return;
    enum pattern pattern = usage->was_changed ? PATTERN_CHANGED_BACK
                           : write->value     ? PATTERN_SAME
                                              : PATTERN_SAME_ABSENCE;
    const struct network_fees *fees = &scene->settings->fees;
    struct saving saving = {0, (uint64_t)MAX(fees->write_entry, 0) + bulk_fee(row->bytes, fees->write_1kb)};
    if (entry->after.entry)
        saving.cpu = bulk_encoding_cpu(scene->settings, &xdr_ledger_entry, entry->after.entry);
    if (pattern == PATTERN_CHANGED_BACK && !is_instance(entry->key)) {
        saving.cpu += usage->write_cpu;
        saving.fee += bulk_footprint_fee(scene->settings, xdr_size(&xdr_ledger_key, entry->key));
    }
    scene_note(scene, (struct finding){pattern, scene_subject(scene, entry->key, write->subject, write->node),
                                       scene_place(scene, write->node), .saving = saving, .may_be_chance = true,
                                       .recurs = true,
                                       .facts = {{"key", .text = words_step_key(scene->builder, write, false)},
                                                 {.name = usage->is_flag ? "is_flag" : NULL},
                                                 {"bytes", .number = row->bytes}}});
}

/* The size of the fields and items of `after` that differ. */
static size_t changed_bytes(const struct sc_val *before, const struct sc_val *after) {
    size_t count = bulk_items(after), bytes = 0;
    if (!count || before->type != after->type || bulk_items(before) != count)
        return xdr_equal(&xdr_sc_val, before, after) ? 0 : MAX(bulk_size(before), bulk_size(after));
    for (size_t i = 0; i < count; i++)
        bytes += after->type == SCV_VEC ? changed_bytes(&before->vec->items[i], &after->vec->items[i])
                                        : changed_bytes(&before->map->items[i].key, &after->map->items[i].key) +
                                              changed_bytes(&before->map->items[i].val, &after->map->items[i].val);
    return bytes;
}

/* An instance as the map of its storage. */
static struct sc_val contents_of(const struct ledger_entry *entry) {
    const struct sc_val *value = &entry->data.contract_data.val;
    return value->type == SCV_CONTRACT_INSTANCE ? (struct sc_val){SCV_MAP, .map = value->instance.storage} : *value;
}

static void examine_change(struct scene *scene, const struct host_entry *entry, const struct profile_entry *row,
                           const struct usage *usage) {
    if (row->bytes < LARGE_ENTRY || !entry->before.entry || entry->restored)
        return;
    struct sc_val before = contents_of(entry->before.entry), after = contents_of(entry->after.entry);
    size_t changed = changed_bytes(&before, &after), size = bulk_size(&after);
    if (!changed || changed > share_of(size, SMALL_PERCENT, 100))
        return;
    struct wording wording = words_for(scene->builder, &entry->key->contract_data.contract.contract_id);
    /* An instance is loaded whatever it holds. */
    uint64_t cpu = is_instance(entry->key) ? 0 : cpu_of_writing(scene, &after) + usage->read_cpu + usage->write_cpu;
    scene_note(scene, (struct finding){
                          PATTERN_SMALL_CHANGE, scene_subject(scene, entry->key, NULL, usage->write->node),
                          scene_place(scene, usage->write->node),
                          .saving = {share_of(cpu, size - changed, size),
                                     bulk_fee(size - changed, scene->settings->fees.write_1kb)},
                          .recurs = true,
                          .facts = {{"key", .text = row->key},
                                    {"bytes", .number = row->bytes},
                                    {"changed", .number = changed},
                                    {"change", .text = wording_change(&wording, scene->scratch, &before, &after)}}});
}

static bool examine_instance(struct scene *scene, const struct host_entry *entry, const struct profile_entry *row,
                             const struct usage *usage) {
    /* One that is loaded for a call is first used by the work of loading it. */
    if (row->bytes_before < LARGE_INSTANCE || !scene_is_editable(scene, entry->first_use) ||
        entry->first_use->kind != TRACE_WORK || scene->result->journal.omitted)
        return false;
    struct sc_val storage = contents_of(entry->before.entry);
    const struct sc_map_entry *largest = NULL;
    size_t idle = 0, most = 0;
    uint64_t cpu = 0;
    for (size_t i = 0; i < bulk_items(&storage); i++) {
        const struct sc_map_entry *item = &storage.map->items[i];
        if (intern_find(&usage->keys, xdr_encode(&xdr_sc_val, scene->scratch, &item->key)) != INTERN_ABSENT)
            continue;
        size_t size = bulk_size(&item->key) + bulk_size(&item->val);
        idle += size;
        cpu += entry->writable ? cpu_of_writing(scene, &item->key) + cpu_of_writing(scene, &item->val) : 0;
        largest = size > most ? item : largest;
        most = MAX(most, size);
    }
    if (!largest || idle < row->bytes_before / 2)
        return false;
    struct wording wording = words_for(scene->builder, &entry->key->contract_data.contract.contract_id);
    scene_note(
        scene,
        (struct finding){PATTERN_INSTANCE, scene_subject(scene, entry->key, NULL, entry->first_use),
                         scene_place(scene, usage->write ? usage->write->node : entry->first_use),
                         .saving = {cpu + share_of(usage->load_cpu, idle, row->bytes_before),
                                    bulk_fee(entry->writable ? idle : 0, scene->settings->fees.write_1kb)},
                         .recurs = true,
                         .facts = {{"key", .text = row->key},
                                   {"bytes", .number = row->bytes_before},
                                   {"idle", .number = idle},
                                   {"largest", .text = wording_value(&wording, scene->scratch, NULL, &largest->key)}}});
    return true;
}

static bool holds_clock(const struct scene *scene, const struct sc_val *value) {
    const struct profile_input *input = scene->builder->input;
    return bulk_holds(value, &(struct sc_val){SCV_U64, .u64 = input->ledger_time}) ||
           bulk_holds(value, &(struct sc_val){SCV_TIMEPOINT, .timepoint = input->ledger_time}) ||
           bulk_holds(value, &(struct sc_val){SCV_U32, .u32 = input->ledger_sequence});
}

static void add_step(const struct scene *scene, struct usage *usage, const struct host_step *step) {
    if (step->subject)
        intern_add(&usage->keys, scene->scratch, xdr_encode(&xdr_sc_val, scene->scratch, step->subject));
    usage->read_cpu += step->kind == HOST_STEP_READ ? step->work.cpu : 0;
    if (step->kind == HOST_STEP_READ || step->rolled_back)
        return;
    usage->is_shared |= usage->write && trace_call_of(usage->write->node) != trace_call_of(step->node);
    usage->write = step;
    usage->write_cpu += step->work.cpu;
}

/* Only for an entry that ends as it began, since it reads each value whole. */
static void add_values(const struct scene *scene, struct usage *usage, const struct host_step *step) {
    const struct sc_val *was = step->old_value, *is = step->value;
    usage->was_changed = usage->was_changed || (was && is ? !xdr_equal(&xdr_sc_val, was, is) : was != is);
    usage->is_flag |= is && is->type == SCV_BOOL;
    usage->holds_clock = usage->holds_clock || (is && holds_clock(scene, is));
}

static struct usage *usages_of(const struct scene *scene) {
    const struct host_result *result = scene->result;
    struct usage *usages = ARENA_ARRAY(scene->scratch, struct usage, result->entries.len);
    for (const struct host_step *step = result->journal.steps.items; step < LIST_END(result->journal.steps); step++) {
        if (step->kind != HOST_STEP_READ && step->kind != HOST_STEP_WRITE && step->kind != HOST_STEP_DELETE)
            continue;
        add_step(scene, &usages[step->entry], step);
        if (usages[step->entry].write == step && !scene->profile->entries.items[step->entry].changed)
            add_values(scene, &usages[step->entry], step);
    }
    return usages;
}

static uint64_t cpu_of_conversions(const struct scene *scene, const struct hash *contract) {
    const struct trace *trace = scene->builder->input->trace;
    uint64_t cpu = 0;
    for (size_t i = 0; i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        if (node->kind == TRACE_WORK && node->parent->kind == TRACE_CONTRACT && strstr(node->name, " instance") &&
            memcmp(node->parent->call->contract, contract->bytes, sizeof contract->bytes) == 0)
            cpu += trace_total_of(node).cpu;
    }
    return cpu;
}

void advise_on_writes(struct scene *scene) {
    struct usage *usages = usages_of(scene);
    for (size_t i = 0; i < scene->result->entries.len; i++) {
        const struct host_entry *entry = &scene->result->entries.items[i];
        const struct profile_entry *row = &scene->profile->entries.items[i];
        struct usage *usage = &usages[i];
        if (entry->key->type != CONTRACT_DATA)
            continue;
        if (is_instance(entry->key) && row->bytes_before >= LARGE_INSTANCE)
            usage->load_cpu = cpu_of_conversions(scene, &entry->key->contract_data.contract.contract_id);
        bool is_told = is_instance(entry->key) && examine_instance(scene, entry, row, usage);
        if (!usage->write || !scene_is_editable(scene, usage->write->node))
            continue;
        if (!row->changed)
            examine_unchanged(scene, entry, row, usage);
        else if (!is_told)
            examine_change(scene, entry, row, usage);
    }
}
