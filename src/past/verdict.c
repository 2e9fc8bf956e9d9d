/* verdict.c: holds our run of a past transaction against the network's record of it. */
#include "past/past.h"

#include "spec/describe.h"
#include "tx/validator.h"

#include <inttypes.h>

enum { VALUE_WIDTH = 60, KEYS_SHOWN = 3 };

static const char *const ending_words[] = {
    [ENDING_SUCCESS] = "succeeded",
    [ENDING_MALFORMED] = "was malformed",
    [ENDING_TRAPPED] = "trapped",
    [ENDING_RESOURCE_LIMIT_EXCEEDED] = "exceeded its resources",
    [ENDING_ENTRY_ARCHIVED] = "needed an archived entry",
    [ENDING_INSUFFICIENT_REFUNDABLE_FEE] = "had too small a refundable fee",
    [ENDING_NOT_RUN] = "failed before its call was run",
};

static bool events_agree(struct contract_events events, const struct host_result *result) {
    bool agree = events.len == result->events.len;
    for (size_t i = 0; agree && i < events.len; i++)
        agree = xdr_equal(&xdr_contract_event, &events.items[i], &result->events.items[i].event);
    return agree;
}

/* Whether the entry ends as it did on the network, where one with no change of its own stayed as it was. */
static bool write_agrees(struct ledger_entry_changes changes, const struct host_entry *ours) {
    const struct ledger_entry *theirs = ours->before.entry, *after = ours->after.entry;
    for (const struct ledger_entry_change *change = changes.items; change < LIST_END(changes); change++) {
        bool removed = change->type == LEDGER_ENTRY_REMOVED;
        struct ledger_key key = removed ? change->removed : ledger_key_of(&change->entry.data);
        if (xdr_equal(&xdr_ledger_key, &key, ours->key))
            theirs = removed ? NULL : &change->entry;
    }
    return theirs && after ? xdr_equal(&xdr_ledger_entry_data, &theirs->data, &after->data) : theirs == after;
}

/* The TTL that the network gave the entry, or 0 if it gave none. */
static uint32_t their_ttl(struct ledger_entry_changes changes, const struct ledger_key *key) {
    struct hash key_hash = hash_of_xdr(&xdr_ledger_key, key);
    uint32_t live_until = 0;
    for (const struct ledger_entry_change *change = changes.items; change < LIST_END(changes); change++)
        if (change->type != LEDGER_ENTRY_REMOVED && change->entry.data.type == TTL &&
            hash_equal(&change->entry.data.ttl.key_hash, &key_hash))
            live_until = change->entry.data.ttl.live_until_ledger_seq;
    return live_until;
}

static const char *contrast(struct arena *arena, const char *what, const char *theirs, const char *ours) {
    return arena_printf(arena, "%s %s on the network, and %s here", what, theirs, ours);
}

static const char *contrast_figures(struct arena *arena, const char *what, uint64_t theirs, uint64_t ours) {
    if (theirs == ours)
        return NULL;
    return contrast(arena, what, arena_printf(arena, "%" PRIu64, theirs), arena_printf(arena, "%" PRIu64, ours));
}

static const char *contrast_ttls(struct ledger_entry_changes changes, const struct host_entry *ours,
                                 struct arena *arena) {
    if (!ours->after.entry || !entry_has_ttl(ours->key->type))
        return NULL;
    uint32_t theirs = their_ttl(changes, ours->key), until = ours->after.live_until;
    if (theirs ? theirs == until : until == ours->before.live_until && !ours->restored)
        return NULL;
    return contrast(arena, arena_printf(arena, "the TTL of %s", describe_key_in_full(arena, ours->key)),
                    theirs ? arena_printf(arena, "ran to ledger %u", theirs) : "was left alone",
                    arena_printf(arena, "runs to ledger %u", until));
}

/* A transaction that fails pays only the fixed part. */
static const char *contrast_fees(const struct past *past, const struct profile_fee *fee, struct arena *arena) {
    const struct soroban_fees_charged *theirs = &past->fees;
    const char *text =
        contrast_figures(arena, "the non-refundable fee was", theirs->non_refundable, validator_fixed_fee(fee));
    if (text || past->ending != ENDING_SUCCESS)
        return text;
    text = contrast_figures(arena, "the rent was", theirs->rent, fee->parts[FEE_RENT]);
    return text ? text
                : contrast_figures(arena, "the refundable fee was", theirs->refundable,
                                   fee->parts[FEE_RENT] + fee->parts[FEE_EVENTS]);
}

/* The first difference, or null. */
static const char *difference(const struct past *past, const struct run *run, const struct profile_fee *fee,
                              struct arena *arena) {
    const struct host_result *result = run->result;
    enum ending ending = run->ending;
    if (ending != past->ending)
        return contrast(arena, "the transaction", ending_words[past->ending], ending_words[ending]);
    if (!result->ok && past->has_error && !xdr_equal(&xdr_sc_error, &past->error, &result->error))
        return contrast(arena, "the error was", describe_error(arena, past->error),
                        describe_error(arena, result->error));
    if (ending == ENDING_SUCCESS) {
        if (past->return_value && !xdr_equal(&xdr_sc_val, past->return_value, &result->value))
            return contrast(arena, "the call returned", describe_value(arena, past->return_value, VALUE_WIDTH),
                            describe_value(arena, &result->value, VALUE_WIDTH));
        if (!events_agree(past->events, result))
            return "the events are not the network's";
        for (size_t i = 0; i < result->entries.len; i++)
            if (result->entries.items[i].writable && !write_agrees(past->changes, &result->entries.items[i]))
                return arena_printf(arena, "the network wrote something else to %s",
                                    describe_key_in_full(arena, result->entries.items[i].key));
        for (size_t i = 0; i < result->entries.len; i++) {
            const char *ttls = contrast_ttls(past->changes, &result->entries.items[i], arena);
            if (ttls)
                return ttls;
        }
    }
    const char *figure = past->cpu ? contrast_figures(arena, "CPU instructions were", past->cpu, result->cpu) : NULL;
    if (!figure && past->memory)
        figure = contrast_figures(arena, "bytes of memory were", past->memory, result->peak_memory);
    if (!figure && past->has_fees)
        figure = contrast_fees(past, fee, arena);
    return figure ? arena_printf(arena, "the outcome is the same, but %s", figure) : NULL;
}

static void put_keys(struct buf *out, const char *lead, key_list keys, struct arena *arena) {
    for (size_t i = 0; i < MIN(keys.len, KEYS_SHOWN); i++)
        buf_printf(out, "%s %s", i ? ";" : lead, describe_key_in_full(arena, &keys.items[i]));
    if (keys.len > KEYS_SHOWN)
        buf_printf(out, "; and %zu more", keys.len - KEYS_SHOWN);
    buf_put_text(out, keys.len ? "." : "");
}

static void put_causes(struct buf *out, const struct past *past, const struct host_result *result, const char *option,
                       struct arena *arena) {
    size_t start = out->len;
    if (option)
        buf_printf(out, " --%s altered the run.", option);
    put_keys(out, " These entries have changed since, and the server has only their present values:", past->changed,
             arena);
    if (!past->has_seed && result->costs[COST_CHACHA20_DRAW_BYTES].iterations)
        buf_put_text(out, " The call draws random numbers, and the server did not give the ledger that seeded them.");
    if (past->protocol != HOST_PROTOCOL)
        buf_printf(out, " The network ran it under protocol %u, and this is %d.", past->protocol, HOST_PROTOCOL);
    if (out->len == start) {
        put_keys(out, " These entries are absent now, and may not have been then:", past->absent, arena);
        buf_put_text(out, " The network's settings, which are today's here, may have changed since.");
    }
}

/* Says which figures were compared. Only the host has CPU and memory. */
static void put_figures(struct buf *out, const struct past *past) {
    bool lacks_cpu = !past->cpu && past->type == INVOKE_HOST_FUNCTION;
    if (past->cpu)
        buf_printf(out, " CPU%s equal the network's figures.", past->has_fees ? ", memory and fees" : " and memory");
    else if (past->has_fees)
        buf_put_text(out, " Fees equal the network's figures.");
    if (lacks_cpu)
        buf_printf(out, " The server has no figures of CPU and memory%s to compare.",
                   past->has_fees ? "" : ", or of fees,");
    else if (!past->has_fees)
        buf_put_text(out, " The server has no figures of fees to compare.");
}

const char *past_verdict(const struct past *past, const struct run *run, const struct profile_fee *fee,
                         const char *option, struct arena *arena) {
    const char *differs = difference(past, run, fee, arena);
    struct buf out = {0};
    if (differs) {
        buf_printf(&out, "not reproduced: %s.", differs);
        if (past->ending != ENDING_NOT_RUN)
            put_causes(&out, past, run->result, option, arena);
    } else {
        buf_printf(&out, "reproduced: the transaction %s as it did in ledger %u%s.", ending_words[run->ending],
                   past->sequence,
                   run->ending == ENDING_SUCCESS ? ", with the same result, events, writes and TTLs" : "");
        put_figures(&out, past);
        if (!past->cpu)
            put_keys(&out, " The cost may differ, as these entries have changed since:", past->changed, arena);
    }
    return (const char *)buf_finish(&out, arena).data;
}
