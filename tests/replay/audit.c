/* audit.c: see audit.h. */
#include "audit.h"

#include "profile/story.h"
#include "trace/code.h"

const char *audit_rollback(const struct host_result *result) {
    bool changed = result->changes.len || result->events.len;
    for (size_t i = 0; i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        changed |= entry->after.entry != entry->before.entry || entry->after.live_until != entry->before.live_until;
    }
    return changed && !result->ok ? "the run failed, and was not rolled back" : NULL;
}

/* The journal has changes to an instance by key, so it does not give that entry whole. */
static bool journal_gives(const struct host_result *result, size_t index) {
    const struct host_entry *entry = &result->entries.items[index];
    struct host_version version = entry->before;
    for (const struct host_step *step = result->journal.steps.items; step < LIST_END(result->journal.steps); step++) {
        bool is_change = step->kind >= HOST_STEP_WRITE && step->kind <= HOST_STEP_EXTEND;
        if (is_change && step->entry == index && !step->rolled_back && !step->subject)
            version = step->after;
    }
    const struct ledger_key *key = entry->key;
    bool is_instance = key->type == CONTRACT_DATA && key->contract_data.key.type == SCV_LEDGER_KEY_CONTRACT_INSTANCE;
    return (is_instance || version.entry == entry->after.entry) &&
           (!version.entry || MAX(version.live_until, entry->before.live_until) == entry->after.live_until);
}

static bool holds_its_steps(const struct host_step *step, const struct host_step *end) {
    uint64_t inside = 0;
    for (const struct host_step *inner = step + 1; inner < end && inner->depth > step->depth; inner++)
        inside += inner->depth == step->depth + 1 ? inner->work.cpu : 0;
    return inside <= step->work.cpu;
}

const char *audit_journal(const struct host_result *result) {
    if (result->journal.omitted)
        return NULL;
    size_t events = 0;
    uint32_t deepest = 0;
    for (const struct host_step *step = result->journal.steps.items; step < LIST_END(result->journal.steps); step++) {
        if (step->depth > deepest || !holds_its_steps(step, LIST_END(result->journal.steps)))
            return "the journal's steps do not nest";
        deepest = step->depth + (step->kind == HOST_STEP_CALL || step->kind == HOST_STEP_AUTH);
        events += step->kind == HOST_STEP_EVENT && !step->rolled_back;
    }
    for (size_t i = 0; i < result->entries.len; i++)
        if (result->entries.items[i].first_use && !journal_gives(result, i))
            return "the journal's changes do not give an entry as it was left";
    return events == result->events.len ? NULL : "the journal's events are not the result's";
}

static bool same_charges(const struct cost *a, const struct cost *b) {
    return a->of[METRIC_CPU] == b->of[METRIC_CPU] && a->of[METRIC_MEMORY] == b->of[METRIC_MEMORY];
}

static const char *fault_of(const struct profile *profile, const struct cost *charged) {
    struct cost stacks = {0}, functions = {0}, timeline = {0};
    for (size_t i = 0; i < profile->stacks.len; i++)
        cost_add(&stacks, &profile->stacks.items[i].self);
    for (size_t i = 0; i < profile->functions.len; i++)
        cost_add(&functions, &profile->functions.items[i].self);
    for (size_t i = 0; i < profile->timeline.len; i++)
        cost_add(&timeline, &profile->timeline.items[i].cost);
    if (!same_charges(&profile->total, charged))
        return "the profile's total is not the budget's";
    if (memcmp(&stacks, &profile->total, sizeof stacks) != 0 || memcmp(&functions, &stacks, sizeof stacks) != 0)
        return "the profile's stacks or functions do not add up";
    if (profile->timeline.len && !same_charges(&timeline, charged))
        return "the profile's timeline does not add up";
    uint64_t rent = 0;
    for (size_t i = 0; i < profile->entries.len; i++)
        rent += profile->entries.items[i].rent;
    if (rent != profile->fee.parts[FEE_RENT])
        return "the rents of the profile's entries do not add up";
    return profile->answer.ok || profile->cause ? NULL : "the profile gives no cause for the failure";
}

const char *audit_profile(const struct host_input *input, const struct host_result *result, struct symbols *symbols) {
    struct cost charged = {.of[METRIC_CPU] = result->cpu};
    bool saturated = result->cpu == UINT64_MAX;
    for (int type = 0; type < COST_TYPE_COUNT; type++) {
        uint64_t *sum = &charged.of[METRIC_MEMORY];
        saturated |= __builtin_add_overflow(*sum, result->costs[type].mem, sum) || *sum == UINT64_MAX;
    }
    struct profile_input described = {
        .trace = input->trace,
        .result = result,
        .settings = input->settings,
        .ledger_sequence = input->ledger.sequence_number,
        .cpu_limit = input->cpu_limit,
        .symbols = symbols,
        .view = {.needs = NEED_JOURNAL},
        .title = "a case",
        .settings_name = "the case's",
    };
    struct arena arena = {0};
    const char *fault = fault_of(profile_build(&described, &arena), &charged);
    arena_free(&arena);
    /* Under prices that no network has, the budget can count less than the parts: it stops at 64 bits, and it leaves
     * out the memory of fuel that passes the CPU limit. */
    bool fuel_cut = result->out_of_cpu && input->settings->memory[COST_WASM_INSN_EXEC].constant;
    return saturated || fuel_cut ? NULL : fault;
}

static bool is_declared(const struct host_result *result, const struct host_entry *found) {
    for (size_t i = 0; i < result->entries.len; i++) {
        const struct host_entry *declared = &result->entries.items[i];
        if (xdr_equal(&xdr_ledger_key, declared->key, found->key))
            return declared->writable || !found->writable;
    }
    return false;
}

const char *audit_discovery(const struct host_input *input, const struct host_result *result) {
    if (!result->ok)
        return NULL;
    struct host_input recording = *input;
    recording.record_footprint = true;
    recording.trace = NULL;
    recording.on_return = NULL;
    struct host_result *found = host_run(&recording);
    bool same = found->ok && span_equal(found->value_xdr, result->value_xdr) && found->events.len == result->events.len;
    for (size_t i = 0; same && i < found->entries.len; i++)
        same = is_declared(result, &found->entries.items[i]);
    host_result_free(found);
    return same ? NULL : "a run that discovers its footprint goes another way";
}

static bool has_keys_of(const struct host_result *a, const struct host_result *b) {
    for (size_t i = 0; i < b->entries.len; i++)
        if (!is_declared(a, &b->entries.items[i]))
            return false;
    return true;
}

static bool is_discovered(const struct host_input *input, const struct host_result *result) {
    struct host_input recording = *input;
    recording.is_guess = false;
    recording.record_footprint = recording.record_auth = true;
    struct host_result *found = host_run(&recording);
    const struct host_authorization *wanted = found->authorizations.items;
    bool same = has_keys_of(result, found) && has_keys_of(found, result) &&
                found->authorizations.len == input->operation->auth.len &&
                (!wanted || (wanted->address.type == SC_ADDRESS_TYPE_ACCOUNT &&
                             hash_equal(&wanted->address.account_id, &input->source) &&
                             xdr_equal(&xdr_soroban_authorized_invocation, &wanted->invocation,
                                       &input->operation->auth.items->root_invocation)));
    host_result_free(found);
    return same;
}

/* Discovery writes a creation in its second form, so no guess has the first. */
static bool has_old_form(const struct soroban_authorized_invocation *tree) {
    for (size_t i = 0; i < tree->sub_invocations.len; i++)
        if (has_old_form(&tree->sub_invocations.items[i]))
            return true;
    return tree->function.type == SOROBAN_AUTHORIZED_FUNCTION_TYPE_CREATE_CONTRACT_HOST_FN;
}

/* Few transactions declare only what they need, so the keys that the run did not use are taken out. */
const char *audit_guess(const struct host_input *input, const struct host_result *result) {
    const struct invoke_host_function_op *operation = input->operation;
    const struct soroban_authorization_entry *entry = operation->auth.len ? operation->auth.items : NULL;
    if (operation->host_function.type != HOST_FUNCTION_TYPE_INVOKE_CONTRACT || operation->auth.len > 1 ||
        (entry &&
         (entry->credentials.type != SOROBAN_CREDENTIALS_SOURCE_ACCOUNT || has_old_form(&entry->root_invocation))))
        return NULL;
    struct arena arena = {0};
    struct soroban_transaction_data data = {0};
    struct ledger_footprint *footprint = &data.resources.footprint;
    footprint->read_only.items = ARENA_ARRAY(&arena, struct ledger_key, result->entries.len);
    footprint->read_write.items = ARENA_ARRAY(&arena, struct ledger_key, result->entries.len);
    for (const struct host_entry *at = result->entries.items; at < LIST_END(result->entries); at++) {
        struct ledger_keys *keys = at->first_write ? &footprint->read_write : &footprint->read_only;
        if (at->first_use)
            keys->items[keys->len++] = *at->key;
    }
    struct host_input guess = *input;
    guess.data = &data;
    guess.trace = NULL;
    guess.on_return = NULL;
    guess.is_guess = true;
    struct host_result *guessed = host_run(&guess);
    bool is_right = !guessed->guess_held || is_discovered(&guess, guessed);
    host_result_free(guessed);
    arena_free(&arena);
    return is_right ? NULL : "a guess holds, and discovery finds another transaction";
}

/* It is linear in the counts, and tells the instructions apart. */
static uint64_t checksum_of(struct trace_reader *reader, const struct trace_node *node) {
    uint64_t sum = 0;
    for (size_t i = node->kind == TRACE_WASM ? trace_read(reader, node) : 0; i--;) {
        const struct trace_instruction *at = &reader->instructions[i];
        sum += ((at->hits << 32) + at->paid) * ((uintptr_t)node->code + at->offset);
    }
    return sum;
}

const char *audit_sums(const struct trace *trace) {
    struct arena arena = {0};
    struct trace_reader reader = {0};
    trace_node_list sums = trace_sum_by_function(trace, &arena);
    uint64_t difference = 0;
    for (size_t i = 0; i < sums.len; i++)
        difference += checksum_of(&reader, sums.items[i]);
    for (size_t i = 0; i < trace->nodes.len; i++)
        difference -= checksum_of(&reader, trace->nodes.items[i]);
    trace_reader_free(&reader);
    arena_free(&arena);
    return difference ? "the sums by function are not those of the nodes" : NULL;
}
