/* suite_json.c: the report of `test` as JSON. */
#include "out/findings.h"
#include "out/suite.h"

/* Starts an object that stays on one line, since a table can have thousands. */
static void begin_row(struct json_writer *json) {
    json_begin_object(json);
    json->pretty = false;
}

static void end_row(struct json_writer *json) {
    json_end_object(json);
    json->pretty = true;
}

static void put_cost(struct json_writer *json, const struct cost *cost) {
    if (!cost) {
        json_put_null(json);
        return;
    }
    json_begin_object(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        json_put_u64(json_key(json, metric_table[metric].name), cost->of[metric]);
    json_end_object(json);
}

static void put_place(struct json_writer *json, const char *file, uint32_t line) {
    json_put_text(json_key(json, "file"), line ? file : NULL);
    json_put_optional(json_key(json, "line"), line, line);
}

static void put_site(struct json_writer *json, const struct call_site *site) {
    json_put_text(json_key(json, "id"), site->id);
    json_put_text(json_key(json, "package"), site->package);
    json_put_text(json_key(json, "test"), site->test);
    json_put_text(json_key(json, "contract"), site->contract);
    json_put_text(json_key(json, "function"), site->function);
    put_place(json, site->file, site->line);
}

static void put_function(struct json_writer *json, const struct suite_function *function) {
    bool succeeded = function->calls > function->failed;
    begin_row(json);
    json_put_text(json_key(json, "contract"), function->contract);
    json_put_text(json_key(json, "function"), function->name);
    json_put_bool(json_key(json, "own"), function->is_own);
    json_put_u64(json_key(json, "calls"), function->calls);
    json_put_u64(json_key(json, "failed"), function->failed);
    json_put_bool(json_key(json, "complete"), !function->is_bound[METRIC_FEE]);
    put_cost(json_key(json, "min"), succeeded ? &function->min : NULL);
    put_cost(json_key(json, "median"), succeeded ? &function->median : NULL);
    put_cost(json_key(json, "max"), succeeded ? &function->max : NULL);
    json_put_text(json_key(json, "dearest"), function->dearest);
    put_place(json, function->dearest_file, function->dearest_line);
    json_key(json, "nearest_limit");
    if (function->nearest == RESOURCE_COUNT) {
        json_put_null(json);
    } else {
        json_begin_object(json);
        json_put_text(json_key(json, "resource"), resource_table[function->nearest].key);
        json_put_u64(json_key(json, "used"), function->nearest_use.used);
        json_put_u64(json_key(json, "limit"), function->nearest_use.limit);
        json_end_object(json);
    }
    end_row(json);
}

static void put_call(struct json_writer *json, const struct suite_call *call) {
    begin_row(json);
    put_site(json, &call->site);
    json_put_bool(json_key(json, "ok"), call->ok);
    json_put_bool(json_key(json, "complete"), call->complete);
    put_cost(json_key(json, "totals"), &call->totals);
    json_put_texts(json_key(json, "assumptions"), call->assumptions, call->assumption_count);
    end_row(json);
}

static void put_deployment(struct json_writer *json, const struct suite_deployment *deployment) {
    begin_row(json);
    json_put_text(json_key(json, "contract"), deployment->contract);
    json_put_u64(json_key(json, "bytes"), deployment->bytes);
    json_put_u64(json_key(json, "upload_fee"), deployment->upload_fee);
    json_put_u64(json_key(json, "rent_per_year"), deployment->rent_per_year);
    end_row(json);
}

static void put_remarks(struct json_writer *json, const struct suite_remark *remarks, size_t count) {
    json_begin_array(json);
    for (size_t i = 0; i < count; i++) {
        begin_row(json);
        put_site(json, &remarks[i].site);
        json_put_text(json_key(json, "reason"), remarks[i].reason);
        end_row(json);
    }
    json_end_array(json);
}

static void put_source(struct json_writer *json, const struct suite_summary *summary) {
    json_begin_array(json_key(json, "lines"));
    for (const struct suite_line *line = summary->lines.items; line < LIST_END(summary->lines); line++) {
        begin_row(json);
        put_place(json, line->file, line->line);
        json_put_u64(json_key(json, "calls"), line->calls);
        put_cost(json_key(json, "max"), &line->max);
        json_put_text(json_key(json, "dearest"), line->dearest);
        end_row(json);
    }
    json_end_array(json);
    json_begin_array(json_key(json, "sources"));
    for (const struct profile_file *file = summary->sources.items; file < LIST_END(summary->sources); file++)
        json_put_source(json, file);
    json_end_array(json);
}

void suite_put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    (void)output;
    const struct suite_summary *summary = report->data;
    json_begin_document(json);
    json_put_bool(json_key(json, "ok"), report->outcome == OUTCOME_DONE);
    json_put_text(json_key(json, "title"), summary->title);
    json_put_bool(json_key(json, "tests_passed"), summary->tests_passed);
    put_remarks(json_key(json, "bugs"), summary->bugs.items, summary->bugs.len);
    if (summary->gate)
        summary->put_steps(json_key(json, "steps"), summary->gate);
    json_begin_array(json_key(json, "functions"));
    for (size_t i = 0; i < summary->functions.len; i++)
        put_function(json, &summary->functions.items[i]);
    json_end_array(json);
    json_begin_array(json_key(json, "deployments"));
    for (size_t i = 0; i < summary->deployments.len; i++)
        put_deployment(json, &summary->deployments.items[i]);
    json_end_array(json);
    json_put_merged_findings(json_key(json, "findings"), &summary->findings);
    json_begin_array(json_key(json, "uncalled"));
    for (size_t i = 0; i < summary->uncalled.len; i++) {
        begin_row(json);
        json_put_text(json_key(json, "contract"), summary->uncalled.items[i].contract);
        json_put_text(json_key(json, "function"), summary->uncalled.items[i].name);
        end_row(json);
    }
    json_end_array(json);
    put_remarks(json_key(json, "unpriced"), summary->unpriced.items, summary->unpriced.len);
    json_begin_array(json_key(json, "calls"));
    for (size_t i = 0; i < summary->calls.len; i++)
        put_call(json, &summary->calls.items[i]);
    json_end_array(json);
    json_put_texts(json_key(json, "notes"), summary->notes.items, summary->notes.len);
    json_begin_object(json_key(json, "limits"));
    for (enum resource id = 0; id < RESOURCE_COUNT; id++)
        if (summary->limits[id])
            json_put_u64(json_key(json, resource_table[id].key), summary->limits[id]);
    json_end_object(json);
    put_source(json, summary);
    json_end_object(json);
}
