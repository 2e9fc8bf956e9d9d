/* cached.c: runs a transaction again with its restored code in the cache. */
#include "tx/cached.h"

#include "base/encoding.h"

#include <inttypes.h>

static bool is_known(const struct run *run, const struct hash *code) {
    for (size_t i = 0; i < run->cache_facts.len; i++)
        if (hash_equal(&run->cache_facts.items[i].code, code))
            return true;
    return false;
}

bool cached_state_assumptions(struct world *world, struct run *run, struct error *error) {
    struct arena *arena = &run->arena;
    size_t known = run->cache_facts.len;
    for (size_t i = 0; i < known; i++)
        assume(arena, &run->assumptions,
               run->cache_facts.items[i].is_cached
                   ? "Code %s had expired but was not yet evicted, so it is not parsed again. A saved case does not "
                     "hold this."
                   : "Code %s was new in this ledger, so each call parses it. A saved case does not hold this.",
               hex_text(arena, SPAN_OF(run->cache_facts.items[i].code)));
    for (const struct host_entry *entry = run->result->entries.items; entry < LIST_END(run->result->entries); entry++) {
        const struct hash *code = cached_restored_code(entry);
        if (code && entry->first_use && run_type(run) == INVOKE_HOST_FUNCTION && !is_known(run, code))
            LIST_PUSH(arena, &run->cache_facts, (struct host_cache_fact){*code, true});
    }
    if (run->cache_facts.len == known)
        return true;
    struct host_result *cached = run_try(world, run, RECORD_NOTHING, run->ceiling, error);
    run->cache_facts.len = known;
    if (cached && cached->cpu != run->result->cpu)
        assume(arena, &run->assumptions,
               "The restored code is taken to have been evicted, so each call parses it. If it expired too lately for "
               "that, the transaction takes %" PRIu64 " CPU instructions.",
               cached->cpu);
    bool ok = cached;
    host_result_free(cached);
    return ok;
}
