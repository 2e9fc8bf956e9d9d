/* step_text.c: a step as one line for people, with long values cut. */
#include "base/text.h"
#include "profile/figures.h"
#include "profile/telling.h"

#include <inttypes.h>

/* A message, a change and an event are the point of their steps, and get more room than a value. */
enum { WIDE = 160 };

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

static const char *extension_text(const struct telling *t) {
    const char *before = words_life(t->builder, t->step->before.live_until);
    if (step_is_idle(t->step))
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

const char *telling_text(const struct telling *t) {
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

const char *telling_outcome(const struct telling *t) {
    const struct host_step *step = t->step;
    if (step->failed)
        return arena_printf(t->arena, "%s%s%s", describe_error(t->builder->scratch, step->error),
                            t->error_name ? ", " : "", t->error_name ? t->error_name : "");
    return step->kind == HOST_STEP_CALL ? wording_value(&t->wording, t->arena, telling_result_type(t), step->value)
                                        : NULL;
}
