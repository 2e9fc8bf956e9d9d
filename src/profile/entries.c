/* entries.c: the table of the footprint: what was done to each entry, what it cost, and what it costs to keep. */
#include "base/encoding.h"
#include "profile/fee.h"
#include "profile/figures.h"
#include "profile/words.h"

/* An earlier time than Stellar's first year is one that a test made up, and gives no dates. */
static const uint64_t first_real_time = 1400000000, last_real_time = 200000000000;

static const char *kind_of(const struct ledger_key *key) {
    if (key->type != CONTRACT_DATA)
        return key->type == CONTRACT_CODE ? "code" : xdr_enum_name(&xdr_ledger_entry_type, key->type);
    enum sc_val_type type = key->contract_data.key.type;
    return type == SCV_LEDGER_KEY_CONTRACT_INSTANCE ? "instance" : type == SCV_LEDGER_KEY_NONCE ? "nonce" : "data";
}

static bool has_changed(const struct host_entry *entry) {
    const struct ledger_entry *before = entry->before.entry, *after = entry->after.entry;
    return before != after && (!before || !after || !xdr_equal(&xdr_ledger_entry_data, &before->data, &after->data));
}

/* What became of its value. */
static const char *fate_of(const struct host_entry *entry) {
    if (has_changed(entry))
        return !entry->before.entry ? "created" : entry->after.entry ? "changed" : "deleted";
    if (entry->before.entry != entry->after.entry)
        return "rewritten";
    if (entry->lapsed_after && entry->before.entry && !entry->restored)
        return "archived";
    if (!entry->first_use)
        return "unused";
    if (!entry->before.entry)
        return entry->lapsed_after ? "expired" : "absent";
    return "read";
}

static const char *action_of(struct builder *builder, const struct host_entry *entry) {
    bool ok = builder->input->result->ok;
    bool extended = entry->before.entry && entry->after.live_until > entry->before.live_until;
    if (!ok && (entry->writes || entry->restored))
        return entry->restored ? "restored, rolled back" : "rolled back";
    const char *fate = fate_of(entry);
    if ((entry->restored || extended) && entry->before.entry == entry->after.entry)
        fate = NULL;
    const char *parts[] = {entry->restored ? "restored" : NULL, fate, extended ? "extended" : NULL};
    struct buf text = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i]) {
            buf_put_text(&text, text.len ? ", " : "");
            buf_put_text(&text, parts[i]);
        }
    return (const char *)buf_finish(&text, builder->arena).data;
}

/* The day of the first ledger in which it is no longer live. */
static const char *expiry_of(struct builder *builder, uint32_t live_until) {
    const struct profile_input *input = builder->input;
    if (input->ledger_time < first_real_time || input->ledger_time > last_real_time)
        return NULL;
    int64_t when = (int64_t)input->ledger_time + (live_until + 1LL - input->ledger_sequence) * SECONDS_PER_LEDGER;
    return when < 0 ? NULL : arena_text(builder->arena, span_of_text(figure_date(when).text));
}

static void add_tenancy(struct builder *builder, const struct host_entry *entry, struct profile_entry *row) {
    const struct profile_input *input = builder->input;
    bool is_code = entry->key->type == CONTRACT_CODE;
    enum contract_data_durability durability = is_code ? PERSISTENT : entry->key->contract_data.durability;
    row->durability = xdr_enum_name(&xdr_contract_data_durability, durability);
    row->live_until_before = entry->lapsed_after ? entry->lapsed_after : entry->before.live_until;
    row->live_until = entry->restored && !input->result->ok ? entry->lapsed_after : entry->after.live_until;
    if (!entry->after.entry)
        return;
    row->rent_bytes = host_rent_size_of(input->settings, entry, entry->after.entry);
    row->rent_per_year =
        fee_of_keeping(input->settings, durability == PERSISTENT, is_code, row->rent_bytes, LEDGERS_PER_YEAR);
    if (row->live_until == UNKNOWN_TTL)
        return;
    row->life = row->live_until < input->ledger_sequence ? NULL : words_life(builder, row->live_until);
    row->expires = expiry_of(builder, row->live_until);
}

static struct profile_entry row_of(struct builder *builder, const struct host_entry *entry) {
    struct buf key_xdr = {0};
    if (entry->key_xdr.len)
        base64_put(&key_xdr, entry->key_xdr);
    else
        xdr_write_base64(&xdr_ledger_key, entry->key, &key_xdr);
    const struct sc_address *owner = words_owner(builder, entry->key);
    struct profile_entry row = {
        .key = words_key(builder, entry->key, false),
        .key_xdr = (const char *)buf_finish(&key_xdr, builder->arena).data,
        .kind = kind_of(entry->key),
        .contract = owner ? words_party(builder, owner) : (struct profile_party){0},
        .action = action_of(builder, entry),
        .writable = entry->writable,
        .changed = has_changed(entry),
        .restored = entry->restored,
        .reads = entry->reads,
        .writes = entry->writes,
        .bytes_before = entry->size_before,
        .bytes = entry->size_after,
        .stack = entry->first_use ? builder->stack_of[entry->first_use->id] : PROFILE_NONE,
    };
    if (entry_has_ttl(entry->key->type))
        add_tenancy(builder, entry, &row);
    return row;
}

/* Sums each entry's fee, and finds the stack that pays most of it. */
static void add_fees(struct builder *builder) {
    struct profile_entry *rows = builder->profile->entries.items;
    uint64_t *most = ARENA_ARRAY(builder->scratch, uint64_t, builder->profile->entries.len);
    struct numbering payers = {0};
    LIST(uint64_t) paid = {0};
    for (const struct outlay *outlay = builder->outlays.items; outlay < LIST_END(builder->outlays); outlay++) {
        uint32_t entry = outlay->payer.entry;
        if (entry == PROFILE_NONE || outlay->metric != METRIC_FEE)
            continue;
        uint32_t payer = numbering_add(&payers, builder->scratch, entry, outlay->payer.stack);
        if (payer == paid.len)
            LIST_PUSH(builder->scratch, &paid, 0);
        paid.items[payer] += outlay->amount;
        rows[entry].fee += outlay->amount;
        rows[entry].rent += outlay->is_rent ? outlay->amount : 0;
        if (paid.items[payer] > most[entry]) {
            most[entry] = paid.items[payer];
            rows[entry].stack = outlay->payer.stack;
        }
    }
}

void builder_list_entries(struct builder *builder) {
    const struct profile_input *input = builder->input;
    struct profile *profile = builder->profile;
    for (size_t i = 0; i < input->result->entries.len; i++)
        LIST_PUSH(builder->arena, &profile->entries, row_of(builder, &input->result->entries.items[i]));
    add_fees(builder);
    for (struct profile_entry *row = profile->entries.items; row < LIST_END(profile->entries); row++)
        row->place = builder_own_place(builder, row->stack);
    profile->rent_rate.persistent = fee_of_keeping(input->settings, true, false, 1024, LEDGERS_PER_DAY);
    profile->rent_rate.temporary = fee_of_keeping(input->settings, false, false, 1024, LEDGERS_PER_DAY);
}
