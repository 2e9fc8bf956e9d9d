/* steps.c: turns the host's journal into the profile's trace: each step gets its words, its line and its cost. */
#include "base/text.h"
#include "profile/figures.h"
#include "profile/share.h"
#include "profile/words.h"
#include "spec/guess.h"
#include "spec/results.h"
#include "xdr/errors.h"

#include <inttypes.h>

/* A message, a change and an event are the point of their steps, and get more room than a value. */
enum { WIDE = 160 };

const char *const deed_names[DEED_COUNT] = {"call",    "read",  "write", "delete", "extend",
                                            "restore", "event", "auth",  "log"};

_Static_assert((int)DEED_LOG == (int)HOST_STEP_LOG, "a step's kind is the host's");

/* One step, as it is being told. */
struct telling {
    struct builder *builder;
    struct arena *arena;
    const struct host_step *step;
    struct wording wording;
    const struct sc_spec_function_v0 *function; /* of a call, if the spec has it */
    const char *error_name;
};

/* Text */

static const char *value_text(const struct telling *t, const struct sc_val *value) {
    return wording_value(&t->wording, t->builder->scratch, NULL, value);
}

static struct wording widened(const struct telling *t) {
    struct wording wording = t->wording;
    wording.width = WIDE;
    return wording;
}

/* An account and a trustline are known by their balance, and code by its size. */
static const char *content_text(const struct telling *t, const struct sc_val *value, struct host_version version) {
    const struct ledger_entry_data *data = version.entry ? &version.entry->data : NULL;
    if (value || !data)
        return value ? value_text(t, value) : "none";
    if (data->type == CONTRACT_CODE)
        return arena_printf(t->builder->scratch, "%s bytes", figure_count(data->contract_code.code.len).text);
    return arena_printf(t->builder->scratch, "%" PRId64,
                        data->type == ACCOUNT ? data->account.balance : data->trust_line.balance);
}

static const char *read_text(const struct telling *t, const struct host_entry *entry) {
    const struct host_step *step = t->step;
    if (!step->found && !step->subject && entry->lapsed_after && !entry->restored)
        return arena_printf(t->builder->scratch, "none, as it expired %s", words_lapse(t->builder, entry));
    return step->found && step->only_asked ? "exists" : content_text(t, step->value, step->after);
}

static bool writes_the_same(const struct host_step *step) {
    if (step->old_value && step->value)
        return xdr_equal(&xdr_sc_val, step->old_value, step->value);
    return step->before.entry && step->after.entry &&
           xdr_equal(&xdr_ledger_entry_data, &step->before.entry->data, &step->after.entry->data);
}

static const char *write_text(const struct telling *t) {
    const struct host_step *step = t->step;
    struct arena *scratch = t->builder->scratch;
    struct wording wide = widened(t);
    if (writes_the_same(step))
        return arena_printf(scratch, "%s, unchanged", content_text(t, step->value, step->after));
    if (step->old_value && step->value)
        return wording_change(&wide, scratch, step->old_value, step->value);
    return arena_printf(scratch, "%s -> %s", content_text(t, step->old_value, step->before),
                        content_text(t, step->value, step->after));
}

static bool is_idle(const struct host_step *step) {
    return step->kind == HOST_STEP_EXTEND && step->before.live_until == step->after.live_until;
}

static const char *extension_text(const struct telling *t) {
    const char *before = words_life(t->builder, t->step->before.live_until);
    if (is_idle(t->step))
        return arena_printf(t->builder->scratch, "not needed, %s left", before);
    return arena_printf(t->builder->scratch, "%s -> %s", before, words_life(t->builder, t->step->after.live_until));
}

static const char *storage_text(const struct telling *t) {
    const struct host_step *step = t->step;
    const struct host_entry *entry = &t->builder->input->result->entries.items[step->entry];
    const char *key = words_step_key(t->builder, step, false);
    switch (step->kind) {
    case HOST_STEP_READ: return arena_printf(t->arena, "%s: %s", key, read_text(t, entry));
    case HOST_STEP_EXTEND: return arena_printf(t->arena, "%s: %s", key, extension_text(t));
    case HOST_STEP_RESTORE:
        return arena_printf(t->arena, "%s: archived %s, and restored for %s", key, words_lapse(t->builder, entry),
                            words_life(t->builder, step->after.live_until));
    default: /* a nonce has no value to speak of */
        return ledger_key_is_nonce(entry->key) ? key : arena_printf(t->arena, "%s: %s", key, write_text(t));
    }
}

static const char *log_text(const struct telling *t) {
    struct buf text = {0};
    buf_put_byte(&text, '"');
    text_put_cut(&text, t->step->message, WIDE);
    buf_printf(&text, "\"%s%s", t->step->values.len ? ", " : "",
               wording_arguments(&t->wording, t->builder->scratch, NULL, t->step->values));
    return (const char *)buf_finish(&text, t->arena).data;
}

static const char *step_text(const struct telling *t) {
    const struct host_step *step = t->step;
    struct wording wide = widened(t);
    switch (step->kind) {
    case HOST_STEP_CALL: {
        struct sc_val callee = {SCV_ADDRESS, .address = {SC_ADDRESS_TYPE_CONTRACT, .contract_id = *step->contract}};
        return arena_printf(t->arena, "%s.%s(%s)", value_text(t, &callee), value_text(t, step->subject),
                            wording_arguments(&t->wording, t->builder->scratch, t->function, step->values));
    }
    case HOST_STEP_AUTH: return wording_value(&t->wording, t->arena, NULL, step->subject);
    case HOST_STEP_EVENT:
        return wording_event(&wide, t->arena, &(struct contract_event_v0){step->values, *step->value});
    case HOST_STEP_LOG: return log_text(t);
    default: return storage_text(t);
    }
}

static const struct sc_spec_type_def *result_type(const struct telling *t) {
    return t->function ? spec_result_type(t->function) : NULL;
}

static const char *outcome_text(const struct telling *t) {
    const struct host_step *step = t->step;
    if (step->failed)
        return arena_printf(t->arena, "%s%s%s", describe_error(t->builder->scratch, step->error),
                            t->error_name ? ", " : "", t->error_name ? t->error_name : "");
    return step->kind == HOST_STEP_CALL ? wording_value(&t->wording, t->arena, result_type(t), step->value) : NULL;
}

/* JSON */

static void put_stored(const struct telling *t, struct json_writer *json, const struct sc_val *value,
                       struct host_version version) {
    const struct spec *spec = t->wording.spec;
    if (value)
        result_put_json(json, spec, spec_guess_type(spec, value, &(struct sc_spec_type_def){0}), value);
    else if (version.entry && !entry_has_ttl(version.entry->data.type))
        xdr_to_json(&xdr_ledger_entry_data, &version.entry->data, json);
    else
        json_put_null(json);
}

static void put_values(const struct telling *t, struct json_writer *json) {
    json_begin_array(json);
    for (size_t i = 0; i < t->step->values.len; i++)
        put_stored(t, json, &t->step->values.items[i], (struct host_version){0});
    json_end_array(json);
}

/* Without a spec, arguments are named as the command line names them. */
static void put_arguments(const struct telling *t, struct json_writer *json) {
    struct sc_vec values = t->step->values;
    json_begin_object(json);
    for (size_t i = 0; i < values.len; i++) {
        const struct sc_spec_field *input =
            t->function && t->function->inputs.len == values.len ? &t->function->inputs.items[i] : NULL;
        json_key_span(json, input ? input->name : span_of_text(arena_printf(t->builder->scratch, "arg%zu", i)));
        result_put_json(json, t->wording.spec, input ? &input->type : NULL, &values.items[i]);
    }
    json_end_object(json);
}

static void put_error(const struct telling *t, struct json_writer *json) {
    struct sc_error error = t->step->error;
    json_begin_object(json);
    json_put_text(json_key(json, "type"), error_type_name(error).text);
    if (error.type == SCE_CONTRACT)
        json_put_u64(json_key(json, "code"), error.code);
    else
        json_put_text(json_key(json, "code"), error_code_name(error).text);
    if (t->error_name)
        json_put_text(json_key(json, "name"), t->error_name);
    json_end_object(json);
}

static void put_storage(const struct telling *t, struct json_writer *json) {
    const struct host_step *step = t->step;
    const struct ledger_key *key = t->builder->input->result->entries.items[step->entry].key;
    bool is_data = key->type == CONTRACT_DATA && key->contract_data.key.type <= SCV_ADDRESS;
    if (step->subject || is_data)
        put_stored(t, json_key(json, "key"), step->subject ? step->subject : &key->contract_data.key, step->after);
    if (step->kind == HOST_STEP_EXTEND || step->kind == HOST_STEP_RESTORE) {
        json_put_u64(json_key(json, "live_until"), step->after.live_until);
        return;
    }
    json_put_bool(json_key(json, "found"), step->found);
    if (step->kind != HOST_STEP_READ)
        put_stored(t, json_key(json, "old_value"), step->old_value, step->before);
    if (step->kind != HOST_STEP_DELETE)
        put_stored(t, json_key(json, "value"), step->value, step->after);
}

static const char *values_json(const struct telling *t) {
    const struct host_step *step = t->step;
    struct json_writer *json = &(struct json_writer){.out = &(struct buf){0}};
    json_begin_object(json);
    switch (step->kind) {
    case HOST_STEP_CALL:
        put_arguments(t, json_key(json, "args"));
        if (!step->failed)
            result_put_json(json_key(json, "result"), t->wording.spec, result_type(t), step->value);
        break;
    case HOST_STEP_AUTH: result_put_json(json_key(json, "address"), NULL, NULL, step->subject); break;
    case HOST_STEP_EVENT:
        put_values(t, json_key(json, "topics"));
        put_stored(t, json_key(json, "data"), step->value, step->after);
        break;
    case HOST_STEP_LOG:
        json_put_string(json_key(json, "message"), step->message);
        put_values(t, json_key(json, "values"));
        break;
    default: put_storage(t, json); break;
    }
    if (step->failed)
        put_error(t, json_key(json, "error"));
    return (const char *)buf_finish(json->out, t->arena).data + 1; /* without its braces */
}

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
        .text = step_text(&t),
        .function = is_call ? text_safe(t.arena, step->subject->sym) : NULL,
        .outcome = outcome_text(&t),
        .failed = step->failed,
        .rolled_back = step->rolled_back,
        .is_idle = is_idle(step),
        .in_instance = on_storage && step->subject,
        .entry = on_storage ? (uint32_t)step->entry : PROFILE_NONE,
        .json = builder->input->view.needs & NEED_JOURNAL ? values_json(&t) : NULL,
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
