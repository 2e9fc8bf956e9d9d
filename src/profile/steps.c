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

static const struct sc_spec_function_v0 *function_of(const struct spec *spec, const struct host_step *call) {
    return spec && call->kind == HOST_STEP_CALL ? spec_function(spec, call->subject->sym) : NULL;
}

/* An error passes through the callers of the contract that raised it, and only that one's spec can name it. This gives
 * the step that raised the error of `step`, if `inner` did so for the last step inside it. */
static const struct host_step *raiser_of(const struct host_step *step, const struct host_step *inner) {
    return inner && inner->error.type == step->error.type && inner->error.code == step->error.code ? inner : step;
}

static const char *error_name_of(struct builder *builder, const struct host_step *raiser) {
    const struct spec *spec = words_for(builder, raiser->contract).spec;
    if (!spec || raiser->error.type != SCE_CONTRACT)
        return NULL;
    return spec_error_name(builder->scratch, spec, function_of(spec, raiser), raiser->error.code);
}

static struct profile_step tell(struct builder *builder, const struct host_step *step, const char *error_name) {
    struct telling t = {builder, builder->arena, step, words_for(builder, step->contract), NULL, error_name};
    t.function = function_of(t.wording.spec, step);
    bool is_call = step->kind == HOST_STEP_CALL, on_storage = !is_call && step->kind <= HOST_STEP_RESTORE;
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

static size_t deepest(const struct host_journal *journal) {
    size_t depth = 0;
    for (size_t i = 0; i < journal->steps.len; i++)
        depth = MAX(depth, journal->steps.items[i].depth);
    return depth;
}

void builder_tell_steps(struct builder *builder) {
    const struct host_journal *journal = &builder->input->result->journal;
    struct profile *profile = builder->profile;
    const struct cost *outlays = sum_outlays(builder);
    size_t count = profile->trace.len = profile->trace.capacity = journal->steps.len;
    profile->trace.items = ARENA_ARRAY(builder->arena, struct profile_step, count);

    /* Backwards, so that the last step inside each has been seen. `last` has it, by its depth. */
    struct last_inside {
        bool seen;
        const struct host_step *raiser;
    } *last = ARENA_ARRAY(builder->scratch, struct last_inside, deepest(journal) + 2);
    for (size_t i = count; i--;) {
        const struct host_step *step = &journal->steps.items[i];
        const struct host_step *raiser = step->failed ? raiser_of(step, last[step->depth + 1].raiser) : NULL;
        last[step->depth + 1] = (struct last_inside){0};
        if (!last[step->depth].seen)
            last[step->depth] = (struct last_inside){true, raiser};
        struct profile_step *told = &profile->trace.items[i];
        *told = tell(builder, step, raiser ? error_name_of(builder, raiser) : NULL);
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
