/* profiles.c: writes profiles one after another, and a table of them. */
#include "out/profiles.h"

#include "profile/figures.h"

static const char *name_of(const struct named_profile *part) {
    return part->name ? part->name : part->profile->title;
}

static const char *remark_on(const struct named_profile *part) {
    if (!part->profile->answer.ok)
        return part->fault ? "failed" : "failed as expected";
    if (!profile_passed(part->profile))
        return "over a network limit";
    return part->profile->refusal ? "refused" : part->fault ? "did not fail as expected" : "";
}

static void put_table(struct document *document, const struct profile_set *parts) {
    static const char *const titles[] = {"CPU", "peak memory", "write bytes", "fee in stroops"};
    document_column(document, COLUMN_CODE, "Step");
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        document_column(document, COLUMN_NUMBER, titles[i]);
    document_column(document, COLUMN_TEXT, "");
    for (const struct named_profile *part = parts->all.items; part < LIST_END(parts->all); part++) {
        const struct profile *profile = part->profile;
        uint64_t figures[] = {profile->answer.cpu, profile->answer.mem, profile->resources[RESOURCE_WRITE_BYTES].used,
                              profile->fee.total};
        document_cell(document, STYLE_PLAIN, "%s", name_of(part));
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            document_cell(document, STYLE_PLAIN, "%s%s",
                          profile_bound(profile, i + 1 < COUNT_OF(figures) ? METRIC_CPU : METRIC_FEE),
                          figure_count(figures[i]).text);
        document_cell(document, part->fault ? STYLE_BAD : STYLE_PLAIN, "%s", remark_on(part));
    }
    document_end_table(document);
}

/* A terminal is read from its end, and a page from its start. */
static void put_document(struct document *document, const struct report *report, const struct output *output) {
    const struct profile_set *parts = &report->parts;
    if (document->markdown) {
        document_heading(document, STYLE_STRONG, "Costs of %s", (const char *)report->data);
        put_table(document, parts);
    }
    for (size_t i = 0; i < parts->all.len; i++) {
        if (document->markdown)
            document_heading(document, STYLE_STRONG, "%s", name_of(&parts->all.items[i]));
        document_put_part(document, output, i);
    }
    if (!document->markdown && parts->all.len > 1)
        put_table(document, parts);
}

static void put_json(struct json_writer *json, const struct report *report, const struct output *output) {
    const struct profile_set *parts = &report->parts;
    if (set_find(parts, NULL)) {
        json_put_part(json, output, 0);
        return;
    }
    json_begin_object(json);
    for (size_t i = 0; i < parts->all.len; i++)
        json_put_part(json_key(json, parts->all.items[i].name), output, i);
    json_end_object(json);
}

static void put_junit(struct junit *junit, const struct report *report, const struct output *output) {
    junit->name = report->data;
    for (size_t i = 0; i < report->parts.all.len; i++) {
        const struct named_profile *part = &report->parts.all.items[i];
        junit_add(junit, name_of(part), "failed", part->fault, report_part(output, i));
    }
}

const struct report_kind profiles_report = {
    .document = put_document, .json = put_json, .junit = put_junit, .has_profiles = true, .is_one_text = true};
