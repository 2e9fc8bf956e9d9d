/* json_profile.c: the whole profile as JSON. Profiles are stored and read back, so a key never changes its meaning:
 * see docs/json.md. */
#include "base/json.h"
#include "out/deployment.h"
#include "out/findings.h"
#include "out/format.h"
#include "out/graph.h"
#include "out/story.h"
#include "profile/ranking.h"

struct document {
    struct json_writer *json;
    const struct profile *profile;
    uint32_t *function_index; /* where each function is in the array `functions` */
    struct arena scratch;
};

/* Starts an object that stays on one line, since a table can have thousands. */
static bool begin_row(struct json_writer *json) {
    json_begin_object(json);
    bool pretty = json->pretty;
    json->pretty = false;
    return pretty;
}

static void end_row(struct json_writer *json, bool pretty) {
    json_end_object(json);
    json->pretty = pretty;
}

static void put_value(struct json_writer *json, struct profile_value value) {
    json_put_raw(json, span_of_text(value.json ? value.json : "null"));
}

static void put_place(struct document *document, struct place place) {
    const char *path = place.file == PROFILE_NONE ? NULL : document->profile->files.items[place.file].path;
    json_put_text(json_key(document->json, "file"), path);
    json_put_optional(json_key(document->json, "line"), place.line, place.line);
}

enum zeros { WITH_ZEROS, WITHOUT_ZEROS };

static void put_cost(struct json_writer *json, const struct cost *cost, enum zeros zeros) {
    json_begin_object(json);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        if (cost->of[metric] || zeros == WITH_ZEROS)
            json_put_u64(json_key(json, metric_table[metric].name), cost->of[metric]);
    json_end_object(json);
}

static void put_charges(struct json_writer *json, const profile_charges *charges) {
    json_begin_object(json);
    for (size_t i = 0; i < charges->len; i++) {
        const struct profile_charge *charge = &charges->items[i];
        bool pretty = begin_row(json_key(json, charge->cost_type));
        json_put_u64(json_key(json, "iterations"), charge->iterations);
        json_put_optional(json_key(json, "inputs"), charge->has_inputs, charge->inputs);
        json_put_u64(json_key(json, "cpu"), charge->cpu);
        json_put_u64(json_key(json, "mem"), charge->mem);
        end_row(json, pretty);
    }
    json_end_object(json);
}

static void put_error(struct json_writer *json, const struct profile_answer *answer) {
    if (answer->ok) {
        json_put_null(json);
        return;
    }
    json_begin_object(json);
    json_put_text(json_key(json, "type"), answer->error_type);
    if (answer->error_code)
        json_put_text(json_key(json, "code"), answer->error_code);
    else
        json_put_u64(json_key(json, "code"), answer->error_number);
    json_end_object(json);
}

static void put_answer(struct json_writer *json, const struct profile_answer *answer) {
    json_put_bool(json_key(json, "ok"), answer->ok);
    json_put_text(json_key(json, "result_xdr"), answer->result_xdr);
    put_error(json_key(json, "error"), answer);
    json_put_u64(json_key(json, "cpu"), answer->cpu);
    json_put_u64(json_key(json, "mem"), answer->mem);
    put_charges(json_key(json, "cost_types"), &answer->charges);
    json_put_texts(json_key(json, "events_xdr"), answer->events_xdr.items, answer->events_xdr.len);

    json_begin_array(json_key(json, "writes"));
    for (size_t i = 0; i < answer->writes.len; i++) {
        bool pretty = begin_row(json);
        json_put_text(json_key(json, "key_xdr"), answer->writes.items[i].key_xdr);
        json_put_text(json_key(json, "entry_xdr"), answer->writes.items[i].entry_xdr);
        end_row(json, pretty);
    }
    json_end_array(json);

    json_begin_array(json_key(json, "ttls"));
    for (size_t i = 0; i < answer->ttls.len; i++) {
        bool pretty = begin_row(json);
        json_put_text(json_key(json, "key_xdr"), answer->ttls.items[i].key_xdr);
        json_put_u64(json_key(json, "live_until"), answer->ttls.items[i].live_until);
        end_row(json, pretty);
    }
    json_end_array(json);
}

static void put_outcome(struct document *document) {
    struct json_writer *json = document->json;
    const struct profile *profile = document->profile;
    put_value(json_key(json, "result"), profile->result);
    json_put_text(json_key(json, "result_text"), profile->result.text);
    json_begin_array(json_key(json, "events"));
    for (size_t i = 0; i < profile->events.len; i++)
        put_value(json, profile->events.items[i]);
    json_end_array(json);

    json_put_text(json_key(json, "cause"), profile->cause);
    json_put_text(json_key(json, "refusal"), profile->refusal);
    json_put_texts(json_key(json, "hints"), profile->hints.items, profile->hints.len);
    json_begin_array(json_key(json, "stack"));
    for (size_t i = 0; i < profile->failure.len; i++) {
        bool pretty = begin_row(json);
        json_put_text(json_key(json, "name"), profile->functions.items[profile->failure.items[i].function].name);
        put_place(document, profile->failure.items[i].place);
        end_row(json, pretty);
    }
    json_end_array(json);
}

static void put_resources(struct document *document) {
    struct json_writer *json = document->json;
    const struct profile_resource *resources = document->profile->resources;
    json_begin_object(json_key(json, "resources"));
    for (int i = 0; i < RESOURCE_COUNT; i++)
        json_put_u64(json_key(json, resource_table[i].key), resources[i].used);
    json_end_object(json);

    json_begin_object(json_key(json, "limits"));
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (resources[i].limit)
            json_put_u64(json_key(json, resource_table[i].key), resources[i].limit);
    json_end_object(json);

    json_begin_array(json_key(json, "limits_exceeded"));
    for (int i = 0; i < RESOURCE_COUNT; i++) {
        if (!resources[i].needed)
            continue;
        bool pretty = begin_row(json);
        json_put_text(json_key(json, "resource"), resource_table[i].key);
        json_put_u64(json_key(json, "used"), resources[i].needed);
        json_put_u64(json_key(json, "limit"), resources[i].limit);
        put_place(document, resources[i].place);
        end_row(json, pretty);
    }
    json_end_array(json);
}

void json_put_fee_parts(struct json_writer *json, const struct profile_fee *fee) {
    json_put_u64(json_key(json, "total"), fee->total);
    for (int part = 0; part < FEE_PART_COUNT; part++)
        json_put_u64(json_key(json, fee_part_table[part].key), fee->parts[part]);
}

static void put_fee(struct json_writer *json, const struct profile *profile) {
    json_begin_object(json);
    json_put_fee_parts(json, &profile->fee);
    json_begin_object(json_key(json, "declared"));
    json_put_fee_parts(json, &profile->declared_fee);
    json_end_object(json);
    json_end_object(json);
}

static void put_functions(struct document *document) {
    struct json_writer *json = document->json;
    const struct profile *profile = document->profile;
    ranking ranks = {0};
    for (size_t i = 0; i < profile->functions.len; i++)
        ranking_add_always(&ranks, &document->scratch, i, profile->functions.items[i].self.of[METRIC_CPU]);
    ranking_sort(&ranks);

    document->function_index = ARENA_ARRAY(&document->scratch, uint32_t, ranks.len);
    json_begin_array(json_key(json, "functions"));
    for (uint32_t i = 0; i < ranks.len; i++) {
        const struct profile_function *function = &profile->functions.items[ranks.items[i].row];
        document->function_index[ranks.items[i].row] = i;
        bool pretty = begin_row(json);
        json_put_text(json_key(json, "name"), function->name);
        json_put_text(json_key(json, "kind"), work_kind_names[function->kind]);
        put_place(document, function->place);
        json_put_u64(json_key(json, "calls"), function->calls);
        put_cost(json_key(json, "self"), &function->self, WITH_ZEROS);
        put_cost(json_key(json, "total"), &function->total, WITH_ZEROS);
        end_row(json, pretty);
    }
    json_end_array(json);
}

static void put_lines(struct document *document) {
    struct json_writer *json = document->json;
    json_begin_array(json_key(json, "lines"));
    for (size_t i = 0; i < document->profile->lines.len; i++) {
        const struct profile_line *line = &document->profile->lines.items[i];
        bool pretty = begin_row(json);
        put_place(document, line->place);
        json_put_u64(json_key(json, "function"), document->function_index[line->function]);
        json_put_u64(json_key(json, "hits"), line->hits);
        put_cost(json_key(json, "self"), &line->self, WITH_ZEROS);
        put_cost(json_key(json, "total"), &line->total, WITH_ZEROS);
        end_row(json, pretty);
    }
    json_end_array(json);
}

static void put_host_functions(struct json_writer *json, const struct profile *profile) {
    json_begin_array(json);
    for (size_t i = 0; i < profile->host_functions.len; i++) {
        const struct profile_host_function *function = &profile->host_functions.items[i];
        bool pretty = begin_row(json);
        json_put_text(json_key(json, "name"), function->name);
        json_put_u64(json_key(json, "calls"), function->calls);
        json_put_u64(json_key(json, "cpu"), function->cpu);
        json_put_u64(json_key(json, "mem"), function->mem);
        put_charges(json_key(json, "cost_types"), &function->charges);
        end_row(json, pretty);
    }
    json_end_array(json);
}

static void put_findings(struct document *document) {
    struct json_writer *json = document->json;
    json_begin_array(json_key(json, "findings"));
    for (size_t i = 0; i < document->profile->findings.len; i++) {
        const struct profile_finding *finding = &document->profile->findings.items[i];
        json_begin_object(json);
        json_put_finding(json, finding);
        put_place(document, finding->place);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_stacks(struct document *document) {
    struct json_writer *json = document->json;
    json_begin_array(json_key(json, "stacks"));
    for (size_t i = 0; i < document->profile->stacks.len; i++) {
        const struct profile_stack *stack = &document->profile->stacks.items[i];
        bool pretty = begin_row(json);
        json_put_optional(json_key(json, "parent"), stack->parent != PROFILE_NONE, stack->parent);
        json_put_u64(json_key(json, "function"), document->function_index[stack->function]);
        put_place(document, stack->place);
        json_put_bool(json_key(json, "inlined"), stack->inlined);
        put_cost(json_key(json, "self"), &stack->self, WITHOUT_ZEROS);
        end_row(json, pretty);
    }
    json_end_array(json);
}

static void put_timeline(struct document *document) {
    struct json_writer *json = document->json;
    const struct profile *profile = document->profile;
    json_begin_array(json_key(json, "timeline"));
    for (size_t i = 0; i < profile->timeline.len; i++) {
        bool pretty = begin_row(json);
        json_put_u64(json_key(json, "stack"), profile->timeline.items[i].stack);
        put_cost(json_key(json, "self"), &profile->timeline.items[i].cost, WITHOUT_ZEROS);
        end_row(json, pretty);
    }
    json_end_array(json);
}

void json_put_source(struct json_writer *json, const struct profile_file *file) {
    json_begin_object(json);
    json_put_text(json_key(json, "file"), file->path);
    json_put_text(json_key(json, "state"), file_state_names[file->state]);
    json_put_text(json_key(json, "text"), file->text);
    json_end_object(json);
}

static void put_sources(struct json_writer *json, const struct profile *profile) {
    json_begin_array(json);
    for (const struct profile_file *file = profile->files.items; file < LIST_END(profile->files); file++)
        if (file->own)
            json_put_source(json, file);
    json_end_array(json);
}

void json_begin_document(struct json_writer *json) {
    json_begin_object(json);
    json_put_u64(json_key(json, "schema"), JSON_SCHEMA);
}

void json_profile_put(struct json_writer *json, const struct profile *profile) {
    struct document document = {.json = json, .profile = profile};
    json_begin_document(json);
    json_put_text(json_key(json, "title"), profile->title);
    json_put_text(json_key(json, "verdict"), profile->verdict);
    json_put_bool(json_key(json, "complete"), profile_is_complete(profile));
    graph_put_lower_bounds(json_key(json, "lower_bounds"), profile);
    put_answer(json, &profile->answer);
    put_outcome(&document);

    json_put_u64(json_key(json, "mem_allocated"), profile->total.of[METRIC_MEMORY]);
    json_put_u64(json_key(json, "cpu_simulated"), profile->simulated_instructions);
    json_put_u64(json_key(json, "cpu_inferred"), profile->inferred_cpu);
    json_put_u64(json_key(json, "cpu_unplaced"), profile->unplaced_cpu);
    put_cost(json_key(json, "totals"), &profile->total, WITH_ZEROS);
    graph_put_metrics(json_key(json, "metrics"), METRIC_COUNT);
    json_put_text(json_key(json, "settings"), profile->settings_name);
    put_resources(&document);
    put_fee(json_key(json, "fee"), profile);
    json_put_deployment(json, profile);
    put_findings(&document);
    json_put_texts(json_key(json, "assumptions"), profile->assumptions.items, profile->assumptions.len);

    json_put_story(json, profile);
    put_functions(&document);
    put_lines(&document);
    put_host_functions(json_key(json, "host_functions"), profile);
    put_stacks(&document);
    put_timeline(&document);
    put_sources(json_key(json, "sources"), profile);
    json_end_object(json);
    arena_free(&document.scratch);
}

void json_profile_write(struct buf *out, const struct profile *profile, const struct format_options *options) {
    (void)options;
    json_profile_put(&(struct json_writer){.out = out, .pretty = true}, profile);
    buf_put_byte(out, '\n');
}
