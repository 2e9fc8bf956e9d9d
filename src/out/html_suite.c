/* html_suite.c: the report of `test` as a page. Its data is the suite's JSON, with what is large in a smaller form:
 * web/suite_data.js reads it. */
#include "out/pages.h"
#include "out/suite.h"
#include "profile/ranking.h"

#include <zlib.h>

/* Profiles are added while the data stays below this, which leaves a page of 10 MB room for its script and escapes. */
enum { DATA_LIMIT = 8500 * 1000, REMARK_LIMIT = 1000 };

struct packer {
    struct json_writer *json;
    struct intern texts;
    struct arena scratch;
};

static void put_shared(struct packer *packer, const char *text) {
    json_put_u64(packer->json, intern_add(&packer->texts, &packer->scratch, span_of_text(text ? text : "")));
}

static void put_call(struct packer *packer, const struct suite_call *call) {
    struct json_writer *json = packer->json;
    json_begin_array(json);
    json_put_text(json, call->site.id);
    put_shared(packer, call->site.test);
    put_shared(packer, call->site.contract);
    put_shared(packer, call->site.function);
    put_shared(packer, call->site.file);
    json_put_u64(json, call->site.line);
    json_put_bool(json, call->ok);
    json_put_bool(json, call->complete);
    json_begin_array(json);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        json_put_u64(json, call->totals.of[metric]);
    json_end_array(json);
    json_begin_array(json);
    for (size_t i = 0; i < call->assumption_count; i++)
        put_shared(packer, call->assumptions[i]);
    json_end_array(json);
    json_end_array(json);
}

static void put_calls(struct packer *packer, const struct suite_summary *summary) {
    json_begin_array(json_key(packer->json, "calls"));
    for (size_t i = 0; i < summary->calls.len; i++)
        put_call(packer, &summary->calls.items[i]);
    json_end_array(packer->json);
    json_begin_array(json_key(packer->json, "texts"));
    for (size_t i = 0; i < packer->texts.keys.len; i++)
        json_put_string(packer->json, packer->texts.keys.items[i]);
    json_end_array(packer->json);
}

/* Without its files' text, which the suite has once for all. Empty if zlib fails. */
static struct span deflated(const struct profile *profile, struct arena *arena) {
    struct profile bare = *profile;
    bare.files.items = ARENA_ARRAY(arena, struct profile_file, profile->files.len);
    for (size_t i = 0; i < profile->files.len; i++)
        bare.files.items[i] = (struct profile_file){.path = profile->files.items[i].path};
    struct buf text = {0};
    json_profile_put(&(struct json_writer){.out = &text}, &bare);
    uLongf size = compressBound(text.len);
    uint8_t *bytes = ARENA_ARRAY(arena, uint8_t, size);
    bool ok = compress(bytes, &size, text.data, text.len) == Z_OK;
    buf_free(&text);
    return span_make(bytes, ok ? size : 0);
}

static void put_profiles(struct packer *packer, const struct suite_summary *summary) {
    ranking ranks = {0};
    for (size_t i = 0; i < summary->functions.len; i++)
        if (summary->functions.items[i].profile)
            ranking_add_always(&ranks, &packer->scratch, i, summary->functions.items[i].max.of[summary->metric]);
    ranking_sort(&ranks);
    json_begin_object(json_key(packer->json, "profiles"));
    for (size_t i = 0; i < ranks.len; i++) {
        const struct suite_function *function = &summary->functions.items[ranks.items[i].row];
        struct arena arena = {0};
        struct span bytes = deflated(function->profile, &arena);
        if (bytes.len && packer->json->out->len + bytes.len / 3 * 4 < DATA_LIMIT)
            json_put_base64(json_key(packer->json, function->dearest), bytes);
        arena_free(&arena);
    }
    json_end_object(packer->json);
}

static void put_gate(struct json_writer *json, const struct report *gate, const struct output *output) {
    struct buf text = {0};
    struct output plain = *output;
    plain.options.colour = false;
    struct document document = document_begin(&text, false, &plain.options);
    gate->kind->document(&document, gate, &plain);
    document_end(&document);
    json_put_string(json, buf_span(&text));
    buf_free(&text);
}

void html_write_suite(struct buf *out, const struct report *report, size_t part, const struct output *output) {
    (void)part;
    const struct suite_summary *summary = report->data;
    struct suite_summary brief = *summary;
    brief.calls.len = 0;
    brief.unpriced.len = MIN(brief.unpriced.len, REMARK_LIMIT);
    brief.bugs.len = MIN(brief.bugs.len, REMARK_LIMIT);
    brief.gate = NULL;
    struct report brief_report = *report;
    brief_report.data = &brief;

    struct buf data = {0};
    struct json_writer *json = &(struct json_writer){.out = &data};
    struct packer packer = {.json = json};
    json_begin_object(json);
    suite_put_json(json_key(json, "suite"), &brief_report, output);
    json->pretty = false;
    json_put_text(json_key(json, "command"), summary->command);
    json_put_u64(json_key(json, "unpriced_count"), summary->unpriced.len);
    json_put_u64(json_key(json, "bug_count"), summary->bugs.len);
    if (summary->gate)
        put_gate(json_key(json, "gate"), summary->gate, output);
    put_calls(&packer, summary);
    put_profiles(&packer, summary);
    json_end_object(json);
    html_write_json(out, "packed suite", summary->title, buf_span(&data), &output->options);
    arena_free(&packer.scratch);
    buf_free(&data);
}
