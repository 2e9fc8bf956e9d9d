/* found_json.c: the report of a search as JSON. */
#include "profile/ranking.h"
#include "regress/difference.h"
#include "search/sentences.h"

static void put_cost(struct json_writer *json, const struct cost *cost) {
    json_begin_object(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        json_put_u64(json_key(json, metric_table[metric].name), cost->of[metric]);
    json_end_object(json);
}

static void put_resources(struct json_writer *json, const uint64_t amounts[RESOURCE_COUNT], bool with_zeros) {
    json_begin_object(json);
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (amounts[id] || with_zeros)
            json_put_u64(json_key(json, resource_table[id].key), amounts[id]);
    json_end_object(json);
}

static void put_place(struct json_writer *json, const char *file, uint32_t line) {
    json_put_text(json_key(json, "file"), file);
    line_put_json(json, line);
}

static void put_excess(struct json_writer *json, const struct excess *excess) {
    json_put_text(json_key(json, "resource"), resource_table[excess->resource].key);
    json_put_u64(json_key(json, "used"), excess->used);
    json_put_u64(json_key(json, "limit"), excess->limit);
    put_place(json, excess->file, excess->line);
}

static void put_reading(struct json_writer *json, const struct reading *reading) {
    json_put_bool(json_key(json, "ok"), reading->ok);
    json_put_text(json_key(json, "failure"), reading->failure);
    put_cost(json_key(json, "totals"), &reading->total);
    put_resources(json_key(json, "resources"), reading->used, true);
}

static void put_evidence(struct json_writer *json, const struct evidence *evidence) {
    json_put_text(json_key(json, "case"), evidence->folder);
    json_put_text(json_key(json, "replay"), evidence->replay);
}

static void put_input(struct json_writer *json, const struct found_input *input, const struct row *grown) {
    json_begin_object(json_key(json, "args"));
    for (size_t i = 0; i < input->args.len; i++)
        json_put_text(json_key(json, input->args.items[i].name), input->args.items[i].text);
    json_end_object(json);
    put_reading(json, &input->reading);
    json_begin_array(json_key(json, "limits_exceeded"));
    for (size_t i = 0; i < input->reading.excesses.len; i++) {
        json_begin_object(json);
        put_excess(json, &input->reading.excesses.items[i]);
        json_end_object(json);
    }
    json_end_array(json);
    put_place(json, grown ? grown->file : NULL, grown ? grown->line : 0);
}

static void put_points(struct json_writer *json, const struct found_growth *growth) {
    json_begin_array(json);
    for (const struct growth_point *point = growth->points.items; point < LIST_END(growth->points); point++) {
        json_begin_object(json);
        bool pretty = json->pretty;
        json->pretty = false;
        json_put_u64(json_key(json, "calls"), point->calls);
        put_reading(json, &point->reading);
        json_end_object(json);
        json->pretty = pretty;
    }
    json_end_array(json);
}

static void put_growth(struct json_writer *json, const struct found *found, const struct found_growth *growth,
                       struct arena *scratch) {
    static const char *const ends[] = {[GROWTH_BREAKS] = "breaks",
                                       [GROWTH_FAILS] = "fails",
                                       [GROWTH_REFUSED] = "refused",
                                       [GROWTH_LEVELS] = "levels",
                                       [GROWTH_OPEN] = "open"};
    json_begin_object(json);
    json_put_text(json_key(json, "contract"), growth->contract);
    json_put_text(json_key(json, "function"), growth->function);
    json_put_bool(json_key(json, "anyone"), growth->anyone);
    json_put_text(json_key(json, "signer"), growth->signer);
    put_cost(json_key(json, "per_call"), &growth->per_call);
    if (growth->end == GROWTH_BREAKS) {
        json_begin_object(json_key(json, "breaks_at"));
        json_put_u64(json_key(json, "value"), growth->calls);
        put_excess(json, LIST_END(growth->points)[-1].reading.excesses.items);
        json_end_object(json);
    } else {
        json_put_null(json_key(json, "breaks_at"));
    }
    json_put_text(json_key(json, "verdict"), say_growth(found, growth, scratch));
    json_put_text(json_key(json, "ending"), say_end(growth, scratch));
    json_put_text(json_key(json, "end"), ends[growth->end]);
    json_put_text(json_key(json, "reason"), growth->reason);
    json_put_u64(json_key(json, "calls"), growth->calls);
    json_put_u64(json_key(json, "fee"), growth->fee);
    json_put_optional(json_key(json, "estimate"), growth->estimate, growth->estimate);
    json_put_texts(json_key(json, "steps"), growth->moves.items, growth->moves.len);
    put_evidence(json, &growth->evidence);
    json_put_text(json_key(json, "scenario"), growth->evidence.scenario);
    put_points(json_key(json, "points"), growth);
    json_end_object(json);
}

static void put_grown(struct json_writer *json, const struct found *found, enum metric metric, struct arena *scratch) {
    change_list changes = found_changes(found, scratch);
    ranking ranks = {0};
    for (size_t i = 0; i < changes.len; i++)
        ranking_add(&ranks, scratch, i, change_size(&changes.items[i], metric, GROWN));
    ranking_sort(&ranks);
    json_begin_array(json);
    for (size_t i = 0; i < ranks.len; i++) {
        const struct change *change = &changes.items[ranks.items[i].row];
        json_begin_object(json);
        row_put_json(json, change_row(change));
        json_put_u64(json_key(json, "before"), row_cost(change->before, metric));
        json_put_u64(json_key(json, "after"), row_cost(change->after, metric));
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_members(struct json_writer *json, const struct found *found, enum metric metric) {
    struct arena scratch = {0};
    json_put_text(json_key(json, "title"), found->function);
    json_put_text(json_key(json, "contract"), found->contract);
    json_put_text(json_key(json, "function"), found->function);
    json_put_text(json_key(json, "id"), found->id);
    json_put_text(json_key(json, "metric"), metric_table[metric].name);
    json_put_u64(json_key(json, "runs"), found->runs);
    json_begin_object(json_key(json, "coverage"));
    json_put_u64(json_key(json, "reached"), found->reached);
    json_put_u64(json_key(json, "instructions"), found->reachable);
    json_end_object(json);
    json_begin_array(json_key(json, "lower_bounds"));
    for (enum metric bound = 0; bound < METRIC_COUNT; bound++)
        if (found->start.lines->bounds >> bound & 1)
            json_put_text(json, metric_table[bound].name);
    json_end_array(json);
    put_resources(json_key(json, "limits"), found->limits, false);
    json_begin_object(json_key(json, "start"));
    put_input(json, &found->start, NULL);
    json_end_object(json);
    json_begin_object(json_key(json, "worst"));
    put_input(json, &found->worst, found_grown_row(found, metric, &scratch));
    json_put_text(json_key(json, "verdict"), say_arguments(found, metric, &scratch));
    json_put_text(json_key(json, "repeat"), found->repeat);
    put_evidence(json, &found->evidence);
    put_grown(json_key(json, "grown"), found, metric, &scratch);
    json_end_object(json);
    json_begin_array(json_key(json, "grows_with"));
    for (size_t i = 0; i < found->growths.len; i++)
        put_growth(json, found, &found->growths.items[i], &scratch);
    json_end_array(json);
    json_put_texts(json_key(json, "assumptions"), found->notes.items, found->notes.len);
    arena_free(&scratch);
}

void found_put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    (void)output;
    const struct search_results *results = report->data;
    json_begin_document(json);
    json_put_bool(json_key(json, "interrupted"), results->was_interrupted);
    if (results->is_many) {
        uint64_t runs = 0;
        json_begin_array(json_key(json, "searches"));
        for (size_t i = 0; i < results->all.len; i++) {
            runs += results->all.items[i]->runs;
            json_begin_object(json);
            json_put_text(json_key(json, "name"), say_name(results->all.items[i], report->arena));
            json_put_text(json_key(json, "summary"), say_summary(results->all.items[i], report->arena));
            put_members(json, results->all.items[i], results->metric);
            json_end_object(json);
        }
        json_end_array(json);
        json_put_u64(json_key(json, "runs"), runs);
    } else {
        put_members(json, results->all.items[0], results->metric);
    }
    json_end_object(json);
}
