/* upkeep.c: extends or restores each entry of a footprint. Neither fails for an entry that it cannot help. */
#include "tx/upkeep.h"

#include "spec/describe.h"

enum { KEYS_SHOWN = 4 };

void upkeep_prepare(struct run *run, const struct hash *source) {
    struct transaction *transaction = run_transaction(run);
    if (!hash_equal(source, run_source(run))) {
        transaction->source_account = (struct muxed_account){.ed25519 = *source};
        transaction->operations.items->source_account = NULL;
    }
    transaction->ext.soroban_data.ext.v = 0;
    transaction->ext.soroban_data.resources.instructions = 0;
    run->prepared = true;
    run_reserve_signature(run);
}

struct upkeep {
    struct run *run;
    struct host_result *result;
    struct trace *trace;
    uint32_t now;
    size_t passed_over;
};

/* Gives the entry that is being added a node of its own, so that its rent has its name. */
static void change(struct upkeep *upkeep, struct host_entry *entry, enum host_step_kind kind, uint32_t live_until) {
    struct host_result *result = upkeep->result;
    struct arena *arena = &result->arena;
    uint32_t turn = result->changes.len + 1;
    const struct trace_node *node = NULL;
    if (upkeep->trace) {
        trace_enter(upkeep->trace, arena_printf(arena, "%s %s", kind == HOST_STEP_EXTEND ? "extend" : "restore",
                                                describe_key(arena, entry->key)));
        node = trace_resume(upkeep->trace, upkeep->trace->root);
    }
    entry->first_use = node;
    entry->use_turn = turn;
    entry->after.live_until = live_until;
    LIST_PUSH(arena, &result->changes, (struct host_change){result->entries.len, entry->after, node, turn});
    LIST_PUSH(arena, &result->journal.steps,
              (struct host_step){.kind = kind,
                                 .node = node,
                                 .turn_before = turn - 1,
                                 .last_turn = turn,
                                 .entry = result->entries.len,
                                 .before = entry->before,
                                 .after = entry->after,
                                 .found = true});
}

static void pass_over(struct upkeep *upkeep, const struct host_entry *entry, const char *why) {
    struct arena *arena = &upkeep->run->arena;
    if (++upkeep->passed_over <= KEYS_SHOWN)
        LIST_PUSH(
            arena, &upkeep->run->notes,
            arena_printf(arena, "It passes over the %s, which %s.", describe_key_in_full(arena, entry->key), why));
}

static uint32_t ledgers_on(const struct upkeep *upkeep, uint32_t count) {
    return (uint32_t)MIN((uint64_t)upkeep->now + count, UINT32_MAX);
}

static void extend(struct upkeep *upkeep, struct host_entry *entry) {
    uint32_t until =
        ledgers_on(upkeep, run_transaction(upkeep->run)->operations.items->body.extend_footprint_ttl_op.extend_to);
    if (entry->lapsed_after)
        pass_over(upkeep, entry, entry->before.entry ? "is archived, and must be restored first" : "has expired");
    else if (!entry->before.entry)
        pass_over(upkeep, entry, "the ledger lacks");
    else
        change(upkeep, entry, HOST_STEP_EXTEND, MAX(until, entry->before.live_until));
}

static void restore(struct upkeep *upkeep, struct host_entry *entry, uint32_t lifetime) {
    entry->restored = entry->lapsed_after && entry->before.entry;
    entry->passed_over = !entry->restored;
    if (!entry->restored) {
        pass_over(upkeep, entry, entry->before.entry ? "is live" : "the ledger lacks");
        return;
    }
    entry->before.live_until = ledgers_on(upkeep, MAX(lifetime, 1) - 1);
    change(upkeep, entry, HOST_STEP_RESTORE, entry->before.live_until);
}

static struct host_entry entry_of(struct upkeep *upkeep, const struct ledger_key *key, struct ledger_item item) {
    struct host_entry entry = {.key = key, .key_xdr = xdr_encode(&xdr_ledger_key, &upkeep->result->arena, key)};
    bool lapsed = item.entry && entry_has_ttl(key->type) && item.live_until < upkeep->now;
    if (lapsed)
        entry.lapsed_after = MAX(item.live_until, 1);
    if (item.entry && (!lapsed || ledger_key_is_persistent(key)))
        entry.before = entry.after = (struct host_version){item.entry, item.live_until};
    entry.size_before = entry.size_after = entry.before.entry ? (uint32_t)item.xdr.len : 0;
    return entry;
}

struct host_result *upkeep_apply(struct world *world, struct run *run, struct trace *trace, struct error *error) {
    struct host_result *result = heap_calloc(1, sizeof *result);
    struct upkeep upkeep = {run, result, trace, world->ledger->info.sequence_number, 0};
    result->ok = true;
    result->value.type = SCV_VOID;
    struct ledger_keys keys = run_footprint(run);
    size_t read_only = run_transaction(run)->ext.soroban_data.resources.footprint.read_only.len;
    for (size_t i = 0; i < keys.len; i++) {
        struct ledger_item item;
        if (!world_peek(world, &keys.items[i], &item, error)) {
            host_result_free(result);
            return NULL;
        }
        struct host_entry entry = entry_of(&upkeep, &keys.items[i], item);
        entry.writable = i >= read_only;
        if (entry.writable)
            entry.after_xdr = item.xdr;
        if (run_type(run) == RESTORE_FOOTPRINT && entry.writable)
            restore(&upkeep, &entry, world->ledger->info.min_persistent_entry_ttl);
        else if (run_type(run) == EXTEND_FOOTPRINT_TTL && !entry.writable && entry_has_ttl(entry.key->type))
            extend(&upkeep, &entry);
        LIST_PUSH(&result->arena, &result->entries, entry);
    }
    if (upkeep.passed_over > KEYS_SHOWN)
        LIST_PUSH(&run->arena, &run->notes,
                  arena_printf(&run->arena, "It passes over %zu more.", upkeep.passed_over - KEYS_SHOWN));
    if (trace)
        trace_finish(trace);
    return result;
}
