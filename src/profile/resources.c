/* resources.c: counts what a transaction read, wrote and emitted as the network does, holds it to the network's limits,
 * prices it, and puts each amount and each part of the fee on the stack that caused it. */
#include "profile/builder.h"
#include "profile/fee.h"
#include "profile/ranking.h"
#include "profile/share.h"
#include "profile/words.h"

/* How an RPC server pads the instructions that its simulation counted. */
enum { SIMULATION_LEEWAY = 50000, SIMULATION_PERCENT = 104 };

/* Those who share a fee, and the weight of each. */
struct claims {
    LIST(struct payer) payers;
    LIST(uint64_t) weights;
};

struct account {
    struct builder *builder;
    const struct host_result *result;
    struct profile_resource *resources;
    struct claims claims[RESOURCE_COUNT];
    struct payer *first_uses; /* by entry */
};

static void claim(struct account *account, struct claims *claims, struct payer payer, uint64_t weight) {
    if (!weight)
        return;
    LIST_PUSH(account->builder->scratch, &claims->payers, payer);
    LIST_PUSH(account->builder->scratch, &claims->weights, weight);
}

/* For what no entry or event causes. */
static struct payer plain_payer(uint32_t stack) {
    return (struct payer){stack, PROFILE_NONE, 0};
}

static void pay(struct account *account, struct outlay outlay) {
    struct builder *builder = account->builder;
    builder->profile->stacks.items[outlay.payer.stack].self.of[outlay.metric] += outlay.amount;
    if (outlay.payer.turn || outlay.payer.entry != PROFILE_NONE)
        LIST_PUSH(builder->scratch, &builder->outlays, outlay);
}

static void add_metric(struct account *account, struct payer payer, enum metric metric, uint64_t amount) {
    pay(account, (struct outlay){payer, metric, amount, false});
}

/* Shares out a fee, or gives it to `otherwise` if nothing has a claim. It uses up the weights. */
static void settle(struct account *account, struct claims *claims, uint64_t stroops, bool is_rent,
                   struct payer otherwise) {
    if (!share_out(stroops, claims->weights.items, claims->weights.len))
        pay(account, (struct outlay){otherwise, METRIC_FEE, stroops, is_rent});
    for (size_t i = 0; i < claims->payers.len; i++)
        pay(account, (struct outlay){claims->payers.items[i], METRIC_FEE, claims->weights.items[i], is_rent});
}

/* The stack of a node. An entry of the footprint that nothing used has no node. */
static uint32_t stack_of(struct account *account, const struct trace_node *node) {
    return node ? account->builder->stack_of[node->id] : builder_root_work(account->builder, "[unused footprint]");
}

/* A restore can cost far more than the call that happens to need it, so it has a frame with the entry's name. */
static struct payer first_use_of(struct account *account, uint32_t index) {
    struct builder *builder = account->builder;
    const struct host_entry *entry = &account->result->entries.items[index];
    uint32_t stack = stack_of(account, entry->first_use);
    if (entry->restored) {
        const char *name = arena_printf(builder->scratch, "[restored] %s", words_key(builder, entry->key, false));
        uint32_t function = tables_function(&builder->tables, name, WORK_BUILTIN, NO_PLACE);
        builder->profile->functions.items[function].calls++;
        stack = tables_stack(&builder->tables, stack, function, NO_PLACE, false);
    }
    return (struct payer){stack, index, entry->use_turn};
}

/* Limits. */

static void set_limits(struct profile_resource *resources, const struct network_limits *limits) {
    for (int id = 0; id < RESOURCE_COUNT; id++)
        resources[id].place = NO_PLACE;
    resources[RESOURCE_INSTRUCTIONS].limit = limits->instructions;
    resources[RESOURCE_MEM_BYTES].limit = limits->memory_bytes;
    resources[RESOURCE_LEDGER_ENTRIES].limit = limits->footprint_entries;
    resources[RESOURCE_DISK_READ_ENTRIES].limit = limits->disk_read_entries;
    resources[RESOURCE_WRITE_ENTRIES].limit = limits->write_entries;
    resources[RESOURCE_DISK_READ_BYTES].limit = limits->disk_read_bytes;
    resources[RESOURCE_WRITE_BYTES].limit = limits->write_bytes;
    resources[RESOURCE_EVENT_BYTES].limit = limits->event_bytes;
    resources[RESOURCE_TRANSACTION_BYTES].limit = limits->transaction_bytes;
    resources[RESOURCE_KEY_BYTES].limit = limits->key_bytes;
    resources[RESOURCE_DATA_BYTES].limit = limits->data_entry_bytes;
    resources[RESOURCE_CODE_BYTES].limit = limits->code_bytes;
}

/* Records that a stack needed this much of a resource in all. The first to pass the limit is the one that is named. */
static void need(struct account *account, enum resource id, uint64_t amount, uint32_t stack) {
    struct profile_resource *resource = &account->resources[id];
    if (!resource->limit || amount <= resource->limit)
        return;
    if (!resource->place.line)
        resource->place = builder_own_place(account->builder, stack);
    resource->needed = MAX(resource->needed, amount);
}

static void use(struct account *account, enum resource id, uint64_t amount, struct payer payer) {
    account->resources[id].used += amount;
    need(account, id, account->resources[id].used, payer.stack);
    claim(account, &account->claims[id], payer, amount);
}

/* For a limit on the size of one item. */
static void reach(struct account *account, enum resource id, uint64_t size, uint32_t stack) {
    account->resources[id].used = MAX(account->resources[id].used, size);
    need(account, id, size, stack);
}

/* CPU and memory. */

static void count_budget(struct account *account) {
    struct builder *builder = account->builder;
    const struct host_result *result = account->result;
    const struct profile_stack *stacks = builder->profile->stacks.items;
    for (uint32_t i = 0; i < builder->profile->stacks.len; i++)
        claim(account, &account->claims[RESOURCE_INSTRUCTIONS], plain_payer(i), stacks[i].self.of[METRIC_CPU]);
    /* A run stops short of a limit when its next payment would pass it. Counters keep no order, so a run that a higher
     * ceiling let go on does not know where it passed: see profile_place_cpu_limit. */
    uint64_t cpu_limit = builder->input->cpu_limit;
    if (result->out_of_cpu)
        need(account, RESOURCE_INSTRUCTIONS, cpu_limit + 1, builder->failure_stack);
    if (result->out_of_memory)
        need(account, RESOURCE_MEM_BYTES, account->resources[RESOURCE_MEM_BYTES].limit + 1, builder->failure_stack);
    reach(account, RESOURCE_INSTRUCTIONS, result->cpu, builder->failure_stack);
    reach(account, RESOURCE_MEM_BYTES, result->peak_memory, builder->failure_stack);
    builder->profile->simulated_instructions =
        MAX(result->cpu + SIMULATION_LEEWAY, share_of(result->cpu, SIMULATION_PERCENT, 100));
}

/* Entries and events. */

static bool is_classic(const struct host_entry *entry) {
    return !entry_has_ttl(entry->key->type);
}

/* The size of an entry's version, which is also held to the limit for its kind. */
static uint64_t measure(struct account *account, const struct ledger_entry *entry, uint64_t size, uint32_t stack) {
    if (entry && entry->data.type == CONTRACT_DATA)
        reach(account, RESOURCE_DATA_BYTES, size, stack);
    if (entry && entry->data.type == CONTRACT_CODE)
        reach(account, RESOURCE_CODE_BYTES, size, stack);
    return size;
}

static void count_read(struct account *account, uint32_t index) {
    const struct host_entry *entry = &account->result->entries.items[index];
    struct payer payer = account->first_uses[index] = first_use_of(account, index);
    uint64_t size = measure(account, entry->before.entry, entry->size_before, payer.stack);
    add_metric(account, payer, METRIC_READS, 1);
    add_metric(account, payer, METRIC_READ_BYTES, size);
    use(account, RESOURCE_LEDGER_ENTRIES, 1, payer);
    reach(account, RESOURCE_KEY_BYTES, xdr_size(&xdr_ledger_key, entry->key), payer.stack);
    bool on_disk = is_classic(entry) || entry->restored || entry->passed_over;
    use(account, on_disk ? RESOURCE_DISK_READ_ENTRIES : RESOURCE_MEMORY_READ_ENTRIES, 1, payer);
    use(account, RESOURCE_DISK_READ_BYTES, on_disk && !entry->passed_over ? size : 0, payer);
}

/* The network writes back every entry that is declared writable, changed or not. */
static void count_write(struct account *account, uint32_t index) {
    const struct host_entry *entry = &account->result->entries.items[index];
    struct payer payer = account->first_uses[index];
    if (entry->last_write)
        payer = (struct payer){stack_of(account, entry->last_write), index, entry->last_write_turn};
    uint64_t size = entry->passed_over ? 0 : measure(account, entry->after.entry, entry->size_after, payer.stack);
    add_metric(account, payer, METRIC_WRITES, 1);
    add_metric(account, payer, METRIC_WRITE_BYTES, size);
    claim(account, &account->claims[RESOURCE_WRITE_ENTRIES], payer, 1);
    use(account, RESOURCE_WRITE_BYTES, size, payer);
}

/* An entry counts towards the limit from its first write, though its last pays for it. */
static void count_writable(struct account *account, const struct host_entry *entry) {
    reach(account, RESOURCE_WRITE_ENTRIES, account->resources[RESOURCE_WRITE_ENTRIES].used + 1,
          stack_of(account, entry->first_write ? entry->first_write : entry->first_use));
}

/* Entries are counted in time order, so that a limit is passed on the right line. Those that are only declared count
 * from the start. */
static void count_entries(struct account *account) {
    const struct host_result *result = account->result;
    struct arena *scratch = account->builder->scratch;
    uint64_t *last_change = ARENA_ARRAY(scratch, uint64_t, result->entries.len);
    for (size_t i = 0; i < result->changes.len; i++)
        last_change[result->changes.items[i].entry] = i + 1;

    ranking reads = {0}, first_writes = {0}, last_writes = {0};
    for (size_t i = 0; i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        ranking_add(&reads, scratch, i, UINT64_MAX - (entry->first_use ? entry->use_turn : 0));
        if (entry->writable) {
            ranking_add(&first_writes, scratch, i, UINT64_MAX - entry->write_turn);
            ranking_add(&last_writes, scratch, i, UINT64_MAX - last_change[i]);
        }
    }
    ranking_sort(&reads);
    ranking_sort(&first_writes);
    ranking_sort(&last_writes);
    account->first_uses = ARENA_ARRAY(scratch, struct payer, result->entries.len);
    for (size_t i = 0; i < reads.len; i++)
        count_read(account, reads.items[i].row);
    for (size_t i = 0; i < first_writes.len; i++) {
        count_writable(account, &result->entries.items[first_writes.items[i].row]);
        count_write(account, last_writes.items[i].row);
    }
}

static void count_events(struct account *account) {
    const struct host_result *result = account->result;
    for (size_t i = 0; i < result->events.len; i++) {
        const struct host_event *event = &result->events.items[i];
        struct payer payer = {stack_of(account, event->node), PROFILE_NONE, event->turn};
        add_metric(account, payer, METRIC_EVENT_BYTES, event->xdr.len);
        use(account, RESOURCE_EVENTS_ALONE, event->xdr.len, payer);
        use(account, RESOURCE_EVENT_BYTES, event->xdr.len, payer);
    }
    use(account, RESOURCE_EVENT_BYTES, result->value_xdr.len,
        plain_payer(builder_root_work(account->builder, "[return value]")));
}

/* Rent. */

/* An entry's rent, followed from change to change. */
struct tenancy {
    struct rent_change change;
    const struct ledger_entry *sized; /* the version whose size `change` has */
    uint64_t rent;                    /* had the transaction ended here */
    struct claims claims;             /* what each change added to that */
};

static void change_tenancy(struct account *account, struct tenancy *tenancy, struct host_version version,
                           struct payer payer) {
    const struct profile_input *input = account->builder->input;
    if (version.entry != tenancy->sized)
        tenancy->change.new_size =
            host_rent_size_of(input->settings, &account->result->entries.items[payer.entry], version.entry);
    tenancy->sized = version.entry;
    tenancy->change.new_live_until = version.entry ? version.live_until : 0;
    uint64_t rent = fee_of_rent(input->settings, &tenancy->change, input->ledger_sequence);
    if (rent > tenancy->rent)
        claim(account, &tenancy->claims, payer, rent - tenancy->rent);
    tenancy->rent = rent;
}

static void begin_tenancy(struct account *account, struct tenancy *tenancy, size_t index) {
    const struct host_entry *entry = &account->result->entries.items[index];
    struct rent_change *change = &tenancy->change;
    change->code = entry->key->type == CONTRACT_CODE;
    change->persistent = change->code || entry->key->contract_data.durability == PERSISTENT;
    if (entry->restored) {
        change_tenancy(account, tenancy, entry->before, account->first_uses[index]);
    } else if (entry->before.entry) {
        tenancy->sized = entry->before.entry;
        change->old_size = change->new_size =
            host_rent_size_of(account->builder->input->settings, entry, tenancy->sized);
        change->old_live_until = change->new_live_until = entry->before.live_until;
    }
}

static void charge_rent(struct account *account) {
    const struct host_result *result = account->result;
    struct builder *builder = account->builder;
    struct tenancy *tenancies = ARENA_ARRAY(builder->scratch, struct tenancy, result->entries.len);
    for (size_t i = 0; i < result->entries.len; i++)
        if (!is_classic(&result->entries.items[i]))
            begin_tenancy(account, &tenancies[i], i);
    for (const struct host_change *change = result->changes.items; change < LIST_END(result->changes); change++)
        if (!is_classic(&result->entries.items[change->entry]))
            change_tenancy(account, &tenancies[change->entry], change->version,
                           (struct payer){stack_of(account, change->node), (uint32_t)change->entry, change->turn});

    uint64_t *ttl_fees = ARENA_ARRAY(builder->scratch, uint64_t, result->entries.len), extended = 0;
    for (size_t i = 0; i < result->entries.len; i++)
        extended += ttl_fees[i] = tenancies[i].change.new_live_until > tenancies[i].change.old_live_until;
    share_out(fee_of_ttl_writes(builder->input->settings, extended), ttl_fees, result->entries.len);

    struct profile_fee *fee = &builder->profile->fee;
    for (size_t i = 0; i < result->entries.len; i++) {
        uint64_t before = fee->total;
        fee_add(fee, FEE_RENT, tenancies[i].rent + ttl_fees[i]);
        settle(account, &tenancies[i].claims, fee->total - before, true, account->first_uses[i]);
    }
}

/* The fee. */

static void charge_resources(struct account *account) {
    static const enum resource priced[] = {
        [FEE_INSTRUCTIONS] = RESOURCE_INSTRUCTIONS,   [FEE_DISK_READ_ENTRIES] = RESOURCE_DISK_READ_ENTRIES,
        [FEE_WRITE_ENTRIES] = RESOURCE_WRITE_ENTRIES, [FEE_DISK_READ_BYTES] = RESOURCE_DISK_READ_BYTES,
        [FEE_WRITE_BYTES] = RESOURCE_WRITE_BYTES,     [FEE_HISTORY] = RESOURCE_TRANSACTION_BYTES,
        [FEE_BANDWIDTH] = RESOURCE_TRANSACTION_BYTES, [FEE_EVENTS] = RESOURCE_EVENT_BYTES,
    };
    const struct profile_input *input = account->builder->input;
    struct profile *profile = account->builder->profile;
    uint64_t amounts[RESOURCE_COUNT], stroops[RESOURCE_COUNT] = {0};
    for (int id = 0; id < RESOURCE_COUNT; id++)
        amounts[id] = account->resources[id].used;
    profile->fee = fee_of_resources(input->settings, amounts);
    for (size_t part = 0; part < COUNT_OF(priced); part++)
        stroops[priced[part]] += profile->fee.parts[part];
    for (int id = 0; id < RESOURCE_COUNT; id++)
        if (stroops[id])
            settle(account, &account->claims[id], stroops[id], false, plain_payer(PROFILE_ROOT));
}

void builder_attribute_resources(struct builder *builder) {
    struct profile *profile = builder->profile;
    struct account account = {.builder = builder, .result = builder->input->result, .resources = profile->resources};
    set_limits(account.resources, &builder->input->settings->limits);
    count_budget(&account);
    count_entries(&account);
    use(&account, RESOURCE_TRANSACTION_BYTES, builder->input->envelope_size,
        plain_payer(builder_root_work(builder, "[transaction size]")));
    /* A failed call emits nothing and pays no rent. */
    if (account.result->ok)
        count_events(&account);
    charge_resources(&account);
    if (account.result->ok)
        charge_rent(&account);
}
