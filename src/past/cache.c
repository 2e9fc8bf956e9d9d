/* cache.c: finds what the validators' module cache held when a past transaction ran. */
#include "past/past.h"
#include "tx/cached.h"

enum { MOST_DOUBTS = 4 }; /* each doubles the number of runs */

/* Code that was written in the transaction's own ledger, and not by it, was most likely not there before. */
static bool is_new(const struct past *past, const struct host_entry *entry) {
    const struct ledger_entry *code = entry->before.entry;
    return code && code->data.type == CONTRACT_CODE && !entry->restored &&
           code->last_modified_ledger_seq == past->sequence;
}

/* Bit i of `choice` says that the code of doubt i was cached. Only what is not the usual becomes a fact. */
static void choose(struct run *run, host_cache_facts doubts, unsigned choice) {
    run->cache_facts.len = 0;
    for (size_t i = 0; i < doubts.len; i++)
        if ((i < MOST_DOUBTS && (choice >> i & 1)) == doubts.items[i].is_cached)
            LIST_PUSH(&run->arena, &run->cache_facts, doubts.items[i]);
}

bool past_find_cache(const struct past *past, struct world *world, struct run *run, struct error *error) {
    struct host_result *result = run_try(world, run, RECORD_NOTHING, run->ceiling, error);
    if (!result)
        return false;
    host_cache_facts doubts = {0};
    for (const struct host_entry *entry = result->entries.items; entry < LIST_END(result->entries); entry++)
        if (entry->first_use && (cached_restored_code(entry) || is_new(past, entry)))
            LIST_PUSH(&run->arena, &doubts, (struct host_cache_fact){entry->key->contract_code.hash, entry->restored});
    host_result_free(result);

    /* The network's own figure tells which it was. */
    for (unsigned choice = 0; past->cpu && doubts.len && choice < 1U << MIN(doubts.len, MOST_DOUBTS); choice++) {
        choose(run, doubts, choice);
        result = run_try(world, run, RECORD_NOTHING, run->ceiling, error);
        bool ok = result, agrees = ok && result->cpu == past->cpu;
        host_result_free(result);
        if (!ok || agrees)
            return ok;
    }
    choose(run, doubts, 0);
    return true;
}
