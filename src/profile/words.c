/* words.c: joins the caller's names and specs with the wording of src/spec. */
#include "profile/words.h"

#include "base/text.h"
#include "profile/fee.h"
#include "profile/figures.h"
#include "xdr/strkey.h"

enum { VALUE_WIDTH = 80, FULL_WIDTH = 400 };

struct wording words_for(const struct builder *builder, const struct hash *contract) {
    const struct profile_names *names = &builder->input->names;
    return (struct wording){.width = VALUE_WIDTH,
                            .spec = contract && names->spec ? names->spec(names->context, contract) : NULL,
                            .name = names->address,
                            .context = names->context};
}

struct profile_party words_party(const struct builder *builder, const struct sc_address *address) {
    const struct profile_names *names = &builder->input->names;
    const char *name = names->address ? names->address(names->context, address) : NULL;
    struct strkey key = strkey_of_address(address);
    const char *id = arena_text(builder->arena, span_of_text(key.text));
    return (struct profile_party){name ? text_safe(builder->arena, span_of_text(name)) : id, id};
}

const struct sc_address *words_owner(const struct builder *builder, const struct ledger_key *key) {
    if (key->type != CONTRACT_CODE)
        return key->type == CONTRACT_DATA ? &key->contract_data.contract : NULL;
    const struct host_result *result = builder->input->result;
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        const struct ledger_entry *entry = at->before.entry ? at->before.entry : at->after.entry;
        const struct sc_val *value = entry && entry->data.type == CONTRACT_DATA ? &entry->data.contract_data.val : NULL;
        if (value && value->type == SCV_CONTRACT_INSTANCE &&
            value->instance.executable.type == CONTRACT_EXECUTABLE_WASM &&
            hash_equal(&value->instance.executable.wasm_hash, &key->contract_code.hash))
            return &entry->data.contract_data.contract;
    }
    return NULL;
}

static struct wording wording_of(const struct builder *builder, const struct sc_address *owner, bool in_full) {
    struct wording wording =
        words_for(builder, owner && owner->type == SC_ADDRESS_TYPE_CONTRACT ? &owner->contract_id : NULL);
    wording.in_full = in_full;
    wording.width = in_full ? FULL_WIDTH : VALUE_WIDTH;
    return wording;
}

static const char *with_owner(const struct builder *builder, const struct wording *wording, const char *key,
                              const struct sc_address *owner) {
    const char *name =
        owner ? wording_value(wording, builder->scratch, NULL, &(struct sc_val){SCV_ADDRESS, .address = *owner}) : "";
    return texts_join(builder->arena, key, owner ? " of " : "", name);
}

const char *words_key(const struct builder *builder, const struct ledger_key *key, bool in_full) {
    const struct sc_address *owner = words_owner(builder, key);
    struct wording wording = wording_of(builder, owner, in_full);
    return with_owner(builder, &wording, wording_key(&wording, builder->scratch, key, false), owner);
}

const char *words_step_key(const struct builder *builder, const struct host_step *step, bool in_full) {
    const struct ledger_key *key = builder->input->result->entries.items[step->entry].key;
    const struct sc_address *owner = words_owner(builder, key);
    struct wording wording = wording_of(builder, owner, in_full);
    const char *text = wording_key(&wording, builder->scratch, key, false);
    if (step->subject)
        text = arena_printf(builder->scratch, "%s %s", text,
                            wording_value(&wording, builder->scratch, NULL, step->subject));
    bool is_own = owner && step->contract && owner->type == SC_ADDRESS_TYPE_CONTRACT &&
                  hash_equal(&owner->contract_id, step->contract);
    return with_owner(builder, &wording, text, is_own && !in_full ? NULL : owner);
}

const char *words_duration(const struct builder *builder, uint64_t ledgers) {
    static const struct {
        const char *name;
        uint64_t seconds;
    } units[] = {{"days", 86400}, {"hours", 3600}, {"minutes", 60}, {"seconds", 1}};
    uint64_t seconds = ledgers * SECONDS_PER_LEDGER;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && seconds < 2 * units[unit].seconds)
        unit++;
    return texts_join(builder->arena, figure_count((seconds + units[unit].seconds / 2) / units[unit].seconds).text, " ",
                      units[unit].name);
}

const char *words_life(const struct builder *builder, uint32_t live_until) {
    if (live_until == UNKNOWN_TTL)
        return "an unknown time";
    return words_duration(builder, live_until + 1ULL - MIN(builder->input->ledger_sequence, live_until + 1ULL));
}

const char *words_lapse(const struct builder *builder, const struct host_entry *entry) {
    return arena_printf(builder->arena, "after ledger %s, %s ago", figure_count(entry->lapsed_after).text,
                        words_duration(builder, builder->input->ledger_sequence - entry->lapsed_after));
}
