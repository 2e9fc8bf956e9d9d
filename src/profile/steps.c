/* steps.c: turns the host's journal into the profile's trace: each step gets its words, its line and its cost. */
#include "base/text.h"
#include "profile/figures.h"
#include "profile/share.h"
#include "profile/telling.h"

const char *const deed_names[DEED_COUNT] = {"call",    "read",  "write", "delete", "extend",
                                            "restore", "event", "auth",  "log"};

_Static_assert((int)DEED_LOG == (int)HOST_STEP_LOG, "a step's kind is the host's");

/* Costs */

/* By turn: all the outlays up to it. */
static const struct cost *sum_outlays(struct builder *builder) {
    const struct host_journal *journal = &builder->input->result->journal;
    uint32_t turns = 0;
    for (size_t i = 0; i < journal->steps.len; i++)
        turns = MAX(turns, journal->steps.items[i].last_turn);
    struct cost *sums = ARENA_ARRAY(builder->scratch, struct cost, turns + 1ULL);
    for (const struct outlay *outlay = builder->outlays.items; outlay < LIST_END(builder->outlays); outlay++)
        if (outlay->payer.turn && outlay->payer.turn <= turns)
            sums[outlay->payer.turn].of[outlay->metric] += outlay->amount;
    for (uint32_t turn = 1; turn <= turns; turn++)
        cost_add(&sums[turn], &sums[turn - 1]);
    return sums;
}

/* Skipped CPU is known only by stack, so a step has its frame's in proportion. */
static struct cost cost_of(const struct builder *builder, const struct host_step *step, uint32_t stack,
                           const struct cost *outlays) {
    const struct profile *profile = builder->profile;
    const struct cost *frame = &profile->frames.items[profile->stacks.items[stack].frame].total;
    struct cost cost;
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        cost.of[metric] = outlays[step->last_turn].of[metric] - outlays[step->turn_before].of[metric];
    cost.of[METRIC_CPU] = step->work.cpu;
    cost.of[METRIC_MEMORY] = step->work.memory;
    cost.of[METRIC_HOSTCALLS] = step->work.host_calls;
    cost.of[METRIC_FEE] += share_of(profile->fee.parts[FEE_INSTRUCTIONS], step->work.cpu, profile->answer.cpu);
    cost.of[METRIC_SKIPPED] =
        share_of(frame->of[METRIC_SKIPPED], MIN(step->work.cpu, frame->of[METRIC_CPU]), frame->of[METRIC_CPU]);
    return cost;
}

/* Steps */

/* An error passes through the callers of the contract that raised it, and only that one's spec can name it. Where that
 * has several names for the number, the cause of the whole run's failure may have told them apart by the source. */
static const char *error_name_of(struct builder *builder, const struct host_step *step) {
    const struct trace_call *call = step->failed ? trace_call_of(step->failed_at) : NULL;
    if (!call || step->error.type != SCE_CONTRACT)
        return NULL;
    const char *error = arena_printf(builder->scratch, "%s, ", describe_error(builder->scratch, step->error));
    bool is_final = builder->profile->cause && step->failed_at == builder->input->trace->failure.node;
    const char *in_cause = is_final ? strstr(builder->profile->cause, error) : NULL;
    if (in_cause)
        return in_cause + strlen(error);
    struct hash contract;
    memcpy(&contract, call->contract, sizeof contract);
    const struct spec *spec = words_for(builder, &contract).spec;
    if (!spec)
        return NULL;
    bool was_returned = step->failed_at->kind == TRACE_CONTRACT;
    return spec_error_name(builder->scratch, spec, was_returned ? spec_function(spec, call->function) : NULL,
                           step->error.code);
}

static struct profile_step tell(struct builder *builder, const struct host_step *step) {
    struct telling t = {
        builder, builder->arena, step, words_for(builder, step->contract), NULL, error_name_of(builder, step)};
    bool is_call = step->kind == HOST_STEP_CALL, on_storage = !is_call && step->kind <= HOST_STEP_RESTORE;
    if (is_call && t.wording.spec)
        t.function = spec_function(t.wording.spec, step->subject->sym);
    uint32_t stack = builder->stack_of[step->node->id];
    struct profile_step told = {
        .kind = (enum deed)step->kind,
        .depth = step->depth,
        .text = telling_text(&t),
        .function = is_call ? text_safe(t.arena, step->subject->sym) : NULL,
        .outcome = telling_outcome(&t),
        .failed = step->failed,
        .rolled_back = step->rolled_back,
        .is_idle = step_is_idle(step),
        .in_instance = on_storage && step->subject,
        .entry = on_storage ? (uint32_t)step->entry : PROFILE_NONE,
        .json = builder->input->view.needs & NEED_JOURNAL ? telling_json(&t) : NULL,
        /* The host's part of a call is a frame inside that of the function. */
        .stack = is_call && step->node->call->module ? builder->profile->stacks.items[stack].parent : stack,
        .place = builder_own_place(builder, stack),
    };
    if (step->contract)
        told.contract =
            words_party(builder, &(struct sc_address){SC_ADDRESS_TYPE_CONTRACT, .contract_id = *step->contract});
    return told;
}

void builder_tell_steps(struct builder *builder) {
    const struct host_journal *journal = &builder->input->result->journal;
    struct profile *profile = builder->profile;
    const struct cost *outlays = sum_outlays(builder);
    size_t count = profile->trace.len = profile->trace.capacity = journal->steps.len;
    profile->trace.items = ARENA_ARRAY(builder->arena, struct profile_step, count);

    for (size_t i = 0; i < count; i++) {
        const struct host_step *step = &journal->steps.items[i];
        struct profile_step *told = &profile->trace.items[i];
        *told = tell(builder, step);
        told->total = cost_of(builder, step, told->stack, outlays);
    }

    profile->trace_omitted = journal->omitted;
    profile->trace_gap = journal->omitted ? HOST_STEP_LIMIT / 2 : 0;
    if (journal->omitted && builder->input->view.needs & NEED_JOURNAL)
        builder_assume(builder, arena_printf(builder->scratch, "The trace has the first and the last %s steps, of %s.",
                                             figure_count(HOST_STEP_LIMIT / 2).text,
                                             figure_count(count + journal->omitted).text));
    if (journal->values_cut && builder->input->view.needs & NEED_JOURNAL)
        builder_assume(builder,
                       "Some values were too large for the trace, which has \"...\" for them or leaves them out.");
}
