/* storage.c: keys that are read or written again and again, and instances that hold too much. */
#include "advice/rules.h"
#include "profile/share.h"
#include "profile/words.h"

enum { REWRITE_TIMES = 5, INSTANCE_BYTES = 2048 };

static const struct profile_host_function *host_function(const struct profile *profile, const char *name) {
    static const struct profile_host_function unused;
    for (size_t i = 0; i < profile->host_functions.len; i++)
        if (strcmp(profile->host_functions.items[i].name, name) == 0)
            return &profile->host_functions.items[i];
    return &unused;
}

/* Costs are not kept by key, so each access counts as an average one. The SDK asks `has` before each `get`. */
static uint64_t cpu_of_accesses(const struct profile *profile, uint64_t reads, uint64_t writes) {
    const struct profile_host_function *has = host_function(profile, "has_contract_data"),
                                       *get = host_function(profile, "get_contract_data"),
                                       *put = host_function(profile, "put_contract_data");
    return share_of(has->cpu, MIN(reads, has->calls), has->calls) +
           share_of(get->cpu, MIN(reads, get->calls), get->calls) +
           share_of(put->cpu, MIN(writes, put->calls), put->calls);
}

static struct place place_of(const struct builder *builder, const struct trace_node *node) {
    return builder_own_place(builder, builder->stack_of[node->id]);
}

/* A null key is one of instance storage. */
static void examine_accesses(const struct builder *builder, const struct ledger_key *key, uint64_t reads,
                             uint64_t writes, const struct trace_node *node) {
    if (MAX(reads, writes) < REWRITE_TIMES || !node || node->kind != TRACE_HOST_FUNCTION)
        return;
    const char *name = key ? words_key(builder, key, false) : "One key of instance storage";
    finding_add(builder,
                (struct finding){writes > 1 ? PATTERN_REWRITE : PATTERN_REREAD, name, place_of(builder, node),
                                 .saving.cpu = cpu_of_accesses(builder->profile, reads, writes),
                                 .facts = {{"key", name}, {"reads", .number = reads}, {"writes", .number = writes}}});
}

static void examine_instance(const struct builder *builder, const struct host_entry *entry) {
    const struct ledger_entry *stored = entry->before.entry;
    if (!stored || !entry->first_use || entry->first_use->kind != TRACE_WORK) /* not loaded for a call */
        return;
    size_t size = xdr_size(&xdr_ledger_entry, stored);
    const char *name = words_key(builder, entry->key, false);
    if (size >= INSTANCE_BYTES)
        finding_add(builder,
                    (struct finding){PATTERN_INSTANCE, name,
                                     place_of(builder, entry->last_write ? entry->last_write : entry->first_use),
                                     .saving.cpu = trace_total_of(entry->first_use).cpu,
                                     .facts = {{"key", name}, {"bytes", .number = size}}});
}

void advise_on_storage(const struct builder *builder) {
    const struct host_result *result = builder->input->result;
    for (const struct host_entry *entry = result->entries.items; entry < LIST_END(result->entries); entry++) {
        if (entry->key->type != CONTRACT_DATA)
            continue;
        if (entry->key->contract_data.key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE)
            examine_instance(builder, entry);
        else
            examine_accesses(builder, entry->key, entry->reads, entry->writes,
                             entry->writes >= REWRITE_TIMES ? entry->last_write : entry->first_use);
    }
    const struct host_instance_key *busiest = &result->busiest_instance_key;
    examine_accesses(builder, NULL, busiest->reads, busiest->writes, busiest->node);
}
