/* verdict.c: holds our run of a past transaction against the network's record of it. */
#include "past/past.h"

#include "spec/describe.h"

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

static const char *contrast(struct arena *arena, const char *what, const char *theirs, const char *ours) {
    return arena_printf(arena, "%s %s on the network, and %s here", what, theirs, ours);
}

static const char *contrast_figures(struct arena *arena, const char *what, uint64_t theirs, uint64_t ours) {
    if (!theirs || theirs == ours)
        return NULL;
    return contrast(arena, what, arena_printf(arena, "%" PRIu64, theirs), arena_printf(arena, "%" PRIu64, ours));
}

/* The first difference, or null. */
static const char *difference(const struct past *past, const struct host_result *result, enum ending ending,
                              struct arena *arena) {
    if (ending != past->ending)
        return contrast(arena, "the transaction", ending_words[past->ending], ending_words[ending]);
    if (!result->ok && past->has_error && !xdr_equal(&xdr_sc_error, &past->error, &result->error))
        return contrast(arena, "the error was", describe_error(arena, past->error),
                        describe_error(arena, result->error));
    if (ending == ENDING_SUCCESS) {
        if (!xdr_equal(&xdr_sc_val, past->return_value, &result->value))
            return contrast(arena, "the call returned", describe_value(arena, past->return_value, VALUE_WIDTH),
                            describe_value(arena, &result->value, VALUE_WIDTH));
        if (!events_agree(past->events, result))
            return "the events are not the network's";
        for (size_t i = 0; i < result->entries.len; i++)
            if (result->entries.items[i].writable && !write_agrees(past->changes, &result->entries.items[i]))
                return arena_printf(arena, "the network wrote something else to %s",
                                    describe_key(arena, result->entries.items[i].key));
    }
    const char *cpu = contrast_figures(arena, "CPU instructions were", past->cpu, result->cpu);
    const char *figure = cpu ? cpu : contrast_figures(arena, "bytes of memory were", past->memory, result->peak_memory);
    return figure ? arena_printf(arena, "the outcome is the same, but %s", figure) : NULL;
}

static void put_keys(struct buf *out, const char *lead, key_list keys, struct arena *arena) {
    for (size_t i = 0; i < MIN(keys.len, KEYS_SHOWN); i++)
        buf_printf(out, "%s %s", i ? ";" : lead, describe_key(arena, &keys.items[i]));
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

const char *past_verdict(const struct past *past, const struct run *run, enum ending ending, const char *option,
                         struct arena *arena) {
    const char *differs = difference(past, run->result, ending, arena);
    struct buf out = {0};
    if (differs) {
        buf_printf(&out, "not reproduced: %s.", differs);
        if (past->ending != ENDING_NOT_RUN)
            put_causes(&out, past, run->result, option, arena);
    } else {
        buf_printf(&out, "reproduced: the transaction %s as it did in ledger %u%s%s", ending_words[ending],
                   past->sequence, ending == ENDING_SUCCESS ? ", with the same result, events and writes" : "",
                   past->cpu ? ". CPU and memory equal the network's figures."
                             : ". The server has no figures of CPU and memory to compare.");
        if (!past->cpu)
            put_keys(&out, " The cost may differ, as these entries have changed since:", past->changed, arena);
    }
    return (const char *)buf_finish(&out, arena).data;
}
