/* answer.c: copies into the profile what needs no source: the host's answer, the caller's words, and the charges of
 * each host function. */
#include "base/encoding.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/ranking.h"
#include "xdr/errors.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *safe_copy(struct builder *builder, const char *text) {
    return text ? text_safe(builder->arena, span_of_text(text)) : NULL;
}

static struct profile_value copy_value(struct builder *builder, struct profile_value value) {
    const char *json = value.json ? arena_text(builder->arena, span_of_text(value.json)) : NULL;
    return (struct profile_value){safe_copy(builder, value.text), json};
}

static const char *base64_of(struct builder *builder, struct span bytes) {
    struct buf text = {0};
    base64_put(&text, bytes);
    return (const char *)buf_finish(&text, builder->arena).data;
}

static profile_charges charges_of(struct builder *builder, const struct trace_tally tallies[COST_TYPE_COUNT]) {
    profile_charges charges = {0};
    for (int type = 0; type < COST_TYPE_COUNT; type++) {
        const struct trace_tally *tally = &tallies[type];
        if (tally->iterations || tally->cpu || tally->mem)
            LIST_PUSH(builder->arena, &charges,
                      (struct profile_charge){cost_types[type].name, cost_types[type].takes_input, tally->iterations,
                                              tally->inputs, tally->cpu, tally->mem});
    }
    return charges;
}

/* Both a write and a TTL start with their key. */
static int by_key(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void copy_changes(struct builder *builder) {
    const struct host_result *result = builder->input->result;
    struct profile_answer *answer = &builder->profile->answer;
    for (size_t i = 0; i < result->entries.len; i++) {
        const struct host_entry *entry = &result->entries.items[i];
        bool extended = entry->after.entry && (entry->restored || entry->after.live_until > entry->before.live_until);
        const char *key = entry->writable || extended ? base64_of(builder, entry->key_xdr) : NULL;
        if (entry->writable)
            LIST_PUSH(builder->arena, &answer->writes,
                      (struct profile_write){key, entry->after.entry ? base64_of(builder, entry->after_xdr) : NULL});
        if (extended)
            LIST_PUSH(builder->arena, &answer->ttls,
                      (struct profile_ttl){key, MAX(entry->after.live_until, entry->before.live_until)});
    }
    if (answer->writes.len)
        qsort(answer->writes.items, answer->writes.len, sizeof *answer->writes.items, by_key);
    if (answer->ttls.len)
        qsort(answer->ttls.items, answer->ttls.len, sizeof *answer->ttls.items, by_key);
}

static void copy_success(struct builder *builder) {
    const struct profile_input *input = builder->input;
    struct profile *profile = builder->profile;
    profile->answer.result_xdr = base64_of(builder, input->result->value_xdr);
    profile->result = copy_value(builder, input->result_value);
    for (size_t i = 0; i < input->result->events.len; i++)
        LIST_PUSH(builder->arena, &profile->answer.events_xdr, base64_of(builder, input->result->events.items[i].xdr));
    for (size_t i = 0; i < input->event_count; i++)
        LIST_PUSH(builder->arena, &profile->events, copy_value(builder, input->events[i]));
    copy_changes(builder);
}

static void copy_failure(struct builder *builder) {
    const struct host_result *result = builder->input->result;
    struct profile_answer *answer = &builder->profile->answer;
    answer->error_type = safe_copy(builder, error_type_name(result->error).text);
    struct buf cause = {0};
    buf_printf(&cause, "%s: Error(%s, ", result->cause, answer->error_type);
    if (result->error.type == SCE_CONTRACT) {
        answer->error_number = result->error.code;
        buf_printf(&cause, "#%" PRIu32 ")", answer->error_number);
    } else {
        answer->error_code = safe_copy(builder, error_code_name(result->error).text);
        buf_printf(&cause, "%s)", answer->error_code);
    }
    if (builder->input->error_name)
        buf_printf(&cause, ", %s", builder->input->error_name);
    builder->profile->cause = safe_copy(builder, buf_text(&cause));
    buf_free(&cause);
}

void builder_copy_answer(struct builder *builder) {
    const struct profile_input *input = builder->input;
    struct profile *profile = builder->profile;
    profile->title = safe_copy(builder, input->title ? input->title : "The transaction");
    profile->settings_name = safe_copy(builder, input->settings_name ? input->settings_name : "as given");
    for (size_t i = 0; i < input->assumption_count; i++)
        builder_assume(builder, input->assumptions[i]);
    for (size_t i = 0; i < input->hint_count; i++)
        LIST_PUSH(builder->arena, &profile->hints, safe_copy(builder, input->hints[i]));

    profile->answer = (struct profile_answer){.ok = input->result->ok,
                                              .cpu = input->result->cpu,
                                              .mem = input->result->peak_memory,
                                              .charges = charges_of(builder, input->result->costs)};
    if (input->result->ok)
        copy_success(builder);
    else
        copy_failure(builder);
}

struct host_sum {
    struct profile_host_function row;
    struct trace_tally tallies[COST_TYPE_COUNT];
};

static void add_tallies(struct host_sum *sum, const struct trace_node *node) {
    struct trace_tally total = trace_total_of(node);
    trace_add_tallies(node, sum->tallies);
    sum->row.cpu += total.cpu;
    sum->row.mem += total.mem;
}

void builder_sum_host_functions(struct builder *builder) {
    const struct trace *trace = builder->input->trace;
    struct host_sum **sum_of = ARENA_ARRAY(builder->scratch, struct host_sum *, trace->nodes.len);
    struct numbering names = {0}; /* which are constants */
    LIST(struct host_sum *) sums = {0};
    for (size_t i = 0; i < trace->nodes.len; i++) {
        const struct trace_node *node = trace->nodes.items[i];
        if (node->kind == TRACE_HOST_FUNCTION) {
            uint32_t number = numbering_add(&names, builder->scratch, (uintptr_t)node->name, 0);
            if (number == sums.len)
                LIST_PUSH(builder->scratch, &sums, ARENA_NEW(builder->scratch, struct host_sum));
            sum_of[i] = sums.items[number];
            sum_of[i]->row.name = node->name;
            sum_of[i]->row.calls += node->calls;
        } else if (node->kind == TRACE_WORK) {
            sum_of[i] = sum_of[node->parent->id];
        }
        if (sum_of[i])
            add_tallies(sum_of[i], node);
    }

    ranking ranks = {0};
    for (size_t i = 0; i < sums.len; i++)
        ranking_add_always(&ranks, builder->scratch, i, sums.items[i]->row.cpu);
    ranking_sort(&ranks);
    for (size_t i = 0; i < ranks.len; i++) {
        struct host_sum *sum = sums.items[ranks.items[i].row];
        sum->row.charges = charges_of(builder, sum->tallies);
        LIST_PUSH(builder->arena, &builder->profile->host_functions, sum->row);
    }
}
